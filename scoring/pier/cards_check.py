"""What the cards in the box say of a pier: whether they could have made it, and how many MOMO it has lost."""

from collections import Counter
from collections.abc import Sequence

from scoring.errors import Phrase
from scoring.pier import cards
from scoring.pier.cards import Card
from scoring.pier.position import Pier
from scoring.pier.words import card_name


def warnings(pier: Pier, vendors: Sequence[Card] = cards.STAND_IN_DECK) -> list[Phrase]:
    """A sentence for each thing that is amiss; such a pier is still scored. `vendors` is the owner's deck."""
    found = []
    momos = pier.momo_removed + sum(map(cards.is_momo, pier.cards.values()))
    if momos > cards.MOMO_COUNT:
        found.append(Phrase("That makes {count} MOMO, but the game has only three.", count=momos))
    box = Counter(cards.level_cards(max(cards.LEVELS), vendors))
    # Nobody has published which vendors come twice, so our made-up deck objects to none of them.
    unchecked = {cards.FACE_DOWN, *cards.MOMOS, *(cards.VENDORS if tuple(vendors) == cards.STAND_IN_DECK else ())}
    for card, count in sorted(Counter(pier.cards.values()).items()):
        if count > box[card] and card not in unchecked:
            sentence = Phrase(
                "The {card} shows more often than the deck has it: {count}.", card=card_name(card), count=count
            )
            found.append(sentence)
    if len(pier.cards) + pier.momo_removed < cards.RING:
        found.append(Phrase("A pier starts with eight cards, and this one has only {count}.", count=len(pier.cards)))
    return found


def momo_found(pier: Pier, vendors: Sequence[Card] = cards.STAND_IN_DECK) -> int | None:
    """How many MOMO were found, if these cards are the pier of a finished game with MOMO in its deck.

    Every card of a game is laid, and only a MOMO ever leaves the pier.
    """
    left = sum(map(cards.is_momo, pier.cards.values()))
    others = [card for card in pier.cards.values() if not cards.is_momo(card)]
    level_2 = [card for card in cards.level_cards(2, vendors) if not cards.is_momo(card)]
    # Numbers are compared, and not whole cards, because the deck may be a made-up one.
    numbers = {cards.number(card) for card in others} - {None}
    is_level_2 = (
        len(others) == len(level_2)
        and others.count("R-") == level_2.count("R-")
        and "X-" not in others
        and numbers.issubset(map(cards.number, level_2))
    )
    if is_level_2:
        found = cards.MOMO_COUNT - left
    elif len(pier.cards) > len(vendors):  # more than level 1 has, so level 3
        found = cards.RING + cards.level_turns(3, vendors) - len(pier.cards)
    else:
        return None
    return found if 0 <= found <= cards.MOMO_COUNT - left else None
