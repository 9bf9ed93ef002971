"""Random drops and cities to photograph. They look like play, but need not be reachable."""

from random import Random

from scoring.city.pieces import CUBES, LINE_GOALS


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
