"""A photo of the album, squared up as if seen from straight above. `parts/photo.html` shows it with its reading."""

import numpy as np
from flask import Blueprint, Response, request, url_for

from scoring.fields import Place
from vision import photo
from vision.lattice import Lattice, cut, outline
from web import forms
from web.services import services

Matrix = list[list[float]]  # a lattice's, as it is stored
_MARGIN = 0.35  # in places: enough of the neighbours to see that nothing was left out
_PIXELS_A_PLACE = 160
_MOST_PIXELS = 640  # of the longer side, which keeps a page with its photo under 150 KB
_QUALITY = 70
_MOST_PLACES = 40  # along one side
_FARTHEST_PIXEL = 100_000
blueprint = Blueprint("squared", __name__)


@blueprint.app_template_global("squared_url")
def url(name: str, lattice: Lattice | Matrix, shape: tuple[int, int], first: Place = (0, 0), turn: int = 0) -> str:
    """The address of `shape` rows and columns of the album's photo `name`, from the place `first` onward.

    `first` is (-1, -1) to take in the tiles round the edge, or any place with a shape of (1, 1) for a close-up of it.
    `turn` is in quarter turns clockwise, as a Board's is.
    """
    grid = lattice if isinstance(lattice, Lattice) else Lattice(np.array(lattice))
    corners = np.roll(grid.pixels(outline(shape) + first[::-1]), turn, axis=0)
    rows, columns = shape[::-1] if turn % 2 else shape
    return url_for(
        "squared.show", name=name, rows=rows, columns=columns, xy=corners.round().astype(int).ravel().tolist()
    )


@blueprint.get("/squared/<name>.jpg")
def show(name: str) -> Response:
    rows, columns = (forms.number(side, 1, _MOST_PLACES) for side in ("rows", "columns"))
    xy = request.args.getlist("xy", int)
    if not rows or not columns or len(xy) != 8 or max(map(abs, xy)) > _FARTHEST_PIXEL:
        raise forms.malformed()
    lattice = Lattice.from_corners(np.reshape(xy, (4, 2)), (rows, columns))
    centre = (np.array([(columns, rows)]) - 1) / 2
    span = np.array((columns, rows)) + 2 * _MARGIN
    width, height = (span * min(_PIXELS_A_PLACE, _MOST_PIXELS / span.max())).astype(int).tolist()

    def squared_up() -> bytes:
        [picture] = cut(services().album.picture(name), lattice, centre, span, (width, height), grey_beyond=True)
        return photo.encode(picture, _QUALITY)

    # A name is never given to another photo, so a phone need not fetch it again after every tap.
    headers = {"Cache-Control": "private, max-age=3600"}
    return Response(services().worker.run(squared_up), mimetype="image/jpeg", headers=headers)
