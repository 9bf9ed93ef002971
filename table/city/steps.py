"""The record of a game of Shake That City: what happened to each board, step by step."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from scoring.city.board import CELLS, City
from scoring.city.moves import CityMove
from scoring.fields import Place


class Kind(StrEnum):
    """What a step is."""

    MOVE = "move"  # or a pass that was tapped in
    FORCED_PASS = "forced pass"
    UNSEEN = "unseen"  # a seat's part in a round, of which nothing is known
    RELOCATE = "relocate"
    JOIN = "join"  # the tiles of several rounds, which showed together
    FIX = "fix"  # tiles that are on the board, though no move explains them


class Fault(StrEnum):
    """How a step breaks the rules."""

    BARRED = "barred"
    PATTERN = "pattern"
    PASS = "pass"


@dataclass(frozen=True)
class Step:
    """Something that happened to one board. `changes` has what it put on which cells, a relocation apart."""

    round: int
    seat: int
    kind: Kind
    move: CityMove = CityMove()
    changes: Mapping[Place, str] = field(default_factory=dict)
    before: City = City()
    after: City = City()
    taken: str | None = None  # the colour that was barred to the seat
    total: int | None = 0  # the seat's score afterwards
    fault: Fault | None = None
    showed: float = field(default=-math.inf, compare=False)  # when its tiles showed; only the tracker has this

    @property
    def is_turn(self) -> bool:
        """Whether this is the seat's part in its round."""
        return self.kind in (Kind.MOVE, Kind.FORCED_PASS, Kind.UNSEEN)


def differences(before: Sequence[str], after: Sequence[str]) -> dict[Place, str]:
    """The cells at which two boards differ, with what the second has there."""
    return {(r, c): after[r][c] for r, c in CELLS if before[r][c] != after[r][c]}
