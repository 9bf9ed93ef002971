"""The owner's layouts, fish tracks, deck and rules, and their lessons."""

import re
from typing import Any

from flask import Blueprint, Response, render_template, request, url_for

from scoring import fields
from scoring.city.board import CELLS, City
from scoring.city.notation import layout_json
from scoring.city.pieces import SIDES, SIZE
from scoring.errors import Phrase
from scoring.pier.notation import tracks_json
from scoring.pier.score import FISH_NAMES
from scoring.settings import Settings
from vision.reading import tokens_of
from web import boards, forms, pin
from web.draft import Draft
from web.services import services

LESSONS_A_PAGE = 12
_BRUSHES = ("1", "2", "3", "concrete", "beach")
blueprint = Blueprint("settings", __name__, url_prefix="/settings")


@blueprint.before_request
def guard() -> str | None:
    if request.method == "POST":
        pin.require()
    return pin.prompt() if pin.locked() else None


def _save(**changes: Any) -> None:
    profile = services().profile
    profile.save_settings(Settings.parse(profile.settings().to_json() | changes))


def _saved() -> Response:
    return forms.go(url_for(".show"), Phrase("Saved. Games already started keep their own settings."))


@blueprint.get("")
def show() -> str:
    settings = services().profile.settings()
    tracks = [(name, " | ".join(track)) for name, track in zip(FISH_NAMES, tracks_json(settings.tracks), strict=True)]
    has_pin = bool(services().profile.pin_hash())
    return render_template("settings.html", settings=settings, tracks=tracks, has_pin=has_pin)


@blueprint.post("/fish")
def fish() -> Response:
    typed = [fields.text(track, "fish").strip("|,;、 ") for track in request.form.getlist("track")]
    _save(fish=None if "reset" in request.form else [re.split("[|,;、]", track) for track in typed])
    return _saved()


@blueprint.post("/deck")
def deck() -> Response:
    _save(deck=None if "reset" in request.form else request.form.get("deck", ""))
    return _saved()


@blueprint.post("/rules")
def rules() -> Response:
    _save(rules={"two_colour": request.form.get("two_colour"), "inspectors_block_final": "block" in request.form})
    return _saved()


@blueprint.get(f"/layout/<any({', '.join(SIDES)}):side>")
def layout(side: str) -> str:
    painted = services().profile.settings().layouts[side]
    board = boards.of_city(City(side=side, layout=painted))
    board.offer("at", CELLS)
    for (row, column), cell in board.cells.items():
        cell.badge = painted.zones[row][column]
    brush = forms.last("brush", "concrete")
    return render_template("layout.html", side=side, board=board, brush=brush, stand_in=painted.stand_in)


@blueprint.post(f"/layout/<any({', '.join(SIDES)}):side>")
def paint(side: str) -> Response:
    """With no cell, confirms the layout as it is."""
    settings, brush = services().profile.settings(), fields.choice(forms.last("brush", "concrete"), "brush", _BRUSHES)
    masks = layout_json(settings.layouts[side])
    if at := forms.place("at"):
        row, column = fields.place(at, "at", 0, SIZE - 1)
        mask = masks["zones" if brush.isdigit() else brush]
        letter = brush if brush.isdigit() else "." if mask[row][column] == "x" else "x"
        mask[row] = mask[row][:column] + letter + mask[row][column + 1 :]
    _save(layouts=settings.to_json()["layouts"] | {side: None if "reset" in request.form else masks})
    return forms.go(url_for(".layout", side=side, brush=brush))


@blueprint.get("/lessons")
def lessons() -> str:
    found, page = services().profile.lessons.all()[::-1], forms.number("page", 0, 10**6) or 0
    listed = [
        (lesson, boards.of_tokens(lesson.kind, tokens_of(lesson.kind, lesson.rows), CELLS * (lesson.kind == "city")))
        for lesson in found[page * LESSONS_A_PAGE :][:LESSONS_A_PAGE]
    ]
    return render_template(
        "lessons.html",
        lessons=listed,
        page=page,
        more=len(found) > (page + 1) * LESSONS_A_PAGE,
        courses=[(Draft(kind, "lesson"), sum(x.kind == kind for x in found)) for kind in ("shake", "city", "pier")],
        has_camera=bool(services().station),
    )


@blueprint.post("/lessons/<int:lesson>/forget")
def forget(lesson: int) -> Response:
    services().profile.lessons.forget(lesson)
    return forms.go(url_for(".lessons"), Phrase("The lesson is forgotten."))
