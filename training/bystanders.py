"""Photos with no game in them, from which the networks learn to say so."""

from collections.abc import Iterator
from random import Random

import cv2
import numpy as np

from simulator import paint
from simulator import photos as camera
from simulator.art import Art
from simulator.city.edition import CityEdition
from simulator.layout import Framing, Layout
from simulator.samples import Sample
from simulator.scene import Solid, slab
from training import records, shots
from training.records import PhotoRecord
from vision.city import models
from vision.lattice import Lattice, points
from vision.models import NOTHING, Model
from vision.pier.models import NO_INSPECTOR, PIER


def _puzzle_page(rng: Random, art: Art) -> list[Solid]:
    """A printed grid with numbers in some of its squares."""
    cells, px = rng.choice([6, 8, 9, 9, 9, 12]), 44
    paper = paint.mix(paint.pick(rng, "cream"), paint.pick(rng, "any"), rng.uniform(0, 0.35))
    ink = paint.pick(rng, rng.choice(["black", "black", "red", "blue"]))
    page, typeface = paint.sheet((cells + 2) * px, (cells + 2) * px, paper), rng.randrange(10**6)
    numerals = [paint.inked(art.text(str(n), typeface), ink) for n in range(1, 10)]
    filled, tinted = rng.uniform(0.1, 0.7), rng.choice([0, 0, 0.15, 0.4])
    tint = paint.mix(paper, paint.pick(rng, "any"), 0.4)
    for row, column in np.ndindex(cells, cells):
        cell = page[(row + 1) * px :, (column + 1) * px :][:px, :px]
        if rng.random() < tinted:
            cell[:] = tint
        if rng.random() < filled:
            paint.stamp(cell, rng.choice(numerals), 0.5, 0.5, 0.55)
    for n in range(cells + 1):
        at, end, weight = (n + 1) * px, (cells + 1) * px, 3 if n % 3 == 0 else 1
        cv2.line(page, (px, at), (end, at), ink, weight)
        cv2.line(page, (at, px), (at, end), ink, weight)
    return [slab(page, (0, 0), (200, 200), 0.2, layer=0)]


def _number_tiles(rng: Random, art: Art) -> list[Solid]:
    """Ivory tiles of some other game, scattered or in rows."""
    ivory, typeface, tidy = paint.pick(rng, "cream"), rng.randrange(10**6), rng.random() < 0.3
    size, solids = rng.uniform(12, 30), []
    for n in range(rng.randint(3, 40)):
        face = paint.sheet(40, 56, ivory)
        ink = paint.pick(rng, rng.choice(["red", "blue", "black", "orange"]))
        paint.stamp(face, paint.inked(art.text(str(rng.randint(1, 13)), typeface), ink), 0.5, 0.35, 0.5)
        spot = rng.uniform(-90, 90), rng.uniform(-90, 90)
        centre = ((n % 7 - 3) * size * 1.03, (n // 7 - 1) * size * 2.2) if tidy else spot
        solids.append(slab(face, centre, (size, size * 1.4), 3, 0 if tidy else rng.uniform(0, 7), 2))
    return solids


def _nothing_there(rng: Random, sample: Sample, model: Model, side: int) -> PhotoRecord:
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
        "looks": labels["face"],
        "turns": [0] * len(places),
    }


def photos(subject: str, seed: int, art: Art) -> Iterator[dict[str, PhotoRecord]]:
    """A puzzle page, another game's tiles, spilt cubes, heaps of spare tiles, or only a table."""
    rng = Random(f"{subject} {seed}")
    layout = Layout("shake", (3, 3), (-60, -60), (60, 60), 8, Framing((0.6, 1.1), 0, litter=0.7))
    solids, strays, choice = camera.litter(rng, layout), [], rng.random()
    edition = CityEdition(seed, art, detailed=True)
    if choice < 0.25:
        solids += _puzzle_page(rng, art)
    elif choice < 0.45:
        solids += _number_tiles(rng, art)
    elif choice < 0.6:
        layout = Layout("shake", (7, 7), (-27, -27), (9, 9), 8, layout.framing)
        strays = rng.sample([np.array(p) * 15.0 - 22 + records.jitter(rng, 1, 2)[0] for p in np.ndindex(4, 4)], 9)
        solids = [edition.cube(rng, rng.choice("HSFPR"), spot, rng.uniform(0, 7)) for spot in strays]
    elif choice < 0.75:
        for letter, heap in zip("HSF", records.jitter(rng, 3, 45), strict=True):
            solids += [edition.tile(rng, letter, heap + off, rng.uniform(0, 7)) for off in records.jitter(rng, 8, 13)]
    conditions = shots.conditions(rng, "none") if choice < 0.75 else camera.ROUGH
    view = camera.aim(rng, layout.corners(), (records.FINDER_FRAME,) * 2, rng.uniform(*layout.framing.fill), conditions)
    sample = Sample(camera.photograph(rng, solids, view, conditions, 1.2, art), layout, strays)
    found = {"finder": records.finder_record(sample)}
    yield found
    if not strays and seed % 6 == 0:
        for _ in range(2):
            grids = (models.SHAKE, 3), (models.CITY, 6), (PIER, 3)
            yield {model.name: _nothing_there(rng, sample, model, side) for model, side in grids}
