"""A player's board: its printed layout, its bonus tiles and the tiles laid on it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from scoring.city.pieces import EMPTY, SIZE
from scoring.fields import Place

Rows = tuple[str, ...]
CELLS = tuple((row, column) for row in range(SIZE) for column in range(SIZE))
BARE: Rows = (EMPTY * SIZE,) * SIZE
LINE_TILES = range(6)  # the bonus tiles along the north side, from the west; then the west side's, from the north
CORNER_TILE = 6
Faces = tuple[bool | None, ...]  # for each of LINE_TILES: whether it lies flipped on the table; None if not known
UNSEEN: Faces = (None,) * len(LINE_TILES)


@dataclass(frozen=True)
class Layout:
    """Three masks: each cell's zone value, and "x" on concrete and on beach cells."""

    zones: Rows
    concrete: Rows
    beach: Rows
    stand_in: bool = False


_RINGS = ("111111", "122221", "123321", "123321", "122221", "111111")
SHIPPED_LAYOUTS = {
    "landlocked": Layout(_RINGS, ("xxxxxx", *["x....x"] * 4, "xxxxxx"), BARE),
    "beachfront": Layout(_RINGS, ("xxxxxx", *["x....."] * 5), (*[".....x"] * 5, "xxxxxx"), stand_in=True),
}


@dataclass(frozen=True)
class Bonus:
    """A goal for each column and each row. Lines (0, 1), (2, 3) and (4, 5) share a tile. None is not known."""

    columns: tuple[str | None, ...]
    rows: tuple[str | None, ...]

    @property
    def goals(self) -> tuple[str | None, ...]:
        """In the order of `LINES`, so tile n has goals 2n and 2n + 1."""
        return self.columns + self.rows


_COLUMNS = tuple(tuple((row, column) for row in range(SIZE)) for column in range(SIZE))
_ROWS = tuple(tuple((row, column) for column in range(SIZE)) for row in range(SIZE))
LINES = _COLUMNS + _ROWS


@dataclass(frozen=True)
class City:
    """`kept` lists bonus tiles that stay flipped although a tile has since been moved away.

    `bonus_flipped` is what the table shows. It decides only for tiles whose goals are not known, and only if it is
    true, because people forget to flip. `unearned` lists those that a person has checked, and found not earned.
    """

    rows: Rows = BARE
    side: str = "landlocked"
    layout: Layout = SHIPPED_LAYOUTS["landlocked"]
    bonus: Bonus | None = None
    kept: frozenset[int] = frozenset()
    bonus_flipped: Faces = UNSEEN
    unearned: frozenset[int] = frozenset()

    def __getitem__(self, cell: Place) -> str:
        return self.rows[cell[0]][cell[1]]

    def cells_of(self, letter: str) -> list[Place]:
        """In reading order."""
        return [cell for cell, x in zip(CELLS, "".join(self.rows), strict=True) if x == letter]

    def changed(self, letters: Mapping[Place, str]) -> "City":
        """The same city with these letters on these cells, whatever the rules say."""
        rows = tuple("".join(letters.get((r, c), x) for c, x in enumerate(row)) for r, row in enumerate(self.rows))
        return replace(self, rows=rows)

    def goals_of(self, tile: int) -> tuple[str, str] | None:
        """The goals of a bonus tile's two lines, if both are known."""
        first, second = self.bonus.goals[2 * tile : 2 * tile + 2] if self.bonus else (None, None)
        return (first, second) if first and second else None

    @property
    def stand_ins(self) -> list[str]:
        return ["beachfront_layout"] if self.layout.stand_in else []


@cache
def neighbours(cell: Place) -> tuple[Place, ...]:
    """The cells that share a side with this one."""
    return tuple((r, c) for r, c in CELLS if abs(r - cell[0]) + abs(c - cell[1]) == 1)


def marked(mask: Rows, cell: Place) -> bool:
    """Whether one of a layout's masks has an "x" on the cell."""
    return mask[cell[0]][cell[1]] == "x"
