"""How a table becomes a photo: drawn for the real reader, or dictated to a stand-in for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Protocol

import numpy as np

from scoring.city.pieces import CUBES
from scoring.fields import Place
from scoring.pier import cards
from scoring.pier.position import trimmed
from simulator import photos
from simulator.city.edition import CELL, CUBE, CityEdition
from simulator.layout import Layout
from simulator.pier.edition import PierEdition
from simulator.scene import Solid
from table.tracker.evidence import turned_place
from vision import photo
from vision.errors import cut_off
from vision.lattice import Lattice
from vision.reading import EMPTY, LoosePiece, Reading, Table, Thing
from web.services import Services

SIZE = (1600, 1200)
BY_HAND = photos.Conditions(tilt=20, roll=12, harsh=0.4)
_SEATS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 5.6 * CELL  # clockwise from the top left
_QUALITY = 88


@dataclass(frozen=True)
class CityView:
    """The boards in a photo, by seat: each one's rows, and its bonus tiles' goals, with None for a flipped one."""

    boards: Mapping[int, tuple[Sequence[str], Sequence[Sequence[str] | None]]]
    drop: Sequence[str] | None
    side: int  # the quarter turns by which the photo is turned
    cut: int | None = None  # the seat whose board the frame cuts through


@dataclass(frozen=True)
class PierView:
    tokens: Mapping[Place, str]
    side: int
    beside: Sequence[str] = ()  # the drawn card, and any MOMO that was found


class Lens(Protocol):
    def prepare(self, services: Services) -> None:
        """Called after each start of the server."""

    def jpeg(self, view: CityView | PierView) -> bytes: ...


@dataclass
class Drawn:
    """Photos of one edition, as a phone that is held by hand takes them."""

    edition: CityEdition | PierEdition
    rng: Random
    hands: int = field(init=False)  # seeds how the pieces lie, which stays the same from photo to photo

    def __post_init__(self) -> None:
        self.hands = self.rng.getrandbits(32)

    def prepare(self, services: Services) -> None:
        """The real reader reads them."""

    def _city(self, view: CityView) -> tuple[list[Solid], np.ndarray]:
        assert isinstance(self.edition, CityEdition)
        layouts: dict[int | None, Layout] = {}
        for seat, (rows, tiles) in view.boards.items():
            x, y = _SEATS[seat] - 2.5 * CELL
            layouts[seat] = self.edition.city(Random(f"{self.hands} {seat}"), rows, tiles, origin=(x, y))
        if view.drop:
            layouts[None] = self.edition.drop(self.rng, view.drop, origin=(-CUBE, -CUBE))
        corners = [layout.corners(1.2) for seat, layout in layouts.items() if seat is None or seat != view.cut]
        solids = [solid for layout in layouts.values() for solid in layout.solids]
        return solids, np.vstack(corners)

    def _pier(self, view: PierView) -> tuple[list[Solid], np.ndarray]:
        assert isinstance(self.edition, PierEdition)
        layout = self.edition.pier(Random(self.hands), trimmed(view.tokens))
        solids = list(layout.solids)
        corners = [layout.corners(0.3)]
        for n, card in enumerate(view.beside):
            spot = layout.node(1.3 * n + self.rng.uniform(0, 0.2), layout.shape[1] + self.rng.uniform(0.7, 1.6))
            solids.append(self.edition.card(card, spot, self.rng.uniform(-0.3, 0.3)))
            corners.append(spot + np.array([(-1, -1), (1, 1)]) * np.array(layout.pitch) * 0.8)
        return solids, np.vstack(corners)

    def jpeg(self, view: CityView | PierView) -> bytes:
        solids, corners = self._city(view) if isinstance(view, CityView) else self._pier(view)
        (left, top) = corners.min(axis=0)
        (right, bottom) = corners.max(axis=0)
        frame = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
        size = SIZE if right - left > bottom - top else SIZE[::-1]
        aim = photos.aim(self.rng, frame, size, self.rng.uniform(0.85, 0.97), BY_HAND)
        picture = photos.photograph(self.rng, solids, aim, BY_HAND, 0.9, self.edition.art).picture
        return photo.encode(np.ascontiguousarray(np.rot90(picture, -view.side)), _QUALITY, max(SIZE))


_BLANK = photo.encode(np.zeros((64, 64, 3), np.uint8), 50)
_LATTICE = Lattice(np.array([(4.0, 0, 16), (0, 4, 16), (0, 0, 1)]))
_NORTHS = ("top", "right", "bottom", "left")


@dataclass
class Dictated:
    """Skips the pixels, which is some ten times quicker. A share of the places is marked, and of those some misread."""

    rng: Random
    marked: float = 0.01
    misread: float = 0.4
    things: list[Thing] = field(default_factory=list)

    def prepare(self, services: Services) -> None:
        services.reader.read_table = lambda *_, **__: Table(self.things)  # type: ignore[method-assign]

    def _thing(self, subject: str, truth: Mapping[Place, str], options: Sequence[str], **more: object) -> Thing:
        height, width = (max(axis) + 1 for axis in zip(*truth, strict=True))
        chances = {}
        unsure = []
        for place in ((row, column) for row in range(height) for column in range(width)):
            token = truth.get(place, EMPTY)
            chances[place] = {token: 1.0}
            if self.rng.random() < self.marked and (token != EMPTY or subject == "city"):
                other = self.rng.choice([option for option in options if option != token])
                share = (
                    self.rng.uniform(0.1, 0.45) if self.rng.random() < self.misread else self.rng.uniform(0.55, 0.95)
                )
                chances[place] = {token: share, other: 1 - share}
                unsure.append(place)
        read = {place: max(own, key=own.__getitem__) for place, own in chances.items()}
        rows = [(" " * (subject == "pier")).join(read[row, column] for column in range(width)) for row in range(height)]
        reading = replace(Reading(subject, rows, unsure, _LATTICE, chances), **more)  # type: ignore[arg-type]
        return Thing(subject, (0.5, 0.5), np.zeros((4, 2)), reading)

    def _city(self, view: CityView) -> list[Thing]:
        things = []
        for seat in sorted(view.boards, key=lambda seat: (seat + view.side) % len(_SEATS)):
            rows, tiles = view.boards[seat]
            flipped = tuple(tile is None for tile in tiles)
            board = self._thing("city", _cells(rows), [*CUBES, EMPTY], flipped=flipped, north=_NORTHS[view.side])
            things.append(replace(board, reading=None, problem=cut_off()) if seat == view.cut else board)
        if view.drop:
            cubes = {turned_place(place, (3, 3), view.side): cube for place, cube in _cells(view.drop).items()}
            things.append(self._thing("shake", cubes, list(CUBES)))
        return things

    def _pier(self, view: PierView) -> list[Thing]:
        tokens = trimmed({turned_place(place, (0, 0), view.side): token for place, token in view.tokens.items()})
        x = float(_LATTICE.pixels(np.array([max(column for _, column in tokens) + 2.5, 0]))[0])
        nearby = tuple(LoosePiece(card, {card: 1.0}, (x, 17.0 + 6 * n)) for n, card in enumerate(view.beside))
        return [self._thing("pier", tokens, [*cards.VENDORS, "R1*"], nearby=nearby)]

    def jpeg(self, view: CityView | PierView) -> bytes:
        self.things = self._city(view) if isinstance(view, CityView) else self._pier(view)
        return _BLANK


def _cells(rows: Sequence[str]) -> dict[Place, str]:
    return {(row, column): letter for row, letters in enumerate(rows) for column, letter in enumerate(letters)}
