"""Turns a photo and its true position into labelled patches, unless they contradict each other."""

from collections.abc import Sequence

import numpy as np

from calibration.lessons import Examples
from scoring.pier.cards import number
from vision import models
from vision.errors import LessonRefused
from vision.knowledge import Knowledge, Labels, Seen
from vision.lattice import Place
from vision.reading import EMPTY, Tokens
from vision.spread import Spread
from vision.squares import COVERED, Square

TWINS = 0.9  # the cosine above which two patches surely show the same piece
MOST_CONTRADICTED = 0.25  # the share of a lesson's pieces that may be contradicted


def _refuse_if_many(places: Sequence[Place], wrong: np.ndarray, labels: Sequence[str], against_lessons: bool) -> None:
    usable = sum(label != models.HIDDEN for label in labels)
    if wrong.sum() <= max(1, MOST_CONTRADICTED * usable):
        return
    shown = ", ".join(str(list(places[n])) for n in np.flatnonzero(wrong)[:6])
    if against_lessons:
        raise LessonRefused(
            "This contradicts the other lessons at {places}. Check the position, or forget the wrong lesson.",
            places=shown,
        )
    raise LessonRefused(
        "The position does not match the photo at {places}. Check it, and which way is north.", places=shown
    )


def _check(seen: Seen, head: str, labels: list[str], places: Sequence[Place], knowledge: Knowledge) -> None:
    """Colours may differ from those expected, but like pieces must have like names."""
    names, likeness = np.array(labels), seen.opinion.likeness[head]
    usable, taught = names != models.HIDDEN, knowledge.taught(seen.model, head)
    guess = np.array(seen.model.heads[head])[seen.opinion.chances[head].argmax(axis=1)]
    twins = (likeness @ likeness.T > TWINS) & usable & ~np.eye(len(names), dtype=bool)
    same = names[:, None] == names
    outvoted = (twins & ~same).sum(axis=1) > (twins & same).sum(axis=1)
    _refuse_if_many(places, usable & outvoted & (guess != names), labels, against_lessons=False)
    if known := [name for name in taught.classes if taught.knows(name)]:
        alike = np.column_stack([taught.resemblance(likeness, name) for name in known])
        own = np.where(names[:, None] == np.array(known), alike, -1).max(axis=1)
        _refuse_if_many(
            places, usable & (alike.max(axis=1) > TWINS - 0.1) & (alike.max(axis=1) > own + 0.25), labels, True
        )


def from_square(square: Square, tokens: Tokens, goals: Sequence[str], knowledge: Knowledge) -> dict[str, Examples]:
    """`goals` are a city's bonus goals, if the truth gave them."""
    places, seen = square.places, square.seen
    shows = (seen.rings > 0) & (seen.chance("face", models.HIDDEN) < COVERED)
    labels: Labels = {
        "face": [tokens.get(p, EMPTY) if ok else models.HIDDEN for p, ok in zip(places, shows, strict=True)]
    }
    _check(seen, "face", labels["face"], places, knowledge)
    if goals:
        face_up, labels["goal"] = seen.chance("face", models.BONUS) > 0.5, [models.HIDDEN] * len(places)
        for n, goal in zip(square.bonus_places, goals, strict=True):
            labels["goal"][n] = goal if face_up[n] else models.HIDDEN
    return {square.kind: seen.stored(labels)}


def _aligned(spread: Spread, tokens: Tokens) -> list[str | None]:
    """The true token of each patch. Refuses unless the two shapes agree."""
    absent, hidden = (spread.faces.chance("face", name) for name in (models.NOTHING, models.HIDDEN))
    back = spread.faces.chance("face", "#")
    lying = {p for p, chance in zip(spread.places, absent + hidden + back, strict=True) if chance < 0.5}
    possible = {p for p, chance in zip(spread.places, absent, strict=True) if chance < 0.98}

    def differences(shift: Place) -> int:
        moved = {(r + shift[0], c + shift[1]) for r, c in tokens}
        return len(lying - spread.loose - moved) + len(moved - possible)

    down, across = min(sorted({(r - a, c - b) for r, c in lying for a, b in tokens}), key=differences)
    if differences((down, across)):
        raise LessonRefused(
            "The photo shows {seen} cards and the position has {stated}, and they do not lie in the same shape.",
            seen=len(lying),
            stated=len(tokens),
        )
    return [
        None if h > COVERED else tokens.get((r - down, c - across))
        for (r, c), h in zip(spread.places, hidden, strict=True)
    ]


def from_spread(spread: Spread, tokens: Tokens, knowledge: Knowledge) -> dict[str, Examples]:
    truth = _aligned(spread, tokens)
    order = sorted(tokens)
    named = sorted(p for p, token in zip(spread.places, truth, strict=True) if token)
    down, across = (order[0][n] - named[0][n] for n in (0, 1))
    places = [(r + down, c + across) for r, c in spread.places]
    faces = [models.face_of(token) if token else models.HIDDEN for token in truth]
    stars = ["*" * token.endswith("*") if token else models.HIDDEN for token in truth]
    found = spread.numbers.chance("number", models.NOTHING) < 0.5
    digits = [number(token.rstrip("*")) if token and ok else None for token, ok in zip(truth, found, strict=True)]
    numbers = [models.HIDDEN if digit is None else str(digit) for digit in digits]
    chances = spread.numbers.opinion.chances["number"]
    misread = np.array([digit is not None and row[digit] < 0.002 for digit, row in zip(digits, chances, strict=True)])
    _refuse_if_many(places, misread, numbers, against_lessons=False)
    _check(spread.faces, "face", faces, places, knowledge)
    _check(spread.numbers, "number", numbers, places, knowledge)
    return {
        models.PIER.name: spread.faces.stored({"face": faces, "inspector": stars}),
        models.DIGIT.name: spread.numbers.stored({"number": numbers}),
    }
