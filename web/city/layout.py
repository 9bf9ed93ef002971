"""Your copy: painting a side of the board as it is really printed."""

from dataclasses import dataclass, replace

from flask import Blueprint, Response, render_template, url_for

from scoring.city.board import BARE, CELLS, SHIPPED_LAYOUTS, City, Layout
from scoring.city.notation import layout_json, parse_layout
from scoring.city.pieces import SIDES
from scoring.errors import BadInput
from web import forms, memory, pin
from web.boards import Board, Cell
from web.city import drawing
from web.copy import parts

_BRUSHES = {
    "concrete": drawing.Ground("1", True, False),
    "beach": drawing.Ground("1", False, True),
    **{zone: drawing.Ground(zone, False, False) for zone in "123"},
}
blueprint = Blueprint("layout", __name__, url_prefix=f"/settings/layout/<any({', '.join(SIDES)}):side>")
blueprint.before_request(pin.guard)


@dataclass(frozen=True)
class Painting:
    """Nothing counts until it is saved."""

    masks: dict[str, list[str]] | None = None
    brush: str = "concrete"


def path(side: str) -> str:
    return f"settings.layouts.{side}"


def _painting(side: str) -> tuple[Painting, Layout]:
    """A side that we made up starts unpainted, so that one tap cannot pass it off as the owner's."""
    painting = memory.recall(f"painting {side}", Painting)
    if masks := painting.masks or parts.entered(path(side)):
        return painting, parse_layout(masks)
    shipped = SHIPPED_LAYOUTS[side]
    return painting, Layout(shipped.zones, BARE, BARE) if shipped.stand_in else shipped


@blueprint.app_template_global()
def layout_board(side: str, masks: object) -> Board:
    return drawing.of_city(City(side=side, layout=parse_layout(masks)), edge=False)


@blueprint.get("")
def show(side: str) -> str:
    painting, layout = _painting(side)
    return render_template(
        "city/layout.html",
        side=side,
        painting=painting,
        board=layout_board(side, layout_json(layout)).offer("at", CELLS),
        brushes={name: Board("city", "city", {(0, 0): Cell(ground=ground)}) for name, ground in _BRUSHES.items()},
    )


def _save(side: str, layout: Layout) -> Response:
    if layout.concrete == BARE:
        raise BadInput("No cell is concrete yet. Take that brush, and tap each one.")
    if side == "beachfront" and layout.beach == BARE:
        raise BadInput("No cell is on the beach yet. Take that brush, and tap each one.")
    saved = parts.save(path(side), layout_json(layout))
    memory.keep(f"painting {side}", Painting())
    return saved


@blueprint.post("")
def paint(side: str) -> Response:
    """Takes up a brush, paints a cell with it, or saves. Concrete and beach go on and off."""
    painting, layout = _painting(side)
    if forms.last("save"):
        return _save(side, layout)
    brush = forms.choice("brush", _BRUSHES, painting.brush)
    if (at := forms.place("at")) and at in CELLS:
        row, column = at
        masks = layout_json(layout)
        mask = masks["zones" if brush.isdigit() else brush]
        letter = brush if brush.isdigit() else {"x": ".", ".": "x"}[mask[row][column]]
        mask[row] = mask[row][:column] + letter + mask[row][column + 1 :]
        painting = replace(painting, masks=masks)
    memory.keep(f"painting {side}", replace(painting, brush=brush))
    return forms.go(url_for(".show", side=side, back=forms.last("back") or None))
