"""Saving the owner's copy as one file, and taking another owner's in."""

import hashlib
import io
from collections import Counter
from pathlib import Path

from flask import Blueprint, Response, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from calibration import durable
from scoring.errors import BadInput, Phrase
from table import copy_file
from web import forms, limits, pin
from web.copy import check, parts
from web.copy.protocol import copies
from web.services import services

blueprint = Blueprint("sharing", __name__, url_prefix="/settings/copy-file")
blueprint.before_request(pin.guard)


def _offered_path() -> Path:
    """Where the latest upload waits while its owner looks at what it would change."""
    return services().home / "offered-copy.json"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _offered() -> copy_file.Copy | None:
    """What the file that the request names would change; None if it has been imported, or another has come since."""
    try:
        data = _offered_path().read_bytes()
    except FileNotFoundError:
        return None
    return copy_file.news(services().profile, copy_file.parse(data)) if _digest(data) == forms.last("of") else None


@blueprint.get("")
def show() -> str:
    return render_template("copy/file.html", most_bytes=copy_file.MOST_BYTES, too_large=copy_file.too_large().phrase)


@blueprint.get("/export")
def export() -> ResponseReturnValue:
    data = io.BytesIO(services().worker.run(copy_file.export, services().profile))
    return send_file(data, "application/json", as_attachment=True, download_name=copy_file.NAME)


@blueprint.post("")
@limits.takes_up_to(copy_file.MOST_BYTES + limits.MOST_FORM_BYTES)
def upload() -> Response:
    if not request.files.get("file"):
        raise BadInput("Choose a copy file first.")

    def keep() -> str:
        data = request.files["file"].read()
        copy_file.parse(data)
        durable.make_folder(services().home)
        durable.write(_offered_path(), data)
        return _digest(data)

    return forms.go(url_for(".preview", of=services().worker.run(keep)))


@blueprint.get("/preview")
def preview() -> ResponseReturnValue:
    if (news := services().worker.run(_offered)) is None:
        return forms.go(url_for(".show"))
    listed = [(game, part) for game, copy in copies().items() for part in copy.parts if part.path in news.settings]
    return render_template(
        "copy/preview.html",
        parts=[(game, part, news.settings[part.path], parts.entered(part.path) is not None) for game, part in listed],
        lessons=Counter(lesson.subject for lesson in news.lessons),
    )


@blueprint.post("/import")
def take_in() -> Response:
    def take() -> int | None:
        if not (news := _offered()):
            return None
        change = copy_file.take_in(services().profile, news)
        _offered_path().unlink()
        return change

    if not (change := services().worker.run(take)):
        raise BadInput("That file is no longer waiting to be imported. Choose it again.")
    parts.tell_with_undo(Phrase("The copy file is imported."), change, url_for("settings.copy"))
    return check.start_afresh()
