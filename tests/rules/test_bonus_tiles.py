"""Bonus tiles that lie flipped, and goals that are only partly known."""

import pytest

import tablescore
from scoring.city.notation import parse_city
from scoring.city.score import score
from tests.examples import BONUS, DROP, city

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
        (NONE_FLIPPED, 4, None),
        ([True, False, False, False, False, True], 10, None),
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
    assert (scored(**partly)["total"], scored(**partly)["incomplete"]) == (7, ["bonus"])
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
    plain, flipped = (tablescore.hint(question | {"bonus_flipped": [face] * 6}) for face in (False, True))
    assert flipped["hints"][0]["expected"] == plain["hints"][0]["expected"] + 18


def test_every_bonus_tile_can_say_what_it_earns():
    result = score(parse_city({"rows": FOUR_SHOPS, "bonus_flipped": [True, *[None] * 5]}))
    assert [[note.points for note in result.notes_for_bonus(tile)] for tile in (0, 1, 6)] == [[3], [0], [0]]
