"""Choosing a placement in taps: a colour's pattern, then the place where it goes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.city import moves, shaker
from scoring.city.board import City
from scoring.city.moves import CityMove, Offer
from scoring.fields import Place


@dataclass(frozen=True)
class ChosenPattern:
    """`fits` has each colour of the drop, and whether it may be laid. `options` are the placements of the chosen
    `colour` at this `turn` of its pattern, and `next_turn` is another that fits, if a power allows one.
    """

    fits: dict[str, bool]
    colour: str | None = None
    turn: int = 0
    next_turn: int | None = None
    options: Sequence[CityMove] = ()
    move: CityMove | None = None

    @property
    def places(self) -> set[Place]:
        """Every cell that the pattern can cover."""
        return {cell for option in self.options for cell in option.cells}


def handle(move: CityMove) -> Place:
    """The tile by which a pattern is held: the one nearest its middle. No two placements have it on the same cell."""
    shape = shaker.normalised(move.cells)
    distances = [sum(math.dist(cell, other) for other in shape) for cell in shape]
    return move.cells[distances.index(min(distances))]


def placing(city: City, offer: Offer, colour: str, turn: int, at: Place | None) -> ChosenPattern:
    """What a player's taps have come to. The pattern covers the tapped cell, with its handle as near as will fit."""
    legal = moves.legal_moves(city, offer)
    fits = {letter: any(move.type == letter for move in legal) for letter in shaker.colours(offer.drop)}
    turns = sorted({move.turn for move in legal if move.type == colour})
    if not turns:
        return ChosenPattern(fits)
    turn = turn if turn in turns else turns[0]
    next_turn = turns[(turns.index(turn) + 1) % len(turns)] if len(turns) > 1 else None
    options = [move for move in legal if (move.type, move.turn) == (colour, turn)]
    covering = (move for move in options if at in move.cells)
    move = min(covering, key=lambda move: math.dist(handle(move), at or (0, 0)), default=None)
    return ChosenPattern(fits, colour, turn, next_turn, options, move)
