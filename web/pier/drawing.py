"""A pier as a board to draw. A cell's `piece` is a PlacedCard."""

from collections.abc import Iterable, Mapping

from scoring.errors import Phrase
from scoring.fields import Place
from scoring.pier import moves
from scoring.pier.cards import Card, PlacedCard
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier, step
from scoring.pier.words import card_name
from web.boards import Board, Cell


def cell(placed: PlacedCard | None) -> Cell:
    if not placed:
        return Cell()
    name = card_name(placed.card)
    return Cell(placed, Phrase("{card} with an inspector", card=name) if placed.inspector else name)


def of_cards(placed: Mapping[Place, PlacedCard]) -> Board:
    """Only the cards are drawn; `include` or `offer` adds empty places."""
    return Board("pier", "pier", {place: cell(here) for place, here in placed.items()})


def of_pier(pier: Pier) -> Board:
    return of_cards(pier.placed)


def of_move(pier: Pier, card: Card, move: PierMove, lit: Iterable[Place] = ()) -> Board:
    """A turn, drawn on the pier as it lies before it: the new card, an arrow on all that slides, a cross on a
    MOMO that is found, and the outline of an inspector where one will stand. `lit` places are as they lie now.
    """
    way = moves.WAYS[move.push]
    sliding = [move.place, *(step(place, way, -1) for place in moves.pushed(pier, card, move.place, move.push)[1])]
    where_now = {step(place, way): place for place in sliding}
    board = of_cards(pier.placed | {move.place: PlacedCard(card)}).include([step(sliding[-1], way)])
    for place in sliding:
        board.cells[place].arrow = way
    if move.remove:
        board.cells[where_now[move.remove]].badge = "×"
    if move.inspect:
        vendor = board.cells[where_now.get(move.inspect, move.inspect)]
        vendor.piece = vendor.piece._replace(inspector=True)
        vendor.looks.add("to-inspect")
    return board.mark([move.place], "new").mark(set(lit) - {move.place}, "lit")
