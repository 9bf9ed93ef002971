"""The shaker: drops, their patterns and their odds."""

from collections.abc import Iterable, Mapping
from math import comb
from random import Random

from scoring.city.pieces import CUBES
from scoring.fields import Place

Drop = tuple[str, ...]
Bag = Mapping[str, int]
SIDE = 3
DROPPED = SIDE * SIDE


def shake(rng: Random, bag: Bag = CUBES) -> Drop:
    """A random drop from the cubes in `bag`."""
    cubes = "".join(rng.sample(list(bag), DROPPED, counts=list(bag.values())))
    return cubes[:3], cubes[3:6], cubes[6:]


def colours(drop: Drop) -> list[str]:
    """The letters that the drop shows."""
    return [letter for letter in CUBES if letter in "".join(drop)]


def normalised(cells: Iterable[Place]) -> tuple[Place, ...]:
    """Cells in reading order, shifted against the north and west edges."""
    ordered = sorted(cells)
    top = ordered[0][0]
    left = min(column for _, column in ordered)
    return tuple((row - top, column - left) for row, column in ordered)


def pattern(drop: Drop, letter: str, turn: int = 0) -> tuple[Place, ...]:
    """The shape of a colour that is in the drop, after `turn` quarter turns clockwise."""
    cells = [(r, c) for r, row in enumerate(drop) for c, cube in enumerate(row) if cube == letter]
    for _ in range(turn):
        cells = [(c, -r) for r, c in cells]
    return normalised(cells)


def surplus(drop: Drop, bag: Bag = CUBES) -> str | None:
    """A colour of which the drop shows more cubes than the shaker holds."""
    return next((letter for letter in CUBES if "".join(drop).count(letter) > bag[letter]), None)


def bag_after(drop: Drop, bag: Bag) -> dict[str, int]:
    """The shaker under the Bag house rule: dropped cubes stay out until fewer than nine remain."""
    left = {letter: max(0, count - "".join(drop).count(letter)) for letter, count in bag.items()}
    return left if sum(left.values()) >= DROPPED else dict(CUBES)


def odds(bag: Bag = CUBES) -> dict[str, list[float]]:
    """For each colour, the chance that a drop has exactly 0, 1, … 9 of its cubes."""
    total = sum(bag.values())
    return {
        letter: [comb(count, n) * comb(total - count, DROPPED - n) / comb(total, DROPPED) for n in range(DROPPED + 1)]
        for letter, count in bag.items()
    }
