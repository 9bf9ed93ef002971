"""Kept photos: whole, squared up or one place enlarged; marking corners by hand; and the bug report."""

import io

import numpy as np
from flask import Blueprint, Response, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from scoring.errors import BadInput
from vision import photo
from vision.lattice import cut
from web import forms, language, protocol, sightings, uploads
from web.services import services
from web.sightings import Sighting

_WHOLE_PIXELS, _CROP_PIXELS, _QUALITY = 1200, 320, 80
_CROP_SPAN = 1.7  # in places: enough of the neighbours to see which one is meant
_MARGIN = 1.4  # in places round a grid: enough to show the tiles that lie against its edge
_FIRST_CORNERS = ((0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8))
blueprint = Blueprint("photos", __name__, url_prefix="/photos")


def _jpeg(data: bytes) -> Response:
    return Response(data, mimetype="image/jpeg")


def _with_a_photo(slot: str) -> Sighting:
    sighting = sightings.recall(slot)
    if not sighting.lattice:
        raise BadInput("That photo is no longer kept. Take it again.")
    return sighting


def _bounds(sighting: Sighting) -> tuple[np.ndarray, np.ndarray]:
    """The grid's north-west and south-east corners, as (column, row)."""
    places = np.array(sighting.places if sighting.pages.size else [*sighting.read] or [(0, 0)])[:, ::-1]
    return places.min(axis=0) - 0.5, places.max(axis=0) + 0.5


def _cut(sighting: Sighting, centre: np.ndarray, span: np.ndarray, longest_side: int) -> Response:
    def squared_up() -> bytes:
        width, height = (span * longest_side / span.max()).astype(int).tolist()
        picture = services().album.picture(sighting.photo)
        return photo.encode(cut(picture, sighting.grid(), centre[None], span, (width, height), True)[0], _QUALITY)

    return _jpeg(services().worker.run(squared_up))


@blueprint.get("/<name>.jpg")
def whole(name: str) -> Response:
    return _jpeg(services().worker.run(lambda: photo.encode(services().album.picture(name), _QUALITY, _WHOLE_PIXELS)))


@blueprint.get("/of/<slot>/place.jpg")
def place(slot: str) -> Response:
    """The place `at`, or the places from there `to` another."""
    first = forms.as_place(forms.last("at"))
    ends = np.array([first, forms.place("to") or first], float)[:, ::-1]
    return _cut(
        _with_a_photo(slot), ends.mean(axis=0), np.full(2, np.ptp(ends, axis=0).max() + _CROP_SPAN), _CROP_PIXELS
    )


@blueprint.get("/of/<slot>/flat.jpg")
def flat(slot: str) -> Response:
    """As if seen from straight above, with north at the top."""
    sighting = _with_a_photo(slot)
    low, high = _bounds(sighting)
    return _cut(sighting, (low + high) / 2, high - low + 2 * _MARGIN, _WHOLE_PIXELS)


@blueprint.get("/of/<slot>")
def show(slot: str) -> str:
    """The photo, large, with what can be done about a misreading. `retake` is where a new photo of it would be sent."""
    sighting = _with_a_photo(slot)
    back, retake = forms.local_url("back"), forms.local_url("retake", sighting.retake)
    return render_template("photo.html", slot=slot, sighting=sighting, back=back, retake=retake)


@blueprint.get("/of/<slot>/report")
def report(slot: str) -> ResponseReturnValue:
    sighting = _with_a_photo(slot)
    archive = services().worker.run(services().album.report, sighting.photo, sighting.subject, sighting.rows)
    return send_file(io.BytesIO(archive), "application/zip", as_attachment=True, download_name="misread.zip")


@blueprint.app_errorhandler(uploads.NothingRead)
def offer_corners(error: uploads.NothingRead) -> Response:
    """The corners page posts to the same address as the photo did."""
    url = url_for("photos.corners", photo=error.photo, to=language.here(), subjects=" ".join(error.subjects))
    return forms.go(url, error.phrase)


@blueprint.get("/corners")
def corners() -> str:
    """Given a `slot`, the handles start on the grid that was found."""
    known = protocol.subjects()
    offered = [known[name] for name in forms.last("subjects").split() if name in known] or list(known.values())
    name, handles, shape, chosen = forms.last("photo"), np.array(_FIRST_CORNERS), ("", ""), None
    if slot := forms.last("slot"):
        sighting = _with_a_photo(slot)
        name, chosen = sighting.photo, sighting.subject
        handles, shape = services().worker.run(_found_grid, sighting)
    services().album.jpeg(name)  # says so now if the photo has gone
    return render_template(
        "corners.html",
        photo=name,
        to=forms.local_url("to", url_for("front.score")),
        offered=offered,
        chosen=chosen,
        handles=handles.tolist(),
        shape=shape,
        most=uploads.MOST_MARKED,
    )


def _found_grid(sighting: Sighting) -> tuple[np.ndarray, tuple[str, str]]:
    """Its corners as shares of the picture, clockwise from the top left, and its rows and columns seen that way."""
    (left, top), (right, bottom) = _bounds(sighting)
    pixels = sighting.grid().pixels(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]))
    shares = np.clip(pixels / services().album.picture(sighting.photo).shape[1::-1], 0, 1)
    quarters = int(shares.sum(axis=1).argmin())
    rows, columns = f"{bottom - top:.0f}", f"{right - left:.0f}"
    return np.roll(shares, -quarters, axis=0), (columns, rows) if quarters % 2 else (rows, columns)
