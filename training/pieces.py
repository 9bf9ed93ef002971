"""Trains a network that names pieces."""

from random import Random

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training import fitting, layers, likeness, scenes, weights
from training.pier import pawns
from training.pier.scenes import MOST_PRINTS
from training.records import PhotoRecord
from vision.city.models import CITY, SHAKE
from vision.models import HIDDEN, NOTHING, Model
from vision.pier.models import DIGIT, GLANCE_RING, INSPECTOR, MIRRORED, MIRRORED_SHARE, PIER, stretched

_MODELS = {model.name: model for model in (SHAKE, CITY, PIER, DIGIT)}
_PHOTOS = {"shake": 16, "city": 8, "pier": 10, "digit": 32}  # in a batch
_MOST_PATCHES = {"shake": 21, "city": 24, "pier": 12, "digit": 4}  # from each photo
_FAVOUR = {"shake": 1, "city": 1, "pier": 2, "digit": 4}
_MIRRORED_SHARE = {"shake": 0.5, "city": 0.5, "pier": 0.2, "digit": MIRRORED_SHARE}
_PAINTED_SHARES = 0, 0.25, 0.5  # of the bare red cards in a photo, which are given an inspector
_HEAD_WEIGHTS = {"inspector": 3}  # else 1
_GLANCED_PHOTOS = 3
_USUAL_PHOTOS = 200  # over which the usual texture is taken
_INVERTED_SHARE = 0.2  # of digits
_RIM_WEIGHT = 0.3  # of a patch outside a grid, against one inside, as they are easier
_RED_WEIGHT = 1.6  # of a card on which an inspector may stand
_BENT_SHARE, _BEND_PIXELS = 0.3, 0.75
# The spread of a digit's turn, in degrees, and of the log of its size. A drawn card may lie well askew.
_USUAL_FRAMING, _LOOSE_FRAMING, _LOOSE_SHARE = (4, 0.12), (22, 0.25), 0.3
_IGNORED = -100  # as a class, by PyTorch
_SIGN = "-"  # the look of what an empty stall has in place of a number
_UNTAUGHT = (NOTHING, HIDDEN)


def _digit_view(rng: Random, style: Random, patch: np.ndarray) -> np.ndarray:
    """A stored digit, framed as imperfectly as the card network frames it, and often bent by `style` into a new typeface."""
    if style.random() < _BENT_SHARE:
        shifts = np.array([style.gauss(0, _BEND_PIXELS) for _ in range(5 * 5 * 2)], np.float32).reshape(5, 5, 2)
        pixels = np.indices(patch.shape[:2], np.float32)[::-1].transpose(1, 2, 0)
        sources = pixels + cv2.resize(shifts, patch.shape[:2], interpolation=cv2.INTER_CUBIC)
        patch = cv2.remap(patch, sources[..., 0], sources[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    middle, size = (len(patch) - 1) / 2, DIGIT.pixels
    degrees, log_zoom = _LOOSE_FRAMING if rng.random() < _LOOSE_SHARE else _USUAL_FRAMING
    warp: np.ndarray = cv2.getRotationMatrix2D((0, 0), rng.gauss(0, degrees), np.exp(rng.gauss(0, log_zoom)))
    warp[:, :2] += [[rng.gauss(0, 0.05) for _ in "xy"] for _ in "xy"]
    warp[:, 2] = (size - 1) / 2 - warp[:, :2] @ (middle + rng.gauss(0, 1.5), middle + rng.gauss(0, 1.5))
    return cv2.warpAffine(patch, warp, (size, size), borderMode=cv2.BORDER_REPLICATE)


def _chosen(rng: Random, model: Model, record: PhotoRecord, favoured: set[str]) -> list[int]:
    """Some of a photo's patches: more often those inside its grid, and those with a `favoured` look."""
    weights = [
        (_FAVOUR[model.name] if look.rstrip("*") in favoured else 1)
        * (1 if ring else _RIM_WEIGHT)
        * (_RED_WEIGHT if model is PIER and look[0] in "RX" else 1)
        for look, ring in zip(record["looks"], record["rings"], strict=True)
    ]
    return sorted(range(len(weights)), key=lambda n: rng.expovariate(weights[n]))[: _MOST_PATCHES[model.name]]


def _favoured(rng: Random, model: Model, pair: list[PhotoRecord]) -> set[str]:
    """Looks that both photos of an edition have, as only those teach what matches; and signs, which are rare."""
    first, second = ({look.rstrip("*") for look in record["looks"]} for record in pair)
    shared = sorted((first & second) - set(_UNTAUGHT))
    return set(rng.sample(shared, min(len(shared), _MOST_PATCHES[model.name] // 2))) | {_SIGN}


def _is_mirrored(style: float, model: Model) -> bool:
    return style < _MIRRORED_SHARE[model.name]


def _classes(style: float, model: Model, record: PhotoRecord, n: int) -> dict[str, str]:
    """What each head must say of a patch. A head that is left out may say anything."""
    classes = {head: names[n] for head, names in record["classes"].items()}
    if model is not DIGIT or classes["number"] == NOTHING:
        return classes
    return {"mirrored": MIRRORED} if _is_mirrored(style, model) else classes | {"mirrored": ""}


def _views(
    rng: Random, style: float, model: Model, record: PhotoRecord, chosen: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """Turned and mirrored patches; and on each, where the numbers and, last, the inspector then are.

    With one `style`, patches of one look lie the same way round.
    """
    spots = np.full((len(chosen), MOST_PRINTS + 1, 3), np.nan, np.float32)
    if "spots" in record:
        spots[:, :-1], spots[:, -1, :2] = record["spots"][chosen], record["pawns"][chosen]
    shared, views = Random(f"{style} views"), []
    mirrored = _is_mirrored(style, model)
    inverted = shared.random() < _INVERTED_SHARE
    painted_share = rng.choice(_PAINTED_SHARES)
    usual_turns = shared.randrange(4)
    for row, n in enumerate(chosen):
        own = Random(f"{style} {record['looks'][n].rstrip('*')}")
        turns = record["turns"][n] + (usual_turns if model is PIER else own.randrange(4))
        view = np.ascontiguousarray(np.rot90(record["patches"][n], turns))
        for _ in range(turns % 4):
            spots[row] = spots[row][:, [1, 0, 2]] * (1, -1, 1)
        if (
            model is PIER
            and record["classes"]["face"][n] in ("R", "X")
            and np.isnan(spots[row, -1, 0])
            and rng.random() < painted_share
        ):
            view, at = pawns.painted(rng, Random(f"{style} pawn"), view)
            spots[row, -1, :2] = at * PIER.span
        if model is DIGIT:
            view = _digit_view(rng, own, view)
            view = (255 - view if inverted else view)[..., rng.sample(range(3), 3)]
        views.append(view[:, ::-1] if mirrored else view)
    spots[..., 0] *= -1 if mirrored else 1
    return stretched(np.stack(views)) if model is DIGIT else np.stack(views), spots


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


def _glance_loss(net: nn.ModuleDict, x: Tensor, present: Tensor, faces: Tensor) -> Tensor:
    """For the faces of the first few photos' cards, seen at half their size."""
    count = int(present.sum())
    features = net["trunk"](functional.avg_pool2d(x[: present.numel()], 2))[0].mean((2, 3))
    spread = torch.zeros(*present.shape, layers.WIDTH).index_put((present,), features[:count])
    scores = net["heads"](spread, torch.full(present.shape, GLANCE_RING), present)["face"]
    return functional.cross_entropy(scores[present], faces[:count], label_smoothing=0.002)


def _losses(net: nn.ModuleDict, model: Model, rng: Random, pairs: list) -> dict[str, Tensor]:
    records, chosen, views, truths = [], [], [], []
    for pair in rng.choices(pairs, k=_PHOTOS[model.name] // 2):
        style, favoured = rng.random(), _favoured(rng, model, pair)
        for record in pair:
            records.append(record)
            chosen.append(_chosen(rng, model, record, favoured))
            views.append(_views(rng, style, model, record, chosen[-1]))
            truths += [_classes(style, model, record, n) for n in chosen[-1]]
    most = _MOST_PATCHES[model.name]
    present = torch.arange(most) < torch.tensor([len(c) for c in chosen])[:, None]
    patches = np.concatenate([view[0] for view in views])
    count = len(patches)
    # A few fixed batch sizes let the convolution library reuse its plans.
    filled = np.arange(-(-count // 8) * 8) % count
    x = fitting.recoloured(fitting.as_input(patches[filled]), present.nonzero()[filled, 0])
    maps = [output[:count].float() for output in net["trunk"](x)]

    def spread(values: Tensor, fill: float) -> Tensor:
        return torch.full((*present.shape, *values.shape[1:]), fill, dtype=values.dtype).index_put((present,), values)

    shown = [(record, n) for record, some in zip(records, chosen, strict=True) for n in some]
    names = [record["looks"][n].rstrip("*") for record, n in shown]
    looks = spread(torch.tensor([-1 if name in _UNTAUGHT else names.index(name) for name in names]), -1)
    rings = torch.tensor([record["rings"][n] for record, n in shown])
    outputs = net["heads"](spread(maps[0].mean((2, 3)), 0), spread(rings, 0), present)
    spots = torch.from_numpy(np.concatenate([view[1] for view in views]))
    for truth, east in zip(truths, spots[:, -1, 0].tolist(), strict=True):
        if not np.isnan(east):
            truth["inspector"] = INSPECTOR
    textures = maps[1].flatten(1)
    losses = {"texture": 0.1 * likeness.loss(spread(textures - textures.mean(0), 0), looks)}
    wanted = {}
    for head, classes in model.heads.items():
        wanted[head] = torch.tensor([classes.index(truth[head]) if head in truth else _IGNORED for truth in truths])
        scores = outputs[head][present][:, : len(classes)]
        losses[head] = _HEAD_WEIGHTS.get(head, 1) * functional.cross_entropy(
            scores, wanted[head], label_smoothing=0.002
        )
        if model.embedding:
            losses[f"{head}-embedding"] = 0.4 * likeness.loss(outputs[head][..., len(classes) :], looks)
    if model is PIER:
        losses |= _spot_losses(maps[2], spots)
        losses["glance"] = 0.3 * _glance_loss(net, x, present[:_GLANCED_PHOTOS], wanted["face"])
    return losses


@torch.no_grad()
def export(net: nn.ModuleDict, model: Model, records: list[PhotoRecord]) -> None:
    """Writes the weights, with the mean texture of the pieces in `records`, and checks them on the last of those."""
    rng, textures = Random(0), []
    for record in records:
        patches = _views(rng, rng.random(), model, record, list(range(len(record["rings"]))))[0].copy()
        features, texture = net["trunk"](fitting.as_input(patches) - 0.5)[:2]
        textures.append(texture[[look not in _UNTAUGHT for look in record["looks"]]])
    weights.export(net["trunk"], model.name, patches, model.outputs)
    weights.export_heads(net["heads"], model, torch.cat(textures).mean(0), features.mean((2, 3)), record["rings"])


def train(name: str, run: fitting.Run) -> None:
    torch.manual_seed(run.seed)
    model, rng, pairs = _MODELS[name], Random(run.seed), scenes.load(run.folder, name)
    net = nn.ModuleDict({"trunk": layers.Trunk(name), "heads": layers.Heads(model)})
    fitting.fit(net, name, lambda: _losses(net, model, rng, pairs), run)
    export(net, model, [pair[0] for pair in rng.choices(pairs, k=_USUAL_PHOTOS)])
