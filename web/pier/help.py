"""The drawn examples of Pier 1's Help sheet."""

from scoring.errors import Phrase
from scoring.pier import notation
from scoring.pier.cards import PlacedCard
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier
from scoring.pier.score import STARS
from scoring.pier.settings import PierSettings
from web.boards import Board
from web.pier import drawing
from web.services import services


def _cards(*rows: str) -> Board:
    return drawing.of_cards(notation.parse_rows(list(rows)))


def _mark(token: str, look: str = "", badge: str = "") -> Board:
    board = _cards(token).mark([(0, 0)] if look else [], look)
    board.cells[0, 0].badge = badge
    return board


def _empty_place() -> Board:
    return drawing.of_cards({}).include([(0, 0)])


def examples() -> dict[str, object]:
    """What help.html draws."""
    one_card = Pier({}).with_cards({(0, 1): PlacedCard("B2")})
    return {
        "push": drawing.of_move(one_card, "R4", PierMove((0, 0), "E")),
        "cards": _cards,
        "twins": _cards("R5 B2 B5").mark([(0, 0), (0, 2)], "faded"),
        "tracks": services().profile.settings(PierSettings).tracks,
        "stars": STARS,
        "marks": [
            (_mark("R3"), Phrase("A red vendor has an awning.")),
            (_mark("B3"), Phrase("A blue vendor has a wave. A two-colour card has both.")),
            (_mark("R-"), Phrase("An empty stall has a colour but no number.")),
            (_mark("R3*"), Phrase("An inspector stands here. An outlined one is where a hint puts it.")),
            (_mark("R4", "new"), Phrase("The card that is being played. Arrows show what slides.")),
            (_mark("M", badge="×"), Phrase("This MOMO is found, and leaves the pier.")),
            (
                _empty_place(),
                Phrase("A dashed square is an empty place. In a hint, the push ends there."),
            ),
            (_empty_place().mark([(0, 0)], "open"), Phrase("A brighter dashed square: the drawn card may go here.")),
            (_mark("B6", "lit"), Phrase("A gold ring: a place that the reason speaks of.")),
            (
                _mark("R6", "offered"),
                Phrase("A gold ring during your turn: tap to inspect this vendor, or to remove this MOMO."),
            ),
            (_mark("R1", "unsure"), Phrase("The photo left this place in doubt. Compare it with the table.")),
        ],
    }
