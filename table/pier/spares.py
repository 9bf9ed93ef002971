"""Counts the spare inspectors that lie by the pier, because one that has gone was put somewhere.

Nothing is known of their look until one plainly stands on a card. Its colours are then those that no bare card has,
and that have become scarcer on the rest of the table.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from scoring.fields import Place
from table.pier.layouts import FIRM, Sight

_OWN_COLOUR = 4  # times as much of a colour as any bare card has
_SPARES_SHOW = (0.3, 3.0)  # the least and the most of a colour on one spare, against the inspector on the card
_WHOLE = 0.3  # how near to a whole number a count must come to be believed


@dataclass(frozen=True)
class Colours:
    """How many pixels have each colour: on each of the pier's cards, and elsewhere in the picture."""

    cards: Mapping[Place, np.ndarray]
    elsewhere: np.ndarray


class Spares:
    """`at_first` inspectors were spare in the first picture. Pictures are numbered from 0."""

    def __init__(self, at_first: int) -> None:
        self._at_first, self._placed_at_first = at_first, 0
        self._elsewhere: list[np.ndarray | None] = []
        self._bare: np.ndarray | None = None  # the most of each colour on any card without an inspector
        self._colours: np.ndarray | None = None  # which ones are the inspectors'

    def add(self, sight: Sight, colours: Colours | None) -> int:
        """Takes the next picture, and returns its number."""
        self._elsewhere.append(colours.elsewhere if colours else None)
        if colours and self._colours is None:
            odds = {place: sight.inspector[sight.places[place]] for place in colours.cards if place in sight.places}
            for bare in (colours.cards[place] for place in odds if odds[place] < -FIRM):
                self._bare = bare if self._bare is None else np.maximum(self._bare, bare)
            inspected = [colours.cards[place] for place in odds if odds[place] > FIRM]
            if len(self._elsewhere) == 1:
                self._placed_at_first = len(inspected)
            elif len(inspected) > self._placed_at_first:
                self._learn(np.mean(inspected, axis=0), len(inspected) - self._placed_at_first)
        return len(self._elsewhere) - 1

    def _learn(self, inspected: np.ndarray, placed: int) -> None:
        """Keeps the colours only if they count the spares rightly now."""
        first = self._elsewhere[0]
        if first is None or self._bare is None or not self._at_first:
            return
        least, most = (share * self._at_first * inspected for share in _SPARES_SHOW)
        self._colours = (inspected > _OWN_COLOUR * self._bare) & (least < first) & (first < most)
        if self.count(len(self._elsewhere) - 1) != self._at_first - placed:
            self._colours = None

    def count(self, picture: int | None) -> int | None:
        """The spares in a picture; None if that cannot be told."""
        if picture is None or self._colours is None or not self._colours.any():
            return None
        first, then = self._elsewhere[0], self._elsewhere[picture]
        if first is None or then is None:
            return None
        count = self._at_first * then[self._colours].sum() / first[self._colours].sum()
        return round(count) if abs(count - round(count)) < _WHOLE else None
