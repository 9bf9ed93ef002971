"""Watches the boards of Shake That City, and the rest of the table for the drop."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from calibration.plan import NORTHS, Area
from device.eye import Eye, Spot, Spotted
from device.followed import FollowedGame
from device.stillness import Changes
from scoring.city.board import CELLS
from scoring.city.pieces import EMPTY
from scoring.fields import Place
from table.city.steps import Kind
from table.city.tracker.gathering import TURNS
from table.tracker.evidence import Picture, Said, Sighting, turned_place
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


def boards_among(things: Sequence[Spotted]) -> list[Spotted]:
    """Clockwise."""
    return [thing for thing in things if thing.reading.subject == "city"]


def plain_tiles(reading: Reading) -> set[Place]:
    """The cells that plainly have a tile."""
    return {cell for cell in set(CELLS) - reading.covered if reading.chances[cell].get(EMPTY, 0) < 1 - _PLAIN}


@dataclass
class _Board:
    """One seat's board, as it was last read."""

    found: Spotted
    spot: Spot
    quarters: int  # the turns from the camera's north to the game's
    pixels: np.ndarray  # each cell's colours, when it last showed
    unchanged_until: float  # the last time at which it was known to be as it was read
    stored: Sighting = field(default_factory=lambda: Sighting("city"))  # the last that was added to the game
    number: int = 0  # of that picture in the log
    missing: bool = False
    taught: bool = False


def _cells_apart(first: Spotted, second: Spotted) -> float:
    return float(np.hypot(*(first.centre - second.centre))) / first.pitch


def _changed_cells(before: np.ndarray, now: np.ndarray, share: float) -> frozenset[Place]:
    ratio = now - before
    ratio -= np.median(ratio, axis=(0, 1))  # a change of light is no change
    change = np.abs(ratio).mean(axis=(1, 2))
    enough = max(_LEAST_CHANGE, _NOISE_TIMES * float(np.percentile(change, 40)))
    return frozenset(CELLS[cell] for cell in np.flatnonzero(change > share * enough))


class CityFollower:
    """See `device.following.Follower`. Boards are kept by their seats' ids."""

    def __init__(self, followed: FollowedGame) -> None:
        self.followed = followed
        self._boards: dict[int, _Board] = {}
        self._changes = Changes()
        self._north = "top"  # the side of the camera's picture
        self._quarters = 0  # the turns from there to the game's north
        self._turned = 0  # by how much the game itself had been turned, when that was last allowed for
        self._last_drop: Sighting | None = None

    @property
    def lost(self) -> bool:
        return any(seat not in self._boards or self._boards[seat].missing for seat in self.followed.state.ids)

    @property
    def areas(self) -> list[Area]:
        return [board.spot.area for board in self._boards.values()]

    def _follow_north(self) -> None:
        """A player may move north, and so may a phone's photo that shows where it is."""
        words = (one for one in self.followed.game.evidence if isinstance(one, Said))
        turned = sum(word.value for word in words if word.field in TURNS)
        self._quarters += turned - self._turned
        for board in self._boards.values():
            board.quarters += turned - self._turned
        self._turned = turned

    def look(self, eye: Eye) -> bool:
        read = {}
        for seat, board in self._boards.items():
            if board.spot.due(eye):
                found = eye.read("city", eye.around(board.found, _READ), self._north)
                board.missing = True
                if found and _cells_apart(found, board.found) < _NUDGE:
                    read[seat] = found
            elif not board.missing:
                board.unchanged_until = board.spot.quiet_until
        drop = self._look_for_a_drop(eye)
        if not read and not drop:
            return False
        self._follow_north()
        sightings = [self._take(eye, seat, found, self._boards[seat].quarters) for seat, found in read.items()]
        self._add(eye, [*sightings, drop and drop.turned(self._quarters)])
        return any(not self._boards[seat].missing for seat in read)

    def _add(self, eye: Eye, sightings: Sequence[Sighting | None]) -> None:
        if not (news := tuple(filter(None, sightings))):
            return
        number = self.followed.add(Picture(news, steady=True), eye.now)
        for sighting in news:
            if sighting.seat is not None:
                self._boards[sighting.seat].stored = sighting
                self._boards[sighting.seat].number = number

    def _recorded(self, seat: int) -> Mapping[Place, str]:
        """A spare board is watched, in case it is played on after all, but is no seat of the game."""
        state = self.followed.state
        return state.tokens(state.ids.index(seat)) if seat in state.ids else {}

    def _take(self, eye: Eye, seat: int, found: Spotted, quarters: int, guessed: bool = False) -> Sighting | None:
        """The sighting to add to the game: none if the board is being tidied away, or is plainly as it was."""
        reading = found.reading
        sighting = replace(Sighting.of(reading), seat=seat, guessed=guessed, north_agrees=None)
        pixels = areas.looks(found.picture, reading.lattice, reading.shape)
        board = _Board(found, Spot(eye.around(found, _WATCHED), eye.now), quarters, pixels, eye.now)
        if last := self._boards.get(seat):
            if self._is_being_tidied(seat, sighting.turned(quarters)):
                last.spot = board.spot
                last.missing = True
                return None
            sighting = replace(sighting, since=self.followed.evidence_at(last.unchanged_until))
            board.stored = last.stored
            board.number = last.number
        if last and (quarters - last.quarters) % 4 == 0:
            changed, stirred = (_changed_cells(last.pixels, pixels, share) for share in (1, _FAINT))
            sighting = replace(sighting, changed=changed, stirred=stirred)
            covered = [CELLS.index(cell) for cell in reading.covered]
            pixels[covered] = last.pixels[covered]
        self._boards[seat] = board
        self.followed.views[seat] = found, found.shot.turned(reading.shape, quarters)
        sighting = sighting.turned(quarters)
        return sighting if self._is_news(seat, sighting) else None

    def _is_being_tidied(self, seat: int, sighting: Sighting) -> bool:
        gone = sum(sighting.chances_at(cell).get(EMPTY, 0) > _PLAIN for cell in self._recorded(seat))
        return gone >= (_TIDYING_AT_THE_END if self.followed.state.finished else _TIDYING)

    def _is_news(self, seat: int, sighting: Sighting) -> bool:
        """A board that looks as it did may still settle a doubt. But a player's Undo holds until the board changes."""
        last = self._boards[seat].stored
        if not last.was_read or sighting.changed or (sighting.tokens, sighting.flipped) != (last.tokens, last.flipped):
            return True
        if self.followed.was_undone(self._boards[seat].number):
            return False
        unsettled = last.unsure or last.covered or self.followed.state.doubts or self.followed.was_cleared
        return bool(unsettled) or sighting.tokens != self._recorded(seat)

    def _look_for_a_drop(self, eye: Eye) -> Sighting | None:
        """The cubes may land anywhere, so each patch of table that has changed is tried."""
        if not self._boards:
            return None
        pitch = next(iter(self._boards.values())).found.pitch
        changed = self._changes.settled(eye.stillness, eye.now, ignoring=self.areas)
        planned = eye.planned("shake") if changed else ()
        for area in [*planned, *(areas.widened(eye.frame, area, _ROUND_A_DROP * pitch) for area in changed)]:
            # A block of tiles can pass for cubes, so the boards are painted out.
            found = eye.read("shake", area, self._north, without=self.areas)
            if found and found.pitch < _WIDEST_CUBES * pitch and not found.reading.covered:
                last = self._last_drop
                self._last_drop = drop = Sighting.of(found.reading)
                if not last or last.tokens != drop.tokens or last.unsure:
                    return drop
                if area in planned:
                    break
        return None

    def find(self, eye: Eye, things: Sequence[Spotted]) -> bool:
        state = self.followed.state
        boards = boards_among(things)
        all_show = len(boards) >= len(state.seats)
        if not boards or not (all_show or self._boards or any(map(state.tokens, state.seats))):
            return False  # with empty boards missing, there is no telling whose the others are
        if all_show or not self._boards:
            self._north = statistics.mode(board.reading.north for board in boards)
        boards = [found for board in boards if (found := self._facing_north(eye, board))]
        self._follow_north()
        # The fit reorders and turns the sightings. Each one's shot tells which board it is, and how it was turned.
        places = self._seats_by_place(boards)
        seen = [replace(Sighting.of(board.reading, str(n)), seat=places.get(n)) for n, board in enumerate(boards)]
        fitted = self.followed.fit(Picture(tuple(one.turned(self._quarters) for one in seen), steady=True))
        if not fitted or not isinstance(seated := fitted.evidence[-1], Picture):
            return False
        self._quarters += fitted.quarters
        spares = self._boards.keys() - set(state.ids)
        self._boards = {seat: board for seat, board in self._boards.items() if seat not in spares}
        sightings = []
        for one in seated.sightings:
            assert one.seat is not None and one.shot
            found = boards[int(one.shot.photo)]
            known = self._boards.get(one.seat)
            if not known or known.missing or _cells_apart(found, known.found) > _WATCHED:
                quarters = NORTHS.index(found.reading.north) - NORTHS.index(one.shot.north)
                sightings.append(self._take(eye, one.seat, found, quarters, one.guessed and not eye.planned("city")))
        self._add(eye, sightings)
        return True

    def _facing_north(self, eye: Eye, board: Spotted) -> Spotted | None:
        return board if board.reading.north == self._north else eye.read("city", eye.around(board, _READ), self._north)

    def _seats_by_place(self, boards: Sequence[Spotted]) -> dict[int, int]:
        """For the index of each board, the seat whose own last lay nearest. No two get the same seat."""
        seats = self._boards.keys() & set(self.followed.state.ids)
        pairs = [(n, seat) for n in range(len(boards)) for seat in seats]
        places: dict[int, int] = {}
        for n, seat in sorted(pairs, key=lambda pair: _cells_apart(boards[pair[0]], self._boards[pair[1]].found)):
            if n not in places and seat not in places.values():
                places[n] = seat
        return places

    def teach(self, eye: Eye) -> None:
        """The tiles that copy a pattern beyond doubt, and the cells that both the reader and the game have empty."""
        state = self.followed.state
        for seat, seat_id in enumerate(state.ids):
            board = self._boards.get(seat_id)
            if not board or board.taught:
                continue
            board.taught = True
            own = [step for step in state.steps if step.seat == seat]
            if any(step.move.relocate for step in own):
                continue
            truth = dict.fromkeys(set(CELLS) - board.stored.tokens.keys() - state.tokens(seat).keys(), EMPTY)
            for step in own:
                if step.kind == Kind.MOVE and not step.fault and step.round in state.drops:
                    truth |= step.changes
            reading = board.found.reading
            sure = truth.keys() - set(state.doubted_places(seat))
            as_read = {turned_place(cell, reading.shape, -board.quarters): truth[cell] for cell in sure}
            eye.remember(reading, {cell: letter for cell, letter in as_read.items() if cell not in reading.covered})
