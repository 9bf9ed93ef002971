"""The lessons: each one's cropped pieces with their labels, so that a wrong one can be found and taken back."""

import numpy as np
from flask import Blueprint, Response, render_template, url_for

from calibration import changes
from calibration.lessons import Lesson
from scoring.errors import BadInput, Phrase
from vision import crops, photo
from web import forms, pin
from web.copy import parts
from web.copy.protocol import copy_of
from web.services import services

LESSONS_A_PAGE = 3
_QUALITY = 75
blueprint = Blueprint("lessons", __name__, url_prefix="/settings/lessons")
blueprint.before_request(pin.guard)


@blueprint.get("")
def show() -> str:
    """Those that disagree with the others come first, and then the newest. Like labels lie side by side."""
    profile = services().profile
    page = forms.number("page", 0, 10**6) or 0
    odd = services().worker.run(services().reader.contradictions)
    lessons = sorted(profile.lessons.all(), key=lambda lesson: (lesson.id not in odd, -lesson.id))
    listed = []
    for lesson in lessons[page * LESSONS_A_PAGE :][:LESSONS_A_PAGE]:
        rows = crops.shown(profile, lesson).items()
        pieces = [(row not in odd.get(lesson.id, ()), label, n) for n, (row, (label, _)) in enumerate(rows)]
        cell = copy_of(lesson.subject).labelled
        listed.append((lesson, [(n, cell(lesson.subject, label), agrees) for agrees, label, n in sorted(pieces)]))
    more = len(lessons) > (page + 1) * LESSONS_A_PAGE
    return render_template("copy/lessons.html", listed=listed, odd=odd, page=page, more=more)


def _lesson(number: int) -> Lesson:
    for lesson in services().profile.lessons.all():
        if lesson.id == number:
            return lesson
    raise BadInput("There is no lesson {lesson}.", lesson=number)


@blueprint.get("/<int:lesson>.jpg")
def strip(lesson: int) -> Response:
    """Its pieces side by side, so that a page fetches one picture for each lesson."""
    pieces = [picture for _, picture in crops.shown(services().profile, _lesson(lesson)).values()]
    whole = np.hstack(pieces or [np.zeros((1, 1, 3), np.uint8)])
    return Response(photo.encode(whole, _QUALITY, max(whole.shape)), mimetype="image/jpeg")


@blueprint.post("/<int:lesson>/forget")
def forget(lesson: int) -> Response:
    back = url_for(".show")
    change = changes.make(services().profile, {}, forget=[_lesson(lesson).id])
    parts.tell_with_undo(Phrase("The lesson is forgotten."), change, back)
    return forms.go(back)
