"""`/api/*`, as docs/reference.md prints it."""

import io
import sqlite3
from contextlib import closing

import pytest

import tablescore
from table.worker import Worker
from tests import examples
from tests.examples import DROP, PIER
from tests.games.playing import photo_of, pier_setup
from web.app import create_app
from web.services import Services

QUESTION = {"rows": PIER, "card": "R4", "deck": ["R1"], "move": {"place": [1, 1], "push": "N"}}


@pytest.fixture
def services(home):
    return Services.at(home)


@pytest.fixture
def client(services):
    return create_app(services).test_client()


@pytest.mark.parametrize("command", ["score", "moves", "play", "hint"])
def test_a_route_answers_as_its_command_does(client, command):
    assert client.post(f"/api/{command}", json=QUESTION).json == getattr(tablescore, command)(QUESTION)


def test_a_route_gives_a_total_from_made_up_tracks_only_for_practice(client):
    totals = [client.post("/api/score", json=QUESTION | {"practice": chosen}).json["total"] for chosen in (None, True)]
    assert totals == [None, examples.PIER_POINTS]


def test_an_error_names_the_field(client):
    refused = client.post("/api/score", json=QUESTION | {"momo_removed": 9})
    assert refused.status_code == 400 and refused.json["error"].startswith("momo_removed must be")


def test_a_photo_as_the_body_or_in_a_form_with_the_parameters_left_empty(client):
    jpeg = examples.jpeg("shake")
    as_curl_sends = {"data": jpeg, "content_type": "application/x-www-form-urlencoded"}
    assert client.post("/api/read?kind=&north=", **as_curl_sends).json["rows"] == DROP
    table = client.post("/api/read?kind=table", data={"photo": (io.BytesIO(jpeg), "a.jpg")}).json
    assert (table["kind"], [thing["rows"] for thing in table["things"]]) == ("table", [DROP])


def test_with_the_queue_full_heavy_work_is_told_so_and_a_score_is_still_given(client, services):
    services.worker = Worker(most_jobs=0)
    statuses = [client.post(f"/api/{route}", json=QUESTION).status_code for route in ("read", "hint", "score")]
    assert statuses == [503, 503, 200]


@pytest.mark.parametrize("digits", [1, 30, 5000])
def test_a_game_that_is_not_there(client, digits):
    refused = client.get("/api/games/" + "9" * digits)
    assert refused.status_code == 404 and refused.json["error"]


def test_a_damaged_game_is_named_and_the_others_are_exported(client, services):
    for name in "ABC":
        services.games.create(pier_setup(names=[name]), photo_of("pier", PIER))
    assert "Damaged-Games" not in client.get("/api/history.json").headers
    with closing(sqlite3.connect(services.games.database.path)) as db, db:
        db.execute("UPDATE events SET body = 'rubbish' WHERE game = 2")
    services.upkeep.inspect()
    exported = client.get("/api/history.json")
    assert ([game["id"] for game in exported.json], exported.headers["Damaged-Games"]) == ([3, 1], "2")
    assert exported.json[0] == client.get("/api/games/3").json
    assert len(client.get("/api/history.csv").text.splitlines()) == 3
