"""Lines of scores, scaled for the `chart` macro of `play/parts.html`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

WIDTH, HEIGHT = 280, 80  # in the drawing's units
_ROUND_TO = 10  # points
_MOST_GAPS = 3  # between the marked scores


@dataclass(frozen=True)
class Chart:
    """`lines` has each name with its points, as x and y. `ticks` has each marked score with its y."""

    lines: list[tuple[str, list[tuple[float, float]]]]
    ticks: list[tuple[int, float]]


def chart(series: Sequence[tuple[str, Sequence[int]]]) -> Chart | None:
    """None unless some series has two scores to join."""
    steps = max((len(line) - 1 for _, line in series), default=0)
    if steps < 1:
        return None
    scores = [score for _, line in series for score in line]
    low, high = min(0, *scores) // _ROUND_TO * _ROUND_TO, (max(0, *scores) // _ROUND_TO + 1) * _ROUND_TO
    gap = _ROUND_TO * math.ceil((high - low) / _ROUND_TO / _MOST_GAPS)

    def height(score: int) -> float:
        return round(HEIGHT * (high - score) / (high - low), 1)

    def points(line: Sequence[int]) -> list[tuple[float, float]]:
        return [(round(WIDTH * step / steps, 1), height(score)) for step, score in enumerate(line)]

    ticks = [(tick, height(tick)) for tick in range(low, high + 1, gap)]
    return Chart([(name, points(line)) for name, line in series], ticks)
