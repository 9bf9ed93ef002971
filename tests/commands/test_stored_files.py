"""Power cuts, clocks that go back, and files that are not what they should be."""

import io
import os
import sqlite3
import time
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from calibration import owner
from calibration.database import Damaged
from calibration.profile import Profile
from device.box import hardware
from device.box.pairing import Pairing
from scoring.errors import BadInput
from table import backup
from table.album import Album, Snapshot

NOISE = np.random.default_rng(0).integers(0, 256, (100, 100, 3), np.uint8)


@pytest.fixture
def profile(home):
    made = Profile(home / "profile")
    made.save_pin_hash("first")
    return made


@pytest.fixture
def synced(monkeypatch):
    """The inode of everything that is forced to the disk from here on."""
    inodes, fsync = set(), os.fsync
    monkeypatch.setattr(os, "fsync", lambda descriptor: (inodes.add(os.fstat(descriptor).st_ino), fsync(descriptor)))
    return inodes


def test_a_commit_waits_for_its_journal_to_be_gone_from_the_disk(profile):
    with profile.database.writing() as db:
        assert db.execute("PRAGMA synchronous").fetchone() == (3,)  # EXTRA


def test_photos_backups_and_their_folders_are_on_the_disk_when_confirmed(home, profile, tmp_path, synced):
    Album(home / "photos").add(NOISE, Snapshot())
    backup.backup(home, tmp_path / "b.zip")
    confirmed = [*(home / "photos").iterdir(), home / "photos", home, tmp_path / "b.zip", tmp_path]
    assert len(confirmed) == 6 and {path.stat().st_ino for path in confirmed} <= synced


def test_the_small_files_open_as_they_were_first_written(home):
    (home / "photos").mkdir(parents=True)
    options = '{"camera": "auto", "button": null, "led": null}'
    for name, text in {
        "pin.json": '{"format": 1, "pin": "048213"}',
        "phone-camera.json": '{"format": 1, "phone": "5f0c"}',
        "device.json": f'{{"format": 1, "options": {options}, "choice": {{"camera": "usb", "button": 17, "led": null}}}}',
        f"photos/{'0' * 16}.json": '{"rows": ["HHH"], "north": "left", "shape": [1, 3], "format": 2, "crc32": 7}',
    }.items():
        (home / name).write_text(text)
    assert owner.setup_pin(home) == "048213" and Pairing(home).is_paired("5f0c")
    assert hardware.in_use(home, hardware.Hardware()) == hardware.Hardware("usb", 17)
    assert Album(home / "photos").snapshot("0" * 16).rows == ["HHH"]


def test_a_store_cut_to_nothing_says_so(run, profile):
    profile.database.path.write_bytes(b"")
    assert "profile.sqlite is damaged (it is empty)" in run("lessons").err + run("clear-pin").err
    assert profile.database.path.read_bytes() == b""


def test_a_refused_first_write_leaves_no_empty_store(run):
    assert "no lesson 1" in run("forget", 1).err
    assert run("lessons").out == "No lessons yet.\n"


@pytest.mark.parametrize(
    "spoiled", [b"CREATE TABLE docu\xff\xfents", b"CREATE TABLE documenta", b"CREATE TAB\xffE documents"]
)
def test_a_damaged_schema_gets_a_message(profile, spoiled):
    path = profile.database.path
    path.write_bytes(path.read_bytes().replace(b"CREATE TABLE documents", spoiled))
    with pytest.raises(Damaged, match="Restore a backup"):
        profile.pin_hash()


def test_a_missing_table_is_damage_but_our_own_bad_query_is_not(profile):
    with pytest.raises(sqlite3.OperationalError), profile.database.reading() as db:
        db.execute("SELECT no_such_column FROM documents")
    with closing(sqlite3.connect(profile.database.path)) as db:
        db.execute("DROP TABLE documents")
    for reading in (profile.pin_hash, profile.database.check):
        with pytest.raises(Damaged):
            reading()


def test_the_newest_photos_stay_when_the_clock_goes_back(home):
    album = Album(home, budget=50_000)
    names = [album.add(NOISE, Snapshot()) for _ in range(3)]
    for days, name in enumerate(names, start=1000):
        os.utime(home / f"{name}.jpg", (time.time() + days * 86400,) * 2)
    names += [album.add(NOISE, Snapshot()) for _ in range(3)]
    kept = {path.stem for path in home.glob("*.jpg")}
    assert 1 < len(kept) < len(names) and kept == set(names[-len(kept) :])
    with pytest.raises(BadInput, match="no longer kept"):
        album.jpeg(names[0])


def test_zip_files_are_written_in_1970(run, home, profile, tmp_path, monkeypatch):
    monkeypatch.setattr(time, "localtime", lambda *_: time.gmtime(0))
    album = Album(home / "photos")
    report = album.report(album.add(NOISE, Snapshot()), "shake", ["HHH", "SSS", "RRR"])
    assert len(zipfile.ZipFile(io.BytesIO(report)).namelist()) == 2
    assert run("backup", tmp_path / "b.zip").status == run("restore", tmp_path / "b.zip").status == 0


def marked_encrypted(path):
    data = bytearray(path.read_bytes())
    data[data.index(b"PK\x01\x02") + 8] |= 1  # the first member's flags, in the directory
    path.write_bytes(data)


def with_an_empty_store(path):
    with zipfile.ZipFile(path) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    with zipfile.ZipFile(path, "w") as zipped:
        for name, data in (members | {"games.sqlite": b""}).items():
            zipped.writestr(name, data)


@pytest.mark.parametrize(
    "spoil, message",
    [(marked_encrypted, "password"), (with_an_empty_store, "not a whole"), (Path.unlink, "No such file")],
)
def test_a_bad_backup_is_named_and_changes_nothing(run, home, profile, tmp_path, spoil, message):
    backup.backup(home, tmp_path / "b.zip")
    profile.save_pin_hash("second")
    spoil(tmp_path / "b.zip")
    ran = run("restore", tmp_path / "b.zip")
    assert (ran.status, message in ran.err, profile.pin_hash()) == (1, True, "second")
    assert not list(home.glob("before-restore-*"))


def test_a_restore_reaches_a_connection_that_was_already_open(home, profile, tmp_path):
    backup.backup(home, tmp_path / "b.zip")
    profile.save_pin_hash("second")
    with closing(sqlite3.connect(profile.database.path)) as db:
        assert db.execute("SELECT body FROM documents").fetchall() == [('"second"',)]
        aside = backup.restore(home, tmp_path / "b.zip")
        assert db.execute("SELECT body FROM documents").fetchall() == [('"first"',)]
    assert Profile(aside).pin_hash() == "second"


def test_a_restore_mends_a_damaged_store_and_keeps_its_bytes(home, profile, tmp_path):
    backup.backup(home, tmp_path / "b.zip")
    profile.database.path.write_bytes(b"rubbish" * 99)
    backup.restore(home, tmp_path / "b.zip")
    assert (profile.pin_hash(), (home / "damaged/seen/profile.sqlite.1").read_bytes()) == ("first", b"rubbish" * 99)
