"""The seven bonus tiles: dealing them, and how near each is to being flipped."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from random import Random

from scoring.city.board import CORNER_TILE, LINE_TILES, LINES, UNSEEN, Bonus, City
from scoring.city.pieces import BUILDINGS, EMPTY, LETTERS, LINE_GOALS
from scoring.fields import Place

LINE_TARGET = 4  # tiles of one building, or different buildings, in a line
CORNER_TARGET = 2  # of every building
HIDDEN = "hidden"  # the goal of a tile that was seen only after it was flipped


@dataclass(frozen=True)
class Progress:
    """The goal that a bonus tile is nearest to. `missing` is None once no goal can be met."""

    tile: int
    goal: str
    cells: tuple[Place, ...]
    missing: int | None


def deal(rng: Random) -> Bonus:
    """A random arrangement of the six line tiles."""
    goals = [goal for other in rng.sample(LINE_GOALS, 6) for goal in ("full", other)]
    return Bonus(tuple(goals[:6]), tuple(goals[6:]))


def _missing(goal: str, line: list[str]) -> int | None:
    room = line.count(EMPTY)
    if goal == "full":
        return room
    have = len(set(line) - {EMPTY}) if goal == "mixed" else line.count(LETTERS[goal])
    return max(0, LINE_TARGET - have) if have + room >= LINE_TARGET else None


def _nearer_goal(city: City, tile: int, goals: tuple[str, str]) -> Progress:
    options = []
    for goal, line in zip(goals, LINES[2 * tile : 2 * tile + 2], strict=True):
        missing = 0 if tile in city.kept else _missing(goal, [city[cell] for cell in line])
        options.append(Progress(tile, goal, line, missing))
    return min(options, key=lambda option: math.inf if option.missing is None else option.missing)


def _corner(city: City) -> Progress:
    counts = Counter("".join(city.rows))
    missing = 0 if CORNER_TILE in city.kept else sum(max(0, CORNER_TARGET - counts[letter]) for letter in BUILDINGS)
    return Progress(CORNER_TILE, "corner", (), missing if missing <= counts[EMPTY] else None)


def progress(city: City) -> list[Progress]:
    """An entry for each bonus tile that has known goals or lies flipped: north, then west, then the corner."""
    tiles = []
    for tile in LINE_TILES:
        if goals := city.goals_of(tile):
            tiles.append(_nearer_goal(city, tile, goals))
        elif city.bonus_flipped[tile]:
            tiles.append(Progress(tile, HIDDEN, (), 0))
    return [*tiles, _corner(city)]


def flipped(city: City) -> frozenset[int]:
    """The bonus tiles that score."""
    return frozenset(tile.tile for tile in progress(city) if tile.missing == 0)


def with_new_flips(before: City, after: City) -> City:
    """`after`, with the face of each tile that has just been earned turned over, as its player would."""
    if after.bonus_flipped == UNSEEN:
        return after
    earned = flipped(after) - flipped(before)
    return replace(after, bonus_flipped=tuple(tile in earned or face for tile, face in enumerate(after.bonus_flipped)))
