"""A sighting: what a photo showed of one board, drop or pier, with whatever the player has said about it since."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from flask import url_for

from calibration.plan import NORTHS
from scoring.errors import BadInput
from scoring.fields import Place
from vision.lattice import Lattice
from vision.reading import EMPTY, Reading
from web import forms, memory, protocol
from web.boards import Board

MOST_PIECES = 60
MOST_ACROSS = 20  # rows or columns of something with no border


@dataclass(frozen=True)
class Sighting:
    """North comes first. `Sighting()` is nothing at all, and is false."""

    subject: str = ""
    tokens: dict[Place, str] = field(default_factory=dict)  # as it stands now; empty places are left out
    unsure: set[Place] = field(default_factory=set)  # still to be checked
    answered: set[Place] = field(default_factory=set)  # were doubtful, and the player said what lies there
    changed: set[Place] = field(default_factory=set)  # changed unasked: a correction, or only a what-if
    # The photo, if there is one, and what was read from it.
    photo: str = ""
    read: dict[Place, str] = field(default_factory=dict)
    lattice: list[list[float]] = field(default_factory=list)
    north: str = NORTHS[0]
    centre: tuple[float, float] | None = None  # in shares of the picture
    marked: tuple[list[list[float]], tuple[int, int]] | None = None  # the corners and shape that a player gave
    retake: str = ""  # the address that a better photo of it is sent to
    unreadable: bool = False  # it was found, but could not be read
    nearby: tuple[str, ...] = ()  # pieces that lie beside it
    goals: tuple[str | None, ...] = ()
    flipped: tuple[bool | None, ...] = ()
    # What the player said of the tiles round its edge, by tile. It outranks the photo.
    said_goals: dict[int, tuple[str, str]] = field(default_factory=dict)
    said_flipped: dict[int, bool] = field(default_factory=dict)
    invented: bool = False  # an example, which must teach nothing
    learns: bool = False  # the editor teaches the reader from the player's answers
    lesson: int | None = None

    def __bool__(self) -> bool:
        return bool(self.subject)

    @classmethod
    def of(cls, reading: Reading, photo: str = "") -> "Sighting":
        """`photo` is the picture's name in the album."""
        tokens = {(int(row), int(column)): str(token) for (row, column), token in reading.tokens.items()}
        return cls(
            reading.subject,
            tokens,
            {(int(row), int(column)) for row, column in reading.unsure},
            photo=photo,
            read=tokens,
            lattice=reading.lattice.matrix.tolist(),
            north=reading.north,
            nearby=tuple(map(str, reading.surely_nearby)),
            goals=tuple(goal and str(goal) for goal in reading.goals),
            flipped=tuple(None if face is None else bool(face) for face in reading.flipped),
        )

    @classmethod
    def blank(cls, subject: str) -> "Sighting":
        """One to be tapped in, with no photo."""
        return cls(subject, unsure=set(protocol.subjects()[subject].first_places))

    @property
    def pages(self) -> protocol.SubjectPages:
        return protocol.subjects()[self.subject]

    @property
    def rows(self) -> list[str]:
        return self.pages.rows(self.tokens)

    @property
    def places(self) -> list[Place]:
        """Those that can be edited. Something with no border has a spare place on every side."""
        if size := self.pages.size:
            return [(row, column) for row in range(size) for column in range(size)]
        rows, columns = zip(*self.tokens, *self.unsure, (0, 0), strict=True)
        across = range(min(columns) - 1, max(columns) + 2)
        return [(row, column) for row in range(min(rows) - 1, max(rows) + 2) for column in across]

    def board(self) -> Board:
        """Drawn, with its doubtful places marked."""
        return self.pages.draw(self).include(self.unsure).mark(self.unsure, "unsure")

    def is_like(self, other: "Sighting") -> bool:
        """Whether two photos show one position: most of their places agree, which two games' never do."""
        agreed = len(self.tokens.items() & other.tokens.items())
        return 2 * agreed > max(len(self.tokens), len(other.tokens))

    def after(self, earlier: "Sighting") -> "Sighting":
        """This retake, with what the player said of the earlier photo.

        A corrected place stays corrected if it is in doubt again, or is misread in the same way.
        """
        kept = {
            place
            for place in earlier.answered | earlier.changed
            if self.is_like(earlier) and (place in self.unsure or self.read.get(place) == earlier.read.get(place))
        }
        tokens = {place: token for place, token in self.tokens.items() if place not in kept}
        tokens |= {place: token for place, token in earlier.tokens.items() if place in kept}
        retaken = replace(self, tokens=tokens, unsure=self.unsure - kept, changed=kept)
        return replace(retaken, said_goals=earlier.said_goals, said_flipped=earlier.said_flipped)._from_its_corner()

    def put(self, place: Place, token: str) -> "Sighting":
        """With `token` at `place`. Raises BadInput."""
        old = self.tokens.get(place, EMPTY)
        if place not in self.places or token not in self.pages.choices(old):
            raise forms.malformed()
        tokens = {at: piece for at, piece in (self.tokens | {place: token}).items() if piece != EMPTY}
        if len(tokens) > MOST_PIECES or any(max(axis) - min(axis) >= MOST_ACROSS for axis in zip(*tokens, strict=True)):
            raise BadInput("There is no room for more here.")
        if place in self.unsure:
            put = replace(self, tokens=tokens, unsure=self.unsure - {place}, answered=self.answered | {place})
        elif token != old:
            put = replace(self, tokens=tokens, answered=self.answered - {place}, changed=self.changed | {place})
        else:
            return self
        return put._from_its_corner()

    def turned(self) -> "Sighting":
        """A quarter turn clockwise, with every correction. Tiles read round the old edges no longer apply."""
        last = (self.pages.size or 1) - 1
        moved = self._moved(lambda row, column: (column, last - row), [(0, 1, 0), (-1, 0, last), (0, 0, 1)])
        north = NORTHS[NORTHS.index(self.north) - 1]
        return replace(moved, north=north, goals=(), flipped=())._from_its_corner()

    def _from_its_corner(self) -> "Sighting":
        """Something with no border is counted from its own first row and column."""
        if self.pages.size or not (self.tokens or self.unsure):
            return self
        top, left = (min(axis) for axis in zip(*(self.tokens or self.unsure), strict=True))
        return self._moved(lambda row, column: (row - top, column - left), [(1, 0, left), (0, 1, top), (0, 0, 1)])

    def _moved(self, move: Callable[[int, int], Place], new_to_old: list[tuple[int, int, int]]) -> "Sighting":
        """`new_to_old` undoes `move`, for the lattice, whose points are (column, row)."""

        def places(old: Iterable[Place]) -> set[Place]:
            return {move(*place) for place in old}

        def tokens(old: Mapping[Place, str]) -> dict[Place, str]:
            return {move(*place): token for place, token in old.items()}

        return replace(
            self,
            tokens=tokens(self.tokens),
            read=tokens(self.read),
            unsure=places(self.unsure),
            answered=places(self.answered),
            changed=places(self.changed),
            lattice=(np.array(self.lattice) @ new_to_old).tolist() if self.lattice else [],
        )

    def grid(self) -> Lattice:
        """Where its places are in the photo."""
        return Lattice(np.array(self.lattice))


def recall(slot: str) -> Sighting:
    """What this phone holds in a slot, which is a short name of letters, digits and hyphens."""
    if not re.fullmatch("[a-z0-9-]{1,40}", slot):
        raise forms.malformed()
    return memory.recall(f"sighting {slot}", Sighting)


def keep(slot: str, sighting: Sighting) -> None:
    memory.keep(f"sighting {slot}", sighting)


def photo_url(slot: str, back: str, retake: str | None = None) -> str:
    """The page that shows its photo, turns it, and sends a better one to `retake`, or else to the sighting's own."""
    return url_for("photos.show", slot=slot, back=back, retake=retake)


def editor_url(slot: str, back: str, at: Place | None = None) -> str:
    """The editor, at a place or else at the first doubtful one. It returns to `back` when none is left."""
    return url_for("editor.show", slot=slot, back=back, at=forms.place_text(at) or None)


def linked_board(slot: str, sighting: Sighting, back: str) -> Board:
    """Its board, on which a tap on any place or edge tile opens the page that changes it."""
    board = sighting.board()
    board.link(list(board.cells), lambda place: editor_url(slot, back, place))
    if edge_url := sighting.pages.edge_url:
        for number, tile in board.edge.items():
            tile.link = edge_url(slot, back, number)
    return board
