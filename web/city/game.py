"""Shake That City, as the shared pages see it."""

from functools import partial

from scoring.city import shaker
from scoring.city.pieces import CUBES, EMPTY, SIZE
from scoring.errors import Phrase
from web.city import drawing, help
from web.protocol import GamePages, SubjectPages

_CITY = SubjectPages(
    name="city",
    game="city",
    title=Phrase("City"),
    size=SIZE,
    rows=drawing.rows,
    cell=drawing.cell,
    choices=lambda _: (*CUBES, EMPTY),
)
_DROP = SubjectPages(
    name="shake",
    game="city",
    title=Phrase("Drop"),
    size=shaker.SIDE,
    rows=partial(drawing.rows, size=shaker.SIDE),
    cell=drawing.cell,
    choices=lambda _: tuple(CUBES),
)
GAME = GamePages(
    name="city",
    title=Phrase("Shake That City"),
    subjects=(_CITY, _DROP),
    stand_in_urls={"beachfront_layout": "/settings/layout/beachfront"},
    help=help.examples,
)
