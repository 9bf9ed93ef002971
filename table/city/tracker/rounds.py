"""Sorts the turns of a history into rounds."""

import math
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from table.city.tracker.histories import History, Stretch
from table.city.tracker.turns import MANY, NO_TILES, Group, Turn

TILES_A_ROUND = 2.1  # a finished city has about 32 tiles
JUST_BEFORE = 0.5  # a round whose drop nobody saw began so long before its tiles showed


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
    def is_one_round(self) -> bool:
        return bool(self.count) and not self.is_gap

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
                rounds.append(Round(time - JUST_BEFORE, count=count, is_gap=True))
            rounds[-1].loose += [(seat, group) for seat, own in now.items() for group in own]
            continue
        has_room = {seat: bool(last and not last.is_gap and seat not in last.turns) for seat in now}
        rounds += [Round(time - JUST_BEFORE) for _ in range(max(moves[seat] - has_room[seat] for seat in now))]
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
