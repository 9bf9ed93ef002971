"""The owner's tracks, deck, layout and lessons; and the PIN that guards them."""

import pytest

from scoring.city.settings import CitySettings
from scoring.pier.notation import tracks_json
from scoring.pier.settings import PierSettings
from tests.examples import DROP, PIER, jpeg
from tests.pages.scripted import seen


@pytest.fixture
def thumb(quick_thumb):
    return quick_thumb


def test_a_score_on_stand_ins_leads_through_them_all_and_back(thumb, script, services):
    script.photograph(thumb, seen("pier", PIER), camera="#score")
    thumb.tap("#set-stand-in", "#worth-7", "#icon-up", "#worth-0", "#length-less", "#marker-2,1", "#worth-30")
    thumb.tap("#marker-2,1", "#ten", "#save")
    assert thumb.text("#total") == "42"
    thumb.go("/settings/copy")
    thumb.tap("#next", "#brush-beach", "#at-2,2", "#save", "#next")
    thumb.tap("#card-R2", "#card-R1", "#card-R1", "#card-R1", "#card-R1", "#save")
    assert thumb.text("#next") == "On to the lessons"
    pier, city = services.profile.settings(PierSettings), services.profile.settings(CitySettings)
    assert tracks_json(pier.tracks)[0] == ["7", "up", "18"]
    assert (pier.deck.count("R1"), pier.deck.count("R2"), city.layouts["beachfront"].beach[2]) == (1, 2, "..x..x")


def test_taps_count_for_nothing_until_saved_and_outlast_saving_something_else(client, services):
    client.post("/settings/layout/beachfront", data={"at": "2,2"})
    client.post("/settings/fish", data={"worth": "9"})
    client.post("/settings/deck/save")
    assert services.profile.settings(CitySettings).stand_ins == ["beachfront_layout"]
    assert services.profile.settings(PierSettings).stand_ins == ["fish_tracks"]
    client.post("/settings/fish/save")
    assert services.profile.settings(PierSettings).tracks.worth(0, 1) == 9


def test_an_unlikely_deck_is_questioned(client):
    client.post("/settings/deck", data={"card": "R1"})
    assert "13 red and 8 blue." in client.get("/settings/deck").text


def test_a_lesson_is_stored_once_and_forgetting_asks_first(site, phone, services):
    thumb = phone(site)
    thumb.go("/settings/lessons")
    thumb.photograph(jpeg("shake"), "#lesson-shake")
    thumb.tap("#learn")
    thumb.back()
    [lesson] = services.profile.lessons.all()
    assert lesson.rows == DROP and not thumb.has("#learn")
    thumb.tap(f"#forget-{lesson.id}")
    assert services.profile.lessons.all()
    thumb.tap(f"#forget-{lesson.id}-yes")
    assert not services.profile.lessons.all()


def test_one_photo_of_every_card_is_a_lesson(thumb, services):
    rows = ["R1 R1 R2 R3 R3", "R4 R5 R5 R6 R7", "R7 R8 B1 B2 B3", "B4 B5 B6 B7 B8"]
    thumb.go("/settings/lessons")
    thumb.photograph(jpeg("pier", rows), "#set-pier")
    thumb.tap("#learn")
    assert [lesson.rows for lesson in services.profile.lessons.all()] == [rows]
