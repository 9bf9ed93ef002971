"""Labels the patches of a pier, and tells where a lesson contradicts its photo."""

from collections.abc import Collection, Mapping

import numpy as np

from vision.crops import Crops
from vision.errors import LessonRefused
from vision.examples import Examples
from vision.lattice import Place
from vision.models import HIDDEN, NOTHING
from vision.pier import cards, models
from vision.pier.spread import SURELY_BARE, Spread
from vision.pier.subjects import NO_CARD
from vision.stages import Labelled

_MOST_UNMATCHED = 0.12  # the share of a lesson's cards that the photo may seem to lack, or to have besides
_SURELY_ANOTHER_NUMBER = 0.002  # the chance that is left to the stated number


def _shift_to(spread: Spread, tokens: Mapping[Place, str]) -> Place:
    """What moves the stated cards on to those in the photo. Raises LessonRefused unless the two shapes agree."""
    bare = spread.faces.chance("face", NOTHING)
    # What the networks only take for a card, such as a cloth's square, is no reason to refuse a lesson.
    face_up = models.face_up(spread.faces, cards.SURE) & (spread.bare_odds < 1)
    lying = {place for place, shows in zip(spread.places, face_up, strict=True) if shows} - spread.loose
    possible = {place for place, chance in zip(spread.places, bare, strict=True) if chance < SURELY_BARE}

    def differences(shift: Place) -> int:
        moved = {(r + shift[0], c + shift[1]) for r, c in tokens}
        return len(lying - moved) + len(moved - possible)

    shift = min(sorted({(r - a, c - b) for r, c in spread.places for a, b in tokens}), key=differences)
    if differences(shift) > max(1, _MOST_UNMATCHED * len(tokens)):
        raise LessonRefused(
            "The photo shows {seen} cards and the position has {stated}, and they do not lie in the same shape.",
            seen=len(lying),
            stated=len(tokens),
        )
    return shift


def labelled(spread: Spread, tokens: Mapping[Place, str], vouched: Collection[Place] | None) -> Labelled:
    """With no places `vouched` for in particular, it labels all that seem to show.

    Bare table gets a label only where it passes for a card of the pier, as a checked cloth may. Raises LessonRefused.
    """
    shift = _shift_to(spread, tokens)
    stated = [(r - shift[0], c - shift[1]) for r, c in spread.places]
    hidden = spread.faces.chance("face", HIDDEN) >= cards.COVERED
    like_a_card = spread.faces.chance("face", NOTHING) < 0.5
    labels = []
    for n, place in enumerate(stated):
        named = not hidden[n] if vouched is None else place in vouched
        mistaken = like_a_card[n] and not hidden[n] and spread.places[n] not in spread.loose
        labels.append(
            tokens.get(place, NO_CARD if mistaken else HIDDEN) if named and spread.mostly_in_frame[n] else HIDDEN
        )
    patches = {view.model.name: view.patches for view in (spread.faces, spread.numbers.close_ups)}
    return Labelled(Crops(patches, spread.faces.rings, {"card": labels}), stated)


def with_other_numbers(lesson: Examples) -> np.ndarray:
    """The rows of the vendors that plainly show another number than their label's, if most do.

    When only some do, the network may be at fault, and that is when a lesson is needed.
    """
    digits = lesson.views[models.DIGIT.name]
    stated = [lesson.subject.aspects(label)["number"] for label in lesson.labels]
    chances = [1 if name == NOTHING else digits.chance("number", name, NOTHING)[n] for n, name in enumerate(stated)]
    rows = np.flatnonzero(np.array(chances) < _SURELY_ANOTHER_NUMBER)
    return rows if 2 * len(rows) > len(stated) - stated.count(NOTHING) else rows[:0]
