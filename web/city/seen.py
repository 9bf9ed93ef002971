"""From this phone's sightings to cities, and the side of the board that it remembers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from flask import Blueprint, Response

from scoring.city.board import City
from scoring.city.pieces import EMPTY, SIDES, SIZE
from scoring.city.settings import CitySettings
from scoring.fields import Place
from table.city import untracked
from web import forms, memory
from web.city import words
from web.services import services
from web.sightings import Sighting

blueprint = Blueprint("city_side", __name__)
blueprint.record_once(lambda state: state.app.jinja_env.globals.update(city_words=words))


@dataclass(frozen=True)
class Side:
    name: str = SIDES[0]


def side() -> str:
    """The side that this phone last played on."""
    return memory.recall("city side", Side).name


def keep_side(name: str) -> None:
    memory.keep("city side", Side(name))


@blueprint.post("/city/side")
def choose_side() -> Response:
    keep_side(forms.choice("side", SIDES))
    return forms.go(forms.local_url("back"))


def rows(tokens: Mapping[Place, str], size: int = SIZE) -> list[str]:
    """Tiles or cubes in notation."""
    return ["".join(tokens.get((row, column), EMPTY) for column in range(size)) for row in range(size)]


def _edge(sighting: Sighting) -> untracked.EdgeSeen:
    return untracked.EdgeSeen(sighting.goals, sighting.flipped, sighting.said_goals, sighting.said_flipped)


def cities(table: Sequence[Sighting]) -> list[City]:
    """The boards of one table, on the remembered side."""
    name, edges = side(), [_edge(sighting) for sighting in table]
    layout = services().profile.settings(CitySettings).layouts[name]
    return [
        untracked.with_bonus_tiles(City(tuple(rows(sighting.tokens)), name, layout), edge, edges)
        for sighting, edge in zip(table, edges, strict=True)
    ]


def city(sighting: Sighting) -> City:
    """One board on its own."""
    return cities([sighting])[0]
