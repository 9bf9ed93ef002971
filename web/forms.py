"""What the pages' forms send, as typed values, and the way on from a form."""

import json
import re
import secrets
from collections.abc import Callable, Collection
from datetime import datetime, timedelta, timezone
from typing import Any, TypeVar

from flask import Response, flash, redirect, request

from scoring import fields
from scoring.errors import BadInput, Phrase
from scoring.fields import Place
from web.language import translated

_PLAUSIBLE_YEARS = range(2024, 2200)

_Parsed = TypeVar("_Parsed")


def malformed() -> BadInput:
    """For a value that no page of ours sends, so that there is nothing for a player to mend."""
    return BadInput("This page is out of date. Go back, and try again.")


def new_key() -> str:
    """Sent back with a form, so that a form sent twice counts once."""
    return secrets.token_hex(8)


def key() -> str | None:
    """The key of the form that was sent."""
    return last("key")[:64] or None


def last(name: str, default: str = "") -> str:
    """The last value sent. A tapped button comes after the hidden field that it overrides."""
    return [default, *request.values.getlist(name)][-1]


def choice(name: str, options: Collection[str], default: str | None = None) -> str:
    """One of `options`. Without a `default`, it must have been sent."""
    if not last(name) and default is not None:
        return default
    if last(name) not in options:
        raise malformed()
    return last(name)


def number(name: str, least: int, most: int) -> int | None:
    """A whole number, which a player may have typed. None if it is blank."""
    typed = fields.text(last(name)[: fields.LONGEST_TEXT], name).replace("\N{MINUS SIGN}", "-")
    if not typed:
        return None
    whole = re.fullmatch(r"([-+]?[0-9]{1,18})(\.0)?", typed)
    if not whole or not least <= int(whole[1]) <= most:
        raise BadInput("Give a whole number from {least} to {most}.", least=least, most=most)
    return int(whole[1])


def as_place(text: str) -> Place:
    """Reads what `place_text` wrote."""
    found = re.fullmatch("(-?[0-9]{1,2}),(-?[0-9]{1,2})", text)
    if not found:
        raise malformed()
    return int(found[1]), int(found[2])


def place(name: str) -> Place | None:
    """A tapped place, if one was sent."""
    return as_place(last(name)) if last(name) else None


def place_text(at: Place | None) -> str:
    """A place as forms and addresses carry it."""
    return f"{at[0]},{at[1]}" if at else ""


def share_pairs(name: str) -> list[tuple[float, float]]:
    """Dragged points, as shares of a picture's width and height."""
    pairs = []
    for text in request.form.getlist(name):
        if not re.fullmatch(r"[01](\.[0-9]{1,20})?,[01](\.[0-9]{1,20})?", text):
            raise malformed()
        x, y = text.split(",")
        pairs.append((min(float(x), 1), min(float(y), 1)))
    return pairs


def local_url(name: str, default: str = "/") -> str:
    """An address on this server that was sent along, such as where to go back to. Never another site's."""
    return last(name) if re.fullmatch(r"/([a-z][\w/?&=%.,+-]*)?", last(name), re.ASCII) else default


def phone_time() -> datetime | None:
    """The phone's clock and time zone, which the script adds to every form. A Pi with no internet does not know the date."""
    if not re.fullmatch("[0-9]{13}", milliseconds := last("clock")):
        return None
    minutes_ahead = int(last("zone")) if re.fullmatch("-?[0-9]{1,3}", last("zone")) else 0
    now = datetime.fromtimestamp(int(milliseconds) // 1000, timezone(timedelta(minutes=minutes_ahead)))
    return now if now.year in _PLAUSIBLE_YEARS else None


def tell(message: Phrase, label: Phrase | None = None, url: str = "", post: bool = False, tone: str = "told") -> None:
    """Puts a notice on the next page. With a `label`, it has a link to `url`, or a button that posts there."""
    notice: Any = {"text": str(translated(message)), "label": str(translated(label or "")), "url": url, "post": post}
    flash(notice | {"tone": tone})


def warn(message: Phrase) -> None:
    """As `tell`, for something that went wrong."""
    tell(message, tone="warn")


def go(url: str, message: Phrase | None = None) -> Response:
    """The answer to a form: the page to show next, and a notice for it."""
    if message:
        tell(message)
    response: Any = redirect(url, 303)
    return response


def parsed(name: str, parse: Callable[[Any], _Parsed]) -> _Parsed:
    """What `parse` makes of a field that holds JSON."""
    try:
        return parse(json.loads(last(name)))
    except (ValueError, RecursionError):
        raise malformed() from None
