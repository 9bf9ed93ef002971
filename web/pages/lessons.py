"""Lessons: the owner photographs their pieces and confirms the reading, and can take any lesson back."""

from dataclasses import replace

from flask import Blueprint, Response, render_template, url_for
from flask.typing import ResponseReturnValue

from scoring.errors import BadInput, Phrase
from vision.reading import tokens_of
from web import forms, language, learning, limits, pin, protocol, sightings, uploads
from web.services import services
from web.sightings import Sighting

LESSONS_A_PAGE = 12
SLOT = "lesson"
blueprint = Blueprint("lessons", __name__, url_prefix="/settings/lessons")
blueprint.before_request(pin.guard)


@blueprint.get("")
def show() -> str:
    lessons, page = services().profile.lessons.all()[::-1], forms.number("page", 0, 10**6) or 0
    listed = []
    for lesson in lessons[page * LESSONS_A_PAGE :][:LESSONS_A_PAGE]:
        board = Sighting(lesson.subject, tokens_of(lesson.subject, lesson.rows)).board()
        board.edge = {}
        listed.append((lesson, board))
    return render_template(
        "lessons.html",
        listed=listed,
        page=page,
        more=len(lessons) > (page + 1) * LESSONS_A_PAGE,
        counts={name: sum(lesson.subject == name for lesson in lessons) for name in protocol.subjects()},
    )


@blueprint.post("")
@limits.takes_a_photo
def photograph() -> Response:
    """With `set`, the photo is of every piece laid out."""
    subject = forms.choice("of", protocol.subjects())
    found = uploads.receive([subject], whole_set=bool(forms.last("set"))).sightings
    readable = [sighting for sighting in found if sighting.lattice]
    if not readable:
        raise BadInput("A lesson needs a photo that can be read. Take it again.")
    sightings.keep(SLOT, replace(readable[0], retake=language.here()))
    return forms.go(url_for(".check"))


@blueprint.get("/new")
def check() -> ResponseReturnValue:
    sighting, here = sightings.recall(SLOT), url_for(".check")
    if not sighting:
        return forms.go(url_for(".show"))
    return render_template(
        "lesson.html",
        sighting=sighting,
        board=sightings.linked_board(SLOT, sighting, here),
        check_url=sightings.editor_url(SLOT, here),
        photo_url=sightings.photo_url(SLOT, here),
    )


@blueprint.post("/new")
def confirm() -> Response:
    if sighting := sightings.recall(SLOT):  # a second tap finds it gone
        if sighting.invented:
            raise BadInput("These pieces are invented, so nothing can be learned from them.")
        goals = sighting.pages.edge_goals(sighting) if sighting.pages.edge_goals else None
        lesson = learning.learn(sighting, "lesson", goals)
        sightings.keep(SLOT, Sighting())
        if lesson:
            forms.tell(Phrase("Learned from this photo."), Phrase("Undo"), url_for(".forget", lesson=lesson), post=True)
    return forms.go(url_for(".show"))


@blueprint.post("/<int:lesson>/forget")
def forget(lesson: int) -> Response:
    services().profile.lessons.forget(lesson)
    return forms.go(url_for(".show"), Phrase("The lesson is forgotten."))
