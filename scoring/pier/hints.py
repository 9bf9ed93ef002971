"""The best few turns, and any that a player tries, each with its reason."""

from collections.abc import Sequence
from functools import partial

from scoring.hint import Hint, judged, offer_hints
from scoring.pier import moves, search
from scoring.pier.cards import Card
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier
from scoring.pier.reasons import explain


def _alike(pier: Pier, card: Card, a: PierMove, b: PierMove) -> bool:
    same_cards = moves.pushed(pier, card, a.place, a.push)[0] == moves.pushed(pier, card, b.place, b.push)[0]
    return same_cards and bool(a.inspect) == bool(b.inspect)


def hints(
    pier: Pier, card: Card, deck: Sequence[Card], turns_left: int, with_points: bool = True
) -> list[Hint[PierMove]]:
    """Best first. `deck` is the unseen cards; its order is never used.

    Without `with_points`, no points that rest on the tracks or the markers are quoted.
    """
    return offer_hints(
        search.rate(pier, card, deck, turns_left),
        partial(_alike, pier, card),
        partial(explain, pier, card, deck=deck, last=not turns_left, with_points=with_points),
    )


def try_move(
    pier: Pier, card: Card, deck: Sequence[Card], turns_left: int, move: PierMove, with_points: bool = True
) -> Hint[PierMove]:
    """Any legal turn, judged as a hint is. Raises IllegalMove."""
    explanation = explain(pier, card, move, deck, not turns_left, with_points)
    rated = search.rate(pier, card, deck, turns_left, [move])
    return judged(rated, partial(_alike, pier, card), move, explanation)
