"""Finds everything on a table, and picks out the thing that is meant."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from vision.errors import Absent, CutOff, Unreadable
from vision.knowledge import Knowledge
from vision.reading import Reading, Table, Thing
from vision.search import Search
from vision.stages import Stages, stages

_FIRST_BEARING = 7 / 8 * np.pi  # clockwise from east: a little south of west, so that a row starts at its left end
_SPARE_TRIES = 3  # things cut off by the frame must not use up the places of whole ones


@dataclass(frozen=True)
class Candidate:
    """Something found at `corners`: its patches, or else why they could not be cut."""

    stages: Stages
    corners: np.ndarray
    look: Any = None
    problem: Unreadable | None = None


def _candidates(search: Search, sought: Stages, north: str | None) -> Iterator[Candidate]:
    """The clearest first."""
    most = sought.subject.most
    for _ in range(most + (_SPARE_TRIES if most > 1 else 0)):
        before = len(search.claims)
        try:
            look = sought.look(search, north, None)
            yield Candidate(sought, search.claims[-1].corners, look)
        except Absent:
            del search.claims[before:]
            return
        except Unreadable as problem:
            yield Candidate(sought, search.claims[-1].corners, problem=problem)


def one(search: Search, sought: Stages, north: str | None, at: tuple[float, float] | None) -> Candidate:
    """The one of its subject that is meant: the one `at` these shares of the picture, or else the only whole one.

    Of several whole ones, that in the middle of the picture is meant. Raises Unreadable.
    """
    found, size = list(_candidates(search, sought, north)), search.picture.shape[1::-1]
    if not found:
        raise sought.subject.absent()
    point = np.multiply(at or (0.5, 0.5), size).tolist()
    pointed = [c for c in found if cv2.pointPolygonTest(c.corners.astype(np.float32), point, False) > 0]
    whole = [c for c in found if not isinstance(c.problem, CutOff)]
    meant = pointed or whole or found[:1]
    if len(meant) > 1:
        raise Unreadable(
            "The photo shows several boards. Put the one that you mean in the middle, or read it as a table."
        )
    if meant[0].problem:
        raise meant[0].problem
    return meant[0]


def _thing(search: Search, candidate: Candidate, knowledge: Knowledge) -> Thing:
    reading, problem = None, candidate.problem
    if not problem:
        try:
            reading = candidate.stages.read(candidate.look, knowledge)
        except Unreadable as error:
            problem = error
    corners = reading.corners if reading else candidate.corners
    x, y = np.clip(corners.mean(axis=0) / search.picture.shape[1::-1], 0, 1).tolist()
    return Thing(candidate.stages.subject.name, (x, y), corners, reading, problem)


def _clockwise(things: list[Thing]) -> list[Thing]:
    centres = np.array([thing.corners.mean(axis=0) for thing in things]).reshape(-1, 2)
    east, south = (centres - centres.sum(axis=0) / max(len(things), 1)).T
    return [things[n] for n in np.argsort((np.arctan2(south, east) - _FIRST_BEARING) % (2 * np.pi), kind="stable")]


def read(search: Search, wanted: Sequence[Stages] | None, north: str | None, knowledge: Knowledge) -> Table:
    """Raises Absent if nothing is found."""
    listed = [sought for sought in stages().values() if wanted is None or sought in wanted]
    found: dict[Stages, list[Thing]] = {}
    # What shows best is claimed first, so that its parts cannot pass for something else.
    for sought in sorted(listed, key=lambda sought: -search.share_shown(sought.subject)):
        things = [_thing(search, candidate, knowledge) for candidate in _candidates(search, sought, north)]
        found[sought] = _clockwise([thing for thing in things if not isinstance(thing.problem, Absent)])
    if not any(found.values()):
        raise Absent(
            "Nothing of either game was found. Move closer, and photograph all of it from above, in good light."
        )
    return Table([thing for sought in listed for thing in found[sought]])


def is_crowded(table: Table) -> bool:
    """Whether it has several of one subject, not counting neighbours that the frame cuts off."""
    counts = Counter(thing.subject for thing in table.things if not isinstance(thing.problem, CutOff))
    return max(counts.values(), default=0) > 1


def main_reading(table: Table) -> Reading:
    """The reading of the first thing that is wholly in the picture. Raises Unreadable if that has none."""
    thing = next((thing for thing in table.things if not isinstance(thing.problem, CutOff)), table.things[0])
    if thing.problem:
        raise thing.problem
    assert thing.reading
    return thing.reading
