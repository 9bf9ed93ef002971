"""Whether bonus tiles that nobody is sure of could change who wins."""

from collections.abc import Iterable, Sequence

from scoring.city import bonus
from scoring.city.board import LINE_TILES, City
from scoring.city.pieces import BONUS_POINTS
from scoring.city.score import score

Earned = tuple[int, ...]  # for each board, how many of its doubtful tiles turn out to be earned


def _outcomes(cities: Sequence[City], tile: int) -> set[Earned]:
    """Who earns this tile, for each pair of goals that it may have. All the boards share those goals."""
    doubtful = [bonus.doubtful(city) for city in cities]
    pairs = set(bonus.PAIRS).intersection(*(bonus.possible_goals(city, tile) for city in cities))

    def earners(pair: bonus.Pair) -> Earned:
        return tuple(int(pair in doubts.get(tile, ())) for doubts in doubtful)

    return {earners(pair) for pair in pairs or bonus.PAIRS}  # boards that contradict each other rule out nothing


def _added(first: Earned, second: Earned) -> Earned:
    return tuple(a + b for a, b in zip(first, second, strict=True))


def _together(outcomes: Iterable[set[Earned]], boards: int) -> set[Earned]:
    """Every way that several tiles can turn out."""
    sums = {(0,) * boards}
    for one_tile in outcomes:
        sums = {_added(so_far, earned) for so_far in sums for earned in one_tile}
    return sums


def deciding_tiles(cities: Sequence[City]) -> list[int]:
    """The doubtful bonus tiles that are worth asking about, because their goals could change the winner."""
    scores = [score(city) for city in cities]
    standings = [(result.total, result.flipped, result.empty) for result in scores]
    outcomes = {tile: _outcomes(cities, tile) for tile in LINE_TILES}

    def leaders(earned: Earned) -> tuple[bool, ...]:
        ranks = [
            (total + BONUS_POINTS * more, flipped + more, -empty)
            for (total, flipped, empty), more in zip(standings, earned, strict=True)
        ]
        return tuple(rank == max(ranks) for rank in ranks)

    def decides(tile: int) -> bool:
        """Whether the winner hangs on this tile, for some outcome of the others."""
        others = _together((outcomes[other] for other in LINE_TILES if other != tile), len(cities))
        own = outcomes[tile] | {(0,) * len(cities)}
        return len(own) > 1 and any(len({leaders(_added(rest, earned)) for earned in own}) > 1 for rest in others)

    if {leaders(earned) for earned in _together(outcomes.values(), len(cities))} == {leaders((0,) * len(cities))}:
        return []
    return [tile for tile in LINE_TILES if decides(tile)]
