"""The one editor: a place of a sighting, enlarged beside what could lie there."""

from dataclasses import replace

from flask import Blueprint, Response, render_template
from flask.typing import ResponseReturnValue

from scoring.errors import Phrase
from scoring.fields import Place
from vision.reading import EMPTY
from web import forms, learning, sightings
from web.sightings import Sighting

blueprint = Blueprint("editor", __name__, url_prefix="/check")


def _held(slot: str) -> Sighting:
    sighting = sightings.recall(slot)
    if not sighting:
        raise forms.malformed()
    return sighting


@blueprint.get("/<slot>")
def show(slot: str) -> ResponseReturnValue:
    sighting, back = sightings.recall(slot), forms.local_url("back")
    if not sighting:
        return forms.go(back)
    at = forms.place("at")
    if at not in sighting.places:
        at = min(sighting.unsure, default=None)
    board = sighting.board().offer("at", sighting.places).mark([at], "chosen")
    board.numbered, board.edge = True, {}
    now = sighting.tokens.get(at, EMPTY) if at else EMPTY
    return render_template(
        "editor.html",
        slot=slot,
        sighting=sighting,
        back=back,
        at=at,
        board=board,
        now=now,
        choices={token: sighting.pages.cell(token) for token in sighting.pages.choices(now)},
    )


@blueprint.post("/<slot>")
def put(slot: str) -> Response:
    """Goes on to the next doubtful place, or back once there is none. Tapping in with no photo stays here."""
    before, back, at = _held(slot), forms.local_url("back"), forms.as_place(forms.last("at"))
    after = before.put(at, forms.last("put"))
    if after.learns and after != before:
        after = learning.after_an_edit(slot, back, before, after)
    sightings.keep(slot, after)
    finished = not after.unsure and (after.photo or before.unsure)
    return forms.go(back if finished else sightings.editor_url(slot, back, _next_to_fill(before, at)))


def _next_to_fill(sighting: Sighting, at: Place) -> Place | None:
    """Filling an empty grid goes on in reading order, so that each place takes one tap."""
    if sighting.unsure or not sighting.pages.size or at in sighting.tokens:
        return None
    return min((place for place in sighting.places if place > at and place not in sighting.tokens), default=None)


@blueprint.post("/<slot>/right")
def all_right(slot: str) -> Response:
    """One tap for all the doubtful places. It teaches nothing, as the player may not have looked at each."""
    sightings.keep(slot, replace(_held(slot), unsure=set()))
    return forms.go(forms.local_url("back"))


@blueprint.post("/<slot>/turn")
def turn(slot: str) -> Response:
    sightings.keep(slot, _held(slot).turned())
    return forms.go(sightings.photo_url(slot, forms.local_url("back"), forms.local_url("retake", "")))


@blueprint.post("/<slot>/learn")
def learn(slot: str) -> Response:
    """The player says that their changes put a misreading right."""
    back = forms.local_url("back")
    sightings.keep(slot, learning.learn_and_tell(slot, back, _held(slot), "correction"))
    return forms.go(back)


@blueprint.post("/<slot>/unlearn")
def unlearn(slot: str) -> Response:
    """Needs no PIN: a phone can always take back what it has just taught."""
    sightings.keep(slot, learning.forget(_held(slot)))
    return forms.go(forms.local_url("back"), Phrase("The lesson is forgotten."))
