"""The pier, its counters and its runs."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from scoring.errors import Phrase
from scoring.fields import Place
from scoring.pier import cards
from scoring.pier.cards import INSPECTORS, Card, PlacedCard
from scoring.pier.fish import STAND_IN_TRACKS, Markers, Tracks, fish_for

Run = tuple[Place, ...]
ALONG_ROW = (0, 1)
ALONG_COLUMN = (1, 0)
SHORTEST_RUN = 3  # that can pass
TWO_COLOUR = ("both", "red")
T = TypeVar("T")


@dataclass(frozen=True)
class Rules:
    """The two places where the rules can be read either way."""

    two_colour: str = "both"
    inspectors_block_final: bool = True

    def is_blue(self, card: Card) -> bool:
        """Whether the card counts as a blue in a run."""
        return card[0] == "B" or (card[0] == "X" and self.two_colour == "both")


@dataclass(frozen=True)
class Pier:
    """Places may be negative: they keep their frame as the pier grows."""

    cards: Mapping[Place, Card]
    inspectors: frozenset[Place] = frozenset()
    markers: Markers = (0, 0, 0, 0)
    points: int = 0
    momo_removed: int = 0
    inspectors_left: int = INSPECTORS
    tracks: Tracks = STAND_IN_TRACKS
    rules: Rules = Rules()

    @property
    def placed(self) -> dict[Place, PlacedCard]:
        """Every card with its inspector."""
        return {place: PlacedCard(card, place in self.inspectors) for place, card in self.cards.items()}

    @property
    def stand_ins(self) -> list[str]:
        return ["fish_tracks"] if self.tracks.stand_in else []

    @property
    def inspected(self) -> bool:
        """Whether an inspector has been used, so that the markers have moved."""
        return bool(self.inspectors) or self.inspectors_left < INSPECTORS

    def with_cards(self, placed: Mapping[Place, PlacedCard]) -> "Pier":
        """The same counters, with these cards on the table."""
        inspectors = frozenset(place for place, here in placed.items() if here.inspector)
        return replace(self, cards={place: here.card for place, here in placed.items()}, inspectors=inspectors)

    def lacks(self, placed: Mapping[Place, PlacedCard]) -> Counter[Card]:
        """Those of these cards that are not in this pier, wherever they lie."""
        return Counter(here.card for here in placed.values()) - Counter(self.cards.values())

    def _face_up(self, place: Place) -> bool:
        return self.cards.get(place, cards.FACE_DOWN) != cards.FACE_DOWN

    def run_through(self, place: Place, way: Place) -> Run:
        """The run that holds this face-up card, ALONG_ROW or ALONG_COLUMN."""
        while self._face_up(step(place, way, -1)):
            place = step(place, way, -1)
        run = []
        while self._face_up(place):
            run.append(place)
            place = step(place, way)
        return tuple(run)

    def runs(self, way: Place) -> Iterator[Run]:
        """Every run ALONG_ROW or ALONG_COLUMN, lone cards included."""
        for place in sorted(self.cards):
            if self._face_up(place) and not self._face_up(step(place, way, -1)):
                yield self.run_through(place, way)

    def fault(self, run: Run, inspectors_block: bool = True) -> Phrase | None:
        """Why a run does not pass; None if it does."""
        line = [self.cards[place] for place in run]
        numbers = [n for card in line if (n := cards.number(card)) is not None]
        if len(line) < SHORTEST_RUN:
            return Phrase("it has fewer than three cards")
        if any(map(cards.is_momo, line)):
            return Phrase("MOMO is in it")
        if inspectors_block and self.inspectors.intersection(run):
            return Phrase("an inspector is already in it")
        if len(set(numbers)) < len(numbers):
            return Phrase("it has {number} twice", number=max(numbers, key=numbers.count))
        if sum(card[0] in "RX" for card in line) <= sum(map(self.rules.is_blue, line)):
            return Phrase("it has no more red than blue")
        return None

    def steps_for(self, run: Run) -> int:
        """How far a passing run moves its marker."""
        return 1 if any(self.rules.is_blue(self.cards[place]) for place in run) else 2

    def rewarded(self, run: Run) -> "Pier":
        """The markers and points once a passing run has been scored."""
        markers, points = self.tracks.advance(self.markers, fish_for(len(run)), self.steps_for(run))
        return replace(self, markers=markers, points=self.points + points)


def step(place: Place, way: Place, times: int = 1) -> Place:
    """The place `times` steps along `way`; backwards if `times` is negative."""
    return place[0] + way[0] * times, place[1] + way[1] * times


def north_west(places: Mapping[Place, object]) -> Place:
    """The corner of the smallest frame round these places."""
    return min((r for r, _ in places), default=0), min((c for _, c in places), default=0)


def trimmed(things: Mapping[Place, T]) -> dict[Place, T]:
    """The same things, counted from their own north-west corner."""
    corner = north_west(things)
    return {step(place, corner, -1): thing for place, thing in things.items()}
