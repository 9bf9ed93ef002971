"""Photos whose reading a test dictates, for pages that must cope with doubts, gaps and misreadings."""

import numpy as np

from vision import photo
from vision.errors import Unreadable
from vision.lattice import Lattice
from vision.reading import EMPTY, Reading, Table, Thing, tokens_of
from vision.subjects import subjects

ANY_PHOTO = photo.encode(np.random.default_rng(0).integers(0, 255, (480, 480, 3), np.uint8), 50)
FACE_UP = (False,) * 6
TALLEST_PIER = [
    "R1 R2 R3",
    "B4 . R5*",
    "B3 R6 B2",
    *(
        f". {card} ."
        for card in ["R7", "B7", "R8", "B8", "R1", "R3", "R5", "R7", "B1", "B5", "B6", "M", "M", "R-", "X0"]
    ),
]
_LATTICE = Lattice(np.array([(40.0, 0, 120), (0, 40, 120), (0, 0, 1)]))
_CLEAR = 0.998  # the chance that the reader gives to what it reads clearly
_DOUBTFUL = 0.6
_USUAL_RIVALS = {"city": "PR", "shake": "PR", "pier": ("R4", "B5")}


def _chances(subject, rows, rivals):
    """As the reader gives them: no place is certain, and a doubtful one has a close rival."""
    tokens = tokens_of(subject, rows)
    chances = {}
    for place in np.ndindex(*subjects()[subject].shape(rows)):
        token = tokens.get(place, EMPTY)
        rival = rivals.get(place) or next(other for other in _USUAL_RIVALS[subject] if other != token)
        chance = _DOUBTFUL if place in rivals else _CLEAR
        chances[place] = {token: chance, rival: 1 - chance}
    return chances


def seen(subject, rows, unsure=(), **more):
    """One thing in a photo. With no rows, it was found but could not be read.

    `unsure` lists the doubtful places, or maps each to what else it may hold.
    """
    if not rows:
        return Thing(subject, (0.5, 0.5), np.zeros((4, 2)), None, Unreadable("Too blurred."))
    rivals = unsure if isinstance(unsure, dict) else dict.fromkeys(unsure)
    reading = Reading(subject, list(rows), list(rivals), _LATTICE, _chances(subject, list(rows), rivals), **more)
    return Thing(subject, (0.5, 0.5), np.zeros((4, 2)), reading)


class Script:
    """Stands in for the reader's `read_table`."""

    def __init__(self, reader):
        self.things = []
        reader.read_table = lambda *_, **__: Table(self.things)

    def photograph(self, thumb, *things, camera="#camera", jpeg=ANY_PHOTO):
        self.things = list(things)
        thumb.photograph(jpeg, camera)
