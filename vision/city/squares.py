"""Cuts the patches of a drop or a city, north first, and reads the pieces in them."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.plan import NORTHS
from scoring.city.pieces import CUBES
from vision import networks
from vision.city import judging, models
from vision.city.examples import Examples
from vision.lattice import Lattice, Place, points
from vision.models import HIDDEN, NOTHING, Model
from vision.networks import Seen
from vision.reading import EMPTY, Reading, doubtful, rows_of, surplus, within_counts

SURE = 0.97
SURE_BY_A_HAND = 0.995  # a hand's edge and shadow spoil the places beside it too
COVERED = 0.35
_BLEACHED, _BLEACHED_TRUST = 225, 0.85  # of 255, in the darkest channel: too much light turns every colour white
_SPARE_CUBE = 0.2  # what is left of a colour's chance once the shaker's cubes of it are used up


@dataclass(frozen=True)
class Square:
    """A grid's patches: its own places in reading order, and then those round it."""

    side: int
    lattice: Lattice
    quarters: int  # turns from the top of the picture to north
    seen: Seen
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
        order, seen = [self.places.index(place) for place in turned], self.seen
        reordered = replace(
            seen,
            patches=np.rot90(seen.patches[order], quarters, axes=(1, 2)),
            chances={head: chances[order] for head, chances in seen.chances.items()},
            embeddings={head: vectors[order] for head, vectors in seen.embeddings.items()},
        )
        lattice = self.lattice.turned(quarters, (self.side, self.side))
        return Square(self.side, lattice, (self.quarters + quarters) % 4, reordered)


def cut(picture: np.ndarray, model: Model, side: int, lattice: Lattice, views: int) -> Square:
    """With north at the top of the picture."""
    places = models.places_and_rim(side)
    patches = model.patches(picture, lattice, points(places))
    return Square(side, lattice, 0, networks.see(model, patches, models.rings(places, side), views))


def read(square: Square, examples: Examples) -> Reading:
    subject, places = square.seen.model.name, square.places[square.inside]
    is_drop = square.seen.model is models.SHAKE
    letters = [*CUBES] if is_drop else [*CUBES, EMPTY]
    judged = judging.judge(square.seen, examples)
    raw = np.column_stack([judged[letter] for letter in letters]) + 1e-9
    share = raw.sum(axis=1)
    chances = raw / share[:, None]
    if is_drop:
        chances = within_counts(chances, np.arange(len(CUBES)), np.array(list(CUBES.values())), _SPARE_CUBE)
    tokens = {place: letters[n] for place, n in zip(places, chances.argmax(axis=1), strict=True)}
    bleached = np.median(square.seen.patches[square.inside].min(axis=3), axis=(1, 2)) > _BLEACHED
    certainty = dict(zip(places, chances.max(axis=1) * share * np.where(bleached, _BLEACHED_TRUST, 1), strict=True))
    unsure = doubtful(certainty, SURE) | (surplus(tokens, certainty, CUBES) if is_drop else set())
    rows = rows_of(subject, tokens)
    grid = np.array([list(row) for row in rows])
    unsure |= {(int(r), int(c)) for r, c in np.argwhere(grid != np.rot90(grid, square.other_north))}
    covered = frozenset(p for p, chance in zip(places, judged[HIDDEN], strict=True) if chance > COVERED)
    by_a_hand = [(r, c) for r, c in places if any(abs(r - a) + abs(c - b) == 1 for a, b in covered)]
    unsure |= {place for place in by_a_hand if certainty[place] < SURE_BY_A_HAND}
    known = (share + judged[NOTHING])[:, None]  # that the grid is whole is settled by now
    hedged = chances * known + (1 - known) / len(letters)
    table = {place: dict(zip(letters, map(float, row), strict=True)) for place, row in zip(places, hedged, strict=True)}
    return Reading(subject, rows, sorted(unsure), square.lattice, table, covered, NORTHS[square.quarters], look=square)
