"""Pier 1's cards, and the deck of each level. A card is its token: "R3", "X-", "M"."""

from collections.abc import Sequence
from typing import NamedTuple

Card = str
FACE_DOWN = "#"
INSPECTORS = 5
MOMO_COUNT = 3
RING_PLACES = tuple((row, column) for row in range(3) for column in range(3) if (row, column) != (1, 1))
RING = len(RING_PLACES)
LEVELS = (0, 1, 2, 3)
TURNS = (7, 12, 12, 16)
NUMBERS = range(1, 9)
VENDORS = tuple(f"{colour}{n}" for colour in "RB" for n in NUMBERS)
MOMOS = ("M", "MR", "MB")
CARDS = (*VENDORS, "X0", "R-", "X-", *MOMOS)
_HIGHEST_AT_LEVEL_0 = 6
STAND_IN_DECK = tuple(sorted((*VENDORS, "R1", "R3", "R5", "R7")))


class PlacedCard(NamedTuple):
    """A card on the table, and whether an inspector stands on it."""

    card: Card
    inspector: bool = False


def number(card: Card) -> int | None:
    """The number of a vendor; None for any other card."""
    return int(card[1]) if card[1:].isdigit() else None


def is_momo(card: Card) -> bool:
    """With or without a colour."""
    return card[0] == "M"


def counted_as(card: Card) -> Card:
    """The card of the deck that this is: a MOMO counts the same in any colour."""
    return "M" if is_momo(card) else card


def is_red_vendor(card: Card) -> bool:
    """Whether an inspector may stand on it."""
    return card[0] in "RX" and number(card) is not None


def level_cards(level: int, vendors: Sequence[Card] = STAND_IN_DECK) -> list[Card]:
    """The cards that a level is dealt from. Level 3 uses only 24 of them."""
    low = [card for card in vendors if int(card[1]) <= _HIGHEST_AT_LEVEL_0]
    extras = ["M"] * MOMO_COUNT + ["R-", "R-"]
    return [low, list(vendors), low + extras, [*vendors, *extras, "X0", "X-"]][level]


def level_turns(level: int, vendors: Sequence[Card] = STAND_IN_DECK) -> int:
    """One for each card that is left after the ring."""
    left = len(level_cards(level, vendors)) - RING
    return min(left, TURNS[3]) if level == 3 else left
