"""The commands as functions. Positions and answers are the dicts that the commands read and print as JSON.

`profile` is a profile's folder; by default, the one in the data directory.
"""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from scoring import questions
from scoring.errors import BadInput, IllegalMove, TablescoreError
from tablescore.home import open_profile

__all__ = ["BadInput", "IllegalMove", "TablescoreError", "hint", "moves", "play", "read", "score", "teach"]
Location = str | os.PathLike[str]


def score(position: Mapping[str, Any], *, profile: Location | None = None) -> dict[str, Any]:
    """The points if the game ended now, and why. Raises BadInput."""
    return questions.score(position, open_profile(profile).settings)


def moves(question: Mapping[str, Any], *, profile: Location | None = None) -> dict[str, Any]:
    """Every legal move for a position with its `shake` or `card`. Raises BadInput."""
    return questions.moves(question, open_profile(profile).settings)


def play(question: Mapping[str, Any], *, profile: Location | None = None) -> dict[str, Any]:
    """The position after the question's `move`. Raises BadInput, or IllegalMove naming the rule."""
    return questions.play(question, open_profile(profile).settings)


def hint(question: Mapping[str, Any], *, profile: Location | None = None) -> dict[str, Any]:
    """Up to three moves, best first. The same question gets the same answer. Raises BadInput."""
    return questions.hint(question, open_profile(profile).settings)


def read(
    photo: Location,
    kind: str | None = None,
    *,
    north: str | None = None,
    among: Sequence[Sequence[str]] | None = None,
    profile: Location | None = None,
) -> dict[str, Any]:
    """What a photo file shows; with `among`, which of those positions' rows.

    Raises TablescoreError, saying what to do differently.
    """
    from vision.photo import load
    from vision.reader import Reader

    return Reader(open_profile(profile)).read(load(photo), kind, north, among=among).to_json()


def teach(
    photo: Location, kind: str, truth: Mapping[str, Any], *, north: str | None = None, profile: Location | None = None
) -> int:
    """Stores a lesson from a photo file and its true position, and returns the lesson's id.

    Raises TablescoreError if they contradict each other or the other lessons.
    """
    from vision.photo import load
    from vision.reader import Reader

    return Reader(open_profile(profile)).teach(load(photo), kind, truth, north)
