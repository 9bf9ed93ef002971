"""Check my copy, from an empty data directory to what is known of the copy."""

from random import Random

import pytest

from calibration import checks
from scoring.pier.settings import PierSettings
from tests.examples import DROP, edition, jpeg, picture
from tests.pages import checking
from tests.pages.checking import city_photo, compare, pier_photo
from tests.pages.entering import enter_tracks, paint_beachfront
from tests.pages.scripted import ANY_PHOTO
from tests.pages.tracked import attach_camera

# What a person is allowed for each deed, in seconds. A photo includes reading the page, and the wait for its answer.
A_TAP = 1
A_PHOTO = 15
A_PIECE = 1.5  # to lay it out, and then to compare it with its reading
THREE_MINUTES = 180
OTHER_DROP = ["SSF", "PRH", "RFP"]


@pytest.fixture
def thumb(quick_thumb):
    return quick_thumb


def seconds(thumb, pieces):
    photos, taps = thumb.counted()
    return photos * A_PHOTO + taps * A_TAP + pieces * A_PIECE


def test_a_city_is_checked_in_three_minutes_and_then_beachfront_is_asked_for(site, phone):
    thumb, pieces = phone(f"{site}/settings/check"), edition("city", detailed=True)
    thumb.photograph(city_photo(checking.FIRST_CITY, checking.FIRST_DROP, pieces=pieces))
    taught, _ = compare(thumb, {"city": checking.FIRST_CITY, "shake": checking.FIRST_DROP})
    thumb.photograph(city_photo(checking.SECOND_CITY, checking.SECOND_DROP, 1, pieces=pieces))
    tested, misread = compare(thumb, {"city": checking.SECOND_CITY, "shake": checking.SECOND_DROP})
    assert thumb.page.locator(".total").inner_text() == f"{tested - misread} / {tested}"
    assert thumb.photos == 2 and seconds(thumb, taught + tested) <= THREE_MINUTES
    assert "Missing" in thumb.text("#beachfront")
    thumb.tap("#next")
    paint_beachfront(thumb)
    assert "Entered" in thumb.text("#beachfront") and not thumb.has("#next")


def test_a_pier_is_checked_in_three_minutes_and_its_first_photo_sets_the_deck(site, phone, services):
    thumb, pieces = phone(f"{site}/settings/check"), edition("pier", detailed=True)
    thumb.tap("#skip")
    thumb.photograph(pier_photo(checking.EVERY_CARD, pieces=pieces))
    taught, _ = compare(thumb, {"pier": checking.EVERY_CARD})
    thumb.photograph(pier_photo(checking.SECOND_PIER, 1, pieces=pieces))
    tested, misread = compare(thumb, {"pier": checking.SECOND_PIER})
    assert thumb.page.locator(".total").inner_text() == f"{tested - misread} / {tested}"
    assert thumb.photos == 2 and seconds(thumb, taught + tested) <= THREE_MINUTES
    assert services.profile.settings(PierSettings).deck == checking.DECK
    thumb.tap("#next")
    enter_tracks(thumb)
    thumb.tap("#onward")
    assert "Entered" in thumb.text("#fish") and "Not checked" in thumb.text("#checked-city")
    assert checks.are_done(services.profile) and not services.profile.settings(PierSettings).stand_ins


def teach_a_drop(thumb):
    thumb.go("/settings/check/city")
    thumb.photograph(jpeg("shake"))
    thumb.tap("#confirm")


def test_a_correction_in_the_test_counts_against_the_reader(thumb, services):
    teach_a_drop(thumb)
    thumb.photograph(jpeg("shake", OTHER_DROP, 1))
    thumb.tap("#at-0,0", "#put-P", "#at-1,1", "#put-H", "#at-1,1", "#put-R", "#confirm")
    assert checks.latest(services.profile) == {"shake": checks.Check(pieces=9, right=8)}


def test_pieces_that_lie_as_before_are_no_test(thumb, services):
    teach_a_drop(thumb)
    thumb.photograph(jpeg("shake", seed=1))
    thumb.tap("#confirm")
    assert "that was no test" in thumb.texts(".//main")[0] and not checks.latest(services.profile)


def test_what_a_photo_lacks_is_named_and_asked_for_again(thumb):
    teach_a_drop(thumb)
    assert thumb.has("#corners-city") and not thumb.has("#corners-shake") and thumb.has("#camera")


def test_nothing_is_learned_from_a_photo_that_is_dropped_and_two_taps_learn_once(client, thumb, services):
    thumb.go("/settings/check/city")
    thumb.photograph(jpeg("shake"))
    thumb.tap("#drop")
    assert not services.profile.lessons.all()
    thumb.photograph(jpeg("shake"))
    form = {"of": thumb.root.find(".//input[@name='of']").get("value")}
    assert [client.post("/settings/check/city/confirm", data=form).status_code for _ in "12"] == [303, 303]
    assert [lesson.rows for lesson in services.profile.lessons.all()] == [DROP]


def test_a_tap_on_an_old_page_cannot_change_a_newer_photo(client, thumb):
    thumb.go("/settings/check/city")
    thumb.photograph(jpeg("shake"))
    old = thumb.root.find(".//input[@name='of']").get("value")
    thumb.tap("#drop")
    thumb.photograph(jpeg("shake", OTHER_DROP))
    assert client.post("/settings/check/city/put", data={"of": old, "at": "0,0", "put": "H"}).status_code == 400


def test_corrections_outlast_a_reload_and_a_change_of_language(thumb, services):
    thumb.go("/settings/check/city")
    thumb.photograph(jpeg("shake"))
    thumb.tap("#at-0,0", "#put-F", "#language")
    thumb.go("/settings/check")
    thumb.tap("#confirm")
    assert [lesson.rows for lesson in services.profile.lessons.all()] == [["FSP", *DROP[1:]]]


def test_a_set_with_cards_missing_does_not_set_the_deck(thumb, services):
    thumb.go("/settings/check/pier")
    thumb.photograph(pier_photo(checking.EVERY_CARD[:3]))
    thumb.tap("#confirm")
    assert "did not set your deck" in thumb.texts(".//main")[0]
    assert "deck" in services.profile.settings(PierSettings).stand_ins


def test_a_missed_card_can_be_added_beyond_the_edge(thumb):
    thumb.go("/settings/check/pier")
    thumb.photograph(pier_photo(checking.EVERY_CARD))
    thumb.tap("#wider", "#at--1,2", "#put-B4")
    assert "blue 4" in thumb.find("#at--1,2").get("aria-label")


def test_a_photo_with_nothing_in_it_offers_its_corners_and_never_tapping_in(thumb):
    thumb.go("/settings/check/city")
    thumb.photograph(ANY_PHOTO)
    assert "No city board" in thumb.texts(".//main")[0] and "No 3×3 block" in thumb.texts(".//main")[0]
    thumb.tap("#corners-city")
    assert thumb.has("#read") and "by hand" not in thumb.texts(".//main")[0]


def test_marked_corners_are_read_and_learned_from(client, thumb, services):
    drawn = picture("shake")
    corners = services.reader.read(drawn, "shake").corners / drawn.shape[1::-1]
    thumb.go("/settings/check/city")
    thumb.photograph(jpeg("shake"))
    thumb.go("/settings/check/city/corners?subject=shake")
    form = {"photo": thumb.root.find(".//input[@name='photo']").get("value"), "subject": "shake"}
    client.post("/settings/check/city/corners", data=form | {"corner": [f"{x:.4f},{y:.4f}" for x, y in corners]})
    thumb.go("/settings/check/city")
    thumb.tap("#confirm")
    assert [lesson.rows for lesson in services.profile.lessons.all()] == [DROP]


def test_the_camera_over_the_table_can_take_the_photo(thumb, services):
    thumb.go("/settings/check/city")
    assert not thumb.has("#overhead")
    attach_camera(services).frame = picture("shake")
    thumb.go("/settings/check/city")
    thumb.tap("#overhead", "#confirm")
    assert [lesson.rows for lesson in services.profile.lessons.all()] == [DROP]


def test_no_mangled_form_breaks_a_page_of_your_copy(client, thumb):
    names = ["at", "put", "of", "margin", "again", "subject", "photo", "rows", "columns", "corner", "overhead", "page"]
    names += ["press", "marker", "card", "brush", "save", "back", "redo"]
    values = ["", "0", "1", "-1", "0,0", "-1,0", "99,99", "-9,-9", "9" * 30, "H", ".", "R1", "pier", "up", "漢", "/"]
    paths = [f"check/{game}{page}" for game in ("city", "pier") for page in ("", "/put", "/corners", "/photo.jpg")]
    paths += ["fish", "deck", "rules", "layout/landlocked", "changes", "changes/1", f"changes/{'9' * 30}"]
    paths += ["lessons", "lessons/1.jpg", "lessons/1/forget", "copy-file", "copy-file/preview", "copy-file/import"]
    thumb.go("/settings/check/pier")
    thumb.photograph(jpeg("pier"))
    current, rng = {"of": thumb.root.find(".//input[@name='of']").get("value")}, Random(1)
    for path in paths * 12:
        data = current | {name: rng.choice(values) for name in rng.sample(names, 6)}
        assert client.post(f"/settings/{path}", data=data).status_code < 500, (path, data)
        assert client.get(f"/settings/{path}", query_string=data).status_code < 500, (path, data)
