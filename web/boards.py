"""A grid of pieces, laid out for `parts/draw.html`. Each game's `drawing` module makes them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from scoring.errors import Phrase
from scoring.fields import Place

UNITS = 40  # of the drawing, to a cell
_EDGE_LINE = -0.9  # the row, or column, along which edge tiles are centred
_NUMBERS_DEPTH = 0.34  # of the strip that numbers the rows and columns, in cells


@dataclass
class Cell:
    """One place. `piece` and `ground` are whatever the game's `pieces.html` draws; `name` is said aloud.

    `looks` are style classes: unsure, chosen, new, lit, open, faded. With a `tap` (a name and a value)
    the cell is a button of the form round the board; with a `link`, it is a link.
    """

    piece: Any = None
    name: Phrase = Phrase("empty")
    ground: Any = None
    looks: set[str] = field(default_factory=set)
    badge: str = ""
    arrow: Place | None = None  # the step, in rows and columns, that it points along
    tap: tuple[str, str] | None = None
    link: str = ""


@dataclass
class EdgeTile(Cell):
    """Something that lies against the grid's north or west edge. It covers `places`, which are in row or column -1."""

    places: tuple[Place, ...] = ()


class Rectangle(NamedTuple):
    """A rectangle on the screen, in cells."""

    left: float
    top: float
    width: float
    height: float

    @property
    def x(self) -> float:
        return self.left + self.width / 2

    @property
    def y(self) -> float:
        return self.top + self.height / 2

    @classmethod
    def around(cls, boxes: Iterable["Rectangle"]) -> "Rectangle":
        """The smallest box that holds them all."""
        lefts, tops, rights, bottoms = zip(
            *((box.left, box.top, box.left + box.width, box.top + box.height) for box in boxes), strict=True
        )
        return cls(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


@dataclass
class Board:
    """`turn` is in quarter turns clockwise, to suit a player's seat. `numbered` shows row and column numbers."""

    game: str
    subject: str
    cells: dict[Place, Cell]
    edge: dict[int, EdgeTile] = field(default_factory=dict)
    turn: int = 0
    numbered: bool = False

    def mark(self, places: Iterable[Place | None], look: str) -> Self:
        """Gives those of these places that are drawn a look."""
        for place in places:
            if place in self.cells:
                self.cells[place].looks.add(look)
        return self

    def include(self, places: Iterable[Place]) -> Self:
        """Draws these places too, as empty ones."""
        for place in places:
            self.cells.setdefault(place, Cell())
        return self

    def offer(self, name: str, places: Iterable[Place]) -> Self:
        """Makes these places buttons, which send their row and column as `name`."""
        for row, column in places:
            self.cells.setdefault((row, column), Cell()).tap = name, f"{row},{column}"
        return self

    def link(self, places: Iterable[Place], url_of: Callable[[Place], str]) -> Self:
        """Makes these places links."""
        for place in places:
            self.cells.setdefault(place, Cell()).link = url_of(place)
        return self

    @property
    def tappable(self) -> bool:
        return any(cell.tap or cell.link for cell in (*self.cells.values(), *self.edge.values()))

    def on_screen(self, row: float, column: float) -> tuple[float, float]:
        """The x and y of a place, or of a step, once the board is turned."""
        x = column
        y = row
        for _ in range(self.turn % 4):
            x, y = -y, x
        return x, y

    def _box(self, places: Iterable[Place]) -> Rectangle:
        centres = (self.on_screen(*place) for place in places)
        return Rectangle.around(Rectangle(x - 0.5, y - 0.5, 1, 1) for x, y in centres)

    def drawn_cells(self) -> list[tuple[Rectangle, Place, Cell]]:
        return [(self._box([place]), place, cell) for place, cell in sorted(self.cells.items())]

    def drawn_edge(self) -> list[tuple[Rectangle, int, EdgeTile]]:
        return [(self._box(tile.places), number, tile) for number, tile in self.edge.items()]

    def edge_spots(self, tile: EdgeTile) -> list[tuple[int, int]]:
        """The middle of each of its places, in drawing units. It is thinner than a cell, so it lies closer in."""
        spots = (self.on_screen(max(row, _EDGE_LINE), max(column, _EDGE_LINE)) for row, column in tile.places)
        return [(round(x * UNITS), round(y * UNITS)) for x, y in spots]

    def drawn_numbers(self) -> Iterator[tuple[Rectangle, int]]:
        """Rows are numbered on the east side and columns on the south, as the others may have edge tiles."""
        if not self.numbered or not self.cells:
            return
        last_row, last_column = (max(axis) for axis in zip(*self.cells, strict=True))
        beyond = 0.5 + _NUMBERS_DEPTH / 2
        spots = [(row, last_column + beyond, row) for row in range(last_row + 1)]
        columns = [(last_row + beyond, column, column) for column in range(last_column + 1)]
        for row, column, index in (*spots, *columns):
            x, y = self.on_screen(row, column)
            yield Rectangle(x - _NUMBERS_DEPTH / 2, y - _NUMBERS_DEPTH / 2, _NUMBERS_DEPTH, _NUMBERS_DEPTH), index + 1

    def frame(self) -> Rectangle:
        """The box round everything that is drawn."""
        boxes = [self._box([place]) for place in self.cells]
        boxes += [self._box(tile.places) for tile in self.edge.values()]
        boxes += [box for box, _ in self.drawn_numbers()]
        return Rectangle.around(boxes or [Rectangle(0, 0, 1, 1)])

    def label(self, place: Place) -> Phrase:
        """What a screen reader says of a place."""
        cell = self.cells[place]
        row = place[0] + 1
        column = place[1] + 1
        if "unsure" in cell.looks:
            return Phrase("Row {row}, column {column}: {piece}, to check", row=row, column=column, piece=cell.name)
        return Phrase("Row {row}, column {column}: {piece}", row=row, column=column, piece=cell.name)
