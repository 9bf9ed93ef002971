"""Whole test photos: a random position of an edition, among stray pieces, with its truth."""

from dataclasses import dataclass, replace
from random import Random

import numpy as np

from simulator import deals, photos, props
from simulator.city.edition import CityEdition
from simulator.layout import Layout
from simulator.photos import Conditions, Photo
from simulator.pier.edition import CARD, PierEdition
from simulator.scene import Solid

Edition = CityEdition | PierEdition
_FILL = {"shake": (0.12, 0.5), "city": (0.6, 0.98), "pier": (0.65, 0.96)}


@dataclass(frozen=True)
class Sample:
    photo: Photo
    layout: Layout
    strays: list[np.ndarray]  # loose cubes or cards, of the layout's own kind

    @property
    def rows(self) -> list[str]:
        height, width = self.layout.shape
        gap = " " if self.layout.kind == "pier" else ""
        return [gap.join(self.layout.looks.get((r, c), ".") for c in range(width)) for r in range(height)]


def random_layout(rng: Random, kind: str, edition: Edition) -> Layout:
    if isinstance(edition, PierEdition):
        return edition.pier(rng, deals.random_pier(rng))
    if kind == "shake":
        return edition.drop(rng, deals.random_drop(rng), glare=True)
    if edition.plastic:
        return edition.city(rng, deals.random_city(rng, empty=0))
    bonus = deals.random_bonus(rng) if rng.random() < 0.8 else []
    return edition.city(rng, deals.random_city(rng), bonus, beach=rng.random() < 0.4)


def _strays(rng: Random, layout: Layout, edition: Edition) -> tuple[list[Solid], list[np.ndarray]]:
    solids, alike = photos.litter(rng, layout), []
    for _ in range(rng.randrange(3)):
        letter, turn = rng.choice("HSFPR"), rng.uniform(0, 7)
        if isinstance(edition, PierEdition):
            solids.append(edition.inspector(rng, photos.beside(rng, layout, CARD * 0.4)))
        elif rng.random() < 0.5:
            solids.append(edition.tile(rng, letter, photos.beside(rng, layout, 22), turn))
        else:
            spot = photos.beside(rng, layout, 12)
            solids.append(edition.cube(rng, letter, spot, turn))
            alike += [spot] if layout.kind == "shake" else []
    if isinstance(edition, PierEdition) and rng.random() < 0.3:
        alike.append(photos.beside(rng, layout, CARD * 1.2))
        solids.append(edition.card("#", alike[-1], rng.uniform(0, 7), top=4))
    return solids, alike


def shoot(
    rng: Random,
    layout: Layout,
    edition: Edition,
    conditions: Conditions,
    size: tuple[int, int],
    fill: float | None = None,
    covered: bool = False,
    quarter_turns: int = 0,
) -> Sample:
    """`fill` is the share of the frame that the layout takes; `covered` puts a hand over it."""
    solids, alike = _strays(rng, layout, edition) if conditions.harsh > 0.5 else ([], [])
    if covered:
        tip = layout.node(*(rng.uniform(-0.7, n - 0.3) for n in layout.shape))
        scale = {"shake": 0.5, "city": 0.6, "pier": 1}[layout.kind] * rng.uniform(0.7, 1.4)
        solids += props.hand(rng, tip, rng.uniform(0, 7), scale)
    corners = layout.corners(1.1 if layout.kind == "city" else 0.1)
    view = photos.aim(rng, corners, size, fill or rng.uniform(*_FILL[layout.kind]), conditions)
    view = replace(view, roll=view.roll + quarter_turns * np.pi / 2)
    share = {"shake": 0.04, "city": 0.028, "pier": 0.012}[layout.kind]
    blur = view.scale * layout.pitch[0] * share * (0.4 + 0.6 * conditions.harsh)
    photo = photos.photograph(rng, layout.solids + solids, view, conditions, blur)
    return Sample(photo, layout, alike)
