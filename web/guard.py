"""Keeps other web sites from reading the pages or posting to them."""

import ipaddress
import re
import socket
from collections.abc import Sequence
from urllib.parse import urlsplit

from flask import Flask, Response, redirect, request
from flask.typing import ResponseReturnValue

from device.box import network
from scoring.errors import TablescoreError
from web.services import services

# Endings that only a home network or its router's maker can answer for, so a stranger cannot point one at us.
_HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain", ".fritz.box")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:;"
    " base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_APPLE_SUCCESS = "<HTML><HEAD><TITLE>Success</TITLE></HEAD><BODY>Success</BODY></HTML>"
# What each system fetches to test a network, and the answer that keeps it joined: Android, Apple, Windows, Firefox.
_PROBES = {
    "/generate_204": ("", 204),
    "/gen_204": ("", 204),
    "/hotspot-detect.html": (_APPLE_SUCCESS, 200),
    "/library/test/success.html": (_APPLE_SUCCESS, 200),
    "/connecttest.txt": ("Microsoft Connect Test", 200),
    "/ncsi.txt": ("Microsoft NCSI", 200),
    "/success.txt": ("success\n", 200),
}


class Foreign(TablescoreError):
    """The request was made by, or for, another site."""


def _name_in(host: str) -> str:
    try:
        return (urlsplit(f"//{host}").hostname or "").rstrip(".")
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _from_another_site() -> bool:
    reading = request.method in ("GET", "HEAD")
    if request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
        return not (reading and request.headers.get("Sec-Fetch-Dest") == "document")  # a link may lead here
    source = request.headers.get("Origin") or (None if reading else request.referrer)
    return source is not None and source.lower().split("/")[2:3] != [request.host.lower()]


def _is_called(name: str, hostname: str) -> bool:
    """After a clash of names on the network, Avahi announces NAME-2.local, and so on."""
    short = hostname.split(".")[0]
    return (
        name in (hostname, *(short + domain for domain in _HOME_DOMAINS))
        or re.fullmatch(rf"{re.escape(short)}-[0-9]+\.local", name) is not None
    )


def _answer_on_the_hotspot() -> ResponseReturnValue:
    """There every name leads to this machine. None is served a page, so another site still gets nothing."""
    if request.path in _PROBES:
        return _PROBES[request.path]
    return redirect(services().box.url(network.HOTSPOT_ADDRESS))


def _is_on_the_hotspot() -> bool:
    box = services().box
    return bool(box and box.hotspot and request.remote_addr and box.hotspot.serves(request.remote_addr))


def _own_address() -> str:
    phone = request.remote_addr or network.LOOPBACK
    return services().box.addresses(phone)[0] if services().box else network.own_address(phone)


def install(app: Flask, allowed_hosts: Sequence[str]) -> None:
    """Call it first, so that its check comes before any other."""
    allowed = {"localhost", *map(_name_in, allowed_hosts)}
    first_hostname = socket.gethostname().lower()  # Avahi goes on announcing it until the next boot

    def is_ours(name: str) -> bool:
        hostnames = first_hostname, socket.gethostname().lower()
        return name in allowed or _is_address(name) or any(_is_called(name, hostname) for hostname in hostnames)

    @app.before_request
    def check() -> ResponseReturnValue | None:
        name = _name_in(request.headers.get("Host", ""))
        if not name or not is_ours(name):
            if request.method in ("GET", "HEAD") and _is_on_the_hotspot():
                return _answer_on_the_hotspot()
            raise Foreign(
                "This server does not answer to that name. Open {address}, or start it with --allow-host.",
                address=_own_address(),
            )
        if _from_another_site():
            raise Foreign("That request came from another site, so it was refused.")
        return None

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response
