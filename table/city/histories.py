"""Finds the likeliest rounds of a city game, given the drops that were seen and the evidence of each board.

The search walks from one drop to the next, and keeps the few cheapest ways of getting there. A round costs whatever
evidence it gives up, so the tiles can outvote a misread cube, and the drop a misread tile.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from scoring.city import shaker
from scoring.city.board import CELLS, City
from scoring.city.pieces import EMPTY
from scoring.city.shaker import Drop
from scoring.fields import Place
from table.city.evidence import LETTERS, BoardEvidence
from table.tracking import CLOSE

Tiles = frozenset[tuple[int, str]]  # cells by their numbers, each with its colour
Shape = tuple[Place, ...]
NO_TILES: Tiles = frozenset()

# What each departure from a well seen, well played round costs.
_RULE_BROKEN = 7.0  # tiles that copy no pattern of the drop
_MOVE_SKIPPED = 6.0  # no tiles, although two colours would fit
_PERHAPS_BARRED = 1.0  # no tiles, where the one colour that fits may have been the active player's
_HALF_LAID = 1.5  # part of a pattern, in the round under way
_UNCHECKED = 2.0  # a move or a pass, with no drop to check it by
_DROP_MISSED, _MISSED_AGAIN = 4.0, 1.0  # the cubes may land where the camera cannot read them
_SHAKEN_AGAIN = 2.0  # a drop that nobody used was followed by another
_FALSE_DROP = 8.0  # something else was read as a drop

_KEPT = 2  # histories kept for each moment
_HOPELESS = 10.0  # how far behind the best one a history may fall
_DOUBTFUL_CUBES = 4  # second choices tried for a drop
_SPLITS = 4  # times tried for a drop that was missed
_IMPOSSIBLE = -1e6


@dataclass(frozen=True)
class SeenDrop:
    """`evidence` has a row for each cube, and a column for each colour."""

    at: float
    evidence: np.ndarray


@dataclass(frozen=True)
class Move:
    """It is `checked` if it copies a pattern of the drop, or passes where none fits. `half` is part of a pattern."""

    tiles: Tiles = NO_TILES
    cost: float = 0
    checked: bool = False
    half: bool = False


@dataclass(frozen=True)
class Round:
    """`drop` is None if it was not seen. `disputed` has the seats and cells that a close rival lays otherwise."""

    start: float
    end: float
    drop: Drop | None
    moves: tuple[Move, ...]
    cost: float
    disputed: frozenset[tuple[int, int]] = frozenset()
    disputed_cubes: frozenset[int] = frozenset()

    @property
    def has_tiles(self) -> bool:
        return any(move.tiles for move in self.moves)


@dataclass(frozen=True)
class History:
    """`start` has the tiles that were on each board before the first of the `rounds`."""

    start: tuple[Tiles, ...]
    rounds: tuple[Round, ...] = ()
    cost: float = 0

    def tiles(self, seat: int) -> Tiles:
        """The seat's board at the end, without a move that is only half laid."""
        return self.start[seat].union(*(r.moves[seat].tiles for r in self.rounds if not r.moves[seat].half))


def tiles_of(rows: Sequence[str]) -> Tiles:
    """The tiles of a board."""
    return frozenset((n, letter) for n, letter in enumerate("".join(rows)) if letter != EMPTY)


def rows_of(tiles: Tiles) -> tuple[str, ...]:
    """The board with these tiles."""
    return City().changed({CELLS[n]: letter for n, letter in tiles}).rows


@cache
def _placements(shape: Shape) -> np.ndarray:
    """Every way to lay a shape on the board, each as a row of cell numbers."""
    shifted = ([(top + r, left + c) for r, c in shape] for top, left in CELLS)
    return np.array([[CELLS.index(cell) for cell in cells] for cells in shifted if set(cells) <= set(CELLS)])


@lru_cache(maxsize=256)
def _patterns(drop: Drop) -> list[tuple[str, Shape]]:
    return [(letter, shaker.pattern(drop, letter)) for letter in shaker.colours(drop)]


def _laid_before(drop: Drop, tiles: Tiles) -> Tiles:
    """The largest of the drop's patterns that lies among these tiles."""
    laid = (frozenset((int(n), x) for n in cells) for x, shape in _patterns(drop) for cells in _placements(shape))
    return max((move for move in laid if move <= tiles), key=len, default=NO_TILES)


def _spots_in_a_drop(tiles: Tiles) -> list[list[int]]:
    """The cubes that these tiles could have been copied from. None unless they are of one colour, and fit."""
    if len({letter for _, letter in tiles}) != 1:
        return []
    shape = shaker.normalised(CELLS[n] for n, _ in tiles)
    height, width = np.max(shape, axis=0)
    corners = [(top, left) for top in range(3 - height) for left in range(3 - width)]
    return [[3 * (top + r) + left + c for r, c in shape] for top, left in corners]


class _Choices:
    """The moves that one seat may have made between two times, and their costs.

    `earlier` is what is on record of that move, which may break the rules at no cost. It is None if the seat may
    have moved before the camera first looked.
    """

    def __init__(self, board: BoardEvidence, tiles: Tiles, start: float, end: float, earlier: Tiles | None) -> None:
        self._board, self._tiles, self._open, self._earlier = board, tiles, end == math.inf, earlier
        free = np.ones(len(CELLS), bool)
        free[[n for n, _ in tiles]] = False
        # A tile is worth laying now only as far as that explains the pictures better than laying it later.
        later = board.after(end)
        self._worth = np.where(free[:, None], board.between(start, end) - later[:, None], _IMPOSSIBLE)
        self._at_stake = float((board.after(start) - later)[free].sum())
        best = self._worth.max(axis=1)
        self.as_seen = frozenset((int(n), LETTERS[self._worth[n].argmax()]) for n in np.flatnonzero(best > 0))
        self._as_seen_cost = self._at_stake - float(best[best > 0].sum())
        self._best_placements = cache(self._placed)

    def _placed(self, letter: str, shape: Shape) -> list[Move]:
        placements = _placements(shape)
        worth = self._worth[placements, LETTERS.index(letter)].sum(axis=1)
        return [
            Move(frozenset((n, letter) for n in placements[k].tolist()), self._at_stake - worth[k], checked=True)
            for k in np.argsort(-worth, kind="stable")[:2]
            if worth[k] > _IMPOSSIBLE / 2
        ]

    def moves(self, drop: Drop | None) -> list[Move]:
        """Cheapest first."""
        fitting = [found for pattern in (_patterns(drop) if drop else ()) if (found := self._best_placements(*pattern))]
        moves = [move for found in fitting for move in found]
        cost = self._cost_of_passing(drop, len(fitting))
        moves.append(Move(NO_TILES, self._at_stake + cost, checked=bool(drop) and not fitting))
        if self.as_seen and self.as_seen == self._earlier:
            moves.append(Move(self.as_seen, self._as_seen_cost))
        elif self.as_seen:
            half = self._open and drop is not None and self._begins_a_pattern(drop)
            plausible = drop is None and _spots_in_a_drop(self.as_seen)
            cost = _HALF_LAID if half else _UNCHECKED if plausible else self._cost_of_breaking_the_rules()
            moves.append(Move(self.as_seen, self._as_seen_cost + cost, half=half))
        return sorted(moves, key=lambda move: move.cost)

    def _cost_of_breaking_the_rules(self) -> float:
        """A second colour may be a slip. More, each laid at its own time, are moves whose drops were missed."""
        colours = {letter for _, letter in self.as_seen}
        times = {min(self._board.picture_of(n) for n, letter in self.as_seen if letter == colour) for colour in colours}
        return _RULE_BROKEN * max(len(times) - 1, 1)

    def _cost_of_passing(self, drop: Drop | None, colours_that_fit: int) -> float:
        if self._open or (self._earlier is None and (drop is None or _laid_before(drop, self._tiles))):
            return 0
        if drop is None:
            return _UNCHECKED
        return (0, _PERHAPS_BARRED, _MOVE_SKIPPED)[min(colours_that_fit, 2)]

    def _begins_a_pattern(self, drop: Drop) -> bool:
        cubes = "".join(drop)
        letter = min(self.as_seen)[1]
        spots = _spots_in_a_drop(self.as_seen)
        return any(len(spot) < cubes.count(letter) and all(cubes[n] == letter for n in spot) for spot in spots)


def _told_by(evidence: np.ndarray, tiles: Tiles) -> np.ndarray:
    """The evidence of a drop, given that these tiles copy all its cubes of their colour."""
    options = []
    for spot in _spots_in_a_drop(tiles):
        colour = LETTERS.index(min(tiles)[1])
        option = evidence.copy()
        option[:, colour] = option[spot] = _IMPOSSIBLE
        option[spot, colour] = evidence[spot, colour]
        options.append(option)
    return max(options, key=lambda option: option.max(axis=1).sum(), default=evidence)


def _likely_drops(seen: SeenDrop, laid: Sequence[Tiles]) -> dict[Drop | None, float]:
    """The drop as read, with each doubtful cube changed, and as the tiles tell it; each with its cost."""
    costs = seen.evidence.max(axis=1, keepdims=True) - seen.evidence
    as_read, second = np.argsort(costs, axis=1, kind="stable").T[:2]
    cubes = np.arange(shaker.DROPPED)
    options = [as_read]
    for n in np.argsort(costs[cubes, second])[:_DOUBTFUL_CUBES]:
        if costs[n, second[n]] < CLOSE:
            options.append(np.where(cubes == n, second, as_read))
    told_by_all = seen.evidence
    for tiles in laid:
        told_by_all = _told_by(told_by_all, tiles)
        options += [_told_by(seen.evidence, tiles).argmax(axis=1), told_by_all.argmax(axis=1)]
    drops: dict[Drop | None, float] = {}
    for colours in options:
        letters = "".join(LETTERS[n] for n in colours)
        drops[letters[:3], letters[3:6], letters[6:]] = float(costs[cubes, colours].sum())
    return drops


class _Search:
    def __init__(
        self, boards: Sequence[BoardEvidence], drops: Sequence[SeenDrop], recorded: Sequence[Tiles | None]
    ) -> None:
        self._boards, self._drops, self._recorded = boards, drops, recorded

    def _round(self, history: History, start: float, end: float, seen: SeenDrop | None, cost: float = 0) -> Round:
        earlier = [NO_TILES] * len(self._boards) if history.rounds else self._recorded
        seats = [_Choices(board, history.tiles(n), start, end, earlier[n]) for n, board in enumerate(self._boards)]
        drops: dict[Drop | None, float] = {None: 0}
        if seen:
            drops = _likely_drops(seen, [seat.as_seen for seat in seats])
        options = {drop: [seat.moves(drop) for seat in seats] for drop in drops}
        totals = {drop: drops[drop] + sum(moves[0].cost for moves in options[drop]) for drop in drops}
        best = min(totals, key=totals.__getitem__)
        chosen = tuple(moves[0] for moves in options[best])
        disputed, cubes = set[tuple[int, int]](), set[int]()
        for drop in drops:
            room = CLOSE - (totals[drop] - totals[best])
            if drop and best and room > 0:
                cubes |= {n for n, (a, b) in enumerate(zip("".join(drop), "".join(best), strict=True)) if a != b}
            for seat, moves in enumerate(options[drop]):
                rivals = [move for move in moves if move.cost - moves[0].cost < room]
                disputed |= {(seat, n) for rival in rivals for n, _ in rival.tiles ^ chosen[seat].tiles}
        return Round(start, end, best, chosen, cost + totals[best], frozenset(disputed), frozenset(cubes))

    def rounds_from(self, history: History, start: float) -> Iterator[Round]:
        """The round that lasts until the next drop and, if that fits badly, shorter and longer ones."""
        seen = next((drop for drop in self._drops if drop.at == start), None)
        coming = [drop for drop in self._drops if drop.at > start]
        end, following, *_ = [*(drop.at for drop in coming), math.inf, math.inf]
        missed = 0.0
        if history.rounds and not seen:
            missed = _DROP_MISSED if history.rounds[-1].drop else _MISSED_AGAIN
        yield (plain := self._round(history, start, end, seen, missed))
        if coming and (not seen or plain.cost > _SHAKEN_AGAIN):
            yield self._round(history, start, following, coming[0], _SHAKEN_AGAIN if seen else 0)
        if coming and plain.cost > _FALSE_DROP / 2:
            yield self._round(history, start, following, seen, missed + _FALSE_DROP)
        if plain.cost > missed + _DROP_MISSED:
            for time in self._laid_again(plain):
                yield self._round(history, start, time, seen, missed)

    def _laid_again(self, long: Round) -> list[float]:
        """The first times within a round at which a board that had already got tiles got more."""
        times = set()
        for board in self._boards:
            pictures = [at for at in board.times if long.start <= at < long.end]
            ends = [*pictures[1:], long.end]
            laying = [
                a for a, b in zip(pictures, ends, strict=False) if (board.after(a) - board.after(b)).max() > CLOSE
            ]
            times.update(laying[1:])
        return sorted(times)[:_SPLITS]


def _tiles_at_start(board: BoardEvidence) -> Tiles:
    worth = board.at_start() - board.after(np.nextafter(board.times[0], math.inf))[:, None]
    return frozenset((int(n), LETTERS[worth[n].argmax()]) for n in np.flatnonzero(worth.max(axis=1) > 0))


def likeliest(boards: Sequence[BoardEvidence], drops: Sequence[SeenDrop], recorded: Sequence[Tiles | None]) -> History:
    """The last round is still under way.

    Each board starts as its first picture shows it. `recorded` has what is on record of each seat's move in
    the first round; None for a seat that was joined late, and may have moved already.
    """
    search = _Search(boards, drops, recorded)
    begin = min([board.times[0] for board in boards] + [drop.at for drop in drops])
    reached: dict[float, list[History]] = defaultdict(list)
    reached[begin].append(History(tuple(_tiles_at_start(board) for board in boards)))
    while (time := min(reached)) < math.inf:
        histories = sorted(reached.pop(time), key=lambda history: history.cost)[:_KEPT]
        for history in histories:
            if history.cost < histories[0].cost + _HOPELESS:
                for played in search.rounds_from(history, time):
                    idle = not played.drop and not played.has_tiles
                    rounds = history.rounds if idle else (*history.rounds, played)
                    reached[played.end].append(replace(history, rounds=rounds, cost=history.cost + played.cost))
    best = min(reached[math.inf], key=lambda history: history.cost)
    return _with_early_moves(best) if None in recorded else best


def _with_early_moves(history: History) -> History:
    """In a game joined late, a seat that did not move in the first round had moved already."""
    if len(history.rounds) < 2 or not (drop := history.rounds[0].drop):
        return history
    first, start, moves = history.rounds[0], list(history.start), list(history.rounds[0].moves)
    for seat, move in enumerate(first.moves):
        if not move.tiles and (early := _laid_before(drop, start[seat])):
            start[seat], moves[seat] = start[seat] - early, Move(early, checked=True)
    return replace(history, start=tuple(start), rounds=(replace(first, moves=tuple(moves)), *history.rounds[1:]))
