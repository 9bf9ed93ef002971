"""Trains the network that looks for an inspector on a card which is laid over a bare one."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training import fitting, layers, scenes, weights
from training.pier import pawns
from training.records import PhotoRecord
from vision.models import HIDDEN, NOTHING
from vision.pier import changes
from vision.pier.models import PIER

_BATCH, _NEW_IN_A_BATCH = 64, 14
_KEPT = 50_000  # pairs
_FROM_ONE_PHOTO = 4
_OWN_PHOTO_SHARE = 0.35  # of bare cards, which come from the card's own photo and not from another of its edition
_PAINTED_SHARE, _STRANGE_SHARE = 0.15, 0.25  # of bare cards
_SAME_CARD, _INSPECTED = 0.2, -0.15  # added to the match of a card that might serve as the bare one
_WHIM = 0.06  # the spread of what is added besides
_PAWN_PIXELS = 6  # the spread of an inspector's mark on the wanted map
# An overlaid pair; the map that is wanted of it; and for each of the network's two maps, whether it must be that one.
Sample = tuple[np.ndarray, np.ndarray, tuple[bool, bool]]


def _marked(at: np.ndarray) -> np.ndarray:
    """`at` is from the patch's centre, as a share of it; NaN for no inspector."""
    x, y = (np.nan_to_num(at, nan=9) + 0.5) * PIER.pixels - changes.RIM
    down, across = np.indices((PIER.pixels - 2 * changes.RIM,) * 2)
    return np.asarray(
        np.minimum(1, 1.5 * np.exp(-((across - x) ** 2 + (down - y) ** 2) / (2 * _PAWN_PIXELS**2))), np.float16
    )


def _from_photos(rng: Random, photo: PhotoRecord, other: PhotoRecord, foreign: np.ndarray) -> Iterator[Sample]:
    """Some of a photo's red vendors, each over a card of the `other` photo, which may be the same one.

    `foreign` is a card of another edition.
    """
    reds = [n for n, face in enumerate(photo["classes"]["face"]) if face in ("R", "X")]
    cards = [n for n, look in enumerate(other["looks"]) if look not in (NOTHING, HIDDEN)]
    if not cards:
        return
    for n in rng.sample(reds, min(len(reds), _FROM_ONE_PHOTO)):
        patch, at = photo["patches"][n], photo["pawns"][n] / PIER.span
        strange = bool(np.isnan(at[0])) and rng.random() < _STRANGE_SHARE
        if strange:
            patch, at = pawns.painted_strangely(rng, patch, rng.choice([None, foreign]))
        elif np.isnan(at[0]) and rng.random() < _PAINTED_SHARE:
            patch, at = pawns.painted(rng, rng, patch)
        (match,), (poses,) = changes.matches(patch[None], other["patches"][cards])
        favour = [
            _SAME_CARD * (look[:2] == photo["looks"][n][:2]) + _INSPECTED * ("*" in look) + rng.gauss(0, _WHIM)
            for look in (other["looks"][card] for card in cards)
        ]
        match[[other is photo and card == n for card in cards]] = -1
        best = (match + favour).argmax()
        same = other["looks"][cards[best]] == photo["looks"][n].rstrip("*") and match[best] > 0
        if same or (match[best] > changes.UNLIKE and not strange):
            pair = changes.overlaid(patch, other["patches"][cards[best]], poses[best])
            yield pair, _marked(at), (not strange, same)


def _samples(rng: Random, pairs: list) -> Iterator[Sample]:
    while True:
        photo, other = rng.sample(rng.choice(pairs), 2)
        foreign = rng.choice(pairs)[0]["patches"][0]
        yield from _from_photos(rng, photo, photo if rng.random() < _OWN_PHOTO_SHARE else other, foreign)


def _batches(rng: Random, samples: Iterator[Sample]) -> Iterator[list[Sample]]:
    """Laying cards over each other is slow, so each pair serves a few times: turned, mirrored and recoloured anyhow."""
    kept = deque(islice(samples, _KEPT // 10), _KEPT)
    while True:
        kept.extend(islice(samples, _NEW_IN_A_BATCH))
        batch = []
        for pair, wanted, counted in rng.choices(kept, k=_BATCH):
            turns, way, colours = rng.randrange(4), rng.choice([1, -1]), np.array(rng.sample(range(3), 3))
            varied = np.rot90(pair, turns)[::way, :, [*colours, *colours + 3]]
            batch.append((varied, np.rot90(wanted, turns)[::way], counted))
        yield batch


def _losses(net: layers.Change, batch: list[Sample]) -> dict[str, Tensor]:
    pairs, marks, counted = map(np.array, zip(*batch, strict=True))
    odds, weight = net(fitting.as_input(pairs) - 0.5).flatten(2), torch.from_numpy(counted).float()
    wanted = torch.from_numpy(marks[:, None, ::8, ::8]).float().flatten(2).expand_as(odds)
    inspected = (wanted.amax(2) > 0.1).float()
    return {
        "inspector": 2 * functional.binary_cross_entropy_with_logits(odds.logsumexp(2), inspected, weight),
        "pawn": 4 * functional.binary_cross_entropy_with_logits(odds, wanted, weight[..., None]),
    }


def train(run: fitting.Run) -> None:
    torch.manual_seed(run.seed)
    net, samples = layers.Change(), _samples(Random(run.seed), scenes.load(run.folder, PIER.name))
    batches = _batches(Random(run.seed), samples)
    fitting.fit(net, "change", lambda: _losses(net, next(batches)), run)
    weights.export(net, "change", np.array([pair for pair, *_ in islice(samples, 4)]), ["odds"])
