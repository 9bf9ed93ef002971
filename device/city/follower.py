"""Watches the boards of Shake That City, and the rest of the table for the drop."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.plan import WHOLE, Area
from device.eye import Eye, Found, Spot
from device.following import Record
from device.stillness import Changes
from scoring.city.board import CELLS
from scoring.city.pieces import EMPTY
from scoring.fields import Place
from table.city.state import CityState
from table.city.steps import Kind
from table.tracker.evidence import Picture, Shot, Sighting, turned_place
from vision import areas
from vision.reading import Reading

# In cells, round a board:
_WATCHED = 0.6  # where a movement counts
_READ = 2.0  # how much is read
_NUDGE = 1.5  # how far it can slip without a search
_ROUND_A_DROP = 1.5  # cells of table that are read round a change that may be a drop
_WIDEST_CUBES = 0.75  # cells from one cube to the next; anything wider apart is loose tiles
_PLAIN = 0.95  # the chance from which a cell plainly has a tile, or plainly has none
_TIDYING = 7  # tiles gone from a board at once: more than any move
_TIDYING_AT_THE_END = 2
_LEAST_CHANGE = 0.07  # of a cell's log brightness
_NOISE_TIMES = 2.5  # the same, against the quieter cells of its picture
_FAINT = 0.3  # the share of a change that a grey road on concrete may make


def boards_among(things: Sequence[Found]) -> list[Found]:
    """Clockwise."""
    return [thing for thing in things if thing.reading.subject == "city"]


def plain_tiles(reading: Reading) -> set[Place]:
    """The cells that plainly have a tile."""
    return {cell for cell in set(CELLS) - reading.covered if reading.chances[cell].get(EMPTY, 0) < 1 - _PLAIN}


@dataclass
class _Watched:
    """One seat's board, as it was last read."""

    found: Found
    spot: Spot
    pixels: np.ndarray  # each cell's colours, when it last showed
    quarters: int  # the turns from the camera's north to the game's
    sighting: Sighting | None = None  # the last that was stored
    taught: bool = False


def _cells_apart(first: Found, second: Found) -> float:
    return float(np.hypot(*(first.centre - second.centre))) / first.pitch


def _changed_cells(before: np.ndarray, now: np.ndarray, share: float) -> frozenset[Place]:
    ratio = now - before
    ratio -= np.median(ratio, axis=(0, 1))  # a change of light is no change
    change = np.abs(ratio).mean(axis=(1, 2))
    enough = max(_LEAST_CHANGE, _NOISE_TIMES * float(np.percentile(change, 40)))
    return frozenset(CELLS[cell] for cell in np.flatnonzero(change > share * enough))


class CityFollower:
    """See `device.following.Follower`. Boards are kept by their seats' ids."""

    def __init__(self) -> None:
        self._boards: dict[int, _Watched] = {}
        self._missing: set[int] = set()
        self._changes = Changes()
        self._north = "top"  # the side of the camera's picture
        self._quarters = 0  # the turns from there to the game's north
        self._turned = 0  # by how much people had moved north when the game was last found
        self._last_drop: Sighting | None = None
        self._unseen_seats = True

    @property
    def lost(self) -> bool:
        return bool(self._missing) or self._unseen_seats

    @property
    def areas(self) -> list[Area]:
        return [board.spot.area for board in self._boards.values()]

    def latest(self, seat: int) -> tuple[Found, Shot] | None:
        if not (board := self._boards.get(seat)):
            return None
        reading = board.found.reading
        return board.found, Shot("", reading.lattice.matrix.tolist(), reading.north).turned(
            reading.shape, board.quarters
        )

    def _follow_north(self, state: CityState) -> None:
        more, self._turned = state.turned - self._turned, state.turned
        self._quarters = (self._quarters + more) % 4
        for board in self._boards.values():
            board.quarters = (board.quarters + more) % 4

    def look(self, eye: Eye, record: Record) -> bool:
        self._follow_north(record.state)
        sightings = []
        for seat, board in list(self._boards.items()):
            if board.spot.due(eye):
                found = eye.read("city", eye.around(board.found, _READ), self._north)
                if found and _cells_apart(found, board.found) < _NUDGE:
                    sightings += self._take(eye, record, seat, found, board.quarters)
                else:
                    self._missing.add(seat)
        sightings += self._look_for_a_drop(eye)
        if sightings:
            record.add(Picture(tuple(sightings), steady=True))
        return bool(sightings)

    def _take(self, eye: Eye, record: Record, seat: int, found: Found, quarters: int) -> list[Sighting]:
        """The sighting to store: none if the board is being tidied away, or is plainly as it was."""
        reading, last, state = found.reading, self._boards.get(seat), record.state
        pixels = areas.looks(found.picture, reading.lattice, reading.shape)
        sighting = Sighting.of(reading)
        if last:
            changed, stirred = (_changed_cells(last.pixels, pixels, share) for share in (1, _FAINT))
            sighting = replace(sighting, since=record.time_at(last.spot.quiet_until), changed=changed, stirred=stirred)
            pixels = np.where(np.array([cell in reading.covered for cell in CELLS])[:, None, None], last.pixels, pixels)
        sighting = replace(sighting.turned(quarters), seat=seat, north_agrees=None)
        board = _Watched(found, Spot(eye.around(found, _WATCHED), eye.now), pixels, quarters, sighting)
        recorded = state.tokens(state.ids.index(seat)) if seat in state.ids else {}
        gone = [cell for cell in recorded if sighting.chances_at(cell).get(EMPTY, 0) > _PLAIN]
        if last and len(gone) >= (_TIDYING_AT_THE_END if state.finished else _TIDYING):
            board.spot.quiet_until = last.spot.quiet_until
            self._boards[seat] = replace(last, spot=board.spot)
            self._missing.add(seat)
            return []
        self._boards[seat] = board
        self._missing.discard(seat)
        stored = last and last.sighting
        as_before = stored and (stored.tokens, stored.flipped) == (sighting.tokens, sighting.flipped) == (
            recorded,
            stored.flipped,
        )
        return [] if stored and as_before and not (stored.unsure or stored.covered or sighting.changed) else [sighting]

    def _look_for_a_drop(self, eye: Eye) -> list[Sighting]:
        """The cubes may land anywhere, so each patch of table that has changed is tried."""
        if not self._boards:
            return []
        pitch = next(iter(self._boards.values())).found.pitch
        changed = self._changes.settled(eye.stillness, eye.now, ignoring=self.areas)
        planned = eye.planned("shake") if changed else ()
        for area in [*planned, *(areas.widened(eye.frame, area, _ROUND_A_DROP * pitch) for area in changed)]:
            # A block of tiles can pass for cubes, so the boards are painted out.
            found = eye.read("shake", area, self._north, without=self.areas)
            if found and found.pitch < _WIDEST_CUBES * pitch and not found.reading.covered:
                drop, last = Sighting.of(found.reading).turned(self._quarters), self._last_drop
                if not last or last.tokens != drop.tokens or last.unsure:
                    self._last_drop = drop
                    return [drop]
                if area in planned or area == WHOLE:
                    break
        return []

    def find(self, eye: Eye, record: Record, things: Sequence[Found]) -> bool:
        state, boards = record.state, boards_among(things)
        has_tiles = any(state.tokens(seat) for seat in state.seats)
        if not boards or (len(boards) < len(state.seats) and not self._boards and not has_tiles):
            return False  # with empty boards missing, there is no telling whose the others are
        if not self._boards or len(boards) >= len(state.seats):
            self._north = statistics.mode(board.reading.north for board in boards)
        self._follow_north(state)
        facing_north = [
            board if board.reading.north == self._north else eye.read("city", eye.around(board, _READ), self._north)
            for board in boards
        ]
        boards = [board for board in facing_north if board]
        seen = [replace(Sighting.of(b.reading).turned(self._quarters), seat=self._in_place_of(b)) for b in boards]
        # Each board is given its index as a time, by which it is known again once it has a seat.
        fitted = record.fit(Picture(tuple(replace(one, since=n) for n, one in enumerate(seen)), steady=True))
        if not fitted or not isinstance(seated := fitted.evidence[-1], Picture):
            return False
        self._quarters = (self._quarters + fitted.quarters) % 4
        sightings = []
        for one in seated.sightings:
            assert one.seat is not None and one.since is not None
            found, known = boards[one.since], self._boards.get(one.seat)
            if not known or one.seat in self._missing or _cells_apart(found, known.found) > _WATCHED:
                taken = self._take(eye, record, one.seat, found, self._quarters)
                sightings += [replace(sighting, guessed=one.guessed) for sighting in taken]
        if sightings:
            record.add(Picture(tuple(sightings), steady=True))
        self._missing &= set(record.state.ids)
        self._unseen_seats = not self._boards.keys() >= set(record.state.ids)
        return True

    def _in_place_of(self, board: Found) -> int | None:
        """The seat whose board last lay nearest."""
        return min(self._boards, key=lambda seat: _cells_apart(board, self._boards[seat].found), default=None)

    def teach(self, eye: Eye, state: CityState) -> None:
        """Tiles that copy a pattern beyond doubt."""
        for seat, seat_id in enumerate(state.ids):
            board = self._boards.get(seat_id)
            if board and not board.taught and not any(step.move.relocate for step in state.steps):
                board.taught, reading = True, board.found.reading
                legal = (s for s in state.steps if (s.seat, s.kind) == (seat, Kind.MOVE) and not s.fault)
                tiles = {c: x for step in legal if step.round in state.drops for c, x in step.changes.items()}
                sure = {cell: letter for cell, letter in tiles.items() if cell not in state.doubted_places(seat)}
                seen = {turned_place(cell, reading.shape, -board.quarters): letter for cell, letter in sure.items()}
                eye.remember(reading, {cell: letter for cell, letter in seen.items() if cell not in reading.covered})
