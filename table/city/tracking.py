"""Tracks a game of Shake That City from a camera's readings. See `table.tracking`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from scoring.city import shaker
from scoring.city.board import CELLS, LINES, Bonus, Faces
from scoring.city.pieces import EMPTY, SIZE
from scoring.errors import IllegalMove, Phrase
from table.city import doubts, histories, inference
from table.city.actions import SetActive, SetBonus, SetFlipped
from table.city.evidence import LETTERS, BoardEvidence
from table.city.histories import History, SeenDrop, Tiles, rows_of, tiles_of
from table.city.script import Script
from table.city.state import CityState
from table.errors import Stale
from table.model import Action
from table.tracking import Act, Doubt, Proof
from vision.reading import Reading

_PLAIN = 0.95  # the chance from which a cell plainly has a tile, or plainly has none
_TIDYING, _TIDYING_AT_THE_END = 7, 2  # tiles gone from a board at once; the first is more than any move
_SAME_GAME = 0.6  # the share of tiles that must agree with the record
_NEW_DROP = 3  # cubes that must differ; fewer is the old drop in another light
_LEAST_CUBE_CHANCE = 0.01
# The record is replayed as pictures from before any real one.
_RECORD_START, _RECORD_DROP, _RECORD_MOVES = -3.0, -2.0, -1.0


def plain_tiles(reading: Reading) -> set[int]:
    """The cells that plainly have a tile."""
    shown = (n for n, cell in enumerate(CELLS) if cell not in reading.covered)
    return {n for n in shown if reading.chances[CELLS[n]].get(EMPTY, 0) < 1 - _PLAIN}


def _plainly_empty(reading: Reading) -> set[int]:
    return {n for n, cell in enumerate(CELLS) if reading.chances[cell].get(EMPTY, 0) > _PLAIN}


def _same_drop(evidence: np.ndarray, other: np.ndarray | None) -> bool:
    return other is not None and (other.argmax(axis=1) != evidence.argmax(axis=1)).sum() < _NEW_DROP


class CityTracker:
    """`guessed` says that the round at which the game was joined is an estimate."""

    def __init__(self, state: CityState, guessed: bool = False) -> None:
        self._closed = False
        self._faces_seen: dict[int, Faces] = {}
        self._starter_told: int | None = None
        self._overruled_drop: np.ndarray | None = None  # cubes on the table, on which a person has had the last word
        self._start_from(Script(state, guessed))

    def _start_from(self, script: Script) -> None:
        """Takes the record as pictures."""
        self._script, state = script, script.base
        self._state, self._boards = state, [BoardEvidence() for _ in state.seats]
        for seat, board in enumerate(self._boards):
            if seat not in state.boards_missing:
                board.add_record(rows_of(tiles_of(state.cities[seat].rows) - script.recorded[seat]), _RECORD_START)
                board.add_record(state.cities[seat].rows, _RECORD_MOVES)
        self._drops: list[SeenDrop] = []
        self._drop_readings: list[np.ndarray] = []  # of the last drop
        if drop := state.drops.get(script.first):
            certain = np.array([[cube == letter for letter in LETTERS] for cube in "".join(drop)])
            self._drops = [SeenDrop(_RECORD_DROP, np.log(certain + _LEAST_CUBE_CHANCE**2))]
        self._history: History | None = None
        self._latest: dict[int, Reading] = {}
        self._unproved: set[int] = set()

    def restart(self, state: CityState, answered: Sequence[Doubt]) -> None:
        believed, earlier = [self._believed(seat) for seat in state.seats], self._boards
        round_confirmed = state.setup.first != self._state.setup.first or any(not doubt.rows for doubt in answered)
        self._overruled_drop = self._drops[-1].evidence if self._drop_readings else self._overruled_drop
        self._start_from(Script(state, self._script.guessed and not round_confirmed))
        for seat, board in enumerate(self._boards):
            rows = state.cities[seat].rows
            vouched = [CELLS.index(cell) for doubt in answered if doubt.seat == seat for cell in doubt.places]
            board.inherit(earlier[seat], rows, [*vouched, *(n for n, _ in believed[seat] ^ tiles_of(rows))])

    def _believed(self, seat: int) -> Tiles:
        return self._history.tiles(seat) if self._history else tiles_of(self._script.base.cities[seat].rows)

    @property
    def has_tiles(self) -> bool:
        """Whether any board has a tile, by which it can be told from the others."""
        return any(self._believed(seat) for seat in self._state.seats)

    def differences(self, seat: int, reading: Reading) -> int:
        """How many of the seat's tiles the reading does not show."""
        return len(self._believed(seat) - tiles_of(reading.rows))

    def recognises(self, boards: Mapping[int, Reading]) -> bool:
        """Whether these boards may be this game's, perhaps some moves on."""
        known = sum(len(self._believed(seat)) for seat in boards)
        agreeing = known - sum(self.differences(seat, reading) for seat, reading in boards.items())
        just_begun = self._state.round <= 2 and known < _TIDYING * len(boards)  # all of it may have been taken back
        return bool(boards) and (agreeing >= _SAME_GAME * known or just_begun)

    def see_board(self, seat: int, reading: Reading, look: np.ndarray, since: float, at: float) -> bool:
        """Takes a board as `BoardEvidence.add` does. Returns False, and takes nothing, if it is being tidied away."""
        cells = {n for n, _ in self._believed(seat)}
        gone = _plainly_empty(reading) & cells
        if len(gone) >= (_TIDYING_AT_THE_END if self._state.finished else _TIDYING):
            return False
        if len(gone) == 1 and "relocate" in self._state.powers(seat) and gone.isdisjoint(self._amendable(seat)):
            if plain_tiles(reading) <= cells:
                return True  # the tile is still in the player's hand
            self._relocate(seat, reading)
        self._boards[seat].add(reading, look, max(since, _RECORD_MOVES), at)
        self._latest[seat], self._closed = reading, False
        self._unproved.add(seat)
        return True

    def _amendable(self, seat: int) -> set[int]:
        """The cells of the seat's move in the round under way."""
        return (
            {n for n, _ in self._history.rounds[-1].moves[seat].tiles}
            if self._history and self._history.rounds
            else set()
        )

    def _relocate(self, seat: int, reading: Reading) -> None:
        """Histories know only tiles that stay put, so after the power to move one, tracking starts afresh."""
        with suppress(IllegalMove, Stale):
            action, earlier = inference.laid(self._state, seat, reading.rows), self._boards
            self._start_from(self._script.continued(self._state, action))
            for other, board in enumerate(self._boards):
                board.inherit(earlier[other], self._state.cities[other].rows, ())

    def see_drop(self, reading: Reading, at: float) -> bool:
        """Takes a reading of some cubes. Returns whether they are a new drop."""
        cubes = [reading.chances[divmod(n, 3)] for n in range(shaker.DROPPED)]
        chances = np.array([[cube.get(letter, 0) for letter in LETTERS] for cube in cubes])
        evidence = np.log(chances + _LEAST_CUBE_CHANCE)
        if _same_drop(evidence, self._overruled_drop):
            return False
        if self._drops and _same_drop(evidence, self._drops[-1].evidence):
            if self._drop_readings:
                self._drop_readings.append(evidence)
                self._drops[-1] = replace(self._drops[-1], evidence=np.mean(self._drop_readings, axis=0))
            return False
        self._drops.append(SeenDrop(at, evidence))
        self._drop_readings, self._overruled_drop = [evidence], None
        return True

    def close(self) -> None:
        self._closed = True

    def script(self, state: CityState) -> list[Act]:
        self._state = state
        if not all(board.times for board in self._boards) or not (self._latest or self._drop_readings):
            return []  # the record stands until there are pictures
        missing = self._script.base.boards_missing
        recorded = [None if seat in missing else tiles for seat, tiles in enumerate(self._script.recorded)]
        history = histories.likeliest(self._boards, self._drops, recorded)
        self._history = self._script.numbered(history)
        seen_at = [board.times[-1] for board in self._boards]
        return self._script.telling(self._history, seen_at, self._closed and (state.stopped or not state.over))

    def remarks(self, state: CityState) -> list[Action]:
        remarks: list[Action] = []
        for seat, reading in self._latest.items():
            if (
                reading.flipped
                and (faces := self._faces(seat, reading.flipped, state.faces[seat])) != state.faces[seat]
            ):
                remarks.append(SetFlipped(seat, faces))
        goals = {reading.goals for reading in self._latest.values()}
        if not state.setup.bonus and len(goals) == 1 and len(seen := goals.pop()) == len(LINES) and all(seen):
            remarks.append(SetBonus(Bonus(seen[:SIZE], seen[SIZE:])))
        starter = self._script.starter(self._history) if self._history else None
        if starter is not None and starter != state.starter and state.setup.starter in (None, self._starter_told):
            remarks.append(SetActive(1, starter))
            self._starter_told = starter
        return remarks

    def _faces(self, seat: int, seen: Faces, recorded: Faces) -> Faces:
        """A bonus tile that looks as it did keeps what is on record, which may be a person's word."""
        before, self._faces_seen[seat] = self._faces_seen.get(seat, recorded), seen
        return tuple(
            known if now is None or (now == then and known is not None) else now
            for now, then, known in zip(seen, before, recorded, strict=True)
        )

    def doubts(self, state: CityState) -> list[Doubt]:
        self._state, history = state, self._history
        if not history:
            return []
        found = [doubts.about_board(history, self._boards[seat], state, seat) for seat in state.seats]
        if self._script.count_is_unsure:
            text = Phrase("The camera did not see every round, so the round's number is a guess.")
            found.append(Doubt("shake", None, text, (), matters=state.over))
        else:
            found.append(doubts.about_drop(history, state))
        return [doubt for doubt in found if doubt]

    def proofs(self) -> list[Proof]:
        """Only those that correct the reader, or settle what it doubted, as each costs it time."""
        history, proofs = self._history, []
        while history and self._unproved:
            seat = self._unproved.pop()
            reading, rows = self._latest[seat], rows_of(history.tiles(seat))
            places = [cell for cell in doubts.proved(history, self._boards[seat], seat) if cell not in reading.covered]
            if any((r, c) in reading.unsure or rows[r][c] != reading.rows[r][c] for r, c in places):
                proofs.append(Proof(reading, list(rows), places))
        return proofs
