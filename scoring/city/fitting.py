"""Where a colour of the drop may go, or why it goes nowhere."""

from dataclasses import replace

from scoring.city import moves, shaker
from scoring.city.board import CELLS, City
from scoring.city.moves import CityMove, Offer
from scoring.city.pieces import BUILDINGS, EMPTY
from scoring.errors import Phrase


def placements(city: City, offer: Offer, letter: str) -> list[CityMove]:
    """Every legal placement of one colour, turned ones too while that power is unused."""
    return [move for move in moves.legal_moves(city, offer) if move.type == letter]


def why_nowhere(city: City, offer: Offer, letter: str) -> Phrase | None:
    """Why a colour cannot be laid as its cubes lie, naming an unused power that would help. None if it can."""
    building = Phrase(BUILDINGS[letter])
    if letter not in shaker.colours(offer.drop):
        return Phrase("The drop has no {building} cube.", building=building)
    if letter == offer.taken:
        return Phrase("The active player took {building}, so it is barred this round.", building=building)
    if placements(city, replace(offer, powers=frozenset()), letter):
        return None
    return _with_remedy(Phrase("The {building} pattern fits nowhere.", building=building), city, offer, {letter})


def why_pass(city: City, offer: Offer) -> Phrase | None:
    """Why the player may pass, naming an unused power that would let them lay instead. None if they may not."""
    if not moves.may_pass(city, offer):
        return None
    return _with_remedy(Phrase("No colour that is open to you fits."), city, offer, set(offer.colours))


def _with_remedy(problem: Phrase, city: City, offer: Offer, letters: set[str]) -> Phrase:
    shapes = [(turn, shape) for letter, turn, shape in moves.shapes(offer) if letter in letters]
    free = set(city.cells_of(EMPTY))

    def tiles_in_the_way(turned: bool) -> set[int]:
        """The counts of such tiles, over every shift of the patterns that there are enough empty cells for."""
        shifts = [
            {(top + row, left + column) for row, column in shape}
            for turn, shape in shapes
            for top, left in CELLS
            if bool(turn) == turned and len(shape) <= len(free)
        ]
        return {len(cells - free) for cells in shifts if cells.issubset(CELLS)}

    if 0 in tiles_in_the_way(turned=True):
        return Phrase("{problem} Your power to turn a pattern would make room.", problem=problem)
    if "relocate" in offer.powers and 1 in tiles_in_the_way(turned=False):
        return Phrase("{problem} Your power to move a tile would make room.", problem=problem)
    if "relocate" in offer.powers and 1 in tiles_in_the_way(turned=True):
        return Phrase("{problem} Your two powers together would make room.", problem=problem)
    return problem
