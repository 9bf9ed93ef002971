"""Final points are never invented: what an answer gives while the tracks, the layout or the markers are not known."""

import re
from random import Random

import pytest

import tablescore
from calibration.profile import Profile
from scoring.pier import cards
from scoring.pier.notation import token_rows
from scoring.pier.settings import PierSettings
from tests.examples import BONUS, CITY, DROP, PIER, PIER_POINTS
from tests.rules.random_positions import grid

FISH = [[1], [2], [30], [4, 5, "7 up"]]
INSPECTED = ["R1* R2 R3", "B4 . R5", "B3 R6 B2"]
BEACH = {"rows": CITY, "bonus": BONUS, "side": "beachfront"}
TURN = {"card": "R4", "deck": ["R1", "B3"], "move": {"place": [1, 1], "push": "N"}}


def test_a_pier_without_tracks_gets_its_runs_and_no_total():
    answer = tablescore.score({"rows": [*PIER, "M . ."]})
    assert [answer[key] for key in ("total", "stars", "markers", "incomplete")] == [None, None, None, ["fish_tracks"]]
    assert answer["parts"] == {"points": None, "fish": None, "momo_removed": 0, "momo_left": -2}
    assert answer["runs"] == [
        {"places": [[0, 0], [0, 1], [0, 2]], "fish": 3, "steps": 2},
        {"places": [[0, 2], [1, 2], [2, 2]], "fish": 3, "steps": 1},
    ]
    assert answer["marker_moves"] == [0, 0, 0, 3]
    assert [note["points"] for note in answer["notes"] if "passes" in note["why"]] == [None, None]
    assert not [note for note in answer["notes"] if note["part"] == "fish"]


def test_what_is_given_without_a_layout_holds_on_any_layout():
    rng = Random(0)
    for _ in range(30):
        position = BEACH | {"rows": grid(rng, "HSFPR.")}
        withheld = tablescore.score(position)
        layout = {"zones": grid(rng, "123"), "concrete": grid(rng, "x."), "beach": grid(rng, "x.")}
        true = tablescore.score(position | {"layout": layout})
        given = {part: points for part, points in withheld["parts"].items() if points is not None}
        assert (withheld["total"], withheld["incomplete"]) == (None, ["beachfront_layout"])
        assert given == {part: true["parts"][part] for part in ("factory", "bonus")}
        assert all(note in true["notes"] for note in withheld["notes"])


def test_the_practice_set_fills_only_what_the_owner_has_not_entered(run, tmp_path):
    practised = run("score", "--json", "--practice", typed={"rows": PIER}).answers[0]
    assert (practised["total"], practised["stand_ins"]) == (PIER_POINTS, ["fish_tracks"])
    Profile(tmp_path).change_settings(PierSettings, lambda _: PierSettings.parse({"fish": FISH}))
    own = tablescore.score({"rows": PIER, "practice": True}, profile=tmp_path)
    assert (own["total"], own["stand_ins"]) == (37, [])


@pytest.mark.parametrize(
    "more, needs",
    [
        ({}, ["fish_tracks", "markers"]),
        ({"practice": True}, ["markers"]),
        ({"fish": FISH}, ["markers"]),
        ({"fish": FISH, "rows": PIER, "inspectors_left": 4}, ["markers"]),
        ({"markers": [9, 0, 0, 0]}, ["fish_tracks"]),
        ({"fish": FISH, "markers": [0, 0, 0, 0]}, None),
    ],
)
def test_an_inspector_shows_that_the_markers_have_moved(more, needs):
    question = {"rows": INSPECTED, **TURN, **more}
    answer = tablescore.score(question)
    assert (answer.get("incomplete"), answer["total"] is None) == (needs, bool(needs))
    assert tablescore.hint(question).get("incomplete") == needs
    assert tablescore.score(tablescore.play(question)).get("incomplete") == needs


def test_nobody_wins_without_a_layout_and_that_is_no_error(run):
    table = {"kind": "table", "things": [BEACH, BEACH]}
    ran = run("score", "--json", typed=table)
    answer = ran.answers[0]
    assert (ran.status, answer["totals"], answer["winners"]) == (0, [None, None], [])
    assert answer["incomplete"] == ["beachfront_layout"]
    assert tablescore.score(table | {"practice": True})["winners"] == [0, 1]


@pytest.mark.parametrize(
    "question",
    [
        BEACH | {"shake": DROP, "round": 6},
        BEACH | {"shake": DROP, "round": 15},
        {"rows": PIER, **TURN},
        {"rows": PIER, **TURN, "turns_left": 0},
    ],
)
def test_a_hint_ranks_by_the_practice_set_but_quotes_none_of_its_points(question):
    withheld = tablescore.hint(question)["hints"]
    practised = tablescore.hint(question | {"practice": True})["hints"]
    assert [hint["move"] for hint in withheld] == [hint["move"] for hint in practised]
    assert {hint["expected"] for hint in withheld} == {None}
    assert not re.search(r"(Scores|Costs|earns?|game on|about) \d", " ".join(hint["why"] for hint in withheld))


def test_people_are_told_which_markers_to_move_and_what_to_enter(run):
    told = run("score", typed={"rows": PIER}).out
    assert "move the 4th fish by 3" in told and "--practice" in told and "Total" not in told
    assert "fish tracks are stand-ins" in run("score", "--practice", typed={"rows": PIER}).out


@pytest.mark.parametrize("level", cards.LEVELS)
def test_the_cards_of_a_finished_pier_tell_how_many_momo_were_found(level):
    rng = Random(level)
    for _ in range(20):
        laid = rng.sample(cards.level_cards(level), cards.RING + cards.level_turns(level))
        found = rng.randint(0, laid.count("M"))
        for _ in range(found):
            laid.remove("M")
        position = {"kind": "pier", "rows": token_rows({divmod(n, 5): card for n, card in enumerate(laid)})}
        assert tablescore.score(position)["parts"]["momo_removed"] == (0, 1, 3, 6)[found]
        assert tablescore.score(position | {"momo_removed": 0})["parts"]["momo_removed"] == 0
