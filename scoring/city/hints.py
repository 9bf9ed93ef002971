"""The best few placements, each with its reason."""

from scoring.city import search
from scoring.city.board import City
from scoring.city.moves import CityMove, Offer
from scoring.city.pieces import BUILDINGS, ROUNDS
from scoring.city.reasons import explain
from scoring.city.search import Outlook
from scoring.hint import Hint, offer_hints


def _alike(a: CityMove, b: CityMove) -> bool:
    """One colour, with at least half of the tiles on the same cells."""
    return a.type == b.type and 2 * len(set(a.cells) & set(b.cells)) >= len(a.cells)


def _name(move: CityMove) -> str:
    if move.type is None:
        return "passing"
    row, column = move.cells[0]
    return f"{BUILDINGS[move.type]} from row {row + 1}, column {column + 1}"


def hints(city: City, offer: Offer, outlook: Outlook, with_points: bool = True) -> list[Hint[CityMove]]:
    """Best first; empty if the player can only pass. Without `with_points`, no points that rest on the layout are quoted."""
    rated = search.rate(city, offer, outlook)
    if all(move == CityMove() for move, _ in rated):
        return []
    return offer_hints(
        rated, _alike, _name, lambda move: explain(city, offer, move, outlook.round == ROUNDS, with_points)
    )
