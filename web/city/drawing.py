"""A city, a drop and a pattern as boards to draw. A cell's `piece` is its building's letter."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from scoring.city import bonus
from scoring.city.board import CELLS, CORNER_TILE, LINE_TILES, City, marked
from scoring.city.pieces import EMPTY, SIZE
from scoring.fields import Place
from scoring.notes import Note
from web.boards import Board, Cell, EdgeTile
from web.city import words

DROP_PLACES = tuple((row, column) for row in range(3) for column in range(3))
EDGE_PLACES = (
    *(((-1, n), (-1, n + 1)) for n in (0, 2, 4)),
    *(((n, -1), (n + 1, -1)) for n in (0, 2, 4)),
    ((-1, -1),),
)


class Ground(NamedTuple):
    """What is printed on a cell."""

    zone: str
    concrete: bool
    beach: bool


class BonusFace(NamedTuple):
    """`state` is "flipped", "near" (one tile short), "lost", "open" or "unknown". `goals` is empty if not known."""

    goals: tuple[str, ...]
    state: str


def rows(tokens: Mapping[Place, str], size: int = SIZE) -> list[str]:
    """Tiles or cubes in notation."""
    return ["".join(tokens.get((row, column), EMPTY) for column in range(size)) for row in range(size)]


def cell(letter: str) -> Cell:
    return Cell() if letter == EMPTY else Cell(letter, words.BUILDINGS[letter])


def _edge(city: City) -> dict[int, EdgeTile]:
    progress = {tile.tile: tile.missing for tile in bonus.progress(city)}
    tiles = {}
    doubtful = bonus.doubtful(city)
    for tile in (*LINE_TILES, CORNER_TILE):
        goals = ("corner",) if tile == CORNER_TILE else city.goals_of(tile) or ()
        state = {0: "flipped", 1: "near", None: "lost"}.get(progress[tile], "open") if tile in progress else "open"
        face = BonusFace(goals, "unknown" if tile in doubtful else state)
        tiles[tile] = EdgeTile(face, words.BONUS_TILES[tile], places=EDGE_PLACES[tile])
    return tiles


def of_city(city: City, turn: int = 0, edge: bool = True) -> Board:
    """With `edge`, its bonus tiles lie round it: `board.edge[n]` is tile n."""
    cells = {place: cell(city[place]) for place in CELLS}
    layout = city.layout
    for (row, column), one in cells.items():
        place = row, column
        one.ground = Ground(layout.zones[row][column], marked(layout.concrete, place), marked(layout.beach, place))
    return Board("city", "city", cells, _edge(city) if edge else {}, turn)


def of_scored_city(city: City, notes: Iterable[Note], turn: int = 0, edge: bool = True) -> Board:
    """Each tile shows its points; a group of homes shows them once."""
    board = of_city(city, turn, edge)
    for note in notes:
        if note.part != "bonus":
            first = board.cells[note.places[0]]
            first.badge = str(int(first.badge or 0) + note.points)
    return board


def of_move(before: City, after: City, lit: Iterable[Place] = (), turn: int = 0) -> Board:
    """The city after a move, with the new tiles outlined and the cells that its reason speaks of lit."""
    changed = {place for place in CELLS if before[place] != after[place]}
    board = of_city(after, turn).mark(changed, "new").mark(set(lit) - changed, "lit")
    board.numbered = True
    return board


def of_cubes(cubes: Mapping[Place, str], turn: int = 0) -> Board:
    """A drop, of which some cubes may not be known."""
    return Board("city", "shake", {place: cell(cubes.get(place, EMPTY)) for place in DROP_PLACES}, turn=turn)


def of_drop(rows: Sequence[str], turn: int = 0, only: str | None = None) -> Board:
    """With `only`, that colour's pattern: the other cubes are left out."""
    cubes = {(row, column): rows[row][column] for row, column in DROP_PLACES}
    return of_cubes({place: letter for place, letter in cubes.items() if only in (None, letter)}, turn)


def of_bonus_tile(goals: Sequence[str], state: str = "open", upright: bool = False) -> Board:
    """One bonus tile alone, as it lies on the north side or, `upright`, on the west."""
    places = EDGE_PLACES[3 if upright else 0][: len(goals) or 2]
    return Board("city", "city", {}, {0: EdgeTile(BonusFace(tuple(goals), state), places=places)})
