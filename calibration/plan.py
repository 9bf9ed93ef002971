"""What the owner has said about the camera's picture. Without a plan, the camera finds everything by itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from scoring import fields
from scoring.errors import BadInput, Phrase
from scoring.fields import Json
from scoring.questions import SUBJECTS

FORMAT = 2
NORTHS = ("top", "right", "bottom", "left")
Area = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the picture
WHOLE: Area = (0, 0, 1, 1)
MOST_AREAS = 4  # of one subject
_SMALLEST = 0.03


@dataclass(frozen=True)
class Plan:
    """`areas` say where to look for each subject, in seat order; one with none is looked for everywhere.

    `gains` multiply blue, green and red to make the mat's white neutral.
    """

    north: str = "top"
    areas: Mapping[str, tuple[Area, ...]] = field(default_factory=dict)
    gains: tuple[float, ...] = (1, 1, 1)

    @classmethod
    def parse(cls, data: Json) -> "Plan":
        """Reads this format and the first. Raises BadInput."""
        given = fields.mapping(data["areas"], "areas") if "areas" in data else _areas_of_format_1(data)
        areas = {}
        for subject, listed in given.items():
            fields.choice(subject, "areas", SUBJECTS)
            parsed = [_area(area, subject) for area in fields.listed(listed, subject, 0, MOST_AREAS)]
            if parsed and parsed != [WHOLE]:
                areas[subject] = tuple(parsed)
        north = fields.choice(data.get("north"), "north", NORTHS)
        return cls(north, areas, _numbers(data.get("gains"), "gains", 3, 0.25, 4))

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, "north": self.north, "areas": dict(self.areas), "gains": self.gains}


def _areas_of_format_1(data: Json) -> Json:
    return {"shake": [data.get("drop")], "city": data.get("boards"), "pier": [data.get("pier")]}


def _numbers(value: object, name: str, count: int, least: float, most: float) -> tuple[float, ...]:
    numbers = fields.listed(value, name, count, count)
    if not all(isinstance(n, int | float) and least <= n <= most for n in numbers):
        raise fields.wrong(name, Phrase("numbers from {least} to {most}", least=least, most=most), value)
    return tuple(numbers)


def _area(value: object, name: str) -> Area:
    x0, y0, x1, y1 = _numbers(value, name, 4, 0, 1)
    if min(abs(x1 - x0), abs(y1 - y0)) < _SMALLEST:
        raise BadInput("An area is too small. Drag its corners further apart.")
    return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
