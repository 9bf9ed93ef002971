"""`score` of a whole table's line."""

import pytest

import tablescore
from tests.examples import CITY, CITY_POINTS, DROP, PIER, PIER_POINTS, city


def board(*rows, flipped=0):
    return {"kind": "city", "rows": city(*rows), "bonus_flipped": [n < flipped for n in range(6)]}


def table(*things, **more):
    return {"kind": "table", "things": [*things, {"kind": "shake", "rows": DROP}], **more}


@pytest.mark.parametrize(
    "boards, totals, winners",
    [
        ([board("S"), board("SS")], [1, 2], [1]),
        ([board("SSS"), board(flipped=1)], [3, 3], [1]),
        ([board("S", ".P"), board("S")], [1, 1], [0]),
        ([board("S"), board(), board("R")], [1, 0, 1], [0, 2]),
    ],
)
def test_the_winners_after_the_tie_breaks(boards, totals, winners):
    answer = tablescore.score(table(*boards))
    assert (answer["totals"], answer["winners"], answer.get("incomplete")) == (totals, winners, None)
    assert answer["scores"] == [tablescore.score(one) for one in boards]


def test_nobody_wins_while_a_board_is_unread(run):
    line = table({"kind": "city", "rows": CITY}, {"kind": "city", "error": "A hand covers it."})
    ran = run("score", "--json", typed=line)
    answer = ran.answers[0]
    assert (ran.status, answer["totals"], answer["winners"]) == (1, [CITY_POINTS, None], [])
    assert (answer["scores"][1], answer["incomplete"]) == ({"error": "A hand covers it."}, ["bonus", "boards"])
    assert "No score: A hand covers it." in run("score", typed=line).out


def test_a_flag_holds_for_every_board(run):
    line = table(board(".....H"), board("H"), practice=True)
    assert run("score", "--json", "--side", "beachfront", typed=line).answers[0]["totals"] == [3, 2]
    assert "Totals: 3, 2\nWinner: board 1 (most points)" in run("score", "--side", "beachfront", typed=line).out


def test_a_table_with_no_city():
    assert tablescore.score(table({"kind": "pier", "rows": PIER}, practice=True))["totals"] == [PIER_POINTS]
    with pytest.raises(tablescore.BadInput, match="Nothing on that table"):
        tablescore.score(table())
