"""What Check my copy has found out about the owner's copy of each game."""

from dataclasses import asdict, dataclass

from calibration.profile import Profile
from scoring.fields import Json
from scoring.games import NAMES

FORMAT = 1
_DOCUMENT = "checks"


@dataclass(frozen=True)
class Check:
    """How the reader did on a photo that it had not been taught. No `pieces` means that the owner lacks the game."""

    pieces: int = 0
    right: int = 0


def _parse(data: Json) -> dict[str, Check]:
    return {game: Check(**check) for game, check in data["games"].items()}


def latest(profile: Profile) -> dict[str, Check]:
    """By game. One that was never checked is left out."""
    return profile.document(_DOCUMENT, _parse) or {}


def save(profile: Profile, checks: dict[str, Check]) -> None:
    """Replaces them all."""
    profile.save_document(_DOCUMENT, {"format": FORMAT, "games": {game: asdict(one) for game, one in checks.items()}})


def are_done(profile: Profile) -> bool:
    """Whether every game has been checked, or is one that the owner lacks."""
    return latest(profile).keys() >= set(NAMES)
