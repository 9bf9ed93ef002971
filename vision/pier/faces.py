"""Recognises cards by their taught faces."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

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
_KEPT = 2  # sights of each card, with an inspector and without

# From mismatches, which are summed over a card's blocks, to log-odds.
_SHARPNESS = 8.0
_SAME_FACE = 1.12  # a mismatch within this many times the best is no worse than the best
_UNKNOWN_TIMES, _UNKNOWN_PLUS, _WORST_MATCH = 2.0, 2.0, 6.0  # from the photo's usual best mismatch, to no match at all
_FOR_A_MATCH, _AGAINST_A_MISMATCH = 4.5, 3.5  # the most that either counts, against a card that was never taught
_OTHER_COLOUR = 3.0  # what a match with the same number in the other colour counts for less


def _textures(patches: np.ndarray) -> np.ndarray:
    """Each at a standard contrast, as glare may flatten one card and not the next."""
    textures = matching.textures(patches, _SLOPE_PIXELS)
    inner = textures[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
    return np.asarray(textures / (np.sqrt((inner**2).mean(axis=(1, 2, 3), keepdims=True)) + 1))


def _blocks(textures: np.ndarray, play: int = 0) -> Iterator[np.ndarray]:
    starts = range(_MARGIN, _MARGIN + _BLOCKS * _BLOCK, _BLOCK)
    return (matching.block(textures, top, left, _BLOCK, play) for top in starts for left in starts)


def _under_pawn(at: np.ndarray) -> np.ndarray:
    """For each inspector's place, or NaN for none, the blocks that it spoils."""
    steps = (np.arange(_BLOCKS) - (_BLOCKS - 1) / 2) * _BLOCK / models.PIER.pixels * models.PIER.span
    return np.asarray(np.abs((steps + 1j * steps[:, None]).ravel() - at[:, None]) < _PAWN_REACH)


@dataclass(frozen=True)
class Recognition:
    """What the known faces say of some patches."""

    cards: dict[Card, np.ndarray]  # each patch's log-odds of being this card; 0 is no evidence
    bare_faces: list[dict[Card, np.ndarray]]  # for each patch: the like sights with no inspector, turned as it lies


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

    def recognise(self, patches: np.ndarray, pawns: np.ndarray) -> Recognition:
        """`pawns` is where each card seems to have an inspector, as in `spots`, or NaN."""
        if not len(self.cards) or not len(patches):
            return Recognition({card: np.zeros(len(patches)) for card in cards.CARDS}, [{}] * len(patches))
        pairs = zip(_blocks(_textures(patches), _PLAY), self._blocks, strict=True)
        blocks = np.stack([matching.mismatches(shown, known, _PLAIN) for shown, known in pairs], axis=2)
        # A block under an inspector is taken to match as the rest of that card does.
        clear = ~(_under_pawn(pawns)[:, None] | self._spoilt)
        by_turn = ((blocks * clear).sum(axis=2) / clear.mean(axis=2)).reshape(len(patches), 4, -1)
        mismatches, turns = by_turn.min(axis=1), by_turn.argmin(axis=1)
        usual = float(np.median(mismatches.min(axis=1)))
        unknown = min(usual * _UNKNOWN_TIMES + _UNKNOWN_PLUS, _WORST_MATCH)
        bare_faces = [self._bare_faces(row, turn, unknown) for row, turn in zip(mismatches, turns, strict=True)]
        return Recognition(self._evidence(mismatches, unknown), bare_faces)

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

    def _bare_faces(self, mismatches: np.ndarray, turns: np.ndarray, unknown: float) -> dict[Card, np.ndarray]:
        """The best sight of each card comes last, and so stays."""
        usable = [n for n in np.argsort(-mismatches) if mismatches[n] < unknown and not self._inspected[n]]
        return {self.cards[n]: np.rot90(self._patches[n], turns[n]) for n in usable}
