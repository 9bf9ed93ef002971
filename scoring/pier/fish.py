"""The four fish tracks. Fish are counted from 0, so the 1st fish is 0."""

from dataclasses import dataclass
from typing import NamedTuple

FISH = 4
LONGEST_RUN = 7  # moves the 1st fish, as any longer run does
ICONS = ("+1", "up", "loop")
Markers = tuple[int, ...]


class Space(NamedTuple):
    """`worth` counts if a marker ends the game here; `icon`, one of ICONS or none, acts as the marker arrives."""

    worth: int = 0
    icon: str = ""

    def __str__(self) -> str:
        return f"{self.worth or ''} {self.icon}".strip() or "0"


@dataclass(frozen=True)
class Tracks:
    """For each fish, spaces 1 and onward. A marker from a real board may lie past the end of a stand-in's track."""

    spaces: tuple[tuple[Space, ...], ...]
    stand_in: bool = False

    def worth(self, fish: int, marker: int) -> int:
        """What a marker on this space adds at the end."""
        return self.spaces[fish][marker - 1].worth if 0 < marker <= len(self.spaces[fish]) else 0

    def advance(self, markers: Markers, fish: int, steps: int) -> tuple[Markers, int]:
        """The markers after `steps` moves of one fish, and the points won on the way."""
        points = 0
        for _ in range(steps):
            if markers[fish] >= len(self.spaces[fish]):
                break
            icon = self.spaces[fish][markers[fish]].icon
            markers = (*markers[:fish], 0 if icon == "loop" else markers[fish] + 1, *markers[fish + 1 :])
            if icon in ("+1", "loop"):
                points += 1
            if icon == "up" and fish:
                markers, more = self.advance(markers, fish - 1, 1)
                points += more
        return markers, points


def fish_for(cards: int) -> int:
    """The fish that a passing run of this length moves."""
    return min(FISH - 1, max(0, LONGEST_RUN - cards))


_POINT = Space(icon="+1")
_UP = Space(icon="up")
STAND_IN_TRACKS = Tracks(
    (
        (Space(6), Space(12), Space(18), Space(24)),
        (Space(4), Space(8), Space(8, "up"), Space(12), Space(16), Space(16, "up")),
        (Space(3), Space(6), Space(6, "up"), Space(9), Space(12), Space(12, "up"), Space(15)),
        (_POINT, _POINT, _UP, _POINT, _POINT, _UP, Space(icon="loop")),
    ),
    stand_in=True,
)
