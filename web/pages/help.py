"""The Help sheet: how a game scores, and what the marks on its boards mean."""

from flask import Blueprint, abort, render_template

from web import protocol

blueprint = Blueprint("help", __name__)


@blueprint.get("/help/<game>")
def show(game: str) -> str:
    pages = protocol.games().get(game) or abort(404)
    return render_template(f"{game}/help.html", **pages.help())
