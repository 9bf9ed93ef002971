"""Serves every style sheet as one file, and every script as another.

The script swaps pages without reloading, so each page needs them all. The shell's own come first.
"""

import hashlib
from functools import cache
from importlib.resources import files

from flask import Blueprint, Response, url_for

from scoring.games import NAMES

_TYPES = {"css": "text/css", "js": "text/javascript"}
_FIRST = ("page.css", "page.js")
blueprint = Blueprint("assets", __name__)


@cache
def _bundle(suffix: str) -> bytes:
    folders = [files("web") / "static", *(files("web") / game / "static" for game in NAMES)]
    found = [path for folder in folders for path in sorted(folder.iterdir(), key=str) if path.name.endswith(suffix)]
    found.sort(key=lambda path: path.name not in _FIRST)
    return b"\n".join(path.read_bytes() for path in found)


@blueprint.app_template_global()
def bundle_url(suffix: str) -> str:
    """The address changes with the contents, so a phone can keep its copy until an upgrade."""
    return url_for("assets.bundle", suffix=suffix, v=hashlib.sha256(_bundle(suffix)).hexdigest()[:8])


@blueprint.get("/all.<any(css, js):suffix>")
def bundle(suffix: str) -> Response:
    return Response(_bundle(suffix), mimetype=_TYPES[suffix], headers={"Cache-Control": "max-age=31536000"})
