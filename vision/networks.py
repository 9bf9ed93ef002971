"""Runs the shipped networks: convolutions through OpenCV, the rest in numpy."""

import hashlib
import io
import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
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


@cache
def _heads(name: str) -> dict[str, np.ndarray]:
    return {key: value.astype(np.float32) for key, value in np.load(io.BytesIO(_weights(f"{name}.npz"))).items()}


@cache
def fingerprint(name: str) -> str:
    """Tells one training of a model from another."""
    return hashlib.sha256(_weights(f"{name}.npz")).hexdigest()[:16]


def forward(name: str, pictures: np.ndarray, outputs: Sequence[str]) -> list[np.ndarray]:
    """Runs a network's convolutions on BGR pictures shaped (count, height, width, 3)."""
    blob = np.ascontiguousarray(pictures.transpose(0, 3, 1, 2)).astype(np.float32)
    blob *= 1 / 255
    blob -= 0.5
    with _ONE_AT_A_TIME:
        _trunk(name).setInput(blob)
        return [np.array(output) for output in _trunk(name).forward(list(outputs))]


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


@dataclass(frozen=True)
class Seen:
    """Patches of one photo, and what a network made of them."""

    model: Model
    patches: np.ndarray
    rings: np.ndarray  # how far inside its grid each patch lies; 0 is outside, or no grid
    chances: dict[str, np.ndarray]  # for each head: each patch's chance of each class
    embeddings: dict[str, np.ndarray]  # for each head: unit vectors, which are close for like pieces
    maps: np.ndarray | None = None  # a second output, if the network has one, for each view of each patch

    def chance(self, head: str, *classes: str) -> np.ndarray:
        """For each patch, the chance of any of `classes`."""
        return np.asarray(self.chances[head][:, [self.model.heads[head].index(c) for c in classes]].sum(axis=1))


def see(model: Model, patches: np.ndarray, rings: np.ndarray | None = None, views: int = 4) -> Seen:
    """Shows one photo's patches to a network, and averages over `views` quarter turns of each."""
    rings = np.zeros(len(patches), int) if rings is None else rings
    turned = np.concatenate([np.rot90(patches, n, axes=(1, 2)) for n in range(views)])
    batches = [forward(model.name, turned[n : n + _BATCH], model.outputs) for n in range(0, len(turned), _BATCH)]
    features, *maps = (
        np.concatenate(output).reshape(views, len(patches), *output[0].shape[1:])
        for output in zip(*batches, strict=True)
    )
    chances, embeddings = {}, {}
    for head, output in run_heads(model, features.mean(axis=(3, 4)), rings).items():
        classes = len(model.heads[head])
        chances[head] = softmax(output[..., :classes]).mean(axis=0)
        vectors = output[..., classes : classes + model.embedding].mean(axis=0)
        embeddings[head] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return Seen(model, patches, rings, chances, embeddings, maps[0] if maps else None)
