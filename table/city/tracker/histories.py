"""Finds the likeliest history of a city game, given the drops that were seen and the evidence of each seat.

The search walks from one drop to the next, and keeps the few cheapest ways of getting there. One photo may show
the tiles of two rounds, so within each way every seat keeps a few trails, which differ in the tiles left for later.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from scoring.city.shaker import Drop
from table.city.tracker import drops
from table.city.tracker.drops import SeenDrop, Tiles
from table.city.tracker.turns import NO_TILES, Choices, Costs, Seat, Span, Turn, cost_within, rounds_for, within
from table.tracker.doubts import CLOSE

_MISSED_AGAIN = 1.0  # each further drop that is missed, as the cubes may land where they cannot be read
_SEEN_LATE = 2.0  # tiles were laid before their drop showed
_FALSE_DROP = 8.0  # something else was read as a drop, in the middle of a round
_WAYS_KEPT = 2  # for each drop
_TRAILS_KEPT = 6  # for each seat
_CHOICES_KEPT = 128  # as the ways share most of their trails
_HOPELESS = 9.0  # how far behind the best a way or a trail may fall
_TRIED_AS_DROP = 2  # groups of each seat's tiles that may tell what the drop was
_WELL_FITTING = 0.5  # a span that costs less needs no other explanation


@dataclass(frozen=True)
class Trail:
    """One seat's turns so far. `disputed` has the cells that a close rival laid otherwise."""

    tiles: Tiles = NO_TILES
    turns: tuple[Turn, ...] = ()
    disputed: frozenset[int] = frozenset()
    cost: float = 0


@dataclass(frozen=True)
class Stretch:
    """A span of the history. It has no `drop` if it comes before the first, or if nobody used its drop."""

    span: Span
    seen: SeenDrop | None = None
    drop: Drop | None = None
    disputed_cubes: frozenset[int] = frozenset()


@dataclass(frozen=True)
class History:
    """Each seat's trails are cheapest first, and have a turn for each stretch. `shared` is the cost beside theirs."""

    trails: tuple[Sequence[Trail], ...]
    stretches: tuple[Stretch, ...] = ()
    shared: float = 0

    @property
    def cost(self) -> float:
        return self.shared + sum(trails[0].cost for trails in self.trails)


_Options = list[list[tuple[Trail, Turn]]]  # for each seat


class _Search:
    def __init__(self, seats: Sequence[Seat], seen: Sequence[SeenDrop], costs: Costs, powers: bool, end: float) -> None:
        self._seats = seats
        self._seen = seen
        self._costs = costs
        self._powers = powers
        self._end = end
        self._choices = lru_cache(_CHOICES_KEPT)(Choices)

    def _span(self, start: float, end: float) -> Span:
        return Span(start, end, min(end, self._end), self._costs, self._powers)

    def _missed(self, rounds: int) -> float:
        return self._costs.drop_missed + _MISSED_AGAIN * (rounds - 1) if rounds else 0

    def _with_unseen_rounds(self, options: _Options) -> tuple[float, _Options]:
        """The options under the best number of unseen rounds, each seat's cheapest first; and those rounds' cost."""
        turns = [turn for own in options for _, turn in own]
        befores = sorted({0, *(rounds_for(turn.before) for turn in turns)})
        afters = sorted({0, *(rounds_for(turn.after) for turn in turns)})
        at_least = sum(min(map(_cost, own)) for own in options)
        least = math.inf
        best = (0, 0)
        for rounds in itertools.product(befores, afters):
            cost = sum(map(self._missed, rounds))
            if cost + at_least < least:
                for own in options:
                    cost += min(trail.cost + cost_within(turn, *rounds, self._costs) for trail, turn in own)
                least, best = min((least, best), (cost, rounds))
        settled = [[(trail, within(turn, *best, self._costs)) for trail, turn in own] for own in options]
        return sum(map(self._missed, best)), [sorted(own, key=_cost) for own in settled]

    def extended(self, history: History, span: Span, seen: SeenDrop | None, cost: float = 0) -> History:
        """The history after the likeliest things that can have happened in one more span."""
        choices = [
            [(trail, self._choices(seat, trail.tiles, span)) for trail in trails]
            for seat, trails in zip(self._seats, history.trails, strict=True)
        ]
        laid = [group.tiles for own in choices for group in own[0][1].showing[:_TRIED_AS_DROP]]
        found: dict[Drop | None, tuple[float, _Options]] = {}
        for drop, misread in drops.likely(seen, laid).items() if seen else [(None, 0.0)]:
            if found and misread > min(map(_total, found.values())) - history.cost + history.shared + CLOSE:
                break
            options = [[(trail, turn) for trail, choice in own for turn in choice.turns(drop)] for own in choices]
            missed, options = self._with_unseen_rounds(options)
            found[drop] = misread + missed, options
        best = min(found, key=lambda drop: _total(found[drop]))
        rivals = {drop: CLOSE - _total(found[drop]) + _total(found[best]) for drop in found}
        rivals = {drop: room for drop, room in rivals.items() if room > 0}
        cubes = {cube for drop in rivals for cube, _ in _cubes(drop) - _cubes(best)}
        trails = []
        for index, own in enumerate(found[best][1]):
            close = [pair for drop, room in rivals.items() for pair in _within(found[drop][1][index], room)]
            trails.append(self._trails(self._seats[index], span, own, close))
        stretch = Stretch(span, seen, best, frozenset(cubes))
        return History(tuple(trails), (*history.stretches, stretch), history.shared + cost + found[best][0])

    def _trails(
        self, seat: Seat, span: Span, options: list[tuple[Trail, Turn]], close: list[tuple[Trail, Turn]]
    ) -> list[Trail]:
        """Rivals live on only if they differ from the best in tiles that may yet be laid. The rest are disputes."""
        may_wait = seat.board.after(span.end) > 0
        best = options[0][0].tiles | options[0][1].tiles

        def settled_otherwise(trail: Trail, turn: Turn) -> set[int]:
            return {cell for cell, _ in best ^ (trail.tiles | turn.tiles) if not may_wait[cell]}

        disputed = frozenset().union(*(settled_otherwise(*pair) for pair in close))
        trails: dict[Tiles, Trail] = {}
        for trail, turn in _within(options, _HOPELESS):
            if len(trails) < _TRAILS_KEPT and not settled_otherwise(trail, turn):
                longer = Trail(trail.tiles | turn.tiles, (*trail.turns, turn), trail.disputed | disputed)
                trails.setdefault(longer.tiles, replace(longer, cost=trail.cost + turn.cost))
        return list(trails.values())

    def onward(self, history: History, start: float, index: int) -> Iterator[tuple[float, int, History]]:
        """Each way on from the drop with this index, or from the start if it is -1; with where it leads."""
        seen = self._seen[index] if index >= 0 else None
        end, following, *_ = [*(drop.at for drop in self._seen[index + 1 :]), math.inf, math.inf]
        plain = self.extended(history, self._span(start, end), seen)
        yield end, index + 1, plain
        misfit = plain.cost - history.cost
        if end == math.inf or misfit < _WELL_FITTING:
            return
        if seen and seen.said is None and misfit > self._costs.drop_unused:
            yield end, index + 1, self.extended(history, self._span(start, end), None, self._costs.drop_unused)
        if misfit > _FALSE_DROP / 2 and self._seen[index + 1].said is None:
            yield following, index + 2, self.extended(history, self._span(start, following), seen, _FALSE_DROP)
        turns = [trails[0].turns[-1] for trails in plain.trails]
        unexplained = [[group.time for group in (*turn.after, *turn.strays) if group.time > start] for turn in turns]
        for time in {max(times) for times in unexplained if times}:
            yield time, index + 1, self.extended(history, self._span(start, time), seen, _SEEN_LATE)


def _cubes(drop: Drop | None) -> set[tuple[int, str]]:
    return set(enumerate("".join(drop or ())))


def _cost(option: tuple[Trail, Turn]) -> float:
    return option[0].cost + option[1].cost


def _total(found: tuple[float, _Options]) -> float:
    return found[0] + sum(_cost(own[0]) for own in found[1])


def _within(options: list[tuple[Trail, Turn]], room: float) -> list[tuple[Trail, Turn]]:
    return [option for option in options if _cost(option) < _cost(options[0]) + room]


def likeliest(seats: Sequence[Seat], seen: Sequence[SeenDrop], costs: Costs, powers: bool, end: float) -> History:
    """`end` is the time at which play ended, or infinity while it goes on."""
    search = _Search(seats, seen, costs, powers, end)
    reached: dict[tuple[int, float], list[History]] = defaultdict(list)
    reached[-1, -math.inf].append(History(tuple([Trail()] for _ in seats)))
    while (point := min(reached))[0] < len(seen):
        # Ways that have got further count too, or one that lags behind them would never be given up.
        least = min(history.cost for ways in reached.values() for history in ways)
        for history in sorted(reached.pop(point), key=lambda history: history.cost)[:_WAYS_KEPT]:
            if history.cost < least + _HOPELESS:
                for time, index, longer in search.onward(history, point[1], point[0]):
                    reached[min(index, len(seen)), time].append(longer)
    return min((history for ways in reached.values() for history in ways), key=lambda history: history.cost)
