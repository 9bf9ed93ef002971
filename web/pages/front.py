"""The front page, and the two camera buttons that take a photo of anything: Score and Hint."""

from flask import Blueprint, Response, render_template, request

from table.protocol import part_for, part_showing
from table.tracker.evidence import Use
from web import forms, limits, protocol, uploads
from web.play import own_games
from web.play.protocol import pages_for

blueprint = Blueprint("front", __name__)


@blueprint.get("/")
def home() -> str:
    return render_template("home.html")


@blueprint.get("/<any(score, hint):use>")
def without_a_photo(use: str) -> str:
    return render_template("start.html", use=use)


@blueprint.post("/<any(score, hint):use>")
@limits.takes_a_photo
def photo(use: str) -> Response:
    """In place of a photo, the address may name a subject to tap in `by_hand`."""
    if "by_hand" in request.args:
        subject = protocol.subjects()[forms.choice("by_hand", protocol.subjects())]
        if subject.name != pages_for(subject.game).own_subject:
            return forms.go(own_games.start(part_for(subject.game), Use(use)).url("city_play.drop"))
        view = own_games.start(part_for(subject.game), Use(use), *own_games.by_hand(Use(use)))
        return forms.go(view.url("editor.show", 0))
    picture = uploads.receive(Use(use))
    part = part_showing(picture)
    assert part
    return forms.go(own_games.place_photo(part, picture, uploads.is_example()).url())
