"""Trains the network that finds pieces."""

import math
from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training import fitting, layers, scenes, weights
from training.records import PhotoRecord
from vision.models import FINDER_STRIDE
from vision.subjects import subjects

_CROP, _BATCH = 160, 16
_CROPPED_SHARE = 0.2  # of photos, cut close round their pieces
_PITCHES = {"shake": (6.5, 48), "city": (10, 44), "pier": (14, 72)}  # pixels between neighbours
_SIDE = _CROP // FINDER_STRIDE
_NODES = np.dstack(np.meshgrid(*[np.arange(_SIDE, dtype=np.float32) * FINDER_STRIDE] * 2)).reshape(-1, 2)


def _crop(rng: Random, record: PhotoRecord) -> tuple[np.ndarray, np.ndarray]:
    """A turned and scaled piece of the photo, and its pieces in the new frame."""
    picture = np.asarray(cv2.imdecode(np.frombuffer(record["jpeg"], np.uint8), cv2.IMREAD_COLOR))
    pieces, scale = record["pieces"].copy(), rng.uniform(0.35, 1.3)
    focus = np.array([rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.8)]) * len(picture)
    if len(pieces):
        pitch = math.sqrt(abs(np.linalg.det(pieces[0, 2:6].reshape(2, 2))))
        scale = min(1.8, math.exp(rng.uniform(*np.log(_PITCHES[record["subject"]]))) / pitch)
        if rng.random() < _CROPPED_SHARE:
            margin = pitch * rng.uniform(0.5, 1.1)
            left, top = np.maximum(pieces[:, :2].min(axis=0) - margin, 0).astype(int)
            right, bottom = np.maximum(pieces[:, :2].max(axis=0) + margin, 0).astype(int)
            picture[:top] = picture[bottom:] = picture[:, :left] = picture[:, right:] = 128
        focus = pieces[rng.randrange(len(pieces)), :2] + [rng.uniform(-45, 45) / scale for _ in "xy"]
    shrink = 1.0
    while scale / shrink < 0.6:
        picture, shrink = cv2.pyrDown(picture), shrink / 2
    warp: np.ndarray = cv2.getRotationMatrix2D((0, 0), 90 * rng.randrange(4) + rng.gauss(0, 3), scale)
    warp[:, 0] *= rng.choice([1, -1]) * math.exp(rng.gauss(0, 0.04))
    warp[:, 2] = _CROP / 2 - warp[:, :2] @ focus
    fill = [rng.choice([128, 128, rng.randrange(256)])] * 3
    crop = cv2.warpAffine(picture, warp / (shrink, shrink, 1), (_CROP, _CROP), borderValue=fill)
    pieces[:, :6] = (pieces[:, :6].reshape(-1, 2) @ warp[:, :2].T).reshape(-1, 6)
    pieces[:, :2] += warp[:, 2]
    return crop, pieces


def _targets(pieces: np.ndarray, subject: str) -> np.ndarray:
    """Per node: the finder's ten outputs, then how much its place and its steps count."""
    target = np.zeros((len(_NODES), 12), np.float32)
    if len(pieces):
        ways = pieces[None, :, :2] - _NODES[:, None]
        nearest = (ways[..., 0] ** 2 + ways[..., 1] ** 2).argmin(axis=1)
        steps = pieces[:, 2:6].reshape(-1, 2, 2).copy()
        area = np.linalg.det(steps)
        steps[area < 0, 1] *= -1
        for _ in range(3):  # turn each pair of steps until the first points east
            wrong = steps[:, 0, 0] < np.abs(steps[:, 1, 0])
            steps[wrong] = steps[wrong][:, ::-1] * [[1], [-1]]
        pitch, way = np.sqrt(np.abs(area))[nearest], pieces[nearest, :2] - _NODES
        heat = np.minimum(1, 1.4 * np.exp(-(way**2).sum(axis=1) / (2 * np.maximum(0.17 * pitch, 2.2) ** 2)))
        shows, square = pieces[nearest, 6], pieces[nearest, 7]
        target[:, subjects()[subject].heat_map] = heat * shows
        target[:, 3], target[:, 4:6] = np.log(pitch), way / pitch[:, None]
        target[:, 6:10] = steps.reshape(-1, 4)[nearest] / pitch[:, None]
        target[:, 10] = heat * shows * (heat > 0.15) * 16 / pitch
        target[:, 11] = target[:, 10] * square
    return target


def _losses(net: layers.Finder, rng: Random, records: list[PhotoRecord]) -> dict[str, Tensor]:
    batch = rng.choices(records, k=_BATCH)
    crops = [_crop(rng, record) for record in batch]
    want = torch.from_numpy(np.stack([_targets(c[1], r["subject"]) for c, r in zip(crops, batch, strict=True)]))
    x = fitting.recoloured(fitting.as_input(np.stack([c[0] for c in crops])), torch.arange(_BATCH))
    got = net(x).float().permute(0, 2, 3, 1).flatten(1, 2)
    heat = functional.binary_cross_entropy_with_logits(got[..., :3], want[..., :3], reduction="none")
    heat = heat * (0.05 + (got[..., :3].sigmoid() - want[..., :3]).abs())
    # Cubes cover few nodes, so a photo counts for more the less of it is pieces.
    share = (want[..., :3].sum((1, 2)) + 25) ** -0.5
    miss = (got[..., 3:6] - want[..., 3:6]).abs() @ torch.tensor([1.0, 1.5, 1.5])
    steps = want[..., 6:10]
    turned = torch.cat([steps[..., 2:], -steps[..., :2]], -1)
    # Near 45 degrees either step may be called east.
    tilted = torch.where(steps[..., 2].abs() > 0.6, 0, 9)
    errors = [(got[..., 6:10] - s).abs().sum(-1) + far for s, far in ((steps, 0), (turned, tilted), (-turned, tilted))]
    place, square = want[..., 10] * share[:, None], want[..., 11] * share[:, None]
    return {
        "heat": (heat.sum((1, 2)) * share).mean() * 0.4,
        "place": (miss * place).sum() / (place.sum() + 1),
        "steps": 0.6 * (torch.stack(errors).amin(0) * square).sum() / (square.sum() + 1),
    }


def train(run: fitting.Run) -> None:
    torch.manual_seed(run.seed)
    net, rng, records = layers.Finder(), Random(run.seed), scenes.load(run.folder, "finder")
    fitting.fit(net, "finder", lambda: _losses(net, rng, records), run)
    weights.export(net, "finder", _crop(rng, records[0])[0][None], ["maps"])
