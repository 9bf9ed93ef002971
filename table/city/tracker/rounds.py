"""Sorts the turns of a history into rounds, and numbers those."""

import itertools
import math
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from scoring.city.pieces import ROUNDS
from table.city.tracker.histories import History, Stretch
from table.city.tracker.turns import MANY, NO_TILES, Group, Turn

TILES_A_ROUND = 2.1  # a finished city has about 32 tiles
_JUST_BEFORE = 0.5  # a round whose drop nobody saw began so long before its tiles showed


@dataclass
class Round:
    """One round; or, if it `is_gap`, an estimated `count` of them. A round whose count is 0 never was one.

    It has a `stretch` if its drop was seen. `loose` has each seat's tiles that came by no move that we know.
    """

    start: float
    stretch: Stretch | None = None
    turns: dict[int, Turn] = field(default_factory=dict)
    loose: list[tuple[int, Group]] = field(default_factory=list)
    count: int = 1
    is_gap: bool = False
    number: int = 0  # of the last round that it covers

    @property
    def movers(self) -> int:
        return sum(bool(turn.move and not turn.half) for turn in self.turns.values())

    @property
    def is_sure(self) -> bool:
        """Whether it took more than one misreading to make it up."""
        return not self.is_gap and self.movers + bool(self.stretch) > 1


def _add_unseen(rounds: list[Round], groups: Mapping[int, Sequence[Group]]) -> None:
    """Adds the rounds in which each seat laid these groups, though nobody saw their drops."""
    for time in sorted({group.time for own in groups.values() for group in own}):
        now = {seat: found for seat, own in groups.items() if (found := [g for g in own if g.time == time])}
        moves = {seat: sum(group.moves for group in own) for seat, own in now.items()}
        last = rounds[-1] if rounds[-1].count and not rounds[-1].stretch else None
        if any(count >= MANY or count > len(now[seat]) for seat, count in moves.items()):
            tiles = statistics.mean(sum(len(group.tiles) for group in own) for own in now.values())
            if not (last and last.is_gap and all(seat not in now for seat, _ in last.loose)):
                count = max(round(tiles / TILES_A_ROUND), *moves.values())
                rounds.append(Round(time - _JUST_BEFORE, count=count, is_gap=True))
            rounds[-1].loose += [(seat, group) for seat, own in now.items() for group in own]
            continue
        has_room = {seat: bool(last and not last.is_gap and seat not in last.turns) for seat in now}
        rounds += [Round(time - _JUST_BEFORE) for _ in range(max(moves[seat] - has_room[seat] for seat in now))]
        for seat, own in now.items():
            for played, group in zip(rounds[-len(own) :], own, strict=True):
                played.turns[seat] = Turn(group)


def sorted_into_rounds(history: History) -> list[Round]:
    """The first is no round, and only has the tiles that lay there from the start."""
    rounds = [Round(-math.inf, count=0)]
    for index, stretch in enumerate(history.stretches):
        turns = {seat: trails[0].turns[index] for seat, trails in enumerate(history.trails)}
        _add_unseen(rounds, {seat: turn.before for seat, turn in turns.items()})
        if stretch.drop:
            rounds.append(Round(stretch.span.start, stretch, turns))
        _add_unseen(rounds, {seat: turn.after for seat, turn in turns.items()})
        for seat, turn in turns.items():
            for stray in turn.strays:
                [played for played in rounds if played.start <= stray.time][-1].loose.append((seat, stray))
    _forget_moves_among_many(rounds)
    return rounds


def _forget_moves_among_many(rounds: Sequence[Round]) -> None:
    """Among the tiles of many rounds, something fits any drop. Nobody knows whether that was the move."""
    showed = Counter((seat, group.time) for played in rounds for seat, group in played.loose)
    holder = {(seat, group.time): played for played in rounds for seat, group in played.loose}
    for played in rounds:
        for seat, turn in played.turns.items():
            if turn.move and showed[seat, turn.move.time] > 1:
                holder[seat, turn.move.time].loose.append((seat, turn.move))
                played.turns[seat] = Turn(Group(turn.move.time, NO_TILES), seen=False)


def _make_it(rounds: list[Round], upto: int, wanted: int) -> None:
    """Makes the first `upto` of the list count as so many rounds, by changing what is least sure."""
    more = wanted - sum(played.count for played in rounds[:upto])
    gaps = [played for played in rounds[:upto] if played.is_gap]
    if more > 0 and gaps:
        gaps[-1].count += more
    elif more > 0:
        start = rounds[upto - 1].start - _JUST_BEFORE
        rounds.insert(max(upto - 1, 1), Round(start, count=more, is_gap=True))
    latest_first = [*rounds[: upto - 1][::-1], rounds[upto - 1]]
    for played in sorted(latest_first, key=lambda r: (not r.is_gap, r is latest_first[-1], r.is_sure, r.movers)):
        taken = min(max(-more, 0), played.count)
        played.count, more = played.count - taken, more + taken


def number(rounds: list[Round], anchors: Sequence[tuple[float, int]], ended_at: float | None, asked: bool) -> None:
    """Numbers the rounds, and fits them into the game. Estimates give way to the rounds that were seen.

    Each anchor is a time, and the number that a person gave to the last round begun by then.
    `ended_at` is when the game was known to be played out. The last drop was `asked` about, if a hint was wanted.
    """
    for time, wanted in anchors:
        _make_it(rounds, sum(played.start <= time for played in rounds), wanted)
    total, last = sum(played.count for played in rounds), rounds[-1]
    estimated = any(played.is_gap and played.count for played in rounds)
    if total > ROUNDS and last.stretch and not (last.movers or estimated or asked):
        last.count, total = 0, total - 1  # somebody is playing with the shaker
    most = ROUNDS - (last.is_gap and ended_at is None)
    if total > most:
        _make_it(rounds, len(rounds), most)
    elif ended_at is not None and total < ROUNDS:
        rounds.append(Round(ended_at - _JUST_BEFORE, count=ROUNDS - total, is_gap=True))
    for played, total in zip(rounds, itertools.accumulate(played.count for played in rounds), strict=True):
        played.number = total


def number_at(rounds: Sequence[Round], time: float) -> int:
    """Of the last round that had begun by then."""
    return max(played.number for played in rounds if played.start <= time)
