"""Where on each card the card network sees numbers and an inspector. Places are from the card's centre."""

from dataclasses import dataclass

import numpy as np

from vision import networks
from vision.networks import Seen
from vision.pier import models

SAME_SPOT = 0.11  # of a card: votes this close are for one number
_MOST_SPOTS = 3  # a number may be printed in two corners and the middle


@dataclass(frozen=True)
class Spots:
    """Each card's likeliest spots for a number, best first; arrays are shaped (cards, spots)."""

    at: np.ndarray  # complex: east is real and south imaginary, so that a quarter turn is a product
    height: np.ndarray
    weight: np.ndarray  # the share of the card's votes


def _unturned(maps: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Each node's place plus its offset, with each view's quarter turns undone: shaped (views, cards, nodes)."""
    views, side = len(maps), maps.shape[-1]
    rows, columns = np.indices((side, side)).reshape(2, -1)
    at = ((columns + 1j * rows + offsets + (0.5 + 0.5j)) / side - (0.5 + 0.5j)) * models.PIER.span
    return np.asarray(at * (1j ** np.arange(views))[:, None, None])


def _side_by_side(values: np.ndarray) -> np.ndarray:
    """From (views, cards, nodes) to each card's votes from every view."""
    return np.concatenate(list(values), axis=1)


def of_numbers(faces: Seen) -> Spots:
    assert faces.maps is not None
    odds, east, south, log_height = (faces.maps[:, :, n].reshape(*faces.maps.shape[:2], -1) for n in range(4))
    at, heights = _side_by_side(_unturned(faces.maps, east + 1j * south)), _side_by_side(np.exp(log_height / 2) / 4)
    votes, found = _side_by_side(networks.softmax(odds)) / len(faces.maps), []
    for _ in range(_MOST_SPOTS):
        best = np.take_along_axis(at, votes.argmax(axis=1)[:, None], axis=1)
        near = votes * (np.abs(at - best) < SAME_SPOT)
        weight = near.sum(axis=1) + 1e-9
        found.append(((at * near).sum(axis=1) / weight, (heights * near).sum(axis=1) / weight, weight))
        votes = votes * (np.abs(at - best) > 2 * SAME_SPOT)
    return Spots(*(np.column_stack(part) for part in zip(*found, strict=True)))


def of_inspectors(faces: Seen) -> np.ndarray:
    """Where an inspector would be on each card, if it has one; complex, as in Spots."""
    assert faces.maps is not None
    odds = faces.maps[:, :, -1].reshape(*faces.maps.shape[:2], -1)
    votes = networks.softmax(2 * _side_by_side(odds))
    return np.asarray((_side_by_side(_unturned(faces.maps, 0j * odds)) * votes).sum(axis=1))
