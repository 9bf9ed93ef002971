"""The best few turns, each with its reason."""

from collections.abc import Sequence

from scoring.hint import Hint, offer_hints
from scoring.pier import moves, search
from scoring.pier.cards import Card
from scoring.pier.moves import WAYS, PierMove
from scoring.pier.position import Pier, step
from scoring.pier.reasons import explain
from scoring.pier.words import WAY_NAMES, card_name


def _name(pier: Pier, move: PierMove) -> str:
    landing = step(move.place, WAYS[move.push])
    if landing in pier.cards:
        return f"pushing the {card_name(pier.cards[landing])} {WAY_NAMES[move.push]}"
    for way, offset in WAYS.items():
        if beside := pier.cards.get(step(landing, offset, -1)):
            return f"laying it {WAY_NAMES[way]} of the {card_name(beside)}"
    return "laying it apart from the others"


def hints(
    pier: Pier, card: Card, deck: Sequence[Card], turns_left: int, with_points: bool = True
) -> list[Hint[PierMove]]:
    """Best first. `deck` is the unseen cards; its order is never used.

    Without `with_points`, no points that rest on the tracks or the markers are quoted.
    """

    def alike(a: PierMove, b: PierMove) -> bool:
        same_cards = moves.pushed(pier, card, a.place, a.push)[0] == moves.pushed(pier, card, b.place, b.push)[0]
        return same_cards and bool(a.inspect) == bool(b.inspect)

    return offer_hints(
        search.rate(pier, card, deck, turns_left),
        alike,
        lambda move: _name(pier, move),
        lambda move: explain(pier, card, move, deck, not turns_left, with_points),
    )
