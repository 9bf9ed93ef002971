"""Trains a network that names pieces: `python -m training.pieces FOLDER NAME STEPS`."""

from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training import fitting, layers, scenes, weights
from training.pier.scenes import MOST_PRINTS
from training.records import Record
from vision.city.models import CITY, SHAKE, SHARPNESS, STRANGER
from vision.models import HIDDEN, NOTHING, Model
from vision.pier.models import DIGIT, PIER, stretched

_MODELS = {model.name: model for model in (SHAKE, CITY, PIER, DIGIT)}
_PHOTOS = {"shake": 16, "city": 8, "pier": 9, "digit": 64}  # in a batch
_MOST_PATCHES = {"shake": 21, "city": 28, "pier": 16, "digit": 2}  # from each photo
_RIM_WEIGHT = 0.3  # of a patch outside a grid, against one inside, as they are easier
_BENT_SHARE, _BEND_PIXELS = 0.3, 0.75
# The spread of a digit's turn, in degrees, and of the log of its size. A drawn card may lie well askew.
_USUAL_FRAMING, _LOOSE_FRAMING, _LOOSE_SHARE = (4, 0.12), (22, 0.25), 0.3
_UNTAUGHT = (NOTHING, HIDDEN)


def _digit_view(rng: Random, patch: np.ndarray) -> np.ndarray:
    """A stored digit, framed as imperfectly as the card network frames it, and often bent into a new typeface."""
    if rng.random() < _BENT_SHARE:
        shifts = np.array([rng.gauss(0, _BEND_PIXELS) for _ in range(5 * 5 * 2)], np.float32).reshape(5, 5, 2)
        pixels = np.indices(patch.shape[:2], np.float32)[::-1].transpose(1, 2, 0)
        sources = pixels + cv2.resize(shifts, patch.shape[:2], interpolation=cv2.INTER_CUBIC)
        patch = cv2.remap(patch, sources[..., 0], sources[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    middle, size = (len(patch) - 1) / 2, DIGIT.pixels
    degrees, log_zoom = _LOOSE_FRAMING if rng.random() < _LOOSE_SHARE else _USUAL_FRAMING
    turn, zoom = 90 * rng.randrange(4) + rng.gauss(0, degrees), np.exp(rng.gauss(0, log_zoom))
    warp: np.ndarray = cv2.getRotationMatrix2D((0, 0), turn, zoom)
    warp[:, :2] += [[rng.gauss(0, 0.05) for _ in "xy"] for _ in "xy"]
    warp[:, 2] = (size - 1) / 2 - warp[:, :2] @ (middle + rng.gauss(0, 1.5), middle + rng.gauss(0, 1.5))
    view = cv2.warpAffine(patch, warp, (size, size), borderMode=cv2.BORDER_REPLICATE)
    return (255 - view if rng.random() < 0.2 else view)[..., rng.sample(range(3), 3)]


def _chosen(rng: Random, record: Record, most: int) -> list[int]:
    rings = record["rings"]
    return sorted(range(len(rings)), key=lambda n: rng.expovariate(1 if rings[n] else _RIM_WEIGHT))[:most]


def _views(rng: Random, model: Model, record: Record, chosen: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Turned and mirrored patches; and on each, where the numbers and, last, the inspector then are."""
    patches, spots = record["patches"][chosen], np.full((len(chosen), MOST_PRINTS + 1, 3), np.nan, np.float32)
    if model is DIGIT:
        return stretched(np.stack([_digit_view(rng, patch) for patch in patches])), spots
    if "spots" in record:
        spots[:, :-1], spots[:, -1, :2] = record["spots"][chosen], record["pawns"][chosen]
    if rng.random() < (0.2 if model is PIER else 0.5):
        patches, spots[..., 0] = patches[:, :, ::-1], -spots[..., 0]
    for _ in range(rng.randrange(4)):
        patches, spots = np.rot90(patches, axes=(1, 2)), spots[..., [1, 0, 2]] * np.array([1, -1, 1], np.float32)
    return patches, spots


def _likeness_loss(vectors: Tensor, looks: Tensor) -> Tensor:
    """Each photo is named from its twin, as a later photo is from a lesson. -1 has no look."""
    vectors = functional.normalize(vectors, dim=-1)
    twin = torch.arange(len(vectors)) ^ 1
    alike = SHARPNESS * vectors @ vectors[twin].transpose(1, 2)
    usable = (looks[twin] >= 0)[:, None]
    same = (looks[:, :, None] == looks[twin][:, None]) & usable
    stranger = torch.full_like(alike[..., :1], SHARPNESS * STRANGER)
    right = torch.where(same.any(-1), alike.masked_fill(~same, -99).logsumexp(-1), stranger[..., 0])
    every = torch.cat([alike.masked_fill(~usable, -99), stranger], -1).logsumexp(-1)
    return ((every - right) * (looks >= 0)).sum() / ((looks >= 0).sum() + 1)


def _spot_losses(maps: Tensor, spots: Tensor) -> dict[str, Tensor]:
    side, maps = maps.shape[-1], maps.flatten(2)
    at = ((spots[..., :2] / PIER.span + 0.5) * side - 0.5).nan_to_num(99)
    ways = at[:, :, None] - torch.cartesian_prod(torch.arange(side), torch.arange(side)).flip(1)
    away = ways.square().sum(-1)  # for each card, each spot and each node
    pawn = functional.binary_cross_entropy_with_logits(maps[:, 4], (1.3 * (-0.7 * away[:, -1]).exp()).clamp(max=1))
    numbered = ~spots[:, :-1, 0].isnan().all(-1)
    maps, heights, ways = maps[numbered], spots[numbered, :-1, 2].nan_to_num(1), ways[numbered, :-1]
    near = (-2 * away[numbered, :-1]).flatten(1).softmax(-1).unflatten(1, (MOST_PRINTS, -1))
    want = torch.cat([ways, 2 * (heights * 4).log()[..., None, None].expand(-1, -1, side * side, 1)], -1)
    miss = (maps[:, None, 1:4].transpose(2, 3) - want).abs().sum(-1)
    number = ((miss - maps[:, None, 0].log_softmax(-1)) * near).sum() / (len(maps) + 1)
    return {"spot": 0.2 * number, "pawn": 6 * pawn}


def _batch(rng: Random, model: Model, pairs: list) -> list[Record]:
    """Likeness is learnt from both photos of an edition. Without it, as many editions as photos teach more."""
    if model.embedding:
        return [record for pair in rng.choices(pairs, k=_PHOTOS[model.name] // 2) for record in pair]
    return [rng.choice(pair) for pair in rng.choices(pairs, k=_PHOTOS[model.name])]


def _losses(net: nn.ModuleDict, model: Model, rng: Random, pairs: list) -> dict[str, Tensor]:
    records = _batch(rng, model, pairs)
    most = _MOST_PATCHES[model.name]
    chosen = [_chosen(rng, record, most) for record in records]
    present = torch.arange(most) < torch.tensor([len(c) for c in chosen])[:, None]
    views = [_views(rng, model, r, c) for r, c in zip(records, chosen, strict=True)]
    patches = np.concatenate([view[0] for view in views])
    count = len(patches)
    # A few fixed batch sizes let the convolution library reuse its plans.
    filled = np.arange(-(-count // 8) * 8) % count
    x = fitting.recoloured(fitting.as_input(patches[filled]), present.nonzero()[filled, 0])
    maps = [output[:count].float() for output in net["trunk"](x)]

    def spread(values: Tensor, fill: int) -> Tensor:
        return torch.full((*present.shape, *values.shape[1:]), fill, dtype=values.dtype).index_put((present,), values)

    def labels(field: str, head: str) -> list[str]:
        return [r[field][head][n] for r, c in zip(records, chosen, strict=True) for n in c]

    rings = torch.from_numpy(np.concatenate([r["rings"][c] for r, c in zip(records, chosen, strict=True)]))
    outputs = net["heads"](spread(maps[0].mean((2, 3)), 0), spread(rings, 0), present)
    losses = {}
    for head, classes in model.heads.items():
        want = torch.tensor([classes.index(name) for name in labels("classes", head)])
        losses[head] = functional.cross_entropy(outputs[head][present][:, : len(classes)], want, label_smoothing=0.002)
        if model.embedding:
            names = labels("looks", head)
            looks = spread(torch.tensor([-1 if name in _UNTAUGHT else names.index(name) for name in names]), -1)
            losses[f"{head}-likeness"] = 0.4 * _likeness_loss(outputs[head][..., len(classes) :], looks)
    if model is PIER:
        losses |= _spot_losses(maps[1], torch.from_numpy(np.concatenate([view[1] for view in views])))
    return losses


def main() -> None:
    args = fitting.arguments(__doc__, list(_MODELS))
    model, rng, pairs = _MODELS[args.name], Random(args.seed), scenes.load(args.folder, args.name)
    net = nn.ModuleDict({"trunk": layers.Trunk(model.name), "heads": layers.Heads(model)})
    fitting.fit(net, model.name, lambda: _losses(net, model, rng, pairs), args)
    rings = pairs[-1][0]["rings"]
    patches = np.ascontiguousarray(_views(rng, model, pairs[-1][0], list(range(len(rings))))[0])
    weights.export(net["trunk"], model.name, patches, model.outputs)
    weights.export_heads(net["heads"], model, net["trunk"](fitting.as_input(patches) - 0.5)[0].mean((2, 3)), rings)


if __name__ == "__main__":
    main()
