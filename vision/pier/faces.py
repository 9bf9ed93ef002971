"""Recognises cards by their taught faces, and an inspector by how a card differs from its face.

A copy has only some twenty faces, and they never change. This compares pixels, so it errs in other ways
than the networks do, and the two are seldom wrong together.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from scoring.pier import cards
from scoring.pier.cards import Card, PlacedCard
from vision import networks
from vision.pier import models, spots

_SIDE, _BLOCK, _PLAY = 48, 12, 3  # pixels: a face, the blocks that are matched one by one, and how far each may move
_BLOCKS = _SIDE // _BLOCK
_FLAT = 0.25  # the energy, in a face's own contrast, under which a block is plain and matches any plain block
_COLOUR_WEIGHT = 1.2
_PAWN_REACH = 0.27  # of a card: blocks whose centres are this near an inspector say nothing of the face
_KEPT = 2  # sights of each card, with an inspector and without

# From mismatches, which are summed over a card's blocks, to log-odds.
SHARPNESS = 5.0
_USUAL_SPREAD, _SPREAD_SHARE = 0.6, 0.5  # how far above the photo's usual best mismatch a face is no longer recognised
_FOR_A_MATCH, _AGAINST_A_MISMATCH = 6.0, 3.0  # the most that a match, or a mismatch, counts against a card never taught
_OTHER_COLOUR = 1.5  # what a match with the same number in the other colour counts for less
_WORST_MATCH = 6.0

# An inspector shows as a patch of the card that differs from its face by this many times the card's usual difference.
_INSPECTOR_RATIO, _INSPECTOR_SHARPNESS, _INSPECTOR_LIMIT = 3.0, 7.0, 5.0
_PAWN_PIXELS, _NOISE_FLOOR = 8, 4.0


def _texture(patch: np.ndarray) -> np.ndarray:
    """A patch's brightness and two colour differences, without the light's slope, at a standard contrast."""
    size = _SIDE + 2 * _PLAY
    blue, green, red = cv2.split(cv2.resize(patch, (size, size), interpolation=cv2.INTER_AREA).astype(np.float32))
    planes = cv2.merge(
        [
            (blue + 2 * green + red) / 4,
            _COLOUR_WEIGHT * (red - blue) / 2,
            _COLOUR_WEIGHT * (green - (red + blue) / 2) / 2,
        ]
    )
    detail = cv2.GaussianBlur(planes, (0, 0), 0.8) - cv2.blur(planes, (13, 13))
    inner = detail[2 * _PLAY : -2 * _PLAY, 2 * _PLAY : -2 * _PLAY]
    return np.asarray(detail / (np.sqrt((inner**2).mean()) + 1))


def _blocks(textures: np.ndarray, play: int) -> np.ndarray:
    """Each block of each texture at every shift within `play`: shaped (blocks, textures × shifts, values)."""
    windows = np.lib.stride_tricks.sliding_window_view(textures, (_BLOCK, _BLOCK), axis=(1, 2))
    starts = _PLAY + _BLOCK * np.arange(_BLOCKS)
    return np.stack(
        [
            windows[:, top - play : top + play + 1, left - play : left + play + 1].reshape(-1, 3 * _BLOCK**2)
            for top in starts
            for left in starts
        ]
    )


def _block_mismatches(textures: np.ndarray, known: np.ndarray) -> np.ndarray:
    """From 0, for alike, to about 1, for unrelated; shaped (textures, known, blocks)."""
    moved, still = _blocks(textures, _PLAY), _blocks(known, 0)
    energies = np.einsum("bnv,bnv->bn", moved, moved)[..., None] + np.einsum("bnv,bnv->bn", still, still)[:, None]
    mismatch = (energies - 2 * moved @ still.transpose(0, 2, 1)) / (energies + _FLAT * still.shape[2])
    return np.asarray(mismatch.reshape(len(moved), len(textures), -1, len(known)).min(axis=2).transpose(1, 2, 0))


def _best_turns(textures: np.ndarray, known: np.ndarray) -> np.ndarray:
    """For each texture, the quarter turns that make it most like any of the known ones."""
    coarse, coarse_known = (
        np.array([cv2.resize(t[_PLAY:-_PLAY, _PLAY:-_PLAY], (12, 12), interpolation=cv2.INTER_AREA) for t in some])
        for some in (textures, known)
    )
    flat = coarse_known.reshape(len(known), -1)
    flat = flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-6)
    fits = [(np.rot90(coarse, n, axes=(1, 2)).reshape(len(coarse), -1) @ flat.T).max(axis=1) for n in range(4)]
    return np.asarray(np.argmax(fits, axis=0))


def _under_pawn(at: np.ndarray) -> np.ndarray:
    """For each inspector's place, or NaN for none, the blocks that it spoils."""
    steps = ((np.arange(_BLOCKS) + 0.5) / _BLOCKS - 0.5) * models.PIER.span * _SIDE / (_SIDE + 2 * _PLAY)
    return np.asarray(np.abs((steps + 1j * steps[:, None]).ravel() - at[:, None]) < _PAWN_REACH)


def _difference(patch: np.ndarray, face: np.ndarray) -> float | None:
    """How far the most changed inspector-sized part of a card stands out; None if the two cannot be lined up."""
    shown, known = (cv2.GaussianBlur(picture.astype(np.float32), (0, 0), 1) for picture in (patch, face))
    inner = np.zeros(patch.shape[:2], np.uint8)
    inner[6:-6, 6:-6] = 1
    shown_grey, known_grey = [cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in (shown, known)]
    try:
        until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3)
        _, warp = cv2.findTransformECC(
            shown_grey, known_grey, np.eye(2, 3, dtype=np.float32), cv2.MOTION_AFFINE, until, inner, 3
        )
    except cv2.error:
        return None
    known = cv2.warpAffine(
        known, warp, patch.shape[1::-1], flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
    )
    middle = np.s_[9:-9, 9:-9]
    # The light may differ in colour, slope and sharpness, so the face is fitted to the card before they are compared.
    y, x = np.indices(shown[middle].shape[:2]) / len(shown[middle]) - 0.5
    softer = cv2.GaussianBlur(known, (0, 0), 1.5)
    residual = np.empty(shown[middle].shape, np.float32)
    for channel in range(3):
        own, want = known[middle][..., channel], shown[middle][..., channel].ravel()
        terms = (
            np.stack([own, softer[middle][..., channel], np.ones_like(own), x, y, own * x, own * y]).reshape(7, -1).T
        )
        weights = np.ones(len(want))
        for _ in range(2):  # the second fit passes over whatever the first could not explain
            weighted = terms * weights[:, None]
            error = want - terms @ np.linalg.solve(weighted.T @ terms + 1e-3 * np.eye(7), weighted.T @ want)
            weights = 1 / (1 + (error / (2 * np.abs(error).mean() + 1e-3)) ** 2) ** 2
        residual[..., channel] = error.reshape(own.shape)
    changed = np.linalg.norm(residual, axis=2)
    return float(cv2.blur(changed, (_PAWN_PIXELS,) * 2).max() / (np.median(changed) + _NOISE_FLOOR))


@dataclass(frozen=True)
class Recognition:
    """Log-odds for each patch. 0 is no evidence."""

    cards: dict[Card, np.ndarray]
    inspector: np.ndarray


class KnownFaces:
    """`sights` are patches of known cards, oldest first."""

    def __init__(self, sights: Sequence[tuple[PlacedCard, np.ndarray]]) -> None:
        counts, kept = Counter[PlacedCard](), []
        for placed, patch in reversed(sights):
            counts[placed] += 1
            if counts[placed] <= _KEPT:
                kept.append((placed, patch))
        self.cards = np.array([placed.card for placed, _ in kept], str)
        self._inspected = np.array([placed.inspector for placed, _ in kept], bool)
        if not kept:
            return
        # All are turned to lie as the first vendor does, so that a card needs turning only once.
        textures = np.array([_texture(patch) for _, patch in kept])
        first = next((n for n, card in enumerate(self.cards) if cards.number(card) is not None), 0)
        turns = _best_turns(textures, textures[first : first + 1])
        self._patches = np.array([np.rot90(patch, n) for (_, patch), n in zip(kept, turns, strict=True)])
        self._textures = np.array([np.rot90(texture, n) for texture, n in zip(textures, turns, strict=True)])
        pawns = np.full(len(kept), np.nan, complex)
        if self._inspected.any():
            pawns[self._inspected] = spots.of_inspectors(
                networks.see(models.PIER, self._patches[self._inspected], views=1)
            )
        self._spoilt = _under_pawn(pawns)

    def recognise(self, patches: np.ndarray, pawns: np.ndarray) -> Recognition:
        """`pawns` is where each card seems to have an inspector, as in `spots`, or NaN."""
        if not len(self.cards) or not len(patches):
            return Recognition({card: np.zeros(len(patches)) for card in cards.CARDS}, np.zeros(len(patches)))
        textures = np.array([_texture(patch) for patch in patches])
        turns = _best_turns(textures, self._textures)
        turned = np.array([np.rot90(texture, n) for texture, n in zip(textures, turns, strict=True)])
        blocks = _block_mismatches(turned, self._textures)
        # A block under an inspector is taken to match as the rest of that card does.
        clear = ~(_under_pawn(pawns / 1j**turns)[:, None] | self._spoilt)
        mismatches = (blocks * clear).sum(axis=2) / clear.mean(axis=2)
        usual = float(np.median(mismatches.min(axis=1)))
        unknown = min(usual * (1 + _SPREAD_SHARE) + _USUAL_SPREAD, _WORST_MATCH)
        inspector = [
            self._inspector(np.ascontiguousarray(np.rot90(patch, n)), row, unknown)
            for patch, n, row in zip(patches, turns, mismatches, strict=True)
        ]
        return Recognition(self._evidence(mismatches, unknown), np.array(inspector))

    def _evidence(self, mismatches: np.ndarray, unknown: float) -> dict[Card, np.ndarray]:
        """`unknown` is the mismatch at which a card is as likely to be one never taught."""
        best = mismatches.min(axis=1)
        match = np.clip(SHARPNESS * (unknown - best), 0, _FOR_A_MATCH)
        taught = {
            card: np.maximum(
                match - SHARPNESS * (mismatches[:, self.cards == card].min(axis=1) - best),
                -_AGAINST_A_MISMATCH * match / _FOR_A_MATCH,
            )
            for card in set(self.cards)
        }
        evidence = {}
        for card in cards.CARDS:
            # Vendors of one number often share their picture.
            cousins = [
                taught[other]
                for other in taught
                if other != card and cards.number(card) is not None and cards.number(other) == cards.number(card)
            ]
            own = taught.get(card, np.zeros(len(best)))
            evidence[card] = np.max([own, *(cousin - _OTHER_COLOUR for cousin in cousins)], axis=0)
        return evidence

    def _inspector(self, patch: np.ndarray, mismatches: np.ndarray, unknown: float) -> float:
        """The evidence from the bare face that the card is most like."""
        card = self.cards[mismatches.argmin()]
        bare = np.flatnonzero((self.cards == card) & ~self._inspected)
        if not cards.is_red_vendor(card) or not len(bare) or mismatches[bare].min() > unknown:
            return 0
        ratio = _difference(patch, np.ascontiguousarray(self._patches[bare[mismatches[bare].argmin()]]))
        if ratio is None:
            return 0
        return float(
            np.clip(_INSPECTOR_SHARPNESS * np.log(ratio / _INSPECTOR_RATIO), -_INSPECTOR_LIMIT, _INSPECTOR_LIMIT)
        )
