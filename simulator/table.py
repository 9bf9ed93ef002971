"""A simulated camera over a simulated table. Only pixels come out of it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from device.camera import FRAMES_PER_SECOND
from simulator import exposure
from simulator.players import CityPlayers, PierPlayer
from simulator.scene import Renderer, Solid, Viewpoint
from simulator.surfaces import surface

SIZE = (1280, 960)
_HARSH = 0.25
_GRAIN = 2.5
_CHANGES_OF_LIGHT = 3


class SimulatedTable:
    """Each capture is a fifth of a second later. The light changes now and then, and the camera is bumped once.

    The players do nothing new while `waiting` says so, as people stop to answer a question.
    """

    def __init__(
        self, players: CityPlayers | PierPlayer, seed: int, waiting: Callable[[], bool] = lambda: False
    ) -> None:
        rng = self._rng = Random(f"table {seed}")
        self._players, self._waiting, self.finished = players, waiting, False
        self._view = Viewpoint(
            SIZE,
            (0, 0),
            players.scale,
            1500 / players.scale,
            rng.uniform(0, 0.1),
            rng.uniform(0, math.tau),
            rng.uniform(-0.03, 0.03),
        )
        self._surface, self._lamp, self._light = surface(rng, busy=False), exposure.random_lamp(rng), rng.random()
        self._grain = exposure.grain(rng, np.full((SIZE[1] + 64, SIZE[0], 3), 128, np.uint8), _GRAIN)
        self._frames = self._script()

    def open(self) -> None:
        """Always there."""

    def meter(self) -> None:
        """Always settled."""

    def close(self) -> None:
        """Holds nothing."""

    def capture(self) -> np.ndarray:
        return self._grainy(next(self._frames))

    def still(self) -> np.ndarray:
        """The table as it lies now, without the game moving on."""
        return self._grainy(self._drawn(self._players.pieces()))

    def _grainy(self, picture: np.ndarray) -> np.ndarray:
        return cv2.addWeighted(picture, 1, self._grain[self._rng.randrange(64) :][: SIZE[1]], 1, -128)

    def _drawn(self, pieces: Sequence[Solid]) -> np.ndarray:
        renderer = Renderer(self._view, self._lamp)
        picture = renderer.draw(renderer.table(self._surface, 1400 / self._players.scale, 0.3, (0, 0)), pieces)
        return cv2.GaussianBlur(exposure.light(Random(self._light), picture, _HARSH), (0, 0), 0.6)

    def _bump(self) -> None:
        angle, reach = self._rng.uniform(0, math.tau), self._rng.uniform(15, 32) / self._players.scale
        target = reach * math.cos(angle), reach * math.sin(angle)
        self._view = replace(self._view, target=target, roll=self._rng.uniform(-0.045, 0.045))

    def _script(self) -> Iterator[np.ndarray]:
        rng, pieces, changes = self._rng, None, 0
        bump, lights = (
            rng.randint(3, 7),
            rng.sample(range(2, 12 if isinstance(self._players, PierPlayer) else 50), _CHANGES_OF_LIGHT),
        )
        for moment in self._players.play():
            if moment.pieces is not pieces:
                changes += 1
                if changes == bump:
                    self._bump()
                if changes in lights:
                    self._light = rng.random()
                pieces, picture = moment.pieces, self._drawn(moment.pieces)
            shown = Renderer(self._view, self._lamp).draw(picture, moment.hands) if moment.hands else picture
            yield from [shown] * round(moment.seconds * FRAMES_PER_SECOND)
            while not moment.hands and self._waiting():
                yield picture
        self.finished = True
        while True:
            yield picture
