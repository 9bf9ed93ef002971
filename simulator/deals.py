"""Random positions to photograph. They look like play, but need not be reachable."""

from random import Random

from scoring.city.pieces import CUBES, LINE_GOALS
from scoring.pier.cards import RING_PLACES, STAND_IN_DECK
from simulator.layout import Place


def random_drop(rng: Random) -> list[str]:
    cubes = "".join(rng.sample(list(CUBES), 9, counts=list(CUBES.values())))
    return [cubes[:3], cubes[3:6], cubes[6:]]


def random_city(rng: Random, empty: float | None = None) -> list[str]:
    """`empty` is the chance that a cell has no tile."""
    if empty is None:
        empty = rng.choice([rng.uniform(0, 0.35), rng.uniform(0, 0.35), rng.uniform(0.3, 1)])
    weights = [rng.uniform(0.15, 1) for _ in CUBES]
    cells = ["." if rng.random() < empty else rng.choices(list(CUBES), weights)[0] for _ in range(36)]
    return ["".join(cells[n : n + 6]) for n in range(0, 36, 6)]


def random_bonus(rng: Random) -> list[list[str] | None]:
    """Six line tiles, some flipped."""
    goals = rng.sample(LINE_GOALS, 6)
    tiles = [["full", goal] if n < 3 or rng.random() < 0.3 else [goal, "full"] for n, goal in enumerate(goals)]
    flipped = rng.uniform(0, 0.6)
    return [None if rng.random() < flipped else tile for tile in tiles]


def random_pier(rng: Random) -> dict[Place, str]:
    """Eight to 24 cards, with holes and sometimes islands."""
    cards = rng.sample([*STAND_IN_DECK, "M", "M", "M", "R-", "R-", "X0", "X-"], rng.randint(8, 24))
    places = list(RING_PLACES)
    while len(places) < len(cards):
        (row, column), (down, across) = rng.choice(places), rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        step = 2 if rng.random() < 0.12 else 1
        place = row + down * step, column + across * step
        if place not in places and max(abs(place[0] - 1), abs(place[1] - 1)) <= 4:
            places.append(place)
    top, left = (min(axis) for axis in zip(*places, strict=True))
    vendors = [n for n, card in enumerate(cards) if card[0] in "RX" and card[1] != "-"]
    for n in rng.sample(vendors, min(len(vendors), rng.randint(0, 5))):
        cards[n] += "*"
    return {(r - top, c - left): card for (r, c), card in zip(places, cards, strict=True)}
