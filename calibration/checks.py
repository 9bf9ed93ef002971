"""How the reader did in Check my copy, on photos that it had not been taught."""

from dataclasses import asdict, dataclass

from calibration.profile import Profile
from scoring.questions import SUBJECTS

DOCUMENT = "checks"


@dataclass(frozen=True)
class Check:
    """One subject's latest check. With no `pieces`, the owner chose to go without one."""

    pieces: int = 0
    right: int = 0
    unread_tiles: int = 0  # bonus tiles whose goals neither the reader nor the owner gave
    marked: bool = False  # the owner had to mark its corners


def latest(profile: Profile) -> dict[str, Check]:
    """By subject. One that was never checked is left out."""
    return profile.document(DOCUMENT, lambda data: {subject: Check(**one) for subject, one in data.items()}) or {}


def save(profile: Profile, subject: str, check: Check) -> None:
    with profile.database.writing() as db:
        profile.write(db, DOCUMENT, (profile.read(db, DOCUMENT, dict) or {}) | {subject: asdict(check)})


def are_done(profile: Profile) -> bool:
    """Whether every subject has been checked, or left out on purpose."""
    return latest(profile).keys() >= set(SUBJECTS)
