"""The address at which another phone reaches a page, and its QR code."""

import ipaddress
from functools import lru_cache
from urllib.parse import urlsplit

import segno
from flask import request
from markupsafe import Markup
from segno.helpers import make_wifi_data

from device.box import network


def _others_can_open(name: str) -> bool:
    """Many Androids cannot look up a `.local` name, or a bare one."""
    try:
        return not ipaddress.ip_address(name).is_loopback
    except ValueError:
        return "." in name and not name.endswith(".local")


def shareable(path: str) -> str:
    """A page's address for a guest's phone, whichever name this phone used, and even on the server's own screen."""
    parts = urlsplit(request.host_url)
    if _others_can_open(parts.hostname or "") or request.environ.get("SERVER_NAME") not in network.EVERY_ADDRESS:
        return f"{parts.scheme}://{parts.netloc}{path}"
    port = f":{parts.port}" if parts.port else ""
    return f"{parts.scheme}://{network.own_address(request.remote_addr or network.LOOPBACK)}{port}{path}"


@lru_cache(maxsize=16)
def qr_code(url: str) -> Markup:
    """An SVG picture that fills its container."""
    return Markup(segno.make(url, micro=False).svg_inline(omitsize=True, dark="#000", light="#fff", border=3))


def wifi_code(hotspot: network.Hotspot) -> Markup:
    """A QR code that a phone's camera offers to join."""
    return qr_code(make_wifi_data(hotspot.name, hotspot.password, "WPA"))
