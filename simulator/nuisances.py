"""What spoils a photo taken at a kitchen table: a phone's shadow, a flickering lamp, a screen, a card's sleeve."""

import math
from collections.abc import Callable
from random import Random

import cv2
import numpy as np

from simulator import paint
from simulator.scene import SQUARE, placed


def _lit(picture: np.ndarray, mask: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """The picture times `gains` for blue, green and red, as far as `mask` is 1."""
    return cv2.multiply(picture, cv2.merge([1 + mask * float(gain - 1) for gain in gains]), dtype=cv2.CV_8U)


def _along(picture: np.ndarray, angle: float) -> np.ndarray:
    """Each pixel's distance in one direction, as a share of the picture's longer side."""
    height, width = picture.shape[:2]
    across = np.arange(width, dtype=np.float32) * math.cos(angle)
    down = np.arange(height, dtype=np.float32)[:, None] * math.sin(angle)
    return np.asarray((across + down) / max(height, width))


def shadow(rng: Random, picture: np.ndarray) -> np.ndarray:
    """The hard shadow of a phone, and of the arm that holds it."""
    size = np.array(picture.shape[1::-1])
    turn = rng.uniform(0, math.tau)
    width = rng.uniform(0.12, 0.5) * size.min()
    corner = size * (rng.uniform(0.3, 0.7), rng.uniform(0.3, 0.7))
    phone = (SQUARE + (rng.uniform(-0.5, 0.5), 0.4)) * (width, 2 * width)
    arm = (SQUARE + (rng.uniform(-0.4, 0.4), 0.5)) * (width * rng.uniform(0.8, 4), size.max()) + (0, 1.3 * width)
    mask = np.zeros(picture.shape[:2], np.float32)
    for shape in (phone, arm):
        cv2.fillPoly(mask, [placed(shape, corner, turn).astype(np.int32)], (1.0,))
    edge = 1 + 2 * round(size.max() * rng.uniform(0.001, 0.012))
    blueness = rng.uniform(-0.05, 0.2)
    gains = rng.uniform(0.22, 0.6) * np.exp([blueness, 0, -blueness])
    return _lit(picture, cv2.blur(mask, (edge, edge)), gains)


def bands(rng: Random, picture: np.ndarray) -> np.ndarray:
    """The dark bands that a flickering lamp leaves on a rolling shutter."""
    phase = _along(picture, rng.choice([0, math.pi / 2])) * rng.uniform(3, 14) + rng.random()
    mask = (0.5 + 0.5 * np.sin(phase * math.tau)) ** rng.uniform(0.7, 2.5)
    return _lit(picture, mask, np.full(3, rng.uniform(0.25, 0.7)))


def ripples(rng: Random, picture: np.ndarray) -> np.ndarray:
    """The coloured ripples and weak blacks of a photographed screen."""
    height, width = picture.shape[:2]
    phase = _along(picture, rng.uniform(0, math.pi)) * rng.uniform(15, 80)
    phase += paint.noise(rng, width, height, 3, 3) * rng.uniform(0.2, 2)
    strength = rng.uniform(0.04, 0.17)
    apart = rng.choice([rng.uniform(0, 2.1), 2.1])
    gains = cv2.merge([1 + strength * np.sin(phase * math.tau + channel * apart) for channel in range(3)])
    lift = rng.uniform(0, 45)
    return cv2.multiply(cv2.convertScaleAbs(picture, alpha=1 - lift / 220, beta=lift), gains, dtype=cv2.CV_8U)


def glints(rng: Random, picture: np.ndarray) -> np.ndarray:
    """Streaks of a lamp's reflection, as on cards in sleeves."""
    height, width = picture.shape[:2]
    mask = np.zeros((height, width), np.uint8)
    angle = rng.uniform(0, 180)
    for _ in range(rng.randint(2, 9)):
        centre = rng.uniform(0.15, 0.85) * width, rng.uniform(0.15, 0.85) * height
        axes = rng.uniform(0.04, 0.16) * width, rng.uniform(0.008, 0.045) * width
        cv2.ellipse(mask, (centre, axes, angle + rng.gauss(0, 15)), (rng.uniform(90, 240),), -1)
    edge = 3 + 2 * round(width * rng.uniform(0.002, 0.012))
    shiny = picture.copy()
    paint.blend(shiny, paint.sheet(width, height, paint.WHITE), cv2.blur(mask, (edge, edge)))
    return shiny


ALL: dict[str, Callable[[Random, np.ndarray], np.ndarray]] = {
    "shadow": shadow,
    "bands": bands,
    "ripples": ripples,
    "glints": glints,
}
