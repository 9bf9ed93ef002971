"""How the photos for training are taken: the angles, the light and the nuisances."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np

from simulator import exposure, samples
from simulator.layout import Layout
from simulator.photos import Conditions
from simulator.samples import Edition, Sample

_COVERED_SHARE = 0.13  # of photos, with a hand over them
_CARE = [Conditions(15, 10, 0.15), Conditions(38, 25, 0.7), Conditions(40, 40, 1.05)]
_NUISANCE_SHARE = 0.42  # of photos
_NUISANCES = ["shadow"] * 5 + ["bands", "bands", "ripples", "ripples", "cloth", "cloth", "cloth", "glints", "flash"]


def conditions(rng: Random) -> Conditions:
    if rng.random() < _NUISANCE_SHARE:
        return replace(rng.choice(_CARE[:2]), nuisance=rng.choice(_NUISANCES))
    return rng.choice(_CARE)


def shoot(rng: Random, layout: Layout, edition: Edition, side: int, fill: float) -> tuple[Sample, np.ndarray]:
    """A square photo, and its picture as a JPEG would leave it."""
    sample = samples.shoot(rng, layout, edition, conditions(rng), (side, side), fill, rng.random() < _COVERED_SHARE)
    packed = np.frombuffer(exposure.jpeg(sample.photo.picture, rng.randint(65, 96)), np.uint8)
    return sample, np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
