"""Random photos of a layout, from a steady overhead shot to a careless one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from simulator import exposure, nuisances, props, surfaces
from simulator.art import Art
from simulator.layout import Layout
from simulator.scene import Renderer, Solid, Viewpoint, project


@dataclass(frozen=True)
class Conditions:
    """How bad a photo may be. Angles are the largest, in degrees; `harsh` runs from 0 to about 1."""

    tilt: float
    roll: float
    harsh: float
    nuisance: str | None = None  # one of NUISANCES


NUISANCES = (*nuisances.ALL, "cloth", "flash")
PLAIN = Conditions(12, 7, 0.1)
ROUGH = Conditions(35, 22, 1)


@dataclass(frozen=True)
class Photo:
    picture: np.ndarray
    view: Viewpoint
    bulge: float
    hidden: np.ndarray  # a mask, before the lens bends the picture

    def pixels(self, points: np.ndarray, height: float) -> np.ndarray:
        """Where places on the table appear in the picture."""
        straight = bent = project(self.view.plane(height), points)
        for _ in range(4 if self.bulge else 0):
            bent = bent + np.clip(straight - exposure.barrel(bent, self.view.size, self.bulge), -30, 30)
        return bent


def aim(rng: Random, corners: np.ndarray, size: tuple[int, int], fill: float, conditions: Conditions) -> Viewpoint:
    """A view in which `corners` take up `fill` of the frame, somewhere inside it."""
    x, y = corners.mean(axis=0)
    span = float(np.ptp(corners, axis=0).max())
    view = Viewpoint(
        size,
        (x, y),
        scale=1,
        distance=max(span / max(fill, 0.3) * rng.uniform(1.1, 2.4), rng.uniform(90, 300)),
        tilt=math.radians(conditions.tilt * math.sqrt(rng.random())),
        bearing=rng.uniform(0, math.tau),
        roll=math.radians(rng.uniform(-conditions.roll, conditions.roll)),
    )
    reach = np.abs(project(view.plane(0), corners) - np.array(size) / 2).max(axis=0)
    view = replace(view, scale=fill * float((np.array(size) / 2 / reach).min()))
    spare = (np.array(size) / 2 / view.scale - reach).min() * 0.55
    return replace(view, target=(x + rng.uniform(-spare, spare), y + rng.uniform(-spare, spare)))


def beside(rng: Random, layout: Layout, clearance: float) -> np.ndarray:
    """A random spot at least `clearance` mm outside the layout."""
    corners = layout.corners(layout.framing.clearance)
    half = np.ptp(corners, axis=0) / 2 + clearance * rng.uniform(1, 2)
    angle = rng.uniform(0, math.tau)
    heading = np.array([math.cos(angle), math.sin(angle)])
    return corners.mean(axis=0) + heading / np.abs(heading / half).max()


def litter(rng: Random, layout: Layout) -> list[Solid]:
    """A few pens and boxes round a layout."""
    size = rng.uniform(20, 45) * layout.framing.litter
    return [props.clutter(rng, beside(rng, layout, size * 1.4), size) for _ in range(rng.randrange(4))]


def photograph(
    rng: Random, solids: Sequence[Solid], view: Viewpoint, conditions: Conditions, blur: float, art: Art
) -> Photo:
    """`blur` is the widest blur, in pixels."""
    harsh = conditions.harsh
    renderer = Renderer(view, exposure.FLASH if conditions.nuisance == "flash" else exposure.random_lamp(rng))
    span = max(view.size) / view.scale * rng.uniform(0.8, 1.8)
    surface = surfaces.bold_cloth(rng) if conditions.nuisance == "cloth" else art.table(rng, busy=harsh > 0.5)
    table = renderer.table(surface, span, rng.uniform(0, math.tau), view.target)
    picture = renderer.draw(table, solids)
    bulge = rng.uniform(-0.03, 0.06) if rng.random() < 0.3 * harsh else 0
    if bulge:
        picture = exposure.distort(picture, bulge)
    picture = exposure.light(rng, picture, harsh)
    if conditions.nuisance in nuisances.ALL:
        picture = nuisances.ALL[conditions.nuisance](rng, picture)
    picture = exposure.sensor(rng, picture, harsh, blur)
    return Photo(picture, view, bulge, renderer.hidden(solids))
