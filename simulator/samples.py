"""Whole test photos: a random position of an edition, among stray pieces, with its truth."""

from dataclasses import dataclass, replace
from random import Random
from typing import Protocol

import numpy as np

from scoring import games
from simulator import photos, props
from simulator.art import Art
from simulator.layout import Layout
from simulator.photos import Conditions, Photo
from simulator.scene import Solid

EXAMPLE_SEED = 1_000_900  # among the seeds that are kept out of training


class Edition(Protocol):
    """One invented printing of a game."""

    art: Art

    def random_layout(self, rng: Random, subject: str) -> Layout: ...

    def strays(self, rng: Random, layout: Layout) -> tuple[list[Solid], list[np.ndarray]]:
        """Spare pieces round a layout, and where those lie that are of the layout's own sort."""


@dataclass(frozen=True)
class Sample:
    photo: Photo
    layout: Layout
    strays: list[np.ndarray]  # where loose pieces of the layout's own sort lie

    @property
    def rows(self) -> list[str]:
        (height, width), looks = self.layout.shape, self.layout.looks
        return [self.layout.separator.join(looks.get((r, c), ".") for c in range(width)) for r in range(height)]


def edition_for(subject: str, seed: int, art: Art | None = None, detailed: bool = False) -> Edition:
    """An edition of the game that `subject` belongs to."""
    game = next(game for game in games.parts_in("simulator").values() if subject in game.subjects)
    edition: Edition = game.edition(seed, art, detailed=detailed)
    return edition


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
    solids, alike, framing = list[Solid](), list[np.ndarray](), layout.framing
    if conditions.harsh > 0.5:
        solids = photos.litter(rng, layout)
        spares, alike = edition.strays(rng, layout)
        solids += spares
    if covered:
        tip = layout.node(*(rng.uniform(-0.7, n - 0.3) for n in layout.shape))
        scale = framing.hand * rng.uniform(0.7, 1.4)
        solids += props.hand(rng, tip, rng.uniform(0, 7), scale)
    corners = layout.corners(framing.margin)
    view = photos.aim(rng, corners, size, fill or rng.uniform(*framing.fill), conditions)
    view = replace(view, roll=view.roll + quarter_turns * np.pi / 2)
    blur = view.scale * layout.pitch[0] * framing.blur * (0.4 + 0.6 * conditions.harsh)
    photo = photos.photograph(rng, layout.solids + solids, view, conditions, blur, edition.art)
    return Sample(photo, layout, alike)


def example(subject: str, rng: Random) -> Sample:
    """A clear photo of a random position."""
    edition = edition_for(subject, EXAMPLE_SEED)
    layout = edition.random_layout(rng, subject)
    return shoot(rng, layout, edition, photos.PLAIN, (1200, 960), fill=0.9 * layout.framing.fill[1])


def example_picture(subject: str, rng: Random) -> np.ndarray:
    return example(subject, rng).photo.picture
