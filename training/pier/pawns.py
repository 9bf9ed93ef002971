"""Paints inspectors on to bare cards while training, which gives far more of them than the scenes hold."""

import math
from random import Random

import cv2
import numpy as np

from simulator import paint, props
from simulator.pier.edition import PAWN_COLOURS
from simulator.scene import SQUARE, placed

_SUBPIXEL_BITS = 4
_CAMOUFLAGED_SHARE = 0.1  # of photos, whose pawns have nearly the colour of the picture under them
_SLICES = 6  # from a pawn's foot to its top


def _mask(outlines: list[np.ndarray], side: int, blur: float) -> np.ndarray:
    mask = np.zeros((side, side), np.uint8)
    for outline in outlines:
        cv2.fillPoly(mask, [(outline * 2**_SUBPIXEL_BITS).astype(np.int32)], (255,), cv2.LINE_AA, _SUBPIXEL_BITS)
    return np.asarray(cv2.GaussianBlur(mask, (0, 0), blur)[..., None] / np.float32(255))


def painted(rng: Random, style: Random, patch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The card with a pawn on it; and where that is, from the centre, as a share of the patch.

    `style` chooses the colour, the size and the light, which all pawns of a photo share.
    """
    side = len(patch)
    colour = np.array(paint.pick(style, style.choice([*PAWN_COLOURS, "red", "red"])), np.float32)
    colour *= min(1, float(np.percentile(patch[::4, ::4], 97)) / 230) * style.uniform(0.6, 1.05)
    if style.random() < _CAMOUFLAGED_SHARE:
        colour += (np.median(patch[side // 3 : -side // 3, side // 3 : -side // 3], axis=(0, 1)) - colour) * 0.8
    width = side * style.uniform(0.17, 0.38)
    blur = style.uniform(0.45, 1)
    cast = np.array([style.gauss(0, 0.3), style.gauss(0, 0.3)]) * width
    shadow = style.choice([0, style.uniform(0.1, 0.6), style.uniform(0.1, 0.6)])
    figure = style.choice([props.meeple, props.meeple, props.pawn_shape])(style) * width
    turn = rng.uniform(0, math.tau)
    foot = (np.clip([rng.gauss(0, 0.13), rng.gauss(0, 0.13)], -0.28, 0.28) + 0.5) * side
    lean = np.array([rng.gauss(0, 0.2), rng.gauss(0, 0.2)]) * width
    # Seen from above, an upright figure is a block: narrow at the head, and wide at the arms and feet.
    upright = [SQUARE * (share * width, width * 0.5) for share in (0.95, 0.7, 0.5, 1, 0.4, 0.33)]
    slices = upright if rng.random() < 0.5 else [figure] * _SLICES
    heights = np.linspace(0, 1, _SLICES)
    shade = [placed(outline, foot + cast * height, turn) for outline, height in zip(slices, heights, strict=True)]
    view = patch * (1 - shadow * _mask(shade, side, blur + style.uniform(0, 2)))
    wall = rng.uniform(0.5, 0.9)
    grain = 1 + style.uniform(0, 0.1) * paint.noise(rng, side, side, rng.randint(4, 24), rng.randint(4, 24))[..., None]
    gloss = style.choice([0, 0, style.uniform(0, 70)]) * np.maximum(paint.noise(rng, side, side, 16, 16) - 0.6, 0)
    for outline, height in zip(slices, heights, strict=True):
        lit = rng.uniform(0.7, 1.1) if slices is upright else 1 if height == 1 else wall
        view += (colour * lit * grain + gloss[..., None] + 12 - view) * _mask(
            [placed(outline, foot + lean * height, turn)], side, blur
        )
    return np.clip(view, 0, 255).astype(np.uint8), (foot + lean * 0.7) / side - 0.5


def _any_outline(rng: Random) -> np.ndarray:
    """About one unit long."""
    angles = np.linspace(0, math.tau, 40, endpoint=False)
    waves = [rng.uniform(0, 0.5) / n * np.cos(n * angles + rng.uniform(0, math.tau)) for n in range(2, 7)]
    blob = np.column_stack([np.cos(angles), np.sin(angles)]) * (0.45 * (1 + np.sum(waves, axis=0)))[:, None]
    return np.asarray(rng.choice([blob, blob, props.meeple(rng), SQUARE]) * (rng.uniform(0.45, 1), 1))


def painted_strangely(
    rng: Random, patch: np.ndarray, cut_from: np.ndarray | None = None, spread: float = 0.17
) -> tuple[np.ndarray, np.ndarray]:
    """As `painted`, but with a thing of any shape and pattern, for real inspectors may be nothing like ours.

    The pattern is the middle of the patch that it is `cut_from`, if there is one. `spread` is how far off centre it may be.
    """
    side = len(patch)
    at = np.clip([rng.gauss(0, spread), rng.gauss(0, spread)], -0.3, 0.3)
    outline = placed(_any_outline(rng) * side * rng.uniform(0.2, 0.42), (at + 0.5) * side, rng.uniform(0, math.tau))
    base, trim = (np.array(paint.pick(rng, rng.choice([*PAWN_COLOURS, "red", "sand"])), np.float32) for _ in range(2))
    pattern, shading = (paint.noise(rng, side, side, *[rng.randint(5, 24)] * 2)[..., None] for _ in range(2))
    thing = np.where(pattern > rng.choice([0.6, 1.2, 9]), trim, base) * (1 + rng.uniform(0, 0.25) * shading)
    thing *= min(1, float(np.percentile(patch[::4, ::4], 97)) / 220) * rng.uniform(0.6, 1.1)
    if cut_from is not None:
        thing = np.roll(cut_from, (at[::-1] * side).astype(int), (0, 1)).astype(np.float32)
    blur = rng.uniform(0.4, 1) * side / 64
    mask = _mask([outline], side, blur)
    thing *= 1 - rng.choice([0, 0, 0.4, 0.9]) * (1 - _mask([outline], side, 2 * blur))  # a darker edge
    view = patch + (cv2.GaussianBlur(thing, (0, 0), blur) - patch) * mask
    return np.clip(view, 0, 255).astype(np.uint8), at
