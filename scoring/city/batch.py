"""Thousands of cities at once, as bitboards: cell (row, column) is bit 8 * row + column."""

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
MIXED, FULL = 5, 6
_ONE, _ROW = np.uint64(1), np.uint64(8)


def bits(cells: Iterable[Place]) -> int:
    return sum(1 << (8 * row + column) for row, column in cells)


BOARD = np.uint64(bits(CELLS))
_LINES = [bits(line) for line in LINES]


def beside(mask: np.ndarray) -> np.ndarray:
    """The cells that share a side with `mask`; the caller masks off those beyond the board."""
    return (mask << _ONE) | (mask >> _ONE) | (mask << _ROW) | (mask >> _ROW)


def flood(seed: np.ndarray, within: np.ndarray) -> np.ndarray:
    """The groups of `within` that hold a cell of `seed`."""
    seed = seed & within
    while ((grown := seed | (beside(seed) & within)) != seed).any():
        seed = grown
    return seed


@cache
def placements(shape: tuple[Place, ...]) -> np.ndarray:
    """Every shift of a shape that lies on the board."""
    down, across = (SIZE - max(axis) for axis in zip(*shape, strict=True))
    return np.array([bits(shape) << (8 * r + c) for r in range(down) for c in range(across)], np.uint64)


@dataclass(frozen=True)
class Cities:
    """The last axis runs over the cities; a field that they all share has length 1 there."""

    tiles: np.ndarray  # a board for each of LETTERS
    ground: np.ndarray  # concrete, beach, then zones 1, 2 and 3
    beachfront: np.ndarray
    lines: np.ndarray  # six bonus tiles' special lines, then their partners; 0 with no tiles
    goals: np.ndarray
    kept: np.ndarray
    rounds_left: np.ndarray
    barred_rounds: np.ndarray  # how many of those are expected to have a colour barred

    @classmethod
    def of(cls, cities: Sequence[City], rounds_left: int, barred_rounds: Sequence[float]) -> "Cities":
        columns = zip(*map(_encode, cities), strict=True)
        types = np.uint64, np.uint64, bool, np.uint64, np.intp, bool
        tiles, ground, beachfront, lines, goals, kept = (np.array(c, t).T for c, t in zip(columns, types, strict=True))
        return cls(tiles, ground, beachfront, lines, goals, kept, np.array([rounds_left]), np.array(barred_rounds))

    def __len__(self) -> int:
        return self.tiles.shape[1]

    @property
    def filled(self) -> np.ndarray:
        return np.asarray(np.bitwise_or.reduce(self.tiles))

    def take(self, index: np.ndarray) -> "Cities":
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
    pairs = sorted((sorted((n, n + 1), key=goals.__getitem__) for n in range(0, 12, 2)), key=lambda p: goals[p[0]])
    order = [pair[side] for side in (0, 1) for pair in pairs]
    flipped = bonus.flipped(city) if city.kept or any(city.bonus_flipped) else frozenset[int]()
    kept = [tile in flipped for tile in (*(pair[0] // 2 for pair in pairs), CORNER_TILE)]
    return (
        [_where(city.rows, x) for x in LETTERS],
        ground,
        city.side == "beachfront",
        [lines[n] for n in order],
        [goals[n] for n in order],
        kept,
    )
