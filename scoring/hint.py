"""A suggested move: what to do, and why."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from scoring.errors import Phrase
from scoring.fields import Place

OFFERED = 3


class AnyMove(Protocol):
    def to_json(self) -> dict[str, Any]: ...


Move = TypeVar("Move", bound=AnyMove)


@dataclass(frozen=True)
class Explanation:
    """A move in players' words."""

    instruction: Phrase  # says "here", so it goes with a drawing of the move
    reason: Phrase  # one sentence, which starts with "It"
    places: tuple[Place, ...]  # those that the reason speaks of, once the move is made
    places_now: tuple[Place, ...]  # where the same pieces lie before it
    gain: int  # the change in the score, if the game ended straight after
    with_points: bool  # false where the points rest on something that nobody has told us, and only rank the moves

    @property
    def scores_now(self) -> int | None:
        """The gain to show, if it may be quoted."""
        return self.gain if self.with_points else None


@dataclass(frozen=True)
class Hint(Explanation, Generic[Move]):
    """An explained move, with the final score that it expects."""

    move: Move
    expected: float
    comparison: str = ""  # with the other hints

    @classmethod
    def of(cls, move: Move, expected: float, explanation: Explanation, comparison: str = "") -> "Hint[Move]":
        return cls(**vars(explanation), move=move, expected=expected, comparison=comparison)

    @property
    def ends_near(self) -> int | None:
        """The expected final score to show, if it may be quoted."""
        return round(self.expected) if self.with_points else None

    @property
    def why(self) -> str:
        """Gain, reason and comparison as one sentence, for the command line. It is in English only."""
        if not self.with_points:
            return str(self.reason)
        gain = f"Costs {-self.gain}" if self.gain < 0 else f"Scores {self.gain or 'nothing'}"
        sentence = f"{gain} now and {self.reason.removeprefix('It ').removesuffix('.')}"
        return f"{sentence}; {self.comparison}." if self.comparison else f"{sentence}."

    def to_json(self) -> dict[str, Any]:
        return {
            "move": self.move.to_json(),
            "expected": round(self.expected, 2) if self.with_points else None,
            "why": self.why,
            "instruction": self.instruction,
            "reason": self.reason,
            "places": [list(place) for place in self.places],
        }


def _comparison(rank: int, values: Sequence[float], names: Sequence[str]) -> str:
    """The best move is compared with the second, and every other with the best."""
    if len(values) == 1:
        return "nothing else differs from it"
    other = 0 if rank else 1
    gap = round(abs(values[rank] - values[other]), 1)
    if not gap:
        return f"{names[other]} is just as good"
    if rank:
        return f"it gives away about {gap} against {names[other]}"
    return f"the next best, {names[other]}, gives away about {gap}"


def offer_hints(
    rated: Sequence[tuple[Move, float]],
    alike: Callable[[Move, Move], bool],
    name: Callable[[Move], str],
    explain: Callable[[Move], Explanation],
) -> list[Hint[Move]]:
    """The first few of `rated` that are not alike. `name` is how one hint speaks of another."""
    chosen: list[tuple[Move, float]] = []
    for move, expected in rated:
        if len(chosen) < OFFERED and not any(alike(move, other) for other, _ in chosen):
            chosen.append((move, expected))
    values, names = [expected for _, expected in chosen], [name(move) for move, _ in chosen]
    return [
        Hint.of(move, expected, explain(move), _comparison(rank, values, names))
        for rank, (move, expected) in enumerate(chosen)
    ]
