import csv
import io
import json
import re
import zipfile
from dataclasses import replace
from html import unescape
from string import Formatter

import pytest

from scoring.settings import Settings
from table.setup import Setup
from tests import phrases
from tests.examples import CITY, CITY_POINTS, DROP, PIER, PIER_POINTS, city, jpeg
from tests.pages.tour import play
from vision import photo
from web.language import catalogue

PIER_GAME = Setup("pier", ("A",), Settings(), first=8)


def finished(services, name, setup=PIER_GAME):
    game = services.games.create(replace(setup, names=(name,)))
    services.games.act(game, {"type": "fix", "rows": PIER})
    return game


def test_every_sentence_is_translated_with_the_same_blanks():
    def blanks(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    assert set(catalogue()) ^ phrases.templates() == set()
    assert [text for text, chinese in catalogue().items() if blanks(text) != blanks(chinese)] == []


def test_the_api_answers_as_the_commands_do(client):
    assert client.post("/api/score", json={"rows": CITY}).json["total"] == CITY_POINTS
    assert client.post("/api/read", data=jpeg("shake")).json["rows"] == DROP
    refused = client.post("/api/moves", json={"rows": CITY})
    assert refused.status_code == 400 and "shake is missing" in refused.json["error"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:81"},
        {"Referer": "http://elsewhere.example/"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
    ],
)
def test_other_sites_cannot_post(client, services, headers):
    assert client.post("/new/pier", headers=headers).status_code == 403
    assert services.games.summaries() == []


@pytest.mark.parametrize("host, status", [("rebound.example", 403), ("192.168.1.9:8000", 200), ("[::1]:8000", 200)])
def test_only_our_own_names_can_read(client, host, status):
    assert client.get("/api/games", headers={"Host": host}).status_code == status


def test_a_pin_guards_settings_and_deletion_but_not_play(client, services, run):
    game, guest = finished(services, "A"), client.application.test_client()
    client.post("/settings/pin", data={"pin": "2468"})
    for path in (
        f"/games/{game}/delete",
        "/settings/rules",
        "/settings/pin",
        "/settings/lessons/1/forget",
        "/camera/calibrate",
    ):
        assert guest.post(path, data={"remove": 1}).status_code == 403
    assert guest.post("/new/pier").status_code == 303
    assert guest.post("/unlock", data={"pin": "2468", "back": "//elsewhere.example"}).location == "/settings"
    assert guest.post(f"/games/{game}/delete").status_code == 303 and guest.get(f"/games/{game}").status_code == 404
    answers = [guest.post("/unlock", data={"pin": "0000"}).text for _ in range(6)]
    assert "not the PIN" in answers[4] and "Wait a minute" in answers[5]
    run("clear-pin")
    assert "Fish tracks" in client.application.test_client().get("/settings").text


@pytest.mark.parametrize("name", ["<i>x</i>", '=1+"2",3', "@{name}", "home", "貓頭鷹"])
def test_names_stay_text(client, services, name):
    game = play(services.games, Setup("city", (name, "B"), Settings()), 99)
    for path in ("/history", f"/games/{game}", f"/games/{game}/replay?step=1", f"/games/{game}/review", "/new/city"):
        page = client.get(path, headers={"Accept-Language": "zh-TW"}).text
        assert name in unescape(page) and "<i>" not in page
    row = next(csv.DictReader(io.StringIO(client.get("/api/history.csv").data.decode("utf-8-sig"))))
    assert row["player"] == ("'" + name if name[0] in "=@" else name)


def test_a_finished_game_keeps_its_settings(client, services):
    game = finished(services, "A")
    client.post("/settings/fish", data={"track": ["1", "2", "３０, 40 |", "+1 | +1 | UP"]})
    assert client.post("/api/score", json={"rows": PIER}).json["total"] == 32
    assert client.get(f"/api/games/{game}").json["totals"] == [PIER_POINTS]
    assert "fish tracks are stand-ins" in client.get(f"/games/{game}").text


def test_painting_a_layout_changes_the_score(client):
    question = {"side": "beachfront", "rows": city("", "", "..S")}
    client.post("/settings/layout/beachfront", data={"brush": "concrete", "at": "2,2"})
    answer = client.post("/api/score", json=question).json
    assert (answer["total"], answer["stand_ins"]) == (3, [])


def test_history_gives_best_and_average(client, services):
    finished(services, "Fox")
    services.games.act(finished(services, "fox"), {"type": "fix", "rows": PIER, "points": 5})
    assert "<td>2</td><td>10</td><td>7.5</td>" in client.get("/history").text
    exported = client.get("/api/history.json").json
    assert [client.post("/api/score", json=game["positions"][0]).json["total"] for game in exported] == [10, 5]


def test_a_misread_photo_is_saved_with_its_truth(client):
    check = client.post("/photos", data={"file": (io.BytesIO(jpeg("shake")), "a.jpg")}).location
    report = client.get(check.replace("/check", "/photos/report") + "&rows=PSP/RRF/HHS").data
    with zipfile.ZipFile(io.BytesIO(report)) as folder:
        truth, picture = (folder.read(name) for name in sorted(folder.namelist(), reverse=True))
    assert json.loads(truth) == {
        "photo": "shake.jpg",
        "kind": "shake",
        "use": "real",
        "rows": ["PSP", *DROP[1:]],
        "read": DROP,
    }
    assert photo.decode(picture).shape == (800, 960, 3)


@pytest.mark.parametrize("kind", ["shake", "city", "pier"])
def test_an_example_picture_is_read_and_teaches_nothing(client, services, kind):
    check = client.post("/photos/example", data={"kind": kind}).location
    assert "Check the reading" in client.get(check).text
    client.post(check + "&purpose=lesson")
    assert services.profile.lessons.all() == []


def test_a_board_that_breaks_the_rules_is_shown_with_the_reason(client, services):
    game = services.games.create(Setup("city", ("A",), Settings()))
    services.games.act(game, {"type": "drop", "round": 1, "rows": DROP})
    form = {
        "kind": "city",
        "purpose": "move",
        "game": game,
        "basis": "/".join(city()),
        "rows": "/".join(city("R", "R")),
    }
    assert "never turned" in client.post("/check", data=form).text
    client.post("/check", data=form | {"accept": 1})
    assert services.games.get(game).state.totals == [2]


def test_an_accepted_pier_says_that_no_marker_moved(client, services):
    game = services.games.create(Setup("pier", ("A",), Settings(), level=0))
    services.games.act(game, {"type": "fix", "rows": PIER})
    form = {"kind": "pier", "purpose": "move", "game": game, "basis": "/".join(PIER), "accept": 1}
    page = client.post("/check", data=form | {"rows": "/".join([*PIER, "B1 B5 R4"])}, follow_redirects=True)
    assert "No fish marker was moved" in page.text and services.games.get(game).state.turn == 2


def test_the_power_that_moves_a_tile(client, services):
    game = services.games.create(Setup("city", ("A",), Settings(), house_rules=("powers",)))
    services.games.act(game, {"type": "fix", "seat": 0, "rows": city("H")})
    link = unescape(re.search(r'href="([^"]+relocate[^"]+)"', client.get(f"/games/{game}").text)[1])
    action = re.search(r'value="([^"]+)">Move it', client.get(link + "&source=0,0&target=1,1").text)[1]
    client.post(f"/games/{game}/act", data={"action": unescape(action)})
    assert list(services.games.get(game).state.cities[0].rows) == city("", ".H")


@pytest.mark.parametrize("value", ["", "x", "-1", "99", "9" * 30, "1,2", "0,0,0", "../..", "\0", "🎲/🎲"])
def test_odd_values_in_any_address_never_break_the_server(client, services, value):
    games = [play(services.games, Setup(kind, ("A",), Settings()), 2) for kind in ("city", "pier")]
    pages = [
        "/history",
        "/fits",
        "/settings/lessons",
        "/photos/corners?kind=city",
        "/check?kind=city",
        "/check?kind=pier",
    ]
    pages += ["/score?kind=pier&rows=R1", "/check?kind=city&purpose=fix&game=1"]
    pages += [f"/games/{game}{tail}" for game in games for tail in ("", "/replay", "/review")]
    names = [
        "kind",
        "rows",
        "game",
        "seat",
        "at",
        "put",
        "step",
        "page",
        "photo",
        "unsure",
        "tile",
        "marker",
        "points",
        "shape",
        "hint",
        "push",
        "purpose",
        "language",
    ]
    for page in pages:
        for name in names:
            path, _, query = page.partition("?")
            fields = dict(part.split("=") for part in query.split("&") if part) | {name: value}
            assert client.get(path, query_string=fields).status_code < 500, (page, name)
