"""The copy file: what it holds, what it changes, and what is refused."""

import hashlib
import json
from pathlib import Path

import pytest

from calibration import changes, checks
from calibration.plan import Plan
from calibration.profile import FOLDER_NAME, Profile
from scoring.city.notation import layout_json
from scoring.city.settings import CitySettings
from scoring.pier.notation import tracks_json
from scoring.pier.settings import PierSettings
from table import copy_file
from tests.examples import DROP, jpeg, picture
from tests.pages.checking import DECK
from tests.pages.entering import BEACHFRONT, TRACKS
from vision.reader import Reader

# Saved by the first release that had copy files, from a copy whose homes are blue and whose shops are red.
STORED = Path(__file__).parent / "stored" / "copy-1.json"
SWAPPED = [row.translate(str.maketrans("HS", "SH")) for row in DROP]
OWN_TRACKS = [["1"], ["2"], ["3"], ["4"]]


@pytest.fixture
def profile(home):
    return Profile(home / FOLDER_NAME)


def edited(**parts):
    """The stored file with other parts, and a checksum to match."""
    whole = json.loads(STORED.read_bytes()) | parts
    digest = hashlib.sha256(json.dumps([whole["settings"], whole["lessons"]], sort_keys=True).encode()).hexdigest()
    return json.dumps(whole | {"sha256": digest}).encode()


def tracks(profile):
    return tracks_json(profile.settings(PierSettings).tracks)


def test_a_stored_file_of_format_1_sets_everything_up(run, profile):
    assert run("import-copy", STORED).status == 0
    assert (tracks(profile), profile.settings(PierSettings).deck) == (TRACKS, DECK)
    assert layout_json(profile.settings(CitySettings).layouts["beachfront"]) == BEACHFRONT
    assert {lesson.subject for lesson in profile.lessons.all()} == {"shake", "city", "pier"}
    assert Reader(profile).read(picture("shake", seed=7), "shake").rows == SWAPPED


def test_a_copy_passes_from_owner_to_owner_whole(run, tmp_path):
    run("import-copy", STORED)
    assert run("export-copy", tmp_path / "again.json").status == 0
    assert copy_file.parse((tmp_path / "again.json").read_bytes()) == copy_file.parse(STORED.read_bytes())


def test_a_file_holds_nothing_but_the_box_and_the_crops(profile):
    profile.save_pin_hash("pbkdf2:sha256:1$salt$hash")
    profile.save_plan(Plan("left"))
    changes.make(profile, {"settings.fish": TRACKS})
    Reader(profile).teach(picture("shake"), "shake", {"rows": DROP})
    data = copy_file.export(profile)
    whole = json.loads(data)
    assert whole.keys() == {"tablescore", "format", "settings", "lessons", "sha256"}
    assert whole["settings"] == {"fish": TRACKS} and len(whole["lessons"]) == 1
    assert b"pbkdf2" not in data and profile.lessons.all()[0].taught.encode() not in data


def test_a_dry_run_lists_the_changes_and_makes_none(run, profile):
    changes.make(profile, {"settings.fish": OWN_TRACKS})
    listed = run("import-copy", STORED, "--dry-run").out
    assert "fish (replaces yours)" in listed and "deck (new)" in listed and "pier lessons: 1 more" in listed
    assert tracks(profile) == OWN_TRACKS and not profile.lessons.all()


def test_undo_brings_back_the_owners_settings_lessons_and_checks(run, profile):
    changes.make(profile, {"settings.fish": OWN_TRACKS})
    Reader(profile).teach(picture("shake", seed=9), "shake", {"rows": DROP})
    checks.save(profile, "shake", checks.Check(9, 9))
    own = profile.lessons.all()
    said = run("import-copy", STORED).out
    assert not checks.latest(profile)
    assert run(*said.split()[-2:]).status == 0
    assert (tracks(profile), profile.lessons.all()) == (OWN_TRACKS, own)
    assert profile.settings(PierSettings).stand_ins == ["deck"] and checks.latest(profile)["shake"].right == 9


def test_importing_a_file_again_or_ones_own_changes_nothing(run, profile, tmp_path):
    Reader(profile).teach(picture("shake", seed=9), "shake", {"rows": SWAPPED})
    run("import-copy", STORED)
    run("export-copy", tmp_path / "own.json")
    for path in (STORED, tmp_path / "own.json"):
        assert "already have everything" in run("import-copy", path).out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_reads_the_same(encoding):
    saved = json.dumps(json.loads(STORED.read_bytes()), indent=2).replace("\n", "\r\n").encode(encoding)
    assert copy_file.parse(saved) == copy_file.parse(STORED.read_bytes())


def zipped():
    return (Path(__file__).parents[1] / "games" / "stored" / "backup-1.zip").read_bytes()


BAD_FILES = {
    "empty": (lambda: b"", "not a copy file"),
    "a photo": (lambda: jpeg("shake"), "not a copy file"),
    "a backup": (zipped, "not a copy file"),
    "other JSON": (lambda: b'{"rows": ["HSP"]}', "not a copy file"),
    "deeply nested": (lambda: b"[" * 50_000, "not a copy file"),
    "oversized": (lambda: b" " * (copy_file.MOST_BYTES + 1), "over 10 MB"),
    "cut short": (lambda: STORED.read_bytes()[:-900], "cut short"),
    "one digit changed": (lambda: STORED.read_bytes().replace(b'"17 +1"', b'"18 +1"'), "damaged"),
    "newer": (lambda: edited(format=2), "newer tablescore"),
    "three fish": (lambda: edited(settings={"fish": TRACKS[:3]}), "cannot be used"),
    "layouts as a list": (lambda: edited(settings={"layouts": [1]}), "cannot be used"),
    "a lesson of another game": (lambda: edited(lessons=[{"kind": "chess"}]), "cannot be used"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_gets_a_message_and_changes_nothing(run, home, tmp_path, name):
    make, message = BAD_FILES[name]
    (tmp_path / "bad.json").write_bytes(make())
    ran = run("import-copy", tmp_path / "bad.json")
    assert ran.status != 0 and message in ran.err and not home.exists()


def test_only_the_known_settings_of_a_file_are_taken():
    settings = {"fish": TRACKS, "pin": "1234", "stand_ins": ["fish_tracks"], "layouts": {"moon": 1}}
    assert copy_file.parse(edited(settings=settings)).settings == {"settings.fish": TRACKS}


def test_an_export_needs_something_to_share_and_never_replaces_a_file(run, tmp_path):
    assert "nothing to share" in run("export-copy", tmp_path / "copy.json").err
    run("import-copy", STORED)
    (tmp_path / "copy.json").write_text("mine")
    assert "already exists" in run("export-copy", tmp_path / "copy.json").err
    assert (tmp_path / "copy.json").read_text() == "mine"
