"""Turns the likely courses of a pier into whole games: which card each one is, and when each inspector came.

The deck's counts and the rules have their say here. A card that an inspection needs to be a 5 is probably a 5.
"""

import contextlib
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from scoring.errors import IllegalMove
from scoring.fields import Json
from scoring.pier import cards, moves
from scoring.pier.cards import CARDS, Card, PlacedCard
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier
from scoring.pier.score import score
from table.pier.tracker.courses import Course, Layout, Turn, plainly, worth_of
from table.tracker.doubts import CLOSE

_NOT_IN_THE_DECK = 8.0
_NOT_IN_OUR_DECK = 1.5  # which vendors come twice is made up, so a clear reading outweighs that
_MOST_FACE_EVIDENCE = 7.0  # a card can be misread the same way every time, and then only the deck can tell
_RULE_BROKEN = 5.0
_INSPECTION = 0.5
_PUT_ON_LATE = 3.0
_SPARES_GONE: dict[int | None, float] = {0: -2.0, 1: 3.0}  # evidence for an inspection, by the spares gone in its turn
_PER_POINT = 0.02  # players play to win, which decides between histories that look the same
_FACE_DOWN = 0.5  # a card whose readings favour no face by more lay face down

_NAMINGS = 8  # ways kept to name a course's cards
_FACES_TRIED = 4  # for each card
_MOST_TRIED = 16  # of all the namings of all the courses, so many are played through
_SCHEDULES = 4  # ways kept to place the inspectors
_HOPELESS = 8.0


@dataclass(frozen=True)
class Played:
    """A turn, in the frame of its course. It has no `move` if it is a leap, or broke the rules."""

    card: Card | None
    move: PierMove | None
    after: Pier
    markers_known: bool


@dataclass(frozen=True)
class History:
    """`names` has the face of each of the course's cards."""

    course: Course
    names: Mapping[int, Card]
    turns: tuple[Played, ...]
    score: float

    @property
    def pier(self) -> Pier:
        return self.turns[-1].after


_AS_COUNTED = [cards.counted_as(card) for card in CARDS]


def _cost_of_another(card: Card, used: Counter[Card], deck: Counter[Card], made_up: bool) -> float:
    if used[card] < deck[card]:
        return 0
    if made_up and deck[card] and card in cards.VENDORS:
        return 0 if card[0] == "R" and used[card] == 1 else _NOT_IN_OUR_DECK
    return _NOT_IN_THE_DECK


def _namings(course: Course, deck: Counter[Card], made_up: bool) -> list[tuple[float, dict[int, Card]]]:
    """The cheapest ways to name the course's cards, with their costs. The clearest cards choose first."""
    evidence = course.evidence()
    fixed = dict(course.named)
    lasting = {card for turn in course.turns for card in turn.layout.values()}
    for before, turn in itertools.pairwise(course.turns):
        for card in set(before.layout.values()) - set(turn.layout.values()):
            if turn.found:
                evidence[card] += plainly("M") * (not course.readings[card])
            elif not cards.is_momo(CARDS[evidence[card].argmax()]):  # it never was there, so it uses up no card
                fixed[card] = CARDS[evidence[card].argmax()]
    fixed |= {
        card: cards.FACE_DOWN for card in lasting if course.readings[card] and np.ptp(evidence[card]) < _FACE_DOWN
    }
    fixed |= course.named
    costs = _MOST_FACE_EVIDENCE * np.tanh((evidence.max(axis=1, keepdims=True) - evidence) / _MOST_FACE_EVIDENCE)
    namings = [(0.0, {card: face for card, face in fixed.items() if card in course.layout.values()})]
    for card in sorted(lasting - fixed.keys(), key=lambda card: (-np.sort(costs[card])[1], card)):
        longer = []
        for cost, names in namings:
            used = Counter(map(cards.counted_as, names.values()))
            totals = cost + costs[card] + [_cost_of_another(face, used, deck, made_up) for face in _AS_COUNTED]
            longer += [(totals[face], names, CARDS[face]) for face in np.argsort(totals, kind="stable")[:_FACES_TRIED]]
        longer.sort(key=lambda option: option[0])
        hopeful = (option for option in longer[:_NAMINGS] if option[0] < longer[0][0] + _HOPELESS)
        namings = [(cost, names | {card: face}) for cost, names, face in hopeful]
    return [(cost, fixed | names) for cost, names in namings]


def _inspector_evidence(course: Course) -> np.ndarray:
    """For each turn and card, the evidence that it got an inspector just then, against never."""
    odds = np.array([[turn.inspectors.get(card, np.nan) for card in range(course.count)] for turn in course.turns])
    if len(course.turns[0].layout) <= cards.RING:
        # No inspector stands on a ring. A drawing that half passed for one there will do so again.
        odds -= np.maximum(np.nan_to_num(odds[0]), 0) * [card not in course.inspected for card in range(course.count)]
    from_here_on = np.nan_to_num(odds)[::-1].cumsum(axis=0)[::-1]
    # It may have been put on just after its own turn's last picture.
    from_here_on += np.maximum(-_PUT_ON_LATE - np.nan_to_num(odds), 0)
    readings = np.maximum((~np.isnan(odds))[::-1].cumsum(axis=0)[::-1], 1)
    # Each picture counts fully towards when it came, but repeated pictures count for less towards whether it did.
    best = from_here_on.argmax(axis=0)
    every_card = np.arange(course.count)
    peak = from_here_on[best, every_card]
    count = readings[best, every_card]
    return np.asarray(from_here_on - np.maximum(peak, 0) * (1 - worth_of(count) / count))


def _showing(pier: Pier, before: Layout, after: Layout, names: Mapping[int, Card]) -> Pier:
    inspected = {before[place] for place in pier.inspectors}
    return pier.with_cards({place: PlacedCard(names[card], card in inspected) for place, card in after.items()})


def _with_inspectors(pier: Pier, places: set[tuple[int, int]]) -> Pier:
    standing = pier.inspectors | places
    return replace(pier, inspectors=standing, inspectors_left=max(cards.INSPECTORS - len(standing), 0))


def _leapt(history: History, last: Played, before: Layout, turn: Turn, now: np.ndarray, later: np.ndarray) -> History:
    """An inspector that is new after a leap has moved the markers, and nobody knows how."""
    after = _showing(last.after, before, turn.layout, history.names)
    gone = [history.names[card] for card in before.values() if card not in turn.layout.values()]
    if not set(turn.layout.values()).issubset(before.values()):
        after = replace(after, momo_removed=min(after.momo_removed + sum(map(cards.is_momo, gone)), cards.MOMO_COUNT))
    vendors = [place for place in after.cards.keys() - after.inspectors if cards.is_red_vendor(after.cards[place])]
    likely = [place for place in vendors if now[turn.layout[place]] > max(later[turn.layout[place]] - 1e-6, 0)]
    new = set(sorted(likely, key=lambda place: -now[turn.layout[place]])[: after.inspectors_left])
    played = Played(None, None, _with_inspectors(after, new), last.markers_known and not new)
    gain = sum(now[turn.layout[place]] for place in new)
    return replace(history, turns=(*history.turns, played), score=history.score + gain)


def _played(history: History, last: Played, before: Layout, turn: Turn, evidence: np.ndarray) -> Iterator[History]:
    """The history after one more turn, with no inspection and with each that the pictures allow."""
    card = history.names[max(turn.layout.values())]
    pier = last.after
    move = None
    after = _showing(pier, before, turn.layout, history.names)
    after = replace(after, momo_removed=min(pier.momo_removed + bool(turn.found), cards.MOMO_COUNT))
    if turn.place and turn.push:
        with contextlib.suppress(IllegalMove):
            if turn.found:
                moves.play(pier, card, PierMove(turn.place, turn.push, turn.found))
            move = PierMove(turn.place, turn.push, turn.found)
    base = history.score - (_RULE_BROKEN if turn.push and not move else 0)
    yield replace(history, turns=(*history.turns, Played(card, move, after, last.markers_known)), score=base)
    likely = [place for place, n in turn.layout.items() if evidence[n] > -CLOSE and place not in after.inspectors]
    allowed = moves.inspectable(after) if likely and move else []
    for place in likely:
        gain = evidence[turn.layout[place]] - _INSPECTION
        if move and place in allowed:
            inspection = replace(move, inspect=place)
            played = Played(card, inspection, moves.play(pier, card, inspection), last.markers_known)
        elif gain > _RULE_BROKEN and after.inspectors_left and cards.is_red_vendor(after.cards[place]):
            played = Played(card, None, _with_inspectors(after, {place}), False)
            gain = gain - _RULE_BROKEN
        else:
            continue
        yield replace(history, turns=(*history.turns, played), score=base + gain)


def _with_counters(history: History) -> History:
    """With what people said of the score board after the history's last turn."""
    course = history.course
    last = history.turns[-1]
    for turns, said in course.counters:
        if min(turns, len(course.turns)) == len(history.turns):
            given: Json = {name: tuple(value) if name == "markers" else value for name, value in said.items()}
            last = replace(
                last, after=replace(last.after, **given), markers_known=last.markers_known or "markers" in said
            )
    return replace(history, turns=(*history.turns[:-1], last))


def _played_through(course: Course, names: Mapping[int, Card], empty: Pier, spares: Mapping[int, int]) -> list[History]:
    """The likeliest games with these cards, which differ in their inspections.

    A score is minus the evidence that a history leaves unused, so that those of different courses can be compared.
    """
    evidence = _inspector_evidence(course)
    counts = [None if turn.seen_at is None else spares.get(turn.seen_at) for turn in course.turns]
    gone = [None if then is None or now is None else then - now for then, now in itertools.pairwise([None, *counts])]
    spare_gone = [_SPARES_GONE.get(count, 0) for count in gone]
    # An inspector that is yet to come must not count against a history, or early and wrong ones would crowd it out.
    from_now = np.maximum(np.maximum.accumulate(evidence[::-1])[::-1], 0)
    to_come = np.vstack([from_now[1:], np.zeros(course.count)])
    histories = [History(course, names, (), 0)]
    before = dict[tuple[int, int], int]()
    for number, turn in enumerate(course.turns):
        longer: list[History] = []
        for history in histories:
            last = history.turns[-1] if history.turns else Played(None, None, empty, True)
            if turn.is_leap:
                said_there = course.inspected and len(course.turns) == 1
                on_a_ring = not number and len(turn.layout) <= cards.RING and not said_there
                now = evidence[number] * (not on_a_ring)
                longer.append(_leapt(history, last, before, turn, now, to_come[number]))
            else:
                longer += _played(history, last, before, turn, evidence[number] + spare_gone[number])
        promise = [h.score - sum(to_come[number, turn.layout[p]] for p in h.pier.inspectors) for h in longer]
        order = np.argsort(promise, kind="stable")[::-1][:_SCHEDULES]
        histories = [_with_counters(longer[n]) for n in order if promise[n] > max(promise) - _HOPELESS]
        before = dict(turn.layout)
    everything = from_now[0].sum() + sum(max(evidence, 0) for evidence in spare_gone)
    return [replace(h, score=h.score - everything + _PER_POINT * score(h.pier).total) for h in histories]


def likeliest(
    courses: Sequence[Course], empty: Pier, deck: Sequence[Card], made_up: bool, spares: Mapping[int, int]
) -> list[History]:
    """The likeliest game first, then its close rivals. `empty` has the tracks and rules. The deck may be `made_up`."""
    options = [
        (course.score - cost, course, names)
        for course in courses
        if course.score > courses[0].score - _HOPELESS
        for cost, names in _namings(course, Counter(deck), made_up)
    ]
    found: list[History] = []
    for so_far, course, names in sorted(options, key=lambda option: -option[0])[:_MOST_TRIED]:
        if found and so_far < found[0].score - CLOSE - 1:
            break
        found += [replace(h, score=h.score + so_far) for h in _played_through(course, names, empty, spares)]
        found.sort(key=lambda history: -history.score)
    return [history for history in found if history.score > found[0].score - CLOSE]
