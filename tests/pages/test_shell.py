"""Limits, refusals, languages and the phone's memory."""

import errno
import io
import subprocess
import sys
from datetime import UTC, datetime
from random import Random

import pytest

from table import phones
from tests import phrases
from tests.examples import CITY, DROP, PIER
from tests.pages.scripted import ANY_PHOTO, seen
from web import forms


def upload(client, url):
    return client.post(url, data={"file": (io.BytesIO(ANY_PHOTO), "photo.jpg")})


def test_oversized_addresses_and_forms_are_refused(client):
    assert client.get("/check/score-pier?at=" + "9" * 3000).status_code == 413
    assert client.post("/score/city/names", data={"name": "x" * 50_000}).status_code == 413
    assert client.post("/score", data={"name": "x" * 50_000}).status_code == 413
    assert client.post("/settings/fish", data={"file": (io.BytesIO(bytes(50_000)), "a.jpg")}).status_code == 413
    too_long = client.post(
        "/score", content_type="multipart/form-data", environ_overrides={"CONTENT_LENGTH": "70000000"}
    )
    assert "limit of 60 MB" in too_long.text


def test_a_far_place_does_not_grow_the_editor(client, script):
    script.things = [seen("pier", PIER)]
    upload(client, "/score")
    assert client.get("/check/score-pier?at=99,-99").text.count('name="at"') == 25
    assert client.post("/check/score-pier", data={"at": "99,99", "put": "R1"}).status_code == 400


def test_a_full_temporary_folder_is_named(client, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(client.application.request_class, "_get_file_stream", full)
    answer = upload(client, "/score")
    assert answer.status_code == 507 and "disk is full" in answer.text


def test_a_file_that_is_no_photo_is_named(client):
    assert "not a photo" in client.post("/hint", data={"file": (io.BytesIO(b"words"), "a.jpg")}).text


@pytest.mark.parametrize("photographed", [False, True])
def test_no_mangled_form_breaks_a_page(client, script, photographed):
    if photographed:
        for script.things in ([seen("city", CITY, [(0, 0)]), seen("shake", DROP)], [seen("pier", PIER, [(1, 1)])]):
            upload(client, "/score"), upload(client, "/hint")
    slots = ["score-city-0", "score-pier", "hint-city", "hint-drop", "hint-pier", "lesson"]
    paths = [f"/{page}/{slot}" for slot in slots for page in ("check", "bonus", "photos/of")]
    paths += [f"/check/{slot}/{deed}" for slot in slots for deed in ("turn", "right", "unlearn")]
    paths += [f"/score/{game}/{page}".rstrip("/") for game in ("city", "pier") for page in ("", "names", "sheet")]
    paths += ["/score/pier/board", "/hint/city", "/hint/pier", "/hint/city/not-laid", "/photos/corners"]
    paths += ["/settings/fish", "/settings/deck", "/settings/lessons/new", "/settings/layout/landlocked"]
    names = [
        "at",
        "put",
        "tile",
        "face",
        "goals",
        "board",
        "own",
        "taken",
        "round",
        "show",
        "card",
        "level",
        "marker",
        "points",
        "worth",
        "length",
        "slot",
        "back",
    ]
    values = [
        "",
        "0",
        "1",
        "-1",
        "6",
        "1,1",
        "0,7",
        "-1,0",
        "9" * 30,
        "H",
        ".",
        "R1",
        "flipped",
        "full,road",
        "漢",
        "/",
    ]
    rng = Random(1)
    for path in rng.sample(paths * 2, 2 * len(paths)):
        data = {name: rng.choice(values) for name in rng.sample(names, 3)}
        assert client.post(path, data=data).status_code < 500, (path, data)
        assert client.get(path, query_string=data).status_code < 500, (path, data)


@pytest.mark.parametrize("path", ["/", "/fits", "/settings", "/score", "/hint", "/score/city", "/hint/pier"])
def test_kept_addresses_answer_on_a_new_phone(client, path):
    assert client.get(path, follow_redirects=True).status_code == 200


def test_the_phones_clock_is_read_unless_it_is_absurd(client):
    def told(clock):
        with client.application.test_request_context(query_string={"clock": clock}):
            return forms.phone_time()

    assert told("1798200000000") == datetime(2026, 12, 25, 12, tzinfo=UTC)
    assert [told(clock) for clock in ("", "0", "1000000000000", "9" * 13, "soon")] == [None] * 5


def test_the_oldest_memories_make_way(tmp_path, monkeypatch):
    monkeypatch.setattr(phones, "MOST_ENTRIES", 2)
    store = phones.Phones(tmp_path)
    for phone in "abac":
        store.keep(phone, "topic", {"places": {(0, 1)}})
    assert [store.recall(phone, "topic") for phone in "abc"] == [{"places": {(0, 1)}}, {}, {"places": {(0, 1)}}]


def test_building_the_pages_does_not_load_the_simulator(home):
    code = (
        "import sys, pathlib; from web.app import create_app; from web.services import Services;"
        f"create_app(Services.at(pathlib.Path({str(home)!r}))).test_client().get('/'); sys.exit('simulator' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=phrases.ROOT, check=True)
