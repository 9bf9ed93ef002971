"""From what a camera button sent to sightings. A view that calls `receive` is marked `limits.takes_a_photo`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from flask import request

from scoring.errors import BadInput, Phrase, TablescoreError
from table.album import Snapshot
from vision import photo, whole_table
from vision.errors import CutOff, Unreadable
from vision.reading import Reading, Table, Thing
from vision.subjects import Marked
from web import forms, protocol
from web.services import services
from web.sightings import Sighting

MOST_MARKED = 12  # rows or columns of a grid whose corners are dragged


class NothingRead(TablescoreError):
    """The photo is in the album, but nothing was read from it. The application answers with the corners page."""

    def __init__(self, name: str, reason: Phrase, subjects: Sequence[str]) -> None:
        super().__init__("{reason}", reason=reason)
        self.photo, self.subjects = name, subjects


@dataclass(frozen=True)
class Received:
    """Everything found in a photo. `readings[n]` is None where `sightings[n]` is unreadable, or is to be tapped in."""

    photo: str
    sightings: list[Sighting]
    readings: list[Reading | None]


def receive(subjects: Sequence[str] | None = None, north: str | None = None, whole_set: bool = False) -> Received:
    """Reads the request's photo, looking for these subjects or for any. At least one sighting is readable.

    With `whole_set`, it is a photo of every piece of the one subject. In place of a file, the form may name an
    `example` to draw, a subject to tap in `by_hand`, or a photo of the album with its `corner`s.
    Raises NothingRead, BadPhoto or Busy.
    """
    wanted = list(subjects or protocol.subjects())
    if "by_hand" in request.args:
        return Received("", [Sighting.blank(forms.choice("by_hand", wanted))], [None])
    return services().worker.run(_receive, wanted, north, whole_set)


def _receive(subjects: list[str], north: str | None, whole_set: bool) -> Received:
    if "corner" in request.form:
        return _read_marked(forms.choice("subject", subjects), north)
    picture, reader, album = _picture(subjects), services().reader, services().album
    try:
        if whole_set:
            reading = reader.read_set(picture, subjects[0])
            things = [Thing(reading.subject, (0.5, 0.5), reading.corners, reading)]
        else:
            things = _meant(reader.read_table(picture, north, subjects))
    except Unreadable as error:
        raise NothingRead(album.add(picture, Snapshot()), error.phrase, subjects) from error
    first = next(thing.reading for thing in things if thing.reading)
    name = album.add(picture, Snapshot.of(first, teaches="example" not in request.form))
    for problem in {thing.error for thing in things if thing.error}:
        forms.warn(problem)
    return Received(name, [_sighting(thing, name) for thing in things], [thing.reading for thing in things])


def _picture(subjects: list[str]) -> np.ndarray:
    if "example" in request.form:
        from simulator.samples import example_picture  # only here, so that an ordinary server never loads it

        return example_picture(forms.choice("example", subjects), Random())
    sent = [file for file in request.files.getlist("file") if file.filename]
    if not sent:
        raise BadInput("Choose a photo first.")
    return photo.decode(sent[0].stream)


def _meant(table: Table) -> list[Thing]:
    """Beside one whole board, a board that the frame cuts off is only a neighbour's. Raises Unreadable."""
    if not any(thing.reading for thing in table.things):
        whole_table.main_reading(table)  # raises the reason
    if whole_table.is_crowded(table):
        return table.things
    return [thing for thing in table.things if not isinstance(thing.problem, CutOff)]


def _sighting(thing: Thing, name: str) -> Sighting:
    if not thing.reading:
        return Sighting(thing.subject, photo=name, unreadable=True)
    x, y = thing.centre
    return replace(Sighting.of(thing.reading, name), centre=(float(x), float(y)), invented="example" in request.form)


def _read_marked(subject: str, north: str | None) -> Received:
    name, shares, size = forms.last("photo"), forms.share_pairs("corner"), protocol.subjects()[subject].size
    rows, columns = (size or forms.number(side, 1, MOST_MARKED) for side in ("height", "width"))
    if not rows or not columns:
        raise BadInput("Say how many rows and columns lie between the corners.")
    if len(shares) != 4:
        raise forms.malformed()
    picture = services().album.picture(name)
    corners = np.array(shares) * picture.shape[1::-1]
    reading = services().reader.read(picture, subject, north, Marked(corners, (rows, columns)))
    invented = not services().album.snapshot(name).teaches
    sighting = replace(Sighting.of(reading, name), marked=(corners.tolist(), (rows, columns)), invented=invented)
    return Received(name, [sighting], [reading])
