"""What holds for a whole game of Pier 1."""

from dataclasses import dataclass, replace
from random import Random
from typing import Self

from scoring import fields
from scoring.fields import Json
from scoring.pier import cards
from scoring.pier.settings import PierSettings
from table.record.state import Setup, new_setup


@dataclass(frozen=True)
class PierSetup(Setup):
    """With no `level`, it is told from the cards."""

    game = "pier"
    settings: PierSettings
    level: int | None = None

    def dealt(self, rng: Random) -> Self:
        level = self.level or 0
        deck = self.settings.deck
        deals = rng.sample(cards.level_cards(level, deck), cards.RING + cards.level_turns(level, deck))
        return replace(self, practice=True, level=level, deals=tuple(deals))

    @classmethod
    def parse(cls, data: Json, settings: PierSettings) -> Self:
        """From a form's JSON. Raises BadInput."""
        return cls(settings=settings, level=parse_level(data), **new_setup(data, 1))


def parse_level(data: Json) -> int | None:
    """The field `level`, which may be null."""
    return None if data.get("level") is None else fields.whole(data["level"], "level", 0, cards.LEVELS[-1])
