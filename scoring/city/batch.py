"""Thousands of cities at once, for the hints' search. Tests hold these rules to the plain ones.

A set of cells is a bitboard: one uint64, in which cell (row, column) is bit 8 * row + column. The two spare
bits of each row keep a shift sideways from wrapping into the next row.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, lru_cache

import numpy as np

from scoring.city import bonus
from scoring.city.board import CELLS, CORNER_TILE, LINE_TILES, LINES, City, Rows
from scoring.city.pieces import CUBES, SIZE
from scoring.fields import Place

LETTERS = tuple(CUBES)
_GOALS = ("home", "shop", "factory", "park", "road", "mixed", "full")
MIXED, FULL = _GOALS.index("mixed"), _GOALS.index("full")
ROW_BITS = 8
_ONE, _ROW = np.uint64(1), np.uint64(ROW_BITS)


def bits(cells: Iterable[Place]) -> int:
    """The bitboard of these cells."""
    return sum(1 << (ROW_BITS * row + column) for row, column in cells)


BOARD = np.uint64(bits(CELLS))
_LINES = [bits(line) for line in LINES]


def beside(mask: np.ndarray) -> np.ndarray:
    """The cells that share a side with `mask`; the caller masks off those beyond the board."""
    return (mask << _ONE) | (mask >> _ONE) | (mask << _ROW) | (mask >> _ROW)


def flood(seed: np.ndarray, within: np.ndarray) -> np.ndarray:
    """The groups of `within` that hold a cell of `seed`."""
    seed = seed & within
    while True:
        grown = seed | (beside(seed) & within)
        if (grown == seed).all():
            return seed
        seed = grown


@cache
def placements(shape: tuple[Place, ...]) -> np.ndarray:
    """Every shift of a shape that lies on the board."""
    down, across = (SIZE - max(axis) for axis in zip(*shape, strict=True))
    return np.array([bits(shape) << (ROW_BITS * r + c) for r in range(down) for c in range(across)], np.uint64)


@dataclass(frozen=True)
class Cities:
    """The last axis runs over the cities; a field that they all share has length 1 there."""

    tiles: np.ndarray  # a board for each of LETTERS
    ground: np.ndarray  # concrete, beach, then zones 1, 2 and 3
    beachfront: np.ndarray
    lines: np.ndarray  # each bonus tile's line that has the special goal, then the six that must be full; 0 if unknown
    goals: np.ndarray  # of each of those lines: a building, as its index in LETTERS, or MIXED or FULL
    kept: np.ndarray  # whether each of those tiles, and then the corner, counts whatever the board shows
    rounds_left: np.ndarray
    barred_rounds: np.ndarray  # how many of those are expected to have a colour barred

    @classmethod
    def of(cls, cities: Sequence[City], rounds_left: int, barred_rounds: Sequence[float]) -> "Cities":
        """`barred_rounds` has one value for all the cities, or one for each."""
        columns = zip(*map(_encode, cities), strict=True)
        types = np.uint64, np.uint64, bool, np.uint64, np.intp, bool
        tiles, ground, beachfront, lines, goals, kept = (np.array(c, t).T for c, t in zip(columns, types, strict=True))
        return cls(tiles, ground, beachfront, lines, goals, kept, np.array([rounds_left]), np.array(barred_rounds))

    def __len__(self) -> int:
        return self.tiles.shape[1]

    @property
    def filled(self) -> np.ndarray:
        """Each city's cells that hold a tile."""
        return np.asarray(np.bitwise_or.reduce(self.tiles))

    def take(self, index: np.ndarray) -> "Cities":
        """The cities at `index`. A field on which all agree shrinks to length 1, which saves most of the work."""

        def taken(name: str) -> np.ndarray:
            array = getattr(self, name)
            shared = name != "tiles" and (array == array[..., :1]).all()
            return array[..., :1] if shared else array.take(index, axis=-1)

        return Cities(*(taken(field.name) for field in fields(self)))

    def placed(self, index: np.ndarray, letters: np.ndarray, masks: np.ndarray) -> "Cities":
        """City `index[n]` with tiles of `letters[n]` laid on `masks[n]`."""
        cities = self.take(index)
        cities.tiles[letters, np.arange(len(index))] |= masks
        return cities

    def next_round(self, barred: float) -> "Cities":
        """One round later. `barred` is the chance that the round had a colour barred."""
        return replace(self, rounds_left=self.rounds_left - 1, barred_rounds=np.maximum(self.barred_rounds - barred, 0))


@lru_cache(maxsize=256)
def _where(mask: Rows, letter: str) -> int:
    return bits(cell for cell in CELLS if mask[cell[0]][cell[1]] == letter)


def _encode(city: City) -> tuple[list[int], list[int], bool, list[int], list[int], list[bool]]:
    layout = city.layout
    ground = [_where(layout.concrete, "x"), _where(layout.beach, "x"), *(_where(layout.zones, z) for z in "123")]
    goals, lines = [], []
    for tile in LINE_TILES:
        known = city.goals_of(tile)
        goals += [_GOALS.index(goal) for goal in known] if known else [FULL, FULL]
        lines += _LINES[2 * tile : 2 * tile + 2] if known else [0, 0]  # a line of no cells is never met
    # Sorted by goal, so that each feature always speaks of the same kind of bonus tile.
    pairs = sorted(
        (sorted((n, n + 1), key=goals.__getitem__) for n in range(0, len(LINES), 2)), key=lambda p: goals[p[0]]
    )
    order = [pair[side] for side in (0, 1) for pair in pairs]
    flipped = bonus.flipped(city)
    kept = [tile in flipped for tile in (*(pair[0] // 2 for pair in pairs), CORNER_TILE)]
    return (
        [_where(city.rows, x) for x in LETTERS],
        ground,
        city.side == "beachfront",
        [lines[n] for n in order],
        [goals[n] for n in order],
        kept,
    )
