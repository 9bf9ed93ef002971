"""The demo: a camera over a table at which simulated players play, and never wait for anybody."""

import itertools
import queue
from collections.abc import Iterator
from random import Random

import numpy as np

from device.camera import FRAMES_PER_SECOND
from scoring.games import NAMES, parts_in
from simulator.table import SimulatedTable

# Seeds that are kept out of training.
EDITION, ROOM = 1_000_906, 6
_VARIANT = 2  # three seats, or level 2
_BARE_SECONDS = 2  # long enough for the watcher to see that the table was cleared


class Demo:
    """A `Camera`. The watcher sees only its pictures, and starts each game as it would a real one."""

    def __init__(self, seed: int = 1) -> None:
        self._rng = Random(seed)
        self._wanted: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._frames = self._game(NAMES[0])

    def start(self, game: str) -> None:
        """Clears the table, and lays out this game. Safe from any thread."""
        self._wanted.put(game)

    def _game(self, name: str) -> Iterator[np.ndarray]:
        """The bare table, the whole game, and then its last picture for good."""
        game = parts_in("simulator")[name]
        players = game.players(game.edition(EDITION, detailed=True), self._rng.getrandbits(32), _VARIANT, skilled=True)
        table = SimulatedTable(players, ROOM)
        yield from [frame := table.still()] * (_BARE_SECONDS * FRAMES_PER_SECOND)
        for frame in table.frames():
            yield frame
        yield from itertools.repeat(frame)

    def open(self) -> None:
        """Always there."""

    def meter(self) -> None:
        """Always settled."""

    def capture(self) -> np.ndarray:
        while not self._wanted.empty():
            self._frames = self._game(self._wanted.get())
        return next(self._frames)

    def close(self) -> None:
        """Holds nothing."""
