"""Who may do what. The PIN guards what cannot be undone, and the settings too if the owner locks them."""

import hmac
import threading
import time
from collections import deque
from contextlib import suppress

from flask import Blueprint, current_app, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.security import check_password_hash, generate_password_hash

from calibration import owner
from scoring.errors import BadInput, Phrase, StorageError, TablescoreError
from web import forms, language
from web.services import services

TRIES_A_MINUTE = 5
UNLOCKED_SECONDS = 15 * 60
_HASH = "pbkdf2:sha256:100000"
_ONE_TRY_AT_A_TIME = threading.Lock()
blueprint = Blueprint("pin", __name__)


class Locked(TablescoreError):
    """The application answers it with the page that asks for the PIN."""

    def __init__(self) -> None:
        super().__init__("Enter the PIN")


def _chosen_hash() -> str | None:
    """None, too, while the profile cannot be read: the set-up PIN then guards the restore that mends it."""
    with suppress(StorageError):
        return services().profile.pin_hash()
    return None


def _fingerprint() -> str:
    """Tells one PIN from the next without giving it away in a cookie."""
    secret = _chosen_hash() or owner.setup_pin(services().home)
    return hmac.new(current_app.config["SECRET_KEY"], secret.encode(), "sha256").hexdigest()


def trust_this_phone() -> None:
    """Counts it as the owner's for a while, or until the PIN changes."""
    session["unlocked"] = [_fingerprint(), time.monotonic() + UNLOCKED_SECONDS]


def _is_owner() -> bool:
    fingerprint, until = session.get("unlocked", ("", 0))
    return time.monotonic() < until and fingerprint == _fingerprint()


def require_owner() -> None:
    """For what cannot be undone, or gives away a secret. Raises Locked unless this phone has entered the PIN."""
    if not _is_owner():
        raise Locked()


def locked() -> bool:
    """Whether the settings are closed to this phone."""
    return not _is_owner() and owner.locks_settings(services().profile)


def guard() -> None:
    """For the settings, in a view or as a blueprint's `before_request`. Raises Locked."""
    if locked():
        raise Locked()


@blueprint.app_errorhandler(Locked)
def _ask(_: Locked) -> ResponseReturnValue:
    return prompt(), 403


def prompt() -> str:
    """The page that stands in for a locked one."""
    onward = language.here() if request.method == "GET" else "/"
    return render_template("unlock.html", onward=onward, chosen=bool(_chosen_hash()))


def _is_the_pin(typed: str) -> bool:
    if chosen := _chosen_hash():
        return check_password_hash(chosen, typed)
    return hmac.compare_digest(owner.setup_pin(services().home), typed)


@blueprint.post("/unlock")
def unlock() -> ResponseReturnValue:
    """The script sends no `back`, as it repeats for itself the request that was refused."""
    failures = current_app.extensions.setdefault("wrong_pins", deque(maxlen=TRIES_A_MINUTE))
    with _ONE_TRY_AT_A_TIME:
        if len(failures) == TRIES_A_MINUTE and time.monotonic() - failures[0] < 60:
            raise BadInput("Too many wrong PINs. Wait a minute.")
        if not _is_the_pin(owner.parse_pin(forms.last("pin"))):
            failures.append(time.monotonic())
            raise BadInput("That is not the PIN.")
    trust_this_phone()
    return forms.go(forms.local_url("back")) if forms.last("back") else ("", 204)


@blueprint.get("/settings/pin")
def show() -> str:
    require_owner()
    return render_template("pin.html", locks_settings=owner.locks_settings(services().profile))


@blueprint.post("/settings/pin")
def change() -> ResponseReturnValue:
    require_owner()
    profile = services().profile
    chosen = owner.parse_pin(forms.last("pin"))
    if chosen != owner.parse_pin(forms.last("again")):
        raise BadInput("The two PINs differ. Type the same one twice.")
    owner.lock_settings(profile, owner.locks_settings(profile))  # or the new PIN would count as a wish to lock them
    profile.save_pin_hash(generate_password_hash(chosen, _HASH))
    trust_this_phone()
    return forms.go(url_for(".show"), Phrase("The PIN is changed."))


@blueprint.post("/settings/pin/scope")
def set_scope() -> ResponseReturnValue:
    require_owner()
    owner.lock_settings(services().profile, forms.choice("settings", ("open", "locked")) == "locked")
    return forms.go(url_for(".show"))
