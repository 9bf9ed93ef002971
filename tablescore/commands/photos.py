"""`read` and `teach`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

from scoring import fields, typed
from scoring.errors import StorageError, TablescoreError
from tablescore import display
from tablescore.commands.output import open_input, progress, report_error, status
from tablescore.home import open_profile
from vision import overlay, photo
from vision.errors import Unreadable
from vision.reader import Reader
from vision.reading import Table

_MOST_BYTES = 200 * typed.LONGEST  # of a file of positions


def _bytes_of(name: str) -> bytes:
    with open_input(name) as stream:
        return stream.read(_MOST_BYTES)


def _candidates(name: str) -> list[Any]:
    return [fields.mapping(found, "A position").get("rows") for found in typed.all_positions(_bytes_of(name))]


def _save_overlay(folder: Path, name: str, picture: np.ndarray, used: set[Path]) -> None:
    """Photos of one name from different folders each get their own overlay."""
    target, copy = folder / f"{Path(name).stem}.overlay.jpg", 1
    while target in used:
        copy += 1
        target = folder / f"{Path(name).stem}-{copy}.overlay.jpg"
    used.add(target)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        target.write_bytes(photo.encode(picture))
    except OSError as error:
        raise StorageError("Cannot write {path}: {cause}.", path=str(target), cause=error.strerror) from error


def read(args: Namespace) -> int:
    """Answers for each photo in turn; the status is 1 if any could not be read."""
    reader, failed, used = Reader(open_profile(args.profile)), False, set[Path]()
    among = _candidates(args.among) if args.among else None
    for name in progress(args.photos):
        try:
            picture = photo.load(name)
            try:
                found = reader.read_as(picture, args.kind, args.north, among)
            except Unreadable as error:
                if args.overlay:
                    _save_overlay(args.overlay, name, overlay.with_refusal(picture, str(error)), used)
                raise
            if args.overlay:
                drawn = (
                    overlay.with_table(picture, found)
                    if isinstance(found, Table)
                    else overlay.with_reading(picture, found)
                )
                _save_overlay(args.overlay, name, drawn, used)
        except TablescoreError as error:
            report_error(error, args.json, {"photo": name})
            failed = True
        else:
            status("")
            answer = {"photo": name} | found.to_json()
            print(json.dumps(answer) if args.json else f"{name}\n{display.position(answer)}\n", flush=True)
    return int(failed)


def teach(args: Namespace) -> int:
    """Stores one lesson, and says if its photo is still misread."""
    truth = typed.one_position(_bytes_of(args.truth))
    status("Learning…")
    learned = Reader(open_profile(args.profile)).learn(photo.load(args.photo), args.kind, truth, args.north)
    status("")
    if args.json:
        print(json.dumps({"lesson": learned.lesson} | ({"wrong": learned.wrong} if learned.wrong else {})))
    else:
        print(f"Stored as lesson {learned.lesson}. {learned.advice or ''}".rstrip())
    return 0
