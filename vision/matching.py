"""Compares patches pixel by pixel, allowing for the light and for a piece that has slipped a little.

A copy of a game has few faces, and they never change. This errs in other ways than the networks do,
so the two are seldom wrong together.
"""

import cv2
import numpy as np

_PLANES = np.array([(0.25, 0.5, 0.25), (-0.9, 0, 0.9), (-0.45, 0.9, -0.45)])  # brightness, warmth and greenness
_SOFTNESS = 0.9  # the blur, in pixels, that makes sharp and soft photos alike; then every second pixel is enough


def textures(patches: np.ndarray, slope_pixels: int) -> np.ndarray:
    """The patches without whatever changes more slowly than `slope_pixels`, which is mostly the light."""
    planes = (cv2.transform(patch.astype(np.float32), _PLANES) for patch in patches)
    return np.array([cv2.GaussianBlur(p, (0, 0), _SOFTNESS) - cv2.blur(p, (slope_pixels,) * 2) for p in planes])


def every_way_round(textures: np.ndarray) -> np.ndarray:
    """All the textures as they are, then all after one quarter turn anticlockwise, and so on."""
    return np.concatenate([np.rot90(textures, turns, axes=(1, 2)) for turns in range(4)])


def block(textures: np.ndarray, top: int, left: int, side: int, play: int = 0) -> np.ndarray:
    """One square of each texture, at every shift within `play` pixels: shaped (textures, shifts, values)."""
    windows = np.lib.stride_tricks.sliding_window_view(textures, (side, side), axis=(1, 2))[..., ::2, ::2]
    shifted = windows[:, top - play : top + play + 1, left - play : left + play + 1]
    return np.asarray(shifted.reshape(len(textures), (2 * play + 1) ** 2, -1))


def mismatches(shown: np.ndarray, known: np.ndarray, plain: float) -> np.ndarray:
    """For each shown block at its best shift, and each known one: from 0, for alike, to about 1, for unrelated.

    Both are from `block`, the known with no play. Blocks with less energy than `plain` all match each other.
    """
    moved, still = shown.reshape(-1, shown.shape[2]), known[:, 0]
    moved_energy, still_energy = (np.einsum("nv,nv->n", blocks, blocks) for blocks in (moved, still))
    by_shift = (moved @ (-2 * still.T) + moved_energy[:, None]).reshape(*shown.shape[:2], -1)
    energies = moved_energy.reshape(shown.shape[:2]).mean(axis=1, keepdims=True) + still_energy
    return np.asarray((by_shift.min(axis=1) + still_energy) / (energies + plain * still.shape[1]))
