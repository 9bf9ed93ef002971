"""One thing in a photo of the check: what was read, and what the owner says is really there."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.checks import Check
from scoring.errors import BadInput
from scoring.fields import Place
from vision.reader import Marked
from vision.reading import EMPTY, Reading
from web import forms, protocol, squared
from web.boards import Board
from web.copy.protocol import UNREAD, copy_of

MOST_ACROSS = 20  # rows or columns of something with no border


@dataclass(frozen=True)
class CheckedPhoto:
    """It holds only plain values, so that a phone's memory can keep it. Empty places have no token."""

    subject: str
    photo: str  # its name in the album
    lattice: squared.Matrix
    north: str
    centre: tuple[float, float] | None  # in shares of the picture
    marked: tuple[list[list[float]], tuple[int, int]] | None  # the corners and shape that the owner gave
    read: dict[Place, str]
    tokens: dict[Place, str]
    unsure: set[Place]  # the reader's doubts that the owner has not answered

    @classmethod
    def of(
        cls, reading: Reading, photo: str, centre: tuple[float, float] | None = None, marked: Marked | None = None
    ) -> "CheckedPhoto":
        found = copy_of(reading.subject).tokens(reading)
        tokens = {(int(row), int(column)): str(token) for (row, column), token in found.items()}
        unsure = {(int(row), int(column)) for row, column in reading.unsure}
        return cls(
            reading.subject,
            photo,
            reading.lattice.matrix.tolist(),
            reading.north,
            (float(centre[0]), float(centre[1])) if centre else None,
            (marked.corners.tolist(), marked.shape) if marked else None,
            read=tokens,
            tokens=tokens,
            unsure=unsure | {place for place, token in tokens.items() if token == UNREAD},
        )

    @property
    def name(self) -> str:
        """Sent with each form, so that a tap on an old page cannot land on another photo."""
        return f"{self.photo}-{self.subject}"

    def marks(self) -> Marked | None:
        return Marked(np.array(self.marked[0]), self.marked[1]) if self.marked else None

    def places(self, margin: int = 0) -> list[Place]:
        """Those of its grid. Something with no border can have a `margin` of spare places on every side."""
        if size := protocol.subjects()[self.subject].size:
            return [(row, column) for row in range(size) for column in range(size)]
        rows, columns = (
            range(min(axis) - margin, max(axis) + margin + 1) for axis in zip(*self.read, *self.tokens, strict=True)
        )
        return [(row, column) for row in rows for column in columns]

    def board(self, margin: int = 0, chosen: Place | None = None) -> Board:
        """Every place and edge tile is a button, which sends `at`."""
        board = copy_of(self.subject).board(self.subject, self.tokens).offer("at", self.places(margin))
        for tile in board.edge.values():
            tile.tap = "at", forms.place_text(tile.places[0])
            tile.looks = {"chosen"} if tile.places[0] == chosen else set()
        return board.mark(self.unsure, "unsure").mark([chosen], "chosen")

    def photo_url(self, board: Board) -> str:
        """As much of the photo as `board` draws."""
        frame = board.frame()
        first = round(frame.top + 0.5), round(frame.left + 0.5)
        return squared.url(self.photo, self.lattice, (round(frame.height), round(frame.width)), first)

    def choices(self, place: Place | None) -> list[str]:
        """The tokens that can be put at a place; none if it is no place of this thing."""
        if place in self.places(margin=1):
            return list(protocol.subjects()[self.subject].choices(self.tokens.get(place, EMPTY)))
        return list(copy_of(self.subject).edge_choices(place)) if place in self.tokens else []

    def put(self, place: Place, token: str) -> "CheckedPhoto":
        """With `token` at `place`. Raises BadInput."""
        if token not in self.choices(place):
            raise forms.malformed()
        changed = copy_of(self.subject).put(self.tokens, place, token)
        tokens = {at: piece for at, piece in changed.items() if piece != EMPTY}
        if any(max(axis) - min(axis) >= MOST_ACROSS for axis in zip(*self.read, *tokens, strict=True)):
            raise BadInput("Nothing can be added further out than this.")
        return replace(self, tokens=tokens, unsure=self.unsure - {place})

    def check(self) -> Check:
        """A piece that was missed, or was seen where there is none, counts as a wrong one."""
        unread = {place for place, token in self.tokens.items() if token == UNREAD == self.read[place]}
        places = (self.read.keys() | self.tokens.keys()) - unread
        right = sum(self.read.get(place) == self.tokens.get(place) for place in places)
        return Check(len(places), right, len(unread), bool(self.marked))
