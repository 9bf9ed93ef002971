"""Score never invents a fact, never loses an entry, and learns only what a player vouched for."""

import io
import json
import zipfile

import pytest

from scoring import questions
from tests.examples import BONUS, CITY, CITY_POINTS, PIER, PIER_POINTS, jpeg
from tests.pages.scripted import ANY_PHOTO, seen
from web.app import create_app
from web.services import Services

GOALS = (*BONUS["columns"], *BONUS["rows"])
SOME_GOALS = (*BONUS["columns"], *[None] * 6)
ROADS = ["RRRRRR", *["......"] * 5]


@pytest.fixture
def thumb(quick_thumb):
    return quick_thumb


def total(thumb):
    return int(thumb.text("#total"))


def test_unseen_bonus_tiles_are_left_out_and_said_to_be_until_they_are_tapped(thumb, script):
    script.photograph(thumb, seen("city", CITY), camera="#score")
    assert total(thumb) == CITY_POINTS and thumb.has("#lacks")
    thumb.tap("#edge-1", "#flipped", "#rest-open")
    assert total(thumb) == CITY_POINTS + 3 and not thumb.has("#lacks")


def test_no_winner_is_named_while_a_total_lacks_something(thumb, script):
    script.photograph(thumb, seen("city", CITY, goals=SOME_GOALS), seen("city", ROADS), camera="#score")
    assert thumb.text("#winner") == "Board 1 leads" and "6+" in thumb.text("#board-2")
    thumb.tap("#board-2", "#edge-3", "#goals-shop,full", "#back", "#table")
    assert thumb.text("#winner") == "Board 1 wins"
    script.photograph(thumb, seen("city", ROADS), seen("city", None), camera="#add")
    assert thumb.text("#winner") == "Board 1 leads" and "could not be read" in thumb.text("#lacks")
    thumb.tap("#board-4", "#remove")
    assert thumb.text("#winner") == "Board 1 wins"
    thumb.tap("Undo")
    assert thumb.has("#board-4")


def test_one_boards_goals_fill_anothers_gaps(thumb, script):
    script.photograph(thumb, seen("city", CITY, goals=GOALS), seen("city", ROADS[::-1]), camera="#score")
    expected = questions.score({"rows": ROADS[::-1], "bonus": BONUS})["total"]
    assert expected == 9 and thumb.texts(".//*[@class='points']") == [str(CITY_POINTS), "9"]


def test_a_tile_says_what_it_earns(thumb, script):
    script.photograph(thumb, seen("city", CITY), camera="#score")
    thumb.tap("#at-1,3")
    assert thumb.text("#why") == "Factory beside a factory +1 Factory beside a road +1 Change"


def test_entries_survive_back_reload_language_a_retake_and_a_restart(site, phone, script, home):
    thumb = phone(site)
    script.photograph(thumb, seen("city", CITY), camera="#score")
    thumb.tap("#side-beachfront", "#edge-1", "#flipped", "#rest-open", "#at-5,5", "#put-H")
    entered = questions.score({"rows": [*CITY[:5], ".....H"], "side": "beachfront", "practice": True})["total"] + 3
    assert total(thumb) == entered
    thumb.back()
    thumb.page.reload()
    thumb.tap("#language")
    assert (total(thumb), thumb.page.locator("h1").inner_text()) == (entered, "計分")

    restarted = create_app(Services.at(home)).test_client(use_cookies=False)
    cookies = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in thumb.page.context.cookies())
    assert f'id="total">{entered}<' in restarted.get("/score/city", headers={"Cookie": cookies}).text

    thumb.tap("#photo")
    script.photograph(thumb, seen("city", [*CITY[:5], ".....H"]))
    assert total(thumb) == entered and not thumb.has("#lacks")


def test_a_correction_outlasts_a_second_photo_that_is_misread_the_same_way(thumb, script):
    misread = ["P" + CITY[0][1:], *CITY[1:]]
    script.photograph(thumb, seen("city", misread), camera="#score")
    thumb.tap("#at-0,0", "#change", "#put-H", "#back")
    script.photograph(thumb, seen("city", misread), camera="#score")
    assert total(thumb) == CITY_POINTS
    thumb.tap("#back")
    script.photograph(thumb, seen("city", ["P.....", *ROADS[:5]]), camera="#score")
    assert "park" in thumb.find("#at-0,0").get("aria-label")


def test_a_city_is_tapped_in_with_one_tap_a_cell(thumb):
    thumb.tap("#score-no-photo", "#by-hand-city", "#put-R", "#put-.", "#put-H", "#done")
    assert total(thumb) == 3


def test_turning_north_keeps_corrections(thumb, script):
    script.photograph(thumb, seen("city", CITY), camera="#score")
    thumb.tap("#at-5,0", "#put-S", "#photo", "#turn", "#done")
    labels = [thumb.find(f"#at-{place}").get("aria-label") for place in ("0,0", "0,5")]
    assert "shop" in labels[0] and "home" in labels[1]


def test_a_pier_says_that_it_lacks_its_score_board_and_keeps_it_over_a_retake(thumb, script):
    rows = ["R1 R2* R3", *PIER[1:]]
    script.photograph(thumb, seen("pier", rows), camera="#score")
    assert thumb.has("#lacks")
    thumb.tap("#score-board", "#marker-1,2", "#points-more", "#done")
    expected = questions.score({"rows": rows, "markers": [0, 2, 0, 0], "points": 1, "practice": True})["total"]
    assert total(thumb) == expected and not thumb.has("#lacks")
    thumb.go("/")
    script.photograph(thumb, seen("pier", rows), camera="#score")
    assert total(thumb) == expected


@pytest.mark.parametrize(
    ("rows", "word"), [(["M M M", "M . M", "R1 R2 R3"], "MOMO"), (["R1 R2 R3", "B1 . B2"], "cards")]
)
def test_a_pier_that_the_box_cannot_hold_is_not_accepted_without_a_word(thumb, script, rows, word):
    script.photograph(thumb, seen("pier", rows), camera="#score")
    assert word in thumb.texts(".//*[@class='notice warn']")[0]


def test_names_save_one_game_which_a_correction_updates(site, phone, script, services):
    thumb = phone(site)
    script.photograph(thumb, seen("city", CITY, goals=GOALS), seen("city", ROADS, goals=GOALS), camera="#score")
    thumb.tap("#names")
    thumb.find("#name-0").fill("<b>Ann")
    thumb.tap("#language", "#language", "#save")
    assert thumb.text("#winner") == "<b>Ann wins"
    thumb.tap("#board-2", "#at-5,5", "#put-R", "#table", "#save-again")
    [game] = services.games.summaries()
    assert (list(game.names), list(game.totals), game.finished) == (["<b>Ann", ""], [CITY_POINTS, 7], True)
    thumb.go("/")
    script.photograph(thumb, seen("pier", PIER), camera="#score")
    thumb.tap("#names", "<b>Ann", "#save")
    assert [list(game.names) for game in services.games.summaries()][0] == ["<b>Ann"]


def test_a_drop_on_the_score_button_leads_to_a_hint(thumb, script):
    script.photograph(thumb, seen("shake", ["HSP", "RRF", "HHS"]), camera="#score")
    thumb.tap("#empty", "#taken-nobody")
    assert thumb.text("#instruction").startswith("Lay ")


def lessons(services):
    return [lesson.rows for lesson in services.profile.lessons.all()]


def test_a_what_if_teaches_nothing(thumb, services):
    thumb.photograph(jpeg("city"), "#score")
    thumb.tap("#at-3,3", "#put-P")
    assert thumb.has("Yes, learn it")
    assert lessons(services) == []


def test_a_photo_gives_one_lesson_which_any_phone_can_undo(thumb, services, script):
    services.profile.save_pin_hash("pbkdf2:sha256:1$salt$0")
    script.photograph(thumb, seen("city", ["P" + CITY[0][1:], *CITY[1:]], [(0, 0)]), camera="#score", jpeg=jpeg("city"))
    thumb.tap("#check", "#put-H")
    assert lessons(services) == [CITY]
    thumb.tap("#at-0,0", "#change", "#put-S")
    assert lessons(services) == []
    thumb.tap("#at-0,0", "#change", "#put-H", "Yes, learn it")
    assert lessons(services) == [CITY]
    thumb.tap("Undo")
    assert lessons(services) == []


def test_corners_start_on_the_found_grid_and_read_it_again(site, phone):
    thumb = phone(site)
    thumb.photograph(jpeg("pier"), "#score")
    before = total(thumb)
    thumb.tap("#photo", "#corners")
    assert [thumb.find(side).input_value() for side in ("#height", "#width")] == ["3", "3"]
    thumb.find("#height").fill("")
    thumb.tap("#read")
    assert "how many rows" in thumb.text("#problem")
    thumb.find("#height").fill("3")
    thumb.tap("#read")
    assert total(thumb) == before == PIER_POINTS


def test_a_photo_of_nothing_offers_the_corners_and_tapping_in(thumb):
    thumb.photograph(ANY_PHOTO, "#score")
    assert thumb.has("#read")
    thumb.tap("#by-hand-pier", *(f"#put-{card}" for card in " ".join(PIER).split() if card != "."))
    assert total(thumb) == PIER_POINTS


def test_the_bug_report_holds_the_photo_and_the_corrected_rows(client, script):
    script.things = [seen("city", CITY)]
    client.post("/score", data={"file": (io.BytesIO(ANY_PHOTO), "a.jpg")})
    client.post("/check/score-city-0", data={"at": "5,5", "put": "R"})
    archive = zipfile.ZipFile(io.BytesIO(client.get("/photos/of/score-city-0/report").data))
    picture, truth = archive.namelist()
    told = json.loads(archive.read(truth))
    assert picture.endswith(told["photo"]) and (told["read"], told["rows"]) == (CITY, [*CITY[:5], ".....R"])
