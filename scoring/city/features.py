"""The exact score of many cities at once, and the features from which the network guesses the rest.

The trained weights depend on the features and their order: change either, and `training/hints.py` must run again.
"""

from collections.abc import Callable

import numpy as np

from scoring.city.batch import BOARD, FULL, MIXED, Cities, beside, flood
from scoring.city.board import CORNER_TILE, LINE_TILES
from scoring.city.bonus import CORNER_TARGET, LINE_TARGET
from scoring.city.pieces import BONUS_POINTS, ROUNDS, SIZE
from scoring.city.score import HOME_GROUP_POINTS
from scoring.value import popcount

_ONE, _NONE = np.uint64(1), np.uint64(0)
_CHUNK = 2048  # cities per pass: the work stays in the processor's cache
_SPECIAL, _PARTNER = slice(len(LINE_TILES)), slice(len(LINE_TILES), None)  # the two halves of `Cities.lines`
# Patterns that a drop can give, as the distances in bits from the first cube: all those of two, and some of three.
_STEPS = (1, 2, 6, 7, 8, 9, 10, 14, 15, 16, 17, 18)
_PAIRS = tuple((step,) for step in _STEPS)
_TRIPLES = ((1, 2), (8, 16), (1, 8), (1, 9), (7, 8), (8, 9), (2, 9), (7, 9), (9, 16), (7, 16), (9, 18), (2, 16))


class _Boards:
    """The bitboards that both the score and the features are made from."""

    def __init__(self, cities: Cities) -> None:
        self.homes, self.shops, self.factories, self.parks, self.roads = cities.tiles
        concrete, beach, *self.zones = cities.ground
        self.beach = np.where(cities.beachfront, beach, _NONE)
        self.empty = BOARD & ~cities.filled
        self.by_factory, self.by_home, self.by_road = beside(self.factories), beside(self.homes), beside(self.roads)
        self.linked_roads = flood(concrete, self.roads)
        self.scoring_homes = self.homes & ~flood(self.by_factory, self.homes)
        self.served = concrete | beside(self.linked_roads)  # where a shop scores, and a new road is linked
        self.pleasant = np.where(cities.beachfront, self.beach, self.by_home)  # where a park gets its second point


def _home_points(homes: np.ndarray, beach: np.ndarray) -> np.ndarray:
    """For the groups of these homes, which touch no factory."""
    alone = homes & ~beside(homes)
    points = float(HOME_GROUP_POINTS) * popcount(alone) + popcount(alone & beach)
    rest, beach = homes & ~alone, np.broadcast_to(beach, homes.shape)
    while len(unfinished := np.flatnonzero(rest)):
        left = rest[unfinished]
        lowest_bit = left & (~left + _ONE)
        group = flood(lowest_bit, left)
        points[unfinished] += HOME_GROUP_POINTS + ((group & beach[unfinished]) != 0)
        rest[unfinished] = left & ~group
    return points


def _other_building_points(boards: _Boards) -> np.ndarray:
    one_point = [
        boards.linked_roads,
        boards.parks & boards.by_factory,
        boards.parks & boards.pleasant,
        boards.factories & boards.by_factory,
        boards.factories & boards.by_road,
    ]
    shops_by_zone = [boards.shops & boards.served & zone for zone in boards.zones]
    worth_of_each = np.array([1] * len(one_point) + [1, 2, 3], np.float32)
    return np.asarray(worth_of_each @ popcount(np.array(one_point + shops_by_zone)).astype(np.float32))


def _bonus(cities: Cities) -> tuple[np.ndarray, list[np.ndarray]]:
    """The number of flipped tiles, and features for how near the others are."""
    filled = cities.filled
    room = popcount(cities.lines & ~filled).astype(np.int8)
    counted_by_goal = np.vstack([cities.tiles, filled, filled])
    counted = np.take_along_axis(counted_by_goal, np.broadcast_to(cities.goals, room.shape), 0)
    have = popcount(counted & cities.lines).astype(np.int8)
    for line in np.flatnonzero((cities.goals == MIXED).any(axis=1)):
        different = ((cities.tiles & cities.lines[line]) != 0).sum(axis=0)
        have[line] = np.where(cities.goals[line] == MIXED, different, have[line])
    need = np.where(cities.goals == FULL, np.int8(SIZE), np.int8(LINE_TARGET)) - have
    done = (need[_SPECIAL] <= 0) | (need[_PARTNER] <= 0) | cities.kept[_SPECIAL]
    in_reach = (need <= room) & ~np.vstack([done, done])
    spare_room = np.where(in_reach, room - need, 0)
    need = np.where(in_reach, need, 0)
    corner_need = CORNER_TARGET - np.minimum(popcount(cities.tiles), CORNER_TARGET).astype(np.int8)
    corner_done = ~corner_need.any(axis=0) | cities.kept[CORNER_TILE]
    features = [need == count for count in range(1, LINE_TARGET + 1)]
    features += [need[_PARTNER] == SIZE - 1, spare_room[_SPECIAL], done]
    features += [corner_need == 1, corner_need == 2, corner_done[None]]
    return done.sum(axis=0) + corner_done, features


def _fits(room: np.ndarray, patterns: tuple[tuple[int, ...], ...]) -> list[np.ndarray]:
    """For each pattern, the cells at which it can start within `room`."""
    shifted = {step: room >> np.uint64(step) for step in _STEPS}
    return [room & shifted[pattern[0]] & shifted[pattern[-1]] for pattern in patterns]


def _room(cities: Cities, boards: _Boards) -> list[np.ndarray]:
    """Features of the empty cells: what could score on them, and which patterns still fit."""
    empty, beach, served, pleasant = boards.empty, boards.beach, boards.served, boards.pleasant
    by_factory, by_home, by_road, by_empty = boards.by_factory, boards.by_home, boards.by_road, beside(empty)
    for_home = empty & ~by_factory & ~by_home  # would start a group that scores
    for_factory = empty & ~beside(boards.scoring_homes)  # would spoil no homes
    for_road = empty & served  # would be linked
    masks = [empty, for_home, for_home & beach, for_home & ~beside(for_home), empty & by_home & ~by_factory]
    masks += [empty & by_factory, empty & pleasant, empty & by_factory & pleasant, empty & beach, empty & ~by_empty]
    masks += [for_factory, for_factory & by_factory, for_factory & by_road, for_factory & by_factory & by_road]
    masks += [for_factory & beside(for_home), for_factory & beside(for_factory), for_road & beside(empty & ~served)]
    masks += [room & zone for zone in boards.zones for room in (for_road, empty & ~served, for_home)]
    masks += [boards.scoring_homes & by_empty, boards.homes & ~boards.scoring_homes, *cities.tiles]
    # Tiles that could still earn more, each with the cells where the missing neighbour would be welcome.
    wants = [
        (boards.parks & ~by_factory, for_factory),
        (np.where(cities.beachfront, _NONE, boards.parks & ~by_home), for_home),
        (boards.factories & ~by_factory, for_factory),
        (boards.factories & ~by_road, for_road),
        (boards.roads & ~boards.linked_roads, for_road),
        *((boards.shops & ~served & zone, for_road) for zone in boards.zones),
    ]
    for tiles, welcome in wants:
        near = beside(tiles)
        masks += [tiles & by_empty, tiles & beside(welcome), empty & near, welcome & near]
    pair_fits, triple_fits = (popcount(np.array(_fits(empty, patterns))) for patterns in (_PAIRS, _TRIPLES))
    useful_fits = popcount(np.array([_fits(room, _PAIRS) for room in (for_home, for_road, for_factory)]))
    # Square roots, because each further cell of a kind is worth less than the one before.
    return [
        *(np.sqrt(counts, dtype=np.float32) for counts in (popcount(np.array(masks)), pair_fits, triple_fits)),
        popcount(np.array([empty, for_home])),
        (pair_fits > 0).sum(axis=0)[None],
        (triple_fits > 0).sum(axis=0)[None],
        (useful_fits > 0).sum(axis=1),
        np.sqrt(useful_fits.sum(axis=1)),
    ]


def _stage(cities: Cities) -> list[np.ndarray]:
    """Features of how far the game has come, and on which side."""
    one_hot = cities.rounds_left == np.arange(1, ROUNDS)[:, None]
    rows = [one_hot, cities.rounds_left[None], cities.barred_rounds[None], cities.beachfront[None]]
    return [np.broadcast_to(part, (len(part), len(cities))) for part in rows]


def describe(cities: Cities) -> tuple[np.ndarray, np.ndarray]:
    """Each city's score now, and its column of features."""
    boards = _Boards(cities)
    home_points = _home_points(boards.scoring_homes, boards.beach)
    flipped, bonus_features = _bonus(cities)
    score = _other_building_points(boards) + home_points + BONUS_POINTS * flipped
    features = [*_room(cities, boards), home_points[None], *bonus_features, *_stage(cities)]
    return score, np.concatenate(features, dtype=np.float32)


def worth(cities: Cities, network: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """The expected final score of each city; exact when no round is left."""
    parts = []
    for start in range(0, len(cities), _CHUNK):
        score, features = describe(cities.take(np.arange(start, min(start + _CHUNK, len(cities)))))
        parts.append(score + network(features) if cities.rounds_left[0] else score)
    return np.concatenate(parts)
