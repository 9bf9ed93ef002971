"""How the photos for training are taken: the angles, the light and the nuisances."""

from dataclasses import replace
from random import Random

import numpy as np

from simulator import exposure, samples
from simulator.layout import Layout
from simulator.photos import Conditions
from simulator.samples import Edition, Sample
from vision.photo import decode_own

_COVERED_SHARE = 0.13  # of photos, with a hand over them
_MILD_SHARE, _MILDNESS = 0.5, 0.55  # of fair photos; and what is left of their harshness
_CARE = [Conditions(15, 10, 0.15), Conditions(38, 25, 0.7), Conditions(40, 40, 1.05)]
_NUISANCE_SHARES = {"shake": 0.55, "city": 0.5, "pier": 0.42, "none": 0.42}  # of photos
# Cubes and tiles are told by their colour, which the light changes. Cards are confused with a cloth.
_OF_LIGHT = ["shadow"] * 7 + ["bands", "ripples"] * 3 + ["cloth", "glints", "flash"]
_OF_ALL_SORTS = ["shadow"] * 5 + ["bands", "ripples", "cloth"] * 3 + ["glints", "flash"] * 2


def conditions(rng: Random, subject: str) -> Conditions:
    if rng.random() < _NUISANCE_SHARES[subject]:
        nuisances = _OF_LIGHT if subject in ("shake", "city") else _OF_ALL_SORTS
        return replace(rng.choice(_CARE[:2]), nuisance=rng.choice(nuisances))
    return rng.choice(_CARE)


def shoot(
    rng: Random, layout: Layout, edition: Edition, side: int, fill: float, fair: bool
) -> tuple[Sample, np.ndarray]:
    """A square photo, and its picture as a JPEG would leave it. A `fair` one has no hand over it, and often milder light."""
    taken = conditions(rng, layout.subject)
    covered = rng.random() < _COVERED_SHARE and not fair
    taken = replace(taken, harsh=taken.harsh * _MILDNESS) if fair and rng.random() < _MILD_SHARE else taken
    sample = samples.shoot(rng, layout, edition, taken, (side, side), fill, covered)
    return sample, decode_own(exposure.jpeg(sample.photo.picture, rng.randint(65, 96)))
