"""From what a camera button sent to sightings. A view that calls `receive` is marked `limits.takes_a_photo`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from flask import request

from scoring.errors import BadInput, Phrase, TablescoreError
from table.album import Snapshot
from vision import photo
from vision.errors import Unreadable
from vision.reader import Marked
from vision.reading import Reading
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
    """Reads the request's photo, looking for these subjects or for any. There is at least one sighting.

    In place of a file, the form may name an `example` to draw, a subject to tap in `by_hand`, or a photo of the
    album with its `corner`s. Raises NothingRead, BadPhoto or Busy.
    """
    wanted = list(subjects or protocol.subjects())
    if "by_hand" in request.args:
        return Received("", [Sighting.blank(forms.choice("by_hand", wanted))], [None])
    return services().worker.run(_receive, wanted, north)


def _receive(subjects: list[str], north: str | None) -> Received:
    if "corner" in request.form:
        return _read_marked(forms.choice("subject", subjects), north)
    if "example" in request.form:
        from simulator.samples import example_picture  # only here, so that an ordinary server never loads it

        picture = example_picture(forms.choice("example", subjects), Random())
        found = _read_all(picture, subjects, north)
        return replace(found, sightings=[replace(sighting, invented=True) for sighting in found.sightings])
    sent = [file for file in request.files.getlist("file") if file.filename]
    if not sent:
        raise BadInput("Choose a photo first.")
    return _read_all(photo.decode(sent[0].read()), subjects, north)


def _read_all(picture: np.ndarray, subjects: list[str], north: str | None) -> Received:
    try:
        reading = services().reader.read(picture, None, north)
    except Unreadable as error:
        raise NothingRead(services().album.add(picture, Snapshot()), error.phrase, subjects) from error
    name = services().album.add(picture, Snapshot.of(reading))
    return Received(name, [Sighting.of(reading, name)], [reading])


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
    return Received(name, [replace(Sighting.of(reading, name), marked=(corners.tolist(), (rows, columns)))], [reading])
