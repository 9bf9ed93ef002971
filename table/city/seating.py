"""Tells whose board is whose in a photo, and which way round it was taken, by the tiles already on record."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from scoring.city.board import BARE
from scoring.errors import BadInput
from table.city.state import CityState
from table.city.steps import differences
from table.seen import QUARTERS, Seen, turned_rows

CLEAR_MARGIN = 2  # tiles by which a turned photo must match the record better, as a single one may be misread
_MOST_NEW_TILES = 5  # a move seldom lays more, so each further one counts against a seat


def _mismatch(state: CityState, seat: int, rows: Sequence[str]) -> int:
    """How many tiles speak against these rows being a seat's board after its next move."""
    if seat in state.boards_missing:
        return 0
    recorded, seen = differences(BARE, state.cities[seat].rows), differences(BARE, rows)
    return len(recorded.items() - seen.items()) + max(0, len(seen.keys() - recorded.keys()) - _MOST_NEW_TILES)


def _seatings(state: CityState, boards: Sequence[Seen], quarters: int) -> list[tuple[int, tuple[int, ...]]]:
    """Each way to give the boards to seats, with its mismatch. The best comes first, and of equals a clockwise one."""
    rows = [turned_rows(board.rows, quarters) for board in boards]
    costs = [[_mismatch(state, seat, own) for seat in state.seats] for own in rows]
    ways = [
        (sum(cost[seat] for cost, seat in zip(costs, seats, strict=True)), seats)
        for seats in itertools.permutations(state.seats, len(boards))
        if all(board.seat in (None, seat) for board, seat in zip(boards, seats, strict=True))
    ]

    def is_clockwise(seats: tuple[int, ...]) -> bool:
        return all((second - first) % len(state.seats) == 1 for first, second in itertools.pairwise(seats))

    return sorted(ways, key=lambda way: (way[0], not is_clockwise(way[1])))


def _shows_north(board: Seen) -> bool:
    return not board.reading or bool(board.reading.goals or board.reading.flipped)


def seated(state: CityState, boards: Sequence[Seen]) -> tuple[list[Seen], int]:
    """The boards with their seats and with north at the top, and the quarter turns that this took.

    A whole table that could be seated in several ways is taken clockwise. A board of a part of the table
    that could be several seats' gets none. Raises BadInput if there are too many.
    """
    if len(boards) > len(state.seats):  # a spare board may be lying about
        boards = [board for board in boards if tuple(board.rows) != BARE]
    if not _seatings(state, boards, 0):
        raise BadInput(
            "The photo shows {boards} boards, but this game has {count}.", boards=len(boards), count=len(state.seats)
        )
    turns = [0] if any(map(_shows_north, boards)) else QUARTERS
    ways = {quarters: _seatings(state, boards, quarters) for quarters in turns}
    mismatch = {quarters: seatings[0][0] for quarters, seatings in ways.items()}
    quarters = min(mismatch, key=mismatch.__getitem__)
    if mismatch[0] - mismatch[quarters] < CLEAR_MARGIN:
        quarters = 0
    (least, best), whole_table = ways[quarters][0], len(boards) == len(state.seats)
    rivals = [] if whole_table else [seats for cost, seats in ways[quarters] if cost == least]
    return [
        replace(board.turned(quarters), seat=seat if all(rival[n] == seat for rival in rivals) else None)
        for n, (board, seat) in enumerate(zip(boards, best, strict=True))
    ], quarters
