"""Recognises cards by their taught faces."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from scoring.pier import cards
from scoring.pier.cards import Card, PlacedCard
from vision import matching, networks
from vision.pier import models, spots

# A face is matched block by block, and each block may move a little, which takes up a card's slip and tilt.
_BLOCKS, _BLOCK, _PLAY = 4, 12, 4  # blocks along a side; a block's side, and its play, in pixels
_MARGIN = (models.PIER.pixels - _BLOCKS * _BLOCK) // 2
_SLOPE_PIXELS, _PLAIN = 9, 0.7
_PAWN_REACH = 0.27  # of a card: blocks whose centres are this near an inspector say nothing of the face
_ZOOMS = (0.9, 1, 1.11)  # cards that are laid further apart fill less of their patches
_KEPT = 2  # sights of each card, with an inspector and without

_SAME_PICTURE = 3.5  # the most mismatch, summed over a card's blocks, at which two cards are compared for an inspector

# The log-odds that a card has a taught card's picture, fitted on drawn editions. They start from the first figure, and
# fall as the match is worse than the card's best, as that is worse than the photo's usual best, and as it is poor at all.
_ALIKE, _PER_RIVAL, _PER_USUAL, _PER_MISMATCH = 2.3, 8.8, 4.8, 0.8
_NOISE = 0.6  # the mismatch that two sights of one face have anyway
_SHARED = 0.005  # the chance that two numbers have one picture, which bounds what a match can say
_SPOILT = 0.015  # the chance that a card does not match its own taught face
_COUSINS_SHARE = 0.6  # the chance that a red and a blue vendor of one number have one picture


def _textures(patches: np.ndarray) -> np.ndarray:
    """Each at a standard contrast, as glare may flatten one card and not the next."""
    textures = matching.textures(patches, _SLOPE_PIXELS)
    inner = textures[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
    return np.asarray(textures / (np.sqrt((inner**2).mean(axis=(1, 2, 3), keepdims=True)) + 1))


def _zoomed(patches: np.ndarray, zoom: float) -> np.ndarray:
    side = patches.shape[1]
    warp = cv2.getRotationMatrix2D(((side - 1) / 2, (side - 1) / 2), 0, zoom)
    return np.array([cv2.warpAffine(patch, warp, (side, side), borderMode=cv2.BORDER_REPLICATE) for patch in patches])


def _blocks(textures: np.ndarray, play: int = 0) -> Iterator[np.ndarray]:
    starts = range(_MARGIN, _MARGIN + _BLOCKS * _BLOCK, _BLOCK)
    return (matching.block(textures, top, left, _BLOCK, play) for top in starts for left in starts)


def _under_pawn(at: np.ndarray) -> np.ndarray:
    """For each inspector's place, or NaN for none, the blocks that it spoils."""
    steps = (np.arange(_BLOCKS) - (_BLOCKS - 1) / 2) * _BLOCK / models.PIER.pixels * models.PIER.span
    return np.asarray(np.abs((steps + 1j * steps[:, None]).ravel() - at[:, None]) < _PAWN_REACH)


def _cousin(vendor: Card) -> Card:
    """The vendor of the same number in the other colour."""
    return ("B" if vendor[0] == "R" else "R") + vendor[1:]


@dataclass(frozen=True)
class Recognition:
    """What the known faces say of some patches."""

    cards: dict[Card, np.ndarray]  # each patch's log-odds of being this card; 0 is no evidence
    # For each patch: like sights with no inspector, best first, turned as it lies.
    bare_faces: list[dict[Card, np.ndarray]]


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
        self._blocks = list(_blocks(matching.every_way_round(_textures(self._patches))))
        self._spoilt = _under_pawn(np.concatenate([pawns / 1j**n for n in range(4)]))

    def recognise(self, patches: np.ndarray, pawns: np.ndarray, zooms: Sequence[float] = _ZOOMS) -> Recognition:
        """`pawns` is where each card seems to have an inspector, as in `spots`, or NaN."""
        if not len(self.cards) or not len(patches):
            return Recognition({card: np.zeros(len(patches)) for card in cards.CARDS}, [{}] * len(patches))
        by_turn = np.min([self._mismatches(_zoomed(patches, zoom), pawns * zoom) for zoom in zooms], axis=0)
        mismatches, turns = by_turn.min(axis=1), by_turn.argmin(axis=1)
        bare_faces = [self._bare_faces(row, turn) for row, turn in zip(mismatches, turns, strict=True)]
        return Recognition(self._evidence(mismatches), bare_faces)

    def _mismatches(self, patches: np.ndarray, pawns: np.ndarray) -> np.ndarray:
        """Shaped (patches, quarter turns, known faces)."""
        pairs = zip(_blocks(_textures(patches), _PLAY), self._blocks, strict=True)
        blocks = np.stack([matching.mismatches(shown, known, _PLAIN) for shown, known in pairs], axis=2)
        # A block under an inspector is taken to match as the rest of that card does.
        clear = ~(_under_pawn(pawns)[:, None] | self._spoilt)
        return np.asarray((blocks * clear).sum(axis=2) / clear.mean(axis=2)).reshape(len(patches), 4, -1)

    def _evidence(self, mismatches: np.ndarray) -> dict[Card, np.ndarray]:
        """Neither a match nor a mismatch counts for enough to overrule a clear number."""
        best = mismatches.min(axis=1)
        unusual = np.maximum(np.log((best + 1) / (np.median(best) + 1)), 0)
        for_the_best = _ALIKE - _PER_USUAL * unusual - _PER_MISMATCH * np.log(best + 1)
        taught = {}
        for card in set(self.cards):
            own = mismatches[:, self.cards == card].min(axis=1)
            alike = for_the_best - _PER_RIVAL * np.log((own + _NOISE) / (best + _NOISE))
            taught[card] = 1 / (_SHARED + (1 - _SHARED) * np.exp(-alike)) + _SPOILT
        odds = {card: np.ones(len(best)) for card in cards.CARDS}
        for card in taught.keys() & set(cards.VENDORS):
            odds[_cousin(card)] = _COUSINS_SHARE * taught[card] + 1 - _COUSINS_SHARE
        return {card: np.log(value) for card, value in (odds | taught).items()}

    def _bare_faces(self, mismatches: np.ndarray, turns: np.ndarray) -> dict[Card, np.ndarray]:
        faces: dict[Card, np.ndarray] = {}
        for n in np.argsort(mismatches, kind="stable"):
            if mismatches[n] < _SAME_PICTURE and not self._inspected[n]:
                faces.setdefault(self.cards[n], np.rot90(self._patches[n], turns[n]))
        return faces
