"""Cuts the patches of a drop or a city, north first, and reads the pieces in them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from calibration.plan import NORTHS
from scoring.city.pieces import CUBES
from vision import opinion
from vision.city import models
from vision.crops import Crops
from vision.lattice import Lattice, Place, points
from vision.learner import Comparison, Query
from vision.models import HIDDEN, NOTHING, Model
from vision.opinion import Opinion
from vision.reading import EMPTY, Reading, Tokens, doubtful, rows_of, surplus, within_counts
from vision.ridge import Fits
from vision.subjects import Subject

SURE = 0.97
SURE_BY_A_HAND = 0.995  # a hand's edge and shadow spoil the places beside it too
COVERED = 0.35
_BLEACHED = 225  # of 255, in the darkest channel: too much light turns every colour white
_BLEACHED_TRUST = 0.85
_SPARE_CUBE = 0.2  # what is left of a colour's chance once the shaker's cubes of it are used up


@dataclass(frozen=True)
class Square:
    """A grid's patches: its own places in reading order, and then those round it."""

    side: int
    lattice: Lattice
    quarters: int  # turns from the top of the picture to north
    seen: Opinion
    other_north: int = 0  # further turns, to a north that is also possible

    @property
    def places(self) -> list[Place]:
        return models.places_and_rim(self.side)

    @property
    def inside(self) -> slice:
        return slice(self.side**2)

    def count(self, name: str) -> int:
        """The places of the grid that are most likely of this class."""
        return int((self.seen.chance("face", name)[self.inside] > 0.5).sum())

    def turned(self, quarters: int) -> "Square":
        """The same patches, with north `quarters` further round. The networks see alike any way up."""
        turned = self.places
        for _ in range(quarters % 4):
            turned = [(column, self.side - 1 - row) for row, column in turned]
        seen = self.seen.only([self.places.index(place) for place in turned])
        reordered = replace(seen, patches=np.rot90(seen.patches, quarters, axes=(1, 2)))
        lattice = self.lattice.turned(quarters, (self.side, self.side))
        return Square(self.side, lattice, (self.quarters + quarters) % 4, reordered)


def cut(picture: np.ndarray, model: Model, side: int, lattice: Lattice) -> Square:
    """With north at the top of the picture."""
    places = models.places_and_rim(side)
    patches = model.patches(picture, lattice, points(places))
    return Square(side, lattice, 0, opinion.ask(model, patches, models.rings(places, side)))


def labelled(square: Square, tokens: Tokens, vouched: Collection[Place] | None) -> Crops:
    """With no places `vouched` for in particular, it labels all that seem to show."""
    seen = square.seen
    if vouched is None:
        vouched = [p for p, hidden in zip(square.places, seen.chance("face", HIDDEN), strict=True) if hidden < COVERED]
    named = set(vouched) & set(square.places[square.inside])
    faces = [tokens.get(place, EMPTY) if place in named else HIDDEN for place in square.places]
    return Crops({seen.model.name: seen.patches}, seen.rings, {"face": faces})


def query(square: Square, subject: Subject, fits: Fits) -> Query:
    """Which piece is at each place, if there is one. A piece of an odd colour may be any."""
    rows, letters = np.arange(square.side**2), subject.labels["face"]
    seen = square.seen.only(rows)
    expected = np.column_stack([seen.chance("face", letter) for letter in letters]) + 1e-9
    expected += seen.chance("face", models.ODD)[:, None] / len(letters)
    clues = [Comparison(subject, seen, fits).clues("face", letters)]
    return Query("face", seen.model.name, rows, letters, expected / expected.sum(axis=1, keepdims=True), clues)


def read(square: Square, faces: Query, recalled: Mapping[int, str]) -> Reading:
    """`recalled` has the letters that a lesson gave to these very patches."""
    subject, places, letters = square.seen.model.name, square.places[square.inside], faces.classes
    is_drop = square.seen.model is models.SHAKE
    share = square.seen.chance("face", *letters, models.ODD)[square.inside]
    hidden = square.seen.chance("face", HIDDEN)[square.inside]
    bare = square.seen.chance("face", NOTHING)[square.inside]
    bleached = np.median(square.seen.patches[square.inside, ::2, ::2].min(axis=3), axis=(1, 2)) > _BLEACHED
    chances = faces.answer()
    for n, letter in recalled.items():
        if letter in letters:
            chances[n] = np.array(letters) == letter
            share[n], hidden[n], bare[n], bleached[n] = 1, 0, 0, False
    if is_drop:
        chances = within_counts(chances, np.arange(len(CUBES)), np.array(list(CUBES.values())), _SPARE_CUBE)
    tokens = {place: letters[n] for place, n in zip(places, chances.argmax(axis=1), strict=True)}
    certainty = dict(zip(places, chances.max(axis=1) * share * np.where(bleached, _BLEACHED_TRUST, 1), strict=True))
    unsure = doubtful(certainty, SURE) | (surplus(tokens, certainty, CUBES) if is_drop else set())
    rows = rows_of(subject, tokens)
    grid = np.array([list(row) for row in rows])
    unsure |= {(int(r), int(c)) for r, c in np.argwhere(grid != np.rot90(grid, square.other_north))}
    covered = frozenset(p for p, chance in zip(places, hidden, strict=True) if chance > COVERED)
    by_a_hand = [(r, c) for r, c in places if any(abs(r - a) + abs(c - b) == 1 for a, b in covered)]
    unsure |= {place for place in by_a_hand if certainty[place] < SURE_BY_A_HAND}
    known = (share + bare)[:, None]  # that the grid is whole is settled by now
    hedged = chances * known + (1 - known) / len(letters)
    table = {place: dict(zip(letters, map(float, row), strict=True)) for place, row in zip(places, hedged, strict=True)}
    return Reading(subject, rows, sorted(unsure), square.lattice, table, covered, NORTHS[square.quarters], look=square)
