"""The review after a game: what careless moves cost, and what was luck."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from scoring.hint import Hint

COSTLY = 0.3  # points; a smaller loss is within the error of the estimates
SHOWN = 3


@dataclass(frozen=True)
class Miss:
    """A step of the game, the move that would have been better, and the points that it would have added."""

    step: Any
    better: Hint
    cost: float


@dataclass(frozen=True)
class Review:
    """`par` is what best play expects from the start, and `lost` what all the moves gave away against it.

    `luck` is the rest of the final score, if enough is known to tell. `misses` has the costliest moves.
    """

    par: float
    lost: float
    luck: float | None
    misses: list[Miss]


def summed_up(par: float, total: int | None, costs: Sequence[tuple[Any, float]], best: Callable[[Any], Hint]) -> Review:
    """`costs` pairs each step with what it gave away. `best` gives the hint for a step."""
    lost = sum(cost for _, cost in costs)
    worst = sorted((pair for pair in costs if pair[1] >= COSTLY), key=lambda pair: -pair[1])[:SHOWN]
    luck = None if total is None else total - par + lost
    return Review(par, lost, luck, [Miss(step, best(step), cost) for step, cost in worst])
