"""Pier 1's cards, fish and directions, as players name them."""

from scoring.errors import Phrase
from scoring.pier import cards
from scoring.pier.cards import Card

WAY_NAMES = {"N": Phrase("north"), "E": Phrase("east"), "S": Phrase("south"), "W": Phrase("west")}
FISH_NAMES = (Phrase("1st fish"), Phrase("2nd fish"), Phrase("3rd fish"), Phrase("4th fish"))
_UNNUMBERED = {
    "R-": Phrase("red empty stall"),
    "X-": Phrase("two-colour empty stall"),
    "M": Phrase("MOMO card"),
    "MR": Phrase("red MOMO card"),
    "MB": Phrase("blue MOMO card"),
    cards.FACE_DOWN: Phrase("face-down card"),
}


def card_name(card: Card) -> Phrase:
    """A name that can follow "the", such as "red 4"."""
    number = cards.number(card)
    if number is None:
        return _UNNUMBERED[card]
    if card[0] == "X":
        return Phrase("two-colour {number}", number=number)
    return Phrase("red {number}", number=number) if card[0] == "R" else Phrase("blue {number}", number=number)
