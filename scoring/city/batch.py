"""Thousands of cities at once, for the hints' search. Tests hold these rules to the plain ones.

A set of cells is a bitboard: one uint64, in which cell (row, column) is bit 8 * row + column. The two spare
bits of each row keep a shift sideways from wrapping into the next row.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from scoring.city import beliefs, bonus
from scoring.city.board import CELLS, CORNER_TILE, LINE_TILES, LINES, City, Layout, Rows
from scoring.city.pieces import CUBES, LINE_GOALS, SIZE
from scoring.fields import Place

LETTERS = tuple(CUBES)
GOALS = ("home", "shop", "factory", "park", "road", "mixed", "full")  # the buildings in the order of LETTERS
MIXED = GOALS.index("mixed")
FULL = GOALS.index("full")
_BOX_GOALS = [GOALS.index(goal) for goal in LINE_GOALS]
ROW_BITS = 8
_ONE = np.uint64(1)
_ROW = np.uint64(ROW_BITS)


def bits(cells: Iterable[Place]) -> int:
    """The bitboard of these cells."""
    return sum(1 << (ROW_BITS * row + column) for row, column in cells)


BOARD = np.uint64(bits(CELLS))
LINE_BITS = np.array([bits(line) for line in LINES], np.uint64)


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
    chances: np.ndarray  # for each of GOALS and each line: that the line has this goal, and the other line `partners`
    partners: np.ndarray  # for each line, the goal of its tile's other line: FULL, unless typed goals say otherwise
    kept: np.ndarray  # whether each bonus tile, the corner last, counts whatever the board shows
    rounds_left: np.ndarray
    barred_rounds: np.ndarray  # how many of those are expected to have a colour barred

    @classmethod
    def of(
        cls, cities: Sequence[City], rounds_left: int, barred_rounds: Sequence[float], belief: np.ndarray | None = None
    ) -> "Cities":
        """`barred_rounds` has one value for all the cities, or one for each.

        With a `belief`, all the cities are of one game, and share the first one's goals.
        """
        goals = (
            [encode_goals(city, beliefs.belief(city)) for city in cities]
            if belief is None
            else [encode_goals(cities[0], belief)]
        )
        return cls(
            tiles=_columns([[_where(city.rows, letter) for letter in LETTERS] for city in cities], np.uint64),
            ground=_columns([_ground(city.layout) for city in cities], np.uint64),
            beachfront=np.array([city.side == "beachfront" for city in cities]),
            chances=_columns([chances for chances, _ in goals], np.float32),
            partners=_columns([partners for _, partners in goals], np.intp),
            kept=_columns([_kept(city) for city in cities], bool),
            rounds_left=np.array([rounds_left]),
            barred_rounds=np.array(barred_rounds),
        )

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


def _columns(values: Sequence[ArrayLike], kind: type) -> np.ndarray:
    """One value for each city, along the last axis."""
    return np.moveaxis(np.array(values, kind), 0, -1)


def _ground(layout: Layout) -> list[int]:
    return [_where(layout.concrete, "x"), _where(layout.beach, "x"), *(_where(layout.zones, zone) for zone in "123")]


def _kept(city: City) -> list[bool]:
    flipped = bonus.flipped(city)
    return [tile in flipped for tile in (*LINE_TILES, CORNER_TILE)]


def encode_goals(city: City, belief: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One city's `chances` and `partners`."""
    chances = np.zeros((len(GOALS), len(LINES)), np.float32)
    # A tile that has "full" first has its other goal on its second line.
    chances[_BOX_GOALS] = belief.reshape(beliefs.SHAPE)[:, ::-1].reshape(len(LINES), -1).T
    partners = np.full(len(LINES), FULL)
    for tile in LINE_TILES:
        known = city.goals_of(tile)
        if known and known not in bonus.PAIRS:  # no tile of the box is like it, but it is scored as it was typed
            chances[:, 2 * tile : 2 * tile + 2] = 0
            chances[GOALS.index(known[0]), 2 * tile] = 1
            partners[2 * tile] = GOALS.index(known[1])
    return chances, partners
