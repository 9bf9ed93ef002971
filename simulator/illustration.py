"""What an illustrator does to pictures: tints, textures, outlines, frames and badges.

Sprites are BGRA. Places and sizes are shares of the picture, as in `paint`.
"""

import math
from collections.abc import Callable
from random import Random

import cv2
import numpy as np

from simulator import paint
from simulator.paint import Colour


def textured(rng: Random, width: int, height: int, colour: Colour, strength: float) -> np.ndarray:
    """A painted surface, with broad washes and a fine grain."""
    washes = paint.noise(rng, width, height, rng.randint(3, 7), rng.randint(3, 7))
    bumps = rng.choice([12, 24, 48])
    grain = paint.noise(rng, width, height, bumps, bumps)
    return paint.shaded(paint.sheet(width, height, colour), 1 + strength * (0.7 * washes + 0.6 * grain))


def landscape(rng: Random, width: int, height: int) -> np.ndarray:
    """A painted view that fills a card: a sky, and ranges of hills or waves before it."""
    picture = textured(rng, width, height, paint.pick(rng, rng.choice(["sky", "sky", "cream", "any"])), 0.08)
    ground = paint.pick(rng, rng.choice(["lawn", "sand", "brown", "teal", "grey", "any"]))
    rows = np.linspace(0, 1, height, dtype=np.float32)[:, None]
    for level in sorted(rng.uniform(0, 0.9) for _ in range(rng.randint(2, 5))):
        ridge = level + sum(paint.noise(rng, width, 1, n, 2) * rng.uniform(0, 0.3) / n for n in (3, 9, 27))
        colour = paint.mix(ground, paint.pick(rng, rng.choice(["black", "white", "any"])), rng.uniform(0, 0.6))
        land = textured(rng, width, height, colour, rng.uniform(0.04, 0.2))
        paint.blend(picture, land, np.clip((rows - ridge) * rng.uniform(2000, 20000), 0, 255))
    strokes = paint.noise(rng, width, height, rng.randint(10, 50), rng.randint(30, 90))
    return paint.shaded(picture, 1 + rng.uniform(0.02, 0.14) * strokes * rows)


def tinted(picture: np.ndarray, colour: Colour, contrast: float = 1, share: float = 1) -> np.ndarray:
    """A picture or sprite redrawn in shades of one colour. `share` is how much of its own colour it loses."""
    colours = np.ascontiguousarray(picture[..., :3])
    grey = cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY)
    middle = cv2.mean(grey, np.ascontiguousarray(picture[..., 3]) if picture.shape[2] == 4 else None)[0]
    away = (np.arange(256) - middle)[:, None] * contrast / 200
    ink = np.array(colour)
    shades = np.where(away < 0, ink * (1 + away * 1.3), ink + (255 - ink) * away)
    table = np.clip(shades, 0, 255).astype(np.uint8)[None]
    result = picture.copy()
    result[..., :3] = cv2.addWeighted(cv2.LUT(cv2.merge([grey] * 3), table), share, colours, 1 - share, 0)
    return result


def weathered(rng: Random, sprite: np.ndarray) -> np.ndarray:
    """Flat clip art with the shading and the fur or brickwork of a painting or a photograph."""
    height, width = sprite.shape[:2]
    shade = paint.noise(rng, width, height, 4, 4) * rng.uniform(0.05, 0.22)
    grain = paint.noise(rng, width, height, rng.randint(10, 45), rng.randint(10, 45)) * rng.uniform(0.04, 0.2)
    result = sprite.copy()
    result[..., :3] = paint.shaded(np.ascontiguousarray(sprite[..., :3]), 0.95 + shade + grain)
    return result


def outlined(sprite: np.ndarray, colour: Colour, width: int = 2) -> np.ndarray:
    """The sprite with a line round it; it grows by `width` pixels on each side."""
    padded = cv2.copyMakeBorder(sprite, width, width, width, width, cv2.BORDER_CONSTANT)
    alpha = np.ascontiguousarray(padded[..., 3])
    result = paint.sheet(alpha.shape[1], alpha.shape[0], colour)
    paint.blend(result, padded[..., :3], alpha)
    pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * width + 1,) * 2)
    return np.dstack([result, cv2.dilate(alpha, pen)])


def place(picture: np.ndarray, sprite: np.ndarray, x: float, y: float, size: float) -> None:
    """Centres a sprite at (x, y), undistorted, with its longer side `size` of the picture's shorter one."""
    paint.stamp(picture, sprite, x, y, size * min(1, sprite.shape[0] / sprite.shape[1]), widest=9)


def scatter(
    rng: Random, picture: np.ndarray, sprite: Callable[[], np.ndarray], count: int, sizes: tuple[float, float]
) -> None:
    for _ in range(count):
        place(picture, sprite(), rng.uniform(0.08, 0.92), rng.uniform(0.08, 0.92), rng.uniform(*sizes))


def frame(picture: np.ndarray, colour: Colour, width: float, inset: float = 0) -> None:
    near = inset + width
    far = 1 - inset
    paint.box(picture, (inset, inset, far, near), colour)
    paint.box(picture, (inset, inset, near, far), colour)
    paint.box(picture, (inset, 1 - near, far, far), colour)
    paint.box(picture, (1 - near, inset, far, far), colour)


def awning(picture: np.ndarray, colours: tuple[Colour, Colour], depth: float, stripes: int, scalloped: bool) -> None:
    """Stripes along the top edge."""
    for n in range(stripes):
        paint.box(picture, (n / stripes, 0, (n + 1) / stripes, depth), colours[n % 2])
        if scalloped:
            paint.disc(picture, (n + 0.5) / stripes, depth, 0.5 / stripes, colours[n % 2])


BADGES = ("disc", "square", "diamond", "hexagon", "star")


def badge(picture: np.ndarray, shape: str, x: float, y: float, radius: float, colour: Colour) -> None:
    """One of BADGES, large enough to hold a disc of about `radius`."""
    corners, start, reach = {
        "disc": (24, 0, 1),
        "square": (4, math.pi / 4, 1.3),
        "diamond": (4, 0, 1.3),
        "hexagon": (6, 0, 1.1),
        "star": (16, 0, 1.25),
    }[shape]
    angles = start + np.arange(corners) * math.tau / corners
    radii = np.full(corners, radius * reach)
    if shape == "star":
        radii[::2] *= 0.75
    to_shares = min(picture.shape[:2]) / np.array(picture.shape[1::-1])
    spokes = np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None]
    paint.polygon(picture, spokes * to_shares + (x, y), colour)
