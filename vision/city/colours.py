"""Compares plain colours with taught ones, under whatever light explains the whole photo best."""

import cv2
import numpy as np

from vision.models import Model

_PALETTE = 30  # taught colours kept for the search
_SPREAD = np.array([0.22, 0.075, 0.075], np.float32)  # of log brightness, and of the two colour axes
_STRANGE = -7.0  # the log-likelihood below which a colour is simply unlike any taught one
_GLARES = ((0.0, 0.0), (0.25, -1.5), (0.45, -2.0), (0.65, -2.5))  # white mixed in, and its log-odds
_AXES = np.array([(1, 1, 1), (-1, 0, 1), (-0.58, 1.16, -0.58)], np.float32).T


def of_patches(model: Model, patches: np.ndarray) -> np.ndarray:
    """Each piece's typical colour, from the more vivid half of it, as glare and print are paler."""
    margin = round(model.pixels * (1 - 0.62 / model.span) / 2)
    middles = np.ascontiguousarray(patches[:, margin:-margin, margin:-margin]).reshape(len(patches), -1, 3)
    vivid = cv2.cvtColor(middles, cv2.COLOR_BGR2HSV)[..., 1]
    order = np.argsort(vivid, axis=1, kind="stable")[:, middles.shape[1] * 2 // 5 :]
    return np.asarray(np.median(np.take_along_axis(middles, order[..., None], axis=1), axis=1), np.float32)


def _coordinates(colours: np.ndarray) -> np.ndarray:
    total, warm, green = np.moveaxis(colours @ _AXES, -1, 0)
    return np.stack([np.log(total + 30), warm / (total + 30), green / (total + 30)], axis=-1) / _SPREAD


def _lights() -> tuple[np.ndarray, np.ndarray]:
    """Gains for blue, green and red, and the log-odds of each."""
    level, warmth, tint = np.mgrid[-1.2:1.21:0.24, -0.3:0.31:0.1, -0.1:0.11:0.1].reshape(3, -1)
    gains = np.exp(level[:, None] + np.column_stack([-warmth, tint, warmth])).astype(np.float32)
    return gains, -((level / 0.5) ** 2 + (warmth / 0.13) ** 2 + (tint / 0.06) ** 2) / 2


def _closeness(seen: np.ndarray, taught: np.ndarray) -> np.ndarray:
    """Log-likelihoods shaped (…, seen, taught)."""
    a, b = _coordinates(seen), _coordinates(np.minimum(taught, 255))
    return np.asarray(a @ b.swapaxes(-1, -2) - ((a**2).sum(-1)[..., None] + (b**2).sum(-1)[..., None, :]) / 2)


def evidence(seen: np.ndarray, taught: np.ndarray, labels: np.ndarray, names: list[str]) -> np.ndarray:
    """For each seen colour, the log-likelihood of each name; neutral for a name never taught."""
    each = [np.flatnonzero(labels == name) for name in names]
    palette = np.concatenate([index[:: -(-len(index) * len(names) // _PALETTE)] for index in each if len(index)])
    gains, odds = _lights()
    fits = np.maximum(_closeness(seen, taught[palette] * gains[:, None]).max(axis=2), _STRANGE)
    lit = taught * gains[(fits.sum(axis=1) * min(1, 12 / len(seen)) + odds).argmax()]
    close = np.max([_closeness(seen, lit + (255 - lit) * glare) + prior for glare, prior in _GLARES], axis=0)
    # The second-nearest example counts too, so that one wrong label decides little.
    nearest = [np.sort(close[:, i], axis=1)[:, -2:] if len(i) else np.full((len(seen), 1), _STRANGE / 2) for i in each]
    return np.column_stack(
        [0.7 * np.maximum(n[:, -1], _STRANGE) + 0.3 * np.maximum(n[:, 0], _STRANGE) for n in nearest]
    )
