"""A restore is all or nothing, and can be gone back on. A full disk costs old photos, and nothing else."""

import io
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
from werkzeug.test import Client

from calibration import room
from calibration.profile import Profile
from table import backup, stores
from table.album import Album, Snapshot
from tests.box.owner import unlock
from tests.phrases import ROOT
from web.services import Services

OLD_BACKUP = ROOT / "tests/games/stored/backup-1.zip"
NOISE = np.random.default_rng(0).integers(0, 256, (300, 300, 3), np.uint8)
# Restores a backup again and again, each time in a forked process and a copy of the data, and stopped ever later.
INTERRUPTED = """
import itertools, os, pathlib, resource, shutil, sqlite3, sys
from calibration import overwrite
from scoring.errors import StorageError
from table import backup

home, source, how = pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2]), sys.argv[3]
connect = overwrite.connect

def stop_at(step, path):
    db = connect(path)
    if how == "power":
        db.execute("PRAGMA cache_size = 1")  # so that half-made changes reach the files
        statements = itertools.count()
        db.set_trace_callback(lambda _: next(statements) == 3 * step and os._exit(1))
    else:
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000 * step,) * 2)
    return db

for step in itertools.count():
    copy = shutil.copytree(home, home.with_name(f"try-{step}"))
    if not os.fork():
        overwrite.connect = lambda path: stop_at(step, path)
        try:
            backup.restore(copy, source)
        except StorageError as error:
            os._exit(1 if "Nothing was changed" in str(error) or "Cannot write" in str(error) else 2)
        os._exit(0)
    status = os.waitstatus_to_exitcode(os.wait()[1])
    print(copy, status, flush=True)
    if status != 1:
        break
"""


def contents(home):
    dumps = []
    for database in stores.backed_up(home):
        database.check()
        with closing(sqlite3.connect(database.path)) as db:
            dumps.append(sorted(line for line in db.iterdump() if "sqlite_sequence" not in line))
    return dumps


def fill(home, mark):
    for database in stores.backed_up(home):
        database.create()
    Profile(home / "profile").save_document("mark", mark)


def mark_of(home):
    return Profile(home / "profile").document("mark", str)


def rezipped(target, change):
    with zipfile.ZipFile(OLD_BACKUP) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    with zipfile.ZipFile(target, "w") as zipped:
        for name, data in change(members).items():
            zipped.writestr(name, data)
    return target


@pytest.mark.parametrize("what_gives_out", ["power", "disk"])
def test_a_restore_that_is_stopped_anywhere_changes_nothing(home, what_gives_out):
    fill(home, "before")
    before = contents(home)
    command = [sys.executable, "-c", INTERRUPTED, home, OLD_BACKUP, what_gives_out]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    *stopped, (finished, status) = [line.rsplit(maxsplit=1) for line in ran.stdout.splitlines()]
    assert len(stopped) > 5 and status == "0", ran.stderr
    for folder, _ in stopped:
        assert contents(home.parent / folder) == before
        assert what_gives_out == "power" or not backup.set_aside(home.parent / folder)
    assert all(new != old for new, old in zip(contents(home.parent / finished), before, strict=True))


def test_a_backup_that_was_unzipped_and_zipped_again_is_restored(run, home, tmp_path):
    def in_a_folder(members):
        return {f"copy/{name}": data for name, data in members.items()} | {"__MACOSX/copy/._backup.json": b"\0"}

    assert run("restore", rezipped(tmp_path / "again.zip", in_a_folder)).status == 0
    assert Services.at(home).games.ids() == [2, 1]


def test_an_old_backup_that_lacks_a_table_is_refused(run, home, tmp_path):
    def without_events(members):
        with closing(sqlite3.connect(":memory:")) as db:
            db.deserialize(members["games.sqlite"])
            db.execute("DROP TABLE events")
            return members | {"games.sqlite": db.serialize()}

    fill(home, "before")
    assert "not a whole tablescore backup" in run("restore", rezipped(tmp_path / "b.zip", without_events)).err
    assert mark_of(home) == "before" and not backup.set_aside(home)


def test_no_game_id_is_used_again_after_a_restore(home):
    fill(home, "before")
    with closing(sqlite3.connect(home / "games.sqlite")) as db, db:
        db.execute("INSERT INTO sqlite_sequence VALUES ('games', 34)")
    backup.restore(home, OLD_BACKUP)
    assert Services.at(home).games.ids() == [2, 1]
    with closing(sqlite3.connect(home / "games.sqlite")) as db:
        assert db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'games'").fetchall() == [(34,)]


def test_twelve_restores_keep_five_folders_and_the_page_goes_back_to_the_first(start, home, tmp_path):
    fill(home, "in the backup")
    backup.backup(home, tmp_path / "b.zip")
    fill(home, "found nowhere else")
    for _ in range(12):
        backup.restore(home, tmp_path / "b.zip")
    kept = backup.set_aside(home)
    assert [aside.number for aside in kept] == [12, 11, 10, 9, 1]
    client = Client(start())
    assert all(aside.folder.name in client.get("/device").text for aside in kept)
    assert client.post("/device/go-back", data={"folder": kept[-1].folder.name}).status_code == 403
    assert unlock(client, home).post("/device/go-back", data={"folder": "profile"}).status_code == 400
    client.post("/device/go-back", data={"folder": kept[-1].folder.name})
    assert mark_of(home) == "found nowhere else"
    assert Profile(backup.set_aside(home)[0].folder).document("mark", str) == "in the backup"


def test_on_a_full_disk_the_oldest_photos_make_way(run, home, tmp_path, monkeypatch):
    def photo_bytes():
        return sum(path.stat().st_size for path in (home / "photos").iterdir())

    def fill_the_disk():
        size = photo_bytes() + room.SPARE_BYTES - 1
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=size - photo_bytes()))

    def kept():
        return [name for name in names if (home / f"photos/{name}.jpg").exists()]

    album = Album(home / "photos")
    names = [album.add(NOISE, Snapshot()) for _ in range(8)]
    fill(home, "before")
    fill_the_disk()
    Profile(home / "profile").save_document("mark", "after")
    assert kept() == names[1:]
    del album  # a command has none open
    fill_the_disk()
    assert run("backup", tmp_path / "b.zip").status == 0
    assert 1 < len(kept()) < 7 and kept() == names[-len(kept()) :]


def test_a_backup_to_a_full_drive_names_the_drive(home, tmp_path):
    backup.restore(home, OLD_BACKUP)
    (drive := tmp_path / "drive").mkdir()
    script = """import resource, sys
from tablescore import cli
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
cli.main(sys.argv[1:])"""
    command = [sys.executable, "-c", script, "backup", drive / "b.zip"]
    error = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stderr
    assert f"Cannot write {drive}" in error and "sqlite" not in error and not list(drive.iterdir())


def test_a_backup_past_the_pages_limit_is_sent_to_the_command(start, home):
    answer = unlock(Client(start()), home).post(
        "/device/restore",
        data={"backup": (io.BytesIO(), "b.zip")},
        environ_overrides={"CONTENT_LENGTH": "250000000"},
    )
    assert answer.status_code == 413 and "200 MB" in answer.text and "tablescore restore" in answer.text
