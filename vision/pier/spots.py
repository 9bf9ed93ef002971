"""Where on each card the card network sees numbers. Places are from the card's centre."""

from dataclasses import dataclass

import numpy as np

from vision import networks
from vision.opinion import Opinion
from vision.pier import models

SAME_SPOT = 0.11  # of a card: votes this close are for one number
_MOST_SPOTS = 3  # a number may be printed in two corners and the middle


@dataclass(frozen=True)
class Spots:
    """Each card's likeliest spots for a number, best first; arrays are shaped (cards, spots)."""

    at: np.ndarray  # complex: east is real and south imaginary, so that a quarter turn is a product
    height: np.ndarray
    weight: np.ndarray  # the share of the card's votes


def of_numbers(faces: Opinion) -> Spots:
    side = faces.spots.shape[-1]
    odds, east, south, log_height = (faces.spots[:, n].reshape(len(faces.spots), -1) for n in range(4))
    rows, columns = np.indices((side, side)).reshape(2, -1)
    at = ((columns + east + 1j * (rows + south) + (0.5 + 0.5j)) / side - (0.5 + 0.5j)) * models.PIER.span
    heights = np.exp(log_height / 2) / 4
    votes, found = networks.softmax(odds), []
    for _ in range(_MOST_SPOTS):
        best = np.take_along_axis(at, votes.argmax(axis=1)[:, None], axis=1)
        near = votes * (np.abs(at - best) < SAME_SPOT)
        weight = near.sum(axis=1) + 1e-9
        found.append(((at * near).sum(axis=1) / weight, (heights * near).sum(axis=1) / weight, weight))
        votes = votes * (np.abs(at - best) > 2 * SAME_SPOT)
    return Spots(*(np.column_stack(part) for part in zip(*found, strict=True)))
