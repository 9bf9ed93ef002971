"""A whole photo of the album, and marking the corners of a grid that was not found in it."""

from flask import Blueprint, Response, render_template, request, url_for

from vision import photo
from web import forms, language, protocol, uploads
from web.services import services

_WHOLE_PIXELS = 1200
_QUALITY = 80
_FIRST_CORNERS = ((0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8))
blueprint = Blueprint("photos", __name__, url_prefix="/photos")


@blueprint.get("/<name>.jpg")
def whole(name: str) -> Response:
    jpeg = services().worker.run(lambda: photo.encode(services().album.picture(name), _QUALITY, _WHOLE_PIXELS))
    return Response(jpeg, mimetype="image/jpeg")


@blueprint.app_errorhandler(uploads.NothingRead)
def offer_corners(error: uploads.NothingRead) -> Response:
    """The corners page posts to the same address as the photo did."""
    forms.warn(error.phrase)
    game_id = (request.view_args or {}).get("game_id")
    back = url_for("game.show", game_id=game_id) if game_id else None
    return forms.go(url_for("photos.corners", photo=error.photo, to=language.here(), back=back))


@blueprint.get("/corners")
def corners() -> str:
    name = forms.last("photo")
    back = forms.local_url("back")
    services().album.jpeg(name)  # says so now if the photo has gone
    return render_template(
        "corners.html",
        photo=name,
        to=forms.local_url("to", url_for("front.photo", use="score")),
        back=back,
        offered=list(protocol.subjects().values()),
        by_hand=back == "/",
        handles=_FIRST_CORNERS,
        shape=("", ""),
        most=uploads.MOST_MARKED,
    )
