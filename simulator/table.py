"""A simulated camera over a simulated table. Only pixels come out of it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from device.camera import FRAMES_PER_SECOND
from simulator import exposure
from simulator.players import Players
from simulator.scene import Renderer, Solid, Viewpoint
from simulator.surfaces import surface

SIZE = (1280, 960)
_GRAIN, _GRAIN_SHIFTS = 2.5, 64
_CHANGES_OF_LIGHT = 3
_GLARE, _GLARE_RADIUS = 70, 0.13  # of 255 at its middle; and as a share of the picture's width


class SimulatedTable:
    """The light changes now and then, and the camera is bumped once. A `harsh` room has worse light, and glare."""

    def __init__(self, players: Players, seed: int, harsh: bool = False) -> None:
        rng = self._rng = Random(f"table {seed}")
        self._players, self._harsh = players, harsh
        tilt, bearing, roll = rng.uniform(0, 0.1), rng.uniform(0, math.tau), rng.uniform(-0.03, 0.03)
        self._view = Viewpoint(SIZE, (0, 0), players.scale, 1500 / players.scale, tilt, bearing, roll)
        self._surface, self._lamp = surface(rng, busy=False), exposure.random_lamp(rng)
        self._grain = exposure.grain(rng, np.full((SIZE[1] + _GRAIN_SHIFTS, SIZE[0], 3), 128, np.uint8), _GRAIN)
        self._bare = self._bare_table()
        self._gain, self._veil = self._new_light()

    def _bare_table(self) -> np.ndarray:
        return Renderer(self._view, self._lamp).table(self._surface, 1400 / self._players.scale, 0.3, (0, 0))

    def _new_light(self) -> tuple[np.ndarray, np.ndarray]:
        """The light as a gain (128 is none) and a veil, which stay the same whatever lies on the table."""
        seed, (width, height) = self._rng.random(), SIZE
        grey = np.full((height // 8, width // 8, 3), 128, np.uint8)
        gain = cv2.GaussianBlur(exposure.light(Random(seed), grey, 0.35 if self._harsh else 0.1), (0, 0), 1.5)
        y, x = np.mgrid[: height // 8, : width // 8] * 8 / width
        away = np.hypot(x - self._rng.uniform(0.15, 0.85), y - self._rng.uniform(0.1, 0.65)) / _GLARE_RADIUS
        veil = (self._harsh * _GLARE * np.exp(-(away**2))).astype(np.uint8)
        return cv2.resize(gain, SIZE), cv2.resize(cv2.merge([veil] * 3), SIZE)

    def _bump(self) -> None:
        angle, reach = self._rng.uniform(0, math.tau), self._rng.uniform(15, 32) / self._players.scale
        target = reach * math.cos(angle), reach * math.sin(angle)
        self._view = replace(self._view, target=target, roll=self._rng.uniform(-0.045, 0.045))
        self._bare = self._bare_table()

    def _lit(self, pieces: Sequence[Solid]) -> np.ndarray:
        picture = cv2.multiply(Renderer(self._view, self._lamp).draw(self._bare, pieces), self._gain, scale=1 / 128)
        glare = cv2.multiply(255 - picture, self._veil, scale=1 / 255)
        return cv2.GaussianBlur(cv2.add(picture, glare), (3, 3), 0.6)

    def _grainy(self, picture: np.ndarray) -> np.ndarray:
        return cv2.addWeighted(picture, 1, self._grain[self._rng.randrange(_GRAIN_SHIFTS) :][: SIZE[1]], 1, -128)

    def still(self, pieces: Sequence[Solid] = ()) -> np.ndarray:
        """One picture of these pieces on this table."""
        return self._grainy(self._lit(pieces))

    def frames(self) -> Iterator[np.ndarray]:
        """The whole game, at a live camera's rate. A picture is drawn only when something has changed."""
        pieces, changes, moves = None, 0, self._players.moves
        bump, lights = self._rng.randint(3, moves // 2), self._rng.sample(range(2, moves), _CHANGES_OF_LIGHT)
        for moment in self._players.play():
            if moment.pieces is not pieces:
                changes += 1
                if changes == bump:
                    self._bump()
                if changes in lights:
                    self._gain, self._veil = self._new_light()
                pieces, picture = moment.pieces, self._lit(moment.pieces)
            shown = Renderer(self._view, self._lamp).draw(picture, moment.hands) if moment.hands else picture
            yield from [self._grainy(shown)] * round(moment.seconds * FRAMES_PER_SECOND)
