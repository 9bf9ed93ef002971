import re
from random import Random
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest

from calibration import mat
from calibration.plan import Plan
from scoring.errors import BadInput
from simulator.city.edition import CityEdition
from simulator.city.players import CityPlayers
from simulator.samples import EXAMPLE_SEED
from simulator.table import SimulatedTable
from tests.games.playing import DROP
from vision import areas, survey
from vision.mat import find
from vision.reader import Reader
from web.app import create_app
from web.services import Services

PIXELS_PER_MM = 3


@pytest.fixture(scope="module")
def table():
    edition = CityEdition(EXAMPLE_SEED)
    players = CityPlayers(edition, 1, variant=2)
    return SimulatedTable(players, 1).still(players.pieces() + edition.drop(Random(1), DROP).solids)


def printed(svg):
    """The mat's shapes, as the page serves them."""
    sheet = np.full((mat.SIZE[1] * PIXELS_PER_MM, mat.SIZE[0] * PIXELS_PER_MM, 3), 240, np.uint8)

    def paint(left, top, side, colour):
        x0, y0, x1, y1 = (round(mm * PIXELS_PER_MM) for mm in (left, top, left + side, top + side))
        sheet[y0:y1, x0:x1] = colour

    for shape in ElementTree.fromstring(svg):
        if shape.get("d"):
            left, top, cell = map(float, re.findall(r"[\d.]+", shape.get("transform")))
            for column, row in re.findall(r"M(\d) (\d)", shape.get("d")):
                paint(left + int(column) * cell, top + int(row) * cell, cell, 20)
        elif len(fill := shape.get("fill", "")) == 7:
            paint(*(float(shape.get(name)) for name in ("x", "y", "width")), list(bytes.fromhex(fill[1:]))[::-1])
    return sheet


def test_the_printed_mat_gives_north_scale_and_white_balance(home):
    sheet = printed(create_app(Services.at(home)).test_client().get("/camera/mat.svg").text)
    warm = cv2.transform(np.ascontiguousarray(np.rot90(sheet)), np.diag([0.7, 0.9, 1.0]))
    found = find(warm)
    assert (found.north, found.colourful) == ("left", True)
    assert found.pixels_per_mm == pytest.approx(PIXELS_PER_MM, rel=0.02)
    assert np.array(found.gains) / found.gains[2] == pytest.approx([1 / 0.7, 1 / 0.9, 1], rel=0.03)
    assert not find(cv2.cvtColor(cv2.cvtColor(sheet, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)).colourful


def test_the_survey_finds_each_board_clockwise_and_the_drop(table):
    found = survey.survey(table, Reader())
    assert (found.found, found.advice, found.plan.north) == (["city", "shake"], [], "top")
    assert [tuple(areas.centre(board) > 0.5) for board in found.plan.areas["city"]] == [(0, 0), (1, 0), (1, 1)]


@pytest.mark.parametrize(
    "spoil, advice",
    [
        (lambda picture: picture // 4, "Add light"),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 4), "Focus"),
        (lambda picture: cv2.convertScaleAbs(picture, alpha=2.2, beta=30), "glare"),
        (lambda picture: cv2.resize(picture, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA), "Lower the camera"),
    ],
)
def test_a_poor_view_gets_advice(table, spoil, advice):
    assert advice in " ".join(survey.survey(spoil(table), Reader()).advice)


def test_a_plan_reads_back_and_refuses_an_area_that_is_too_small():
    plan = Plan("left", {"city": ((0.1, 0.2, 0.5, 0.6),)}, (1.2, 1, 0.9))
    assert Plan.parse(plan.to_json()) == plan
    with pytest.raises(BadInput, match="too small"):
        Plan.parse(plan.to_json() | {"areas": {"city": [[0.1, 0.2, 0.11, 0.6]]}})
