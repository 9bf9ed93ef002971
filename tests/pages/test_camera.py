"""The Camera page, and a game's pages while the camera follows it."""

from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from calibration import owner
from calibration.plan import Plan
from device.watcher import Status
from scoring.errors import Phrase
from table.tracker.evidence import Picture, Said
from tests.games.playing import board, city_setup, drop, sighting
from tests.pages.tracked import attach_camera, open_quickly


@pytest.fixture
def station(services):
    return attach_camera(services)


def followed_game(services, station):
    boards = Picture((sighting("city", board(), 0), sighting("city", board(), 1)), steady=True)
    game_id = services.games.create(city_setup(watched=True, automatic=True), boards, drop(("HSP", "RRF", "SSS")))
    station.watcher.status = Status(game_id)
    return game_id


def test_a_followed_game_asks_for_nothing_and_marks_the_cameras_guesses(client, quick_thumb, services, station):
    thumb, game_id = quick_thumb, followed_game(services, station)
    thumb.go("/")
    thumb.tap("#carry-on")
    assert "The camera is following." in thumb.text("#following")
    assert thumb.texts(".//main//button") == []
    stamp = client.get("/games/1/stamp").text
    home_or_park = sighting("city", board("H"), 0, {(0, 0): {"H": 0.6, "P": 0.4}})
    services.games.add(game_id, Picture((home_or_park, sighting("city", board(), 1)), steady=True))
    assert client.get("/games/1/stamp").text != stamp
    thumb.go("/games/1")
    assert thumb.root.findall(".//g[@class='unsure']") and thumb.text("#total-0").endswith("?")
    assert not thumb.has("#check")
    services.games.add(game_id, Said("end", "cut short"))
    thumb.go("/games/1")
    thumb.tap("#check")
    thumb.go("/games/1")
    assert thumb.text("#total-0").endswith("?"), "leaving a question is no answer"
    thumb.tap("#check", "#all-right")
    assert not thumb.has("#check") and not thumb.text("#total-0").endswith("?")


def test_hint_is_the_only_tap_once_the_phone_is_known(app, services, station):
    thumb = open_quickly(app, followed_game(services, station), seat=0)
    thumb.tap("#hint")
    assert thumb.has("#reason") and not thumb.has("#lay")
    thumb.tap("#done", "#hint")
    assert thumb.has("#reason")


def test_the_phones_take_over_when_the_camera_fails(app, services, station):
    station.frame, station.problem = None, Phrase("The camera has no picture just now.")
    thumb = open_quickly(app, followed_game(services, station), seat=0)
    assert thumb.has("#camera") and station.problem in thumb.texts(".//span")


def test_a_phone_that_only_looks_on_dates_the_cameras_game(app, client, services, station):
    url = open_quickly(app, followed_game(services, station)).root.find(".//*[@data-clock-url]").get("data-clock-url")
    client.post(url, data={"clock": int(datetime(2031, 5, 4, 12, tzinfo=UTC).timestamp() * 1000)})
    assert services.games.get(1).dates.started.startswith("2031-05-04")


def test_an_area_is_overridden(site, phone, services, station):
    thumb = phone(f"{site}/camera")
    thumb.tap("#calibrate", "Drop")
    thumb.page.locator(".area:visible .handle").first.press("ArrowLeft")
    thumb.tap("Seat 2", "#fixed-1", "#north-left", "#save")
    plan = services.profile.plan()
    assert (plan.north, plan.areas["shake"], len(plan.areas["city"])) == ("left", ((0.34, 0.3, 0.65, 0.7),), 1)
    assert "pier" not in plan.areas


def test_only_the_owner_saves_over_a_calibration_or_forgets_it(client, services, station):
    plan = Plan("left", {}, (1, 1, 1))
    services.profile.save_plan(plan)
    assert [client.post(f"/camera/{path}").status_code for path in ("calibrate", "calibrate/forget")] == [403, 403]
    assert services.profile.plan() == plan
    client.post("/unlock", data={"pin": owner.setup_pin(services.home)})
    client.post("/camera/calibrate/forget")
    assert not services.profile.plan()


def test_the_cameras_controls(client, quick_thumb, services, station):
    quick_thumb.go("/camera")
    quick_thumb.tap("#refocus")
    client.post("/camera/starts-games")
    assert station.refocused == [True] and not services.profile.starts_games()
    assert client.get(quick_thumb.find("#report").get("href")).data == b"the last minutes"


def test_the_demo_opens_the_game_that_it_lays_out(quick_thumb, services, station):
    laid_out = []
    services.demo = SimpleNamespace(start=laid_out.append)
    followed_game(services, station)
    quick_thumb.go("/camera")
    quick_thumb.tap("#demo-city")
    assert laid_out == ["city"] and not quick_thumb.has("#following")
    followed_game(services, station)
    quick_thumb.go(quick_thumb.url)
    assert quick_thumb.url.startswith("/games/2")


def test_the_pin_guards_the_cameras_settings_and_pictures(client, services, station):
    services.profile.save_pin_hash("pbkdf2:sha256:1$salt$hash")
    posts = [client.post(f"/camera/{path}") for path in ("calibrate", "calibrate/forget", "starts-games")]
    assert {response.status_code for response in (*posts, client.get("/camera/report.zip"))} == {403}
