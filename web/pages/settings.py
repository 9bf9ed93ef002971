"""Settings, and Your copy: the list of what the owner's own boxes can tell the app."""

from flask import Blueprint, Response, render_template, url_for

from calibration import checks
from scoring.errors import Phrase
from web import forms, pin, protocol
from web.services import services

blueprint = Blueprint("settings", __name__, url_prefix="/settings")
blueprint.before_request(pin.guard)


@blueprint.get("")
def show() -> str:
    return render_template("settings.html")


@blueprint.get("/copy")
def copy() -> str:
    """Its main button leads to each stand-in in turn, and then to the lessons."""
    games = protocol.games().values()
    left = [game.stand_in_urls[name] for game in games for name in game.stand_ins() if name in game.stand_in_urls]
    return render_template(
        "copy.html",
        back=forms.local_url("back", url_for(".show")),
        left=left,
        **{name: value for game in games for name, value in game.copy().items()},
    )


@blueprint.app_template_global()
def copy_is_checked() -> bool:
    """The front page offers Check my copy until it is."""
    return checks.are_done(services().profile)


def back_url() -> str:
    """Where a page of Your copy leads once it is saved or left: the page that sent the player there."""
    return forms.local_url("back", url_for("settings.copy"))


def saved() -> Response:
    """The way on from a page of Your copy."""
    return forms.go(back_url(), Phrase("Saved. Games already started keep their own settings."))
