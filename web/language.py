"""English or Traditional Chinese, by the phone's language or the switch.

The English text is the key: the files in `zh-Hant/`, one for each topic, map each template to its translation.
"""

import json
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

from flask import Flask, Response, g, request

from scoring.errors import Phrase

ENGLISH, CHINESE = "en", "zh-Hant"
_YEAR = 365 * 24 * 3600


@cache
def catalogue() -> dict[str, str]:
    """Every translation, by its English template."""
    topics = sorted((files("web") / CHINESE).iterdir(), key=lambda topic: topic.name)
    return {english: chinese for topic in topics for english, chinese in json.loads(topic.read_bytes()).items()}


def _chosen() -> str:
    for choice in (request.args.get("language"), request.cookies.get("language")):
        if choice in (ENGLISH, CHINESE):
            return str(choice)
    known = (tag[:2].lower() for tag in request.accept_languages.values() if tag[:2].lower() in ("en", "zh"))
    return CHINESE if next(known, None) == "zh" else ENGLISH


def current() -> str:
    """The language of the page being made."""
    if "language" not in g:
        g.language = _chosen()
    return str(g.language)


def translated(value: Any) -> Any:
    """Only a Phrase is translated, so a player called "home" keeps their name."""
    if not isinstance(value, Phrase) or current() == ENGLISH:
        return value
    template = catalogue().get(value.template, value.template)
    return (
        template.format(**{name: translated(part) for name, part in value.values.items()}) if value.values else template
    )


def _query() -> list[tuple[str, str]]:
    return [(name, value) for name, value in request.args.items(multi=True) if name != "language"]


def here() -> str:
    """This page's address, to come back to. It names no language, as the player may choose another meanwhile."""
    return f"{request.path}?{urlencode(_query())}".removesuffix("?")


def _switch_url() -> str:
    path = request.path if request.method == "GET" and request.endpoint else "/"
    return f"{path}?{urlencode([*_query(), ('language', CHINESE if current() == ENGLISH else ENGLISH)])}"


def install(app: Flask) -> None:
    """Any Phrase that a template prints is translated; `_` makes one."""
    app.jinja_env.finalize = translated
    app.jinja_env.globals.update(_=Phrase, language=current, here=here, switch_language_url=_switch_url)

    @app.after_request
    def remember(response: Response) -> Response:
        if "language" in request.args:
            response.set_cookie("language", current(), _YEAR, samesite="Lax")
        return response
