"""Reads each card's number, wherever it is printed.

One edition prints all its numbers at the same spots, so the cards together say where to look on each.
A number that is printed twice is read twice, which sees past an inspector that stands on one.
"""

from dataclasses import dataclass, replace

import numpy as np

from vision import networks, opinion
from vision.lattice import Lattice
from vision.opinion import Opinion
from vision.pier import models, spots
from vision.pier.spots import SAME_SPOT, Spots

DIGITS = len(models.DIGIT.heads["number"]) - 1
_WORTH_A_LOOK = 0.12  # the share of one card's votes
_USUAL = 0.15  # the share of all the vendors' votes from which a spot is looked at on every card
_FEW_CARDS = 3  # with fewer vendors there is no usual spot, and each card's own votes decide
_FULL_SUPPORT = 0.25  # the share of the votes that earns a spot the most trust; a number may be printed three times
_MOST_TRUST = 0.9995  # that a spot is where the number is printed
_TRUST_WITHOUT_A_VOTE = 0.98  # in a usual spot at which this card gave no vote, as it may lie another way round
_OWN_HEIGHT = 0.25  # how much a card's own idea of its number's height counts, against the other cards'
_CLEAR = 0.97  # a vendor whose number is less certain is looked at again: at the usual spots, and framed differently
_MAYBE_A_VENDOR = 0.05
_MOST_REFRAMED = 6
_REFRAMINGS = [(0.08 + 0.08j, 1.0), (-0.08 - 0.08j, 1.0), (0.05 - 0.05j, 1.18), (-0.05 + 0.05j, 0.78)]  # shift and zoom
_HIDDEN_NUMBER, _SYMBOL_AS_NUMBER = 0.25, 0.05  # how often a number shows as nothing, and the other way round
_MOST_FOR_MIRRORING = 3  # log-odds from one number, as one odd glyph must not decide
_MIRRORED_LEAD = 1.2  # the mean log-odds by which they must seem more mirrored than their mirror image does
_QUARTER_TURNS = 1j ** np.arange(4)


@dataclass(frozen=True)
class Numbers:
    """For each card: how well the picture fits each number, and how well it fits having none. 1 is no evidence."""

    digits: np.ndarray
    blank: np.ndarray
    close_ups: Opinion  # of the likeliest spot for its number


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
    for spot in [0, *np.flatnonzero(found.weight[card, 1:] > _WORTH_A_LOOK) + 1]:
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


def _usual_looks(found: Spots, vendors: np.ndarray, cards: list[int], done: list[_Look]) -> list[_Look]:
    """The usual spots on each of `cards`, but for those that have been looked at."""
    usual = _usual_spots(found, vendors) if cards and vendors.sum() >= _FEW_CARDS else []
    return [
        _Look(card, at, height, _TRUST_WITHOUT_A_VOTE)
        for card in cards
        for at, height in usual
        if all(abs(at - look.at) > SAME_SPOT for look in done if look.card == card)
    ]


def _clarity(chances: np.ndarray) -> np.ndarray:
    """The chance of the likeliest digit."""
    return np.asarray(chances[..., :DIGITS].max(axis=-1) + 1e-6)


def _close_ups(picture: np.ndarray, lattice: Lattice, grid: np.ndarray, looks: list[_Look]) -> Opinion:
    at = np.array([grid[look.card] + (look.at.real, look.at.imag) for look in looks])
    patches = models.digit_patches(picture, lattice, at, np.array([look.height for look in looks]))
    return opinion.ask(models.DIGIT, models.stretched(patches))


def _reframed(look: _Look) -> list[_Look]:
    return [replace(look, at=look.at + shift * look.height, height=zoom * look.height) for shift, zoom in _REFRAMINGS]


def _pooled(framings: np.ndarray) -> np.ndarray:
    """One look's chances from those of its several framings. The clearest count most."""
    return networks.softmax(np.average(np.log(framings + 1e-6), axis=0, weights=_clarity(framings) ** 2))


def _evidence(chances: np.ndarray, trusts: np.ndarray) -> tuple[np.ndarray, float]:
    """One card's rows of Numbers, from its looks. A picture can draw votes as a number does, but reads less clearly."""
    digits, nothing = chances[:, :DIGITS], chances[:, DIGITS]
    trusts = trusts * _clarity(chances) / _clarity(chances).max()
    fits = trusts[:, None] * (DIGITS * digits + _HIDDEN_NUMBER * nothing[:, None]) + 1 - trusts[:, None]
    which = fits.prod(axis=0) / fits.prod(axis=0).mean()
    # A card that shows no number is probably no vendor, but its number may only be hidden.
    shown = np.max(trusts * (1 - nothing))
    absent = (1 - shown) * trusts.max()
    return which * (1 - (1 - _HIDDEN_NUMBER) * absent), float(1 - (1 - _SYMBOL_AS_NUMBER) * shown)


def read(picture: np.ndarray, lattice: Lattice, grid: np.ndarray, faces: Opinion) -> Numbers:
    """`grid` has the centre of each of the `faces`."""
    found, vendors = spots.of_numbers(faces), faces.chance("face", "R", "B", "X")
    cards = range(len(grid))
    looks = [look for card in cards for look in _own_looks(found, vendors, card)]
    seen = _close_ups(picture, lattice, grid, looks)
    clear = {
        look.card
        for look, clarity in zip(looks, _clarity(seen.chances["number"]), strict=True)
        if look.trust * clarity > _CLEAR
    }
    unclear = [card for card in cards if card not in clear and vendors[card] > _MAYBE_A_VENDOR]
    if more := _usual_looks(found, vendors, unclear, looks):
        looks += more
        seen = opinion.joined([seen, _close_ups(picture, lattice, grid, more)])
    chances, trusts = seen.chances["number"].copy(), np.array([look.trust for look in looks])
    promise = trusts * _clarity(chances)
    if again := [n for n in np.argsort(-promise, kind="stable") if looks[n].card in unclear][:_MOST_REFRAMED]:
        framings = _close_ups(picture, lattice, grid, [framing for n in again for framing in _reframed(looks[n])])
        for n, others in zip(again, np.split(framings.chances["number"], len(again)), strict=True):
            chances[n] = _pooled(np.vstack([chances[n], others]))
    own = [np.flatnonzero([look.card == card for look in looks]) for card in cards]
    digits, blank = zip(*(_evidence(chances[rows], trusts[rows]) for rows in own), strict=True)
    return Numbers(
        np.array(digits), np.array(blank), seen.only([rows[(trusts + promise)[rows].argmax()] for rows in own])
    )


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
