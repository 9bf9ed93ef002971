"""The front page, and the two camera buttons that take a photo of anything: Score and Hint."""

from dataclasses import dataclass, replace

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from web import forms, limits, memory, protocol, uploads
from web.sightings import Sighting

blueprint = Blueprint("front", __name__)


@dataclass(frozen=True)
class Latest:
    """The game of this phone's last score, and of its last hint."""

    score: str = ""
    hint: str = ""


def note_latest(**games: str) -> None:
    """So that the front page can lead back to a `score` or a `hint`."""
    memory.keep("latest", replace(memory.recall("latest", Latest), **games))


@blueprint.get("/")
def home() -> str:
    return render_template("home.html", latest=memory.recall("latest", Latest))


@blueprint.get("/<any(score, hint):use>")
def resume(use: str) -> ResponseReturnValue:
    """The last score or hint; or, if there is none or a `new` one is wanted, the ways to start."""
    game = getattr(memory.recall("latest", Latest), use)
    if game and not forms.last("new"):
        return forms.go(f"/{use}/{game}")
    return render_template("start.html", use=use)


@blueprint.get("/fits")
def fits() -> Response:
    return forms.go(url_for(".resume", use="hint"))


def _photographed() -> tuple[protocol.GamePages, list[Sighting]]:
    """The game of the first thing that was read, and everything of that game."""
    retake = url_for(request.endpoint or "", retake=1)
    found = [replace(sighting, learns=True, retake=retake) for sighting in uploads.receive().sightings]
    game = next(sighting.pages.game for sighting in found if not sighting.unreadable)
    return protocol.games()[game], [sighting for sighting in found if sighting.pages.game == game]


@blueprint.post("/score")
@limits.takes_a_photo
def score() -> Response:
    game, found = _photographed()
    return forms.go(game.score(found))


@blueprint.post("/hint")
@limits.takes_a_photo
def hint() -> Response:
    game, found = _photographed()
    return forms.go(game.hint(found))
