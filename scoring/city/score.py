"""A city's points, tile by tile, and who wins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from scoring.city import bonus
from scoring.city.board import CORNER_TILE, City, marked, neighbours
from scoring.city.pieces import BONUS_POINTS, BUILDINGS, EMPTY
from scoring.errors import Phrase
from scoring.fields import Place
from scoring.notes import Note, add_up

PARTS = (*BUILDINGS.values(), "bonus")


@dataclass(frozen=True)
class CityScore:
    notes: tuple[Note, ...]
    flipped: int
    empty: int
    stand_ins: list[str]
    incomplete: list[str]

    @property
    def total(self) -> int:
        return sum(note.points for note in self.notes)

    @property
    def parts(self) -> dict[str, int]:
        return add_up(self.notes, PARTS)

    def to_json(self) -> dict[str, Any]:
        answer = {
            "total": self.total,
            "parts": self.parts,
            "flipped": self.flipped,
            "empty": self.empty,
            "notes": [note.to_json() for note in self.notes],
            "stand_ins": self.stand_ins,
        }
        return answer | {"incomplete": self.incomplete} if self.incomplete else answer


def _groups(city: City, letter: str) -> Iterator[tuple[Place, ...]]:
    left = set(city.cells_of(letter))
    while left:
        group = [min(left)]
        left.remove(group[0])
        for cell in group:
            joined = left.intersection(neighbours(cell))
            left -= joined
            group += joined
        yield tuple(sorted(group))


def _touches(city: City, cell: Place, letter: str) -> bool:
    return any(city[other] == letter for other in neighbours(cell))


def _reasons(part: str, cell: Place, reasons: list[tuple[bool, Phrase]], otherwise: Phrase) -> list[Note]:
    return [Note(part, (cell,), 1, why) for met, why in reasons if met] or [Note(part, (cell,), 0, otherwise)]


def _parks(city: City) -> Iterator[Note]:
    for cell in city.cells_of("P"):
        if city.side == "beachfront":
            second = marked(city.layout.beach, cell), Phrase("Park on the beach")
            neither = Phrase("Park with no factory beside it, and not on the beach")
        else:
            second = _touches(city, cell, "H"), Phrase("Park beside a home")
            neither = Phrase("Park with no factory or home beside it")
        first = _touches(city, cell, "F"), Phrase("Park beside a factory")
        yield from _reasons("park", cell, [first, second], neither)


def _factories(city: City) -> Iterator[Note]:
    for cell in city.cells_of("F"):
        reasons = [
            (_touches(city, cell, "F"), Phrase("Factory beside a factory")),
            (_touches(city, cell, "R"), Phrase("Factory beside a road")),
        ]
        yield from _reasons("factory", cell, reasons, Phrase("Factory with no factory or road beside it"))


def _roads_and_shops(city: City) -> Iterator[Note]:
    concrete, linked = city.layout.concrete, set[Place]()
    for group in _groups(city, "R"):
        if any(marked(concrete, cell) for cell in group):
            linked.update(group)
    for cell in city.cells_of("R"):
        reason = cell in linked, Phrase("Road linked to concrete")
        yield from _reasons("road", cell, [reason], Phrase("Road that does not reach concrete"))
    for cell in city.cells_of("S"):
        zone = int(city.layout.zones[cell[0]][cell[1]])
        if marked(concrete, cell):
            yield Note("shop", (cell,), zone, Phrase("Shop on concrete, in zone {zone}", zone=zone))
        elif linked.intersection(neighbours(cell)):
            yield Note("shop", (cell,), zone, Phrase("Shop beside a linked road, in zone {zone}", zone=zone))
        else:
            yield Note("shop", (cell,), 0, Phrase("Shop with no concrete under it and no linked road beside it"))


def _homes(city: City) -> Iterator[Note]:
    for group in _groups(city, "H"):
        if any(_touches(city, cell, "F") for cell in group):
            yield Note("home", group, 0, Phrase("Group of homes that touches a factory"))
        elif city.side == "beachfront" and any(marked(city.layout.beach, cell) for cell in group):
            yield Note("home", group, 3, Phrase("Group of homes on the beach"))
        else:
            yield Note("home", group, 2, Phrase("Group of homes"))


def goal_name(tile: bonus.Progress) -> Phrase:
    if tile.tile == CORNER_TILE:
        return Phrase("two of every building")
    if tile.goal == bonus.HIDDEN:
        return Phrase("a goal that is face down")
    if tile.goal == "full":
        return Phrase("a full line")
    if tile.goal == "mixed":
        return Phrase("four different buildings in a line")
    return Phrase("four {building} tiles in a line", building=Phrase(tile.goal))


def _bonus_tiles(tiles: Sequence[bonus.Progress]) -> Iterator[Note]:
    for tile in tiles:
        goal = goal_name(tile)
        if tile.goal == bonus.HIDDEN:
            yield Note("bonus", (), BONUS_POINTS, Phrase("Bonus tile that lies flipped on the table"))
        elif tile.missing == 0:
            yield Note("bonus", tile.cells, BONUS_POINTS, Phrase("Bonus for {goal}", goal=goal))
        elif tile.missing is None:
            yield Note("bonus", tile.cells, 0, Phrase("No room left for {goal}", goal=goal))
        else:
            yield Note("bonus", tile.cells, 0, Phrase("{count} short of {goal}", count=tile.missing, goal=goal))


def disagreements(city: City) -> Iterator[Note]:
    """A note for each bonus tile whose face on the table is not what its goals say. The goals decide."""
    for tile in bonus.progress(city):
        face = city.bonus_flipped[tile.tile] if tile.tile != CORNER_TILE else None
        if face is None or face == (tile.missing == 0):
            continue
        if face:
            why = Phrase(
                "The table disagrees: this bonus tile is flipped, but neither goal is met, so it does not count"
            )
        else:
            why = Phrase("The table disagrees: this bonus tile is not flipped, but its goal is met, so it counts")
        yield Note("bonus", tile.cells, 0, why)


def _buildings(city: City) -> list[Note]:
    return [*_roads_and_shops(city), *_parks(city), *_factories(city), *_homes(city)]


def building_points(city: City) -> int:
    """The score without its bonus tiles."""
    return sum(note.points for note in _buildings(city))


def score(city: City) -> CityScore:
    """Every tile and bonus tile gets a note, including those that earn nothing."""
    tiles = bonus.progress(city)
    notes = [*_buildings(city), *_bonus_tiles(tiles), *disagreements(city)]
    notes.sort(key=lambda note: PARTS.index(note.part))
    flipped = sum(tile.missing == 0 for tile in tiles)
    return CityScore(tuple(notes), flipped, len(city.cells_of(EMPTY)), city.stand_ins, city.incomplete)


def winners(scores: Sequence[CityScore]) -> tuple[list[int], Phrase]:
    """The winning seats, and what decided it."""
    tests = [
        (Phrase("most points"), [s.total for s in scores]),
        (Phrase("most bonus tiles, after a tie on points"), [s.flipped for s in scores]),
        (Phrase("fewest empty cells, after a tie on points and bonus tiles"), [-s.empty for s in scores]),
    ]
    seats = list(range(len(scores)))
    for reason, values in tests:
        best = max(values[seat] for seat in seats)
        seats = [seat for seat in seats if values[seat] == best]
        if len(seats) == 1:
            return seats, reason
    return seats, Phrase("a shared win")
