"""What the simulated players of all games share. They are scripts of what lies on the table from moment to moment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Protocol

import numpy as np

from scoring.fields import Json
from simulator import props
from simulator.scene import Solid, placed

_RESTING_HAND = 0.1  # the chance that a hand stays long enough to be photographed


@dataclass(frozen=True)
class Moment:
    """`pieces` stay the same object until something on the table changes."""

    pieces: Sequence[Solid]
    seconds: float
    hands: Sequence[Solid] = ()


class Players(Protocol):
    """The players of one game, with their copy of it. `scale` is the pixels per mm at which it fills the picture."""

    scale: float
    moves: int  # about how many times the table changes in a game

    @property
    def totals(self) -> list[int]:
        """The true scores, as the table stands."""

    @property
    def given(self) -> Json:
        """What the players would enter on a phone, as `follow --setup` takes it."""

    def play(self) -> Iterator[Moment]:
        """The whole game."""


def reach(rng: Random, pieces: Sequence[Solid], spots: Sequence[np.ndarray]) -> Iterator[Moment]:
    """Hands come in from the table's edge to these spots, and sometimes rest there."""
    seed = rng.random()
    for away, seconds in ((90, 0.2), (0, 1.0 if rng.random() < _RESTING_HAND else 0.2)):
        hands = []
        for spot in spots:
            turn = (np.pi if spot[1] < 0 else 0) + Random(seed).uniform(-0.5, 0.5)
            hands += props.hand(Random(seed), placed(np.array([0.0, away - 12]), spot, turn), turn, 0.8)
        yield Moment(pieces, seconds, hands)
