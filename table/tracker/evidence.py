"""The two kinds of evidence from which a game is worked out: pictures of the table, and what people said.

Each is stored as it is, and never changed. Evidence is timed by its index in the game's list of it.
A seat is named by its id, which stays the same when another seat leaves the game.
"""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

import numpy as np

from calibration.plan import NORTHS
from scoring.fields import Json, Place
from vision.lattice import Lattice
from vision.reading import EMPTY, Reading, Thing

Chances = Mapping[str, float]  # of each token
_CERTAIN = 0.999  # a place that is read this surely is stored as its token alone
_NEGLIGIBLE = 0.001  # a lower chance is not stored
_DIGITS = 3


class Use(StrEnum):
    """What a game was started for, or a photo taken for."""

    SCORE = "score"
    HINT = "hint"
    PLAY = "play"


def turned_place(place: tuple[Any, Any], shape: tuple[int, int], quarters: int) -> tuple[Any, Any]:
    """Where a place of a grid of `shape` is, after some quarter turns clockwise."""
    row, column = place
    height, width = shape
    for _ in range(quarters % 4):
        row, column = column, height - 1 - row
        height, width = width, height
    return row, column


def _places(listed: Sequence[Sequence[int]]) -> frozenset[Place]:
    return frozenset((row, column) for row, column, *_ in listed)


@dataclass(frozen=True)
class Shot:
    """Where something lies in a photo of the album. `matrix` is a Lattice's, and `north` the side that is north.

    The corners were `marked` if a player dragged them. `vouched` has the places that a person has since corrected.
    """

    photo: str
    matrix: Sequence[Sequence[float]]
    north: str = NORTHS[0]
    marked: bool = False
    vouched: frozenset[Place] = frozenset()

    @property
    def lattice(self) -> Lattice:
        return Lattice(np.array(self.matrix))

    def turned(self, shape: tuple[int, int], quarters: int) -> Self:
        """For the same grid, after some quarter turns clockwise."""
        return replace(
            self,
            matrix=self.lattice.turned(-quarters, shape).matrix.tolist(),
            north=NORTHS[(NORTHS.index(self.north) - quarters) % 4],
            vouched=frozenset(turned_place(place, shape, quarters) for place in self.vouched),
        )

    def counted_from(self, corner: Place) -> Self:
        """For the same grid, with its places counted from this one."""
        vouched = frozenset((row - corner[0], column - corner[1]) for row, column in self.vouched)
        return replace(self, matrix=self.lattice.moved(corner[1], corner[0]).matrix.tolist(), vouched=vouched)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"vouched": sorted(self.vouched)}

    @classmethod
    def restored(cls, data: Json) -> Self:
        return cls(data["photo"], data["matrix"], data["north"], data["marked"], _places(data["vouched"]))


@dataclass(frozen=True)
class Sighting:
    """What one picture showed of one board, drop or pier. With no `shape`, it was there but could not be read."""

    subject: str
    shape: tuple[int, int] = (0, 0)
    tokens: Mapping[Place, str] = field(default_factory=dict)  # empty places are left out
    chances: Mapping[Place, Chances] = field(default_factory=dict)  # only where the token is not certain
    unsure: frozenset[Place] = frozenset()
    covered: frozenset[Place] = frozenset()
    loose: Mapping[tuple[float, float], Chances] = field(default_factory=dict)  # pieces beside it, by row and column
    goals: Sequence[str | None] = ()  # of the bonus tiles round it
    flipped: Sequence[bool | None] = ()
    seat: int | None = None
    shot: Shot | None = None
    guessed: bool = False  # nothing on it told which seat it is
    north_agrees: bool | None = None  # whether it shows north where the game has it; None if it shows none
    # What only a camera that stays put can add.
    since: int | None = None  # it was still as last seen when the game had this many pieces of evidence
    changed: frozenset[Place] | None = None  # the places whose pixels have changed since it was last seen
    stirred: frozenset[Place] = frozenset()  # those that have changed a little, or more
    spares: Sequence[tuple[int, int]] = ()  # pairs of a picture's time and the spare inspectors counted in it

    @classmethod
    def of(cls, reading: Reading, photo: str = "", marked: bool = False) -> Self:
        """`photo` is the picture's name in the album, if it was kept."""

        def likely(chances: Chances) -> Chances:
            return {
                str(token): round(float(chance), _DIGITS) for token, chance in chances.items() if chance > _NEGLIGIBLE
            }

        def plain(place: Place) -> Place:
            return int(place[0]), int(place[1])

        tokens = {plain(place): str(token) for place, token in reading.tokens.items()}
        spots = [reading.lattice.grid(np.array(piece.centre)).round(2).tolist() for piece in reading.nearby]
        return cls(
            reading.subject,
            reading.shape,
            tokens,
            chances={
                plain(place): likely(chances)
                for place, chances in reading.chances.items()
                if chances.get(tokens.get(place, EMPTY), 0) < _CERTAIN
            },
            unsure=frozenset(map(plain, reading.unsure)),
            covered=frozenset(map(plain, reading.covered)),
            loose={(y, x): likely(piece.chances) for (x, y), piece in zip(spots, reading.nearby, strict=True)},
            goals=[goal and str(goal) for goal in reading.goals],
            flipped=[None if face is None else bool(face) for face in reading.flipped],
            shot=Shot(photo, reading.lattice.matrix.tolist(), reading.north, marked) if photo else None,
            north_agrees=True if reading.goals or reading.flipped else None,
        )

    @property
    def was_read(self) -> bool:
        return self.shape != (0, 0)

    def chances_at(self, place: Place) -> Chances:
        return self.chances.get(place) or {self.tokens.get(place, EMPTY): 1.0}

    def turned(self, quarters: int) -> Self:
        """After some quarter turns clockwise. The bonus tiles keep their numbers."""

        def moved(place: Any) -> Any:
            return turned_place(place, self.shape, quarters)

        return replace(
            self,
            shape=self.shape[::-1] if quarters % 2 else self.shape,
            tokens={moved(place): token for place, token in self.tokens.items()},
            chances={moved(place): chances for place, chances in self.chances.items()},
            unsure=frozenset(map(moved, self.unsure)),
            covered=frozenset(map(moved, self.covered)),
            changed=self.changed and frozenset(map(moved, self.changed)),
            stirred=frozenset(map(moved, self.stirred)),
            loose={moved(spot): chances for spot, chances in self.loose.items()},
            shot=self.shot and self.shot.turned(self.shape, quarters),
        )

    def to_json(self) -> dict[str, Any]:
        """A field that has its default is left out. A mapping is a list of rows, columns and values."""
        data = {}
        blank = Sighting("")
        for name, value in vars(self).items():
            if isinstance(value, Mapping):
                listed: Any = [[*place, item] for place, item in value.items()]
            else:
                listed = sorted(value) if isinstance(value, frozenset) else value
            if value != getattr(blank, name) and value != []:
                data[name] = value.to_json() if isinstance(value, Shot) else listed
        return data

    @classmethod
    def restored(cls, data: Json) -> Self:
        fields = dict(data)
        for name in data.keys() & {"tokens", "chances", "loose"}:
            fields[name] = {(row, column): item for row, column, item in data[name]}
        for name in data.keys() & {"unsure", "covered", "changed", "stirred"}:
            fields[name] = _places(data[name])
        fields["shape"] = tuple(data.get("shape", (0, 0)))
        fields["shot"] = Shot.restored(data["shot"]) if "shot" in data else None
        return cls(**fields)


@dataclass(frozen=True)
class Picture:
    """Everything of one game that one picture showed. It is `steady` if it came from a camera that stays put.

    `asker` is the seat that it was taken for, if that is known.
    """

    sightings: tuple[Sighting, ...]
    use: Use = Use.PLAY
    steady: bool = False
    asker: int | None = None

    @classmethod
    def of_things(cls, things: Sequence[Thing], use: Use, photo: str = "", asker: int | None = None) -> Self:
        """From a phone. Things that do not show which way is north are turned to the north that the others show."""
        readings = [thing.reading for thing in things if thing.reading]
        norths = [NORTHS.index(reading.north) for reading in readings if reading.goals or reading.flipped]
        sightings = [Sighting(thing.subject) for thing in things if not thing.reading]
        for reading in readings:
            sighting = Sighting.of(reading, photo)
            if norths and not sighting.north_agrees:
                sighting = sighting.turned(NORTHS.index(reading.north) - statistics.mode(norths))
            sightings.append(sighting)
        return cls(tuple(sightings), use, asker=asker)

    def of(self, subject: str) -> list[Sighting]:
        return [sighting for sighting in self.sightings if sighting.subject == subject]

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"type": "picture", "sightings": [sighting.to_json() for sighting in self.sightings]}


@dataclass(frozen=True)
class Said:
    """One field of the game, as a person gave it. `value` is JSON. docs/storage.md lists the fields."""

    field: str
    value: Any = None
    seat: int | None = None

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"type": "said"}


Evidence = Picture | Said


def restored(body: Json) -> Evidence | None:
    """Reads `to_json`. None for an event of an earlier release, which stored actions in place of evidence."""
    if body["type"] == "said":
        return Said(body["field"], body["value"], body["seat"])
    if body["type"] == "picture":
        sightings = tuple(map(Sighting.restored, body["sightings"]))
        return Picture(sightings, Use(body["use"]), body["steady"], body["asker"])
    return None


@dataclass(frozen=True)
class Fitted:
    """A picture as evidence for one game: turned to the game's north, and with each board's seat. It comes last.

    `agreed` counts the pieces that both the picture and the record have, which is how surely it is the same game.
    """

    evidence: Sequence[Evidence]
    agreed: int
    quarters: int = 0  # by which the picture was turned


def last_said(evidence: Sequence[Evidence], name: str, default: Any = None, seat: int | None = None) -> Any:
    """The latest word on a field."""
    said = (one for one in reversed(evidence) if isinstance(one, Said))
    return next((one.value for one in said if (one.field, one.seat) == (name, seat)), default)


@dataclass(frozen=True)
class Ending:
    """Why play seems to be over, and since when."""

    at: int
    cause: str  # "complete" or "cut short" by a person's word, "scored" by a photo, or "cleared" from the table


def ending(evidence: Sequence[tuple[int, Evidence]]) -> Ending | None:
    """A person's word on the end stands. What a photo or the camera says of it lapses if play goes on."""
    said = None
    seen = None
    for time, one in evidence:
        if isinstance(one, Picture):
            seen = (seen or Ending(time, "scored")) if one.use == Use.SCORE else None
            seen = seen and replace(seen, cause="scored")
        elif one.field == "end":
            said = Ending(time, one.value) if one.value else None
            seen = seen if one.value else None
        elif one.field in ("cleared", "scored"):
            seen = seen or Ending(time, one.field)
        elif one.field in ("move", "drop", "draw"):
            seen = None
    return said or seen


def timed(base: Sequence[Evidence], evidence: Sequence[Evidence]) -> list[tuple[int, Evidence]]:
    """Evidence with its times. What stands for the record of an earlier release comes before time 0."""
    return list(enumerate([*base, *evidence], start=-len(base)))


def without_rereadings(evidence: Sequence[Evidence]) -> list[Evidence]:
    """Where a photo was read again, with its corners marked, only the last reading of each thing counts."""
    kept = list[Evidence]()
    read_later = set[object]()
    for one in reversed(evidence):
        if isinstance(one, Picture):
            keys = [
                sighting.shot and (sighting.shot.photo, sighting.subject, sighting.seat) for sighting in one.sightings
            ]
            if read_later.intersection(keys):
                fresh = (sighting for sighting, key in zip(one.sightings, keys, strict=True) if key not in read_later)
                one = replace(one, sightings=tuple(fresh))
            read_later.update(filter(None, keys))
        kept.append(one)
    return kept[::-1]
