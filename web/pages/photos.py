"""From an uploaded photo to a draft, or straight to a move when there is no doubt."""

import io
from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np
from flask import Blueprint, Response, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from calibration.plan import NORTHS
from scoring import fields
from scoring.errors import BadInput, IllegalMove, Phrase
from simulator.demo import example_picture
from table import inference
from table.album import Snapshot
from vision import overlay, photo
from vision.errors import Unreadable
from vision.models import SIDE
from vision.reader import Marked
from vision.reading import Reading
from web import errands, forms, viewer
from web.draft import Draft
from web.services import services

MOST_MARKED = 12  # rows or columns of a pier whose corners are dragged
_SHOWN_PIXELS = 900
blueprint = Blueprint("photos", __name__, url_prefix="/photos")


def _without_asking(draft: Draft, reading: Reading) -> bool:
    """Records a drop or a move that the photo shows beyond doubt."""
    if draft.purpose == "drop" and not reading.unsure and " " not in draft.basis:
        with suppress(BadInput):
            errands.record(draft)
            return True
    if draft.purpose == "move":
        game = errands.game_of(draft)
        current = errands.begin(game, "move", draft.seat).basis == draft.basis
        if current and (actions := inference.actions_seen(game.state, draft.seat, reading)):
            with suppress(IllegalMove):
                services().games.act(game.id, *actions)
                return True
    return False


def read_into(
    draft: Draft,
    picture: np.ndarray,
    north: str | None = None,
    marked: Marked | None = None,
    teaches: bool = True,
    ask: bool = False,
) -> Response:
    """Reads a picture, keeps it in the album, and leads on to whatever the draft needs next."""
    try:
        reading = services().reader.read(picture, draft.kind or None, north, marked)
        if not north and not reading.goals and (turn := viewer.turn(draft.game)):
            reading = services().reader.read(picture, draft.kind, NORTHS[turn], marked)
    except Unreadable as error:
        if marked:
            raise
        name = services().album.add(picture, Snapshot(teaches=teaches))
        return forms.go(replace(draft, photo=name).url("photos.corners"), error.phrase)
    snapshot = Snapshot.of(reading, bool(marked), teaches)
    purpose = "fit" if (reading.subject, draft.purpose) == ("shake", "score") else draft.purpose
    draft = replace(draft, kind=reading.subject, purpose=purpose).showing(
        services().album.add(picture, snapshot), snapshot
    )
    if not draft.game:
        return forms.go(draft.url())
    if ask or not _without_asking(draft, reading):
        return forms.go(errands.with_differences(draft).url())
    now = errands.begin(errands.game_of(draft), draft.purpose, draft.seat)
    forms.tell(Phrase("Read from the photo."), replace(draft, basis=now.basis).url())
    return forms.go(url_for("game.show", game_id=draft.game))


@blueprint.post("")
def upload() -> Response:
    draft, sent = Draft.sent(any_kind=True), [file for file in request.files.getlist("file") if file.filename]
    if not sent:
        raise BadInput("Choose a photo first.")
    with services().darkroom:
        return read_into(draft, photo.decode(sent[0].read()))


@blueprint.post("/example")
def example() -> Response:
    draft = Draft.sent()
    with services().darkroom:
        return read_into(draft, example_picture(draft.kind, Random()), teaches=False)


@blueprint.get("/corners")
def corners() -> str:
    draft = Draft.sent(any_kind=True)
    services().album.snapshot(draft.photo)
    return render_template("corners.html", draft=draft, most=MOST_MARKED)


@blueprint.post("/corners")
def read_marked() -> Response:
    draft, album = Draft.sent(), services().album
    side = SIDE.get(draft.kind, 3)
    shape = forms.number("height", 1, MOST_MARKED) or side, forms.number("width", 1, MOST_MARKED) or side
    shares = np.array(fields.listed(forms.share_pairs("corner", 4), "corner", 4, 4))
    with services().darkroom:
        picture = album.picture(draft.photo)
        marked = Marked(shares * picture.shape[1::-1], shape)
        return read_into(draft, picture, marked=marked, teaches=album.snapshot(draft.photo).teaches, ask=True)


@blueprint.post("/turn")
def turn() -> Response:
    """Reads the same photo with north a quarter turn further round."""
    draft, album = Draft.sent(), services().album
    snapshot = album.snapshot(draft.photo)
    north = NORTHS[(NORTHS.index(snapshot.north) + 1) % 4]
    with services().darkroom:
        return read_into(draft, album.picture(draft.photo), north, snapshot.marks(), snapshot.teaches, ask=True)


@blueprint.get("/<name>.jpg")
def show(name: str) -> Response:
    """With `flat`, only the grid, squared up and turned as the board is."""
    picture, snapshot = services().album.picture(name), services().album.snapshot(name)
    if (quarters := forms.number("flat", 0, 3)) is not None and snapshot.rows:
        picture = np.rot90(overlay.squared_up(picture, np.array(snapshot.corners), snapshot.shape), -quarters).copy()
    headers = {"Cache-Control": "private, max-age=86400"}
    return Response(photo.encode(picture, 80, _SHOWN_PIXELS), mimetype="image/jpeg", headers=headers)


@blueprint.get("/report")
def report() -> ResponseReturnValue:
    draft = Draft.sent()
    archive = services().album.report(draft.photo, draft.kind, draft.position()["rows"])
    return send_file(io.BytesIO(archive), "application/zip", as_attachment=True, download_name="misread.zip")
