"""A city's hints: the board is remembered, the rounds are counted, and no hint is illegal."""

from xml.etree.ElementTree import tostring

import pytest

from tests.examples import CITY, DROP, city
from tests.pages.scripted import seen
from tests.pages.tracked import state

OTHER_DROP = ["PPS", "FHR", "SHF"]
GROWN = [*CITY[:5], "RR...."]  # with the roads of DROP
FULL = ["HPRRSH", "PSFRSP", "HPFRSH", "SSRRFF", "HRHPFR", "PHSHHR"]
# No two empty cells lie side by side, but two lie one above the other.
CROWDED = [".PRRSH", ".SFRSP", *FULL[2:]]
PAIRS_AND_MORE = ["HHS", "SSS", "SSS"]


def set_round(thumb, number):
    thumb.tap("#more", "#setup")
    thumb.fill("#round", str(number))
    thumb.tap("#save")


@pytest.fixture
def placing(thumb, script):
    """A phone that has photographed its board and the drop in round 4."""
    script.photograph(thumb, seen("city", CITY), seen("shake", DROP), camera="#hint")
    set_round(thumb, 4)
    return thumb


@pytest.fixture
def hinted(placing):
    placing.tap("#hint", "#taken-H")
    return placing


def tiles(services):
    return len(state(services).tokens(0))


def test_a_drop_alone_shows_each_colours_pattern_and_names_no_round(thumb, script):
    script.photograph(thumb, seen("shake", DROP), camera="#hint")
    cubes = {letter: len(thumb.find(f"#colour-{letter}").findall(".//use")) for letter in thumb.ids("colour-")}
    assert cubes == {"H": 3, "S": 2, "R": 2, "P": 1, "F": 1}
    assert thumb.title == "Hint"
    thumb.tap("#colour-S")
    assert len(thumb.root.findall(".//*[@class='stage']//g[@class='tile S']")) == 2


@pytest.mark.parametrize("order", [1, -1])
def test_the_drop_and_the_board_may_be_photographed_in_either_order(thumb, script, order):
    first, second = [seen("shake", DROP), seen("city", CITY)][::order]
    script.photograph(thumb, first, camera="#hint")
    script.photograph(thumb, second)
    thumb.tap("#hint", "#taken-H")
    assert thumb.text("#instruction").startswith("Lay the")


def test_a_drop_on_the_score_button_leads_to_a_hint(thumb, script):
    script.photograph(thumb, seen("shake", DROP), camera="#score")
    thumb.tap("#by-hand", "#all-right", "#hint", "#taken-none")
    assert thumb.text("#instruction").startswith("Lay ")


def test_a_drop_is_tapped_in_with_a_slip_taken_back(thumb, services):
    thumb.tap("#hint-no-photo", "#by-hand-shake", "#cube-P", "#earlier", *(f"#cube-{cube}" for cube in "".join(DROP)))
    assert state(services).drop == tuple(DROP)


def test_a_colour_shows_every_cell_that_it_can_cover_or_why_there_is_none(thumb, script):
    script.photograph(thumb, seen("city", ["..RRSH", *FULL[1:]]), seen("shake", PAIRS_AND_MORE), camera="#hint")
    thumb.tap("#colour-H")
    assert thumb.ids("at-") == ["0,0", "0,1"] and thumb.marked("fits") == 2
    thumb.tap("#colour-S")
    assert thumb.text("#status") == "The shop pattern fits nowhere."


def test_trying_a_move_changes_nothing_until_it_is_said_to_be_laid(placing, services):
    before = services.games.get(1).version
    placing.tap("#colour-R", "#at-5,0")
    assert placing.text("#scores-now") == "Scores +2 now"
    assert placing.text("#reason").startswith("It ") and "best" in placing.text("#standing")
    assert placing.text("#ends-near").split()[-1].isdigit()
    assert services.games.get(1).version == before
    placing.tap("#lay")
    assert list(state(services).cities[0].rows) == GROWN
    placing.tap("#undo")
    assert list(state(services).cities[0].rows) == CITY


def test_the_best_hint_tried_by_hand_is_judged_as_the_hint_was(hinted):
    reason, move = hinted.text("#reason"), hinted.root.find(".//input[@name='move']").get("value")
    hinted.tap("#back")
    for colour in hinted.ids("colour-"):
        hinted.tap(f"#colour-{colour}")
        for at in hinted.ids("at-") if f'"{colour}"' in move else ():
            hinted.tap(f"#at-{at}")
            if hinted.root.find(".//input[@name='move']").get("value") == move:
                assert hinted.text("#reason") == reason and "behind" not in hinted.text("#standing")
                return
    pytest.fail("The hinted move cannot be tapped")


@pytest.mark.parametrize(
    "photos",
    [
        [[("city", GROWN), ("shake", OTHER_DROP)]],
        [[("city", GROWN)], [("shake", OTHER_DROP)]],
        [[("shake", OTHER_DROP)], [("city", GROWN)]],
        [[("city", GROWN), ("shake", OTHER_DROP)]] * 2,
    ],
)
def test_the_next_round_is_counted_once_however_it_is_photographed(hinted, script, services, photos):
    for things in photos:
        hinted.go("/")
        script.photograph(hinted, *(seen(*thing) for thing in things), camera="#hint")
    assert tiles(services) == 13
    hinted.tap("#hint", "#taken-P")
    assert hinted.title == "Round 5 of 15" and hinted.has("#instruction")


def test_a_move_of_five_tiles_is_one_round(thumb, script):
    script.photograph(thumb, seen("city", CITY), seen("shake", ["HSP", "HRF", "HHH"]), camera="#hint")
    set_round(thumb, 4)
    grown = [*CITY[:3], "H.....", "H..HP.", "HHH..."]
    script.photograph(thumb, seen("city", grown), seen("shake", OTHER_DROP))
    assert thumb.title == "Round 5 of 15"


def test_the_same_drop_from_the_other_side_is_the_same_round(placing, script, services):
    board, drop = ([row[::-1] for row in rows[::-1]] for rows in (CITY, DROP))
    script.photograph(placing, seen("city", board), seen("shake", drop))
    assert placing.title == "Round 4 of 15" and state(services).drop == tuple(DROP)


def test_a_hint_is_never_taken_as_laid(hinted, script, services):
    hinted.tap("#back")
    script.photograph(hinted, seen("shake", OTHER_DROP))
    assert tiles(services) == 11 and hinted.title == "Round 5 of 15"
    assert hinted.text("#status") == "Your board was not seen." and not hinted.has("#hint")


def test_correcting_a_cube_stays_in_the_round(placing, services):
    placing.tap("#drop", "#at-0,0", "#put-P")
    assert state(services).drop == ("PSP", "RRF", "HHS") and placing.title == "Round 4 of 15"


def test_doubtful_cubes_are_settled_in_one_tap(thumb, script):
    script.photograph(thumb, seen("city", CITY), seen("shake", DROP, [(0, 0), (1, 1)]), camera="#hint")
    thumb.tap("#check-drop", "#all-right")
    assert not thumb.marked("unsure") and thumb.has("#hint")


def test_a_pass_is_a_round_and_is_explained(thumb, script):
    script.photograph(thumb, seen("city", CROWDED), seen("shake", DROP), camera="#hint")
    set_round(thumb, 13)
    script.photograph(thumb, seen("city", ["P" + CROWDED[0][1:], *CROWDED[1:]]), seen("shake", PAIRS_AND_MORE))
    assert thumb.title == "Round 15 of 15" and thumb.has("#passed")


def test_a_guessed_round_stays_a_guess_and_the_barred_colour_is_never_hinted(thumb, script):
    late = ["HPRRSH", "PSFRSP", "HPFRSH", "SSRRFF", "HR....", "......"]
    script.photograph(thumb, seen("city", late), seen("shake", DROP), camera="#hint")
    thumb.tap("#hint", "#taken-P")
    assert thumb.title.startswith("About round")
    for number in thumb.ids("show-"):
        thumb.tap(f"#show-{number}")
        assert "park" not in thumb.text("#instruction")


def test_the_round_is_asked_for_where_it_decides_between_a_pass_and_a_move(thumb, script):
    late = ["H.RRSH", "PSF.SP", ".PFRS.", "SS.RFF", "HRHP.R", "P.SHHR"]
    script.photograph(thumb, seen("city", late), seen("shake", ["PSS", "SSS", "SSS"]), camera="#hint")
    thumb.tap("#hint", "#taken-P")
    assert not thumb.has("#pass")
    thumb.tap("#set-round")
    thumb.fill("#round", "13")
    thumb.tap("#save", "#hint")
    assert "park" in thumb.text("#instruction")


def test_scoring_another_city_leaves_the_hints_board_alone(hinted, script):
    instruction = hinted.text("#instruction")
    hinted.go("/")
    script.photograph(hinted, seen("city", city("FFF", "SSS")), camera="#score")
    hinted.tap("#back", "#last-hint", "#hint")
    assert (hinted.title, hinted.text("#instruction")) == ("Round 4 of 15", instruction)


def test_each_of_the_three_hints_is_drawn_when_tapped_and_ties_are_not_ranked(hinted):
    drawn = set()
    for number in (1, 2, 3):
        hinted.tap(f"#show-{number}")
        drawn.add(tostring(hinted.root.find(".//*[@class='stage']")))
        label, points = hinted.text(f"#show-{number}").split(" ends near ")
        assert (label == "Weaker") == (int(points) < int(hinted.text("#show-1").split()[-1]))
    assert len(drawn) == 3


def test_a_doubt_can_be_tapped_on_a_hint(thumb, script, services):
    script.photograph(thumb, seen("city", CITY, {(1, 2): "P"}), seen("shake", DROP), camera="#hint")
    thumb.tap("#hint", "#taken-H", "#at-1,2", "#put-P")
    assert state(services).cities[0][1, 2] == "P" and not thumb.marked("unsure")


def test_a_hint_says_that_it_lacks_the_goals_and_all_six_are_set_in_one_visit(placing, services):
    goals = ["full,road", "full,park", "full,mixed", "shop,full", "home,full", "factory,full"]
    placing.tap("#hint", "#taken-H")
    assert placing.has("#set-goals")
    placing.tap("#back", "#edge-0", *(f"#goals-{pair}" for pair in goals), "#hint")
    assert [",".join(state(services).cities[0].goals_of(tile)) for tile in range(6)] == goals
    assert placing.has("#instruction") and not placing.has("#set-goals")


def test_on_an_unentered_beachfront_a_hint_quotes_no_points(placing):
    placing.tap("#more", "#setup", "#side-beachfront", "#save", "#hint", "#taken-H")
    assert placing.text("#show-1") == "Best move"
    placing.tap("#back", "#colour-R", "#at-5,0")
    assert not placing.has("#scores-now") and not placing.has("#ends-near")


def test_a_hint_has_the_bag_rule(thumb, script):
    script.photograph(thumb, seen("city", city()), seen("shake", DROP), camera="#hint")
    thumb.tap("#more", "#odds")
    full = [int(count) for count in thumb.texts(".//tbody/tr/td[1]")]
    thumb.tap("#back", "#more", "#setup", "#house_rule-bag", "#save", "#more", "#odds")
    assert sum(full) - sum(int(count) for count in thumb.texts(".//tbody/tr/td[1]")) == 9


@pytest.fixture
def stuck(thumb, script):
    """With the Powers rule, and nothing that fits without one."""
    script.photograph(thumb, seen("city", CROWDED), seen("shake", PAIRS_AND_MORE), camera="#hint")
    thumb.tap("#more", "#setup", "#house_rule-powers", "#save")
    return thumb


def test_when_nothing_fits_the_hint_uses_a_power(stuck):
    stuck.tap("#hint")
    if stuck.has("#taken-none"):
        stuck.tap("#taken-none")
    assert "home" in stuck.text("#instruction")


def test_when_nothing_fits_the_power_to_turn_is_named_and_can_be_used(stuck, services):
    assert "power to turn a pattern" in stuck.text("#status") and stuck.has("#pass")
    stuck.tap("#colour-H", "#at-0,0", "#lay")
    assert [row[0] for row in state(services).cities[0].rows[:2]] == ["H", "H"]
    assert state(services).powers(0) == {"relocate"}


def test_when_nothing_fits_a_tile_can_be_moved_from_the_same_screen(stuck, services):
    stuck.tap("#move-a-tile", "#source-0,1", "#target-1,0", "#lay", "#colour-H", "#at-0,0", "#lay")
    assert state(services).cities[0].rows[:2] == ("HHRRSH", "PSFRSP")
    assert state(services).powers(0) == {"turn"}
