"""The drawn examples of Shake That City's Help sheet. Their points come from the rules themselves."""

from random import Random

from scoring.city import bonus
from scoring.city.board import SHIPPED_LAYOUTS, City
from scoring.city.pieces import EMPTY, SIZE
from scoring.city.score import score
from scoring.errors import Phrase
from web.boards import Board, Cell
from web.city import drawing

_SHOWN = 3  # rows and columns of an example, from the board's north-west corner
_EXAMPLES = {
    "R": (".R.", ".R.", "..R"),
    "P": ("...", "FPH", ".P."),
    "F": ("...", "FFR", "..."),
    "S": ("S.R", ".SR", "..S"),
    "H": ("HH.", "...", "HF."),
}


def _example(letter: str) -> Board:
    """Only the tiles of this building show their points."""
    rows = tuple(row.ljust(SIZE, EMPTY) for row in (*_EXAMPLES[letter], *[""] * (SIZE - _SHOWN)))
    city = City(rows, layout=SHIPPED_LAYOUTS["landlocked"])
    board = drawing.of_scored_city(city, score(city).notes, edge=False)
    board.cells = {place: cell for place, cell in board.cells.items() if max(place) < _SHOWN}
    for cell in board.cells.values():
        cell.badge = cell.badge if cell.piece == letter else ""
    return board


def _alone(cell: Cell) -> Board:
    return Board("city", "city", {(0, 0): cell})


def examples() -> dict[str, object]:
    """What help.html draws."""
    plain = drawing.Ground("2", False, False)
    marks = [
        (Cell("S", badge="3"), Phrase("The points that this tile earns. On a score, tap it to see why.")),
        (Cell("P", looks={"unsure"}), Phrase("The photo left this place in doubt. Compare it with the table.")),
        (Cell("H", looks={"new"}), Phrase("A tile that is being laid.")),
        (Cell(ground=plain, looks={"fits"}), Phrase("A tinted cell: the chosen pattern can cover it.")),
        (
            Cell(ground=plain, looks={"fits", "open"}),
            Phrase("A dashed square marks each place where it fits. Tap one to try it."),
        ),
        (Cell("R", looks={"lit"}), Phrase("A gold ring: a place that the reason speaks of.")),
        (Cell(ground=plain), Phrase("The zone: what a shop is worth here.")),
        (Cell(ground=drawing.Ground("1", True, False)), Phrase("Concrete.")),
        (Cell(ground=drawing.Ground("1", False, True)), Phrase("Beach.")),
    ]
    return {
        "bare": drawing.of_city(City(bonus=bonus.deal(Random(0)))),
        "buildings": {letter: _example(letter) for letter in _EXAMPLES},
        "drop": drawing.of_drop(("HSP", "RRF", "HHS")).mark([(0, 0), (2, 0), (2, 1)], "new"),
        "tile": drawing.of_bonus_tile,
        "marks": [(_alone(cell), meaning) for cell, meaning in marks],
    }
