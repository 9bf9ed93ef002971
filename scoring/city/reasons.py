"""A placement in players' words: what to do, and the one best reason for it."""

from collections.abc import Iterable, Iterator

from scoring.city import bonus, moves
from scoring.city.board import City, neighbours
from scoring.city.moves import CityMove, Offer
from scoring.city.pieces import BONUS_POINTS, BUILDINGS, EMPTY
from scoring.city.score import building_notes, goal_name, score
from scoring.errors import Phrase
from scoring.fields import Place, place_name
from scoring.hint import Explanation
from scoring.notes import add_up

Reason = tuple[Phrase, Iterable[Place]]
_GOOD_POINTS = 2  # a gain of this much is worth naming before what a move prepares
_PLURALS = {
    "H": Phrase("homes"),
    "S": Phrase("shops"),
    "F": Phrase("factories"),
    "P": Phrase("parks"),
    "R": Phrase("roads"),
}
_COUNTS = {
    2: Phrase("two"),
    3: Phrase("three"),
    4: Phrase("four"),
    5: Phrase("five"),
    6: Phrase("six"),
    7: Phrase("seven"),
    8: Phrase("eight"),
}


def explain(city: City, offer: Offer, move: CityMove, last: bool = False, with_points: bool = True) -> Explanation:
    """`last` says that no round follows. Without `with_points`, nothing is said that rests on the layout.

    Raises IllegalMove.
    """
    after = moves.play(city, offer, move)
    reason, cells = next(_reasons(city, after, move, last) if with_points else _on_any_layout(city, after, move))
    places = tuple(sorted(set(cells)))
    return Explanation(
        _instruction(city, move), reason, places, places, score(after).total - score(city).total, with_points
    )


def _instruction(city: City, move: CityMove) -> Phrase:
    count = _COUNTS.get(len(move.cells))
    if move.type is None:
        laying = Phrase("Pass")
    elif not count:
        laying = Phrase("Lay the {building} here", building=Phrase(BUILDINGS[move.type]))
    elif move.turn:
        laying = Phrase(
            "Turn the pattern, then lay the {count} {buildings} here", count=count, buildings=_PLURALS[move.type]
        )
    else:
        laying = Phrase("Lay the {count} {buildings} here", count=count, buildings=_PLURALS[move.type])
    if not move.relocate:
        return laying
    source, target = move.relocate
    return Phrase(
        "First move the {building} from {source} to {target}. {next}",
        building=Phrase(BUILDINGS[city[source]]),
        source=place_name(source),
        target=place_name(target),
        next=laying,
    )


def _reasons(before: City, after: City, move: CityMove, last: bool) -> Iterator[Reason]:
    """Whatever can be said for the move, the most telling first. There is always something."""
    yield from _bonus_within(0, before, after, move)
    if last:
        yield from _points_now(1, before, after)
        yield Phrase("It ends the game on {total}.", total=score(after).total), move.cells
        return
    yield from _bonus_within(1, before, after, move)
    yield from _points_now(_GOOD_POINTS, before, after)
    yield from _opened_cells(before, after, move)
    yield from _bonus_within(2, before, after, move)
    yield from _points_now(1, before, after)
    free = after.cells_of(EMPTY)
    if apart := [cell for cell in free if all(after[other] not in "HF" for other in neighbours(cell))]:
        yield Phrase("It keeps room for new groups of homes, away from factories."), apart
    yield Phrase("It leaves {count} of the cells empty for later drops.", count=len(free)), free


def _on_any_layout(before: City, after: City, move: CityMove) -> Iterator[Reason]:
    for missing in range(3):
        yield from _bonus_within(missing, before, after, move)
    free = after.cells_of(EMPTY)
    yield Phrase("It leaves {count} of the cells empty for later drops.", count=len(free)), free


def _bonus_within(missing: int, before: City, after: City, move: CityMove) -> Iterator[Reason]:
    """The bonus tiles that the move brings to exactly this many tiles short."""
    was = {tile.tile: tile.missing for tile in bonus.progress(before)}
    for tile in bonus.progress(after):
        if tile.missing == missing != was.get(tile.tile):
            goal = goal_name(tile)
            sentences = (
                Phrase("It flips the bonus tile for {goal}, worth {points}.", goal=goal, points=BONUS_POINTS),
                Phrase("It comes within one tile of the bonus for {goal}.", goal=goal),
                Phrase("It comes within two tiles of the bonus for {goal}.", goal=goal),
            )
            yield sentences[missing], tile.cells or move.cells


def _points_now(least: int, before: City, after: City) -> Iterator[Reason]:
    """The kind of building that gains most, if the buildings together gain `least`."""
    old, new = tuple(building_notes(before)), tuple(building_notes(after))
    parts = tuple(BUILDINGS.values())
    had = add_up(old, parts)
    gains = {part: points - had[part] for part, points in add_up(new, parts).items()}
    if sum(gains.values()) < least:
        return
    part = max(gains, key=gains.__getitem__)
    points = gains[part]
    sentences = {
        "road": Phrase("It earns {points} from roads linked to the concrete.", points=points),
        "park": Phrase("It earns {points} from parks beside a factory or a home.", points=points),
        "factory": Phrase("It earns {points} from factories beside a road or another factory.", points=points),
        "shop": Phrase("It earns {points} from shops on concrete or beside a linked road.", points=points),
        "home": Phrase("It earns {points} from groups of homes that touch no factory.", points=points),
    }
    if after.side == "beachfront":
        sentences["park"] = Phrase("It earns {points} from parks beside a factory or on the beach.", points=points)
    counted = {(note.places, note.why) for note in old}
    earning = [note for note in new if note.part == part and note.points and (note.places, note.why) not in counted]
    yield sentences[part], [cell for note in earning for cell in note.places + note.because]


def _good_cells(city: City, letter: str, cells: set[Place]) -> set[Place]:
    def points(changed: City) -> int:
        return sum(note.points for note in building_notes(changed))

    now = points(city)
    return {cell for cell in cells if points(city.changed({cell: letter})) - now >= _GOOD_POINTS}


def _opened_cells(before: City, after: City, move: CityMove) -> Iterator[Reason]:
    """The building for which the move makes most of the cells beside it good."""
    near = {cell for laid in move.cells for cell in neighbours(laid) if after[cell] == before[cell] == EMPTY}
    opened = {letter: _good_cells(after, letter, near) - _good_cells(before, letter, near) for letter in BUILDINGS}
    letter = max(opened, key=lambda letter: len(opened[letter]))
    if opened[letter]:
        sentence = Phrase(
            "It makes room for a {building} to earn {points} or more later.",
            building=Phrase(BUILDINGS[letter]),
            points=_GOOD_POINTS,
        )
        yield sentence, opened[letter]
