"""Reads each card's number, wherever it is printed.

One edition prints all its numbers at the same spots, so the cards together say where to look on each.
A number that is printed twice is read twice, which sees past an inspector that stands on one.
"""

from dataclasses import dataclass

import numpy as np

from vision import networks
from vision.lattice import Lattice
from vision.models import NOTHING
from vision.networks import Seen
from vision.pier import models, spots
from vision.pier.spots import SAME_SPOT, Spots

DIGITS = len(models.DIGIT.heads["number"]) - 1
_WORTH_A_LOOK = 0.12  # the share of one card's votes
_USUAL = 0.15  # the share of all the vendors' votes from which a spot is looked at on every card
_FEW_CARDS = 3  # with fewer vendors there is no usual spot, and each card's own votes decide
_MOST_TRUST = 0.998  # that a spot is where the number is printed
_TRUST_WHEN_TURNED = 0.9  # in a usual spot at which this card gave no vote, as it may lie another way round
_CLEAR = 0.99  # a look that is less certain is repeated, framed a little differently
_MOST_SECOND_LOOKS = 8
_REFRAMINGS = [(0.1 + 0.1j, 1.0), (-0.1 - 0.1j, 1.0), (0.07 - 0.07j, 1.15), (-0.07 + 0.07j, 0.88)]  # shift and zoom
_HIDDEN_NUMBER, _SYMBOL_AS_NUMBER = 0.25, 0.05  # how often a number shows as nothing, and the other way round
_QUARTER_TURNS = 1j ** np.arange(4)


@dataclass(frozen=True)
class Numbers:
    """For each card: how well the picture fits each number, and how well it fits having none. 1 is no evidence."""

    digits: np.ndarray
    blank: np.ndarray


@dataclass(frozen=True)
class _Look:
    card: int
    at: complex
    height: float
    trust: float


def _agreement(found: Spots, vendors: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """For each spot, each vendor's votes near it when its card is turned in any of these ways: (cards, spots, cards, spots)."""
    away = np.abs(found.at[..., None, None, None] - found.at[..., None] * turns).min(axis=-1)
    return np.asarray((away < SAME_SPOT) * found.weight * vendors[:, None])


def _looks(found: Spots, cards: np.ndarray, vendors: np.ndarray) -> list[_Look]:
    """Where to look on each of `cards`. `vendors` is each patch's chance of being one."""
    total = vendors.sum() + 1e-9
    any_way_round = _agreement(found, vendors, _QUARTER_TURNS)
    support = any_way_round.sum(axis=(2, 3)) / total
    heights = ((any_way_round * found.height).sum(axis=(2, 3)) + 1e-6 * found.height) / (support * total + 1e-6)
    trust = np.minimum(_MOST_TRUST, 4 * (support if total >= _FEW_CARDS else found.weight))
    looks = [
        _Look(
            card,
            found.at[card, n],
            float(np.sqrt(heights[card, n] * np.sqrt(heights[card, n] * found.height[card, n]))),
            trust[card, n],
        )
        for card in cards
        for n in np.flatnonzero(found.weight[card] > _WORTH_A_LOOK)
    ]
    upright, usual = _agreement(found, vendors, _QUARTER_TURNS[:1]), list[_Look]()
    shares = upright.sum(axis=(2, 3)) / total
    for index in np.argsort(-shares, axis=None, kind="stable") if total >= _FEW_CARDS else ():
        card, n = np.unravel_index(index, shares.shape)
        if shares[card, n] > _USUAL and all(abs(found.at[card, n] - spot.at) > 2 * SAME_SPOT for spot in usual):
            centre = (upright[card, n] * found.at).sum() / upright[card, n].sum()
            usual.append(_Look(-1, centre, heights[card, n], _TRUST_WHEN_TURNED))
    for card in cards:
        own = [look for look in looks if look.card == card]
        settled = sum(look.trust == _MOST_TRUST for look in own) >= len(usual)
        missed = [spot for spot in usual if not settled and all(abs(spot.at - look.at) > SAME_SPOT for look in own)]
        looks += [_Look(card, spot.at, spot.height, spot.trust) for spot in missed]
    return looks


def _chances(picture: np.ndarray, lattice: Lattice, at: np.ndarray, heights: np.ndarray, views: int) -> np.ndarray:
    patches = models.digit_patches(picture, lattice, np.column_stack([at.real, at.imag]), heights)
    return networks.see(models.DIGIT, models.stretched(patches), views=views).chances["number"]


def read(picture: np.ndarray, lattice: Lattice, grid: np.ndarray, faces: Seen) -> Numbers:
    """`grid` has the centre of each of the `faces`."""
    numbers = Numbers(np.ones((len(grid), DIGITS)), np.ones(len(grid)))
    cards = np.flatnonzero(faces.chance("face", NOTHING) < 0.98)
    vendors = faces.chance("face", "R", "B", "X")
    looks = _looks(spots.of_numbers(faces), cards, vendors)
    if not looks:
        return numbers
    at = np.array([complex(*grid[look.card]) + look.at for look in looks])
    heights = np.array([look.height for look in looks])
    chances = _chances(picture, lattice, at, heights, views=2)
    doubt = np.array([vendors[look.card] * look.trust for look in looks]) * (1 - chances[:, :DIGITS].max(axis=1))
    unclear = [n for n in np.argsort(-doubt, kind="stable")[:_MOST_SECOND_LOOKS] if doubt[n] > 1 - _CLEAR]
    if unclear:
        shifts, zooms = (np.array(part)[:, None] for part in zip(*_REFRAMINGS, strict=True))
        again = _chances(
            picture, lattice, (at[unclear] + shifts * heights[unclear]).ravel(), (zooms * heights[unclear]).ravel(), 2
        )
        every = np.concatenate([again.reshape(len(shifts), len(unclear), -1), chances[None, unclear]])
        chances[unclear] = networks.softmax(np.log(every + 1e-6).mean(axis=0))
    for look, row in zip(looks, chances, strict=True):
        digits, nothing = row[:DIGITS], row[DIGITS]
        # A spot that shows nothing is some evidence against a vendor, but its number may only be hidden.
        numbers.digits[look.card] *= look.trust * (DIGITS * digits + _HIDDEN_NUMBER * nothing) + 1 - look.trust
        numbers.blank[look.card] *= look.trust * (nothing + _SYMBOL_AS_NUMBER * (1 - nothing)) + 1 - look.trust
    return numbers
