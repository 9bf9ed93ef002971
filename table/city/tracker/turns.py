"""What one seat may have done between one drop and the next, and what each possibility costs.

A possibility costs whatever evidence it gives up, and more for each way in which it departs from a well seen, well
played round. So the tiles can outvote a misread cube, and the drop a misread tile.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from scoring.city.board import CELLS
from scoring.city.shaker import Drop
from table.city.tracker import drops
from table.city.tracker.boards import LETTERS, BoardEvidence
from table.city.tracker.drops import IMPOSSIBLE, Shape, Tiles
from table.tracker.doubts import CLOSE

NO_TILES: Tiles = frozenset()
MANY = 3  # so many moves in one picture are not told apart, and their rounds are estimated
_MOVE_SKIPPED = 6.0  # no tiles, although two colours would fit
_PERHAPS_BARRED = 1.0  # no tiles, where the one colour that fits may have been the active player's
_HALF_LAID = 1.5  # part of a pattern, in the round under way
_TURNED = 2.0  # a pattern that was turned by the power
_UNSEEN_MOVE = 1.5  # a move in a round whose drop nobody saw
_UNSEEN_PASS = 0.7
_SLIGHT = 0.1  # only decides between equals
# A player who asks for a hint has not laid yet. Later pictures may show that they had, but no earlier one can.
_LAID_BEFORE_ASKING = 2.5
_LAID_BEFORE_ASKING_NOW = 8.0
_CAUGHT_UP = 0.3  # tiles that need no round to explain them, so that a move is preferred where one fits
_PLACEMENTS_TRIED = 4  # for each pattern
_SOME = 0.01  # evidence
_REMEMBERED = 256  # sets of groups, since many turns leave the same ones over


@dataclass(frozen=True, eq=False)
class Costs:
    """What the things cost that happen more often, or less, with a camera that stays put than with a phone."""

    steady: bool
    rule_broken: float  # tiles that copy no pattern of the drop
    drop_missed: float
    drop_unused: float  # it was shaken again, or was no drop of this game


BY_CAMERA = Costs(steady=True, rule_broken=7.0, drop_missed=4.0, drop_unused=2.0)
# A phone's photos share few errors, so one clear reading of a tile outweighs the rules.
BY_PHONE = Costs(steady=False, rule_broken=4.4, drop_missed=2.0, drop_unused=7.0)


@dataclass(frozen=True)
class Span:
    """The time from one drop to the next. Its round was over by `closed_at`, which is infinity while it is not."""

    start: float
    end: float
    closed_at: float
    costs: Costs
    powers: bool

    @property
    def open(self) -> bool:
        return self.closed_at == math.inf


@dataclass(frozen=True, eq=False)
class Seat:
    """All the evidence of one seat."""

    board: BoardEvidence
    asked: Sequence[float]  # when it asked for a hint
    tapped: Sequence[float]  # when it tapped in a move, which is this round's even if it breaks a rule
    passed: Sequence[float]  # when it said that it passed
    watched_until: float  # a camera would have seen any change up to this time


@dataclass(frozen=True, eq=False)
class Group:
    """Tiles of one colour that showed together. They are `free` if no unseen round is needed to explain them."""

    time: float
    tiles: Tiles
    gain: float = 0  # the evidence for them
    worth: float = 0  # what is lost by leaving them for later
    free: bool = False

    @property
    def moves(self) -> int:
        """The fewest that can have laid them."""
        return 1 if drops.spots_in_a_drop(self.tiles) else 2


@dataclass(frozen=True)
class Turn:
    """A seat's part in one span: its move by the drop, and the tiles that must have come before or after that."""

    move: Group | None = None
    checked: bool = False  # it copies a pattern of the drop, or passes where none fits
    half: bool = False  # it is only part of a pattern so far
    seen: bool = True  # if it laid nothing, somebody saw that
    said_pass: bool = False
    before: tuple[Group, ...] = ()
    after: tuple[Group, ...] = ()
    strays: tuple[Group, ...] = ()  # tiles that belong to no round
    cost: float = 0
    if_overtaken: float = 0  # what it costs besides, should an unseen round have begun since

    @property
    def tiles(self) -> Tiles:
        groups = (*self.before, *self.after, *self.strays, *filter(None, [self.move]))
        return NO_TILES.union(*(group.tiles for group in groups))


@lru_cache(maxsize=_REMEMBERED)
def rounds_for(groups: tuple[Group, ...]) -> int:
    """How many unseen rounds these groups ask for."""
    moves = Counter[float]()
    for group in groups:
        moves[group.time] += group.moves * (not group.free)
    return sum(min(count, MANY) for count in moves.values())


class _Placed(NamedTuple):
    cost: float
    in_rounds: tuple[Group, ...]
    strays: tuple[Group, ...]


@lru_cache(maxsize=_REMEMBERED)
def _placed_in(rounds: int, groups: tuple[Group, ...], costs: Costs) -> _Placed:
    """A group for which there is no unseen round is a stray, or was misread."""
    strays = [group for group in groups if group.free]
    cost = _CAUGHT_UP * min(MANY, len(strays))
    laid = sorted((group for group in groups if not group.free), key=lambda group: -group.gain)
    while rounds_for(tuple(laid)) > rounds:
        weakest = laid.pop()
        if weakest.gain > costs.rule_broken:
            strays.append(weakest)
            cost += costs.rule_broken
        else:
            cost += weakest.worth
    moves = rounds_for(tuple(laid))
    cost += _UNSEEN_MOVE * moves + _UNSEEN_PASS * (rounds - moves)
    return _Placed(cost, tuple(laid), tuple(strays))


def cost_within(turn: Turn, rounds_before: int, rounds_after: int, costs: Costs) -> float:
    """What the turn costs, if there were so many unseen rounds."""
    before = _placed_in(rounds_before, turn.before, costs)
    after = _placed_in(rounds_after, turn.after, costs)
    return turn.cost + before.cost + after.cost + turn.if_overtaken * bool(rounds_after)


def within(turn: Turn, rounds_before: int, rounds_after: int, costs: Costs) -> Turn:
    """The turn, if there were so many unseen rounds."""
    before = _placed_in(rounds_before, turn.before, costs)
    after = _placed_in(rounds_after, turn.after, costs)
    cost = cost_within(turn, rounds_before, rounds_after, costs)
    return replace(turn, before=before.in_rounds, after=after.in_rounds, strays=before.strays + after.strays, cost=cost)


class Choices:
    """The turns that a seat with these `tiles` may have had in one span."""

    def __init__(self, seat: Seat, tiles: Tiles, span: Span) -> None:
        self._seat = seat
        self._span = span
        board = seat.board
        free = np.ones(len(CELLS), bool)
        free[[cell for cell, _ in tiles]] = False
        self._gain, self._times = board.between(span.start, span.end)
        # A tile is worth laying now only as far as that explains the pictures better than laying it later.
        later = board.after(span.end)
        self._worth = np.where(free[:, None], self._gain - later[:, None], IMPOSSIBLE)
        self._at_stake = float((board.after(span.start) - later)[free].sum())
        self._has_no_tiles = not board.after(-math.inf).any()
        self._numbers = np.arange(len(CELLS))
        if board.moved:  # the moved tile's cell can be laid on again, and the cell that it went to never
            _, source, target = board.moved
            self._numbers[source] = source if free[source] else target
            self._numbers[target] = source if not free[source] else target
        self._due = frozenset(np.flatnonzero(self._worth.max(axis=1) > _SOME).tolist())
        self._groups = cache(self._grouped)
        self._placed = cache(self._best_placements)
        self._group = cache(self._group_of)
        self.showing = self._groups(frozenset(np.flatnonzero(free & (self._gain.max(axis=1) > _SOME)).tolist()))

    def _group_of(self, tiles: Tiles) -> Group:
        cells = [cell for cell, _ in tiles]
        colours = [LETTERS.index(letter) for _, letter in tiles]
        gain, worth = (float(values[cells, colours].sum()) for values in (self._gain, self._worth))
        time = float(self._times[cells].max())
        return Group(time, tiles, gain, worth, time in self._seat.board.catch_ups)

    def _grouped(self, cells: frozenset[int]) -> tuple[Group, ...]:
        """A camera may see one move in several pictures, so there the next tiles of its colour join it if they can."""
        by_time: dict[tuple[float, str], Tiles] = {}
        for cell in cells:
            key = self._times[cell], LETTERS[self._gain[cell].argmax()]
            by_time[key] = by_time.get(key, NO_TILES) | {(cell, key[1])}
        together: list[Tiles] = []
        for (_, letter), tiles in sorted(by_time.items()):
            same_colour = self._span.costs.steady and together and min(together[-1])[1] == letter
            if same_colour and drops.spots_in_a_drop(together[-1] | tiles):
                together[-1] |= tiles
            else:
                together.append(tiles)
        return tuple(map(self._group, together))

    def _best_placements(self, letter: str, shape: Shape) -> list[Group] | None:
        """Those that may be likelier than no move at all. None if the pattern fits nowhere."""
        ways = self._numbers[drops.placements(shape)]
        worth = self._worth[ways, LETTERS.index(letter)].sum(axis=1)
        if worth.max() < IMPOSSIBLE / 2:
            return None
        # Tiles that lay there when the drop showed must not crowd out those that came after it.
        came_after = (self._times[ways] > self._span.start).all(axis=1)
        tried = dict.fromkeys([*_likeliest(worth), *_likeliest(np.where(came_after, worth, IMPOSSIBLE))])
        return [self._group(frozenset((cell, letter) for cell in ways[way].tolist())) for way in tried]

    def _lay_there_already(self, group: Group) -> bool:
        """Whether tiles showed with the drop, or when their board was first photographed for a hint about it."""
        is_first_sight = [group.time] == self._seat.board.looks[:1] and group.time in self._seat.asked
        return group.time <= self._span.start or (is_first_sight and group.time < self._span.end)

    def _turn(self, move: Group | None, cost: float, **marks: Any) -> Turn:
        span = self._span
        left = self._groups(self._due - {cell for cell, _ in (move.tiles if move else ())})
        cost += self._at_stake - sum(group.worth for group in (*left, *filter(None, [move])))
        if move and self._lay_there_already(move):
            asked = _LAID_BEFORE_ASKING_NOW if span.open else _LAID_BEFORE_ASKING
            cost += asked if move.time in self._seat.asked else _SLIGHT
        before = tuple(group for group in left if self._lay_there_already(group))
        after = tuple(group for group in left if group not in before)
        return Turn(move, before=before, after=after, cost=cost, **marks)

    def turns(self, drop: Drop | None) -> Iterator[Turn]:
        """With no drop, the seat only has its tiles from unseen rounds."""
        span = self._span
        if drop is None:
            yield self._turn(None, 0)
            return
        fitting = [found for pattern in drops.patterns(drop) if (found := self._placed(*pattern)) is not None]
        yield self._no_move(len(fitting))
        yield from (self._turn(move, 0, checked=True) for found in fitting for move in found)
        for turn in (1, 2, 3) if span.powers else ():
            moves = (move for pattern in drops.patterns(drop, turn) for move in (self._placed(*pattern) or [])[:1])
            yield from (self._turn(move, _TURNED, checked=True) for move in moves if move.gain > 0)
        for group in self.showing:
            said = any(cell in self._seat.board.said_tiles for cell, _ in group.tiles)
            if span.open and group.time > span.start and not said and _begins_a_pattern(group.tiles, drop):
                yield self._turn(group, _HALF_LAID, half=True)
            elif group.time in self._seat.tapped:
                yield self._turn(group, _SLIGHT)
            elif not group.free:
                yield self._turn(group, span.costs.rule_broken - _SLIGHT)

    def _no_move(self, colours_that_fit: int) -> Turn:
        seat = self._seat
        span = self._span
        said = any(span.start <= time < span.end for time in seat.passed)
        seen = seat.watched_until > span.start or seat.board.was_seen_after(span.closed_at)
        excused = said or not seen or self._has_no_tiles
        cost = 0 if excused else (0, _PERHAPS_BARRED, _MOVE_SKIPPED)[min(colours_that_fit, 2)]
        marks = {"checked": not colours_that_fit, "seen": seen or said, "said_pass": said}
        return self._turn(None, 0, if_overtaken=cost, **marks) if span.open else self._turn(None, cost, **marks)


def _likeliest(worth: np.ndarray) -> list[int]:
    best = np.argsort(-worth, kind="stable")[:_PLACEMENTS_TRIED].tolist()
    least = max(worth[best[0]] - _MOVE_SKIPPED / 2, -_MOVE_SKIPPED - CLOSE)
    return [way for way in best if worth[way] > least]


def _begins_a_pattern(tiles: Tiles, drop: Drop) -> bool:
    cubes = "".join(drop)
    letter = min(tiles)[1]
    spots = drops.spots_in_a_drop(tiles)
    return len(tiles) < cubes.count(letter) and any(all(cubes[cube] == letter for cube in spot) for spot in spots)
