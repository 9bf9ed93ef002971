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

# A face is matched block by block, and each block may move a little, which takes up a card's slip and tilt.
_BLOCKS, _BLOCK, _PLAY = 4, 12, 4  # blocks along a side; a block's side, and its play, in pixels
_MARGIN = (models.PIER.pixels - _BLOCKS * _BLOCK) // 2
_SOFTNESS = 0.85  # the blur, in pixels, that makes sharp and soft photos alike; then every second pixel is enough
_FLAT = 0.7  # the energy, in a face's own contrast, under which a block is plain and matches any plain block
_PLANES = np.array([(0.25, 0.5, 0.25), (-0.9, 0, 0.9), (-0.45, 0.9, -0.45)])  # brightness, warmth, greenness
_SLOPE_PIXELS = 9  # what changes more slowly than this is the light
_PAWN_REACH = 0.27  # of a card: blocks whose centres are this near an inspector say nothing of the face
_KEPT = 2  # sights of each card, with an inspector and without

# From mismatches, which are summed over a card's blocks, to log-odds.
_SHARPNESS = 8.0
_SAME_FACE = 1.12  # a mismatch within this many times the best is no worse than the best
_UNKNOWN_TIMES, _UNKNOWN_PLUS, _WORST_MATCH = 2.0, 2.0, 6.0  # from the photo's usual best mismatch, to no match at all
_FOR_A_MATCH, _AGAINST_A_MISMATCH = 4.5, 3.5  # the most that either counts, against a card that was never taught
_OTHER_COLOUR = 3.0  # what a match with the same number in the other colour counts for less

# An inspector shows as a patch of the card that differs from its face by this many times the card's usual difference.
_INSPECTOR_RATIO, _INSPECTOR_SHARPNESS, _INSPECTOR_LIMIT = 3.0, 7.0, 5.0
_PAWN_PIXELS, _NOISE_FLOOR = 8, 4.0


def _texture(patch: np.ndarray) -> np.ndarray:
    """A patch's brightness and two colour differences, without the light's slope, at a standard contrast."""
    planes = cv2.transform(patch.astype(np.float32), _PLANES)
    detail = cv2.GaussianBlur(planes, (0, 0), _SOFTNESS) - cv2.blur(planes, (_SLOPE_PIXELS, _SLOPE_PIXELS))
    inner = detail[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
    return np.asarray(detail / (np.sqrt((inner**2).mean()) + 1))


def _blocks(textures: np.ndarray, play: int) -> np.ndarray:
    """Each block of each texture at every shift within `play`: shaped (blocks, textures × shifts, values)."""
    windows = np.lib.stride_tricks.sliding_window_view(textures, (_BLOCK, _BLOCK), axis=(1, 2))[..., ::2, ::2]
    starts = _MARGIN + _BLOCK * np.arange(_BLOCKS)
    return np.stack(
        [
            windows[:, top - play : top + play + 1, left - play : left + play + 1].reshape(-1, windows[0, 0, 0].size)
            for top in starts
            for left in starts
        ]
    )


def _block_mismatches(textures: np.ndarray, known: np.ndarray) -> np.ndarray:
    """From 0, for alike, to about 1, for unrelated; shaped (textures, known, blocks). `known` is from `_blocks`."""
    mismatches = []
    for moved, still in zip(_blocks(textures, _PLAY), known, strict=True):
        moved_energy, still_energy = (np.einsum("nv,nv->n", some, some) for some in (moved, still))
        by_shift = (moved @ (-2 * still.T) + moved_energy[:, None]).reshape(len(textures), -1, len(still))
        usual_energy = moved_energy.reshape(len(textures), -1).mean(axis=1, keepdims=True)
        mismatches.append(
            (by_shift.min(axis=1) + still_energy) / (usual_energy + still_energy + _FLAT * still.shape[1])
        )
    return np.stack(mismatches, axis=2)


def _under_pawn(at: np.ndarray) -> np.ndarray:
    """For each inspector's place, or NaN for none, the blocks that it spoils."""
    steps = (np.arange(_BLOCKS) - (_BLOCKS - 1) / 2) * _BLOCK / models.PIER.pixels * models.PIER.span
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
        self._patches = np.array([patch for _, patch in kept])
        pawns = np.full(len(kept), np.nan, complex)
        if self._inspected.any():
            seen = networks.see(models.PIER, self._patches[self._inspected], views=1)
            pawns[self._inspected] = spots.of_inspectors(seen)
        # A card may lie any way round, so every face is kept at each quarter turn.
        textures = np.array([_texture(patch) for patch in self._patches])
        self._blocks = _blocks(np.concatenate([np.rot90(textures, n, axes=(1, 2)) for n in range(4)]), 0)
        self._spoilt = _under_pawn(np.concatenate([pawns / 1j**n for n in range(4)]))

    def recognise(self, patches: np.ndarray, pawns: np.ndarray) -> Recognition:
        """`pawns` is where each card seems to have an inspector, as in `spots`, or NaN."""
        if not len(self.cards) or not len(patches):
            return Recognition({card: np.zeros(len(patches)) for card in cards.CARDS}, np.zeros(len(patches)))
        blocks = _block_mismatches(np.array([_texture(patch) for patch in patches]), self._blocks)
        # A block under an inspector is taken to match as the rest of that card does.
        clear = ~(_under_pawn(pawns)[:, None] | self._spoilt)
        by_turn = ((blocks * clear).sum(axis=2) / clear.mean(axis=2)).reshape(len(patches), 4, -1)
        mismatches, turns = by_turn.min(axis=1), by_turn.argmin(axis=1)
        usual = float(np.median(mismatches.min(axis=1)))
        unknown = min(usual * _UNKNOWN_TIMES + _UNKNOWN_PLUS, _WORST_MATCH)
        inspector = [self._inspector(*one, unknown) for one in zip(patches, mismatches, turns, strict=True)]
        return Recognition(self._evidence(mismatches, unknown), np.array(inspector))

    def _evidence(self, mismatches: np.ndarray, unknown: float) -> dict[Card, np.ndarray]:
        """`unknown` is the mismatch at which a card is as likely to be one never taught."""
        best = mismatches.min(axis=1)

        def lead_over(mismatch: np.ndarray) -> np.ndarray:
            """Two sights of one face differ a little, and more so in a poor photo; that much counts for nothing."""
            return np.asarray(_SHARPNESS * np.maximum(mismatch - best * _SAME_FACE, 0))

        # Where cards of other numbers match as well, the edition repeats its pictures, and a match says little.
        kinds = np.array([str(cards.number(card) or card[-1]) for card in self.cards])
        rival = np.where(kinds == kinds[mismatches.argmin(axis=1), None], np.inf, mismatches).min(axis=1)
        recognised = np.clip(_SHARPNESS * (unknown - best) / _FOR_A_MATCH, 0, 1)
        match = np.minimum(lead_over(rival), _FOR_A_MATCH * recognised)
        taught = {
            card: np.maximum(
                match - lead_over(mismatches[:, self.cards == card].min(axis=1)), -_AGAINST_A_MISMATCH * recognised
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

    def _inspector(self, patch: np.ndarray, mismatches: np.ndarray, turns: np.ndarray, unknown: float) -> float:
        """The evidence from the bare face that the card is most like."""
        card = self.cards[mismatches.argmin()]
        bare = np.flatnonzero((self.cards == card) & ~self._inspected)
        if not cards.is_red_vendor(card) or not len(bare) or mismatches[bare].min() > unknown:
            return 0
        best = bare[mismatches[bare].argmin()]
        ratio = _difference(patch, np.rot90(self._patches[best], turns[best]))
        if ratio is None:
            return 0
        return float(
            np.clip(_INSPECTOR_SHARPNESS * np.log(ratio / _INSPECTOR_RATIO), -_INSPECTOR_LIMIT, _INSPECTOR_LIMIT)
        )
