"""Whether the cards in the box could have made a pier. One that they could not is still scored, with a warning."""

from collections import Counter
from collections.abc import Sequence

from scoring.errors import Phrase
from scoring.pier import cards
from scoring.pier.cards import Card
from scoring.pier.position import Pier
from scoring.pier.words import card_name


def warnings(pier: Pier, vendors: Sequence[Card] = cards.STAND_IN_DECK) -> list[Phrase]:
    """A sentence for each thing that is amiss. `vendors` is the owner's deck."""
    found = []
    momos = pier.momo_removed + sum(map(cards.is_momo, pier.cards.values()))
    if momos > cards.MOMO_COUNT:
        found.append(Phrase("That makes {count} MOMO, but the game has only three.", count=momos))
    box = Counter(cards.level_cards(max(cards.LEVELS), vendors))
    if tuple(vendors) == cards.STAND_IN_DECK:
        box |= Counter(2 * cards.VENDORS)  # nobody has published which vendors come twice
    for card, count in sorted(Counter(pier.cards.values()).items()):
        if count > box[card] and card != cards.FACE_DOWN and not cards.is_momo(card):
            sentence = Phrase(
                "The {card} shows more often than the deck has it: {count}.", card=card_name(card), count=count
            )
            found.append(sentence)
    if len(pier.cards) + pier.momo_removed < cards.RING:
        found.append(Phrase("A pier starts with eight cards, and this one has only {count}.", count=len(pier.cards)))
    return found
