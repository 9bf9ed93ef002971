"""One owner's set-up, carried to another's server by the pages."""

import io
from pathlib import Path
from random import Random

import numpy as np

from calibration import changes, checks
from calibration.profile import Profile
from scoring.pier.settings import PierSettings
from simulator import photos
from table import copy_file
from tests.copy.test_copy_file import STORED
from tests.examples import BONUS, GOALS, STEADY, edition, picture
from tests.pages import checking
from tests.pages.entering import BEACHFRONT, TRACKS
from vision import photo
from vision.reader import Reader
from vision.reading import tokens_of


def first_owners_file(folder):
    profile = Profile(folder)
    entered = {"fish": TRACKS, "deck": checking.DECK, "layouts.beachfront": BEACHFRONT}
    changes.make(profile, {f"settings.{name}": value for name, value in entered.items()})
    reader, table = Reader(profile), checking.city_photo(checking.FIRST_CITY, checking.FIRST_DROP)
    reader.teach(photo.decode_own(table), "city", {"rows": checking.FIRST_CITY, "bonus": BONUS})
    reader.teach(photo.decode_own(table), "shake", {"rows": checking.FIRST_DROP})
    reader.teach(picture("pier", checking.EVERY_CARD, size=(1400, 1000)), "pier", {"rows": checking.EVERY_CARD})
    return copy_file.export(profile)


def photo_of_both_games():
    rng, city = Random(0), edition("city")
    layouts = [
        city.city(rng, checking.SECOND_CITY, [GOALS[n : n + 2] for n in range(0, 12, 2)], origin=(-260, 0)),
        city.drop(rng, checking.SECOND_DROP, origin=(-200, 180)),
        edition("pier").pier(rng, tokens_of("pier", checking.SECOND_PIER)),
    ]
    whole_table = np.array([(-320, -60), (260, -60), (260, 230), (-320, 230)])
    view = photos.aim(rng, whole_table, (2400, 1350), 0.95, STEADY)
    solids = [solid for layout in layouts for solid in layout.solids]
    return photo.encode(photos.photograph(rng, solids, view, STEADY, 0.5, city.art).picture, 92, 2400)


def upload(thumb, data):
    with thumb.page.expect_response(lambda response: response.request.method == "POST"):
        thumb.find("#import").set_input_files({"name": "copy.json", "mimeType": "application/json", "buffer": data})
    thumb.settle()


def test_a_second_owner_is_set_up_and_checked_with_one_upload_and_one_photo(site, phone, services, tmp_path):
    thumb = phone(f"{site}/settings/check")
    thumb.tap("#copy-file")
    upload(thumb, first_owners_file(tmp_path / "first"))
    assert thumb.has("#part-fish") and not services.profile.lessons.all()
    thumb.tap("#confirm")
    thumb.photograph(photo_of_both_games())
    checking.compare(thumb, {"city": checking.SECOND_CITY, "shake": checking.SECOND_DROP, "pier": checking.SECOND_PIER})
    thumb.tap("#onward")
    assert thumb.photos == 1 and thumb.has("#done") and "Missing" not in thumb.page.locator("main").inner_text()
    assert {check.pieces for check in checks.latest(services.profile).values()} == {17, 9}


def test_the_page_saves_the_file_and_names_a_foreign_one(site, phone, services):
    changes.make(services.profile, {"settings.fish": TRACKS})
    thumb = phone(f"{site}/settings/copy-file")
    with thumb.page.expect_download() as download:
        thumb.tap("#export")
    assert copy_file.parse(Path(download.value.path()).read_bytes()).settings == {"settings.fish": TRACKS}
    upload(thumb, b"a shopping list")
    assert "not a copy file" in thumb.text("#problem")


def offer(client, data):
    return client.post("/settings/copy-file", data={"file": (io.BytesIO(data), "copy.json")})


def test_an_import_says_what_it_replaces_and_is_undone_with_one_tap(client, quick_thumb, services):
    changes.make(services.profile, {"settings.fish": [["1"]] * 4})
    before = services.profile.settings(PierSettings)
    quick_thumb.go(offer(client, STORED.read_bytes()).location)
    assert "Replaces yours" in quick_thumb.text("#part-fish") and "New" in quick_thumb.text("#part-deck")
    quick_thumb.tap("#confirm")
    assert quick_thumb.has("#camera") and services.profile.settings(PierSettings).deck == checking.DECK
    quick_thumb.tap("Undo")
    assert services.profile.settings(PierSettings) == before and not services.profile.lessons.all()


def test_only_the_file_that_was_previewed_is_imported(client, services):
    previewed = offer(client, STORED.read_bytes()).location.partition("of=")[2]
    offer(client, STORED.read_bytes() + b"\n")
    assert "Choose it again" in client.post("/settings/copy-file/import", data={"of": previewed}).text
    assert not services.profile.lessons.all()


def test_an_oversized_file_is_refused_with_the_limit(client):
    refused = offer(client, bytes(copy_file.MOST_BYTES + 100_000))
    assert refused.status_code == 413 and "10 MB" in refused.text
