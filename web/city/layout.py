"""Your copy: painting a side of the board as it is really printed."""

from dataclasses import dataclass, replace

from flask import Blueprint, Response, render_template, url_for

from scoring.city.board import CELLS, City, Layout
from scoring.city.notation import layout_json, parse_layout
from scoring.city.pieces import SIDES
from scoring.city.settings import CitySettings
from web import forms, memory, pin
from web.boards import Board, Cell
from web.city import drawing
from web.pages import settings
from web.services import services

_BRUSHES = {
    "concrete": drawing.Ground("1", True, False),
    "beach": drawing.Ground("1", False, True),
    **{zone: drawing.Ground(zone, False, False) for zone in "123"},
}
blueprint = Blueprint("layout", __name__, url_prefix=f"/settings/layout/<any({', '.join(SIDES)}):side>")
blueprint.before_request(pin.guard)


@dataclass(frozen=True)
class Painting:
    """Nothing counts until it is saved, so a stray tap cannot pass a stand-in off as the real thing."""

    masks: dict[str, list[str]] | None = None
    brush: str = "concrete"


def _painting(side: str) -> tuple[Painting, Layout]:
    painting = memory.recall(f"painting {side}", Painting)
    stored = services().profile.settings(CitySettings).layouts[side]
    return painting, parse_layout(painting.masks) if painting.masks else stored


@blueprint.get("")
def show(side: str) -> str:
    painting, layout = _painting(side)
    return render_template(
        "city/layout.html",
        side=side,
        painting=painting,
        board=drawing.of_city(City(side=side, layout=layout), edge=False).offer("at", CELLS),
        brushes={name: Board("city", "city", {(0, 0): Cell(ground=ground)}) for name, ground in _BRUSHES.items()},
        back=settings.back_url(),
    )


@blueprint.post("")
def paint(side: str) -> Response:
    """Takes up a brush, or paints a cell with it. Concrete and beach go on and off."""
    painting, layout = _painting(side)
    brush = forms.choice("brush", _BRUSHES, painting.brush)
    if (at := forms.place("at")) and at in CELLS:
        (row, column), masks = at, layout_json(layout)
        mask = masks["zones" if brush.isdigit() else brush]
        letter = brush if brush.isdigit() else {"x": ".", ".": "x"}[mask[row][column]]
        mask[row] = mask[row][:column] + letter + mask[row][column + 1 :]
        painting = replace(painting, masks=masks)
    memory.keep(f"painting {side}", replace(painting, brush=brush))
    return forms.go(url_for(".show", side=side, back=forms.last("back") or None))


@blueprint.post("/save")
def save(side: str) -> Response:
    layout = None if forms.last("reset") else replace(_painting(side)[1], stand_in=False)
    services().profile.change_settings(CitySettings, lambda old: old.with_layout(side, layout))
    memory.keep(f"painting {side}", Painting())
    return settings.saved()
