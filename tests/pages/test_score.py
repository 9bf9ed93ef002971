"""Score never invents a fact, and never loses an entry."""

import csv
import io

import pytest

from scoring import questions
from tests.examples import BONUS, CITY, CITY_POINTS, GOALS, PIER, PIER_POINTS
from tests.pages.entering import BEACHFRONT, TRACKS, enter_tracks, paint_beachfront
from tests.pages.quick_thumb import QuickThumb, Refused
from tests.pages.scripted import ANY_PHOTO, FACE_UP, seen
from tests.pages.tracked import own_the_tracks, state
from web.app import create_app
from web.services import Services

ROADS = ["RRRRRR", *["......"] * 5]
FINISHED_PIER = ["R1 R2 R3 R4 .", "B4 B1 R5 B5 R1", "B3 R6 B2 B6 R3", "R5 . . . ."]


def total(thumb):
    return int(thumb.text("#total"))


def with_goals(rows, **more):
    return seen("city", rows, goals=tuple(GOALS), **more)


def test_a_bonus_tile_that_may_have_been_earned_is_left_out_and_asked_about(thumb, script):
    script.photograph(thumb, seen("city", CITY, flipped=FACE_UP), camera="#score")
    assert thumb.text("#total") == f"{CITY_POINTS}+"
    thumb.tap("#bonus", "#earned")
    assert total(thumb) == CITY_POINTS + 3 and not thumb.has("#bonus")


def test_two_full_lines_earn_an_unflipped_tile_and_the_page_shows_which(thumb, script):
    rows = ["HHHHHH", "HHHHHH", *["......"] * 4]
    script.photograph(thumb, seen("city", rows, flipped=FACE_UP), camera="#score")
    assert "rows 1 and 2" in thumb.text("#disagrees-notice")
    thumb.tap("#disagrees")
    assert thumb.root.find(".//g[@class='chosen']/g").get("class") == "bonus flipped"


def test_no_winner_is_named_while_a_bonus_tile_could_change_it(thumb, script, services):
    script.photograph(thumb, seen("city", ROADS), seen("city", ["H.H.H.", *["......"] * 4, "..H..."]), camera="#score")
    assert thumb.text("#winner") == "Player 2 leads" and thumb.text("#total-0") == "6+"
    assert "winner depends" in thumb.text("#bonus-notice")
    thumb.tap("#bonus", "#goals-full,road")
    while thumb.has("#none-earned"):
        thumb.tap("#none-earned")
    assert thumb.text("#winner") == "Player 1 wins"
    thumb.tap("#names", "#save")
    assert [list(game.winners) for game in services.games.summaries()] == [[0]]


def test_a_board_that_could_not_be_read_holds_back_the_winner_until_it_is_removed(thumb, script):
    script.photograph(thumb, with_goals(CITY), with_goals(ROADS), seen("city", None), camera="#score")
    assert thumb.text("#winner") == "No winner yet" and thumb.texts(".//*[@class='notice warn']")[0] == "Too blurred."
    thumb.reload()
    thumb.tap("#missing", "#remove")
    assert thumb.text("#winner") == "Player 1 wins"
    thumb.tap("Undo")
    assert thumb.has("#seat-2")


def test_one_boards_goals_fill_anothers_gaps(thumb, script):
    script.photograph(thumb, with_goals(CITY), seen("city", ROADS[::-1]), camera="#score")
    assert questions.score({"rows": ROADS[::-1], "bonus": BONUS})["total"] == 9
    assert [thumb.text(f"#total-{seat}") for seat in (0, 1)] == [str(CITY_POINTS), "9"]


def test_a_tile_says_what_it_earns(thumb, script):
    script.photograph(thumb, seen("city", CITY), camera="#score")
    thumb.tap("#at-1,3")
    assert thumb.text("#why") == "Factory beside a factory +1 Factory beside a road +1 Correct"


def test_a_doubt_marks_the_total_until_it_is_settled_and_outlasts_other_taps_and_a_restart(thumb, script, home):
    script.photograph(thumb, with_goals(CITY, unsure={(1, 2): "P"}), camera="#score")
    thumb.tap("#names", "#save")
    restarted = QuickThumb(create_app(Services.at(home)).test_client())
    restarted.go("/games/1")
    assert restarted.text("#total") == f"{CITY_POINTS}?" and restarted.marked("unsure") == 1
    restarted.tap("#check")
    assert restarted.root.findall(".//img[@class='crop']")
    restarted.tap("#all-right")
    assert total(restarted) == CITY_POINTS


def test_entries_survive_back_reload_language_and_a_retake(site, phone, script):
    thumb = phone(site)
    script.photograph(thumb, seen("city", CITY), camera="#score")
    thumb.tap("#bonus", "#earned", "#at-5,5", "#put-H")
    entered = str(CITY_POINTS + 3 + 2)
    assert thumb.text("#total") == entered
    thumb.back()
    thumb.page.reload()
    thumb.tap("#language")
    assert thumb.text("#total") == entered
    thumb.tap("#photo")
    script.photograph(thumb, seen("city", [*CITY[:5], ".....H"]))
    assert thumb.text("#total") == entered


def test_a_correction_outlasts_a_second_photo_that_is_misread_the_same_way(thumb, script):
    misread = with_goals(["P" + CITY[0][1:], *CITY[1:]])
    script.photograph(thumb, misread, camera="#score")
    thumb.tap("#at-0,0", "#change", "#put-H", "#back")
    script.photograph(thumb, misread, camera="#score")
    assert total(thumb) == CITY_POINTS
    thumb.tap("#back")
    script.photograph(thumb, seen("city", ["P.....", *ROADS[:5]]), camera="#score")
    assert "park" in thumb.find("#at-0,0").get("aria-label")


def test_two_cities_are_tapped_in_with_one_tap_a_cell(thumb):
    thumb.tap("#score-no-photo")
    assert thumb.ids("by-hand-") == ["city", "pier"]
    thumb.tap("#by-hand-city", "#put-R", "#put-.", "#put-H", "#done")
    assert total(thumb) == 3
    thumb.tap("#more", "#add-by-hand", "#put-H", "#done")
    assert [thumb.text(f"#total-{seat}") for seat in (0, 1)] == ["3", "2"]


def test_turning_north_keeps_corrections_and_four_turns_change_nothing(thumb, script):
    script.photograph(thumb, seen("city", CITY, flipped=(False, True, *[False] * 4)), camera="#score")
    thumb.tap("#at-5,0", "#put-S")
    before = thumb.text("#total")
    thumb.tap("#photo", "#turn", "#done")
    labels = [thumb.find(f"#at-{place}").get("aria-label") for place in ("0,0", "0,5")]
    assert "shop" in labels[0] and "home" in labels[1]
    thumb.tap("#photo", *["#turn"] * 3, "#done")
    assert thumb.text("#total") == before


def test_beachfront_has_no_total_until_its_layout_is_painted_right_there(thumb, script):
    script.photograph(thumb, with_goals(CITY), with_goals(ROADS), camera="#score")
    thumb.tap("#side-beachfront")
    assert (thumb.text("#winner"), thumb.text("#total-0")) == ("No winner yet", "–")
    thumb.tap("#set-stand-in")
    paint_beachfront(thumb)
    question = {"rows": CITY, "bonus": BONUS, "side": "beachfront", "layout": BEACHFRONT}
    assert (thumb.text("#winner"), thumb.text("#total-0")) == ("Player 1 wins", str(questions.score(question)["total"]))


def test_a_pier_with_no_tracks_gives_what_is_certain_and_its_total_once_they_are_entered(site, phone, script):
    thumb = phone(site)
    script.photograph(thumb, seen("pier", FINISHED_PIER), camera="#score")
    assert thumb.text("#total") == "–" and not thumb.page.locator(".stars").count()
    moves = questions.score({"rows": FINISHED_PIER})["marker_moves"]
    assert [int(line.split()[-1]) for line in thumb.text("#marker-moves").splitlines()] == [n for n in moves if n]
    thumb.tap("#set-stand-in")
    enter_tracks(thumb, [track[:2] for track in TRACKS])
    assert total(thumb) == questions.score({"rows": FINISHED_PIER, "fish": [track[:2] for track in TRACKS]})["total"]


def test_a_pier_with_an_inspector_needs_its_markers_and_keeps_them_over_a_retake(thumb, script, services):
    own_the_tracks(services)
    rows = ["R1 R2* R3 R4 .", *FINISHED_PIER[1:]]
    script.photograph(thumb, seen("pier", rows), camera="#score")
    assert thumb.text("#total") == "–"
    thumb.tap("#markers", "#marker-1,2", "#points-more", "#save")
    expected = questions.score({"rows": rows, "markers": [0, 2, 0, 0], "points": 1, "practice": True})["total"]
    assert total(thumb) == expected and not thumb.has("#markers")
    thumb.go("/")
    script.photograph(thumb, seen("pier", rows), camera="#score")
    assert total(thumb) == expected


def test_a_typed_total_is_the_total_everywhere_and_a_blank_takes_it_back(thumb, script, client):
    script.photograph(thumb, seen("pier", FINISHED_PIER), camera="#score")
    thumb.tap("#type-total")
    thumb.fill("#total", "41")
    thumb.tap("#save", "#names", "#save")
    assert total(thumb) == 41 and not thumb.has("#set-stand-in")
    [row] = csv.DictReader(io.StringIO(client.get("/api/history.csv").text.lstrip("\ufeff")))
    assert row["total"] == "41"
    thumb.tap("#more", "#menu-total")
    thumb.fill("#total", "")
    thumb.tap("#save")
    assert thumb.text("#total") == "–"


def test_the_cards_of_a_finished_pier_tell_how_many_momo_were_found(thumb, script, services):
    rows = [*FINISHED_PIER[:3], "R5 M R- R- ."]
    script.photograph(thumb, seen("pier", rows), camera="#score")
    thumb.tap("#names", "#save")
    assert state(services).pier.momo_removed == 2


@pytest.mark.parametrize(
    "rows", [["M M M", "M . M", "R1 R2 R3"], ["R1* R2* R3* R4* .", "B4 B1 R5* B5 R1*", *FINISHED_PIER[2:]]]
)
def test_a_photo_of_more_momo_or_inspectors_than_the_box_holds_is_doubted(thumb, script, rows):
    script.photograph(thumb, seen("pier", rows), camera="#score")
    assert thumb.has("#check") and thumb.marked("unsure")


def test_too_small_a_pier_is_not_accepted_without_a_word(thumb, script):
    script.photograph(thumb, seen("pier", ["R1 R2 R3", "B1 . B2"]), camera="#score")
    assert "eight cards" in thumb.text("#warnings-notice")


def test_a_sixth_inspector_is_refused(thumb, script):
    script.photograph(
        thumb, seen("pier", ["R1* R2* R3* R4* .", "B4 B1 R5* B5 R1", *FINISHED_PIER[2:]]), camera="#score"
    )
    with pytest.raises(Refused, match="five inspectors"):
        thumb.tap("#at-1,4", "#change", "#put-R1*")


def test_a_gap_in_a_pier_is_tapped_to_add_a_missed_card(thumb, script, services):
    script.photograph(thumb, seen("pier", [row.replace("B1", ".") for row in FINISHED_PIER]), camera="#score")
    thumb.tap("#at-1,1", "#put-B1")
    assert state(services).tokens()[1, 1] == "B1" and not thumb.has("#warnings-notice")


def test_a_photo_of_nothing_offers_the_corners_and_tapping_in(thumb, services):
    own_the_tracks(services)
    thumb.photograph(ANY_PHOTO, "#score")
    assert thumb.has("#read") and thumb.root.findall(".//*[@class='notice warn']")
    thumb.tap("#by-hand", "#by-hand-pier", "#put-R1")
    for row, line in enumerate(PIER):
        for column, card in enumerate(line.split()):
            if card not in (".", "R1"):
                thumb.tap(f"#at-{row},{column}", f"#put-{card}")
    thumb.tap("#done")
    assert total(thumb) == PIER_POINTS


def test_a_drawn_example_is_labelled_and_stays_out_of_history(thumb, script, services):
    script.things = [seen("pier", FINISHED_PIER)]
    thumb.tap("#score-no-photo", "#example-pier")
    assert thumb.has("#practice-notice") and not thumb.has("#names")
    thumb.tap("#more", "#menu-names", "#save")
    assert services.games.summaries() == []


def test_the_front_page_leads_to_check_my_copy(thumb):
    thumb.tap("#check-copy")
    assert thumb.title == "Check my copy"
