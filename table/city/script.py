"""Tells a history of a city game as the actions that record it."""

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scoring.city import moves
from scoring.city.board import City
from scoring.city.moves import CityMove, Offer
from scoring.city.pieces import ROUNDS
from table.city import inference
from table.city.actions import Lay, SetBoard, SetDrop, SetRound, TakeBack
from table.city.histories import NO_TILES, History, Move, Round, Tiles, rows_of, tiles_of
from table.city.state import CityState
from table.city.steps import Kind
from table.city.untracked import TILES_A_ROUND
from table.model import Action, End
from table.tracking import Act

_ESTIMATE_SHORT_BY = 3  # rounds, at the most
_SAME_COLOUR_AS_ACTIVE = 3  # votes against a seat being active; laying first is one vote for it


def rounds_played(tile_counts: Sequence[int]) -> int:
    """An estimate from the number of tiles on each board."""
    return min(max(round(statistics.mean(tile_counts) / TILES_A_ROUND), 1), ROUNDS - 1)


def _rounds_within(played: Round) -> int:
    """More than one if most boards got several colours at once, as after the camera was off for a while."""
    mixed = sum(len({letter for _, letter in move.tiles}) > 1 for move in played.moves)
    return max(rounds_played([len(move.tiles) for move in played.moves]), 2) if 2 * mixed > len(played.moves) else 1


def _merged(first: Round, second: Round) -> Round:
    both = (Move(a.tiles | b.tiles) if b.tiles else a for a, b in zip(first.moves, second.moves, strict=True))
    return replace(first, end=second.end, moves=tuple(both))


def _pass(number: int, seat: int) -> Lay:
    return Lay(number, seat, CityMove(), replace=True, force=True)


class Script:
    """Acts that follow the state `base`. Its latest round, `first`, is open: the moves `recorded` in it may change.

    `guessed` says that the base's round is an estimate. `count_is_unsure` also covers rounds that passed unseen.
    """

    def __init__(self, base: CityState, guessed: bool) -> None:
        self.base, self.guessed, self.count_is_unsure = base, guessed, guessed
        latest = max([*base.drops, *(step.round for step in base.steps if step.kind == Kind.MOVE)], default=0)
        self.first = latest if latest >= max(base.round - 1, 1) else base.round
        self.recorded = [self._move_on_record(seat) for seat in base.seats]
        self._numbers: list[int] = []  # of the history's rounds
        self._laid_at: dict[tuple[float, int], float] = {}  # by the start of a round, and a seat
        self._settled: list[Act] = []
        self._told: list[Act] = []

    def _move_on_record(self, seat: int) -> Tiles:
        step = self.base.played(seat, self.first)
        if not step or step.move.relocate:
            return NO_TILES
        return tiles_of(self.base.cities[seat].rows) & (tiles_of(step.after.rows) - tiles_of(step.before.rows))

    def continued(self, state: CityState, action: Action) -> "Script":
        """A script that keeps all that this one last told, which led to `state`, and goes on after one more action."""
        sequel = Script(state.apply(action), self.guessed)
        sequel._settled = [*self._settled, *self._told, (action,)]
        return sequel

    def numbered(self, history: History) -> History:
        """Numbers the rounds, and fits them into the game. An estimate gives way to the rounds that are seen."""
        rounds, first, setup = list(history.rounds), self.first, self.base.setup
        if rounds and first + len(rounds) - 1 > ROUNDS and not self.guessed and not rounds[-1].has_tiles:
            rounds.pop()  # somebody is playing with the shaker
        spare = ROUNDS - (first + len(rounds) - 1)
        if spare < 0 and setup.first > 1:
            first -= min(-spare, setup.first - 1)
        self._numbers, self.count_is_unsure = [], self.guessed
        for played in rounds:
            self._numbers.append(first)
            unseen = max(min(_rounds_within(played) - 1, spare), 0)
            first, spare = first + 1 + unseen, spare - unseen
            self.count_is_unsure |= _rounds_within(played) > 1
        while len(rounds) > 1 and self._numbers[-1] > ROUNDS:
            self._numbers.pop()
            rounds[-2:] = [_merged(*rounds[-2:])]
        return replace(history, rounds=tuple(rounds))

    def telling(self, history: History, seen_at: Sequence[float], closed: bool) -> list[Act]:
        """The whole script, for a history that has been `numbered`.

        `seen_at` is when each board was last seen, and `closed` says that the game has left the table unfinished.
        """
        if self.base.stopped:
            return []
        for played in history.rounds:
            for seat, move in enumerate(played.moves):
                if move.tiles:
                    self._laid_at.setdefault((played.start, seat), seen_at[seat])
        opening = tuple(self._opening(history))
        self._told = [opening] if opening else []
        for index in range(len(history.rounds)):
            self._told += self._round(history, index)
        if closed and self._was_played_out(history):
            self._told.append((End(complete=True),))
            self.count_is_unsure = True
        return self._settled + self._told

    def _opening(self, history: History) -> Iterator[Action]:
        """What must change about the base itself: its round, and tiles from before its open round."""
        if self._numbers and (shift := self._numbers[0] - self.first):
            yield SetRound(self.base.round + shift)
        for seat, tiles in enumerate(history.start):
            rows = rows_of(self.recorded[seat] | tiles)
            if seat in self.base.boards_missing or rows != self.base.cities[seat].rows:
                yield SetBoard(seat, rows)

    def _in_order(self, played: Round) -> list[int]:
        return sorted(self.base.seats, key=lambda seat: self._laid_at.get((played.start, seat), math.inf))

    def _round(self, history: History, index: int) -> Iterator[Act]:
        played, number, on_record = history.rounds[index], self._numbers[index], index == 0
        for unseen in range(self._numbers[index - 1] + 1, number) if index else ():
            yield tuple(_pass(unseen, seat) for seat in self.base.seats)
        if played.drop and not (on_record and played.drop == self.base.drops.get(self.first)):
            yield (SetDrop(number, played.drop, replace=True, force=True),)
        for seat in self._in_order(played):
            move, recorded = played.moves[seat], self.recorded[seat] if on_record else NO_TILES
            tiles = NO_TILES if move.half else move.tiles
            if on_record and tiles == recorded and self.base.played(seat, self.first):
                continue
            if tiles:
                before = replace(history, rounds=history.rounds[:index]).tiles(seat)
                yield (self._lay(number, seat, before, played),)
            elif played.end < math.inf and not move.checked:  # where no colour fits, the game passes by itself
                yield (_pass(number, seat),)
            elif recorded:
                yield (TakeBack(number, seat, force=True),)

    def _lay(self, number: int, seat: int, before: Tiles, played: Round) -> Lay:
        laid = played.moves[seat]
        rows = rows_of(before | laid.tiles)
        move = inference.nearest_move(rows_of(before), rows)
        if played.drop and not laid.checked:  # perhaps by the power to turn the pattern
            turned = moves.legal_moves(City(rows_of(before)), Offer(played.drop, powers=self.base.powers(seat)))
            move = next((legal for legal in turned if replace(legal, turn=0) == move), move)
        return Lay(
            number, seat, move, replace=True, force=True, rows=rows if len(move.cells) < len(laid.tiles) else None
        )

    def _was_played_out(self, history: History) -> bool:
        """Whether the rounds that are missing may be ones that the camera lost count of."""
        if not self._numbers:
            return False
        # A last drop that nobody could use leaves no trace but itself.
        full = all(
            len(history.tiles(seat)) >= TILES_A_ROUND * (ROUNDS - _ESTIMATE_SHORT_BY) for seat in self.base.seats
        )
        miscounted = full or self.base.setup.first > 1 or not all(played.drop for played in history.rounds)
        return ROUNDS - self._numbers[-1] <= (_ESTIMATE_SHORT_BY if self.count_is_unsure else int(miscounted))

    def starter(self, history: History) -> int | None:
        """The seat that was active in round 1. The active player lays first, and nobody shares their colour."""
        seats, votes = self.base.seats, Counter[int]()
        for number, played in zip(self._numbers, history.rounds, strict=True):
            colours = {seat: min(move.tiles)[1] for seat, move in enumerate(played.moves) if move.tiles}
            times = {seat: self._laid_at[played.start, seat] for seat in colours}
            for seat, colour in colours.items():
                laid_first = all(times[seat] < times[other] for other in times if other != seat)
                shared = moves.bars_a_colour(number) and list(colours.values()).count(colour) > 1
                votes[(seat - number + 1) % len(seats)] += laid_first - _SAME_COLOUR_AS_ACTIVE * shared
        best, *others = sorted(seats, key=lambda seat: -votes[seat])
        return best if not others or votes[best] > max(votes[others[0]], 0) else None
