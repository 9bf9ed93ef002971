"""Labelled patches of drops and cities."""

from collections.abc import Iterator
from random import Random

import numpy as np

from simulator.art import Art
from simulator.city import deals
from simulator.city.edition import USUAL_COLOURS, CityEdition
from simulator.layout import Layout
from simulator.samples import Sample
from training import records, shots
from training.records import PhotoRecord
from vision.city import models
from vision.lattice import Lattice, points
from vision.models import HIDDEN, NOTHING

_USUAL_LETTERS = {name: letter for letter, name in USUAL_COLOURS.items()} | {"white": "R"}
_SHIFTED_SHARE = 0.07  # of grids that are cut one place off, as when the finder slips


def _nudged(rng: Random, lattice: Lattice) -> Lattice:
    """The lattice as an imperfect finder would give it."""
    corners = np.array([(0.0, 0), (4, 0), (4, 4), (0, 4)])
    return Lattice.fit(corners + records.jitter(rng, 4, 0.03), lattice.pixels(corners))


def _record(rng: Random, sample: Sample, edition: CityEdition, picture: np.ndarray) -> PhotoRecord:
    subject, side = sample.layout.subject, sample.layout.shape[0]
    places = models.places_and_rim(side)
    down, across = rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)]) if rng.random() < _SHIFTED_SHARE else (0, 0)
    true_places = [(row + down, column + across) for row, column in places]
    classes, looks = [], []
    for place in true_places:
        name = look = sample.layout.looks.get(place, NOTHING)
        if look in edition.colour_names:
            name = _USUAL_LETTERS.get(edition.colour_names[look], models.ODD)
        elif look not in (".", NOTHING, models.FLIPPED):
            name = models.BONUS
        if sum(records.unseen(sample, place)) > 0.5:
            name = look = HIDDEN
        classes.append(name)
        looks.append(look)
    model = models.SHAKE if subject == "shake" else models.CITY
    patches = model.patches(picture, _nudged(rng, records.true_lattice(sample)), points(true_places))
    rings = models.rings(places, side)
    turns = [records.turns(sample, place) for place in true_places]
    return {"patches": patches, "rings": rings, "classes": {"face": classes}, "looks": looks, "turns": turns}


def _drop(rng: Random, edition: CityEdition, whole: bool) -> Layout:
    """Unless it must be `whole`, it often has cubes missing."""
    cubes = list("".join(deals.random_drop(rng)))
    for n in rng.sample(range(9), 0 if whole else rng.choice([0] * 7 + [1, 1, 1, 2, 3])):
        cubes[n] = "."
    return edition.drop(rng, ["".join(cubes[n : n + 3]) for n in (0, 3, 6)], glare=True)


def shoot(
    subject: str, seed: int, art: Art, fair: bool = False
) -> Iterator[tuple[Sample, np.ndarray, dict[str, PhotoRecord]]]:
    """Endless photos of one edition: each as drawn, as a JPEG leaves it, and as a record for each network."""
    rng = Random(f"{subject} {seed}")
    plastic = rng.random() < (0.3 if subject == "shake" else 0.08)
    detailed = subject == "city" and not plastic and rng.random() < records.DETAILED_SHARE
    edition = CityEdition(seed, art, plastic, detailed)
    while True:
        if subject == "shake":
            sample, picture = shots.shoot(rng, _drop(rng, edition, fair), edition, 256, rng.uniform(0.16, 0.8), fair)
        else:
            sample, picture = shots.shoot(
                rng, edition.random_layout(rng, subject), edition, 416, rng.uniform(0.7, 0.98 if fair else 1.1), fair
            )
        yield (
            sample,
            picture,
            {"finder": records.finder_record(sample), subject: _record(rng, sample, edition, picture)},
        )
