"""Reads each card's number, wherever it is printed.

One edition prints all its numbers at the same spots, so the cards together say where to look on each.
A number that is printed twice is read twice, which sees past an inspector that stands on one.
"""

from dataclasses import dataclass

import numpy as np

from vision import networks
from vision.lattice import Lattice
from vision.networks import Seen
from vision.pier import models, spots
from vision.pier.spots import SAME_SPOT, Spots

DIGITS = len(models.DIGIT.heads["number"]) - 1
_WORTH_A_LOOK = 0.12  # the share of one card's votes
_USUAL = 0.15  # the share of all the vendors' votes from which a spot is looked at on every card
_FEW_CARDS = 3  # with fewer vendors there is no usual spot, and each card's own votes decide
_FULL_SUPPORT = 0.25  # the share of the votes that earns a spot the most trust; a number may be printed three times
_MOST_TRUST = 0.998  # that a spot is where the number is printed
_TRUST_WITHOUT_A_VOTE = 0.9  # in a usual spot at which this card gave no vote, as it may lie another way round
_OWN_HEIGHT = 0.25  # how much a card's own idea of its number's height counts, against the other cards'
_CLEAR = 0.99  # a look that is less certain is repeated, framed a little differently
_MOST_SECOND_LOOKS = 8
_REFRAMINGS = [(0.1 + 0.1j, 1.0), (-0.1 - 0.1j, 1.0), (0.07 - 0.07j, 1.15), (-0.07 + 0.07j, 0.88)]  # shift and zoom
_USUALLY_CLEAR = 0.7  # how clearly a number's own spot reads, on average, even in a poor photo
_DECOY_POWER = 4  # how fast trust falls in a spot that reads less clearly than another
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


def _votes_near(found: Spots, vendors: np.ndarray, card: int, spot: int, turns: np.ndarray) -> np.ndarray:
    """Every vendor's share of the votes for one card's spot, with the cards turned in any of these ways."""
    near = np.abs(found.at[..., None] * turns - found.at[card, spot]).min(axis=-1) < SAME_SPOT
    return np.asarray(near * found.weight * vendors[:, None] / (vendors.sum() + 1e-9))


def _own_looks(found: Spots, vendors: np.ndarray, card: int) -> list[_Look]:
    """The spots that a card votes for, trusted as far as the other cards agree."""
    looks = []
    for spot in np.flatnonzero(found.weight[card] > _WORTH_A_LOOK).tolist():
        height, support = found.height[card, spot], found.weight[card, spot]
        if vendors.sum() >= _FEW_CARDS and (votes := _votes_near(found, vendors, card, spot, _QUARTER_TURNS)).any():
            height += (1 - _OWN_HEIGHT) * (np.average(found.height, weights=votes) - height)
            support = votes.sum()
        looks.append(_Look(card, found.at[card, spot], height, min(_MOST_TRUST, support / _FULL_SUPPORT)))
    return looks


def _usual_spots(found: Spots, vendors: np.ndarray) -> list[tuple[complex, float]]:
    """The place and height of each spot that many vendors vote for, as they lie."""
    every = [_votes_near(found, vendors, card, spot, _QUARTER_TURNS[:1]) for card, spot in np.ndindex(found.at.shape)]
    usual: list[tuple[complex, float]] = []
    for votes in sorted((votes for votes in every if votes.sum() > _USUAL), key=lambda votes: -votes.sum()):
        at = complex(np.average(found.at, weights=votes))
        if all(abs(at - other) > 2 * SAME_SPOT for other, _ in usual):
            usual.append((at, float(np.average(found.height, weights=votes))))
    return usual


def _looks(found: Spots, cards: np.ndarray, vendors: np.ndarray) -> list[_Look]:
    """Where to look on each of `cards`. `vendors` is each patch's chance of being one."""
    looks, usual = [], _usual_spots(found, vendors) if vendors.sum() >= _FEW_CARDS else []
    for card in cards.tolist():
        own = _own_looks(found, vendors, card)
        looks += own
        if sum(look.trust == _MOST_TRUST for look in own) < len(usual):
            missed = [(at, height) for at, height in usual if all(abs(at - look.at) > SAME_SPOT for look in own)]
            looks += [_Look(card, at, height, _TRUST_WITHOUT_A_VOTE) for at, height in missed]
    return looks


def _trusts(looks: list[_Look], clarity: np.ndarray, vendors: np.ndarray) -> np.ndarray:
    """A picture can draw votes on every card, as a number does. It shows by reading less clearly.

    So trust falls for a look that is less clear than another on its card, and for a spot that is
    unclear on most cards.
    """
    cards, at = np.array([look.card for look in looks]), np.array([look.at for look in looks])
    on_its_card = clarity / (clarity * (cards[:, None] == cards)).max(axis=1)
    same_spot = (np.abs(at[:, None] - at) < SAME_SPOT) * (vendors[cards] + 1e-6)
    usually = same_spot @ clarity / same_spot.sum(axis=1)
    over_all = np.where(clarity > _CLEAR, 1, np.minimum(usually / _USUALLY_CLEAR, 1))
    return np.asarray([look.trust for look in looks] * np.minimum(on_its_card, over_all) ** _DECOY_POWER)


def _chances(picture: np.ndarray, lattice: Lattice, at: np.ndarray, heights: np.ndarray) -> np.ndarray:
    patches = models.digit_patches(picture, lattice, np.column_stack([at.real, at.imag]), heights)
    return networks.see(models.DIGIT, models.stretched(patches), views=2).chances["number"]


def read(picture: np.ndarray, lattice: Lattice, grid: np.ndarray, faces: Seen, cards: np.ndarray) -> Numbers:
    """`grid` has the centre of each of the `faces`, and `cards` the indexes of those to read."""
    numbers, vendors = Numbers(np.ones((len(grid), DIGITS)), np.ones(len(grid))), faces.chance("face", "R", "B", "X")
    if not (looks := _looks(spots.of_numbers(faces), cards, vendors)):
        return numbers
    at = np.array([complex(*grid[look.card]) + look.at for look in looks])
    heights = np.array([look.height for look in looks])
    chances = _chances(picture, lattice, at, heights)
    clarity = chances[:, :DIGITS].max(axis=1) + 1e-6
    trusts = _trusts(looks, clarity, vendors)
    doubt = vendors[[look.card for look in looks]] * trusts * (1 - clarity)
    if unclear := [n for n in np.argsort(-doubt, kind="stable")[:_MOST_SECOND_LOOKS] if doubt[n] > 1 - _CLEAR]:
        shifts, zooms = (np.array(part)[:, None] for part in zip(*_REFRAMINGS, strict=True))
        reframed = (at[unclear] + shifts * heights[unclear]).ravel(), (zooms * heights[unclear]).ravel()
        again = _chances(picture, lattice, *reframed).reshape(len(_REFRAMINGS), len(unclear), -1)
        chances[unclear] = networks.softmax(np.log(np.concatenate([again, chances[None, unclear]]) + 1e-6).mean(axis=0))
    for look, trust, row in zip(looks, trusts, chances, strict=True):
        digits, nothing = row[:DIGITS], row[DIGITS]
        # A spot that shows nothing is some evidence against a vendor, but its number may only be hidden.
        numbers.digits[look.card] *= trust * (DIGITS * digits + _HIDDEN_NUMBER * nothing) + 1 - trust
        numbers.blank[look.card] *= trust * (nothing + _SYMBOL_AS_NUMBER * (1 - nothing)) + 1 - trust
    return numbers
