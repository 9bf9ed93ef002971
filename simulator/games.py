"""What the simulator needs of each game: the `GAME` in its folder's `game.py`."""

from collections.abc import Callable
from dataclasses import dataclass

from simulator.players import Players
from simulator.samples import Edition


@dataclass(frozen=True)
class Simulation:
    subjects: tuple[str, ...]  # what a photo of this game may show
    edition: Callable[..., Edition]  # takes a seed, the art, and `detailed=`
    players: Callable[..., Players]  # takes an edition, a seed, a variant of the game, and whether they are skilled
