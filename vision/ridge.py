"""Fits a copy's examples: a ridge regression from a network's view of a piece to the example that it shows.

Each example is first copied at every quarter turn, as other photos might show it: moved, blurred, relit or partly covered.
"""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from vision import opinion
from vision.models import Model
from vision.opinion import Opinion

TURNS = 4
_PENALTY = 0.1
_DEGREES = 3  # this and the next three are standard deviations
_LOG_BRIGHTNESS = 0.2
_LOG_TINT = 0.08
_LIFT = 12  # of 255
_MOST_BLUR = 1.3  # pixels
_MOST_GRAIN = 6  # of 255
_BLOTTED_SHARE = 0.35
_REMEMBERED = 320  # examples, so that a further lesson has only its own to copy


@dataclass(frozen=True)
class Fit:
    """One network's examples. Every array has a row for each."""

    labels: np.ndarray
    patches: np.ndarray
    chances: np.ndarray  # from the network's first head
    embeddings: np.ndarray
    likes: np.ndarray  # at each quarter turn, the mean direction of its copies' vectors
    weights: np.ndarray  # times a piece's vector: near 1 if it shows this example alone, and near 0 if another


Fits = Mapping[str, Fit]  # by the network's name; empty before any lesson


def _copy(rng: np.random.Generator, patch: np.ndarray, n: int, model: Model) -> np.ndarray:
    side = len(patch)
    middle, degrees = (side - 1) / 2, 90 * (n % TURNS) + rng.normal(0, _DEGREES)
    zoom = model.zooms[n // TURNS] * np.exp(rng.normal(0, 1.5 * model.shift))
    warp: np.ndarray = cv2.getRotationMatrix2D((middle, middle), degrees, zoom)
    warp[:, 2] += rng.normal(0, model.shift * side, 2)
    copy = cv2.warpAffine(patch, warp, (side, side), borderMode=cv2.BORDER_REPLICATE)
    if rng.random() < _BLOTTED_SHARE:
        centre, radius = rng.normal(middle, side / 6, 2), side * rng.uniform(0.08, 0.17)
        cv2.circle(copy, centre.astype(int).tolist(), round(radius), rng.integers(0, 255, 3).tolist(), -1)
    copy = cv2.GaussianBlur(copy, (0, 0), 0.3 + _MOST_BLUR * rng.random() ** 2)
    gain = np.exp(rng.normal(0, _LOG_BRIGHTNESS) + rng.normal(0, _LOG_TINT, 3))
    grain = _MOST_GRAIN * rng.random() * rng.standard_normal((side, side, 1), np.float32)
    return np.asarray(np.clip(copy * gain + rng.normal(0, _LIFT) + grain, 0, 255), np.uint8)


@lru_cache(_REMEMBERED)
def _copies(model: Model, pixels: bytes) -> np.ndarray:
    """The vectors of one patch's copies. The same patch always gets the same ones."""
    patch = np.frombuffer(pixels, np.uint8).reshape(model.pixels, model.pixels, 3)
    rng = np.random.default_rng(zlib.crc32(pixels))
    copies = np.array([_copy(rng, patch, n, model) for n in range(TURNS * len(model.zooms))])
    return opinion.vectors_of(model, copies).astype(np.float16)


def fit(examples: Opinion, labels: np.ndarray) -> Fit:
    model, count = examples.model, len(labels)
    copies = np.concatenate([_copies(model, patch.tobytes()) for patch in examples.patches], dtype=np.float32)
    gram = copies @ copies.T
    gram[np.diag_indices_from(gram)] += _PENALTY
    wanted = np.repeat(np.eye(count, dtype=np.float32), len(copies) // count, axis=0)
    weights = cv2.solve(gram, wanted, flags=cv2.DECOMP_CHOLESKY)[1].T @ copies
    likes = opinion.unit(copies.reshape(count, -1, TURNS, copies.shape[1]).mean(axis=1))
    return Fit(labels, examples.patches, examples.chances[model.head], examples.embeddings, likes, weights)
