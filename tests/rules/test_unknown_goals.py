"""Hints for a player who has not typed the bonus goals."""

import numpy as np
import pytest

import tablescore
from scoring.city import beliefs, bonus
from scoring.city.notation import parse_city
from scoring.city.words import WITHOUT_GOALS
from tests.examples import BONUS, CITY, DROP, city

ROWS_1_AND_2 = 3  # the tile
UP = [False] * 6
FLIPPED = [tile == ROWS_1_AND_2 for tile in range(6)]
# A park at the end of the top row makes four in a line. Under the factory, it earns a point for certain.
LAST_PARK = {"rows": city("PPP", "", "", "", "F"), "shake": ["PHH", "HHH", "HHH"], "taken": "H", "round": 15}


def chance(position, tile, goal, seen=()):
    row = beliefs.belief(parse_city(position), [parse_city(board) for board in seen])[tile]
    return sum(share for pair, share in zip(bonus.PAIRS, row, strict=True) if goal in pair)


def with_goals(first, second):
    return {"bonus": {"columns": [None] * 6, "rows": [first, second, None, None, None, None]}}


def test_with_nothing_seen_every_goal_is_as_likely_on_every_tile():
    assert np.allclose([chance({"rows": city()}, tile, "park") for tile in range(6)], 1 / 6)


def test_a_flip_shows_its_goal_and_rules_it_out_elsewhere():
    flipped = {"rows": city("PPPP"), "bonus_flipped": FLIPPED}
    assert chance(flipped, ROWS_1_AND_2, "park") > 0.85
    assert chance(flipped, 0, "park") < 0.03


def test_when_a_tile_flipped_says_more_than_that_it_has():
    now = {"rows": city("PPPPHS", "RRRRHS"), "bonus_flipped": FLIPPED}
    then = {"rows": city("PPPP", "RR"), "bonus_flipped": FLIPPED}
    assert chance(now, ROWS_1_AND_2, "park") == pytest.approx(1 / 6)
    assert chance(now, ROWS_1_AND_2, "park", [then]) > 0.85


def test_a_tile_left_face_up_makes_a_goal_unlikely_but_people_forget():
    assert 0.05 < chance({"rows": city("PPPP"), "bonus_flipped": UP}, ROWS_1_AND_2, "park") < 0.12


def test_the_hint_plays_for_a_goal_that_another_board_has_shown():
    neighbour = {"rows": city("PPPP"), "bonus_flipped": FLIPPED}
    alone = tablescore.hint(LAST_PARK)["hints"][0]
    informed = tablescore.hint(LAST_PARK | {"seen": [neighbour]})["hints"][0]
    assert (alone["scores_now"], informed["scores_now"]) == (1, 0)
    assert "may earn the bonus tile of rows 1 and 2" in informed["reason"]


def test_it_asks_for_the_one_tile_whose_goals_would_change_the_move(run):
    question = LAST_PARK | {
        "bonus": {"columns": BONUS["columns"][:2] + ["full", "shop", "full", "mixed"], "rows": [None] * 6}
    }
    assert tablescore.hint(question)["ask_about_tile"] == ROWS_1_AND_2
    assert "What does the bonus tile of rows 1 and 2 show?" in run("hint", typed=question).out
    answers = [tablescore.hint(LAST_PARK | with_goals(goal, "full")) for goal in ("park", "home")]
    assert [answer["hints"][0]["scores_now"] for answer in answers] == [3, 1]
    assert not any("ask_about_tile" in answer for answer in answers)


def test_a_hint_says_when_it_plays_without_the_goals(run):
    question = {"rows": CITY, "shake": DROP, "round": 6}
    assert tablescore.hint(question)["incomplete"] == ["bonus"]
    assert WITHOUT_GOALS in run("hint", typed=question).out
    assert WITHOUT_GOALS not in run("hint", typed=question | {"bonus": BONUS}).out
