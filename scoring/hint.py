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
    best: float  # what the best move expects
    rivalled: bool  # whether a different move is as good as the best

    @property
    def behind(self) -> int:
        """Whole points behind the best. The search cannot tell finer differences, so equal values are ties."""
        return round(self.best - self.expected)

    @property
    def ends_near(self) -> int | None:
        """The expected final score to show, if it may be quoted. Moves that tie show the same."""
        return round(self.best) - self.behind if self.with_points else None

    @property
    def standing(self) -> Phrase:
        """How it compares with the best move."""
        if not self.behind:
            return Phrase("Tied for the best") if self.rivalled else Phrase("The best move")
        if not self.with_points:
            return Phrase("Behind the best")
        if self.behind == 1:
            return Phrase("About 1 point behind the best")
        return Phrase("About {points} points behind the best", points=self.behind)

    @property
    def why(self) -> str:
        """Gain, reason and standing as one sentence, for the command line. It is in English only."""
        reason = self.reason.removesuffix(".")
        if self.with_points:
            gain = f"Costs {-self.gain}" if self.gain < 0 else f"Scores {self.gain or 'nothing'}"
            reason = f"{gain} now; it {reason.removeprefix('It ')}"
        return f"{reason}; {self.standing.lower()}."

    def to_json(self) -> dict[str, Any]:
        return {
            "move": self.move.to_json(),
            "scores_now": self.scores_now,
            "expected": round(self.expected, 2) if self.with_points else None,
            "ends_near": self.ends_near,
            "standing": self.standing,
            "why": self.why,
            "instruction": self.instruction,
            "reason": self.reason,
            "places": [list(place) for place in self.places],
        }


Rated = Sequence[tuple[Move, float]]  # moves with their expected final scores, best first
Alike = Callable[[Move, Move], bool]  # whether two moves are too much the same for both to be offered


def judged(rated: Rated[Move], alike: Alike[Move], move: Move, explanation: Explanation) -> Hint[Move]:
    """One of the rated moves, set against the best."""
    first, best = rated[0]
    tied = [other for other, expected in rated if round(best - expected) == 0]
    rivalled = move != first or any(not alike(first, other) for other in tied)
    return Hint(**vars(explanation), move=move, expected=dict(rated)[move], best=best, rivalled=rivalled)


def offer_hints(rated: Rated[Move], alike: Alike[Move], explain: Callable[[Move], Explanation]) -> list[Hint[Move]]:
    """The first few of `rated` that are not alike."""
    chosen: list[Move] = []
    for move, _ in rated:
        if len(chosen) < OFFERED and not any(alike(move, other) for other in chosen):
            chosen.append(move)
    return [judged(rated, alike, move, explain(move)) for move in chosen]
