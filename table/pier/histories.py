"""Turns the likely courses of a pier into whole games: which card each one is, and when each inspector came.

The deck's counts and the rules have their say here. A card that an inspection needs to be a 5 is probably a 5.
"""

import contextlib
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from scoring.errors import IllegalMove
from scoring.pier import cards, moves
from scoring.pier.cards import CARDS, Card, PlacedCard
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier
from table.pier.layouts import Course, Layout, Turn, worth_of
from table.pier.spares import Spares
from table.tracking import CLOSE

# What each departure from the deck or the rules costs. Which red vendors come twice is a guess, so that is cheap.
_SECOND_RED, _NOT_IN_THE_DECK = 3.0, 8.0
_MOST_FACE_EVIDENCE = 7.0  # a card can be misread the same way every time, and then only the deck can tell
_RULE_BROKEN = 5.0
_INSPECTION = 0.5
_SPARES_GONE: dict[int | None, float] = {0: -2.0, 1: 3.0}  # evidence for an inspection, by the spares gone in its turn

_NAMINGS, _MOST_TRIED = 8, 8  # ways to name a course's cards; and how many of all those are played through
_FACES_TRIED = 4  # for each card
_NAMED_COURSES = 4
_SCHEDULES = 4  # ways kept to place the inspectors
_HOPELESS = 8.0


@dataclass(frozen=True)
class Played:
    """A turn, in the frame of its course. `move` is None if it broke the rules."""

    card: Card
    move: PierMove | None
    after: Pier


@dataclass(frozen=True)
class History:
    """`names` has the face of each of the course's cards."""

    course: Course
    names: tuple[Card, ...]
    start: Pier
    turns: tuple[Played, ...]
    score: float

    @property
    def piers(self) -> list[Pier]:
        """At the start, and after each turn."""
        return [self.start, *(turn.after for turn in self.turns)]

    @property
    def pier(self) -> Pier:
        return self.turns[-1].after if self.turns else self.start


def _counted_as(card: Card) -> Card:
    return "M" if cards.is_momo(card) else card


def prior(deck: Sequence[Card]) -> np.ndarray:
    """Each face's log share of a deck."""
    shares = np.array([deck.count(_counted_as(card)) + np.exp(-_SECOND_RED) for card in CARDS])
    return np.asarray(np.log(shares / shares.sum()))


def _cost_of_another(card: Card, used: Counter[Card], deck: Counter[Card]) -> float:
    if used[card] < deck[card]:
        return 0
    return (
        _SECOND_RED if used[card] == deck[card] == 1 and card in cards.VENDORS and card[0] == "R" else _NOT_IN_THE_DECK
    )


def _namings(course: Course, deck: Counter[Card]) -> list[tuple[float, tuple[Card, ...]]]:
    """The cheapest ways to name the course's cards, with their costs. The clearest cards choose first."""
    evidence = course.evidence()[: course.count]
    costs = _MOST_FACE_EVIDENCE * np.tanh((evidence.max(axis=1, keepdims=True) - evidence) / _MOST_FACE_EVIDENCE)
    namings: list[tuple[float, dict[int, Card]]] = [(0, {})]
    for n in np.argsort(-np.sort(costs, axis=1)[:, 1], kind="stable").tolist():
        longer = []
        for cost, names in namings:
            used = Counter(map(_counted_as, names.values()))
            totals = cost + costs[n] + [_cost_of_another(_counted_as(card), used, deck) for card in CARDS]
            longer += [(totals[face], names, CARDS[face]) for face in np.argsort(totals, kind="stable")[:_FACES_TRIED]]
        longer.sort(key=lambda option: option[0])
        namings = [
            (cost, names | {n: card}) for cost, names, card in longer[:_NAMINGS] if cost < longer[0][0] + _HOPELESS
        ]
    return [(cost, tuple(names[n] for n in range(course.count))) for cost, names in namings]


def _inspector_evidence(course: Course, bare_at_start: set[int]) -> np.ndarray:
    """For each turn (0 is the start) and card, the evidence that it got an inspector just then, against never."""
    odds = np.array([[seen.get(card, np.nan) for card in range(course.count)] for seen in course.inspectors])
    for card in bare_at_start:  # a drawing that half passed for an inspector then will do so again
        odds[:, card] -= max(np.nan_to_num(odds[0, card]), 0)
    from_here_on = np.nan_to_num(odds)[::-1].cumsum(axis=0)[::-1]
    readings = np.maximum((~np.isnan(odds))[::-1].cumsum(axis=0)[::-1], 1)
    # Each picture counts fully towards when it came, but repeated pictures count for less towards whether it did.
    best, every_card = from_here_on.argmax(axis=0), np.arange(course.count)
    peak, count = from_here_on[best, every_card], readings[best, every_card]
    return np.asarray(from_here_on - np.maximum(peak, 0) * (1 - worth_of(count) / count))


def _showing(pier: Pier, before: Layout, after: Layout, names: Sequence[Card]) -> Pier:
    inspected = {before[place] for place in pier.inspectors}
    return pier.with_cards({place: PlacedCard(names[n], n in inspected) for place, n in after.items()})


def _played(history: History, before: Layout, turn: Turn, evidence: np.ndarray) -> Iterator[History]:
    """The history after one more turn, with no inspection and with each that the pictures allow."""
    card, pier = history.names[len(history.course.start) + len(history.turns)], history.pier
    move = None
    after = _showing(pier, before, turn.layout, history.names)
    after = replace(after, momo_removed=pier.momo_removed + bool(turn.found))
    if turn.push:
        with contextlib.suppress(IllegalMove):
            if turn.found:
                moves.play(pier, card, PierMove(turn.place, turn.push, turn.found))
            move = PierMove(turn.place, turn.push, turn.found)
    score = history.score - (_RULE_BROKEN if turn.push and not move else 0)
    yield replace(history, turns=(*history.turns, Played(card, move, after)), score=score)
    likely = [p for p, n in turn.layout.items() if evidence[n] > -CLOSE and p not in after.inspectors]
    allowed = moves.inspectable(after) if likely and move else []
    for place in likely:
        gain = evidence[turn.layout[place]] - _INSPECTION
        if move and place in allowed:
            inspection = replace(move, inspect=place)
            played = Played(card, inspection, moves.play(pier, card, inspection))
        elif gain > _RULE_BROKEN and after.inspectors_left and cards.is_red_vendor(after.cards[place]):
            inspected = replace(after, inspectors=after.inspectors | {place}, inspectors_left=after.inspectors_left - 1)
            played, gain = Played(card, None, inspected), gain - _RULE_BROKEN
        else:
            continue
        yield replace(history, turns=(*history.turns, played), score=score + gain)


def _played_through(
    course: Course, names: tuple[Card, ...], start: Pier, score: float, spares: Spares
) -> list[History]:
    """The likeliest games with these cards, which differ in their inspections."""
    bare = {n for place, n in course.start.items() if place not in start.inspectors}
    evidence = _inspector_evidence(course, bare)
    counts = [spares.count(sight) for sight in course.sights]
    gone = [None if then is None or now is None else then - now for then, now in itertools.pairwise(counts)]
    spare_gone = [_SPARES_GONE.get(count, 0) for count in gone]
    # An inspector that is yet to come must not count against a history, or early and wrong ones would crowd it out.
    to_come = np.maximum(np.maximum.accumulate(evidence[::-1])[::-1], 0)
    to_come = np.vstack([to_come[1:], np.zeros(course.count)])
    histories, before = (
        [History(course, names, _showing(start, course.start, course.start, names), (), 0)],
        course.start,
    )
    for number, turn in enumerate(course.turns, start=1):
        inspection = evidence[number] + spare_gone[number - 1]
        longer = [after for history in histories for after in _played(history, before, turn, inspection)]
        promise = [h.score - sum(to_come[number, turn.layout[p]] for p in h.pier.inspectors) for h in longer]
        order = np.argsort(promise, kind="stable")[::-1][:_SCHEDULES]
        histories, before = [longer[n] for n in order if promise[n] > max(promise) - _HOPELESS], turn.layout
    # Scores are what was given up, so that courses can be compared.
    everything = sum(to_come[0, n] for n in range(course.count) if n in bare or n >= len(course.start))
    everything += sum(max(evidence, 0) for evidence in spare_gone)
    return [replace(history, score=score + history.score - everything) for history in histories]


def likeliest(courses: Sequence[Course], start: Pier, deck: Sequence[Card], spares: Spares) -> list[History]:
    """The likeliest game first, then its close rivals. `start` has the counters and inspectors before any turn."""
    options = [
        (course.score - cost, course, names)
        for course in courses[:_NAMED_COURSES]
        if course.score > courses[0].score - _HOPELESS
        for cost, names in _namings(course, Counter(deck))
    ]
    found: list[History] = []
    for score, course, names in sorted(options, key=lambda option: -option[0])[:_MOST_TRIED]:
        if found and score < found[0].score - CLOSE:
            break
        found = sorted(found + _played_through(course, names, start, score, spares), key=lambda history: -history.score)
    return [history for history in found if history.score > found[0].score - CLOSE]
