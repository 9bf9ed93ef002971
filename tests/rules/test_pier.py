import pytest

import tablescore
from scoring.pier import cards
from scoring.pier.fish import STAND_IN_TRACKS
from tests.examples import PIER, PIER_POINTS


def played(rows, card, place, push, remove=None, inspect=None, **more):
    move = {"place": place, "push": push, "remove": remove, "inspect": inspect}
    return tablescore.play({"kind": "pier", "rows": rows, "card": card, "move": move, **more})


def scored(*rows, **more):
    return tablescore.score({"kind": "pier", "rows": rows, "practice": True, "markers": [0] * 4, **more})


def test_the_four_levels():
    assert [(len(cards.level_cards(n)), cards.level_turns(n)) for n in range(4)] == [
        (15, 7),
        (20, 12),
        (20, 12),
        (27, 16),
    ]


def test_a_push_moves_the_chain_with_its_inspectors_and_nothing_past_a_gap():
    assert played(["R1* B2 . . R3"], "R4", [0, -1], "E")["rows"] == ["R4 R1* B2 . R3"]


def test_a_push_into_empty_space_can_make_an_island():
    assert played(["R1"], "B2", [0, 1], "E")["rows"] == ["R1 . B2"]


@pytest.mark.parametrize(
    "row, found",
    [
        ("M R1 R2", True),
        ("M B1 X0", True),
        ("M R1 B2", False),
        ("M R1 R-", False),
        ("M R1 . R2", False),
        ("MB B1", True),
        ("MB R1 R2", False),
    ],
)
def test_finding_momo(row, found):
    listed = tablescore.moves({"kind": "pier", "rows": [row], "card": "R8"})["moves"]
    assert ({"place": [0, -1], "push": "E", "remove": [0, 1], "inspect": None} in listed) == found


def test_a_found_momo_leaves_its_gap():
    after = played(["M R1 R2"], "B8", [0, -1], "E", remove=[0, 1])
    assert (after["rows"], after["momo_removed"]) == (["B8 . R1 R2"], 1)


def test_an_inspection_scores_row_and_column():
    after = played(["R1 R2", "B3 .", "R4 ."], "R5", [0, 2], "N", inspect=[0, 0])
    assert (after["markers"], after["points"], after["inspectors_left"]) == ([0, 0, 0, 1], 1, 4)
    after = played(["R1 R2 R6", "B3 . .", "R4 . ."], "R5", [0, 3], "N", inspect=[0, 0])
    assert (after["markers"], after["points"]) == ([0, 0, 1, 3], 2)


@pytest.mark.parametrize(
    "row, more, rule",
    [
        ("R1 B2 B3", {}, "no more red than blue"),
        ("R1 B1 R3", {}, "1 twice"),
        ("R1 M R3", {}, "MOMO is in it"),
        ("R1 R2* R3", {}, "inspector is already"),
        ("R1 R2", {}, "fewer than three"),
        ("B1 R2 R3", {}, "red vendor"),
        ("R- R2 R3", {}, "red vendor"),
        ("R1 R2 R3", {"inspectors_left": 0}, "No inspector is left"),
    ],
)
def test_a_refused_inspection_names_its_rule(row, more, rule):
    with pytest.raises(tablescore.IllegalMove, match=rule):
        played([row], "B8", [1, 0], "S", inspect=[0, 0], **more)


@pytest.mark.parametrize("place, rule", [([0, 0], "is taken"), ([1, 1], "share a side")])
def test_where_a_card_may_go(place, rule):
    with pytest.raises(tablescore.IllegalMove, match=rule):
        played(["R1"], "R2", place, "N")


@pytest.mark.parametrize(
    "length, markers",
    [(3, [0, 0, 0, 1]), (4, [0, 0, 0, 1]), (5, [0, 0, 1, 0]), (6, [0, 1, 0, 0]), (7, [1, 0, 0, 0]), (8, [1, 0, 0, 0])],
)
def test_a_run_moves_the_fish_of_its_length(length, markers):
    assert scored(" ".join(["B1", *(f"R{n}" for n in range(2, length + 1))]))["markers"] == markers


@pytest.mark.parametrize(
    "before, fish, after, points",
    [
        ((0, 2, 2, 2), 3, (1, 3, 3, 3), 0),
        ((0, 0, 0, 6), 3, (0, 0, 0, 0), 1),
        ((4, 0, 0, 0), 0, (4, 0, 0, 0), 0),
        ((0, 6, 0, 0), 1, (0, 6, 0, 0), 0),
    ],
)
def test_fish_tracks(before, fish, after, points):
    assert STAND_IN_TRACKS.advance(before, fish, 1) == (after, points)


def test_a_whole_pier():
    answer = scored(*PIER)
    assert (answer["total"], answer["markers"], answer["stand_ins"]) == (PIER_POINTS, [0, 0, 1, 3], ["fish_tracks"])


def test_turning_a_low_pair_down_can_save_a_higher_one():
    assert scored("R5 R1 B1 B5")["rows"] == ["R5 # # B5"]
    assert scored("R1 R5 B5 B1")["rows"] == ["# # # #"]


def test_momo_at_the_end():
    assert [scored("R1", momo_removed=n)["total"] for n in range(4)] == [0, 1, 3, 6]
    assert scored("M . MR")["parts"]["momo_left"] == -4


def test_stars():
    assert [scored("R1", points=n)["stars"] for n in (14, 15, 24, 25, 30, 35, 39, 40)] == [0, 1, 1, 2, 3, 4, 4, 5]


def test_both_settings():
    assert [scored("X0 R1 B2", rules={"two_colour": way})["total"] for way in ("both", "red")] == [0, 1]
    assert [scored("R1* R2 R3", rules={"inspectors_block_final": block})["total"] for block in (True, False)] == [0, 2]


def test_the_owners_tracks_are_no_stand_in():
    answer = scored("R1 R2 B3", fish=[["1"], ["2"], ["30"], ["7 up"]])
    assert (answer["total"], answer["stand_ins"]) == (37, [])


@pytest.mark.parametrize(
    "rows, place, more, limit",
    [
        (["R1 " * 30] * 2, [0, -1], {}, "1 to 60 cards"),
        (["R1 " * 40], [0, -1], {}, "to 40"),
        (["R1 R2 R3", "R4* R5* R6* R7* R8*"], [0, -1], {"inspect": [0, 1], "inspectors_left": 1}, "only five"),
        (["M R1 R2"], [0, -1], {"remove": [0, 1], "momo_removed": 3}, "All three MOMO"),
    ],
)
def test_play_gives_no_position_that_score_would_refuse(rows, place, more, limit):
    with pytest.raises(tablescore.TablescoreError, match=limit):
        played(rows, "B8", place, "E", **more)
