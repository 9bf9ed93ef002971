"""What is not settled about the likeliest history of a pier.

`found` is always that history followed by its close rivals, and places are in its frame.
"""

from collections.abc import Sequence

import numpy as np

from scoring.fields import Place
from scoring.pier.cards import CARDS, is_momo, is_red_vendor
from scoring.pier.position import north_west, step, trimmed
from scoring.pier.score import score
from table.pier.tracker.courses import Course
from table.pier.tracker.following import Followed
from table.pier.tracker.histories import History
from table.pier.tracker.sights import FIRM, MOST_INSPECTOR_ODDS, REACH, Sight, distance
from table.tracker.doubts import CLOSE, About, Doubt

_HALF_SEEN = -1.0  # the odds of an inspector, from which its absence is in doubt
_PROVED = 4.0  # the lead of a card's face over any other, from which it is sure though every reading was marked


def _disputed(found: Sequence[History]) -> set[Place]:
    """The places at which a rival differs."""
    best, *rivals = found
    disputed = set()
    for rival in rivals:
        shift = step(rival.course.shift, best.course.shift, -1)
        other = {step(place, shift): here for place, here in rival.pier.placed.items()}
        disputed |= {place for place, _ in best.pier.placed.items() ^ other.items()}
    return disputed


def _unproved(best: History) -> set[Place]:
    """The cards that were never read clearly, and those where the deck or the rules have overruled the pictures."""
    course = best.course
    places = set()
    evidence = course.evidence()
    last = course.turns[-1]
    for place, card in course.layout.items():
        against_inspector = last.inspectors.get(card, 0) * (-1 if place in best.pier.inspectors else 1)
        against_face = lead = 0
        if best.names[card] in CARDS:
            others = np.delete(evidence[card], CARDS.index(best.names[card]))
            lead = evidence[card, CARDS.index(best.names[card])] - others.max()
            against_face = -lead
        never_clear = card not in course.clear and (last.is_leap or lead < _PROVED)
        if never_clear or max(against_face, against_inspector) > CLOSE:
            places.add(place)
    return places


def _hazy_inspectors(best: History, sight: Sight | None, over: bool) -> set[Place]:
    """The inspectors that were never plainly seen, and the bare cards that may have one.

    A word that a card is bare holds only for its turn. At the end no later picture can tell, so the reader's mark counts.
    """
    course = best.course
    marked = {step(place, course.shift, -1) for place in sight.unsure} if sight and over else set()
    places = set()
    for place, card in course.layout.items():
        odds = [turn.inspectors.get(card, -MOST_INSPECTOR_ODDS) for turn in course.turns]
        _, said_in_turn = course.inspected.get(card, (False, 0))
        if place in best.pier.inspectors:
            is_hazy = max(odds) < CLOSE
        else:
            was_seen = over and max(odds[max(said_in_turn, 1) :], default=0) > FIRM
            is_hazy = was_seen or odds[-1] > _HALF_SEEN or (place in marked and odds[-1] > -MOST_INSPECTOR_ODDS)
        if is_hazy and is_red_vendor(best.names[card]) and said_in_turn < len(course.turns):
            places.add(place)
    return places


def _perhaps_in_the_pier(course: Course, sight: Sight) -> set[Place]:
    """The MOMO that lie near the pier, unless so many were seen to be found, or one is the card to play."""
    beside = {step(place, course.shift, -1) for place in sight.momos_beside} - course.layout.keys()
    accounted_for = sum(turn.found is not None for turn in course.turns) + bool(course.drawn and is_momo(course.drawn))
    if len(beside) <= accounted_for:
        return set()
    return {place for place in beside - course.no_card if distance(place, course.layout) <= REACH}


def _parted_earlier(best: History, rival: History) -> bool:
    """Whether two histories differed already before the latest turn."""
    return [turn.after for turn in best.turns[:-1]] != [turn.after for turn in rival.turns[: len(best.turns) - 1]]


def of(found: Sequence[History], followed: Followed, over: bool, checked: bool) -> list[Doubt]:
    """A person may have `checked` the whole pier since its last picture."""
    best, *rivals = found
    course = best.course
    sight = None if checked else followed.sight
    vouched = {place for place, card in course.layout.items() if course.inspected.get(card, (0, 0))[1]}
    unexplained = (_unproved(best) - vouched) | _hazy_inspectors(best, sight, over)
    if sight:
        unexplained |= course.misfits(sight) | _perhaps_in_the_pier(course, sight)
        hidden = {step(place, course.shift, -1) for place in sight.unsure if not sight.shows_a_card(place)}
        near = {place for place in hidden - course.no_card if 0 < distance(place, course.layout) < REACH}
        unexplained |= near if course.turns[-1].is_leap else set()
    total = score(best.pier).total
    other_scores = [rival for rival in rivals if score(rival.pier).total != total]
    other_cards = [rival for rival in other_scores if trimmed(rival.pier.placed) != trimmed(best.pier.placed)]
    lasted = over or any(_parted_earlier(best, rival) for rival in other_scores)
    doubts = []
    places = set() if checked else (_disputed(found) - vouched) | unexplained
    if places or (followed.strange and not checked):
        marks = tuple(sorted(step(place, north_west(course.layout), -1) for place in places))
        matters = bool(unexplained or other_cards) or followed.strange or not over  # any card may yet count
        doubts.append(Doubt(About.PLACES, 0, marks, matters, lasted))
    score_board_was_said = any(turns >= len(course.turns) and "markers" in said for turns, said in course.counters)
    if len(other_scores) > len(other_cards) and not score_board_was_said:
        doubts.append(Doubt(About.MARKERS, 0, lasted=lasted))
    if course.drawn_by == "guess" and not over:
        doubts.append(Doubt(About.DROP, matters=False))
    return doubts
