"""How a score explains itself."""

from dataclasses import dataclass
from typing import Any

from scoring.errors import Phrase
from scoring.fields import Place


@dataclass(frozen=True)
class Note:
    """Why the pieces at `places` add `points`, which may be none, to one part of a score."""

    part: str
    places: tuple[Place, ...]
    points: int
    why: Phrase
    because: tuple[Place, ...] = ()  # the pieces beside them that earn or spoil the points
    withheld: bool = False  # the points rest on something that nobody has told us

    @property
    def known_points(self) -> int | None:
        """The points to show; None where they are withheld."""
        return None if self.withheld else self.points

    def to_json(self) -> dict[str, Any]:
        return {
            "part": self.part,
            "places": [list(place) for place in self.places],
            "points": self.known_points,
            "why": self.why,
            "because": [list(place) for place in self.because],
        }


def add_up(notes: tuple[Note, ...], parts: tuple[str, ...]) -> dict[str, int]:
    """The points of each part."""
    return {part: sum(note.points for note in notes if note.part == part) for part in parts}
