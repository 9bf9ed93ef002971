"""Table tops: plain, wood, felt, cloth, stone and worse."""

from random import Random

import cv2
import numpy as np

from simulator import paint

SIZE = 640


def _plain(rng: Random) -> np.ndarray:
    colour = paint.pick(rng, rng.choice(["cream", "grey", "white", "black", "any", "green", "blue"]))
    picture = paint.mottled(rng, paint.sheet(SIZE, SIZE, colour), rng.uniform(0, 0.04), 8)
    return paint.mottled(rng, picture, rng.uniform(0, 0.07), rng.choice([90, 200, 400]))


def _wood(rng: Random) -> np.ndarray:
    colour = paint.mix(paint.pick(rng, "brown"), paint.pick(rng, "orange"), rng.uniform(0, 0.4))
    colour = paint.mix(colour, paint.BLACK, rng.choice([0, 0, 0.3, 0.6]))
    grain = paint.noise(rng, SIZE, SIZE, rng.randint(3, 10), rng.randint(20, 90))
    grain += paint.noise(rng, SIZE, SIZE, rng.randint(8, 40), rng.randint(120, 400))
    if rng.random() < 0.4:  # planed smooth, and as pale or as red as skin
        colour = paint.mix(colour, paint.pick(rng, rng.choice(["skin", "cream", "orange", "red"])), rng.uniform(0, 0.7))
        grain = cv2.GaussianBlur(grain, (0, 0), rng.uniform(0.5, 3)) * 1.5
    elif rng.random() < 0.4:
        grain[:: rng.randint(50, 200)] -= 9
    return paint.shaded(paint.sheet(SIZE, SIZE, colour), 1 + rng.uniform(0.02, 0.09) * grain)


def _checked(rng: Random) -> np.ndarray:
    bands = np.arange(SIZE) // rng.choice([rng.randint(8, 40), rng.randint(8, 90)]) % 2
    across = bands[None, :]
    down = bands[:, None]
    gingham = across + down
    pattern = rng.choice([gingham, gingham, gingham, 2 * (across ^ down), 2 * across + 0 * down])
    pale = paint.pick(rng, rng.choice(["white", "cream"]))
    dye = paint.pick(rng, rng.choice(["red", "blue", "green", "any"]))
    strength = rng.uniform(0.15, 0.5)
    shades = np.array([paint.mix(pale, dye, strength * n) for n in range(3)], np.uint8)
    return paint.mottled(rng, shades[pattern], rng.uniform(0, 0.06), 300)


def bold_cloth(rng: Random) -> np.ndarray:
    """Checks in a strong dye, up to a card wide and more."""
    bands = np.arange(SIZE) // (SIZE // (2 * rng.choice([2, 3, 4, 4, 5, 5, 6, 8, 10, 16, 20]))) % 2
    across = bands[None, :]
    down = bands[:, None]
    pattern = across + down if rng.random() < 0.75 else 2 * (across ^ down)
    pale = paint.mix(paint.pick(rng, rng.choice(["white", "cream"])), paint.BLACK, rng.uniform(0, 0.2))
    dye = paint.pick(rng, rng.choice(["red", "red", "red", "blue", "blue", "green", "any"]))
    shades = np.array([pale, paint.mix(pale, dye, rng.uniform(0.4, 0.65)), dye], np.uint8)
    return paint.mottled(rng, shades[pattern], rng.uniform(0, 0.05), 300)


def _tiled(rng: Random) -> np.ndarray:
    picture = _plain(rng)
    pitch = rng.randint(18, 110)
    joint = rng.randint(1, 5)
    lines = np.arange(SIZE) % pitch < joint
    picture[lines] = picture[:, lines] = paint.pick(rng, rng.choice(["black", "white", "brown"]))
    return picture


def _stone(rng: Random) -> np.ndarray:
    field = sum(paint.noise(rng, SIZE, SIZE, n, n) * 6 / n**0.9 for n in (6, 20, 70, 200))
    veins = np.exp(-np.abs(field) * rng.uniform(1, 8)) * rng.uniform(60, 255)
    picture = _plain(rng)
    paint.blend(picture, paint.sheet(SIZE, SIZE, paint.pick(rng, "any")), veins)
    return paint.mottled(rng, picture, rng.uniform(0, 0.25), rng.randint(20, 150))


def _littered(rng: Random) -> np.ndarray:
    picture = _plain(rng)
    base = paint.pick(rng, "any")
    for _ in range(rng.randint(10, 160)):
        colour = paint.mix(base, paint.pick(rng, rng.choice(["any", "black", "white"])), 0.75)
        x = rng.random()
        y = rng.random()
        size = rng.uniform(0.005, 0.1)
        if rng.random() < 0.4:
            paint.disc(picture, x, y, size / 3, colour)
        elif rng.random() < 0.5:
            paint.box(picture, (x, y, x + size * rng.uniform(0.1, 4), y + size), colour)
        else:
            start, end = ((rng.randrange(SIZE), rng.randrange(SIZE)) for _ in range(2))
            cv2.line(picture, start, end, colour, rng.randint(1, 12), cv2.LINE_AA)
    return picture


def surface(rng: Random, busy: bool) -> np.ndarray:
    """A square of table top."""
    kinds = [_plain, _wood] + busy * [_wood, _checked, _checked, _tiled, _stone, _littered]
    return rng.choice(kinds)(rng)
