"""Tracks a game of Shake That City from a camera's readings. See `table.tracking`."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from scoring.city import moves, shaker
from scoring.city.board import BARE, CELLS, LINES, Bonus, City
from scoring.city.moves import CityMove
from scoring.city.pieces import EMPTY, ROUNDS
from scoring.city.score import score
from scoring.errors import Phrase
from table.city import histories, inference
from table.city.actions import Lay, SetActive, SetBoard, SetBonus, SetDrop, SetFlipped, SetRound, TakeBack
from table.city.evidence import LETTERS, BoardEvidence
from table.city.histories import NO_TILES, History, Move, Round, SeenDrop, Tiles
from table.city.state import CityState
from table.city.steps import Kind
from table.model import Action, End, Rows
from table.tracking import CLOSE, Act, Doubt, Proof
from vision.reading import Reading

_PLAIN = 0.95  # the chance from which a cell plainly has a tile, or plainly has none
_TILES_A_ROUND = 2.1  # on average, over simulated games
_NEARLY_OVER = 3  # rounds by which an estimate from the tiles may fall short
_TIDYING = 7  # tiles gone from a board at once: more than any move that is taken back
_SAME_GAME = 0.6  # the share of tiles that must agree with the record
_NEW_DROP = 3  # cubes that must differ; fewer is the old drop in another light
_LEAST_CUBE_CHANCE = 0.01
_SAME_COLOUR_AS_ACTIVE = 3  # votes against a seat being active; laying first is one vote for it
# The record is replayed as pictures from before any real one.
_RECORD_START, _RECORD_DROP, _RECORD_MOVES = -3.0, -2.0, -1.0


def plain_tiles(reading: Reading) -> set[int]:
    """The cells that plainly have a tile."""
    shown = (n for n, cell in enumerate(CELLS) if cell not in reading.covered)
    return {n for n in shown if reading.chances[CELLS[n]].get(EMPTY, 0) < 1 - _PLAIN}


def rounds_played(tile_counts: Sequence[int]) -> int:
    """An estimate from the number of tiles on each board."""
    return min(max(round(statistics.mean(tile_counts) / _TILES_A_ROUND), 1), ROUNDS - 1)


def _tiles(rows: Sequence[str]) -> Tiles:
    return frozenset((n, letter) for n, letter in enumerate("".join(rows)) if letter != EMPTY)


def _rows(tiles: Tiles) -> Rows:
    return City().changed({CELLS[n]: letter for n, letter in tiles}).rows


def _plainly_empty(reading: Reading) -> set[int]:
    return {n for n, cell in enumerate(CELLS) if reading.chances[cell].get(EMPTY, 0) > _PLAIN}


class CityTracker:
    """`guessed` says that the round at which the game was joined is an estimate."""

    def __init__(self, state: CityState, guessed: bool = False) -> None:
        self._guessed, self._closed = guessed, False
        self._latest: dict[int, tuple[Reading, np.ndarray, float]] = {}  # with its look, and its time
        self._unproved: set[int] = set()
        self._faces_told: dict[int, tuple[bool | None, ...]] = {}
        self._starter_told: int | None = None
        self._drops: list[SeenDrop] = []
        self._overruled_drop: np.ndarray | None = None  # cubes on the table of which a person has had the last word
        self._start_from(state)

    def _start_from(self, state: CityState) -> None:
        """Takes the record as pictures. Its latest round stays open to amendment."""
        self._base = self._state = state
        last = max([*state.drops, *(step.round for step in state.steps if step.kind == Kind.MOVE)], default=state.round)
        self._first = last if last >= state.round - 1 else state.round
        self._boards = [BoardEvidence() for _ in state.seats]
        self._recorded: list[Tiles] = []  # each seat's move in that round
        for seat, board in enumerate(self._boards):
            step, now = state.played(seat, self._first), _tiles(state.cities[seat].rows)
            self._recorded.append(now & _tiles(step.after.rows) - _tiles(step.before.rows) if step else NO_TILES)
            if seat not in state.boards_missing:
                board.add_record(_rows(now - self._recorded[seat]), _RECORD_START)
                board.add_record(_rows(now), _RECORD_MOVES)
        self._drops, self._drop_readings = [], list[np.ndarray]()
        if drop := state.drops.get(self._first):
            chances = np.array([[cube == letter for letter in LETTERS] for cube in "".join(drop)])
            self._drops = [SeenDrop(_RECORD_DROP, np.log(chances + _LEAST_CUBE_CHANCE**2))]
        self._history: History | None = None
        self._numbers: list[int] = []  # of the history's rounds
        self._laid_at: dict[tuple[float, int], float] = {}  # by a round's start and a seat
        self._count_is_unsure = self._guessed

    def restart(self, state: CityState, answered: Sequence[Doubt]) -> None:
        believed, earlier, old_drops = [self._believed(seat) for seat in state.seats], self._boards, self._drops
        self._guessed &= state.setup.first == self._state.setup.first and all(doubt.rows for doubt in answered)
        self._start_from(state)
        for seat, board in enumerate(self._boards):
            rows = state.cities[seat].rows
            vouched = [CELLS.index(cell) for doubt in answered if doubt.seat == seat for cell in doubt.places]
            board.inherit(earlier[seat], rows, [*vouched, *(n for n, _ in believed[seat] ^ _tiles(rows))])
        self._overruled_drop = old_drops[-1].evidence if old_drops else None

    def _believed(self, seat: int) -> Tiles:
        return self._history.tiles(seat) if self._history else _tiles(self._base.cities[seat].rows)

    @property
    def has_tiles(self) -> bool:
        """Whether any board has a tile, by which it can be told from the others."""
        return any(self._believed(seat) for seat in self._base.seats)

    def differences(self, seat: int, reading: Reading) -> int:
        """How many of the seat's tiles the reading does not show."""
        return len(self._believed(seat) - _tiles(reading.rows))

    def recognises(self, boards: Mapping[int, Reading]) -> bool:
        """Whether these boards may be this game's, perhaps some moves on."""
        known = sum(len(self._believed(seat)) for seat in boards)
        agreeing = known - sum(self.differences(seat, reading) for seat, reading in boards.items())
        just_begun = self._state.round <= 2 and known < _TIDYING * len(boards)  # all of it may have been taken back
        return bool(boards) and (agreeing >= _SAME_GAME * known or just_begun)

    def see_board(self, seat: int, reading: Reading, look: np.ndarray, since: float, at: float) -> bool:
        """Takes a board as `BoardEvidence.add` does. Returns False, and takes nothing, if it is being tidied away."""
        gone = _plainly_empty(reading) & {n for n, _ in self._believed(seat)}
        if len(gone) >= (2 if self._state.finished else _TIDYING):
            return False
        self._boards[seat].add(reading, look, max(since, _RECORD_MOVES), at)
        self._latest[seat], self._closed = (reading, look, at), False
        self._unproved.add(seat)
        return True

    def see_drop(self, reading: Reading, at: float) -> bool:
        """Takes a reading of some cubes. Returns whether they are a new drop."""
        cubes = [reading.chances[divmod(n, 3)] for n in range(shaker.DROPPED)]
        evidence = np.log(
            np.array([[cube.get(letter, 0) for letter in LETTERS] for cube in cubes]) + _LEAST_CUBE_CHANCE
        )

        def is_like(other: np.ndarray | None) -> bool:
            return other is not None and (other.argmax(axis=1) != evidence.argmax(axis=1)).sum() < _NEW_DROP

        if is_like(self._overruled_drop):
            return False
        if self._drops and is_like(self._drops[-1].evidence):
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
        if self._base.stopped or not all(board.times for board in self._boards):
            return []
        joined = bool(self._base.boards_missing)
        history = histories.likeliest(self._boards, self._drops, joined)
        self._history = history = self._numbered(_with_first_moves(history) if joined else history)
        shift = self._numbers[0] - self._first if self._numbers else 0
        opening: list[Action] = [SetRound(self._base.round + shift)] if shift else []
        for seat, tiles in enumerate(history.start):
            if joined or tiles | self._recorded[seat] != _tiles(self._base.cities[seat].rows):
                opening.append(SetBoard(seat, _rows(self._recorded[seat] | tiles)))
        acts = [tuple(opening)] if opening else []
        for index in range(len(history.rounds)):
            acts += self._round_acts(history, index)
        return acts + self._ending(history, state)

    def _numbered(self, history: History) -> History:
        """Numbers the rounds. Those that passed unseen are estimated, and an estimate gives way to what is seen."""
        rounds, first = list(history.rounds), self._first
        unseen = [_rounds_within(played) - 1 for played in rounds]
        self._count_is_unsure = self._guessed or any(unseen)
        if rounds and first + len(rounds) - 1 > ROUNDS and not self._guessed and not _has_tiles(rounds[-1]):
            rounds.pop()  # somebody is playing with the shaker
        spare = ROUNDS - (first + len(rounds) - 1)
        if spare < 0 and self._base.setup.first > 1:
            first = max(first + spare, self._first - self._base.setup.first + 1)
        self._numbers = []
        for skipped in unseen[: len(rounds)]:
            skipped = max(min(skipped, spare), 0)
            spare -= skipped
            self._numbers.append(first + skipped)
            first += skipped + 1
        if self._numbers and unseen[0]:  # the record's own round keeps its number
            self._numbers[0] = min(self._numbers[0], self._first)
        while len(rounds) > 1 and self._numbers[-1] > ROUNDS:
            self._numbers.pop()
            rounds[-2:] = [_merged(*rounds[-2:])]
        return replace(history, rounds=tuple(rounds))

    def _round_acts(self, history: History, index: int) -> Iterator[Act]:
        played, number = history.rounds[index], self._numbers[index]
        for unseen in range(self._numbers[index - 1] + 1, number) if index else ():
            yield tuple(Lay(unseen, seat, CityMove(), replace=True, force=True) for seat in self._base.seats)
        if played.drop and (index or played.drop != self._base.drops.get(self._first)):
            yield (SetDrop(number, played.drop, replace=True, force=True),)
        for seat, move in enumerate(played.moves):
            if move.tiles and not move.half:
                self._laid_at.setdefault((played.start, seat), self._boards[seat].times[-1])
        for seat in sorted(self._base.seats, key=lambda seat: self._laid_at.get((played.start, seat), math.inf)):
            move, recorded = played.moves[seat], NO_TILES if index else self._recorded[seat]
            tiles = NO_TILES if move.half else move.tiles
            passed = not tiles and not move.checked and played.end < math.inf
            if tiles and tiles != recorded:
                yield (self._lay(replace(history, rounds=history.rounds[:index]).tiles(seat), number, seat, played),)
            elif passed and (index or recorded or not self._base.played(seat, self._first)):
                yield (Lay(number, seat, CityMove(), replace=True, force=True),)
            elif recorded and not tiles:
                yield (TakeBack(number, seat, force=True),)

    def _lay(self, before: Tiles, number: int, seat: int, played: Round) -> Lay:
        move = played.moves[seat]
        rows = _rows(before | move.tiles)
        nearest = inference.nearest_move(_rows(before), rows)
        if played.drop and not move.checked:  # perhaps by the power to turn the pattern
            offer = moves.Offer(played.drop, powers=self._base.powers(seat))
            legal = moves.legal_moves(City(_rows(before)), offer)
            nearest = next((m for m in legal if (m.type, set(m.cells)) == (nearest.type, set(nearest.cells))), nearest)
        whole = len(nearest.cells) == len(move.tiles)
        return Lay(number, seat, nearest, replace=True, force=True, rows=None if whole else rows)

    def _ending(self, history: History, state: CityState) -> list[Act]:
        """A game that leaves the table in its last round, or close to it by an unsure count, was played out."""
        if not self._closed or not self._numbers or (state.over and not state.stopped):
            return []
        unseen_drops = self._base.setup.first > 1 or not all(played.drop for played in history.rounds)
        short_by = _NEARLY_OVER if self._count_is_unsure else int(unseen_drops)
        all_moved = all(move.tiles or move.checked for move in history.rounds[-1].moves)
        last_but_one = self._numbers[-1] == ROUNDS - 1 and all_moved and self._no_room(history)
        return [(End(complete=True),)] if self._numbers[-1] >= ROUNDS - short_by or last_but_one else []

    def _no_room(self, history: History) -> bool:
        """Whether the boards are so full that a last drop, which nobody could use, may have gone unseen."""
        return all(len(history.tiles(seat)) >= _TILES_A_ROUND * (ROUNDS - 1) for seat in self._base.seats)

    def remarks(self, state: CityState) -> list[Action]:
        remarks: list[Action] = []
        for seat, (reading, _, _) in self._latest.items():
            told = self._faces_told.get(seat, state.faces[seat])
            # A face that is read as before does not undo what a person has said of it since.
            faces = tuple(
                known if seen is None or (seen == last and known is not None) else seen
                for seen, last, known in zip(reading.flipped, told, state.faces[seat], strict=False)
            )
            if faces:
                self._faces_told[seat] = reading.flipped
                remarks += [SetFlipped(seat, faces)] if faces != state.faces[seat] else []
        goals = {reading.goals for reading, _, _ in self._latest.values()}
        if not state.setup.bonus and len(goals) == 1 and len(seen := goals.pop()) == len(LINES) and all(seen):
            remarks.append(SetBonus(Bonus(seen[: len(BARE)], seen[len(BARE) :])))
        starter = self._starter()
        if starter not in (None, state.starter) and state.setup.starter in (None, self._starter_told):
            assert starter is not None
            remarks.append(SetActive(1, starter))
            self._starter_told = starter
        return remarks

    def _starter(self) -> int | None:
        """The seat that was active in round 1. The active player lays first, and nobody shares their colour."""
        seats, votes = len(self._boards), Counter[int]()
        for number, played in zip(self._numbers, self._history.rounds if self._history else (), strict=True):
            colours = {seat: min(move.tiles)[1] for seat, move in enumerate(played.moves) if move.tiles}
            times = {seat: self._laid_at.get((played.start, seat), math.inf) for seat in colours}
            for seat, colour in colours.items():
                first = all(times[seat] < times[other] for other in times if other != seat) and times[seat] >= 0
                shared = moves.bars_a_colour(number) and list(colours.values()).count(colour) > 1
                votes[(seat - number + 1) % seats] += first - _SAME_COLOUR_AS_ACTIVE * shared
        best, *others = sorted(range(seats), key=lambda seat: -votes[seat])
        return best if not others or votes[best] > max(votes[others[0]], 0) else None

    def doubts(self, state: CityState) -> list[Doubt]:
        self._state, history = state, self._history
        if not history:
            return []
        found = [doubt for seat in state.seats if (doubt := self._board_doubt(history, state, seat))]
        if history.rounds and (last := history.rounds[-1]).drop and last.disputed_cubes and not state.over:
            cubes = tuple(divmod(n, 3) for n in sorted(last.disputed_cubes))
            found.append(Doubt("shake", None, Phrase("Is this the drop?"), last.drop, cubes, matters=False))
        elif self._count_is_unsure or (state.stopped and not self._base.stopped):
            text = Phrase("The camera did not see every round, so the round's number is a guess.")
            found.append(Doubt("shake", None, text, (), matters=state.over))
        return found

    def _rivals(self, history: History, seat: int) -> dict[int, tuple[str, int]]:
        """For each doubtful cell: what else it may hold, and the index of the round that left it open."""
        evidence, tiles = self._boards[seat].overall(), dict(history.tiles(seat))
        rounds = {n: index for index, played in enumerate(history.rounds) for n, _ in played.moves[seat].tiles}
        disputed = {n: i for i, played in enumerate(history.rounds) for other, n in played.disputed if other == seat}
        rivals, options = {}, (*LETTERS, EMPTY)
        for n in range(len(CELLS)):
            chosen = options.index(tiles.get(n, EMPTY))
            rival = max((k for k in range(len(options)) if k != chosen), key=evidence[n].__getitem__)
            move = history.rounds[rounds[n]].moves[seat] if n in rounds else None
            if move and move.half:
                continue
            # What the rules bear out is doubted only if the pictures plainly say otherwise.
            borne_out = n not in disputed and (move.checked if move else n not in tiles)
            if evidence[n, chosen] - evidence[n, rival] < (-CLOSE if borne_out else CLOSE):
                rivals[n] = options[rival], rounds.get(n, disputed.get(n, len(history.rounds) - 2))
        return rivals

    def _board_doubt(self, history: History, state: CityState, seat: int) -> Doubt | None:
        rivals, city = self._rivals(history, seat), state.cities[seat]
        if not rivals:
            return None
        total, moved_in = score(city).total, [i for i, played in enumerate(history.rounds) if _has_tiles(played)]
        # While the game goes on, any tile may yet change a score.
        matters = not state.over or any(
            score(city.changed({CELLS[n]: x})).total != total for n, (x, _) in rivals.items()
        )
        at_stake = [index for n, (x, index) in rivals.items() if score(city.changed({CELLS[n]: x})).total != total]
        lasted = bool(at_stake) and (state.over or min(at_stake) < max(moved_in, default=0))
        text = Phrase("Is this {name}'s board?", name=state.setup.name(seat))
        return Doubt("city", seat, text, city.rows, tuple(CELLS[n] for n in rivals), matters, lasted)

    def proofs(self) -> list[Proof]:
        """Tiles that copy a pattern beyond dispute, and cells that are plainly empty."""
        history, proofs = self._history, []
        while history and self._unproved:
            seat = self._unproved.pop()
            reading, evidence = self._latest[seat][0], self._boards[seat].overall()
            disputed = {n for played in history.rounds for other, n in played.disputed if other == seat}
            tiles = {n for played in history.rounds if played.moves[seat].checked for n, _ in played.moves[seat].tiles}
            empty = {n for n in range(len(CELLS)) if evidence[n, :-1].max() < -CLOSE} - dict(history.tiles(seat)).keys()
            proved = (tiles | empty) - disputed - self._rivals(history, seat).keys()
            places = [CELLS[n] for n in sorted(proved) if CELLS[n] not in reading.covered]
            proofs.append(Proof(reading, list(_rows(history.tiles(seat))), places))
        return proofs


def _has_tiles(played: Round) -> bool:
    return any(move.tiles for move in played.moves)


def _rounds_within(played: Round) -> int:
    """More than one if most boards got several colours at once, as after the camera was off for a while."""
    mixed = sum(len({letter for _, letter in move.tiles}) > 1 for move in played.moves)
    return max(rounds_played([len(move.tiles) for move in played.moves]), 2) if 2 * mixed > len(played.moves) else 1


def _merged(first: Round, second: Round) -> Round:
    both = (Move(a.tiles | b.tiles) if b.tiles else a for a, b in zip(first.moves, second.moves, strict=True))
    return replace(first, end=second.end, moves=tuple(both))


def _with_first_moves(history: History) -> History:
    """In a game joined late, a seat that did not move in the first round had moved already."""
    if len(history.rounds) < 2 or not (drop := history.rounds[0].drop):
        return history
    first, start = history.rounds[0], history.start
    early = [
        NO_TILES if move.tiles else histories.laid_before(drop, tiles)
        for move, tiles in zip(first.moves, start, strict=True)
    ]
    made = tuple(Move(tiles, checked=True) if tiles else move for move, tiles in zip(first.moves, early, strict=True))
    start = tuple(tiles - laid for tiles, laid in zip(start, early, strict=True))
    return replace(history, start=start, rounds=(replace(first, moves=made), *history.rounds[1:]))
