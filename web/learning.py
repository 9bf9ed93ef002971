"""Hands a player's answers about a sighting to the reader, and says so with a way to take them back."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from flask import url_for

from scoring.errors import BadInput, Phrase, TablescoreError
from scoring.fields import Json
from table import teaching
from vision.subjects import Marked
from web import forms
from web.services import services
from web.sightings import Sighting


def learn(sighting: Sighting, purpose: teaching.Purpose, bonus: Json | None = None) -> int | None:
    """The lesson's id, if there was anything to learn. Raises LessonRefused, or why the photo cannot be read again."""
    marked = Marked(np.array(sighting.marked[0]), sighting.marked[1]) if sighting.marked else None
    looked_at = sighting.answered | sighting.changed
    checked = teaching.Checked(
        sighting.subject, unsure=sighting.answered, rows=sighting.rows, looked_at=looked_at, bonus=bonus
    )

    def teach() -> int | None:
        picture, reader = services().album.picture(sighting.photo), services().reader
        return teaching.learn(
            reader, picture, checked, purpose, north=sighting.north, marked=marked, at=sighting.centre
        )

    return services().worker.run(teach)


def forget(sighting: Sighting) -> Sighting:
    """Takes back the lesson that this sighting gave, if it did."""
    if sighting.lesson:
        with suppress(BadInput):  # it has already been forgotten on the lessons page
            services().profile.lessons.forget(sighting.lesson)
    return replace(sighting, lesson=None)


def learn_and_tell(slot: str, back: str, sighting: Sighting, purpose: teaching.Purpose) -> Sighting:
    """A lesson that fails is only reported: the player's corrections stand."""
    if sighting.invented or not sighting.lattice:
        return sighting
    try:
        lesson = learn(sighting, purpose)
    except TablescoreError as error:
        forms.tell(Phrase("Nothing was learned from the photo. {reason}", reason=error.phrase))
        return sighting
    if lesson:
        undo = url_for("editor.unlearn", slot=slot, back=back)
        forms.tell(Phrase("Learned from this photo."), Phrase("Undo"), undo, post=True)
    vouched = sighting.answered | sighting.changed if purpose == "correction" else sighting.answered
    return replace(sighting, lesson=lesson, answered=vouched, changed=sighting.changed - vouched)


def after_an_edit(slot: str, back: str, before: Sighting, after: Sighting) -> Sighting:
    """Answers to the reader's doubts are learned, once the last is in. Any other change may be a what-if, so it asks."""
    if len(after.unsure) < len(before.unsure):
        return after if after.unsure else learn_and_tell(slot, back, after, "score")
    if after.lattice and not after.invented and after.tokens != after.read:
        offer = url_for("editor.learn", slot=slot, back=back)
        forms.tell(Phrase("Was the photo misread?"), Phrase("Yes, learn it"), offer, post=True)
    # A lesson must not outlive an answer that the player has since changed.
    return forget(after) if len(after.answered) < len(before.answered) else after
