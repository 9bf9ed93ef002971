"""A city's points, tile by tile, and who wins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from scoring.city import bonus
from scoring.city.board import CORNER_TILE, City, marked, neighbours
from scoring.city.pieces import BONUS_POINTS, BUILDINGS, EMPTY
from scoring.city.words import tile_name
from scoring.errors import Phrase
from scoring.fields import Place
from scoring.notes import Note, add_up

PARTS = (*BUILDINGS.values(), "bonus")
HOME_GROUP_POINTS = 2
_ON_ANY_LAYOUT = ("factory", "bonus")  # the parts that no zone, concrete or beach can change


@dataclass(frozen=True, kw_only=True)
class BonusNote(Note):
    """A note on one bonus tile. Its `places` are the line of the goal that is nearest to being met."""

    tile: int

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"tile": self.tile}


@dataclass(frozen=True)
class CityScore:
    """A city's points on the layout that it has, even a made-up one. See `needs` before showing a total.

    `flipped` counts the bonus tiles that score and `empty` the cells, which break ties.
    """

    notes: tuple[Note, ...]
    flipped: int
    empty: int
    stand_ins: list[str]
    doubtful_tiles: tuple[int, ...] = ()  # bonus tiles that are left out, but may have been earned
    in_doubt: int = 0  # the most points that those can add

    def needs(self, practice: bool) -> list[str]:
        """What must be entered before there is a total. With `practice`, a made-up layout will do."""
        return [] if practice else self.stand_ins

    @property
    def incomplete(self) -> list[str]:
        """The parts that may be too low."""
        return ["bonus"] if self.doubtful_tiles else []

    @property
    def most(self) -> int:
        """The total if the doubtful tiles turn out as well as they can. `total` is the least."""
        return self.total + self.in_doubt

    @property
    def total(self) -> int:
        return sum(note.points for note in self.notes)

    @property
    def parts(self) -> dict[str, int]:
        return add_up(self.notes, PARTS)

    def notes_at(self, cell: Place) -> list[Note]:
        """What the building on this cell earns, and why. A home shares its group's note."""
        return [note for note in self.notes if note.part != "bonus" and cell in note.places]

    def notes_for_bonus(self, tile: int) -> list[Note]:
        """What a bonus tile earns, and why."""
        if tile in self.doubtful_tiles:
            why = Phrase("It may have been earned, but its goals are not known, so it is left out")
        else:
            why = Phrase("Its goals are not known, but it has not been earned")
        notes: list[Note] = [note for note in self.notes if isinstance(note, BonusNote) and note.tile == tile]
        return notes or [Note("bonus", (), 0, why)]

    @property
    def certain_parts(self) -> dict[str, int | None]:
        """The parts, with None for those that depend on the layout."""
        return {part: points if part in _ON_ANY_LAYOUT else None for part, points in self.parts.items()}

    @property
    def certain_notes(self) -> tuple[Note, ...]:
        """The notes that hold on any layout."""
        return tuple(note for note in self.notes if note.part in _ON_ANY_LAYOUT)

    def to_json(self, practice: bool) -> dict[str, Any]:
        needs = self.needs(practice)
        answer: dict[str, Any] = {
            "total": None if needs else self.total,
            "parts": self.certain_parts if needs else self.parts,
            "flipped": self.flipped,
            "empty": self.empty,
            "notes": [note.to_json() for note in (self.certain_notes if needs else self.notes)],
            "stand_ins": self.stand_ins,
        }
        if self.doubtful_tiles:
            answer["doubtful_tiles"] = list(self.doubtful_tiles)
            answer["most"] = None if needs else self.most
        if needs or self.incomplete:
            answer["incomplete"] = needs + self.incomplete
        return answer


def _groups(city: City, letter: str) -> Iterator[tuple[Place, ...]]:
    left = set(city.cells_of(letter))
    while left:
        group = [min(left)]
        left.remove(group[0])
        for cell in group:  # the list grows as it is walked
            joined = left.intersection(neighbours(cell))
            left -= joined
            group += joined
        yield tuple(sorted(group))


def _beside(city: City, cell: Place, letter: str) -> tuple[Place, ...]:
    return tuple(other for other in neighbours(cell) if city[other] == letter)


def _parks(city: City) -> Iterator[Note]:
    for cell in city.cells_of("P"):
        notes = []
        if factories := _beside(city, cell, "F"):
            notes.append(Note("park", (cell,), 1, Phrase("Park beside a factory"), factories))
        if city.side == "beachfront":
            nothing = Phrase("Park with no factory beside it, and not on the beach")
            if marked(city.layout.beach, cell):
                notes.append(Note("park", (cell,), 1, Phrase("Park on the beach")))
        else:
            nothing = Phrase("Park with no factory or home beside it")
            if homes := _beside(city, cell, "H"):
                notes.append(Note("park", (cell,), 1, Phrase("Park beside a home"), homes))
        yield from notes or [Note("park", (cell,), 0, nothing)]


def _factories(city: City) -> Iterator[Note]:
    for cell in city.cells_of("F"):
        if factories := _beside(city, cell, "F"):
            yield Note("factory", (cell,), 1, Phrase("Factory beside a factory"), factories)
        if roads := _beside(city, cell, "R"):
            yield Note("factory", (cell,), 1, Phrase("Factory beside a road"), roads)
        if not factories and not roads:
            yield Note("factory", (cell,), 0, Phrase("Factory with no factory or road beside it"))


def _roads_and_shops(city: City) -> Iterator[Note]:
    concrete = city.layout.concrete
    linked = set[Place]()
    for group in _groups(city, "R"):
        if any(marked(concrete, cell) for cell in group):
            linked.update(group)
    for cell in city.cells_of("R"):
        if cell in linked:
            yield Note("road", (cell,), 1, Phrase("Road linked to concrete"))
        else:
            yield Note("road", (cell,), 0, Phrase("Road that does not reach concrete"))
    for cell in city.cells_of("S"):
        zone = int(city.layout.zones[cell[0]][cell[1]])
        if marked(concrete, cell):
            yield Note("shop", (cell,), zone, Phrase("Shop on concrete, in zone {zone}", zone=zone))
        elif roads := tuple(other for other in neighbours(cell) if other in linked):
            yield Note("shop", (cell,), zone, Phrase("Shop beside a linked road, in zone {zone}", zone=zone), roads)
        else:
            yield Note("shop", (cell,), 0, Phrase("Shop with no concrete under it and no linked road beside it"))


def _homes(city: City) -> Iterator[Note]:
    for group in _groups(city, "H"):
        if factories := {factory for cell in group for factory in _beside(city, cell, "F")}:
            yield Note("home", group, 0, Phrase("Group of homes that touches a factory"), tuple(sorted(factories)))
        elif city.side == "beachfront" and any(marked(city.layout.beach, cell) for cell in group):
            yield Note("home", group, HOME_GROUP_POINTS + 1, Phrase("Group of homes on the beach"))
        else:
            yield Note("home", group, HOME_GROUP_POINTS, Phrase("Group of homes"))


def goal_name(tile: bonus.NearestGoal) -> Phrase:
    """The goal that a bonus tile is nearest to, in players' words."""
    if tile.tile == CORNER_TILE:
        return Phrase("two of every building")
    if tile.goal == bonus.HIDDEN:
        return Phrase("a goal that is face down")
    if tile.goal == bonus.ANY:
        return Phrase("lines that meet any goal it can have")
    if tile.goal == "full":
        return Phrase("a full line")
    if tile.goal == "mixed":
        return Phrase("four different buildings in a line")
    return Phrase("four {building} tiles in a line", building=Phrase(tile.goal))


def _bonus_note(tile: bonus.NearestGoal) -> Note:
    if tile.goal == bonus.HIDDEN:
        why = Phrase("Bonus tile that lies flipped on the table")
    elif tile.missing == 0:
        why = Phrase("Bonus for {goal}", goal=goal_name(tile))
    elif tile.missing is None:
        why = Phrase("No room left for {goal}", goal=goal_name(tile))
    else:
        why = Phrase("{count} short of {goal}", count=tile.missing, goal=goal_name(tile))
    return BonusNote("bonus", tile.cells, BONUS_POINTS if tile.missing == 0 else 0, why, tile=tile.tile)


def disagreements(city: City) -> Iterator[BonusNote]:
    """A note for each bonus tile whose face on the table is not what its goals say. The goals decide."""
    for tile in bonus.progress(city):
        face = None if tile.tile == CORNER_TILE else city.bonus_flipped[tile.tile]
        if face is None or face == (tile.missing == 0):
            continue
        name = tile_name(tile.tile)
        if face:
            why = Phrase(
                "The table disagrees: {tile} is flipped, but neither goal is met, so it does not count", tile=name
            )
        else:
            why = Phrase("The table disagrees: {tile} is not flipped, but it is earned, so it counts", tile=name)
        yield BonusNote("bonus", tile.cells, 0, why, tile=tile.tile)


def building_notes(city: City) -> list[Note]:
    """The score without its bonus tiles."""
    return [*_roads_and_shops(city), *_parks(city), *_factories(city), *_homes(city)]


def score(city: City) -> CityScore:
    """Every building and every known bonus tile gets a note, including those that earn nothing."""
    tiles = bonus.progress(city)
    notes = [*building_notes(city), *map(_bonus_note, tiles), *disagreements(city)]
    notes.sort(key=lambda note: PARTS.index(note.part))
    flipped = sum(tile.missing == 0 for tile in tiles)
    doubtful = bonus.doubtful(city)
    in_doubt = BONUS_POINTS * bonus.most_earned(doubtful)
    return CityScore(tuple(notes), flipped, len(city.cells_of(EMPTY)), city.stand_ins, tuple(doubtful), in_doubt)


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
