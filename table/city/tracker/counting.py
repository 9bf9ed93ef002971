"""Numbers the rounds of a city game, by what people said of them and by how it ended."""

import itertools
import math
from collections.abc import Sequence

from scoring.city.pieces import ROUNDS
from table.city.tracker.histories import History
from table.city.tracker.rounds import JUST_BEFORE, TILES_A_ROUND, Round, sorted_into_rounds
from table.tracker.evidence import Ending

_ESTIMATE_SHORT_BY = 3  # rounds, at the most


def _make_it(rounds: list[Round], upto: int, wanted: int) -> None:
    """Makes the first `upto` of the list count as so many rounds, by changing what is least sure."""
    more = wanted - sum(played.count for played in rounds[:upto])
    gaps = [played for played in rounds[:upto] if played.is_gap]
    if more > 0 and gaps:
        gaps[-1].count += more
    elif more > 0:
        start = rounds[upto - 1].start - JUST_BEFORE
        rounds.insert(max(upto - 1, 1), Round(start, count=more, is_gap=True))
    latest_first = [*rounds[: upto - 1][::-1], rounds[upto - 1]]
    for played in sorted(latest_first, key=lambda r: (not r.is_gap, r is latest_first[-1], r.is_sure, r.movers)):
        taken = min(max(-more, 0), played.count)
        played.count = played.count - taken
        more = more + taken


class Count:
    """The `rounds` of a history, numbered and fitted into one game. Estimates give way to the rounds that were seen.

    Each of `said` is a time, and the number that a person gave to the last round begun by then.
    `asked_at` is when a hint was last wanted.
    """

    def __init__(
        self, history: History, said: Sequence[tuple[float, int]], end: Ending | None, asked_at: float
    ) -> None:
        self.rounds = sorted_into_rounds(history)
        self.played_out = bool(end and end.cause in ("complete", "scored"))
        self.end_is_guessed = False
        self._said_at = max((time for time, _ in said), default=-math.inf)
        self._last_drop_is_wanted = asked_at >= self.rounds[-1].start
        for time, wanted in said:
            _make_it(self.rounds, sum(played.start <= time for played in self.rounds), wanted)
        self._number(end.at if end and self.played_out else None)
        short_by = ROUNDS - self.rounds[-1].number
        if end and end.cause == "cleared" and short_by <= self._may_be_short_by(history):
            # The table was cleared so near the end that it is likelier that some rounds were not counted.
            self.played_out = True
            self.end_is_guessed = short_by > 0
            self._number(end.at)

    def _number(self, played_out_at: float | None) -> None:
        rounds = self.rounds
        last = rounds[-1]
        total = sum(played.count for played in rounds)
        estimated = any(played.is_gap and played.count for played in rounds)
        if total > ROUNDS and last.stretch and not (last.movers or estimated or self._last_drop_is_wanted):
            last.count = 0  # somebody is playing with the shaker
            total -= 1
        # An estimate alone never ends a game.
        most = ROUNDS - 1 if last.is_gap and played_out_at is None else ROUNDS
        if total > most:
            _make_it(rounds, len(rounds), most)
        elif played_out_at is not None and total < ROUNDS:
            rounds.append(Round(played_out_at - JUST_BEFORE, count=ROUNDS - total, is_gap=True))
        for played, number in zip(rounds, itertools.accumulate(played.count for played in rounds), strict=True):
            played.number = number

    def _may_be_short_by(self, history: History) -> int:
        """How many rounds may have passed without being counted."""
        if self.is_estimated:
            return _ESTIMATE_SHORT_BY
        least_tiles = TILES_A_ROUND * (ROUNDS - _ESTIMATE_SHORT_BY)
        boards_are_full = all(len(trails[0].tiles) >= least_tiles for trails in history.trails)
        a_drop_was_missed = not all(played.stretch for played in self.unconfirmed)
        return 1 if boards_are_full or a_drop_was_missed else 0

    @property
    def unconfirmed(self) -> list[Round]:
        """The rounds since a person last said which round it was."""
        return [played for played in self.rounds if played.start > self._said_at and played.count]

    @property
    def is_estimated(self) -> bool:
        return any(played.is_gap for played in self.unconfirmed)

    @property
    def unsure(self) -> int:
        """How many of the rounds may never have been played."""
        under_way = self.rounds[-1] if self.rounds[-1].stretch else None
        return sum(played.count for played in self.unconfirmed if not played.is_sure and played is not under_way)

    @property
    def first(self) -> int:
        """The round in which the app joined."""
        return self.rounds[1].number + 1 if self.rounds[1:] and self.rounds[1].is_gap else 1

    @property
    def latest(self) -> int:
        """The last round that has begun. After a gap, that is the next one."""
        last = next((played for played in reversed(self.rounds) if played.count or played.is_gap), self.rounds[0])
        return max(self.rounds[-1].number + last.is_gap, 1)

    def number_at(self, time: float) -> int:
        """Of the last round that had begun by then."""
        return max(played.number for played in self.rounds if played.start <= time)
