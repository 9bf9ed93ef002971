"""What can be worked out about a pier that no stored game tracks: its level, its turn and the unseen cards."""

from collections import Counter
from collections.abc import Iterable, Sequence

from scoring.pier import cards, notation
from scoring.pier.cards import Card
from scoring.pier.position import Pier

_MISREAD_CARDS = 1  # by which a later photo of a pier may contradict an earlier one
_MOST_TURNS_BETWEEN_PHOTOS = 3


def _counted(some: Iterable[Card]) -> Counter[Card]:
    """The deck lists a MOMO without its colour."""
    return Counter(cards.MOMOS[0] if cards.is_momo(card) else card for card in some)


def _drawn(pier: Pier, card: Card | None = None) -> Counter[Card]:
    return _counted([*pier.cards.values(), *[cards.MOMOS[0]] * pier.momo_removed, *([card] if card else [])])


def drawn_card(beside: Iterable[str]) -> Card | None:
    """The card that was drawn, from the tokens of those that lie beside the pier in one photo.

    It is never a MOMO: one that was found earlier lies there too, and the score board can pass for one.
    """
    faces = [notation.from_token(token).card for token in beside]
    possible = [face for face in faces if face in cards.CARDS and not cards.is_momo(face)]
    return possible[0] if len(possible) == 1 else None


def turn(pier: Pier) -> int:
    """The turn about to be played. Each adds one card to the ring."""
    return max(1, _drawn(pier).total() - cards.RING + 1)


def likely_level(pier: Pier, vendors: Sequence[Card], said: int | None = None, card: Card | None = None) -> int:
    """The level whose deck best explains the cards. Of equals, the one that the player last `said`, else the lowest."""

    def misfit(level: int) -> tuple[int, bool, bool]:
        strangers = _drawn(pier, card) - _counted(cards.level_cards(level, vendors))
        return strangers.total(), turn(pier) > cards.level_turns(level, vendors), level != said

    return min(cards.LEVELS, key=misfit)


def unseen(pier: Pier, level: int, vendors: Sequence[Card], card: Card | None = None) -> list[Card]:
    """The level's cards that are not in the pier, found, or just drawn."""
    return sorted((_counted(cards.level_cards(level, vendors)) - _drawn(pier, card)).elements())


def turns_after_this(pier: Pier, level: int, vendors: Sequence[Card]) -> int:
    """Below zero once the game is over."""
    return cards.level_turns(level, vendors) - turn(pier)


def grew_from(earlier: Pier, later: Pier) -> bool:
    """Whether `later` could be the same pier, now or a few turns on."""
    gone = _counted(earlier.cards.values()) - _counted(later.cards.values())
    del gone[cards.MOMOS[0]]
    turns = len(later.cards) - len(earlier.cards)
    return gone.total() <= _MISREAD_CARDS and 0 <= turns <= _MOST_TURNS_BETWEEN_PHOTOS


def may_have_scored(pier: Pier, vendors: Sequence[Card]) -> bool:
    """Whether the score board can show anything. Only an inspection moves a marker, and a found MOMO leaves the pier."""
    return bool(pier.inspectors) or cards.MOMOS[0] in unseen(pier, likely_level(pier, vendors), vendors)
