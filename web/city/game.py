"""Shake That City, as the shared pages see it."""

from functools import partial

from scoring.city.notation import bonus_json
from scoring.city.pieces import CUBES, EMPTY, SIZE
from scoring.city.settings import CitySettings
from scoring.errors import Phrase
from scoring.fields import Json
from web.city import bonus_tiles, drawing, help, hint, score, seen
from web.protocol import GamePages, SubjectPages
from web.services import services
from web.sightings import Sighting


def _goals(sighting: Sighting) -> Json | None:
    goals = seen.city(sighting).bonus
    return bonus_json(goals) if goals else None


def _settings() -> CitySettings:
    return services().profile.settings(CitySettings)


_CITY = SubjectPages(
    name="city",
    game="city",
    title=Phrase("City"),
    size=SIZE,
    first_places=(),
    rows=seen.rows,
    cell=drawing.cell,
    choices=lambda _: (*CUBES, EMPTY),
    draw=lambda sighting: drawing.of_city(seen.city(sighting)),
    edge_url=bonus_tiles.url,
    edge_goals=_goals,
)
_DROP = SubjectPages(
    name="shake",
    game="city",
    title=Phrase("Drop"),
    size=3,
    first_places=drawing.DROP_PLACES,
    rows=partial(seen.rows, size=3),
    cell=drawing.cell,
    choices=lambda _: tuple(CUBES),
    draw=lambda sighting: drawing.of_cubes(sighting.tokens),
)
GAME = GamePages(
    name="city",
    title=Phrase("Shake That City"),
    subjects=(_CITY, _DROP),
    stand_in_urls={"beachfront_layout": "/settings/layout/beachfront"},
    stand_ins=lambda: _settings().stand_ins,
    score=score.take,
    hint=hint.take,
    help=help.examples,
)
