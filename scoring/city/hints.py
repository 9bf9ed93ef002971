"""The best few placements, and any that a player tries, each with its reason."""

from dataclasses import replace
from functools import partial

from scoring.city import moves, search
from scoring.city.board import City
from scoring.city.moves import CityMove, Offer
from scoring.city.reasons import explain
from scoring.city.search import Outlook, goal_to_ask
from scoring.hint import Hint, judged, offer_hints

__all__ = ["Outlook", "goal_to_ask", "hints", "needs_round", "try_move"]


def _alike(a: CityMove, b: CityMove) -> bool:
    """One colour, with at least half of the tiles on the same cells."""
    return a.type == b.type and 2 * len(set(a.cells) & set(b.cells)) >= len(a.cells)


def hints(city: City, offer: Offer, outlook: Outlook, with_points: bool = True) -> list[Hint[CityMove]]:
    """Best first; empty if the player can only pass, or if `needs_round` and no power helps.

    Without `with_points`, no points that rest on the layout are quoted.
    """
    rated = search.rate(city, offer, outlook)
    if all(move == CityMove() for move, _ in rated):
        return []
    return offer_hints(rated, _alike, partial(explain, city, offer, last=outlook.is_last, with_points=with_points))


def try_move(city: City, offer: Offer, outlook: Outlook, move: CityMove, with_points: bool = True) -> Hint[CityMove]:
    """Any legal move, judged as a hint is. Raises IllegalMove."""
    explanation = explain(city, offer, move, outlook.is_last, with_points)
    return judged(search.rate(city, offer, outlook, [move]), _alike, move, explanation)


def needs_round(city: City, offer: Offer, outlook: Outlook) -> bool:
    """Whether only the active player's colour fits, while it is not known if that is still barred."""
    unbarred = replace(offer, taken=None)
    return outlook.bar_in_doubt and moves.may_pass(city, offer) and not moves.may_pass(city, unbarred)
