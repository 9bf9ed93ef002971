"""The seven bonus tiles: dealing them, and how near each is to being flipped."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from scoring.city.board import CORNER_TILE, LINE_TILES, LINES, UNSEEN, Bonus, City
from scoring.city.pieces import BUILDINGS, EMPTY, LETTERS, LINE_GOALS
from scoring.fields import Place

LINE_TARGET = 4  # tiles of one building, or different buildings, in a line
CORNER_TARGET = 2  # of every building
HIDDEN = "hidden"  # the goal of a tile that was seen only after it was flipped
ANY = "any"  # the goal of a tile that is earned whichever goals it has
Pair = tuple[str, str]  # the goals of a tile's first line and of its second
# Every way that a tile can lie. A board may have been seen from any side, so no side is taken to have "full" first.
PAIRS: tuple[Pair, ...] = (*(("full", goal) for goal in LINE_GOALS), *((goal, "full") for goal in LINE_GOALS))


@dataclass(frozen=True)
class NearestGoal:
    """The goal that a bonus tile is nearest to. `missing` is None once no goal can be met."""

    tile: int
    goal: str
    cells: tuple[Place, ...]
    missing: int | None


def deal(rng: Random) -> Bonus:
    """A random arrangement of the six line tiles."""
    goals = [goal for other in rng.sample(LINE_GOALS, 6) for goal in ("full", other)]
    return Bonus(tuple(goals[:6]), tuple(goals[6:]))


def _missing(goal: str, line: Sequence[str]) -> int | None:
    room = line.count(EMPTY)
    if goal == "full":
        return room
    have = len(set(line) - {EMPTY}) if goal == "mixed" else line.count(LETTERS[goal])
    return max(0, LINE_TARGET - have) if have + room >= LINE_TARGET else None


@lru_cache(maxsize=4096)
def _pairs_met(first: str, second: str) -> frozenset[Pair]:
    """The pairs of goals under which two lines with these letters earn their tile."""
    return frozenset(pair for pair in PAIRS if _missing(pair[0], first) == 0 or _missing(pair[1], second) == 0)


def pairs_met(city: City, tile: int) -> frozenset[Pair]:
    """The pairs of goals under which the board would earn this tile."""
    first, second = ("".join([city.rows[r][c] for r, c in line]) for line in LINES[2 * tile : 2 * tile + 2])
    return _pairs_met(first, second)


@lru_cache(maxsize=256)
def _possible_goals(known: Bonus | None, tile: int) -> tuple[Pair, ...]:
    if known is None:
        return PAIRS
    first, second = known.goals[2 * tile : 2 * tile + 2]
    if first and second:
        return ((first, second),)
    elsewhere = {goal for line, goal in enumerate(known.goals) if line // 2 != tile} - {"full"}
    fitting = tuple(pair for pair in PAIRS if first in (None, pair[0]) and second in (None, pair[1]))
    # Where the known goals contradict the box, one of them was misread, and they rule nothing out.
    return tuple(pair for pair in fitting if elsewhere.isdisjoint(pair)) or fitting


def possible_goals(city: City, tile: int) -> tuple[Pair, ...]:
    """What a tile can show, given the goals that are known. The box holds each goal but "full" once."""
    return _possible_goals(city.bonus, tile)


def nearer_goal(city: City, tile: int, goals: Pair) -> NearestGoal:
    """How near a tile is, if it has these goals."""
    options = []
    for goal, line in zip(goals, LINES[2 * tile : 2 * tile + 2], strict=True):
        missing = 0 if tile in city.kept else _missing(goal, [city[cell] for cell in line])
        options.append(NearestGoal(tile, goal, line, missing))
    return min(options, key=lambda option: math.inf if option.missing is None else option.missing)


def _corner(city: City) -> NearestGoal:
    counts = Counter("".join(city.rows))
    missing = 0 if CORNER_TILE in city.kept else sum(max(0, CORNER_TARGET - counts[letter]) for letter in BUILDINGS)
    return NearestGoal(CORNER_TILE, "corner", (), missing if missing <= counts[EMPTY] else None)


def progress(city: City) -> list[NearestGoal]:
    """An entry for each bonus tile that has known goals or is surely earned: north, then west, then the corner."""
    tiles = []
    for tile in LINE_TILES:
        if goals := city.goals_of(tile):
            tiles.append(nearer_goal(city, tile, goals))
        elif city.bonus_flipped[tile] or tile in city.kept:
            tiles.append(NearestGoal(tile, HIDDEN, (), 0))
        elif pairs_met(city, tile).issuperset(possible_goals(city, tile)):
            tiles.append(NearestGoal(tile, ANY, LINES[2 * tile] + LINES[2 * tile + 1], 0))
    return [*tiles, _corner(city)]


@lru_cache(maxsize=512)  # a hint that moves a tile asks about each of some 300 boards several times
def flipped(city: City) -> frozenset[int]:
    """The bonus tiles that score."""
    return frozenset(tile.tile for tile in progress(city) if tile.missing == 0)


def unknown_goals(city: City) -> list[int]:
    """The tiles that are still to be earned, and whose goals are not known. A hint has to guess at those."""
    earned = flipped(city)
    return [tile for tile in LINE_TILES if tile not in earned and len(possible_goals(city, tile)) > 1]


def doubtful(city: City) -> dict[int, frozenset[Pair]]:
    """The tiles that do not score but may have been earned, each with the goals under which it would be."""
    settled = city.unearned | {tile.tile for tile in progress(city)}
    earning = {
        tile: pairs_met(city, tile).intersection(possible_goals(city, tile))
        for tile in LINE_TILES
        if tile not in settled
    }
    return {tile: pairs for tile, pairs in earning.items() if pairs}


def most_earned(doubtful_tiles: Mapping[int, frozenset[Pair]]) -> int:
    """How many of the tiles that `doubtful` gives can be earned at once, as no two share a goal."""
    choices = {frozenset[str]()}  # each is a set of goals that can earn one tile apiece
    for pairs in doubtful_tiles.values():
        goals = {goal for pair in pairs for goal in pair} - {"full"}
        choices |= {used | {goal} for used in choices for goal in goals}
    return max(map(len, choices))


def with_new_flips(before: City, after: City) -> City:
    """`after`, with the face of each tile that has just been earned turned over, as its player would."""
    # A person's check no longer holds once the tile's lines meet other goals.
    checked = frozenset(tile for tile in after.unearned if pairs_met(after, tile) == pairs_met(before, tile))
    after = replace(after, unearned=checked)
    if after.bonus_flipped == UNSEEN:
        return after
    earned = flipped(after) - flipped(before)
    return replace(after, bonus_flipped=tuple(tile in earned or face for tile, face in enumerate(after.bonus_flipped)))
