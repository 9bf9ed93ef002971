"""What a guest may do, and how the owner gets and changes the PIN."""

import pytest
from werkzeug.test import Client

from calibration import owner
from calibration.profile import Profile
from tests.box.owner import unlock

OWNERS_PAGES = ("/device/backup", "/device/card", "/settings/pin")
OWNERS_FORMS = ("/device/restore", "/settings/pin", "/settings/pin/scope")
SETTINGS = ("/settings", "/settings/copy", "/settings/lessons")


def asks(answer):
    return answer.status_code == 403 and 'id="pin-form"' in answer.text


def opens_with(site, pin):
    return Client(site).post("/unlock", data={"pin": pin}).status_code == 204


def test_by_default_a_guest_has_the_settings_but_nothing_lasting_or_secret(start, home):
    site = start(installed=True)
    guest = Client(site)
    assert all(asks(guest.get(path)) for path in OWNERS_PAGES)
    assert all(asks(guest.post(path, data={"pin": "2468", "again": "2468"})) for path in OWNERS_FORMS)
    assert not opens_with(site, "2468")
    for path in ("/", "/device", "/device/report", *SETTINGS):
        answer = guest.get(path)
        assert answer.status_code == 200
        assert owner.setup_pin(home) not in answer.text and site.box.hotspot.password not in answer.text
    assert site.box.hotspot.password in unlock(guest, home).get("/device/card").text


def test_the_owner_can_lock_the_settings_too(start, home):
    site = start()
    phone = unlock(Client(site), home)
    phone.post("/settings/pin/scope", data={"settings": "locked"})
    assert all(asks(Client(site).get(path)) and not asks(phone.get(path)) for path in SETTINGS)
    assert all(asks(Client(site).post(f"/device/{path}")) for path in ("off", "hardware", "test"))
    assert Client(site).get("/device").status_code == Client(site).get("/").status_code == 200


def test_a_pin_set_in_a_release_still_locks_the_settings(start, run, home):
    Profile(home / "profile").save_pin_hash("pbkdf2:sha256:1$salt$0")
    guest = Client(start())
    assert asks(guest.get("/settings"))
    assert owner.setup_pin(home) in run("clear-pin").out
    assert not asks(guest.get("/settings")) and asks(guest.get("/device/backup"))


def test_a_new_pin_is_typed_twice_and_shuts_out_the_old_one(start, run, home):
    site = start()
    phone = unlock(Client(site), home)
    other_phone = unlock(Client(site), home)
    assert "differ" in phone.post("/settings/pin", data={"pin": "1234", "again": "1243"}).text
    assert not asks(other_phone.get("/device/card"))
    phone.post("/settings/pin", data={"pin": "１２３４", "again": "12 34"})
    assert asks(other_phone.get("/device/card")) and not asks(phone.get("/device/card"))
    assert opens_with(site, "1234") and not opens_with(site, owner.setup_pin(home))
    assert not asks(Client(site).get("/settings"))
    assert "chosen on the page" in run("pin").out


def test_guesses_are_limited_and_lead_to_no_other_site(start, home):
    guest = Client(start())
    assert guest.post("/unlock", data={"pin": owner.setup_pin(home), "back": "//elsewhere.test"}).location == "/"
    answers = [guest.post("/unlock", data={"pin": "0000"}).text for _ in range(6)]
    assert ["Too many" in answer for answer in answers] == [False] * 5 + [True]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_cards_pin_replaces_a_chosen_one_only_when_it_is_new(run, home, encoding):
    def set_pin(digits):
        return run("pin", "--set", typed=f"# Your PIN, since 2026\r\n{digits} \r\n".encode(encoding))

    assert "482913" in set_pin("482 913").out
    Profile(home / "profile").save_pin_hash("pbkdf2:sha256:1$salt$0")
    assert "chosen on the page" in set_pin("482913").out
    assert "4 to 12 digits" in set_pin("").err
    assert "7777" in set_pin("7777").out
    assert (home / "pin.json").stat().st_mode & 0o077 == 0
