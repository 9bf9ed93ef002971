"""Builds the Flask application, and turns errors into pages."""

import errno
import pkgutil
import secrets
from collections.abc import Iterator, Sequence
from importlib import import_module

from flask import Blueprint, Flask, Response, current_app, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import ChoiceLoader, PackageLoader, PrefixLoader
from werkzeug.exceptions import HTTPException

import web
from calibration.database import Damaged
from device.box import upkeep
from scoring import stand_ins
from scoring.errors import Phrase, StorageError, TablescoreError
from scoring.games import NAMES
from table.errors import NoSuchGame, Stale
from table.worker import Busy
from vision import photo
from web import forms, guard, language, limits, memory, protocol
from web.repeats import AnswersRepeats
from web.services import Services, services


class Migrating(TablescoreError):
    """The games are of an older format, and cannot be shown until that is changed."""


_STATUS = {
    guard.Foreign: 403,
    NoSuchGame: 404,
    Stale: 409,
    limits.TooLarge: 413,
    StorageError: 503,
    Busy: 503,
    Migrating: 503,
}
_HTTP_PHRASES = {
    404: Phrase("There is no such page."),
    413: Phrase("That form is too large."),
    500: Phrase("Something went wrong. The server's log says what."),
}
_RETRY_SECONDS = 2
_MIGRATION_PATIENCE_SECONDS = 5


def _refuse(phrase: Phrase, for_programs: str, status: int, passing: bool = False) -> ResponseReturnValue:
    """A `passing` refusal says when to ask again, and the script then does so with a photo."""
    headers = {"Retry-After": str(_RETRY_SECONDS), "Refresh": str(_RETRY_SECONDS)} if passing else {}
    if request.path.startswith("/api/"):
        return jsonify(error=for_programs), status, headers
    return render_template("error.html", message=phrase), status, headers


def _on_our_error(error: TablescoreError) -> ResponseReturnValue:
    status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 400)
    return _refuse(error.phrase, str(error), status, passing=isinstance(error, Busy | Migrating))


def _on_damage(error: Damaged) -> ResponseReturnValue:
    """Once the file is mended, the request is tried again."""
    if not services().upkeep.mend(error):
        return _on_our_error(error)
    if request.content_length:
        request.environ["wsgi.input"].seek(0)
    return Response.from_app(current_app, request.environ)


def _wait_for_the_games() -> None:
    """A program can wait for as long as it takes. A person is told why."""
    if request.blueprint in ("api", "assets", "phone_camera"):
        return
    if not services().upkeep.games_are_open.wait(_MIGRATION_PATIENCE_SECONDS):
        raise Migrating("The stored games are being brought up to date. This happens once, and may take some minutes.")


def _on_http_error(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    cause = getattr(error, "original_exception", None)
    phrase = _HTTP_PHRASES.get(status, Phrase("The server cannot take that request."))
    if isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        phrase = Phrase("The server's disk is full, so it cannot take the file.")
        status = 507
    return _refuse(phrase, phrase, status)


def _blueprints() -> Iterator[Blueprint]:
    """The `blueprint` of every module in this package that has one."""
    for module in pkgutil.walk_packages(web.__path__, "web."):
        if blueprint := getattr(import_module(module.name), "blueprint", None):
            yield blueprint


def _set_up_templates(app: Flask) -> None:
    """A game's templates are named after its folder, as `<game>/score.html`."""
    of_games = PrefixLoader({name: PackageLoader(f"web.{name}") for name in NAMES})
    app.jinja_env.loader = ChoiceLoader([PackageLoader("web"), of_games])
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters["place"] = forms.place_text
    app.jinja_env.globals.update(
        games=protocol.games(),
        subjects=protocol.subjects(),
        stand_in_needs=stand_ins.NEEDS,
        new_key=forms.new_key,
        has_lost_data=lambda: upkeep.has_lost_data(services().home),
        most_photo_bytes=photo.MOST_BYTES,
        photo_too_large=photo.too_many_bytes().phrase,
        photo_is_kept=Phrase("The photo has not arrived yet. Stay on this page, and it is sent again by itself."),
    )


def create_app(its_services: Services, allowed_hosts: Sequence[str] = ()) -> Flask:
    """`allowed_hosts` are names to answer to, besides this machine's own and any IP address."""
    app = Flask(__name__)
    app.config.update(
        # The session holds only notices and an entered PIN, so a restart may forget it.
        SECRET_KEY=secrets.token_bytes(32),
        SESSION_COOKIE_NAME="tablescore",
        SESSION_COOKIE_SAMESITE="Lax",
    )
    app.extensions["tablescore"] = its_services
    _set_up_templates(app)
    guard.install(app, allowed_hosts)
    limits.install(app)
    language.install(app)
    memory.install(app)
    app.before_request(_wait_for_the_games)
    for blueprint in _blueprints():
        app.register_blueprint(blueprint)
    app.register_error_handler(TablescoreError, _on_our_error)
    app.register_error_handler(Damaged, _on_damage)
    app.register_error_handler(HTTPException, _on_http_error)
    app.wsgi_app = AnswersRepeats(app.wsgi_app)  # type: ignore[method-assign]  # as Flask advises
    return app
