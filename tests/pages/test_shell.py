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
from tests.pages.quick_thumb import QuickThumb, Refused
from tests.pages.scripted import ANY_PHOTO, seen
from web import forms


def upload(client, url):
    return client.post(url, data={"file": (io.BytesIO(ANY_PHOTO), "photo.jpg")})


def test_oversized_addresses_and_forms_are_refused(client):
    assert client.get("/games/1/edit?at=" + "9" * 3000).status_code == 413
    assert client.post("/games/1/names", data={"name": "x" * 50_000}).status_code == 413
    assert client.post("/score", data={"name": "x" * 50_000}).status_code == 413
    assert client.post("/settings/fish", data={"file": (io.BytesIO(bytes(50_000)), "a.jpg")}).status_code == 413
    too_long = client.post(
        "/score", content_type="multipart/form-data", environ_overrides={"CONTENT_LENGTH": "70000000"}
    )
    assert "limit of 60 MB" in too_long.text


def test_a_far_place_does_not_grow_the_editor(client, thumb, script):
    script.things = [seen("pier", PIER)]
    upload(client, "/score")
    assert client.get("/games/1/edit?at=99,-99").text.count('name="at"') == 25
    thumb.go("/games/1/edit?at=0,0")
    thumb.root.find(".//input[@name='at']").set("value", "99,99")
    with pytest.raises(Refused, match="out of date"):
        thumb.tap("#put-R1")


def test_a_full_temporary_folder_is_named(client, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(client.application.request_class, "_get_file_stream", full)
    answer = upload(client, "/score")
    assert answer.status_code == 507 and "disk is full" in answer.text


def test_a_file_that_is_no_photo_is_named(client):
    assert "not a photo" in client.post("/hint", data={"file": (io.BytesIO(b"words"), "a.jpg")}).text


FIELDS = [
    "at",
    "put",
    "tile",
    "goals",
    "earned",
    "seat",
    "subject",
    "taken",
    "round",
    "hint",
    "card",
    "level",
    "marker",
    "points",
    "momo",
    "back",
    "colour",
    "turn",
    "place",
    "push",
    "remove",
    "inspect",
    "why",
    "move",
    "cubes",
    "cube",
    "total",
    "step",
    "how",
    "active",
    "side",
    "source",
    "target",
    "relocate",
    "redraw",
    "bar",
]
VALUES = ["", "0", "1", "-1", "6", "1,1", "0,7", "-1,0", "9" * 30, "H", ".", "R1", "E", "shake", "full,road", "漢", "/"]


def test_no_mangled_form_breaks_a_page(app, client, script):
    """On every page of a city and a pier, each scored, hinted and not yet begun."""
    moments = []
    for things in ([seen("city", CITY, [(0, 0)]), seen("shake", DROP)], [seen("pier", PIER, [(1, 0)])]):
        for use in ("score", "hint"):
            fresh = QuickThumb(app.test_client())
            script.photograph(fresh, *things, camera=f"#{use}")
            fresh.go(fresh.url.rstrip("?") + "/edit?at=0,0")
            moments.append(fresh.root.find(".//input[@name='moment']").get("value"))
    for game in ("city", "pier"):
        client.post(f"/new/{game}", data={"name": [""]})
    routes = [rule.rule for rule in app.url_map.iter_rules() if rule.rule.startswith("/games/")]
    pages = [route.removeprefix("/games/<int:game_id>") for route in routes]
    rng = Random(1)
    for game_id, moment in enumerate([*moments, "", ""], start=1):
        for page in [*[""] * 10, *sorted(set(pages) - {"/delete"})]:
            data = {name: rng.choice(VALUES) for name in rng.sample(FIELDS, 3)} | {"moment": moment}
            path = f"/games/{game_id}{page}"
            assert client.get(path, query_string=data).status_code < 500, (path, data)
            assert client.post(path, data=data).status_code < 500, (path, data)


def test_no_mangled_form_breaks_a_page_of_your_copy(client):
    rng = Random(1)
    for path in ["/photos/corners", "/settings/fish", "/settings/deck", "/settings/layout/landlocked"] * 4:
        data = {name: rng.choice(VALUES) for name in ("at", "marker", "card", "back")}
        assert client.post(path, data=data).status_code < 500, (path, data)
        assert client.get(path, query_string=data).status_code < 500, (path, data)


@pytest.mark.parametrize("path", ["/", "/settings", "/score", "/hint"])
def test_kept_addresses_answer_on_a_new_phone(client, path):
    assert client.get(path).status_code == 200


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
