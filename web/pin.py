"""The optional PIN that guards settings, calibration and deletion."""

import re
import threading
import time
from collections import deque

from flask import Blueprint, current_app, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.security import check_password_hash, generate_password_hash

from scoring import fields
from scoring.errors import BadInput, Phrase, TablescoreError
from web import forms, language
from web.services import services

TRIES_A_MINUTE = 5
UNLOCKED_SECONDS = 15 * 60
_HASH = "pbkdf2:sha256:100000"
_ONE_TRY_AT_A_TIME = threading.Lock()
blueprint = Blueprint("pin", __name__)


class Locked(TablescoreError):
    def __init__(self) -> None:
        super().__init__("That needs the PIN. Enter it on the Settings page.")


def _salt(pin_hash: str) -> str:
    """Tells one PIN from the next without putting its hash in a cookie."""
    return pin_hash.split("$")[-2]


def _unlock(pin_hash: str) -> None:
    session["unlocked"] = [_salt(pin_hash), time.monotonic() + UNLOCKED_SECONDS]


def locked() -> bool:
    """Whether there is a PIN that this phone has not entered lately."""
    pin_hash = services().profile.pin_hash()
    salt, until = session.get("unlocked", ("", 0))
    return pin_hash is not None and (salt != _salt(pin_hash) or time.monotonic() > until)


def require() -> None:
    """Raises Locked."""
    if locked():
        raise Locked()


def prompt() -> str:
    """The page that stands in for a locked one."""
    return render_template("unlock.html", onward=language.here())


def guard() -> str | None:
    """A blueprint's `before_request`: while locked, its pages ask for the PIN and its forms are refused."""
    if request.method == "POST":
        require()
    return prompt() if locked() else None


def _typed() -> str:
    return fields.text(request.form.get("pin", "")[: fields.LONGEST_TEXT], "PIN").replace(" ", "")


@blueprint.post("/unlock")
def unlock() -> ResponseReturnValue:
    failures = current_app.extensions.setdefault("wrong_pins", deque(maxlen=TRIES_A_MINUTE))
    with _ONE_TRY_AT_A_TIME:
        if len(failures) == TRIES_A_MINUTE and time.monotonic() - failures[0] < 60:
            raise BadInput("Too many wrong PINs. Wait a minute.")
        if pin_hash := services().profile.pin_hash():
            if not check_password_hash(pin_hash, _typed()):
                failures.append(time.monotonic())
                raise BadInput("That is not the PIN.")
            _unlock(pin_hash)
    return forms.go(forms.local_url("back", url_for("settings.show")))


@blueprint.post("/settings/pin")
def change() -> ResponseReturnValue:
    require()
    if "remove" in request.form:
        services().profile.save_pin_hash(None)
        return forms.go(url_for("settings.show"), Phrase("The PIN is gone."))
    if not re.fullmatch("[0-9]{4,12}", _typed()):
        raise BadInput("A PIN is 4 to 12 digits.")
    services().profile.save_pin_hash(pin_hash := generate_password_hash(_typed(), _HASH))
    _unlock(pin_hash)
    return forms.go(url_for("settings.show"), Phrase("The PIN is set."))
