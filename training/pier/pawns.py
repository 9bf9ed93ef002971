"""Paints inspectors on to bare cards while training, which gives far more of them than the scenes hold."""

import math
from random import Random

import cv2
import numpy as np

from simulator import paint, props
from simulator.pier.edition import PAWN_COLOURS
from simulator.scene import SQUARE, placed

_SUBPIXEL_BITS = 4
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
    width = side * style.uniform(0.18, 0.34)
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
    for outline, height in zip(slices, heights, strict=True):
        lit = rng.uniform(0.7, 1.1) if slices is upright else 1 if height == 1 else wall
        view += (colour * lit + 12 - view) * _mask([placed(outline, foot + lean * height, turn)], side, blur)
    return np.clip(view, 0, 255).astype(np.uint8), (foot + lean * 0.7) / side - 0.5
