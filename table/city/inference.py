"""Works out which move a board shows, and which drops a reading may show."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import replace

from scoring.city import moves, shaker
from scoring.city.board import BARE
from scoring.city.moves import CityMove
from scoring.city.pieces import CUBES, EMPTY, ROUNDS
from scoring.city.shaker import Drop
from scoring.errors import IllegalMove
from table.city.actions import Lay, Relocate, TakeBack
from table.city.state import CityState
from table.city.steps import differences
from table.model import Action
from table.seen import Option
from vision.reading import Reading

_LEAST_CHANCE = 1e-5  # no reading rules a colour out altogether


def next_round(state: CityState, seat: int) -> int | None:
    """The round of a seat's next move, which is the one after this if it has played; None if it has none left."""
    number = state.round + bool(state.played(seat))
    latest = state.round if state.setup.deals else ROUNDS  # the app deals one drop at a time
    return None if state.over or number > latest or state.played(seat, number) else number


def _placements(state: CityState, seat: int, number: int | None, first: tuple[Action, ...] = ()) -> list[Option]:
    city, undoes = state.cities[seat], bool(first)
    tiles = differences(BARE, city.rows)
    legal = moves.legal_moves(city, state.offer(seat, number)) if number else []
    return [
        Option(tiles, first, undoes),
        *(
            Option(tiles | dict.fromkeys(move.cells, move.type), (*first, Lay(number, seat, move)), undoes)
            for move in legal
            if number and move.type
        ),
    ]


def options(state: CityState, seat: int) -> list[Option]:
    """The board as it stands, after each legal placement, and with its last move taken back or made otherwise."""
    found, last = _placements(state, seat, next_round(state, seat)), state.last_placement(seat)
    if last:
        take_back = TakeBack(last.round, seat)
        found += _placements(state.apply(take_back), seat, last.round, (take_back,))
    return found


def nearest_move(before: Sequence[str], after: Sequence[str]) -> CityMove:
    """The placement that comes nearest to explaining a board, legal or not."""
    new = {(r, c): letter for (r, c), letter in differences(before, after).items() if before[r][c] == EMPTY}
    if not new:
        return CityMove()
    letter = max(new.values(), key=list(new.values()).count)
    return CityMove(letter, tuple(cell for cell in new if new[cell] == letter)[: shaker.DROPPED])


def laid(state: CityState, seat: int, rows: Sequence[str]) -> Action:
    """The move, relocation or both that give exactly this board. Raises IllegalMove with the rule in the way."""
    city, number = state.cities[seat], next_round(state, seat)
    changes = differences(city.rows, rows)
    gone = [cell for cell in changes if city[cell] != EMPTY]
    if len(gone) == 1 and "relocate" in state.powers(seat):
        for target in (cell for cell, letter in changes.items() if letter == city[gone[0]]):
            moved = moves.relocated(city, gone[0], target)
            if moved.rows == tuple(rows):
                return Relocate(seat, gone[0], target)
            for move in moves.legal_moves(moved, state.offer(seat, number)) if number else ():
                if number and differences(moved.rows, rows) == dict.fromkeys(move.cells, move.type):
                    return Lay(number, seat, replace(move, relocate=(gone[0], target)))
    if gone:
        row, column = gone[0]
        raise IllegalMove(
            "Tiles never move again, but the one in row {row}, column {column} has changed.",
            row=row + 1,
            column=column + 1,
        )
    if not number:
        raise IllegalMove("The board has changed, but its player has no move to make just now.")
    move = nearest_move(city.rows, rows)
    if len(move.cells) < len(changes):
        raise IllegalMove("A player lays tiles of one colour in a round.")
    turned = (legal for legal in moves.legal_moves(city, state.offer(seat, number)) if replace(legal, turn=0) == move)
    action = Lay(number, seat, next(turned, move))
    state.apply(action)
    return action


def likely_drops(reading: Reading, most: int) -> list[tuple[Drop, float]]:
    """The drops that a reading may show, likeliest first, each with the logarithm of its chance."""
    best = [(0.0, "")]
    for place in sorted(reading.chances):
        odds = {letter: math.log(reading.chances[place].get(letter, 0) + _LEAST_CHANCE) for letter in CUBES}
        best = heapq.nlargest(
            most, ((total + odds[letter], cubes + letter) for total, cubes in best for letter in CUBES)
        )
    return [((cubes[:3], cubes[3:6], cubes[6:]), total) for total, cubes in best]
