"""The commands as functions. Positions and answers are the dicts that the commands read and print as JSON.

`profile` is a profile's folder; by default, the one in the data directory.
"""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from calibration.profile import Profile
from scoring import questions
from scoring.errors import BadInput, IllegalMove, TablescoreError
from tablescore.clash import require_our_own
from tablescore.home import open_profile, profile_warning

__all__ = ["BadInput", "IllegalMove", "TablescoreError", "hint", "moves", "play", "read", "score", "teach"]
Location = str | os.PathLike[str]


def _existing(profile: Location | None) -> Profile:
    if warning := profile_warning(profile):
        warnings.warn(warning, stacklevel=3)
    return open_profile(profile)


def score(position: Mapping[str, Any], *, profile: Location | None = None) -> dict[str, Any]:
    """The points if the game ended now, and why; for a table, of each of its boards. Raises BadInput."""
    return questions.score(position, _existing(profile).settings)


def moves(question: Mapping[str, Any], *, profile: Location | None = None) -> dict[str, Any]:
    """Every legal move for a position with its `shake` or `card`. Raises BadInput."""
    return questions.moves(question, _existing(profile).settings)


def play(question: Mapping[str, Any], *, profile: Location | None = None) -> dict[str, Any]:
    """The position after the question's `move`. Raises BadInput, or IllegalMove naming the rule."""
    return questions.play(question, _existing(profile).settings)


def hint(question: Mapping[str, Any], *, profile: Location | None = None) -> dict[str, Any]:
    """Up to three moves, best first. The same question gets the same answer. Raises BadInput."""
    return questions.hint(question, _existing(profile).settings)


def read(
    photo: Location,
    kind: str | None = None,
    *,
    north: str | None = None,
    among: Sequence[Mapping[str, Any] | Sequence[str]] | None = None,
    profile: Location | None = None,
) -> dict[str, Any]:
    """What a photo file shows; with `among`, which of those positions, each given whole or as its rows.

    `kind` is one of a reading's, or "table" for everything in the photo; by default it is worked out.

    Raises TablescoreError, saying what to do differently.
    """
    require_our_own("vision")
    from vision.photo import load
    from vision.reader import Reader

    candidates: list[Any] | None = None
    if among is not None:
        candidates = [position.get("rows") if isinstance(position, Mapping) else position for position in among]
    return Reader(_existing(profile)).answer(load(photo), kind, north, among=candidates)


def teach(
    photo: Location, kind: str, truth: Mapping[str, Any], *, north: str | None = None, profile: Location | None = None
) -> int:
    """Stores a lesson from a photo file and its true position, and returns the lesson's id.

    Raises TablescoreError if they contradict each other or the other lessons.
    """
    require_our_own("vision")
    from vision.photo import load
    from vision.reader import Reader

    return Reader(open_profile(profile)).teach(load(photo), kind, truth, north)
