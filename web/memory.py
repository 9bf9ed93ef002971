"""The phone's memory: which games and seats are its own, kept on the server under a random name in a cookie.

A topic holds one dataclass, whose fields all have defaults and hold plain values: None, booleans, numbers,
strings, and tuples, lists, sets and dicts of those.
"""

import re
import secrets
from dataclasses import fields
from typing import Any, TypeVar

from flask import Flask, Response, g, request

from web.services import services

_COOKIE = "phone"
_COOKIE_SECONDS = 365 * 24 * 3600
Remembered = TypeVar("Remembered")


def _phone() -> str:
    if "phone" not in g:
        sent = request.cookies.get(_COOKIE, "")
        g.phone = sent if re.fullmatch("[0-9a-f]{32}", sent) else secrets.token_hex(16)
    return str(g.phone)


def entry(topic: str) -> dict[str, Any]:
    """What this phone last kept under `topic`, as plain values; empty if nothing."""
    return services().phones.recall(_phone(), topic)


def recall(topic: str, kind: type[Remembered]) -> Remembered:
    """What this phone last kept under `topic`, or else `kind()`. Fields that `kind` no longer has are left out."""
    dataclass: Any = kind
    names = {field.name for field in fields(dataclass)}
    return kind(**{name: value for name, value in entry(topic).items() if name in names})


def keep(topic: str, value: object) -> None:
    """Raises StorageError."""
    services().phones.keep(_phone(), topic, vars(value))
    g.phone_is_known = True


def install(app: Flask) -> None:
    """Gives a phone its cookie once there is something to remember."""

    @app.after_request
    def name_the_phone(response: Response) -> Response:
        if "phone_is_known" in g:
            response.set_cookie(_COOKIE, _phone(), _COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response
