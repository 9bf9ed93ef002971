"""What the owner's copy of Pier 1 says where the published rules are silent."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from scoring import fields
from scoring.errors import BadInput, Phrase
from scoring.fields import Json
from scoring.pier import cards, fish, notation
from scoring.pier.cards import Card
from scoring.pier.fish import Tracks
from scoring.pier.position import Rules

MOST_VENDORS = 40


@dataclass(frozen=True)
class PierSettings:
    """`deck` is the numbered vendors of level 1. See `scoring.protocol.Settings` for the methods."""

    tracks: Tracks = field(default_factory=lambda: fish.STAND_IN_TRACKS)
    rules: Rules = Rules()
    deck: tuple[Card, ...] = field(default_factory=lambda: cards.STAND_IN_DECK)
    deck_is_stand_in: bool = True

    @property
    def stand_ins(self) -> list[str]:
        stands_in = {"fish_tracks": self.tracks.stand_in, "deck": self.deck_is_stand_in}
        return [name for name in stands_in if stands_in[name]]

    @classmethod
    def parse(cls, data: Json) -> "PierSettings":
        stand_ins = fields.optional(data, "stand_ins", [])
        settings = cls(rules=notation.parse_rules(data.get("rules"), Rules()))
        if data.get("fish") is not None:
            tracks = replace(notation.parse_tracks(data["fish"]), stand_in="fish_tracks" in stand_ins)
            settings = replace(settings, tracks=tracks)
        if data.get("deck") is not None:
            settings = replace(settings, deck=_parse_deck(data["deck"]), deck_is_stand_in="deck" in stand_ins)
        return settings

    def to_json(self) -> dict[str, Any]:
        return {
            "fish": None if self.tracks.stand_in else notation.tracks_json(self.tracks),
            "deck": None if self.deck_is_stand_in else list(self.deck),
            "rules": asdict(self.rules),
        }

    def spelled_out(self) -> dict[str, Any]:
        return {
            "fish": notation.tracks_json(self.tracks),
            "deck": list(self.deck),
            "rules": asdict(self.rules),
            "stand_ins": self.stand_ins,
        }


def _parse_deck(value: object) -> tuple[Card, ...]:
    deck = notation.parse_cards(value, "deck")
    for n, card in enumerate(deck):
        if card not in cards.VENDORS:
            raise fields.wrong(notation.deck_field("deck", n), Phrase("a numbered red or blue vendor"), card)
    if cards.level_turns(0, deck) < 1 or len(deck) > MOST_VENDORS:
        raise BadInput(
            "The deck needs at least nine vendors numbered 1 to 6, and at most {most} cards.", most=MOST_VENDORS
        )
    return tuple(sorted(deck))


def deck_warnings(deck: Sequence[Card]) -> list[Phrase]:
    """How a deck differs from what is published about the real one. It may still be the owner's, so it is allowed."""
    warnings = []
    colours = Counter(card[0] for card in deck)
    if colours != Counter(card[0] for card in cards.STAND_IN_DECK):
        warnings.append(
            Phrase(
                "The published deck has 12 red vendors and 8 blue, but this one has {red} red and {blue} blue.",
                red=colours["R"],
                blue=colours["B"],
            )
        )
    numbers = {cards.number(card) for card in deck}
    if missing := [str(number) for number in cards.NUMBERS if number not in numbers]:
        warnings.append(Phrase("This deck has no vendor numbered {numbers}.", numbers=", ".join(missing)))
    return warnings
