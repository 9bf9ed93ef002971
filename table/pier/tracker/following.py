"""Follows a pier through all its evidence, piece by piece, keeping the likeliest courses."""

import itertools
from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from scoring.fields import Json, Place
from scoring.pier import cards, notation
from scoring.pier.cards import CARDS, Card
from scoring.pier.position import north_west, step, trimmed
from table.pier.tracker import advancing
from table.pier.tracker.courses import Course, Turn, plainly, pushed
from table.pier.tracker.sights import MOST_INSPECTOR_ODDS, Sight
from table.tracker.evidence import Evidence, Picture, Said, Shot, Sighting, Use

_STRANGE = 3  # places that no turn explains, from which a camera's picture is set aside
_SURE_DRAW = 0.7  # the chance of its face, from which a card beside the pier may be the drawn one
_RARE_FACE = 0.05  # the share of a card that the deck does not have, against one that it has once
_REMEMBERED = 8  # of the latest ends, from which the next piece of evidence carries on


@dataclass(frozen=True)
class Followed:
    """Where the evidence so far has led."""

    deck: tuple[Card, ...]  # the cards that may be on the pier, or to come
    most_cards: int  # that a camera may see in it
    courses: tuple[Course, ...] = ()
    sight: Sight | None = None  # of the last picture, if nobody has spoken since
    strange: bool = False  # no turn explained that picture, so it was set aside
    spares: Mapping[int, int] = field(default_factory=dict)  # the spare inspectors in each picture, by its time
    shot: Shot | None = None  # in the frame of the first course

    @property
    def prior(self) -> np.ndarray:
        """Each face's log share of the deck."""
        shares = np.array([self.deck.count(cards.counted_as(card)) + _RARE_FACE for card in CARDS])
        return np.asarray(np.log(shares / shares.sum()))

    def _advanced(self, sight: Sight, most_cards: int, may_leap: bool) -> list[Course]:
        if self.courses:
            return advancing.advanced(self.courses, sight, self.prior, most_cards, may_leap)
        return [advancing.leapt(Course(), sight, self.prior).having_seen(sight)]

    def seeing(self, picture: Picture, sighting: Sighting, time: int) -> "Followed":
        """A camera sees hands and half-made turns, so it takes a pier as it lies only after two strange pictures."""
        sight = Sight.of(sighting, time, for_a_hint=picture.use == Use.HINT)
        if not sight.pier:
            return self
        most_cards = self.most_cards if picture.steady else notation.MOST_CARDS
        courses = self._advanced(sight, most_cards, self.strange or not picture.steady)
        spares = {**self.spares, **dict(sighting.spares)}
        if picture.steady and not self.strange and len(courses[0].misfits(sight)) >= _STRANGE:
            return replace(self, strange=True, spares=spares)
        courses = [_with_drawn_card(course, sight, picture, self.deck) for course in courses]
        shot = sighting.shot and sighting.shot.counted_from(courses[0].shift)
        return Followed(self.deck, self.most_cards, tuple(courses), sight, False, spares, shot)

    def hearing(self, said: Said, time: int) -> "Followed":
        if said.field == "draw":
            drawing = (course.expecting(plainly(said.value)) for course in self.courses)
            return replace(self, courses=tuple(replace(one, drawn=said.value, drawn_by="person") for one in drawing))
        if said.field == "counters":
            courses = (replace(one, counters=(*one.counters, (len(one.turns), said.value))) for one in self.courses)
            return replace(self, courses=tuple(courses))
        if said.field == "move":
            played = tuple(_after_move(course, said.value) for course in self._lying_as(said.value["rows"], time))
            return replace(self, courses=played, sight=None, strange=False, shot=None)
        return self._corrected(said.value, time) if said.field == "card" else self

    def _lying_as(self, rows: Sequence[str], time: int) -> list[Course]:
        """The courses in which the cards lie as they were shown to a person. Their faces stay open to doubt."""
        tokens = _tokens(rows)
        alike = [course for course in self.courses if _same_shape(course.layout, tokens)]
        if alike:
            return alike
        sight = replace(Sight.of(Sighting("pier", tokens=tokens), time), pier=frozenset(tokens))
        if not self.courses:
            return self._advanced(sight, 0, True)
        unbound = [replace(course, named={}, no_card=frozenset()) for course in self.courses]
        found = advancing.advanced(unbound, sight, self.prior, notation.MOST_CARDS, True)
        alike = [course for course in found if _same_shape(course.layout, tokens)]
        alike = alike or [advancing.leapt(unbound[0], sight, self.prior).having_seen(sight)]
        first = self.courses[0]
        kept = {card: face for card, face in first.named.items() if card < first.count - 1 or first.turns[-1].is_leap}
        return [replace(one, named=kept, no_card=first.no_card, clear=one.clear & first.clear) for one in alike]

    def _corrected(self, word: Json, time: int) -> "Followed":
        """The word has the whole pier as it then was, counted as the `place` is, and only that place is vouched for."""
        tokens = _tokens(word["rows"])
        (row, column) = word["place"]
        if not tokens:
            return Followed(self.deck, self.most_cards)
        courses = list[Course]()
        shot = self.shot
        amended = self.courses and _amended_leap(self.courses[0], tokens, (row, column))
        for course in [amended] if amended else self._lying_as(word["rows"], time):
            place = step(step((row, column), north_west(tokens), -1), north_west(course.layout))
            shot = replace(shot, vouched=shot.vouched | {place}) if shot and not courses else shot
            if (row, column) in tokens:
                courses.append(course.having_heard(place, notation.from_token(tokens[row, column])))
            else:
                courses.append(replace(course, no_card=course.no_card | {place}))
        same_shape = self.courses and self.courses[0].layout.keys() == courses[0].layout.keys()
        return replace(self, courses=tuple(courses), sight=self.sight if same_shape else None, strange=False, shot=shot)


def _same_shape(places: Iterable[Place], others: Iterable[Place]) -> bool:
    return trimmed(dict.fromkeys(places)) == trimmed(dict.fromkeys(others))


def _amended_leap(course: Course, tokens: Mapping[Place, str], place: Place) -> Course | None:
    """A pier that no turn has led to is only put right, where a card that is added to any other may be a turn."""
    shown = dict.fromkeys(tokens.keys() ^ {place})
    if not (course.turns[-1].is_leap and shown and _same_shape(shown, course.layout)):
        return None
    place = step(step(place, north_west(shown), -1), north_west(course.layout))
    if place in course.layout:
        return course.with_last_turn(layout={at: card for at, card in course.layout.items() if at != place})
    added = course.expecting(None).with_last_turn(layout={**course.layout, place: course.count})
    return replace(added, count=course.count + 1)


def _tokens(rows: Sequence[str]) -> dict[tuple[int, int], str]:
    return {(r, c): token for r, row in enumerate(rows) for c, token in enumerate(row.split()) if token != "."}


def _after_move(course: Course, word: Json) -> Course:
    """A turn that was tapped in. A later picture may still show that it was played otherwise."""
    corner = north_west(course.layout)
    move = notation.parse_move(word["move"])
    place, found, inspect = (at and step(at, corner) for at in (move.place, move.remove, move.inspect))
    assert place
    layout = {at: card for at, card in pushed(course.layout, course.count, place, move.push)[0].items() if at != found}
    standing = {card for card, odds in course.turns[-1].inspectors.items() if odds > 0}
    standing |= {layout[inspect]} if inspect in layout else set()
    odds = {card: MOST_INSPECTOR_ODDS * (2 if card in standing else -1) for card in layout.values()}
    after = course.expecting(plainly(word["card"])).with_turn(Turn(layout, place, move.push, found, odds))
    return replace(after, named={**after.named, course.count: word["card"]}, clear=after.clear | {course.count})


def _with_drawn_card(course: Course, sight: Sight, picture: Picture, deck: Sequence[Card]) -> Course:
    """Of the cards beside the pier, those that were found or that lay there already are not the drawn card.

    A card with no number may also be the score board, or a MOMO that was found before the app joined.
    """
    in_pier = {step(place, course.shift) for place in course.layout}
    apart = [sight.places[place] for place in sight.places.keys() - in_pier if sight.shows_a_card(place)]
    readings = [(CARDS[sight.faces[n].argmax()], sight.faces[n]) for n in apart if np.ptp(sight.faces[n]) > 1]
    course = replace(course, beside=tuple(card for card, _ in readings))
    just_moved = course.turns[-1].seen_at == sight.time and course.readings[course.count - 1] <= 2
    if picture.steady and just_moved and not course.drawn and not course.turns[-1].is_leap:
        course = replace(course, aside=tuple(card for card in course.beside if card not in cards.VENDORS))
    found = sum(turn.found is not None for turn in course.turns)
    accounted = Counter(cards.counted_as(card) for card in course.aside) | Counter(M=found)
    candidates = []
    for card, evidence in readings:
        kind = cards.counted_as(card)
        if accounted[kind] > 0:
            accounted[kind] -= 1
        elif kind in deck and np.exp(evidence).max() / np.exp(evidence).sum() > _SURE_DRAW:
            candidates.append((card in cards.VENDORS, card, evidence))
    if course.drawn_by == "person" or picture.use == Use.SCORE or (picture.steady and not candidates):
        return course
    if not candidates:
        return replace(course, drawn=None, drawn_by="").expecting(None)
    numbered, card, evidence = max(candidates, key=lambda candidate: candidate[:2])
    alone = sum(other[0] == numbered for other in candidates) == 1
    plain = alone and (numbered or len(course.turns) > 1)
    if picture.steady and not plain:
        return course
    return replace(course, drawn=card, drawn_by="picture" if plain else "guess").expecting(evidence if plain else None)


_ends: deque[tuple[Followed, list[tuple[int, Evidence]], Followed]] = deque(maxlen=_REMEMBERED)


def follow(deck: Sequence[Card], most_cards: int, evidence: Sequence[tuple[int, Evidence]]) -> Followed:
    """Following a whole game takes seconds, so it carries on from an earlier call whose evidence this begins with."""
    start = Followed(tuple(deck), most_cards)
    evidence = list(evidence)
    earlier = [
        (len(known), end) for first, known, end in list(_ends) if first == start and known == evidence[: len(known)]
    ]
    done, followed = max([(0, start), *earlier], key=lambda pair: pair[0])
    for time, one in itertools.islice(evidence, done, None):
        if isinstance(one, Said):
            followed = followed.hearing(one, time)
        elif piers := one.of("pier"):
            followed = followed.seeing(one, piers[0], time)
    _ends.append((start, evidence, followed))
    return followed
