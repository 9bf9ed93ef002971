"""Photos whose reading a test dictates, for pages that must cope with doubts, gaps and misreadings."""

import numpy as np

from vision import photo
from vision.errors import Unreadable
from vision.lattice import Lattice
from vision.reading import Reading, Table, Thing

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


def seen(subject, rows, unsure=(), **more):
    """One thing in a photo. With no rows, it was found but could not be read."""
    reading = rows and Reading(subject, list(rows), list(unsure), _LATTICE, {}, **more)
    return Thing(subject, (0.5, 0.5), np.zeros((4, 2)), reading or None, None if rows else Unreadable("Too blurred."))


class Script:
    """Stands in for the reader's `read_table`."""

    def __init__(self, reader):
        self.things = []
        reader.read_table = lambda *_, **__: Table(self.things)

    def photograph(self, thumb, *things, camera="#camera", jpeg=ANY_PHOTO):
        self.things = list(things)
        thumb.photograph(jpeg, camera)
