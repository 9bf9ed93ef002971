"""Who may take which colour, and where its pattern may go."""

from dataclasses import dataclass, replace
from typing import Any

from scoring.city import bonus, shaker
from scoring.city.board import CELLS, City
from scoring.city.pieces import BUILDINGS, EMPTY, FREE_FROM_ROUND
from scoring.city.shaker import Drop
from scoring.errors import IllegalMove, Phrase, Term
from scoring.fields import Place, place_name

POWERS = ("turn", "relocate")


@dataclass(frozen=True)
class Offer:
    """What a player chooses from: the drop, less a barred colour, and their unused powers."""

    drop: Drop
    taken: str | None = None
    powers: frozenset[str] = frozenset()

    @property
    def colours(self) -> list[str]:
        return [letter for letter in shaker.colours(self.drop) if letter != self.taken]


@dataclass(frozen=True)
class CityMove:
    """With no `type`, a pass. `turn` and `relocate` (from, to; done first) spend those powers."""

    type: str | None = None
    cells: tuple[Place, ...] = ()
    turn: int = 0
    relocate: tuple[Place, Place] | None = None

    @property
    def powers(self) -> set[str]:
        return {power for power, used in zip(POWERS, (self.turn, self.relocate), strict=True) if used}

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"type": self.type, "cells": [list(cell) for cell in self.cells]}
        if self.turn:
            data["turn"] = self.turn
        if self.relocate:
            data["relocate"] = [list(cell) for cell in self.relocate]
        return data


def bars_a_colour(round_number: int) -> bool:
    """Whether the active player's colour is barred to the others in this round."""
    return round_number < FREE_FROM_ROUND


def shapes(offer: Offer) -> list[tuple[str, int, tuple[Place, ...]]]:
    """Each colour on offer, with every distinct turn of its pattern that the player may use."""
    found: dict[tuple[str, tuple[Place, ...]], int] = {}
    for letter in offer.colours:
        for turn in range(4 if "turn" in offer.powers else 1):
            found.setdefault((letter, shaker.pattern(offer.drop, letter, turn)), turn)
    return [(letter, turn, shape) for (letter, shape), turn in found.items()]


def legal_moves(city: City, offer: Offer) -> list[CityMove]:
    """Every placement. Relocations, which may go before any of them, are not listed."""
    free = set(city.cells_of(EMPTY))
    moves = []
    for letter, turn, shape in shapes(offer):
        for top, left in CELLS:
            cells = tuple((top + r, left + c) for r, c in shape)
            if free.issuperset(cells):
                moves.append(CityMove(letter, cells, turn))
    return moves


def may_pass(city: City, offer: Offer) -> bool:
    """Nobody is made to spend a power, so only unturned patterns count."""
    return not legal_moves(city, replace(offer, powers=frozenset()))


def _named(cell: Place) -> Term:
    return Term(str(list(cell)), place_name(cell))


def relocated(city: City, source: Place, target: Place) -> City:
    """The city after the power that moves one tile. Flipped bonus tiles stay flipped."""
    if city[source] == EMPTY:
        raise IllegalMove("There is no tile to move at {cell}.", cell=_named(source))
    if city[target] != EMPTY:
        raise IllegalMove("Tiles go on empty cells, and {cell} is taken.", cell=_named(target))
    moved = city.changed({source: EMPTY, target: city[source]})
    kept = city.kept | (bonus.flipped(city) - bonus.flipped(moved))
    return bonus.with_new_flips(city, replace(moved, kept=kept))


def play(city: City, offer: Offer, move: CityMove) -> City:
    """The city after the move. Raises IllegalMove, naming the rule that it breaks."""
    if move.powers - offer.powers:
        raise IllegalMove("That needs a power from the house rules, and each works once a game.")
    if move.relocate:
        city = relocated(city, *move.relocate)
    if move.type is None:
        if not may_pass(city, offer):
            raise IllegalMove("A player may pass only when no colour open to them fits.")
        return city
    building = Phrase(BUILDINGS[move.type])
    if move.type not in shaker.colours(offer.drop):
        raise IllegalMove("The colour must be in the drop, and it has no {building} cube.", building=building)
    if move.type == offer.taken:
        raise IllegalMove("The active player took {building}, so it is barred this round.", building=building)
    for cell in move.cells:
        if cell not in CELLS:
            raise IllegalMove(
                "Every tile must lie on the board, and {cell} is off it.",
                cell=Term(str(list(cell)), Phrase("one of them")),
            )
        if city[cell] != EMPTY:
            raise IllegalMove("Tiles go on empty cells, and {cell} is taken.", cell=_named(cell))
    shape = shaker.pattern(offer.drop, move.type, move.turn)
    if len(move.cells) != len(shape):
        raise IllegalMove("Lay one tile per cube: {cubes}, not {tiles}.", cubes=len(shape), tiles=len(move.cells))
    if shaker.normalised(move.cells) != shape:
        raise IllegalMove("The tiles must copy the cubes' pattern: shifted, never turned or mirrored.")
    return bonus.with_new_flips(city, city.changed(dict.fromkeys(move.cells, move.type)))
