"""The names that the server answers to, the hotspot's captive answers, and the addresses that it gives out."""

import socket

import pytest
from flask import Flask
from werkzeug.test import Client

from tests.box.conftest import HOME_ADDRESS
from web import address

GUEST = "10.42.0.57"


def ask(site, host, path="/", phone=GUEST, method="GET", **headers):
    return Client(site).open(
        path, method=method, headers={"Host": host, **headers}, environ_base={"REMOTE_ADDR": phone}
    )


def test_on_the_hotspot_probes_succeed_and_any_address_leads_to_the_table(start, machine):
    site, machine.on_hotspot = start(installed=True), True
    assert ask(site, "android.example", "/generate_204").status_code == 204
    assert "<BODY>Success</BODY>" in ask(site, "apple.example", "/hotspot-detect.html").text
    for path in ("/", "/news?page=2", "/api/games", "/device/backup"):
        answer = ask(site, "news.example", path)
        assert (answer.status_code, answer.location) == (302, "http://10.42.0.1/")
    assert ask(site, "10.42.0.1").status_code == 200


def test_the_hotspot_loosens_no_check(start, machine):
    site = start(installed=True)
    assert ask(site, "news.example").status_code == 403  # a home network that happens to use the same numbers
    machine.on_hotspot = True
    assert ask(site, "news.example", phone="192.168.1.7").status_code == 403
    assert ask(site, "news.example", "/device/off", method="POST").status_code == 403
    assert ask(site, "10.42.0.1", "/device/off", method="POST", Origin="http://news.example").status_code == 403


def test_the_server_follows_a_rename_and_a_clash_of_names(start, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "raspberrypi")
    site = start()
    assert ask(site, "kitchen.local").status_code == 403
    monkeypatch.setattr(socket, "gethostname", lambda: "Kitchen")
    for name in ("kitchen.local", "kitchen-2.local:8000", "kitchen", "kitchen.fritz.box", "raspberrypi.local"):
        assert ask(site, name).status_code == 200
    for name in ("kitchen-2.example", "kitchen.local.example", "my-kitchen-2.local"):
        refusal = ask(site, name)
        assert refusal.status_code == 403 and f"Open http://{HOME_ADDRESS}:8000/" in refusal.text


@pytest.mark.parametrize(
    "host, phone, on_hotspot, shared",
    [
        ("table.local", "192.168.1.7", False, HOME_ADDRESS),
        ("table:8000", "192.168.1.7", False, f"{HOME_ADDRESS}:8000"),
        ("localhost:8000", "127.0.0.1", False, f"{HOME_ADDRESS}:8000"),
        ("localhost", "127.0.0.1", True, "10.42.0.1"),
        ("table.local", GUEST, True, "10.42.0.1"),
        ("192.168.1.99:8000", "192.168.1.7", False, "192.168.1.99:8000"),
        ("games.example", "192.168.1.7", False, "games.example"),
    ],
)
def test_guests_get_an_address_that_any_phone_opens(machine, host, phone, on_hotspot, shared):
    machine.on_hotspot = on_hotspot
    environ = {"HTTP_HOST": host, "REMOTE_ADDR": phone, "SERVER_NAME": "0.0.0.0"}
    with Flask(__name__).test_request_context(environ_overrides=environ):
        assert address.shareable("/games/3") == f"http://{shared}/games/3"
