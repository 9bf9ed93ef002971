"""The page on which a player says how a bonus tile lies: turned over or not, and what it asks for."""

from dataclasses import replace

from flask import Blueprint, Response, render_template, url_for
from flask.typing import ResponseReturnValue

from scoring.city.board import CORNER_TILE, LINE_TILES, City
from scoring.city.score import score
from table.city.untracked import PAIRS
from web import forms, sightings
from web.city import drawing, scored_table, seen

blueprint = Blueprint("bonus_tiles", __name__, url_prefix="/bonus")


def url(slot: str, back: str, tile: int) -> str:
    return url_for("bonus_tiles.show", slot=slot, back=back, tile=tile)


def _table_of(slot: str) -> list[str]:
    """The slots of the boards that share this one's goals."""
    table = scored_table.slots()
    return table if slot in table else [slot]


def _city(slot: str) -> City:
    table = _table_of(slot)
    return seen.cities([sightings.recall(one) for one in table])[table.index(slot)]


@blueprint.get("/<slot>")
def show(slot: str) -> ResponseReturnValue:
    sighting, back, tile = sightings.recall(slot), forms.local_url("back"), forms.number("tile", 0, CORNER_TILE) or 0
    if sighting.subject != "city":
        return forms.go(back)
    city = _city(slot)
    board = drawing.of_city(city)
    for number, other in board.edge.items():
        other.link = url(slot, back, number)
    board.edge[tile].looks.add("chosen")
    upright = board.edge[tile].places[0][0] >= 0  # it lies along the west side
    return render_template(
        "city/bonus_tile.html",
        slot=slot,
        back=back,
        tile=tile,
        sighting=sighting,
        city=city,
        board=board,
        upright=upright,
        notes=score(city).notes_for_bonus(tile),
        pairs={",".join(pair): drawing.of_bonus_tile(pair, upright=upright) for pair in PAIRS},
    )


@blueprint.post("/<slot>")
def say(slot: str) -> Response:
    """Goes on to the next tile of which nothing is known, or else back."""
    sighting, back, tile = sightings.recall(slot), forms.local_url("back"), forms.number("tile", 0, LINE_TILES[-1]) or 0
    if sighting.subject != "city":
        raise forms.malformed()
    if forms.last("goals"):
        _set_goals(slot, tile)
    else:
        face = forms.choice("face", ("flipped", "open", "rest-open"))
        tiles = _city(slot).unknown_tiles if face == "rest-open" else [tile]
        faces = sighting.said_flipped | dict.fromkeys(tiles, face == "flipped")
        sightings.keep(slot, replace(sighting, said_flipped=faces))
    unknown = _city(slot).unknown_tiles
    later = [other for other in unknown if other > tile]
    return forms.go(url(slot, back, (later or unknown)[0]) if unknown else back)


def _set_goals(slot: str, tile: int) -> None:
    """For every board of the table. Each goal is in the box once, so a tile that was said to have it loses it."""
    first, second = forms.choice("goals", [",".join(pair) for pair in PAIRS]).split(",")
    for other in _table_of(slot):
        sighting = sightings.recall(other)
        goals = {n: pair for n, pair in sighting.said_goals.items() if set(pair) != {first, second}}
        faces = {n: face for n, face in sighting.said_flipped.items() if (other, n) != (slot, tile)}
        sightings.keep(other, replace(sighting, said_goals=goals | {tile: (first, second)}, said_flipped=faces))
