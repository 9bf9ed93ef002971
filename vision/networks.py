"""Runs the shipped networks: convolutions through OpenCV, the rest in numpy."""

import hashlib
import io
import math
import threading
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import cv2
import numpy as np

from vision import models
from vision.models import FINDER_STRIDE, Model

_ONE_AT_A_TIME = threading.Lock()  # an OpenCV network keeps its input between calls
_BATCH = 32
_STRIP_PIXELS, _STRIP_OVERLAP = 500_000, 64  # the finder takes some 90 bytes a pixel, and keeps them


def _weights(name: str) -> bytes:
    return (files("vision") / "weights" / name).read_bytes()


@cache
def _trunk(name: str) -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(np.frombuffer(_weights(f"{name}.onnx"), np.uint8))


def unload() -> None:
    """Frees the networks and their buffers, some 50 MB. The next reading loads them again."""
    with _ONE_AT_A_TIME:
        _trunk.cache_clear()
        _heads.cache_clear()


@cache
def _heads(name: str) -> dict[str, np.ndarray]:
    return {key: value.astype(np.float32) for key, value in np.load(io.BytesIO(_weights(f"{name}.npz"))).items()}


@cache
def fingerprint(name: str) -> str:
    """Tells one training of a model from another."""
    return hashlib.sha256(_weights(f"{name}.npz")).hexdigest()[:16]


def usual_texture(model: Model) -> np.ndarray:
    """The mean over the training patches."""
    return _heads(model.name)["usual"]


def forward(name: str, pictures: np.ndarray, outputs: Sequence[str]) -> list[np.ndarray]:
    """Runs a network's convolutions on bytes shaped (count, height, width, channels)."""
    batches = []
    for start in range(0, len(pictures), _BATCH):
        blob = np.ascontiguousarray(pictures[start : start + _BATCH].transpose(0, 3, 1, 2)).astype(np.float32)
        blob *= 1 / 255
        blob -= 0.5
        with _ONE_AT_A_TIME:
            _trunk(name).setInput(blob)
            batches.append([np.array(output) for output in _trunk(name).forward(list(outputs))])
    return [np.concatenate(output) for output in zip(*batches, strict=True)]


def finder_maps(picture: np.ndarray) -> np.ndarray:
    """The finder's ten maps, at a quarter of the picture's size. A large picture is run in overlapping strips."""
    height, width = picture.shape[:2]
    padded = cv2.copyMakeBorder(picture, 0, -height % 32, 0, -width % 32, cv2.BORDER_CONSTANT, value=(128, 128, 128))
    strips, columns = math.ceil(height * width / _STRIP_PIXELS), padded.shape[1]
    step, parts = 32 * math.ceil(columns / 32 / strips), []
    for left in range(0, columns, step):
        start = max(left - _STRIP_OVERLAP, 0)
        maps = forward("finder", padded[None, :, start : left + step + _STRIP_OVERLAP], ["maps"])[0][0]
        parts.append(maps[..., (left - start) // FINDER_STRIDE :][..., : step // FINDER_STRIDE])
    return np.concatenate(parts, axis=-1)


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def _normed(x: np.ndarray) -> np.ndarray:
    return np.asarray((x - x.mean(axis=-1, keepdims=True)) / np.sqrt(x.var(axis=-1, keepdims=True) + 1e-5))


def run_heads(model: Model, x: np.ndarray, rings: np.ndarray) -> dict[str, np.ndarray]:
    """`x` is shaped (views, patches, features); patches of one view see each other."""
    weights = _heads(model.name)

    def linear(name: str, x: np.ndarray) -> np.ndarray:
        return np.asarray(x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"])

    x, n = x + weights["ring"][rings], 0
    while f"rounds.{n}.ask.weight" in weights:
        asked = linear(f"rounds.{n}.ask", _normed(x)).reshape(*x.shape[:2], 3, models.ATTENTION_HEADS, -1)
        query, key, value = asked.transpose(2, 0, 3, 1, 4)
        seen = softmax(query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5) @ value
        x = x + linear(f"rounds.{n}.answer", seen.swapaxes(1, 2).reshape(x.shape))
        x = x + linear(f"rounds.{n}.narrow", np.maximum(linear(f"rounds.{n}.widen", _normed(x)), 0))
        n += 1
    return {head: linear(f"out.{head}", _normed(x)) for head in model.heads}


def run_learner(name: str, inputs: np.ndarray) -> np.ndarray:
    """What the learner's weights of this name add to the log-odds of each row of `inputs`."""
    weights = _heads("learner")
    x = np.maximum(inputs @ weights[f"{name}.first.weight"].T + weights[f"{name}.first.bias"], 0)
    x = np.maximum(x @ weights[f"{name}.second.weight"].T + weights[f"{name}.second.bias"], 0)
    return np.asarray(x @ weights[f"{name}.out.weight"][0])
