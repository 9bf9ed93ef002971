"""What the tiles that were laid tell of a drop that nobody saw."""

import itertools
from collections.abc import Iterable

from scoring.city import shaker
from scoring.city.moves import CityMove
from scoring.city.pieces import CUBES, EMPTY
from scoring.city.shaker import Drop
from scoring.fields import Place

_SIDE = 3
_PLACES = frozenset(itertools.product(range(_SIDE), repeat=2))


def _spots(shape: tuple[Place, ...]) -> list[set[Place]]:
    shifted = ({(top + row, left + column) for row, column in shape} for top, left in sorted(_PLACES))
    return [places for places in shifted if places <= _PLACES]


def drop_behind(moves: Iterable[CityMove]) -> Drop | None:
    """A drop that holds all these patterns, with "." for each cube that nobody took; None if there is none.

    Where a pattern could lie in several places, it is put in the first. Turned patterns are left out.
    """
    shapes = sorted({(move.type, shaker.normalised(move.cells)) for move in moves if move.type and not move.turn})
    letters = [letter for letter, _ in shapes]
    if len(set(letters)) < len(letters) or any(len(shape) > CUBES[letter] for letter, shape in shapes):
        return None
    for spots in itertools.product(*(_spots(shape) for _, shape in shapes)):
        cubes = {place: letter for letter, places in zip(letters, spots, strict=True) for place in places}
        if len(cubes) == sum(map(len, spots)):
            return tuple("".join(cubes.get((r, c), EMPTY) for c in range(_SIDE)) for r in range(_SIDE))
    return None
