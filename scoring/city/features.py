"""The exact score of many cities at once, and the features from which the network guesses the rest.

The trained weights depend on the features and their order: change either, and `training/hints.py` must run again.
"""

from collections.abc import Callable

import numpy as np

from scoring.city.batch import BOARD, FULL, GOALS, LINE_BITS, MIXED, Cities, beside, flood
from scoring.city.board import CORNER_TILE
from scoring.city.bonus import CORNER_TARGET, LINE_TARGET
from scoring.city.pieces import BONUS_POINTS, ROUNDS, SIZE
from scoring.city.score import HOME_GROUP_POINTS
from scoring.value import popcount

_ONE = np.uint64(1)
_NONE = np.uint64(0)
_CHUNK = 2048  # cities per pass: the work stays in the processor's cache
_TARGETS = np.array([SIZE if goal == "full" else LINE_TARGET for goal in GOALS], np.int8)
_TILE_OF_LINE = np.arange(len(LINE_BITS)) // 2
_OTHER_LINE = np.arange(len(LINE_BITS)) ^ 1  # of the same bonus tile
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
        self.by_factory = beside(self.factories)
        self.by_home = beside(self.homes)
        self.by_road = beside(self.roads)
        self.linked_roads = flood(concrete, self.roads)
        self.scoring_homes = self.homes & ~flood(self.by_factory, self.homes)
        self.served = concrete | beside(self.linked_roads)  # where a shop scores, and a new road is linked
        self.pleasant = np.where(cities.beachfront, self.beach, self.by_home)  # where a park gets its second point


def _home_points(homes: np.ndarray, beach: np.ndarray) -> np.ndarray:
    """For the groups of these homes, which touch no factory."""
    alone = homes & ~beside(homes)
    points = float(HOME_GROUP_POINTS) * popcount(alone) + popcount(alone & beach)
    rest = homes & ~alone
    beach = np.broadcast_to(beach, homes.shape)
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


def _by_goal(chances: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each goal and city, the mean of `values` over the lines, weighed by the chance that the goal is there."""
    if chances.shape[-1] > 1:
        return np.asarray((chances * values).sum(axis=1))
    return np.asarray(chances.transpose(0, 2, 1) @ values.astype(np.float32))[:, 0]  # the same, and much quicker


def _line_tiles(cities: Cities) -> tuple[np.ndarray, list[np.ndarray]]:
    """The expected number of earned line tiles, and features for how near each goal's tile is.

    Every goal is tried on every line. The features are those of known goals, averaged by the chances.
    """
    have = np.empty((len(GOALS), len(LINE_BITS), len(cities)), np.int8)
    have[:MIXED] = popcount(cities.tiles[:, None] & LINE_BITS[:, None])
    have[MIXED] = (have[:MIXED] > 0).sum(axis=0, dtype=np.int8)
    have[FULL] = have[:MIXED].sum(axis=0, dtype=np.int8)
    room = SIZE - have[FULL]
    need = _TARGETS[:, None, None] - have
    met = need <= 0
    if cities.partners.shape[-1] > 1:
        partner_met = np.take_along_axis(met[:, _OTHER_LINE], cities.partners[None], axis=0)[0]
    else:
        partner_met = met[cities.partners[:, 0], _OTHER_LINE]
    done = met | (partner_met | cities.kept[_TILE_OF_LINE])
    earned = _by_goal(cities.chances, done)

    # The network knows only the six goals that the box holds.
    chances = cities.chances[:FULL]
    undone = ~done[:FULL]
    in_reach = (need[:FULL] <= room) & undone
    own_need = need[:FULL] * in_reach
    partner_need = room[_OTHER_LINE] * undone
    features = [
        _by_goal(chances, short == count) for count in range(1, LINE_TARGET + 1) for short in (own_need, partner_need)
    ]
    features.append(_by_goal(chances, partner_need == SIZE - 1))
    features.append(_by_goal(chances, (room - own_need) * in_reach))
    return earned.sum(axis=0), [*features, earned[:FULL]]


def _corner(cities: Cities) -> tuple[np.ndarray, list[np.ndarray]]:
    """Whether the corner tile is earned, and features for how near it is."""
    need = CORNER_TARGET - np.minimum(popcount(cities.tiles), CORNER_TARGET).astype(np.int8)
    done = ~need.any(axis=0) | cities.kept[CORNER_TILE]
    return done, [need == 1, need == 2, done[None]]


def _fits(room: np.ndarray, patterns: tuple[tuple[int, ...], ...]) -> list[np.ndarray]:
    """For each pattern, the cells at which it can start within `room`."""
    shifted = {step: room >> np.uint64(step) for step in _STEPS}
    return [room & shifted[pattern[0]] & shifted[pattern[-1]] for pattern in patterns]


def _room(cities: Cities, boards: _Boards) -> list[np.ndarray]:
    """Features of the empty cells: what could score on them, and which patterns still fit."""
    empty = boards.empty
    beach = boards.beach
    served = boards.served
    pleasant = boards.pleasant
    by_factory = boards.by_factory
    by_home = boards.by_home
    by_road = boards.by_road
    by_empty = beside(empty)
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
    """Each city's score now, and its column of features. A bonus tile with unknown goals counts by its chance."""
    boards = _Boards(cities)
    home_points = _home_points(boards.scoring_homes, boards.beach)
    line_tiles, line_features = _line_tiles(cities)
    corner, corner_features = _corner(cities)
    score = _other_building_points(boards) + home_points + BONUS_POINTS * (line_tiles + corner)
    features = [*_room(cities, boards), home_points[None], *line_features, *corner_features, *_stage(cities)]
    return score, np.concatenate(features, dtype=np.float32)


def worth(cities: Cities, network: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """The expected final score of each city; exact when no round is left and the goals are known."""
    parts = []
    for start in range(0, len(cities), _CHUNK):
        score, features = describe(cities.take(np.arange(start, min(start + _CHUNK, len(cities)))))
        parts.append(score + network(features) if cities.rounds_left[0] else score)
    return np.concatenate(parts)
