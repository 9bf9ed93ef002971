"""What is settled and what is not about the likeliest history of a pier.

`found` is always that history followed by its close rivals, and places are in its frame.
"""

from collections.abc import Sequence

import numpy as np

from scoring.errors import Phrase
from scoring.fields import Place
from scoring.pier.cards import CARDS
from scoring.pier.position import north_west, step
from scoring.pier.score import score
from table.pier.histories import History
from table.pier.layouts import Sight
from table.pier.state import PierState
from table.tracking import CLOSE, Doubt

_PROVED = 4.0  # the lead of a card's face over any other, from which the reader may learn it


def _disputed(found: Sequence[History]) -> set[Place]:
    """The places at which a rival differs."""
    best, *rivals = found
    disputed = set()
    for rival in rivals:
        shift = step(rival.course.shift, best.course.shift, -1)
        other = {step(place, shift): here for place, here in rival.pier.placed.items()}
        disputed |= {place for place, _ in best.pier.placed.items() ^ other.items()}
    return disputed


def _contradicted(best: History) -> set[Place]:
    """The places where the deck or the rules have overruled what the pictures plainly show."""
    evidence, inspectors = best.course.evidence(), best.course.inspectors[-1]
    places = set()
    for place, card in best.course.layout.items():
        against_face = evidence[card].max() - evidence[card, CARDS.index(best.names[card])]
        against_inspector = inspectors.get(card, 0) * (-1 if place in best.pier.inspectors else 1)
        if max(against_face, against_inspector) > CLOSE:
            places.add(place)
    return places


def _parted_earlier(best: History, rival: History) -> bool:
    """Whether two histories differed already before the latest turn."""
    return best.piers[: len(best.turns)] != rival.piers[: len(best.turns)]


def proved(found: Sequence[History]) -> set[Place]:
    """The places whose cards are beyond doubt."""
    best = found[0]
    evidence = np.sort(best.course.evidence(), axis=1)
    clear = {place for place, card in best.course.layout.items() if evidence[card, -1] - evidence[card, -2] > _PROVED}
    return clear - _contradicted(best) - _disputed(found)


def of(found: Sequence[History], sight: Sight | None, state: PierState, guessed: bool) -> list[Doubt]:
    """At most one doubt. `sight` is the latest, and `guessed` says that the record rests on some other guess."""
    best, *rivals = found
    unexplained = _contradicted(best) | (best.course.misfits(sight) if sight else set())
    guessed = guessed or bool(unexplained) or any(not turn.move for turn in best.turns)
    other_scores = [rival for rival in rivals if score(rival.pier).total != score(best.pier).total]
    places = _disputed(found) | unexplained
    if not (places or other_scores or guessed):
        return []
    matters = guessed or bool(other_scores) or not state.over  # while the game goes on, any card may yet count
    lasted = state.over or any(_parted_earlier(best, rival) for rival in other_scores)
    marks = sorted(step(place, north_west(best.pier.cards), -1) for place in places & best.pier.cards.keys())
    return [Doubt("pier", 0, Phrase("Is this the pier?"), state.rows("pier"), tuple(marks), matters, lasted)]
