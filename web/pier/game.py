"""Pier 1, as the shared pages see it."""

from scoring.errors import Phrase
from scoring.pier import cards, notation
from scoring.pier.cards import PlacedCard
from web.boards import Cell
from web.pier import drawing, help
from web.protocol import GamePages, SubjectPages


def _cell(token: str) -> Cell:
    return drawing.cell(None if token == notation.EMPTY else notation.from_token(token))


def _choices(token: str) -> list[str]:
    """Every card, under the inspector if there is one; this card with or without one; and no card."""
    now = notation.from_token(token)
    placed = [PlacedCard(card, now.inspector and cards.is_red_vendor(card)) for card in cards.CARDS]
    if cards.is_red_vendor(now.card):
        placed.append(PlacedCard(now.card, not now.inspector))
    return [*map(notation.to_token, placed), notation.EMPTY]


_PIER = SubjectPages(
    name="pier",
    game="pier",
    title=Phrase("Pier"),
    size=None,
    rows=lambda tokens: notation.token_rows(tokens) if tokens else [],
    cell=_cell,
    choices=_choices,
)
GAME = GamePages(
    name="pier",
    title=Phrase("Pier 1"),
    subjects=(_PIER,),
    stand_in_urls={"fish_tracks": "/settings/fish", "deck": "/settings/deck"},
    help=help.examples,
)
