"""Watches the boards of Shake That City, and the rest of the table for the drop."""

import itertools
import math
import statistics
from collections.abc import Sequence

import numpy as np

from calibration.plan import WHOLE, Area
from device.stillness import Changes
from device.view import Sighting, Spot, View
from table.city.state import CityState
from table.city.tracking import CityTracker
from vision import areas

# In cells, round a board: where a movement counts, how much is read, and how far it can slip without a search.
_WATCHED, _READ, _NUDGE = 0.6, 2.0, 1.5
_ROUND_A_DROP = 1.5  # cells of table that are read round a change that may be a drop
_WIDEST_CUBES = 0.75  # cells from one cube to the next; anything wider apart is loose tiles
_TILES_PER_CELL = 0.3  # in telling boards apart, a cell of distance counts for so many differing tiles


def boards_among(things: Sequence[Sighting]) -> list[Sighting]:
    """In seat order."""
    return [thing for thing in things if thing.reading.subject == "city"]


class CityFollower:
    """See `device.following.Follower`."""

    def __init__(self, state: CityState, guessed: bool) -> None:
        self.tracker, self._seats = CityTracker(state, guessed), state.seats
        self._boards: dict[int, Sighting] = {}
        self._spots: dict[int, Spot] = {}
        self._missing = set(self._seats)
        self._drop: Sighting | None = None
        self._changes, self._north = Changes(), "top"

    @property
    def lost(self) -> bool:
        return bool(self._missing)

    @property
    def areas(self) -> list[Area]:
        return [spot.area for spot in self._spots.values()]

    def latest(self, subject: str, seat: int | None) -> Sighting | None:
        return self._drop if seat is None else self._boards.get(seat)

    def look(self, view: View) -> bool:
        news = False
        for seat, spot in list(self._spots.items()):
            if spot.due(view):
                last = self._boards[seat]
                board = view.read("city", view.around(last, _READ), self._north)
                if board and _cells_apart(board, last) < _NUDGE:
                    news |= self._take_board(view, seat, board)
                else:
                    self._missing.add(seat)
        return self._look_for_a_drop(view) or news

    def _take_board(self, view: View, seat: int, board: Sighting) -> bool:
        since = self._spots[seat].quiet_until if seat in self._spots else -math.inf
        look = areas.looks(board.picture, board.reading.lattice, board.reading.shape)
        belongs = self.tracker.see_board(seat, board.reading, look, since, view.now)
        self._boards[seat], self._spots[seat] = board, Spot(view.around(board, _WATCHED), view.now)
        if belongs:
            self._missing.discard(seat)
        else:
            self._missing.add(seat)
            self._spots[seat].quiet_until = since
        return belongs

    def _look_for_a_drop(self, view: View) -> bool:
        """The cubes may land anywhere, so each patch of table that has changed is tried."""
        if not self._boards:
            return False
        pitch = next(iter(self._boards.values())).pitch
        changed = self._changes.settled(view.stillness, view.now, ignoring=self.areas)
        planned = view.planned("shake") if changed else ()
        for area in [*planned, *(areas.widened(view.frame, area, _ROUND_A_DROP * pitch) for area in changed)]:
            # A block of tiles can pass for cubes, so the boards are painted out.
            drop = view.read("shake", area, self._north, without=self.areas)
            if drop and drop.pitch < _WIDEST_CUBES * pitch and not drop.reading.covered:
                self._drop = drop
                if self.tracker.see_drop(drop.reading, view.now):
                    return True
                if area in planned or area == WHOLE:
                    break
        return False

    def find(self, view: View, things: Sequence[Sighting]) -> bool:
        boards = boards_among(things)
        if not boards or (len(boards) < len(self._seats) and not self._boards and not self.tracker.has_tiles):
            return False  # with empty boards missing, there is no telling whose the others are
        if not self._boards or len(boards) >= len(self._seats):
            self._north = statistics.mode(board.reading.north for board in boards)
        facing_north = [
            board if board.reading.north == self._north else view.read("city", view.around(board, _READ), self._north)
            for board in boards
        ]
        seated = self._seated([board for board in facing_north if board])
        if not self.tracker.recognises({seat: board.reading for seat, board in seated.items()}):
            return False
        for seat, board in seated.items():
            if seat in self._missing or _cells_apart(board, self._boards[seat]) > _WATCHED:
                self._take_board(view, seat, board)
        return True

    def _seated(self, boards: Sequence[Sighting]) -> dict[int, Sighting]:
        """Whose each board is: by its tiles, by where it lay, and failing those, clockwise."""

        def cost(seat: int, n: int) -> float:
            away = _cells_apart(boards[n], self._boards[seat]) if seat in self._boards else abs(seat - n)
            return self.tracker.differences(seat, boards[n].reading) + _TILES_PER_CELL * away

        costs = {(seat, n): cost(seat, n) for seat in self._seats for n in range(len(boards))}
        count = min(len(boards), len(self._seats))
        seatings = (
            list(zip(seats, order, strict=True))
            for seats in itertools.combinations(self._seats, count)
            for order in itertools.permutations(range(len(boards)), count)
        )
        return {seat: boards[n] for seat, n in min(seatings, key=lambda pairs: sum(costs[pair] for pair in pairs))}


def _cells_apart(first: Sighting, second: Sighting) -> float:
    return float(np.hypot(*(first.centre - second.centre))) / first.pitch
