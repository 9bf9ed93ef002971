"""Follows where the cards of a pier go, without yet deciding which card each one is.

Cards are numbered in the order in which they came. Each gathers evidence about its face wherever it slides, so one
misreading is outvoted later, and even a card that is always misread is still recognised as the same card.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from scoring.fields import Place
from scoring.pier import cards
from scoring.pier.cards import CARDS, PlacedCard
from scoring.pier.moves import WAYS
from scoring.pier.notation import from_token
from scoring.pier.position import step
from vision.reading import EMPTY, LoosePiece, Reading

Layout = Mapping[Place, int]  # which card lies where
MOST_CARDS = 128
FIRM = 3.0  # the odds of a card, or of none, that count as plainly seen
_MOST_ODDS, _MOST_INSPECTOR_ODDS = 6.0, 4.0  # no single reading is trusted further than these
_ASKEW = 0.5  # the odds that a card off the lattice belongs to the pier
REACH = 2  # a push can leave a card so far from the others; anything further off is no part of the pier
_LEAST_CHANCE = 0.004  # that a card is one which the reader rules out
_UNSURE = 0.6  # the weight of a face that the reader marks, which it may do for reasons that its chances leave out
_ALIKE = 0.35  # how far two readings of one card share their errors

# What each thing that may happen between two pictures costs.
_TURN, _EXTRA_TURN = 2.5, 2.0
_MOMO_FOUND = 1.0
_TAKEN_BACK = 3.0
_RULE_BROKEN = 9.0  # a card where no push could bring it

_KEPT, _HOPELESS = 8, 14.0  # how many courses are kept, and how far behind the best one they may fall
_SHIFTS, _FOLLOWED_UP, _MOST_TURNS = 2, 16, 3  # frames tried; turns followed by another; turns between two pictures
_LEADERS = 2  # only the best courses may leap several turns, which is slow
_MOMOS = np.array([cards.is_momo(card) for card in CARDS])


@dataclass(frozen=True)
class Sight:
    """A reading as evidence. For each place: the odds of a card, of each face, and of an inspector."""

    places: dict[Place, int]
    card: np.ndarray
    faces: np.ndarray
    inspector: np.ndarray
    number: int | None = None  # counts the real pictures

    @classmethod
    def of(cls, reading: Reading) -> "Sight":
        """A place that is covered, or face down, says nothing about faces.

        A card that lies askew may be the drawn card or an untidy island, so only its face counts.
        """
        askew = {place_of(reading, card): card.chances for card in reading.nearby}
        chances = {**reading.chances, **askew, **{place: {} for place in reading.covered}}
        places = sorted(chances)
        faces, inspected = np.zeros((2, len(places), len(CARDS)))
        empty = np.zeros(len(places))
        for n, place in enumerate(places):
            for token, chance in chances[place].items():
                if token == EMPTY:
                    empty[n] = chance
                elif token == cards.FACE_DOWN:
                    faces[n] += chance / len(CARDS)
                    inspected[n] += chance / len(CARDS) / 2
                else:
                    card, inspector = from_token(token)
                    faces[n, CARDS.index(card)] += chance
                    inspected[n, CARDS.index(card)] += chance * inspector
        total, starred = faces.sum(axis=1), inspected.sum(axis=1)
        trust = np.array([[_UNSURE if place in reading.unsure else 1] for place in places])
        return cls(
            {place: n for n, place in enumerate(places)},
            np.where([place in askew for place in places], _ASKEW, _odds(total, empty, _MOST_ODDS)),
            np.log(faces / (total[:, None] + 1e-9) + _LEAST_CHANCE) * trust,
            _odds(starred, total - starred, _MOST_INSPECTOR_ODDS),
        )

    @classmethod
    def on_record(cls, placed: Mapping[Place, PlacedCard]) -> "Sight":
        """A pier on record, as if it had been seen."""
        faces = np.array([[here.card == card for card in CARDS] for here in placed.values()])
        inspectors = np.array([1 if here.inspector else -1 for here in placed.values()]) * _MOST_INSPECTOR_ODDS
        places = {place: n for n, place in enumerate(placed)}
        return cls(places, np.full(len(placed), _MOST_ODDS), np.log(faces + _LEAST_CHANCE), inspectors)


def place_of(reading: Reading, card: LoosePiece) -> Place:
    """The place nearest to a card that lies askew."""
    column, row = np.rint(reading.lattice.grid(np.array(card.centre))).tolist()
    return int(row), int(column)


def distance(place: Place, others: Iterable[Place]) -> int:
    """How many rows or columns away the nearest of the others is."""
    return min(max(abs(place[0] - r), abs(place[1] - c)) for r, c in others)


def _odds(for_it: np.ndarray, against: np.ndarray, most: float) -> np.ndarray:
    return np.asarray(np.clip(np.log((for_it + 1e-9) / (np.maximum(against, 0) + 1e-9)), -most, most))


def worth_of(readings: np.ndarray | int) -> np.ndarray:
    """How many independent readings so many readings of one card are worth."""
    return np.asarray(readings / (1 + _ALIKE * (readings - 1)))


@dataclass(frozen=True)
class Turn:
    """`push` is None where the card lies against the rules. `found` is the place of a MOMO that was removed."""

    place: Place
    push: str | None
    found: Place | None
    layout: Layout


@dataclass(frozen=True)
class Course:
    """One way that the cards may have moved. Places keep the frame of `start`; `shift` leads to the latest sight's.

    `faces` sums each card's evidence over its `readings`. `inspectors` has, for the start and for each turn, the odds
    of an inspector on each card when that pier was last seen, and `sights` the number of that sight.
    A card that a person has `said_to_be_bare` only seems to have an inspector, so only the plainest sight counts.
    """

    start: Layout
    turns: tuple[Turn, ...]
    faces: np.ndarray
    readings: np.ndarray
    inspectors: tuple[dict[int, float], ...]
    sights: tuple[int | None, ...] = (None,)
    score: float = 0
    shift: Place = (0, 0)
    said_to_be_bare: frozenset[int] = frozenset()

    @classmethod
    def begin(cls, places: Sequence[Place]) -> "Course":
        """A pier with cards at these places, of which nothing is known yet."""
        start = {place: n for n, place in enumerate(places)}
        return cls(start, (), np.zeros((MOST_CARDS, len(CARDS))), np.zeros(MOST_CARDS), ({},))

    @property
    def layout(self) -> Layout:
        return self.turns[-1].layout if self.turns else self.start

    @property
    def count(self) -> int:
        """How many cards have come, found MOMO included."""
        return len(self.start) + len(self.turns)

    def evidence(self) -> np.ndarray:
        """For each card, the evidence for each face."""
        return np.asarray(self.faces * (worth_of(self.readings) / np.maximum(self.readings, 1))[:, None])

    def with_turn(self, turn: Turn, cost: float = 0) -> "Course":
        """One turn on, with that pier not yet seen."""
        turns, inspectors, sights = (*self.turns, turn), (*self.inspectors, {}), (*self.sights, None)
        return replace(self, turns=turns, inspectors=inspectors, sights=sights, score=self.score - cost)

    def taken_back(self) -> "Course":
        """Without the last turn, or what was seen of its card."""
        faces, readings = self.faces.copy(), self.readings.copy()
        faces[self.count - 1] = readings[self.count - 1] = 0
        earlier = replace(self, turns=self.turns[:-1], inspectors=self.inspectors[:-1], sights=self.sights[:-1])
        return replace(earlier, faces=faces, readings=readings)

    def having_seen(self, sight: Sight) -> "Course":
        """With the sight's evidence added to each card that it shows."""
        faces, readings, inspectors = self.faces.copy(), self.readings.copy(), dict(self.inspectors[-1])
        for place, card in self.layout.items():
            n = sight.places.get(step(place, self.shift))
            if n is not None and sight.card[n] > 0:
                faces[card] += sight.faces[n]
                readings[card] += 1
                inspectors[card] = float(sight.inspector[n]) - FIRM * (card in self.said_to_be_bare)
        seen = replace(self, inspectors=(*self.inspectors[:-1], inspectors), sights=(*self.sights[:-1], sight.number))
        return replace(seen, faces=faces, readings=readings)

    def misfits(self, sight: Sight) -> set[Place]:
        """The places, in this course's frame, where the sight plainly has a card too many or too few."""
        seen = {step(place, self.shift, -1): odds for place, odds in zip(sight.places, sight.card, strict=True)}
        extra = {place for place, odds in seen.items() if odds > FIRM and 0 < distance(place, self.layout) <= REACH}
        return extra | {place for place in self.layout if seen.get(place, -_MOST_ODDS) < -FIRM}


def pushed(layout: Layout, card: int, place: Place, push: str) -> tuple[Layout, list[Place]]:
    """The layout after a push, and where the chain then lies."""
    moved, chain, way = dict(layout), [], WAYS[push]
    place = step(place, way)
    while place in layout:
        moved[place], card = card, layout[place]
        place = step(place, way)
        chain.append(place)
    moved[place] = card
    return moved, chain


class _Match:
    """How well any card of one course would fit at any place of one sight."""

    def __init__(self, course: Course, sight: Sight, prior: np.ndarray) -> None:
        belief = course.evidence() + prior
        belief = np.exp(belief - belief.max(axis=1, keepdims=True))
        belief /= belief.sum(axis=1, keepdims=True)
        likely = np.exp(sight.faces)
        same_face = np.log(belief @ likely.T / (likely @ np.exp(prior)))
        fits = sight.card + same_face * (sight.card > 0)
        self._sight, self._momo = sight, belief[:, _MOMOS].sum(axis=1)
        self._fits = [dict(zip(sight.places, row, strict=True)) for row in fits[: course.count + _MOST_TURNS].tolist()]

    def fit(self, course: Course) -> float:
        """The course's score, were the sight added to it."""
        down, across = course.shift
        places = course.layout.items()
        return course.score + sum(self._fits[n].get((r + down, c + across), -_MOST_ODDS) for (r, c), n in places)

    def shifts(self, layout: Layout) -> list[Place]:
        """A pier has no border, so a sight's frame is found from the cards."""
        votes = Counter[Place]()
        for place, card in layout.items():
            for seen, fit in self._fits[card].items():
                votes[step(seen, place, -1)] += max(round(fit), 0)
        return [shift for shift, _ in votes.most_common(_SHIFTS)]

    def turns(self, course: Course, cost: float) -> Iterator[Course]:
        """The course after each turn that brings a card to where the sight may have one."""
        layout = course.layout
        seen = {step(place, course.shift, -1) for place, n in self._sight.places.items() if self._sight.card[n] > -FIRM}
        open_places = {step(place, way) for place in layout for way in WAYS.values()} - layout.keys()
        for place in sorted(open_places):
            for push in WAYS:
                moved, chain = pushed(layout, course.count, place, push)
                last = chain[-1] if chain else step(place, WAYS[push])
                turn = Turn(place, push, None, moved)
                for option, extra in [(turn, 0.0), *self._momo_found(turn, chain)]:
                    if last in seen or last == option.found:
                        yield course.with_turn(option, cost + extra)
        for r, c in sorted(seen - layout.keys()):
            if distance((r, c), layout) == 1:
                yield course.with_turn(Turn((r, c), None, None, {**layout, (r, c): course.count}), _RULE_BROKEN)

    def _momo_found(self, turn: Turn, chain: Sequence[Place]) -> Iterator[tuple[Turn, float]]:
        for place in chain:
            if (chance := self._momo[turn.layout[place]]) > _LEAST_CHANCE:
                left = {other: card for other, card in turn.layout.items() if other != place}
                yield Turn(turn.place, turn.push, place, left), _MOMO_FOUND - math.log(chance)

    def last_turn_finished(self, course: Course) -> Iterator[Course]:
        """The course with a MOMO found after all, in the chain of its last push."""
        last = course.turns[-1]
        if last.push and not last.found:
            before = course.turns[-2].layout if course.turns[:-1] else course.start
            for turn, cost in self._momo_found(last, pushed(before, course.count - 1, last.place, last.push)[1]):
                yield replace(course, turns=(*course.turns[:-1], turn), score=course.score - cost)


def _sequels(course: Course, sight: Sight, prior: np.ndarray, cost: float, most: int) -> Iterator[Course]:
    """The course as it stands and after further turns, each scored with the sight."""
    match = _Match(course, sight, prior)
    level = [replace(course, shift=shift, score=course.score - cost) for shift in match.shifts(course.layout)]
    level += [finished for each in level if each.turns for finished in match.last_turn_finished(each)]
    for played in range(most + 1):
        scored = sorted(((match.fit(each), each) for each in level), key=lambda pair: -pair[0])[:_FOLLOWED_UP]
        yield from (replace(each, score=score) for score, each in scored)
        if played == most or not scored or (played and not scored[0][1].misfits(sight)):
            return
        level = [after for _, each in scored for after in match.turns(each, _TURN + _EXTRA_TURN * bool(played))]


def advanced(courses: Sequence[Course], sight: Sight, prior: np.ndarray, most_turns: int) -> list[Course]:
    """The likeliest courses after one more sight, best first. `prior` has each face's log share of the deck."""
    options: list[Course] = []
    for rank, course in enumerate(courses):
        most = max(
            0, min(_MOST_TURNS if rank < _LEADERS else 1, most_turns - len(course.turns), MOST_CARDS - course.count)
        )
        options += _sequels(course, sight, prior, 0, most)
        if course.turns:
            options += _sequels(course.taken_back(), sight, prior, _TAKEN_BACK, 1)
    options.sort(key=lambda course: -course.score)
    kept: dict[tuple, Course] = {}
    for course in options:
        if len(kept) == _KEPT or course.score < options[0].score - _HOPELESS:
            break
        kept.setdefault(tuple(frozenset(turn.layout.items()) for turn in course.turns), course)
    return [course.having_seen(sight) for course in kept.values()]
