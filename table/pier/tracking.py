"""Tracks a game of Pier 1 from a camera's readings. See `table.tracking`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scoring.fields import Place
from scoring.pier import cards, notation
from scoring.pier.cards import CARDS, Card, PlacedCard
from scoring.pier.position import Pier, north_west, step, trimmed
from table.model import Action
from table.pier import doubts, histories, layouts
from table.pier.histories import History
from table.pier.layouts import Course, Sight
from table.pier.script import Script
from table.pier.spares import Colours, Spares
from table.pier.state import PierState, Step
from table.tracking import Act, Doubt, Proof
from vision.reading import LoosePiece, Reading

_SAME_GAME = 0.6  # the share of cards that must be on record
_MISFITS = 3  # places that no turn explains, from which a picture is set aside
_TIDYING = 3  # cards gone at once: more than a turn taken back and a MOMO found
_RECORD_READINGS = 3  # what a card on record counts for
_PERSONS_WORD = 150.0  # evidence that no number of readings outweighs
_SURE_DRAW = 0.7
_EVERY_CARD = cards.LEVELS[-1]  # the level whose deck is assumed while the real one is unknown


def pier_in(reading: Reading) -> dict[Place, PlacedCard]:
    """The largest group of face-up cards, without the deck or a drawn card that happen to line up with it."""
    placed = {p: here for p, here in notation.from_tokens(reading.tokens).items() if here.card != cards.FACE_DOWN}
    groups: list[set[Place]] = []
    for place in placed:
        near = [group for group in groups if layouts.distance(place, group) <= layouts.REACH + 1]
        groups = [*(group for group in groups if group not in near), {place}.union(*near)]
    largest = max([set(), *groups], key=len)
    return {place: here for place, here in placed.items() if place in largest}


def is_a_ring(reading: Reading) -> bool:
    """Whether the cards lie as at the start of a game."""
    return trimmed(pier_in(reading)).keys() == set(cards.RING_PLACES)


def could_be_a_game(reading: Reading) -> bool:
    """Whether this is a ring, or a pier that has grown from one, and all of it shows."""
    grown = len(pier_in(reading)) > cards.RING and not _being_inspected(reading)
    return not reading.covered and (is_a_ring(reading) or grown)


def _being_inspected(reading: Reading) -> bool:
    """Whether cards lie face down, as in the final inspection. It turns at least two; one alone is the deck."""
    return list(reading.tokens.values()).count(cards.FACE_DOWN) > 1


def _course_on_record(start: Pier, last: Step | None) -> Course:
    """The record as a course: a pier, and the `last` turn after it if that is still open to amendment."""
    course, pier = Course.begin(list(start.cards)), start
    if last and (move := last.move):
        course, pier = course.having_seen(Sight.on_record(start.placed)), last.after
        pushed, _ = layouts.pushed(course.layout, course.count, move.place, move.push)
        layout = {place: card for place, card in pushed.items() if place != move.remove}
        course = course.with_turn(layouts.Turn(move.place, move.push, move.remove, layout))
        course = replace(course, shift=step((0, 0), north_west(layout), -1))
    for _ in range(_RECORD_READINGS):
        course = course.having_seen(Sight.on_record(pier.placed))
    return course


class PierTracker:
    """`_courses` follow the cards from the pier `_start`, and `_found` are the likeliest games that they make."""

    def __init__(self, state: PierState) -> None:
        self._closed = self._unproved = False
        self._latest: Reading | None = None
        self._strange = False  # whether no turn explained the last picture
        self._lying_aside: list[LoosePiece] = []  # what was by the pier as a turn was made, such as a found MOMO
        self._start_from(state)

    def _start_from(self, state: PierState) -> None:
        self._state, self._script = state, Script(state)
        self._drawn: Card | None = None
        self._found: list[History] = []
        self._lost_track = False
        self._spares = Spares(state.pier.inspectors_left if state.pier else 0)
        last = self._script.open_turn
        self._start = last.before if last else state.pier
        self._courses = [_course_on_record(self._start, last)] if self._start else []

    def restart(self, state: PierState, answered: Sequence[Doubt]) -> None:
        believed = trimmed(self._found[0].pier.placed) if self._found else {}
        self._start_from(state)
        self._latest, self._strange = None, False
        if not state.pier or believed.keys() != state.pier.cards.keys():
            return
        course, vouched = self._courses[0], {place for doubt in answered for place in doubt.places}
        faces, bare = course.faces.copy(), set()
        for place, card in trimmed(course.layout).items():
            here = state.pier.placed[place]
            if (place in vouched or here.card != believed[place].card) and here.card in CARDS:
                faces[card, CARDS.index(here.card)] += _PERSONS_WORD
            if believed[place].inspector and not here.inspector:
                bare.add(card)
        self._courses = [replace(course, faces=faces, said_to_be_bare=frozenset(bare))]

    def _level(self) -> int:
        return _EVERY_CARD if self._state.setup.level is None else self._state.setup.level

    def _deck(self) -> list[Card]:
        """The cards that may be on the pier or to come."""
        deck = Counter(cards.level_cards(self._level(), self._state.setup.settings.deck))
        return list((deck - Counter(M=self._start.momo_removed if self._start else 0)).elements())

    def _most_turns(self, start: Pier) -> int:
        played = len(start.cards) + start.momo_removed - cards.RING
        return cards.level_turns(self._level(), self._state.setup.settings.deck) - played

    def recognises(self, reading: Reading) -> bool:
        """Whether these cards may be this game's: some turns on, or partly tidied away."""
        pier, seen = self._state.pier, trimmed(pier_in(reading))
        if not pier:
            return could_be_a_game(reading)
        if is_a_ring(reading):  # the same cards in another order are another game
            ring = self._state.steps[0].after.cards
            agreeing = sum(ring.get(place) == here.card for place, here in seen.items())
            return agreeing >= _SAME_GAME * cards.RING and len(pier.cards) < cards.RING + _TIDYING
        shown = Counter(here.card for here in seen.values())
        return (shown & Counter(pier.cards.values())).total() >= _SAME_GAME * min(shown.total(), len(pier.cards))

    def see(self, reading: Reading, colours: Colours | None = None) -> bool:
        """Takes a reading of the pier. Returns False, and takes nothing, if it shows no state of this game."""
        if not self._start:
            return could_be_a_game(reading) and self._begin(reading, colours)
        sight, before, finished = Sight.of(reading), self._courses[0], self._state.finished
        gone = len(before.layout) - len(reading.tokens) - len(reading.covered) - len(reading.nearby)
        if gone >= _TIDYING or (finished and _being_inspected(reading)) or not self.recognises(reading):
            return False
        sight = replace(sight, number=self._spares.add(sight, colours))
        courses = layouts.advanced(self._courses, sight, histories.prior(self._deck()), self._most_turns(self._start))
        best = courses[0]
        if finished and (len(best.turns) < len(before.turns) or best.misfits(sight)):
            return False  # tidying up must not take the last turn back
        if len(best.misfits(sight)) >= _MISFITS:
            return self._see_strange(reading, colours)
        self._courses = courses
        self._took(reading, moved=len(best.turns) > len(before.turns))
        return True

    def _begin(self, reading: Reading, colours: Colours | None) -> bool:
        """Takes the pier as it lies, with no history."""
        placed, settings = pier_in(reading), self._state.setup.settings
        inspectors = frozenset(place for place, here in placed.items() if here.inspector and len(placed) > cards.RING)
        pier = (self._state.pier or Pier({}, tracks=settings.tracks, rules=settings.rules)).with_cards(placed)
        self._start = replace(pier, inspectors=inspectors, inspectors_left=max(cards.INSPECTORS - len(inspectors), 0))
        self._spares, sight = Spares(self._start.inspectors_left), Sight.of(reading)
        sight = replace(sight, number=self._spares.add(sight, colours))
        self._courses = [Course.begin(list(placed)).having_seen(sight)]
        self._took(reading, moved=False)
        return True

    def _see_strange(self, reading: Reading, colours: Colours | None) -> bool:
        """One picture that no turn explains is set aside. After two in a row, the table is taken as it lies."""
        again, self._strange = self._strange, True
        if not again or not could_be_a_game(reading):
            return False
        self._script, self._lost_track = self._script.continued(), True
        return self._begin(reading, colours)

    def _took(self, reading: Reading, moved: bool) -> None:
        """Notes the reading, and the drawn card: one that has been laid face up by the pier since the last turn."""
        first, apart = self._latest is None, self._cards_apart(reading)
        self._latest, self._unproved, self._strange, self._closed = reading, True, False, False
        if moved:
            self._drawn = None
        half_a_card = reading.lattice.pitch(np.zeros((1, 2))) / 2
        for card in apart:
            alike = (old for old in self._lying_aside if old.token == card.token)
            if any(np.hypot(*np.subtract(card.centre, old.centre)) < half_a_card for old in alike):
                continue
            face = notation.from_token(card.token).card
            # The score board can pass for a card, but not for one with a number.
            if moved or (first and face not in cards.VENDORS):
                self._lying_aside.append(card)
            elif card.chances[card.token] > _SURE_DRAW and self._could_be_drawn(face):
                self._drawn = face

    def _cards_apart(self, reading: Reading) -> list[LoosePiece]:
        course = self._courses[0]
        in_pier = {step(place, course.shift) for place in course.layout}
        apart = [card for card in reading.nearby if layouts.place_of(reading, card) not in in_pier]
        for place, token in reading.tokens.items():
            if place not in in_pier:
                x, y = reading.lattice.pixels(np.array(place[::-1], float))
                apart.append(LoosePiece(token, reading.chances[place], (x, y)))
        return apart

    def _could_be_drawn(self, face: Card) -> bool:
        """A MOMO by the pier may also be one that was found, so those are counted."""
        deck, pier = self._deck(), self._state.pier
        if not cards.is_momo(face):
            return face in deck
        return (
            pier is not None
            and "M" in deck
            and pier.momo_removed + sum(map(cards.is_momo, pier.cards.values())) < cards.MOMO_COUNT
        )

    def close(self) -> None:
        self._closed = True

    def script(self, state: PierState) -> list[Act]:
        self._state = state
        if not self._start or not self._latest:  # the record stands until there is a picture
            return []
        self._found = histories.likeliest(self._courses, self._start, self._deck(), self._spares)
        return self._script.telling(self._found[0], self._drawn, self._closed)

    def remarks(self, state: PierState) -> list[Action]:
        return []

    def doubts(self, state: PierState) -> list[Doubt]:
        self._state = state
        if not self._found or not state.pier:
            return []
        sight = Sight.of(self._latest) if self._latest else None
        guessed = self._strange or self._lost_track or self._script.guessed
        return doubts.of(self._found, sight, state, guessed)

    def proofs(self) -> list[Proof]:
        """The cards that every reading and every rival agree on."""
        reading, unproved, self._unproved = self._latest, self._unproved, False
        if not reading or not unproved or not self._found:
            return []
        best = self._found[0]
        proved = {step(place, best.course.shift): best.pier.placed[place] for place in doubts.proved(self._found)}
        proved = {place: here for place, here in proved.items() if place in reading.tokens}
        return [Proof(reading, notation.token_rows(reading.tokens | notation.to_tokens(proved)), sorted(proved))]
