import pytest

import tablescore
from scoring.pier import search
from tests.examples import BONUS, CITY, DROP, PIER, city

CITY_QUESTION = {"kind": "city", "rows": CITY, "bonus": BONUS, "shake": DROP, "round": 6}
PIER_QUESTION = {"kind": "pier", "rows": PIER, "card": "R4", "deck": ["R1", "B3", "R7", "B5", "M"], "practice": True}


def total_after(question, move):
    return tablescore.score(tablescore.play(question | {"move": move}))["total"]


@pytest.mark.parametrize("question", [CITY_QUESTION | {"round": 15}, PIER_QUESTION | {"turns_left": 0}])
def test_the_last_turn_is_exact(question):
    best = max(total_after(question, move) for move in tablescore.moves(question)["moves"])
    first = tablescore.hint(question)["hints"][0]
    assert first["expected"] == total_after(question, first["move"]) == best


@pytest.mark.parametrize("question", [CITY_QUESTION, CITY_QUESTION | {"taken": "H", "players": 3}, PIER_QUESTION])
def test_three_different_legal_moves_best_first(question):
    hints, legal = tablescore.hint(question)["hints"], tablescore.moves(question)["moves"]
    assert len({str(tablescore.play(question | {"move": hint["move"]})) for hint in hints}) == 3
    assert all(hint["move"] in legal for hint in hints)
    assert [hint["expected"] for hint in hints] == sorted((hint["expected"] for hint in hints), reverse=True)
    assert tablescore.hint(question)["hints"] == hints


def test_why_gives_the_points_now():
    first = tablescore.hint(CITY_QUESTION)["hints"][0]
    gain = total_after(CITY_QUESTION, first["move"]) - tablescore.score(CITY_QUESTION)["total"]
    assert first["why"].startswith(f"Scores {gain} now; it ") and first["why"].count(". ") == 0


def test_the_order_of_the_deck_is_not_used():
    assert tablescore.hint(PIER_QUESTION) == tablescore.hint(PIER_QUESTION | {"deck": PIER_QUESTION["deck"][::-1]})


def test_no_hint_for_a_player_who_must_pass():
    assert tablescore.hint(CITY_QUESTION | {"rows": ["PPPPPP"] * 6})["hints"] == []


def test_hints_follow_a_painted_layout():
    layout = {"zones": ["111111"] * 5 + ["333333"], "concrete": city(*[""] * 5, "xxxxxx"), "beach": city()}
    question = CITY_QUESTION | {"rows": city(), "layout": layout, "shake": ["SSS", "HHH", "HHH"], "round": 12}
    assert {row for row, _ in tablescore.hint(question)["hints"][0]["move"]["cells"]} == {5}


def test_looking_ahead_in_passes_changes_no_hint(monkeypatch):
    at_once = tablescore.hint(PIER_QUESTION)["hints"]
    monkeypatch.setattr(search, "_PASS_SIZE", 500)
    assert tablescore.hint(PIER_QUESTION)["hints"] == at_once
