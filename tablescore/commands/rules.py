"""`score`, `moves`, `play` and `hint`."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import cache
from pathlib import Path

from scoring import questions, typed
from scoring.errors import BadInput, TablescoreError
from scoring.fields import Json
from scoring.protocol import SettingsSource
from tablescore import display
from tablescore.commands.output import progress, report_error
from tablescore.home import open_profile

_PHOTO_SUFFIXES = (".jpg", ".jpeg", ".mpo", ".png", ".webp", ".heic", ".heif", ".tif", ".tiff", ".bmp", ".gif")
_PHOTO_STARTS = (b"\xff\xd8\xff", b"\x89PNG", b"RIFF", b"GIF8", b"II*\0", b"MM\0*")
_COUNTERS = ("side", "markers", "points", "momo_removed")


def _from_file(name: str, read_photo: Callable[[str], Json] | None) -> Iterator[tuple[typed.Typed, Json]]:
    """Each question, with the reading that it came from if the file is a photo."""
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as stream:
            start = stream.peek(12)  # type: ignore[union-attr]
            if start.startswith(_PHOTO_STARTS) or start[4:8] == b"ftyp" or Path(name).suffix.lower() in _PHOTO_SUFFIXES:
                if not read_photo or name == "-":
                    raise BadInput("That is a photo. Give its name to `tablescore read` or `tablescore score`.")
                reading = read_photo(name)
                yield reading, {"photo": name, "reading": reading}
                return
            found = False
            for question in typed.positions(stream):  # type: ignore[arg-type]
                found = True
                yield question, {}
            if not found and name != "-":
                raise BadInput("{path} is empty.", path=name)
    except OSError as error:
        yield BadInput("Cannot open {path}: {cause}.", path=name, cause=error.strerror), {}
    except TablescoreError as error:
        yield error, {"photo": name} if name != "-" and Path(name).suffix.lower() in _PHOTO_SUFFIXES else {}


def _for_people(command: str, question: Json, answer: Json, settings: SettingsSource) -> str:
    clean = questions.position(question, settings)
    return display.answer(command, clean | {"unsure": answer.get("unsure")}, answer)


def run(args: Namespace) -> int:
    settings, failed = cache(open_profile(args.profile).settings), False
    given = {name: getattr(args, name) for name in _COUNTERS if getattr(args, name, None) is not None}

    def read_photo(name: str) -> Json:
        from tablescore import api

        return api.read(name, north=args.north, profile=args.profile)

    for name in progress(args.files or ["-"]):
        for question, source in _from_file(name, read_photo if args.command == "score" else None):
            try:
                if isinstance(question, TablescoreError):
                    raise question
                question = question | given if isinstance(question, dict) else question
                answer = questions.COMMANDS[args.command](question, settings)
            except TablescoreError as error:
                report_error(error, args.json, source)
                failed = True
            else:
                text = (
                    json.dumps({**answer, **source})
                    if args.json
                    else _for_people(args.command, question, answer, settings)
                )
                print(f"{name}\n" * (len(args.files) > 1 and not args.json) + text, flush=True)
    return int(failed)
