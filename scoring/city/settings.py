"""What the owner's copy of Shake That City says where the published rules are silent."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from scoring import fields
from scoring.city import board, notation
from scoring.city.board import Layout
from scoring.fields import Json


@dataclass(frozen=True)
class CitySettings:
    """The layout of each side of the board. See `scoring.protocol.Settings` for the methods."""

    layouts: Mapping[str, Layout] = field(default_factory=lambda: dict(board.SHIPPED_LAYOUTS))

    def with_layout(self, side: str, layout: Layout | None) -> "CitySettings":
        """None brings back the shipped layout."""
        return CitySettings({**self.layouts, side: layout or board.SHIPPED_LAYOUTS[side]})

    @property
    def stand_ins(self) -> list[str]:
        return [f"{side}_layout" for side, layout in self.layouts.items() if layout.stand_in]

    @classmethod
    def parse(cls, data: Json) -> "CitySettings":
        given = fields.mapping(fields.optional(data, "layouts", {}), "layouts")
        settings = cls()
        for side in settings.layouts:
            if given.get(side) is not None:
                layout = notation.parse_layout(given[side], f"layouts.{side}")
                is_stand_in = f"{side}_layout" in fields.optional(data, "stand_ins", [])
                settings = settings.with_layout(side, replace(layout, stand_in=is_stand_in))
        return settings

    def to_json(self) -> dict[str, Any]:
        painted = {side: layout for side, layout in self.layouts.items() if layout != board.SHIPPED_LAYOUTS[side]}
        return {"layouts": {side: notation.layout_json(layout) for side, layout in painted.items()}}

    def spelled_out(self) -> dict[str, Any]:
        layouts = {side: notation.layout_json(layout) for side, layout in self.layouts.items()}
        return {"layouts": layouts, "stand_ins": self.stand_ins}
