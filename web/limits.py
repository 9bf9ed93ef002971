"""Refuses an oversized address or form before any of it is parsed."""

from collections.abc import Callable
from typing import TypeVar

from flask import Flask, Request, current_app, request
from werkzeug.routing import IntegerConverter

from scoring.errors import Phrase, TablescoreError
from vision import photo

MOST_QUERY_BYTES = 2000
MOST_FORM_BYTES = 20_000
MOST_UPLOAD_BYTES = photo.MOST_BYTES + MOST_FORM_BYTES
View = TypeVar("View", bound=Callable)


class TooLarge(TablescoreError):
    """The request is past a limit."""


def takes_up_to(most_bytes: int, refusal: Phrase | None = None) -> Callable[[View], View]:
    """Lets a view take a file of this size. Put it below the route's decorator."""

    def marked(view: View) -> View:
        vars(view).update(most_bytes=most_bytes, refusal=refusal)
        return view

    return marked


takes_a_photo = takes_up_to(MOST_UPLOAD_BYTES)


def _view() -> Callable | None:
    return current_app.view_functions.get(request.endpoint or "")


class _LimitedRequest(Request):
    max_form_memory_size = 500_000  # fields beside a file; it must exceed the parser's own 64 kB buffer

    @property  # type: ignore[misc]  # Flask 2.2 has no setter
    def max_content_length(self) -> int:  # type: ignore[override]
        if self.blueprint == "api":  # its routes state their own limits, of which a photo's is the largest
            return MOST_UPLOAD_BYTES
        if self.mimetype not in ("multipart/form-data", "image/jpeg"):
            return MOST_FORM_BYTES
        return getattr(_view(), "most_bytes", MOST_FORM_BYTES)


class _ShortNumber(IntegerConverter):
    regex = r"\d{1,40}"  # an address is matched before it is checked, and Python refuses to convert a huge number


def install(app: Flask) -> None:
    """Every view gets the limits of a plain form, unless it is marked with `takes_up_to`."""
    app.request_class = _LimitedRequest
    app.url_map.converters["int"] = _ShortNumber

    @app.before_request
    def check() -> None:
        if len(request.query_string) > MOST_QUERY_BYTES:
            raise TooLarge("That address is too long.")
        most = request.max_content_length or MOST_FORM_BYTES
        if (request.content_length or 0) > most:
            if most == MOST_FORM_BYTES:
                raise TooLarge("That form is too large.")
            if refusal := getattr(_view(), "refusal", None):
                raise TooLarge("{problem}", problem=refusal)
            raise TooLarge("The file is over the limit of {limit} MB.", limit=most // 10**6)
