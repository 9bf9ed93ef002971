"""`score`, `moves`, `play` and `hint`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import cast

from scoring import questions, typed
from scoring.errors import BadInput, TablescoreError
from scoring.fields import Json
from scoring.protocol import SettingsSource
from tablescore import display
from tablescore.commands.output import open_input, progress, report_error
from tablescore.home import open_profile

_PHOTO_SUFFIXES = (".jpg", ".jpeg", ".mpo", ".png", ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff", ".bmp", ".gif")
_PHOTO_STARTS = (b"\xff\xd8\xff", b"\x89PNG", b"RIFF", b"GIF8", b"II*\0", b"MM\0*")
_HEIC_MARK = b"ftyp"  # after a length of four bytes


def _is_named_as_a_photo(name: str) -> bool:
    return Path(name).suffix.lower() in _PHOTO_SUFFIXES


def _read_photo(name: str, args: Namespace) -> Json:
    if args.command != "score" or name == "-":
        raise BadInput("That is a photo. Give its name to `tablescore read` or `tablescore score`.")
    from vision import photo  # here, so that typed positions are answered without OpenCV
    from vision.reader import Reader

    return Reader(open_profile(args.profile)).answer(photo.load(name), north=args.north)


def _questions_in(name: str, args: Namespace) -> Iterator[tuple[typed.Typed, Json]]:
    """Each question in a file, with the fields that say where it came from if the file is a photo."""
    try:
        with open_input(name) as stream:
            start = stream.peek()
            if start.startswith(_PHOTO_STARTS) or start.startswith(_HEIC_MARK, 4) or _is_named_as_a_photo(name):
                reading = _read_photo(name, args)
                yield reading, {"photo": name, "reading": reading}
                return
            found = False
            for question in typed.positions(stream):
                found = True
                yield question, {}
            if not found and name != "-":
                raise BadInput("{path} is empty.", path=name)
    except TablescoreError as error:
        yield error, {"photo": name} if _is_named_as_a_photo(name) else {}


def run(args: Namespace) -> int:
    """Answers every question in every file. The status is 1 if any had no answer."""
    settings = cast(SettingsSource, cache(open_profile(args.profile).settings))
    failed = False
    flags = [field for game in display.GAMES.values() for field in game.score_flags]
    given = {field: getattr(args, field) for field in flags if getattr(args, field, None) is not None}
    if args.practice:
        given["practice"] = True
    for name in progress(args.files or ["-"]):
        for question, source in _questions_in(name, args):
            try:
                if isinstance(question, TablescoreError):
                    raise question
                question = question | given if isinstance(question, dict) else question
                answer = questions.COMMANDS[args.command](question, settings)
            except TablescoreError as error:
                report_error(error, args.json, source)
                failed = True
                continue
            failed = failed or "boards" in answer.get("incomplete", [])
            if args.json:
                print(json.dumps({**answer, **source}), flush=True)
            else:
                heading = f"{name}\n" if len(args.files) > 1 else ""
                print(heading + display.answer(args.command, question, answer, settings), flush=True)
    return int(failed)
