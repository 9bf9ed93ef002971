"""Bonus tiles that lie flipped, and goals that are only partly known."""

from itertools import permutations
from random import Random

import pytest

import tablescore
from scoring.city.board import Bonus, City
from scoring.city.notation import parse_city
from scoring.city.pieces import LINE_GOALS
from scoring.city.score import score, winners
from scoring.city.winners import deciding_tiles
from tests.examples import BONUS, DROP, city
from tests.rules.random_positions import grid

FOUR_SHOPS = city("SSSS")  # meets the first west tile of BONUS; the shops are worth 4
NONE_FLIPPED = [False] * 6


def scored(**more):
    return tablescore.score({"kind": "city", "rows": FOUR_SHOPS, **more})


def disagreements(answer):
    return [note["tile"] for note in answer["notes"] if "disagrees" in note["why"]]


@pytest.mark.parametrize(
    "faces, total, incomplete",
    [
        (None, 4, ["bonus"]),
        (NONE_FLIPPED, 4, ["bonus"]),
        ([True, False, False, True, False, False], 10, None),
        ([True, None, False, False, False, False], 7, ["bonus"]),
    ],
)
def test_a_tile_with_unknown_goals_counts_if_it_is_flipped(faces, total, incomplete):
    answer = scored(bonus_flipped=faces)
    assert (answer["total"], answer["flipped"], answer.get("incomplete")) == (total, (total - 4) // 3, incomplete)


def test_known_goals_outrank_the_table_and_a_note_says_so():
    answer = scored(bonus=BONUS, bonus_flipped=[True, True, None, False, False, False])
    assert (answer["total"], disagreements(answer), answer.get("incomplete")) == (7, [0, 1, 3], None)
    assert disagreements(scored(bonus=BONUS, bonus_flipped=[False, False, False, True, False, False])) == []


@pytest.mark.parametrize("field", ["bonus", "bonus_seen"])
def test_each_tile_is_judged_by_what_is_known_of_it(field):
    partly = {field: BONUS | {"columns": [None, None, "full", None, "full", "mixed"]}}
    assert (scored(**partly)["total"], scored(**partly).get("incomplete")) == (7, None)
    answer = scored(**partly, bonus_flipped=[True, False, None, None, None, None])
    assert (answer["total"], answer.get("incomplete")) == (10, None)


def test_play_keeps_the_faces_and_flips_a_tile_as_it_is_earned():
    goals = BONUS | {"columns": [None] * 6}
    question = {"rows": city("SSS"), "shake": ["SHH", "PPP", "RRR"], "bonus": goals}
    move = {"type": "S", "cells": [[0, 3]]}
    after = tablescore.play(question | {"bonus_flipped": [True, None, False, False, False, False], "move": move})
    assert after["bonus_flipped"] == [True, None, False, True, False, False]
    assert (tablescore.score(after)["total"], disagreements(tablescore.score(after))) == (10, [])


def test_hints_expect_the_flipped_tiles_too():
    question = {"rows": FOUR_SHOPS, "shake": DROP, "round": 15}
    first = tablescore.hint(question | {"bonus_flipped": [True] * 6})["hints"][0]
    plain = tablescore.score(tablescore.play(question | {"move": first["move"]}))
    assert first["expected"] == plain["total"] + 18


def test_every_bonus_tile_can_say_what_it_earns():
    result = score(parse_city({"rows": FOUR_SHOPS, "bonus_flipped": [True, *[None] * 5]}))
    assert [[note.points for note in result.notes_for_bonus(tile)] for tile in (0, 1, 6)] == [[3], [0], [0]]


@pytest.mark.parametrize("face", [False, None])
def test_two_full_lines_earn_their_tile_flipped_or_not(face):
    answer = scored(rows=city("SSSPPP", "RRRHHH"), bonus_flipped=[face] * 6)
    assert (answer["parts"]["bonus"], answer.get("incomplete")) == (3, None)


def test_an_unflipped_tile_that_may_be_earned_gives_a_least_and_a_most_until_it_is_checked():
    answer = scored(bonus_flipped=NONE_FLIPPED)
    assert (answer["total"], answer["most"], answer["doubtful_tiles"]) == (4, 7, [3])
    assert "incomplete" not in scored(bonus_unearned=[3])


def test_the_box_holds_each_goal_once():
    twice = scored(rows=city("SSSS", "", "SSSS"))
    assert (twice["doubtful_tiles"], twice["most"] - twice["total"]) == ([3, 4], 3)
    assert "incomplete" not in scored(bonus={"columns": ["full", "shop", *[None] * 4], "rows": [None] * 6})


def test_a_disagreement_names_its_tile():
    notes = scored(bonus=BONUS, bonus_flipped=NONE_FLIPPED)["notes"]
    assert ["rows 1 and 2" in note["why"] for note in notes if "disagrees" in note["why"]] == [True]


def arrangements(rng, count):
    for order in rng.sample(list(permutations(LINE_GOALS)), count):
        goals = [goal for other in order for goal in rng.sample(["full", other], 2)]
        yield Bonus(tuple(goals[:6]), tuple(goals[6:]))


def test_the_true_total_lies_in_the_range_and_the_winner_changes_only_if_a_tile_is_asked_about():
    rng = Random(0)
    asked = []
    for _ in range(25):
        boards = [grid(rng, "HHHSFPR.") for _ in range(2)]
        unknown = [score(City(rows)) for rows in boards]
        asked.append(bool(deciding_tiles([City(rows) for rows in boards])))
        for goals in arrangements(rng, 12):
            true = [score(City(rows, bonus=goals)) for rows in boards]
            assert all(guess.total <= real.total <= guess.most for guess, real in zip(unknown, true, strict=True))
            assert asked[-1] or winners(true)[0] == winners(unknown)[0]
    assert 0 < sum(asked) < len(asked)


def test_a_table_names_the_tiles_that_could_change_its_winner():
    def answer(rival):
        return tablescore.score({"kind": "table", "things": [{"rows": FOUR_SHOPS}, {"rows": rival}]})

    assert answer(city("H.H.H"))["deciding_tiles"] == [3]
    assert "deciding_tiles" not in answer(city("H"))
