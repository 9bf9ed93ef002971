"""A misread photo: its corners, its lesson and its bug report."""

import io
import json
import zipfile
from dataclasses import replace

from scoring.errors import Phrase
from tests.examples import CITY, PIER_POINTS, jpeg
from tests.pages.scripted import seen
from tests.pages.tracked import own_the_tracks


def lessons(services):
    return [lesson.rows for lesson in services.profile.lessons.all()]


def misread_and_corrected(thumb, services, monkeypatch):
    """The real reader finds the grid, and its first tile is then spoilt."""
    read_table = services.reader.read_table

    def misreading(picture):
        table = read_table(picture)
        [thing] = table.things
        spoilt = seen("city", ["P" + CITY[0][1:], *CITY[1:]]).reading
        return replace(table, things=[replace(thing, reading=replace(spoilt, lattice=thing.reading.lattice))])

    monkeypatch.setattr(services.reader, "read_table", misreading)
    thumb.photograph(jpeg("city"), "#score")
    thumb.tap("#at-0,0", "#change", "#put-H")


def test_a_correction_teaches_only_when_asked_to_and_any_phone_can_undo_that(thumb, services, monkeypatch):
    services.profile.save_pin_hash("pbkdf2:sha256:1$salt$0")
    misread_and_corrected(thumb, services, monkeypatch)
    assert lessons(services) == []
    thumb.tap("Yes, learn it")
    assert lessons(services) == [CITY] and "now reads right" in thumb.texts(".//*[@class='notice told']")[0]
    thumb.tap("Undo")
    assert lessons(services) == []


def test_a_lesson_that_did_not_help_is_not_said_to_have_worked(thumb, services, monkeypatch):
    misread_and_corrected(thumb, services, monkeypatch)
    learn = services.reader.learn
    failed = {"wrong": [(0, 0)], "advice": Phrase("Still misread.")}
    monkeypatch.setattr(services.reader, "learn", lambda *given: replace(learn(*given), **failed))
    thumb.tap("Yes, learn it")
    assert thumb.texts(".//*[@class='notice warn']")[0] == "Still misread. Undo"
    assert not thumb.texts(".//*[@class='notice told']")


def test_corners_start_on_the_found_grid_and_read_it_again(site, phone, services):
    own_the_tracks(services)
    thumb = phone(site)
    thumb.photograph(jpeg("pier"), "#score")
    thumb.tap("#photo", "#corners", "#back")
    assert thumb.page.locator("h1").inner_text() == "The photo"
    thumb.tap("#corners")
    assert [thumb.find(side).input_value() for side in ("#height", "#width")] == ["3", "3"]
    thumb.fill("#height", "")
    thumb.tap("#read")
    assert "how many rows" in thumb.text("#problem")
    thumb.fill("#height", "3")
    thumb.tap("#read")
    assert thumb.text("#total") == str(PIER_POINTS)


def test_the_bug_report_holds_the_photo_and_the_corrected_rows(thumb, client, script):
    script.photograph(thumb, seen("city", CITY), camera="#score")
    thumb.tap("#at-5,5", "#put-R", "#photo")
    archive = zipfile.ZipFile(io.BytesIO(client.get(thumb.find("#report").get("href")).data))
    picture, truth = archive.namelist()
    told = json.loads(archive.read(truth))
    assert picture.endswith(told["photo"]) and (told["read"], told["rows"]) == (CITY, [*CITY[:5], ".....R"])
