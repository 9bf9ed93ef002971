"""The drops that were seen or tapped in, and what each may really have been."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

import numpy as np

from scoring.city import shaker
from scoring.city.board import CELLS
from scoring.city.shaker import Drop
from scoring.fields import Place
from table.city.tracker.boards import LETTERS
from table.tracker.doubts import CLOSE
from table.tracker.evidence import Shot, Sighting

Tiles = frozenset[tuple[int, str]]  # cells by their numbers, each with its colour
Shape = tuple[Place, ...]
CUBES = tuple(divmod(number, shaker.SIDE) for number in range(shaker.DROPPED))
IMPOSSIBLE = -1e6
_LEAST_CHANCE = 0.01  # that a cube is of a colour which the reader rules out
_ANOTHER_DROP = 3  # cubes that must differ; fewer is the same drop in another light
_DOUBTFUL_CUBES = 4  # second choices that are tried for a drop
_HELD_OTHERWISE = 3.0  # the cost of a drop's having been photographed from another side than north


def _turned(evidence: np.ndarray, quarters: int) -> np.ndarray:
    return np.rot90(evidence.reshape(shaker.SIDE, shaker.SIDE, -1), -quarters).reshape(evidence.shape)


def _certain(rows: Sequence[str]) -> np.ndarray:
    return np.where([[cube == letter for letter in LETTERS] for cube in "".join(rows)], 0, IMPOSSIBLE)


@dataclass
class SeenDrop:
    """Each of its `readings` has a row for each cube, and the log chance of each colour."""

    at: float
    readings: list[np.ndarray] = field(default_factory=list)
    said: np.ndarray | None = None
    faces_north: bool = True  # something else in its picture showed which way is north
    unsure: frozenset[Place] = frozenset()
    shot: Shot | None = None

    @property
    def evidence(self) -> np.ndarray:
        return np.asarray(np.mean(self.readings, axis=0)) if self.said is None else self.said

    def turn_to_match(self, evidence: np.ndarray, turns: Iterable[int]) -> int | None:
        """The quarter turns after which a reading shows this drop; None if it shows another."""
        known = [one.argmax(axis=1) for one in (self.evidence, *self.readings[-1:])]
        misfits = {q: min((_turned(evidence, q).argmax(axis=1) != one).sum() for one in known) for q in turns}
        quarters = min(misfits, key=misfits.__getitem__)
        return quarters if misfits[quarters] < _ANOTHER_DROP else None


def add_seen(drops: list[SeenDrop], sighting: Sighting, time: float, steady: bool, faces_north: bool) -> None:
    """Adds a new drop, or another reading of the last one."""
    chances = np.array([[sighting.chances_at(cube).get(letter, 0.0) for letter in LETTERS] for cube in CUBES])
    evidence = np.log(chances + _LEAST_CHANCE)
    quarters = drops[-1].turn_to_match(evidence, range(1 if steady else 4)) if drops else None
    if quarters is None:
        drops.append(SeenDrop(time, [evidence], None, faces_north, sighting.unsure, sighting.shot))
        return
    last = drops[-1]
    if faces_north and not last.faces_north and last.said is None:
        last.readings = [_turned(reading, -quarters) for reading in last.readings]
        last.unsure = sighting.unsure
        last.faces_north = True
        quarters = 0
    sighting = sighting.turned(quarters)
    last.readings.append(_turned(evidence, quarters))
    last.unsure &= sighting.unsure
    last.shot = sighting.shot or last.shot


def add_said(drops: list[SeenDrop], rows: Sequence[str], time: float, is_new: bool) -> None:
    """Adds a drop that a person has tapped in, or their correction of the last one."""
    if is_new or not drops:
        drops.append(SeenDrop(time))
    drops[-1].said = _certain(rows)
    drops[-1].unsure = frozenset()


@cache
def placements(shape: Shape) -> np.ndarray:
    """Every way to lay a shape on the board, each as a row of cell numbers."""
    shifted = ([(top + row, left + column) for row, column in shape] for top, left in CELLS)
    return np.array([[CELLS.index(cell) for cell in cells] for cells in shifted if set(cells) <= set(CELLS)])


@lru_cache(maxsize=256)
def patterns(drop: Drop, turn: int = 0) -> list[tuple[str, Shape]]:
    """Each colour of a drop, with its shape."""
    return [(letter, shaker.pattern(drop, letter, turn)) for letter in shaker.colours(drop)]


@lru_cache(maxsize=1024)
def spots_in_a_drop(tiles: Tiles) -> list[list[int]]:
    """The cubes that these tiles, all of one colour, could have been copied from."""
    shape = shaker.normalised(CELLS[cell] for cell, _ in tiles)
    spots = ([(top + row, left + column) for row, column in shape] for top, left in CUBES)
    return [[CUBES.index(cube) for cube in spot] for spot in spots if set(spot) <= set(CUBES)]


def _told_by(evidence: np.ndarray, tiles: Tiles) -> np.ndarray:
    """The evidence of a drop, given that these tiles copy all its cubes of their colour."""
    colour = LETTERS.index(min(tiles)[1])
    options = []
    for spot in spots_in_a_drop(tiles):
        option = evidence.copy()
        option[:, colour] = IMPOSSIBLE
        option[spot] = IMPOSSIBLE
        option[spot, colour] = evidence[spot, colour]
        options.append(option)
    return max(options, key=lambda option: option.max(axis=1).sum(), default=evidence)


def likely(seen: SeenDrop, laid: Sequence[Tiles]) -> dict[Drop, float]:
    """The drop as read, with each doubtful cube changed, as the `laid` tiles tell it, and turned; each with its cost."""
    evidence = seen.evidence
    costs = evidence.max(axis=1, keepdims=True) - evidence
    as_read, second = np.argsort(costs, axis=1, kind="stable").T[:2]
    cubes = np.arange(shaker.DROPPED)
    options = [as_read]
    for cube in np.argsort(costs[cubes, second])[:_DOUBTFUL_CUBES]:
        if costs[cube, second[cube]] < CLOSE:
            options.append(np.where(cubes == cube, second, as_read))
    told_by_all = evidence
    for tiles in laid if seen.said is None else ():
        told_by_all = _told_by(told_by_all, tiles)
        options += [_told_by(evidence, tiles).argmax(axis=1), told_by_all.argmax(axis=1)]
    found = [(colours, float(costs[cubes, colours].sum())) for colours in options]
    if not seen.faces_north and seen.said is None:
        found += [(_turned(as_read, quarters), _HELD_OTHERWISE) for quarters in (1, 2, 3)]
    drops: dict[Drop, float] = {}
    for colours, cost in sorted(found, key=lambda option: option[1]):
        letters = "".join(LETTERS[colour] for colour in colours)
        drops.setdefault((letters[:3], letters[3:6], letters[6:]), cost)
    return drops
