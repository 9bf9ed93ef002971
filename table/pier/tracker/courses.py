"""One way that the cards of a pier may have moved, without yet deciding which card each one is.

Cards are numbered in the order in which they came. Each gathers evidence about its face wherever it slides, so one
misreading is outvoted later, and even a card that is always misread is still recognised as the same card.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from scoring.fields import Place
from scoring.pier.cards import CARDS, Card, PlacedCard
from scoring.pier.moves import WAYS
from scoring.pier.position import step
from table.pier.tracker.sights import FIRM, LEAST_CHANCE, MOST_INSPECTOR_ODDS, MOST_ODDS, REACH, Sight, distance

Layout = Mapping[Place, int]  # which card lies where
MOST_CARDS = 96
_ALIKE = 0.35  # how far two readings of one card share their errors
_PERSONS_INSPECTOR = 20.0  # the evidence for an inspector that a person has told us of


def worth_of(readings: np.ndarray | int) -> np.ndarray:
    """How many independent readings so many readings of one card are worth."""
    return np.asarray(readings / (1 + _ALIKE * (readings - 1)))


def pushed(layout: Layout, card: int, place: Place, push: str) -> tuple[Layout, list[Place]]:
    """The layout after a push, and where the chain then lies."""
    moved = dict(layout)
    chain = []
    way = WAYS[push]
    place = step(place, way)
    while place in layout:
        moved[place], card = card, layout[place]
        place = step(place, way)
        chain.append(place)
    moved[place] = card
    return moved, chain


def plainly(card: Card) -> np.ndarray:
    """The evidence of one clear reading of this face."""
    return np.log((np.array(CARDS) == card) + LEAST_CHANCE)


@dataclass(frozen=True)
class Turn:
    """One card came, by a `push` from `place`; with no push, it lies against the rules.

    With no place either, it is a leap: the pier as it was found, after any number of turns.
    """

    layout: Layout
    place: Place | None = None
    push: str | None = None
    found: Place | None = None  # of a MOMO that was removed
    inspectors: Mapping[int, float] = field(default_factory=dict)  # the odds of one on each card, as last seen
    seen_at: int | None = None

    @property
    def is_leap(self) -> bool:
        return self.place is None

    def unsure_of(self, card: int) -> "Turn":
        """Without what was seen of an inspector on this card."""
        return replace(self, inspectors={other: odds for other, odds in self.inspectors.items() if other != card})


@dataclass(frozen=True)
class Course:
    """Places keep the frame of the first turn, and `shift` leads from there to the latest sight's."""

    turns: tuple[Turn, ...] = ()
    count: int = 0  # of the cards that have come
    faces: np.ndarray = field(default_factory=lambda: np.zeros((MOST_CARDS, len(CARDS))))  # summed over readings
    readings: np.ndarray = field(default_factory=lambda: np.zeros(MOST_CARDS))
    clear: frozenset[int] = frozenset()  # the cards that were read without a doubt since the last leap
    score: float = 0
    shift: Place = (0, 0)
    drawn: Card | None = None
    drawn_by: str = ""  # "person", "picture" or "guess"
    beside: tuple[Card, ...] = ()  # what lay beside the pier in the last picture
    aside: tuple[Card, ...] = ()  # those of them that lay there before the last turn too, so were not drawn
    # What people have said.
    named: Mapping[int, Card] = field(default_factory=dict)
    inspected: Mapping[int, tuple[bool, int]] = field(default_factory=dict)  # and after how many turns they said it
    seem_inspected: frozenset[int] = frozenset()  # the cards that they called bare, against the pictures
    no_card: frozenset[Place] = frozenset()  # until the next turn
    counters: tuple[tuple[int, Mapping[str, Any]], ...] = ()  # the score board, after so many turns

    @property
    def layout(self) -> Layout:
        return self.turns[-1].layout if self.turns else {}

    def evidence(self) -> np.ndarray:
        """For each card, the evidence for each face."""
        evidence = self.faces * (worth_of(self.readings) / np.maximum(self.readings, 1))[:, None]
        for card, face in self.named.items():
            evidence[card] = 2 * plainly(face)
        return np.asarray(evidence)

    def with_turn(self, turn: Turn, cost: float = 0) -> "Course":
        """One turn on, with that pier not yet seen."""
        aside = list(self.beside)
        if self.drawn in aside:
            aside.remove(self.drawn)
        count = max(self.count, max(turn.layout.values()) + 1)
        after = replace(self, turns=(*self.turns, turn), count=count, score=self.score - cost)
        return replace(after, drawn=None, drawn_by="", aside=tuple(aside), no_card=frozenset())

    def with_last_turn(self, **changes: Any) -> "Course":
        return replace(self, turns=(*self.turns[:-1], replace(self.turns[-1], **changes)))

    def expecting(self, evidence: np.ndarray | None) -> "Course":
        """With this evidence, or none, for the face of the next card to come."""
        faces = self.faces.copy()
        readings = self.readings.copy()
        faces[self.count :] = 0
        readings[self.count :] = 0
        if evidence is not None:
            faces[self.count] = evidence
            readings[self.count] = 1
        return replace(self, faces=faces, readings=readings)

    def taken_back(self) -> "Course":
        """Without the last turn, or what was seen of its card and said of its inspector."""
        card = self.count - 1
        turns = self.turns[:-1]
        earlier = replace(self, turns=turns, count=card, clear=self.clear - {card}, drawn=None, drawn_by="")
        named = {other: face for other, face in self.named.items() if other != card}
        inspected = {other: said for other, said in self.inspected.items() if other != card}
        return replace(earlier, named=named, inspected=inspected).expecting(None)

    def having_seen(self, sight: Sight) -> "Course":
        """With the sight's evidence added to each card that it shows."""
        faces = self.faces.copy()
        readings = self.readings.copy()
        clear = set(self.clear)
        inspectors = dict(self.turns[-1].inspectors)
        for place, card in self.layout.items():
            if sight.shows_a_card(seen := step(place, self.shift)):
                faces[card] += sight.faces[sight.places[seen]]
                readings[card] += 1
                inspectors[card] = self._inspector(card, float(sight.inspector[sight.places[seen]]))
                clear |= set() if seen in sight.unsure else {card}
        seen_course = self.with_last_turn(inspectors=inspectors, seen_at=sight.time)
        return replace(seen_course, faces=faces, readings=readings, clear=frozenset(clear))

    def _inspector(self, card: int, odds: float) -> float:
        """A card that a person has called bare only seems to have an inspector, so only the plainest sight counts."""
        if card not in self.inspected:
            return odds
        stands, turns = self.inspected[card]
        if stands:
            return _PERSONS_INSPECTOR if turns == len(self.turns) else MOST_INSPECTOR_ODDS
        if card not in self.seem_inspected:  # an inspector may still be put on it, even in the same turn
            return odds
        return -MOST_INSPECTOR_ODDS if turns == len(self.turns) else odds - FIRM

    def having_heard(self, place: Place, said: PlacedCard) -> "Course":
        """With a person's word on the card at a place. If it has an inspector that was missed, that came at any time."""
        card = self.layout[place]
        inspected = {**self.inspected, card: (said.inspector, len(self.turns))}
        course = replace(self, named={**self.named, card: said.card}, inspected=inspected)
        if said.inspector != (self.turns[-1].inspectors.get(card, 0) > 0):
            turns = tuple(turn.unsure_of(card) for turn in self.turns)
            course = replace(course, turns=turns, seem_inspected=self.seem_inspected | {card})
        odds = course._inspector(card, -MOST_INSPECTOR_ODDS)
        return course.with_last_turn(inspectors={**course.turns[-1].inspectors, card: odds})

    def misfits(self, sight: Sight) -> set[Place]:
        """The places, in this course's frame, where the sight plainly has a card too many or too few."""
        seen = {step(place, self.shift, -1): sight.card[n] for place, n in sight.places.items()}
        in_pier = {step(place, self.shift, -1) for place in sight.pier}
        extra = {place for place in in_pier if seen[place] > FIRM and 0 < distance(place, self.layout) <= REACH}
        lacking = {place for place, card in self.layout.items() if seen.get(place, -MOST_ODDS) < -FIRM}
        return (extra - self.no_card) | {place for place in lacking if self.layout[place] not in self.named}
