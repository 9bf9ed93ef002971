"""Labels the patches of a drop or a city, and refuses a lesson that contradicts too much."""

from collections.abc import Collection, Sequence

import numpy as np

from vision import errors
from vision.city import bonus, models
from vision.city.examples import TWINS, Examples, outvoted
from vision.city.squares import COVERED, Square
from vision.knowledge import Labelled
from vision.lattice import Place
from vision.models import HIDDEN
from vision.reading import EMPTY, Tokens

_MUCH_CLOSER = 0.25  # in cosine: a patch this much more like another class's examples than its own contradicts them


def labelled(
    square: Square, tokens: Tokens, vouched: Collection[Place] | None, goals: Sequence[str | None]
) -> Labelled:
    """`goals` are a city's bonus goals, if a person gave them."""
    seen = square.seen
    shows = (seen.rings > 0) & (seen.chance("face", HIDDEN) < COVERED)
    faces = [
        tokens.get(place, EMPTY) if shown and (vouched is None or place in vouched) else HIDDEN
        for place, shown in zip(square.places, shows, strict=True)
    ]
    labels = {"face": faces}
    if goals:
        face_up, labels["goal"] = seen.chance("face", models.BONUS) > 0.5, [HIDDEN] * len(faces)
        for n, goal in zip(bonus.HALVES, goals, strict=True):
            labels["goal"][n] = goal if goal and face_up[n] else HIDDEN
    return Labelled.of(seen, labels)


def check(square: Square, lesson: Labelled, taught: Examples) -> None:
    """Colours may differ from those expected, but like pieces must have like names. Raises LessonRefused."""
    used = np.flatnonzero(np.array(lesson.under("face")) != HIDDEN)
    labels, embeddings = np.array(lesson.under("face"))[used], square.seen.embeddings["face"][used]
    guesses = np.array(square.seen.model.heads["face"])[square.seen.chances["face"][used].argmax(axis=1)]
    by_photo = used[outvoted(embeddings @ embeddings.T, labels, np.arange(len(used))) & (guesses != labels)]
    by_lessons = []
    if known := sorted(set(taught.labels)):
        alike = np.column_stack([taught.resemblance(embeddings, name) for name in known])
        own = np.where(labels[:, None] == np.array(known), alike, -1).max(axis=1, initial=-1)
        closest = alike.max(axis=1, initial=-1)
        by_lessons = used[(closest > TWINS) & (closest > own + _MUCH_CLOSER)].tolist()
    # A correction labels few places, so the limit is a share of the whole grid.
    places = square.places
    errors.refuse_contradictions([places[n] for n in by_photo], [places[n] for n in by_lessons], square.side**2)
