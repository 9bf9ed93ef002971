"""The record of a game of Shake That City: what happened to each board, step by step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from scoring.city.board import CELLS, City
from scoring.city.moves import CityMove
from scoring.fields import Place


class Kind(StrEnum):
    """What a step is. The app works out forced passes; every other step was seen or entered."""

    MOVE = "move"
    FORCED_PASS = "forced pass"
    RELOCATE = "relocate"
    JOIN = "join"  # the board as the app first saw it, in a game already under way
    FIX = "fix"  # tiles that are on the board, though no move explains them


class Fault(StrEnum):
    """How a step breaks the rules."""

    BARRED = "barred"
    PATTERN = "pattern"
    PASS = "pass"


@dataclass(frozen=True)
class Step:
    """Something that happened to one board. `changes` has what it put on which cells, a relocation apart.

    An `accepted` step is one that the players kept though it broke the rules. The fields after that are results,
    and are worked out again when anything earlier is corrected: `taken` is the colour that was barred to the seat,
    and `total` its score afterwards.
    """

    round: int
    seat: int
    kind: Kind
    move: CityMove = CityMove()
    changes: Mapping[Place, str] = field(default_factory=dict)
    accepted: bool = False
    before: City = City()
    after: City = City()
    taken: str | None = None
    total: int = 0
    fault: Fault | None = None

    @property
    def is_turn(self) -> bool:
        """Whether this is the seat's part in its round."""
        return self.kind in (Kind.MOVE, Kind.FORCED_PASS)


def move_step(round_number: int, seat: int, move: CityMove, accepted: bool = False) -> Step:
    """A move, with its results yet to be worked out."""
    changes = dict.fromkeys(move.cells, move.type) if move.type else {}
    return Step(round_number, seat, Kind.MOVE, move, changes, accepted)


def differences(before: Sequence[str], after: Sequence[str]) -> dict[Place, str]:
    """The cells at which two boards differ, with what the second has there."""
    return {(r, c): after[r][c] for r, c in CELLS if before[r][c] != after[r][c]}
