"""Labels the patches of a pier, refuses a lesson that contradicts too much, and recalls the taught faces."""

from collections.abc import Collection, Mapping

import numpy as np

from scoring.pier import notation
from scoring.pier.cards import CARDS, number
from vision import errors
from vision.errors import LessonRefused
from vision.knowledge import Knowledge, Labelled
from vision.lattice import Place
from vision.models import HIDDEN, NOTHING
from vision.pier import cards, models
from vision.pier.faces import KnownFaces
from vision.pier.spread import SURELY_BARE, Spread

_MOST_UNMATCHED = 0.12  # the share of a lesson's cards that the photo may seem to lack, or to have besides
_SURELY_ANOTHER_NUMBER = 0.002  # the chance that is left to the stated number
_SURELY_ANOTHER_FACE = 6.0  # log-odds


def shift_to(spread: Spread, tokens: Mapping[Place, str]) -> Place:
    """What moves the stated cards on to those in the photo. Raises LessonRefused unless the two shapes agree."""
    bare = spread.faces.chance("face", NOTHING)
    face_up = models.face_up(spread.faces)
    lying = {place for place, shows in zip(spread.places, face_up, strict=True) if shows} - spread.loose
    possible = {place for place, chance in zip(spread.places, bare, strict=True) if chance < SURELY_BARE}

    def differences(shift: Place) -> int:
        moved = {(r + shift[0], c + shift[1]) for r, c in tokens}
        return len(lying - moved) + len(moved - possible)

    shift = min(sorted({(r - a, c - b) for r, c in spread.places for a, b in tokens}), key=differences)
    if differences(shift) > _MOST_UNMATCHED * len(tokens):
        raise LessonRefused(
            "The photo shows {seen} cards and the position has {stated}, and they do not lie in the same shape.",
            seen=len(lying),
            stated=len(tokens),
        )
    return shift


def labelled(spread: Spread, tokens: Mapping[Place, str], vouched: Collection[Place] | None, shift: Place) -> Labelled:
    """Under "card", each patch's token."""
    shows = spread.faces.chance("face", HIDDEN, NOTHING) < cards.COVERED
    stated = [(r - shift[0], c - shift[1]) for r, c in spread.places]
    labels = [
        tokens.get(place, HIDDEN) if shown and (vouched is None or place in vouched) else HIDDEN
        for place, shown in zip(stated, shows & spread.wholly_in_frame, strict=True)
    ]
    return Labelled.of(spread.faces, {"card": labels})


def check(spread: Spread, lesson: Labelled, shift: Place, known: KnownFaces) -> None:
    """Raises LessonRefused if many cards plainly show other numbers, or other taught faces."""
    face_up, recognition = cards.recognise(spread, known)
    by_photo, by_lessons = [], []
    for row, n in enumerate(face_up):
        token, (r, c) = lesson.under("card")[n], spread.places[n]
        if token == HIDDEN or (card := notation.from_token(token).card) not in CARDS:
            continue
        digit, fits = number(card), spread.numbers.digits[n]
        if digit is not None and fits[digit] < _SURELY_ANOTHER_NUMBER * fits.sum():
            by_photo.append((r - shift[0], c - shift[1]))
        closest = max(evidence[row] for evidence in recognition.cards.values())
        if card in known.cards and closest - recognition.cards[card][row] > _SURELY_ANOTHER_FACE:
            by_lessons.append((r - shift[0], c - shift[1]))
    errors.refuse_contradictions(by_photo, by_lessons, len(face_up))


def known_faces(knowledge: Knowledge) -> KnownFaces:
    def learn() -> KnownFaces:
        sights: list[tuple[str, np.ndarray]] = []
        for faces in [*knowledge.lessons(models.PIER).values(), *knowledge.proved(models.PIER)]:
            sights += zip(faces.under("card"), faces.patches, strict=True)
        placed = [(notation.from_token(token), patch) for token, patch in sights if token != HIDDEN]
        return KnownFaces([(card, patch) for card, patch in placed if card.card in CARDS])

    return knowledge.learned(models.PIER, learn)
