"""Where a pattern may go, and how any move stands against the best."""

import pytest

import tablescore
from scoring.city import fitting, hints
from scoring.city.moves import CityMove, Offer
from scoring.city.notation import parse_city
from scoring.pier import moves as pier_moves
from scoring.pier.notation import parse_pier
from tests.examples import BONUS, CITY, DROP, PIER

CITY_QUESTION = {"rows": CITY, "bonus": BONUS, "shake": DROP, "round": 6}
PIER_QUESTION = {"rows": PIER, "card": "R4", "deck": ["R1", "B3", "R7"], "practice": True}
PAIRS_ONLY = ("RRH", "PPH", "SSS")  # the roads lie side by side
UPRIGHT_GAP = ["PPPPP.", "PPPPP.", *["PPPPPP"] * 4]
TWO_HOLES = [".PPPP.", *["PPPPPP"] * 5]
ONE_HOLE = ["PPPPP.", *["PPPPPP"] * 5]


def total(position):
    return tablescore.score(position)["total"]


def test_a_colour_has_every_place_where_it_fits():
    board = parse_city({"rows": UPRIGHT_GAP})
    gap = ((0, 5), (1, 5))
    assert fitting.placements(board, Offer(PAIRS_ONLY), "H") == [CityMove("H", gap)]
    assert fitting.placements(board, Offer(PAIRS_ONLY), "R") == []
    assert fitting.placements(board, Offer(PAIRS_ONLY, powers=frozenset({"turn"})), "R") == [CityMove("R", gap, 1)]


def test_moves_says_why_each_other_colour_goes_nowhere(run):
    question = {"rows": UPRIGHT_GAP, "shake": PAIRS_ONLY, "taken": "P"}
    assert tablescore.moves(question)["nowhere"] == {
        "S": "The shop pattern fits nowhere.",
        "F": "The drop has no factory cube.",
        "P": "The active player took park, so it is barred this round.",
        "R": "The road pattern fits nowhere.",
    }
    assert "The road pattern fits nowhere." in run("moves", typed=question).out


@pytest.mark.parametrize(
    "rows, powers, remedy",
    [
        (UPRIGHT_GAP, ["turn"], " Your power to turn a pattern would make room."),
        (TWO_HOLES, ["turn"], ""),
        (TWO_HOLES, ["turn", "relocate"], " Your power to move a tile would make room."),
        (ONE_HOLE, ["turn", "relocate"], ""),
    ],
)
def test_a_power_is_mentioned_only_if_it_would_help(rows, powers, remedy):
    board = parse_city({"rows": rows})
    offer = Offer(PAIRS_ONLY, "H", frozenset(powers))
    assert fitting.why_nowhere(board, offer, "R") == f"The road pattern fits nowhere.{remedy}"
    assert fitting.why_pass(board, offer) == f"No colour that is open to you fits.{remedy}"
    assert fitting.why_pass(parse_city({"rows": CITY}), offer) is None


def test_a_place_beside_the_pier_has_its_pushes_and_any_other_a_reason():
    pier = parse_pier({"rows": PIER})
    turns = pier_moves.turns_at(pier, "R4", (0, -1))
    assert [turn.push for turn in turns if not turn.inspect] == ["N", "E", "S", "W"]
    with pytest.raises(tablescore.IllegalMove, match="share a side"):
        pier_moves.turns_at(pier, "R4", (-1, -1))


@pytest.mark.parametrize("question", [CITY_QUESTION, PIER_QUESTION])
def test_trying_a_hinted_move_gives_that_hint(question):
    for hint in tablescore.hint(question)["hints"]:
        assert tablescore.hint(question | {"try": hint["move"]})["tried"] == hint


@pytest.mark.parametrize("question", [CITY_QUESTION | {"round": 15}, PIER_QUESTION | {"turns_left": 0}])
def test_a_last_move_stands_exactly_as_far_behind_as_it_scores(question):
    legal = tablescore.moves(question)["moves"]
    totals = [total(tablescore.play(question | {"move": move})) for move in legal]
    worst = legal[totals.index(min(totals))]
    tried = tablescore.hint(question | {"try": worst})["tried"]
    assert (tried["scores_now"], tried["ends_near"]) == (min(totals) - total(question), min(totals))
    assert tried["standing"] == f"About {max(totals) - min(totals)} points behind the best"


def test_an_illegal_try_names_the_rule():
    with pytest.raises(tablescore.IllegalMove, match="barred"):
        tablescore.hint(CITY_QUESTION | {"taken": "F", "try": {"type": "F", "cells": [[5, 5]]}})


def test_moves_that_tie_are_not_ranked(run):
    question = {"rows": TWO_HOLES, "bonus_flipped": [True] * 6, "shake": ["RHH", "HHH", "HHH"], "round": 15}
    assert [hint["standing"] for hint in tablescore.hint(question)["hints"]] == ["Tied for the best"] * 2
    told = run("hint", typed=question | {"try": {"type": "R", "cells": [[0, 5]]}}).out
    assert told.count("tied for the best") == 3 and "Tried: road at 0,5" in told and "2." not in told


def test_a_try_quotes_no_points_from_made_up_tracks():
    tried = tablescore.hint(PIER_QUESTION | {"practice": False, "try": {"place": [2, -1], "push": "W"}})["tried"]
    assert [tried[key] for key in ("scores_now", "expected", "ends_near")] == [None] * 3
    assert tried["standing"] == "Behind the best"


def test_a_guessed_round_never_gets_a_hint_that_may_be_illegal(run):
    question = {"rows": UPRIGHT_GAP, "shake": PAIRS_ONLY, "taken": "H", "round": [12, 13], "bonus": BONUS}
    answer = tablescore.hint(question)
    assert (answer["hints"], answer["incomplete"]) == ([], ["round"])
    told = run("hint", typed=question).out
    assert "Give the exact `round`" in told and "must pass" not in told
    assert not hints.needs_round(parse_city(question), Offer(PAIRS_ONLY, "H"), hints.Outlook(11, between=(10, 12)))
