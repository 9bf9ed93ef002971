"""What the evidence leaves unsettled.

The trackers weigh things by natural logarithms of odds, so a cost of 3 means about twenty times less likely.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from scoring.fields import Json, Place

CLOSE = 2.5  # another answer that costs less than this much more than the likeliest is a doubt


class About(StrEnum):
    """What a doubt is about."""

    PLACES = "places"  # what lies at some places of one seat's board or pier
    DROP = "drop"  # some cubes of the drop on the table
    ROUND = "round"  # the number of the round
    OWNERS = "owners"  # whose board is whose
    MARKERS = "markers"  # what a pier's score board shows
    OLD_GUESS = "old guess"  # an earlier release marked the game, without storing why


@dataclass(frozen=True)
class Doubt:
    """Something on record that is only the likeliest of several answers.

    It `matters` if another answer could change a total, or whose total it is.
    It has `lasted` once the game has moved on without settling it.
    """

    about: About
    seat: int | None = None
    places: tuple[Place, ...] = ()
    matters: bool = True
    lasted: bool = False

    @property
    def is_due(self) -> bool:
        """Whether it is worth a question to the players."""
        return self.matters and self.lasted

    @classmethod
    def restored(cls, data: Json) -> Self:
        """From the JSON of its fields."""
        places = tuple((row, column) for row, column in data["places"])
        return cls(About(data["about"]), data["seat"], places, data["matters"], data["lasted"])
