"""What holds for a whole game of Shake That City."""

from dataclasses import dataclass, replace
from random import Random
from typing import Any, Self

from scoring import fields
from scoring.city import notation, shaker
from scoring.city.board import Bonus, City
from scoring.city.pieces import CUBES, MAX_PLAYERS, ROUNDS, SIDES
from scoring.city.settings import CitySettings
from scoring.fields import Json
from table.record.state import Setup, new_setup

HOUSE_RULES = ("bag", "powers")


@dataclass(frozen=True)
class CitySetup(Setup):
    """`starter` is the seat that is active in round 1, or None to find that out from the play."""

    game = "city"
    settings: CitySettings
    side: str = SIDES[0]
    bonus: Bonus | None = None
    house_rules: tuple[str, ...] = ()
    starter: int | None = None

    @property
    def empty_city(self) -> City:
        """Every seat's board before its first tile."""
        return City(side=self.side, layout=self.settings.layouts[self.side], bonus=self.bonus)

    def dealt(self, rng: Random) -> Self:
        drops = []
        bag = CUBES
        for _ in range(ROUNDS):
            drops.append(shaker.shake(rng, bag))
            bag = shaker.bag_after(drops[-1], bag) if "bag" in self.house_rules else bag
        deals = tuple(" ".join(drop) for drop in drops)
        return replace(self, starter=self.starter or 0, practice=True, deals=deals)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"bonus": self.bonus and notation.bonus_json(self.bonus)}

    @classmethod
    def parse(cls, data: Json, settings: CitySettings) -> Self:
        """From a form's JSON. `round` is the one at which the first picture is taken. Raises BadInput."""
        rules = fields.listed(fields.optional(data, "house_rules", []), "house_rules", 0, len(HOUSE_RULES))
        return cls(
            settings=settings,
            side=fields.choice(fields.optional(data, "side", SIDES[0]), "side", SIDES),
            bonus=notation.parse_bonus(data.get("bonus")),
            house_rules=tuple(fields.choice(rule, "house_rules", HOUSE_RULES) for rule in rules),
            first=fields.whole(fields.optional(data, "round", 1), "round", 1, ROUNDS),
            **new_setup(data, MAX_PLAYERS),
        )
