"""What one picture of a pier says about each place: the odds of a card, of each face, and of an inspector."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from scoring.fields import Place
from scoring.pier import cards
from scoring.pier.cards import CARDS
from scoring.pier.notation import from_token
from table.tracker.evidence import Sighting
from vision.reading import EMPTY

FIRM = 3.0  # the odds of a card, or of none, that count as plainly seen
REACH = 2  # a push can leave a card so far from the others; anything further off is no part of the pier
LEAST_CHANCE = 0.004  # that a card is one which the reader rules out
# No single reading is trusted further than these.
MOST_ODDS = 6.0
MOST_INSPECTOR_ODDS = 4.0
_ASKEW = 0.5  # the odds that a card off the lattice belongs to the pier; against it, where it may be the drawn card
_UNSURE = 0.6  # the weight of a face that the reader marks, which it may do for reasons that its chances leave out


def distance(place: Place, others: Iterable[Place]) -> int:
    """How many rows or columns away the nearest of the others is."""
    return min((max(abs(place[0] - r), abs(place[1] - c)) for r, c in others), default=0)


def largest_group(places: Iterable[Place]) -> set[Place]:
    """The cards that can be one pier, without a deck or a drawn card that only happens to line up with it."""
    groups: list[set[Place]] = []
    for place in places:
        near = [group for group in groups if distance(place, group) <= REACH + 1]
        groups = [*(group for group in groups if group not in near), {place}.union(*near)]
    return max([set(), *groups], key=len)


def pier_in(sighting: Sighting) -> dict[Place, str]:
    """The cards of the pier, without their inspectors. The final inspection turns down two or more; one is the deck."""
    faces = {place: from_token(token).card for place, token in sighting.tokens.items()}
    if list(faces.values()).count(cards.FACE_DOWN) == 1:
        faces = {place: card for place, card in faces.items() if card != cards.FACE_DOWN}
    group = largest_group(place for place, card in faces.items() if card != cards.FACE_DOWN)
    return {place: card for place, card in faces.items() if place in group or (group and distance(place, group) <= 1)}


def _odds(for_it: np.ndarray, against: np.ndarray, most: float) -> np.ndarray:
    return np.asarray(np.clip(np.log((for_it + 1e-9) / (np.maximum(against, 0) + 1e-9)), -most, most))


@dataclass(frozen=True)
class Sight:
    """The arrays have a row for each of the `places`. `pier` has those that seem to be the pier, on a first look."""

    time: int
    places: Mapping[Place, int]
    card: np.ndarray
    faces: np.ndarray
    inspector: np.ndarray
    pier: frozenset[Place]
    unsure: frozenset[Place]

    @classmethod
    def of(cls, sighting: Sighting, time: int, for_a_hint: bool = False) -> "Sight":
        """A place that is covered, or face down, says nothing about faces.

        A card that lies askew may be an untidy island, the drawn card or a MOMO that was found. In a photo that was
        taken for a hint, and shows no other card to play, so may an island. So may a MOMO that touches no other card.
        """
        pier = set(pier_in(sighting))
        askew = {(round(row), round(column)): chances for (row, column), chances in sighting.loose.items()}
        askew = {place: chances for place, chances in askew.items() if place not in sighting.tokens}
        chances = {place: sighting.chances_at(place) for place in {*sighting.tokens, *sighting.chances}}
        chances |= askew | dict.fromkeys(sighting.covered, {})
        places = sorted(chances)
        faces = np.zeros((len(places), len(CARDS)))
        empty, inspected = np.zeros((2, len(places)))
        for n, place in enumerate(places):
            for token, chance in chances[place].items():
                if token == EMPTY:
                    empty[n] = chance
                elif token == cards.FACE_DOWN:
                    faces[n] += chance / len(CARDS)
                    inspected[n] += chance / 2
                else:
                    faces[n, CARDS.index(from_token(token).card)] += chance
                    inspected[n] += chance * from_token(token).inspector
        total = faces.sum(axis=1)
        card = _odds(total, empty, MOST_ODDS)
        islands = [place for place in pier if distance(place, pier - {place}) > 1]
        if for_a_hint and len(islands) == 1 and not askew and len(pier) == len(sighting.tokens):
            askew[islands[0]] = chances[islands[0]]
        momos = {place for place in pier if cards.is_momo(from_token(sighting.tokens[place]).card)}
        askew |= {place: chances[place] for place in momos if distance(place, pier - momos) > 1}
        for place in askew.keys() - sighting.covered:
            n = places.index(place)
            belongs = not for_a_hint and not cards.is_momo(CARDS[faces[n].argmax()])
            card[n] = _ASKEW if belongs else -_ASKEW
            pier = pier | {place} if belongs and distance(place, pier) <= REACH else pier - {place}
        trust = np.array([[_UNSURE if place in sighting.unsure else 1] for place in places])
        return cls(
            time,
            {place: n for n, place in enumerate(places)},
            card,
            np.log(faces / (total[:, None] + 1e-9) + LEAST_CHANCE) * trust,
            _odds(inspected, total - inspected, MOST_INSPECTOR_ODDS),
            frozenset(pier),
            sighting.unsure | sighting.covered | set(askew),
        )

    @property
    def momos_beside(self) -> list[Place]:
        """Where a MOMO lies that may have been found, or may be part of the pier."""
        apart = (place for place in self.places.keys() - self.pier if self.shows_a_card(place))
        return [place for place in apart if cards.is_momo(CARDS[self.faces[self.places[place]].argmax()])]

    def shows_a_card(self, place: Place) -> bool:
        """Whether there is something to read there, whether or not it belongs to the pier."""
        return place in self.places and abs(odds := self.card[self.places[place]]) > 0 and odds >= -_ASKEW
