"""Reads each card's number, wherever it is printed.

One edition prints all its numbers at the same spots, so the cards together say where to look on each.
A number that is printed twice is read twice, which sees past an inspector that stands on one.
"""

from dataclasses import dataclass

import numpy as np

from vision import networks, opinion
from vision.lattice import Lattice
from vision.opinion import Opinion
from vision.pier import models

DIGITS = len(models.DIGIT.heads["number"]) - 1
_SAME_SPOT = 0.11  # of a card: votes this close are for one number
_MOST_SPOTS = 3  # a number may be printed in two corners and the middle
_WORTH_A_LOOK = 0.1  # the share of a card's votes
_USUAL_SAY = 0.3  # what the other cards' votes add to a card's own
_ANYWHERE = 0.002  # the support for a node at which no card has its number
_FULL_SUPPORT = 0.2  # the share of the votes that earns a spot the most trust
_MOST_TRUST = 0.9995  # that a spot is where the number is printed
_HIDDEN_NUMBER, _SYMBOL_AS_NUMBER = 0.25, 0.05  # how often a number shows as nothing, and the other way round
_FEW_CARDS = 3  # with fewer numbers, no photo is called mirrored
_MOST_FOR_MIRRORING = 3  # log-odds from one number, as one odd glyph must not decide
_MIRRORED_LEAD = 1.2  # the mean log-odds by which they must seem more mirrored than their mirror image does


@dataclass(frozen=True)
class Numbers:
    """For each card: how well the picture fits each number, and how well it fits having none. 1 is no evidence."""

    digits: np.ndarray
    blank: np.ndarray
    close_ups: Opinion  # of the likeliest spot for its number


def _votes(faces: Opinion) -> tuple[np.ndarray, np.ndarray]:
    """For each card and each node of its map: the share of its votes; and the number's x, y and height, in places."""
    count, side = len(faces.spots), faces.spots.shape[-1]
    odds, east, south, log_height = faces.spots[:, :4].transpose(1, 0, 2, 3)
    rows, columns = np.indices((side, side))
    x, y = (((way + 0.5) / side - 0.5) * models.PIER.span for way in (columns + east, rows + south))
    own = networks.softmax(odds.reshape(count, -1)).reshape(odds.shape)
    spots = np.stack([x, y, np.exp(log_height / 2) / 4], axis=-1)
    vendors = faces.chance("face", "R", "B", "X") + 1e-6
    usual, usual_spots = (np.average(maps, 0, vendors) for maps in (own, own[..., None] * spots))
    any_way_round = np.max([np.rot90(usual, turns) for turns in range(4)], axis=0)
    own *= (any_way_round + _ANYWHERE) / (own * (any_way_round + _ANYWHERE)).sum(axis=(1, 2), keepdims=True)
    votes = own + _USUAL_SAY * usual + 1e-12
    spots = (own[..., None] * spots + _USUAL_SAY * usual_spots) / votes[..., None]
    return votes.reshape(count, -1) / (1 + _USUAL_SAY), spots.reshape(count, -1, 3)


def _looks(votes: np.ndarray, spots: np.ndarray) -> list[tuple[float, ...]]:
    """The x, y, height and share of the votes of each spot on one card that is worth a look; at least one."""
    looks: list[tuple[float, ...]] = []
    for _ in range(_MOST_SPOTS):
        away = np.hypot(*(spots[:, :2] - spots[votes.argmax(), :2]).T)
        near = votes * (away < _SAME_SPOT)
        if near.sum() > _WORTH_A_LOOK or not looks:
            looks.append((*np.average(spots, 0, near), near.sum()))
        votes = votes * (away > 2 * _SAME_SPOT)
    return looks


def _evidence(chances: np.ndarray, trusts: np.ndarray) -> tuple[np.ndarray, float]:
    """One card's rows of Numbers, from its looks. A picture can draw votes as a number does, but reads less clearly."""
    digits, nothing = chances[:, :DIGITS], chances[:, DIGITS]
    clarity = digits.max(axis=1) + 1e-6
    trusts = trusts * clarity / clarity.max()
    fits = trusts[:, None] * (DIGITS * digits + _HIDDEN_NUMBER * nothing[:, None]) + 1 - trusts[:, None]
    which = fits.prod(axis=0) / fits.prod(axis=0).mean()
    # A card that shows no number is probably no vendor, but its number may only be hidden.
    shown = np.max(trusts * (1 - nothing))
    absent = (1 - shown) * trusts.max()
    return which * (1 - (1 - _HIDDEN_NUMBER) * absent), float(1 - (1 - _SYMBOL_AS_NUMBER) * shown)


def read(picture: np.ndarray, lattice: Lattice, grid: np.ndarray, faces: Opinion) -> Numbers:
    """`grid` has the centre of each of the `faces`."""
    by_card = [_looks(votes, spots) for votes, spots in zip(*_votes(faces), strict=True)]
    looks, cards = np.concatenate(by_card), np.repeat(np.arange(len(grid)), [len(looks) for looks in by_card])
    patches = models.digit_patches(picture, lattice, grid[cards] + looks[:, :2], looks[:, 2])
    seen = opinion.ask(models.DIGIT, models.stretched(patches))
    chances, trusts = seen.chances["number"], np.minimum(_MOST_TRUST, looks[:, 3] / _FULL_SUPPORT)
    own = [np.flatnonzero(cards == card) for card in range(len(grid))]
    digits, blank = zip(*(_evidence(chances[rows], trusts[rows]) for rows in own), strict=True)
    promise = trusts * (1 + chances[:, :DIGITS].max(axis=1))
    return Numbers(np.array(digits), np.array(blank), seen.only([rows[promise[rows].argmax()] for rows in own]))


def _backwards(close_ups: Opinion) -> float:
    """The mean log-odds that these numbers are mirrored."""
    chances = close_ups.chances["mirrored"] + 1e-6
    log_odds = np.log(chances[:, 1] / chances[:, 0] * (1 - models.MIRRORED_SHARE) / models.MIRRORED_SHARE)
    return float(np.clip(log_odds, -_MOST_FOR_MIRRORING, _MOST_FOR_MIRRORING).mean())


def are_mirrored(numbers: Numbers, faces: Opinion) -> bool:
    """Whether the numbers read better backwards, as in a photo from a phone's front camera."""
    close_ups = numbers.close_ups.only(np.flatnonzero(faces.chance("face", "R", "B") > 0.5))
    if len(close_ups.patches) < _FEW_CARDS or _backwards(close_ups) < -_MIRRORED_LEAD / 2:
        return False
    flipped = opinion.ask(models.DIGIT, close_ups.patches[:, :, ::-1], glance=True)
    return _backwards(close_ups) - _backwards(flipped) > _MIRRORED_LEAD
