"""From what a camera button sent to a picture. A view that calls `receive` is marked `limits.takes_a_photo`."""

from collections.abc import Sequence
from random import Random

import numpy as np
from flask import request

from scoring.errors import BadInput, Phrase, TablescoreError
from table.album import Snapshot
from table.tracker.evidence import Picture, Sighting, Use
from vision import photo, whole_table
from vision.errors import CutOff, Unreadable
from vision.reader import Marked
from web import forms, protocol
from web.services import services

MOST_MARKED = 12  # rows or columns of a grid whose corners are dragged


class NothingRead(TablescoreError):
    """The photo is in the album, but nothing was read from it. The application answers with the corners page."""

    def __init__(self, name: str, reason: Phrase) -> None:
        super().__init__("{reason}", reason=reason)
        self.photo = name


def receive(use: Use, north: str | None = None) -> Picture:
    """Reads the request's photo, of which at least one thing is readable.

    In place of a file, the form may name an `example` to draw, or a photo of the album with its `corner`s, whose
    `north` may be known. Raises NothingRead, BadPhoto or Busy.
    """
    if "corner" in request.form:
        return Picture((services().worker.run(_read_marked, north),), use)
    return services().worker.run(_read, use)


def is_example() -> bool:
    """Whether the request's photo is of invented pieces."""
    if "corner" in request.form:
        return not services().album.snapshot(forms.last("photo")).teaches
    return "example" in request.form


def _read(use: Use) -> Picture:
    picture = _picture()
    album = services().album
    try:
        table = services().reader.read_table(picture)
        if not any(thing.reading for thing in table.things):
            whole_table.main_reading(table)  # raises the reason
    except Unreadable as error:
        raise NothingRead(album.add(picture, Snapshot(teaches=not is_example())), error.phrase) from error
    # Beside one whole board, a board that the frame cuts off is only a neighbour's.
    meant = [thing for thing in table.things if whole_table.is_crowded(table) or not isinstance(thing.problem, CutOff)]
    for problem in {thing.error for thing in meant if thing.error}:
        forms.warn(problem)
    first = next(thing.reading for thing in meant if thing.reading)
    name = album.add(picture, Snapshot.of(first, teaches=not is_example()))
    return Picture.of_things(table.things if use == Use.HINT else meant, use, name)


def _picture() -> np.ndarray:
    if is_example():
        from simulator.samples import example_picture  # only here, so that an ordinary server never loads it

        return example_picture(forms.choice("example", protocol.subjects()), Random())
    sent = [file for file in request.files.getlist("file") if file.filename]
    if not sent:
        raise BadInput("Choose a photo first.")
    return photo.decode(sent[0].stream)


def _read_marked(north: str | None) -> Sighting:
    subject = protocol.subjects()[forms.choice("subject", protocol.subjects())]
    rows, columns = (subject.size or forms.number(side, 1, MOST_MARKED) for side in ("height", "width"))
    if not rows or not columns:
        raise BadInput("Say how many rows and columns lie between the corners.")
    name = forms.last("photo")
    shares = forms.share_pairs("corner")
    if len(shares) != 4:
        raise forms.malformed()
    picture = services().album.picture(name)
    marked = Marked(np.array(shares) * picture.shape[1::-1], (rows, columns))
    return Sighting.of(services().reader.read(picture, subject.name, north, marked), name, marked=True)


def as_marked(corners: np.ndarray, shape: Sequence[int]) -> Marked:
    """A grid's corners, clockwise from north-west, as a player would have dragged them: from the top left."""
    quarters = int(corners.sum(axis=1).argmin())
    rows, columns = shape[::-1] if quarters % 2 else shape
    return Marked(np.roll(corners, -quarters, axis=0), (rows, columns))
