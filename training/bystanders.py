"""Photos with no game in them, from which the networks learn to say so."""

from collections.abc import Iterator
from random import Random

import numpy as np

from simulator import photos as camera
from simulator import props
from simulator.art import Art
from simulator.city.edition import CityEdition
from simulator.layout import Framing, Layout
from simulator.samples import Sample
from training import records
from training.records import Record
from vision.city import models
from vision.lattice import Lattice, points
from vision.models import NOTHING, Model
from vision.pier.models import NO_INSPECTOR, PIER


def _nothing_there(rng: Random, sample: Sample, model: Model, side: int) -> Record:
    """Patches cut along a grid that is not there."""
    across = rng.uniform(6, 14)
    corners = np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)]) * across - (across - side) / 2
    lattice = Lattice.fit(corners, sample.photo.pixels(sample.layout.corners(0.17), 0))
    places = models.places_and_rim(side)
    labels = {"face": [NOTHING] * len(places), "inspector": [NO_INSPECTOR] * len(places)}
    return {
        "patches": model.patches(sample.photo.picture, lattice, points(places)),
        "rings": models.rings(places, side) * (model is not PIER),
        "classes": labels,
        "looks": labels,
    }


def photos(subject: str, seed: int, art: Art) -> Iterator[dict[str, Record]]:
    """A puzzle page, another game's tiles, spilt cubes, heaps of spare tiles, or only a table."""
    rng = Random(f"{subject} {seed}")
    layout = Layout("shake", (3, 3), (-60, -60), (60, 60), 8, Framing((0.6, 1.1), 0, litter=0.7))
    solids, strays, choice = camera.litter(rng, layout), [], rng.random()
    edition = CityEdition(seed, art, detailed=True)
    if choice < 0.25:
        solids += props.puzzle_page(rng, art)
    elif choice < 0.45:
        solids += props.number_tiles(rng, art)
    elif choice < 0.6:
        layout = Layout("shake", (7, 7), (-27, -27), (9, 9), 8, layout.framing)
        strays = rng.sample([np.array(p) * 15.0 - 22 + records.jitter(rng, 1, 2)[0] for p in np.ndindex(4, 4)], 9)
        solids = [edition.cube(rng, rng.choice("HSFPR"), spot, rng.uniform(0, 7)) for spot in strays]
    elif choice < 0.75:
        for letter, heap in zip("HSF", records.jitter(rng, 3, 45), strict=True):
            solids += [edition.tile(rng, letter, heap + off, rng.uniform(0, 7)) for off in records.jitter(rng, 8, 13)]
    conditions = records.conditions(rng) if choice < 0.75 else camera.ROUGH
    view = camera.aim(rng, layout.corners(), (records.FINDER_FRAME,) * 2, rng.uniform(*layout.framing.fill), conditions)
    sample = Sample(camera.photograph(rng, solids, view, conditions, 1.2, art), layout, strays)
    found = {"finder": records.finder_record(sample)}
    yield found
    if not strays and seed % 6 == 0:
        for _ in range(2):
            grids = (models.SHAKE, 3), (models.CITY, 6), (PIER, 3)
            yield {model.name: _nothing_there(rng, sample, model, side) for model, side in grids}
