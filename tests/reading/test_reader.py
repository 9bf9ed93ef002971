import itertools
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from bench.marking import verdict
from scoring.errors import TablescoreError
from simulator import photos, samples
from simulator.pier.edition import PierEdition
from tests import examples
from tests.examples import CITY, DROP, GOALS, PIER, ROWS, picture
from vision.errors import Unreadable
from vision.lattice import outline
from vision.reader import Marked, Reader

ISLANDS = ["R1* B2 . R7 .", "M R- . . B8", ". X0 R3 B5 R6"]


@pytest.mark.parametrize("kind, rows", [*ROWS.items(), ("pier", ISLANDS)])
def test_an_unseen_edition_reads_untaught_and_always_alike(kind, rows):
    shown = picture(kind, rows)
    first, again = Reader().read_as(shown), Reader().read(shown.copy(), kind)
    assert (first.subject, first.rows) == (kind, rows)
    assert first.chances == again.chances


@pytest.mark.parametrize("subject", ["city", "pier"])
def test_detailed_editions_are_mostly_exact_and_never_silently_wrong(subject):
    editions = [examples.edition(subject, seed, detailed=True) for seed in range(1_000_700, 1_000_706)]
    verdicts = [verdict(Reader().read(picture(subject, pieces=e), subject), ROWS[subject]) for e in editions]
    assert "silent" not in verdicts and verdicts.count("exact") >= 4


def test_cubes_of_14_pixels():
    drawn = examples.sample("shake", size=(1280, 960), fill=0.052)
    assert drawn.photo.view.scale * 8 < 15
    assert Reader().read(drawn.photo.picture, "shake").rows == DROP


@pytest.mark.parametrize("quarters", range(4))
def test_bonus_tiles_show_north_from_any_seat(quarters):
    assert Reader().read(np.rot90(picture("city", goals=GOALS), quarters).copy(), "city").rows == CITY


@pytest.mark.parametrize("kind", ROWS)
def test_north_can_be_stated(kind):
    assert Reader().read(np.rot90(picture(kind)).copy(), kind, north="left").rows == ROWS[kind]


@pytest.mark.parametrize("rows", [["HSP", "R.F", "HHS"], [".SP", "RRF", "HHS"]])
def test_eight_cubes_are_refused(rows):
    with pytest.raises(Unreadable, match="Only 8 cubes"):
        Reader().read(picture("shake", rows), "shake")


@pytest.mark.parametrize("past_the_centre", [-16, 0, 8, 16])
@pytest.mark.parametrize("kind", ["city", "pier"])
def test_a_grid_cut_off_by_the_frame_is_refused(kind, past_the_centre):
    drawn = examples.sample(kind)
    edge = drawn.photo.pixels(drawn.layout.node(1, drawn.layout.shape[1] - 1)[None], 0)[0, 0]
    with pytest.raises(Unreadable, match="cut off"):
        Reader().read(drawn.photo.picture[:, : int(edge) + past_the_centre].copy(), kind)


def read_or_refused(shown, kind):
    try:
        return Reader().read(shown, kind)
    except TablescoreError:
        return None


@pytest.mark.parametrize("kind", ROWS)
def test_a_dim_or_soft_photo_is_read(kind):
    assert Reader().read(picture(kind) // 3, kind).rows == ROWS[kind]
    assert Reader().read(cv2.GaussianBlur(picture(kind), (0, 0), 2), kind).rows == ROWS[kind]


@pytest.mark.parametrize("kind", ROWS)
def test_a_dark_photo_is_refused_by_name(kind):
    with pytest.raises(Unreadable, match="too dark"):
        Reader().read(picture(kind) // 14, kind)


@pytest.mark.parametrize("kind", ROWS)
def test_a_blurred_photo_is_never_silently_wrong(kind):
    spoilt = [cv2.GaussianBlur(picture(kind, seed=seed), (0, 0), 8 + 4 * seed) for seed in range(3)]
    assert "silent" not in [verdict(read_or_refused(shown, kind), ROWS[kind]) for shown in spoilt]


@pytest.mark.parametrize("kind", ROWS)
def test_a_hand_never_makes_a_photo_silently_wrong(kind):
    spoilt = [picture(kind, seed=seed, covered=True) for seed in range(3)]
    assert "silent" not in [verdict(read_or_refused(shown, kind), ROWS[kind]) for shown in spoilt]


def test_a_kitchen_table_leaves_85_percent_of_photos_exact_and_none_silently_wrong():
    verdicts = []
    for nuisance, kind, seed in itertools.product(photos.NUISANCES, ROWS, range(2)):
        drawn, rng = examples.sample(kind, seed=seed), Random(seed)
        conditions, fill = replace(examples.STEADY, nuisance=nuisance), 0.35 if kind == "shake" else 0.8
        shot = samples.shoot(rng, drawn.layout, examples.edition(kind), conditions, (960, 800), fill)
        verdicts.append(verdict(read_or_refused(shot.photo.picture, kind), ROWS[kind]))
    assert "silent" not in verdicts and verdicts.count("exact") >= 0.85 * len(verdicts)


def test_upright_inspectors_on_cards_that_lie_edge_to_edge_are_found():
    rows = ["R1* R2 R3*", "B4 R5* R6", "B3 R7 B2"]
    editions = [PierEdition(seed, printed=True) for seed in range(1_000_720, 1_000_726)]
    verdicts = [verdict(Reader().read(picture("pier", rows, pieces=e), "pier"), rows) for e in editions]
    assert "silent" not in verdicts and verdicts.count("exact") >= 4


@pytest.mark.parametrize("detailed", [False, True])
def test_a_mirrored_pier_is_refused_by_name(detailed):
    shown = picture("pier", pieces=examples.edition("pier", detailed=detailed))
    with pytest.raises(Unreadable, match="mirrored"):
        Reader().read(shown[:, ::-1].copy(), "pier")


@pytest.mark.parametrize("fill", [0.07, 0.09, 0.11, 0.14])
def test_a_distant_city_is_not_taken_for_a_drop(fill):
    rows = ["HSFPRH", "SFPRHS", "FPRHSF"] * 2
    try:
        assert Reader().read_as(picture("city", rows, fill=fill)).rows == rows
    except Unreadable as error:
        assert "closer" in str(error)


@pytest.mark.parametrize("kind", ROWS)
def test_marked_corners(kind):
    drawn = examples.sample(kind)
    nodes = np.array([drawn.layout.node(row, column) for column, row in outline(drawn.layout.shape)])
    corners = drawn.photo.pixels(nodes, drawn.layout.height)
    assert Reader().read(drawn.photo.picture, kind, marked=Marked(corners + 2)).rows == ROWS[kind]
    with pytest.raises(Unreadable, match="clockwise"):
        Reader().read(drawn.photo.picture, kind, marked=Marked(corners[[0, 2, 1, 3]]))


def test_picking_among_the_positions_that_the_rules_allow():
    others = [["R1 R2 R3", "B4 . R5", "B3 B2 R6"], ["R1 R2 R3 R4", "B4 . R5 .", "B3 R6 B2 ."]]
    reading = Reader().read(picture("pier"), "pier", among=[*others, PIER])
    assert (reading.rows, reading.unsure) == (PIER, [])
    with pytest.raises(Unreadable, match="none of the positions"):
        Reader().read(picture("pier"), "pier", among=others)
