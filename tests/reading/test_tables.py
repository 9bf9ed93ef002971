from random import Random

import numpy as np
import pytest

from simulator import photos, props, samples
from tests import examples
from tests.examples import CITY, DROP, GOALS, PIER, picture, table_picture
from vision import networks
from vision.errors import Unreadable
from vision.finder import Detection
from vision.reader import Reader
from vision.reading import tokens_of

BOARDS = [CITY, ["HH....", "SS....", "......", "..PP..", "....FF", "RRR..."], CITY[::-1], ["HSFPRH"] + ["......"] * 5]
FACE_UP = [GOALS[n : n + 2] for n in range(0, 12, 2)]


@pytest.fixture(scope="module")
def four_boards():
    return table_picture(BOARDS, DROP)


def test_every_board_is_read_clockwise_and_then_the_drop(four_boards):
    things = Reader().answer(four_boards, "table")["things"]
    assert [(thing["kind"], thing["rows"]) for thing in things] == [
        *(("city", rows) for rows in BOARDS),
        ("shake", DROP),
    ]
    quarters = [(x > 0.5, y > 0.5) for x, y in (thing["centre"] for thing in things[:4])]
    assert quarters == [(False, False), (True, False), (True, True), (False, True)]


def test_a_large_picture_shows_the_same_pieces_in_strips_as_whole(four_boards, monkeypatch):
    in_strips = Detection(four_boards, 1024).pieces(1)
    monkeypatch.setattr(networks, "_STRIP_PIXELS", 10**9)
    whole = Detection(four_boards, 1024).pieces(1)
    cells = whole.centres[whole.heat > 0.8]
    assert len(cells) > 130
    assert np.linalg.norm(cells[:, None] - in_strips.centres, axis=2).min(axis=1).max() < 3


def test_the_drop_takes_its_north_from_the_boards():
    things = Reader().read_table(np.rot90(table_picture(BOARDS[:2], DROP)).copy()).things
    assert (things[-1].reading.rows, things[-1].reading.north) == (DROP, "left")


def test_one_board_of_several_is_never_picked_in_silence(four_boards):
    assert Reader().answer(four_boards)["kind"] == "table"
    with pytest.raises(Unreadable, match="several boards"):
        Reader().read(four_boards, "city")


def test_a_board_that_the_frame_cuts_is_listed_with_its_error(four_boards):
    whole = Reader().read_table(four_boards, subjects=["city"]).things
    edge = round(np.mean([thing.corners[:, 0].max() - np.ptp(thing.corners[:, 0]) / 4 for thing in whole[1:3]]))
    things = Reader().read_table(four_boards[:, :edge].copy(), subjects=["city"]).to_json()["things"]
    assert [thing.get("rows") for thing in things] == [BOARDS[0], None, None, BOARDS[3]]
    assert "cut off" in things[1]["error"]


@pytest.mark.parametrize("subject, rows", examples.ROWS.items())
def test_a_photo_of_one_thing_is_a_table_of_one(subject, rows):
    assert [thing.reading.rows for thing in Reader().read_table(picture(subject)).things] == [rows]


def test_a_city_cropped_close_is_still_a_city():
    drawn = examples.sample("city")
    corners = drawn.photo.pixels(drawn.layout.corners(1 / 3), 0)
    (left, top), (right, bottom) = corners.min(axis=0).astype(int), corners.max(axis=0).astype(int)
    reading = Reader().read_as(drawn.photo.picture[top:bottom, left:right].copy())
    assert (reading.subject, reading.rows) == ("city", CITY)


def test_flipped_bonus_tiles_are_read_north_side_first():
    flipped = [True, False, False, False, True, True]
    tiles = [None if over else goals for over, goals in zip(flipped, FACE_UP, strict=True)]
    answer = Reader().answer(np.rot90(table_picture([CITY], bonus=[tiles], size=(1000, 900)), 2).copy())
    assert (answer["rows"], answer["bonus_flipped"]) == (CITY, flipped)
    assert "bonus_flipped" not in Reader().answer(picture("city"))


def test_a_covered_bonus_tile_is_unknown():
    rng, edition = Random(0), examples.edition("city")
    layout = edition.city(rng, CITY, [None, *FACE_UP[1:]])
    layout.solids += props.hand(rng, layout.node(-0.55, 0.5), np.pi, 0.65)
    shown = samples.shoot(rng, layout, edition, examples.STEADY, (960, 800), 0.8).photo.picture
    assert Reader().read(shown, "city", "top").flipped[0] is None


def test_a_card_by_the_deck_is_the_drawn_card_and_no_part_of_the_pier():
    rng, edition = Random(0), examples.edition("pier")
    layout = edition.pier(rng, tokens_of("pier", PIER))
    solids = [
        *layout.solids,
        edition.card("#", layout.node(0, 5), 0, top=4),
        edition.card("B7", layout.node(1.1, 5), 0),
    ]
    view = photos.aim(
        rng, layout.corners(0.2) + [(0, 0), (230, 0), (230, 0), (0, 0)], (1400, 900), 0.9, examples.STEADY
    )
    reading = Reader().read(photos.photograph(rng, solids, view, examples.STEADY, 0.5, edition.art).picture, "pier")
    assert (reading.rows, [card.token for card in reading.nearby]) == (PIER, ["B7"])
