"""Settings, and Your copy: the list of what the owner's own boxes can tell the app."""

from flask import Blueprint, render_template

from calibration import checks
from web import pin
from web.copy import parts
from web.services import services

blueprint = Blueprint("settings", __name__, url_prefix="/settings")
blueprint.before_request(pin.guard)


@blueprint.get("")
def show() -> str:
    return render_template("settings.html")


@blueprint.get("/copy")
def copy() -> str:
    return render_template("copy/overview.html", **parts.overview())


@blueprint.app_template_global()
def copy_is_checked() -> bool:
    """The front page offers Check my copy until it is."""
    return checks.are_done(services().profile)
