"""A placement in players' words: what to do, and the one best reason for it."""

from collections.abc import Iterable, Iterator

from scoring.city import bonus, moves
from scoring.city.board import City, neighbours
from scoring.city.moves import CityMove, Offer
from scoring.city.pieces import BONUS_POINTS, BUILDINGS, EMPTY
from scoring.city.score import building_notes, goal_name, score
from scoring.city.words import tile_name
from scoring.errors import Phrase
from scoring.fields import Place, place_name
from scoring.hint import Explanation
from scoring.notes import Note

Reason = tuple[Phrase, Iterable[Place]]
_GOOD_POINTS = 2  # a gain of this much is worth naming before what a move prepares
_NEAR_A_BONUS = 2  # tiles short of a goal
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
    reason, cells = next(_reasons(city, after, move, last, with_points))
    places = tuple(sorted(set(cells)))
    gain = score(after).total - score(city).total
    return Explanation(_instruction(city, move), reason, places, places, gain, with_points)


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


def _reasons(before: City, after: City, move: CityMove, last: bool, with_points: bool) -> Iterator[Reason]:
    """Whatever can be said of the move, the most telling first. There is always something."""
    if move == CityMove():
        yield Phrase("It is allowed because no colour that is open to you fits."), ()
    yield from _bonus_within(0, before, after, move)
    yield from _possible_bonus(before, after)
    if not last:
        yield from _bonus_within(1, before, after, move)
    if with_points:
        yield from _points_now(_GOOD_POINTS, before, after)
    if not last:
        yield from _bonus_within(_NEAR_A_BONUS, before, after, move)
    if with_points:
        yield from _points_now(1, before, after)
    yield from _on_any_layout(before, after)
    free = after.cells_of(EMPTY)
    apart = [cell for cell in free if all(after[other] not in "HF" for other in neighbours(cell))]
    if apart and not last:
        yield Phrase("It keeps room for new groups of homes, away from factories."), apart
    if free:
        yield Phrase("It leaves {count} of the cells empty.", count=len(free)), free
    yield Phrase("It fills the board."), move.cells


def _bonus_within(missing: int, before: City, after: City, move: CityMove) -> Iterator[Reason]:
    """The bonus tiles that the move brings nearer, to exactly this many tiles short."""
    was = {tile.tile: tile.missing for tile in bonus.progress(before)}
    for tile in bonus.progress(after):
        if tile.missing != missing or was.get(tile.tile) in range(missing + 1):
            continue
        goal = goal_name(tile)
        if tile.goal in (bonus.ANY, bonus.HIDDEN):
            sentence = Phrase("It earns {tile}, whichever goals that has.", tile=tile_name(tile.tile))
        elif missing == 0:
            sentence = Phrase("It flips the bonus tile for {goal}, worth {points}.", goal=goal, points=BONUS_POINTS)
        elif missing == 1:
            sentence = Phrase("It comes within one tile of the bonus for {goal}.", goal=goal)
        else:
            sentence = Phrase("It comes within two tiles of the bonus for {goal}.", goal=goal)
        yield sentence, tile.cells or move.cells


def _possible_bonus(before: City, after: City) -> Iterator[Reason]:
    """The bonus tiles with unknown goals that the move may earn."""
    for tile, pairs in bonus.doubtful(after).items():
        for pair in sorted(pairs - bonus.pairs_met(before, tile)):
            met = bonus.nearer_goal(after, tile, pair)
            yield (
                Phrase("It makes {goal}, which may earn {tile}.", goal=goal_name(met), tile=tile_name(tile)),
                met.cells,
            )


def _points(notes: Iterable[Note], part: str) -> int:
    return sum(note.points for note in notes if note.part == part)


def _points_now(least: int, before: City, after: City) -> Iterator[Reason]:
    """The kind of building that gains most, if the buildings together gain `least`."""
    old = building_notes(before)
    new = building_notes(after)
    gains = {part: _points(new, part) - _points(old, part) for part in BUILDINGS.values()}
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


def _touching(city: City, letter: str, others: str) -> set[Place]:
    """The tiles of one building that lie beside any of some others."""
    return {cell for cell in city.cells_of(letter) if any(city[other] in others for other in neighbours(cell))}


def _scoring_homes(city: City) -> set[tuple[Place, ...]]:
    return {note.places for note in building_notes(city) if note.part == "home" and note.points}


def _on_any_layout(before: City, after: City) -> Iterator[Reason]:
    """What the move does among the buildings themselves, for better or worse."""
    old_groups = _scoring_homes(before)
    new_groups = _scoring_homes(after)
    if len(new_groups) < len(old_groups):
        lost = [cell for group in old_groups - new_groups for cell in group]
        yield Phrase("It leaves fewer groups of homes that score."), lost
    if len(new_groups) > len(old_groups):
        started = [cell for group in new_groups - old_groups for cell in group]
        yield Phrase("It starts a group of homes that touches no factory."), started
    if factories := _touching(after, "F", "FR") - _touching(before, "F", "FR"):
        yield Phrase("It gives a factory a road or another factory beside it."), factories
    if parks := _touching(after, "P", "F") - _touching(before, "P", "F"):
        yield Phrase("It brings a park and a factory together."), parks
    if shops := _touching(after, "S", "R") - _touching(before, "S", "R"):
        yield Phrase("It brings a shop and a road together."), shops
