"""Every stored file, damaged in every way, under a server."""

import io
import shutil
import sqlite3
import threading
import time
from contextlib import closing
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from werkzeug.test import Client

from calibration import owner
from calibration.profile import Profile
from device import station
from device.box import hardware, pairing
from device.box.hardware import Hardware
from table import backup, stores
from table.album import Snapshot
from tablescore.commands import doctor
from tests.box.owner import unlock
from tests.phrases import ROOT
from web import app, secure_server
from web.services import Services

OLD_BACKUP = ROOT / "tests/games/stored/backup-1.zip"
DROP_PHOTO = ROOT / "tests/games/stored/drop.jpg"
PAGE_BYTES = 4096
FILES = (
    "games.sqlite",
    "profile/profile.sqlite",
    "phones.sqlite",
    "pin.json",
    "device.json",
    "phone-camera.json",
    "certificate.pem",
    "photos/*.jpg",
    "photos/*.json",
)


def garbled(data, start, end):
    return data[:start] + Random(0).randbytes(end - start) + data[end:]


DAMAGE = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "garbled at the start": lambda data: garbled(data, 0, min(len(data), 100)),
    "garbled in the middle": lambda data: garbled(data, len(data) // 4, 3 * len(data) // 4),
}


@pytest.fixture(scope="module")
def used_home(tmp_path_factory):
    """A data directory with one of every file."""
    home = tmp_path_factory.mktemp("used")
    backup.restore(home, OLD_BACKUP)
    services = Services.at(home)
    services.games.ids()
    services.profile.save_pin_hash(None)
    services.phones.keep("0" * 32, "topic", {"seat": 1})
    services.album.add(np.random.default_rng(0).integers(0, 256, (100, 100, 3), np.uint8), Snapshot())
    owner.setup_pin(home)
    hardware.save(home, Hardware("none"), Hardware("none"))
    pairing.paired_file(home).write(phone="0" * 32)
    secure_server.certificate(home)
    return home


@pytest.fixture(autouse=True)
def copied(used_home, home, monkeypatch):
    shutil.copytree(used_home, home)
    monkeypatch.setattr(doctor, "try_reading", lambda: "not tried")  # which is slow, and reads nothing stored


def damage_found(run):
    report = run("doctor", "--host", "127.0.0.1", "--port", 0, "--camera", "none").out
    return next(line for line in report.splitlines() if " damage: " in line)


def device_page_once_it_has(client, words):
    """Large files and photos are checked in the background."""
    deadline = time.monotonic() + 60
    while words not in (page := client.get("/device")).text:
        assert page.status_code == 200 and time.monotonic() < deadline
        time.sleep(0.02)
    return page.text


def game_ids(client):
    return [game["id"] for game in client.get("/api/games").json["games"]]


def score_a_photo(client):
    sent = {"file": (io.BytesIO(DROP_PHOTO.read_bytes()), "photo.jpg")}
    return client.post("/score", data=sent, follow_redirects=True)


def execute(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        assert db.execute(statement).rowcount


def test_the_list_has_every_file_and_none_is_damaged_to_begin_with(run, home):
    listed = {path for pattern in FILES for path in home.glob(pattern)}
    unlisted = {path.name for path in home.rglob("*") if path.is_file() and path not in listed}
    assert unlisted == {"games-format-1.sqlite"}  # a copy for the owner, which nothing reads
    assert damage_found(run).startswith("ok")


@pytest.mark.parametrize("way", DAMAGE)
@pytest.mark.parametrize("pattern", FILES)
def test_a_damaged_file_is_named_and_put_aside_and_a_restore_works(start, run, home, pattern, way):
    (path,) = home.glob(pattern)
    path.write_bytes(damaged := DAMAGE[way](path.read_bytes()))
    assert damage_found(run).startswith("FAIL") and path.name in damage_found(run)
    assert path.read_bytes() == damaged

    client = Client(start())
    device_page_once_it_has(client, f"{path.name} was damaged")
    assert (home / "damaged" / f"{path.name}.1").read_bytes() == damaged
    assert path.name in damage_found(run)
    assert ("lost-data" in client.get("/").text) == (path.name in ("games.sqlite", "profile.sqlite"))
    assert client.get("/history").status_code == score_a_photo(client).status_code == 200

    sent = {"backup": (io.BytesIO(OLD_BACKUP.read_bytes()), "backup.zip")}
    assert client.post("/device/restore", data={}).status_code == 403
    page = unlock(client, home).post("/device/restore", data=sent, follow_redirects=True).text
    assert "The backup is restored" in page and "No damage has been found" in page
    assert game_ids(client) == [2, 1] and len(Profile(home / "profile").lessons.all()) == 4
    assert damage_found(run).startswith("ok")


@pytest.mark.parametrize("name", FILES[:4])
def test_a_file_that_is_emptied_under_the_server_holds_up_no_request(start, home, name):
    client = Client(start())
    assert score_a_photo(client).status_code == 200
    (home / name).write_bytes(b"")
    assert client.get("/history").status_code == 200
    assert "not the PIN" in client.post("/unlock", data={"pin": "0000"}).text
    assert score_a_photo(client).status_code == 200
    assert f"{(home / name).name} was damaged" in client.get("/device").text


def test_mending_keeps_what_can_be_read_and_only_the_owner_puts_the_news_away(start, home):
    path = home / "profile/profile.sqlite"
    path.write_bytes(path.read_bytes()[:-PAGE_BYTES])
    client = Client(start())
    device_page_once_it_has(client, "profile.sqlite was damaged")
    profile = Profile(home / "profile")
    assert len(profile.lessons.all()) >= 3 and profile.plan().north == "left"
    assert client.post("/device/seen").status_code == 403
    assert "was damaged" not in unlock(client, home).post("/device/seen", follow_redirects=True).text
    assert "lost-data" not in client.get("/").text and (home / "damaged/seen/profile.sqlite.1").exists()


@pytest.mark.parametrize(
    "name, statement",
    [
        ("profile/profile.sqlite", "UPDATE documents SET body = replace(body, 'red', 'rex') WHERE name = 'settings'"),
        ("profile/profile.sqlite", "UPDATE documents SET body = substr(body, 2) WHERE name = 'plan'"),
        ("profile/profile.sqlite", "UPDATE documents SET body = '\"pbkdf2:sha\"' WHERE name = 'pin'"),
        ("profile/profile.sqlite", "UPDATE lessons SET rows = CAST(x'5bff5d' AS TEXT) WHERE id = 1"),
        ("profile/profile.sqlite", "UPDATE examples SET patches = substr(patches, 1, 99) WHERE lesson = 1"),
        ("phones.sqlite", "UPDATE entries SET body = replace(body, ':', ';')"),
    ],
)
def test_a_garbled_value_is_found_and_only_it_is_lost(start, run, home, name, statement):
    execute(home / name, statement)
    assert (home / name).name in damage_found(run)
    client = Client(start())
    device_page_once_it_has(client, f"{(home / name).name} was damaged")
    assert len(Profile(home / "profile").lessons.all()) >= 3 and score_a_photo(client).status_code == 200
    for database in stores.databases(home):
        database.check()


def test_a_new_game_inherits_no_events_from_one_that_was_lost(start, home):
    path = home / "games.sqlite"
    with closing(sqlite3.connect(path)) as db:
        pages = db.execute("SELECT rootpage FROM sqlite_master WHERE name IN ('games', 'sqlite_sequence')").fetchall()
    for (page,) in pages:
        path.write_bytes(garbled(path.read_bytes(), (page - 1) * PAGE_BYTES, page * PAGE_BYTES))
    client = Client(start())
    assert game_ids(client) == [] and "Fox" not in client.get("/history/players").text
    assert client.post("/score", data={"example": "city"}, follow_redirects=True).status_code == 200


def test_one_damaged_game_is_named_and_the_file_is_left_alone(start, run, home):
    execute(home / "games.sqlite", "UPDATE events SET body = replace(body, 'type', 'typo') WHERE game = 2")
    words = "These games in games.sqlite are damaged: 2."
    assert words in damage_found(run)
    client = Client(start())
    device_page_once_it_has(client, words)
    assert client.get("/api/games/1").status_code == 200 and not (home / "damaged").exists()


def test_a_check_in_the_background_holds_up_no_writer(home):
    database = Profile(home / "profile").database

    def write_meanwhile(*_):
        with closing(sqlite3.connect(database.path, timeout=0)) as db, db:
            db.execute("INSERT OR REPLACE INTO documents VALUES ('written', 'true')")

    replace(database, row_checks={"lessons": write_meanwhile}).check_without_locking()
    assert Profile(home / "profile").document("written", bool)


def test_a_newer_file_is_named_and_left_alone(start, home):
    with closing(sqlite3.connect(home / "games.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (home / "games.sqlite").read_bytes()
    device_page_once_it_has(Client(start()), "games.sqlite comes from a newer tablescore")
    assert (home / "games.sqlite").read_bytes() == before


def test_the_service_is_up_and_healthy_while_a_migration_lasts(start, home, monkeypatch):
    games_type = type(Services.at(home).games)
    ids = games_type.ids
    finish = threading.Event()
    monkeypatch.setattr(games_type, "ids", lambda *arguments: finish.wait() and ids(*arguments))
    monkeypatch.setattr(station, "_STUCK_SECONDS", -1)
    with monkeypatch.context() as patch:
        patch.setattr(app, "_MIGRATION_PATIENCE_SECONDS", 0)
        site = start()
        waiting = Client(site).get("/history")
    assert waiting.status_code == 503 and "brought up to date" in waiting.text and "Refresh" in waiting.headers
    assert site.is_healthy()
    finish.set()
    assert Client(site).get("/history").status_code == 200 and not site.is_healthy()
