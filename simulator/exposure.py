"""What the room's light, the lens and the sensor do to a clean drawing."""

import math
from random import Random

import cv2
import numpy as np

from simulator import paint
from simulator.scene import Lamp

FLASH = Lamp(cast=(0.03, 0.03), shadow=0.1, softness=0.02, crevices=0.03)  # beside the lens, so no shadow shows
_COARSE = 48


def random_lamp(rng: Random) -> Lamp:
    angle = rng.uniform(0, math.tau)
    reach = rng.uniform(0.15, 1.35)
    cast = reach * math.cos(angle), reach * math.sin(angle)
    return Lamp(cast, rng.uniform(0.15, 0.75), rng.uniform(0.02, 0.3), rng.uniform(0.1, 0.45))


def light(rng: Random, picture: np.ndarray, harsh: float) -> np.ndarray:
    """Colour cast, falloff, shadows, glare and auto-exposure. `harsh` runs from 0 to about 1."""
    y, x = np.mgrid[-1 : 1 : _COARSE * 1j, -1 : 1 : _COARSE * 1j].astype(np.float32)
    slope = 0.05 + 0.13 * harsh
    gain = np.exp(rng.gauss(0, slope) * x + rng.gauss(0, slope) * y)
    gain *= 1 - rng.uniform(0, 0.2) * (x * x + y * y)
    if rng.random() < 0.45 * harsh:
        edge = paint.noise(rng, _COARSE, _COARSE, 3, 3) * rng.uniform(2, 14) - 2
        gain *= 1 - rng.uniform(0.15, 0.5) / (1 + np.exp(-edge))
    glare = np.zeros_like(gain) + rng.uniform(0, 14)
    if rng.random() < 0.1 + 0.45 * harsh:
        away = (x - rng.uniform(-0.9, 0.9)) ** 2 + (y - rng.uniform(-0.9, 0.9)) ** 2
        glare += rng.uniform(20, 70 + 80 * harsh) * np.exp(-away / rng.uniform(0.15, 0.9) ** 2)
    warmth = rng.gauss(0.02, 0.04 + 0.12 * harsh)
    tint = rng.gauss(0, 0.015 + 0.035 * harsh)
    if rng.random() < 0.06 * harsh:  # coloured lamps that the camera cannot balance
        warmth *= 2.2
    cast = np.exp([-warmth, tint, 0.8 * warmth])
    metered = (135 / max(paint.lightness(cv2.mean(picture)), 30)) ** rng.uniform(0.1, 0.8)
    level = metered * math.exp(rng.gauss(-0.03, 0.08 + 0.12 * harsh)) / gain.mean()
    # Light adds before the camera's gamma, so glare lifts dark things most.
    if rng.random() < 0.15 * harsh:
        level *= rng.uniform(0.55, 0.85)
    gains = np.square(gain[..., None] * cast * level).astype(np.float32)
    veil = np.square(glare[..., None] * cast).astype(np.float32)
    size = picture.shape[1::-1]
    linear = cv2.multiply(picture, picture, dtype=cv2.CV_32F)
    linear *= cv2.resize(gains, size)
    linear += cv2.resize(veil, size)
    if rng.random() < 0.45 * harsh:  # linen-finish card breaks a lamp's reflection up into sparkles
        speckle = paint.noise(rng, size[0], size[1], *size) * rng.uniform(0.08, 0.4)
        speckle *= np.clip(0.8 + 0.5 * paint.noise(rng, size[0], size[1], 3, 3), 0.1, 1.2)
        linear *= cv2.merge([cv2.exp(speckle)] * 3)
    return cv2.convertScaleAbs(cv2.sqrt(linear))


def sensor(rng: Random, picture: np.ndarray, harsh: float, blur: float) -> np.ndarray:
    """Focus, shake, saturation and grain. `blur` is the widest blur, in pixels."""
    picture = cv2.GaussianBlur(picture, (0, 0), 0.4 + blur * rng.random() ** 2)
    if rng.random() < 0.2 * harsh:
        streak = np.zeros((7, 7), np.float32)
        reach = min(3, max(1, round(1.5 * blur)))
        dx = rng.randint(-reach, reach)
        dy = rng.randint(-reach, reach)
        cv2.line(streak, (3 - dx, 3 - dy), (3 + dx, 3 + dy), (1.0,))
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    vivid = rng.uniform(0.85 - 0.15 * harsh, 1.2)
    picture = cv2.transform(picture, vivid * np.eye(3) + (1 - vivid) / 3)
    return grain(rng, picture, 1 + rng.random() ** 2 * (3 + 14 * harsh))


def grain(rng: Random, picture: np.ndarray, strength: float) -> np.ndarray:
    height, width = picture.shape[:2]
    speckle = cv2.merge([paint.noise(rng, width, height, width, height) for _ in range(3)])
    return cv2.addWeighted(picture, 1, speckle, strength, 0, dtype=cv2.CV_8U)


def barrel(points: np.ndarray, size: tuple[int, int], bulge: float) -> np.ndarray:
    """Where a lens with radial distortion `bulge` takes each output pixel from."""
    centre = np.array(size) / 2
    spokes = points - centre
    return centre + spokes * (1 + bulge * (spokes**2).sum(-1, keepdims=True) / (centre @ centre))


def distort(picture: np.ndarray, bulge: float) -> np.ndarray:
    height, width = picture.shape[:2]
    steps = (np.arange(width // 4) + 0.5) * 4 - 0.5, (np.arange(height // 4) + 0.5) * 4 - 0.5
    coarse = barrel(np.dstack(np.meshgrid(*steps)), (width, height), bulge).astype(np.float32)
    source = cv2.resize(coarse, (width, height))
    return cv2.remap(picture, source[..., 0], source[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def jpeg(picture: np.ndarray, quality: int = 88) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
