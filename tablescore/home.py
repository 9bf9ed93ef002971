"""Where the owner's games and profile are kept."""

import os
from pathlib import Path

import platformdirs

from calibration.profile import FILE_NAME, FOLDER_NAME, Profile


def data_directory() -> Path:
    """`TABLESCORE_HOME`, or else the system's usual place for a user's data."""
    chosen = os.environ.get("TABLESCORE_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("tablescore", appauthor=False)


def open_profile(folder: str | os.PathLike[str] | None = None) -> Profile:
    """By default, the one in the data directory."""
    return Profile(data_directory() / FOLDER_NAME if folder is None else Path(folder))


def profile_warning(folder: str | os.PathLike[str] | None) -> str | None:
    """What to say of a chosen folder that is probably mistyped. An empty one is taken to be meant as a fresh start."""
    if folder is None or os.path.exists(Path(folder, FILE_NAME)):
        return None
    if os.access(folder, os.R_OK) and os.path.isdir(folder) and not os.listdir(folder):
        return None
    return f"There is no profile in {folder}, so no lessons or settings are used."
