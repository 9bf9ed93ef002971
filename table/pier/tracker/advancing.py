"""Carries the likeliest courses of a pier on to the next picture of it."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from scoring.fields import Place
from scoring.pier import cards
from scoring.pier.cards import CARDS
from scoring.pier.moves import WAYS
from scoring.pier.position import step
from table.pier.tracker.courses import MOST_CARDS, Course, Layout, Turn, pushed
from table.pier.tracker.sights import FIRM, LEAST_CHANCE, MOST_ODDS, Sight, distance

# What each thing that may happen between two pictures costs.
_TURN = 2.5
_EXTRA_TURN = 2.0  # more, for each after the first
_MOMO_FOUND = 1.0
_TAKEN_BACK = 3.0
_RULE_BROKEN = 9.0  # a card where no push could bring it
_LEAP = 10.0  # too many turns to tell apart
_LEAPT_CARD = 1.5  # for each card that came or went in a leap
_OVERLOOKED = 2.0  # more, for a card that was there all along

_KEPT = 8  # courses
_HOPELESS = 14.0  # how far behind the best one a course may fall
_LEADING = 1.0  # only a course so near the best may go on by several turns, which is slow
_SHIFTS = 2  # frames that are tried
_FOLLOWED_UP = 16  # turns that are tried with another after them
_MOST_TURNS = 3  # between two pictures
_MISREAD_PLACES = 2  # by which a second picture may put the first right
_MOMOS = np.array([cards.is_momo(card) for card in CARDS])


class _Match:
    """How well any card of one course would fit at any place of one sight."""

    def __init__(self, course: Course, sight: Sight, prior: np.ndarray) -> None:
        belief = course.evidence() + prior
        belief = np.exp(belief - belief.max(axis=1, keepdims=True))
        belief /= belief.sum(axis=1, keepdims=True)
        likely = np.exp(sight.faces)
        same_face = np.log(belief @ likely.T / (likely @ np.exp(prior)))
        self._same_face = same_face * [sight.shows_a_card(place) for place in sight.places]
        self._sight = sight
        self._momo = belief[:, _MOMOS].sum(axis=1)
        fits = (sight.card + self._same_face)[: course.count + len(sight.places)]
        self._fits = [dict(zip(sight.places, row, strict=True)) for row in fits.tolist()]

    def fit(self, course: Course) -> float:
        """The course's score, were the sight added to it."""
        down, across = course.shift
        places = course.layout.items()
        return course.score + sum(self._fits[n].get((r + down, c + across), -MOST_ODDS) for (r, c), n in places)

    def shifts(self, layout: Layout) -> list[Place]:
        """A pier has no border, so a sight's frame is found from the cards."""
        votes = Counter[Place]({(0, 0): 0})
        for place, card in layout.items():
            for seen, fit in self._fits[card].items():
                votes[step(seen, place, -1)] += max(round(fit), 0)
        return [shift for shift, _ in votes.most_common(_SHIFTS)]

    def turns(self, course: Course, cost: float) -> Iterator[Course]:
        """The course after each turn that brings a card to where the sight may have one."""
        layout = course.layout
        sight = self._sight
        seen = {step(place, course.shift, -1) for place, n in sight.places.items() if sight.card[n] > -FIRM}
        seen -= course.no_card
        open_places = {step(place, way) for place in layout for way in WAYS.values()} - layout.keys()
        reached = set()
        for place in sorted(open_places):
            for push in WAYS:
                moved, chain = pushed(layout, course.count, place, push)
                last = chain[-1] if chain else step(place, WAYS[push])
                if not chain and last in reached:
                    continue  # pushes that move no other card to the same place are one turn
                reached |= set() if chain else {last}
                turn = Turn(moved, place, push)
                for option, extra in [(turn, 0.0), *self._momo_found(turn, chain)]:
                    if last in seen or last == option.found:
                        yield course.with_turn(option, cost + extra)
        for place in sorted(seen - layout.keys() - reached):
            if distance(place, layout) == 1:
                yield course.with_turn(Turn({**layout, place: course.count}, place), _RULE_BROKEN)

    def _momo_found(self, turn: Turn, chain: Sequence[Place]) -> Iterator[tuple[Turn, float]]:
        for place in chain:
            if (chance := self._momo[turn.layout[place]]) > LEAST_CHANCE:
                left = {other: card for other, card in turn.layout.items() if other != place}
                yield replace(turn, layout=left, found=place), _MOMO_FOUND - math.log(chance)

    def last_turn_finished(self, course: Course) -> Iterator[Course]:
        """The course with a MOMO found after all, in the chain of its last push."""
        last = course.turns[-1]
        if last.place and last.push and not last.found:
            chain = pushed(course.turns[-2].layout, course.count - 1, last.place, last.push)[1]
            for turn, cost in self._momo_found(last, chain):
                yield replace(course, turns=(*course.turns[:-1], turn), score=course.score - cost)

    def leap(self, course: Course) -> Layout:
        """The pier as the sight has it. Each card keeps its number, where it lay or wherever it is likeliest to be."""
        sight = self._sight
        shift = course.shift
        seen = {step(place, shift, -1): sight.places[place] for place in sight.pier}
        seen = {place: n for place, n in seen.items() if place not in course.no_card}
        layout = {}
        for place, card in course.layout.items():
            hidden = step(place, shift) in sight.unsure and place not in seen
            if hidden or (place in seen and self._same_face[card, seen[place]] > 0):
                layout[place] = card
        pairs = [
            (self._same_face[card, n], place, card) for place, n in seen.items() for card in course.layout.values()
        ]
        for alike, place, card in sorted(pairs, reverse=True):
            if alike > 0 and place not in layout and card not in layout.values():
                layout[place] = card
        nothing_came = len(seen) <= len(course.layout)
        for place, card in course.layout.items() if nothing_came else ():
            # In another picture of the same pier, a card that seems to have changed was misread in one of them.
            if (place in seen or card in course.named) and place not in layout and card not in layout.values():
                layout[place] = card
        return layout | {place: course.count + n for n, place in enumerate(sorted(seen.keys() - layout.keys()))}


def _sequels(course: Course, sight: Sight, prior: np.ndarray, cost: float, most: int) -> Iterator[Course]:
    """The course as it stands and after further turns, each scored with the sight."""
    match = _Match(course, sight, prior)
    level = [replace(course, shift=shift, score=course.score - cost) for shift in match.shifts(course.layout)]
    level += [finished for each in level for finished in match.last_turn_finished(each)]
    for played in range(most + 1):
        scored = sorted(((match.fit(each), each) for each in level), key=lambda pair: -pair[0])[:_FOLLOWED_UP]
        yield from (replace(each, score=score) for score, each in scored)
        if played == most or not scored or (played and _explains(scored[0][1], sight)):
            return
        level = [after for _, each in scored for after in match.turns(each, _TURN + _EXTRA_TURN * bool(played))]


def _explains(course: Course, sight: Sight) -> bool:
    """Whether no further turn need be tried. One that finds a MOMO can leave the outline of the pier as it was."""
    if course.misfits(sight):
        return False
    evidence = course.evidence()
    shown = {card: step(place, course.shift) for place, card in course.layout.items()}
    read_as = {card: sight.faces[sight.places[at]].argmax() for card, at in shown.items() if sight.shows_a_card(at)}
    return sum(evidence[card, face] < evidence[card].max() - FIRM for card, face in read_as.items()) < 2


def leapt(course: Course, sight: Sight, prior: np.ndarray) -> Course:
    """The course after a leap to the sight. A small one amends the leap before it, as that may have been misread."""
    course = course.expecting(None)
    match = _Match(course, sight, prior)
    course = replace(course, shift=match.shifts(course.layout)[0])
    layout = match.leap(course)
    came_or_went = len(set(layout.values()) ^ set(course.layout.values()))
    if course.turns and course.turns[-1].is_leap and len(layout.items() ^ course.layout.items()) <= _MISREAD_PLACES:
        count = max(course.count, max(layout.values()) + 1)
        cost = _TAKEN_BACK + _LEAPT_CARD * came_or_went + _OVERLOOKED * (count - course.count)
        course = replace(course.with_last_turn(layout=layout), count=count, score=course.score - cost)
    else:
        course = replace(course.with_turn(Turn(layout), _LEAP + _LEAPT_CARD * came_or_went), clear=frozenset())
    return replace(course, score=match.fit(course))


def advanced(
    courses: Sequence[Course], sight: Sight, prior: np.ndarray, most_cards: int, may_leap: bool
) -> list[Course]:
    """The likeliest courses after one more sight, best first. `prior` has each face's log share of the deck."""
    options: list[tuple[Course, Course]] = []
    for course in courses:
        leads = course.score > courses[0].score - _LEADING
        room = min(most_cards - len(course.layout), MOST_CARDS - len(sight.places) - course.count)
        found = [*_sequels(course, sight, prior, 0, max(0, min(_MOST_TURNS if leads else 1, room)))]
        if not course.turns[-1].is_leap:
            found += _sequels(course.taken_back(), sight, prior, _TAKEN_BACK, 1 + leads)
        if may_leap and course is courses[0] and course.count + len(sight.places) < MOST_CARDS:
            found.append(leapt(course, sight, prior))
        options += [(course, sequel) for sequel in found]
    options.sort(key=lambda pair: -pair[1].score)
    kept = list[Course]()
    known = set[object]()
    inspected = (sight.inspector > 0).sum() > sum(odds > 0 for odds in courses[0].turns[-1].inspectors.values())
    for earlier, course in options:
        if len(kept) == _KEPT or course.score < options[0][1].score - _HOPELESS:
            break
        keys: set[object] = {tuple(frozenset(turn.layout.items()) for turn in course.turns)}
        if not inspected:  # then the order of several turns changes nothing
            keys.add(
                (id(earlier), frozenset((place, min(card, earlier.count)) for place, card in course.layout.items()))
            )
        if known.isdisjoint(keys):
            kept.append(course.having_seen(sight))
        known |= keys
    return kept
