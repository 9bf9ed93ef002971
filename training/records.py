"""What is kept of a drawn photo for training, whichever game it shows."""

from random import Random
from typing import Any

import cv2
import numpy as np

from simulator import exposure
from simulator.samples import Sample
from simulator.scene import project
from vision.lattice import Lattice, Place

# For a network that names pieces, a record holds one photo's `patches` and `rings`, and for each head
# the `classes` that it must say. Its `looks` are finer groups, whose patches must match in two photos of an edition
# once each is given its `turns`, which are anticlockwise quarters.
PhotoRecord = dict[str, Any]
FINDER_FRAME = 384
DETAILED_SHARE = 0.68  # of editions; the rest have small pictures on flat colours
_PAWN_LAYER = 2
_PROBES = np.array([(x, y) for x in (-0.3, 0, 0.3) for y in (-0.3, 0, 0.3)])


def unseen(sample: Sample, place: Place) -> tuple[float, float]:
    """The shares of a place that are hidden, and out of the frame."""
    spots = sample.layout.node(*place) + _PROBES * sample.layout.pitch
    x, y = project(sample.photo.view.plane(sample.layout.height), spots).T.astype(int)
    height, width = sample.photo.hidden.shape
    inside = (x >= 0) & (y >= 0) & (x < width) & (y < height)
    return int(np.count_nonzero(sample.photo.hidden[y[inside], x[inside]])) / 9, 1 - float(inside.mean())


def turns(sample: Sample, place: Place) -> int:
    """The anticlockwise quarter turns that stand upright whatever is printed at a place."""
    spot = sample.layout.node(*place).tolist()
    printed = [solid for solid in sample.layout.solids if solid.frame is not None and solid.layer < _PAWN_LAYER]
    under = [solid for solid in printed if cv2.pointPolygonTest(solid.outline.astype(np.float32), spot, False) > 0]
    frame = max(under, key=lambda solid: (solid.layer, solid.top)).frame if under else None
    if frame is None:
        return 0
    east, south = frame[1] - frame[0]
    return round(np.arctan2(south, east) / (np.pi / 2)) % 4


def true_lattice(sample: Sample) -> Lattice:
    places = list(np.ndindex(*(max(n, 2) for n in sample.layout.shape)))
    nodes = np.array([sample.layout.node(*place) for place in places])
    return Lattice.fit(np.array(places, float)[:, ::-1], sample.photo.pixels(nodes, sample.layout.height))


def jitter(rng: Random, count: int, spread: float) -> np.ndarray:
    return np.array([(rng.gauss(0, spread), rng.gauss(0, spread)) for _ in range(count)])


def finder_record(sample: Sample) -> PhotoRecord:
    """Each piece is x, y, its two steps, whether it shows, and whether it lies square to the grid."""
    layout, pieces = sample.layout, []
    steps = np.array([(0, 0), (0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5)]) * layout.pitch
    marks = [(centre, sum(unseen(sample, place)) < 0.5, 1) for place, centre in layout.centres.items()]
    for centre, shows, square in marks + [(centre, True, 0) for centre in sample.strays]:
        middle, east, west, south, north = sample.photo.pixels(centre + steps, layout.height)
        pieces.append([*middle, *(east - west), *(south - north), shows, square])
    picture = sample.photo.picture
    shrink = min(1, FINDER_FRAME / len(picture))
    marked = np.array(pieces, np.float32).reshape(-1, 8)
    marked[:, :2] = (marked[:, :2] + 0.5) * shrink - 0.5
    marked[:, 2:6] *= shrink
    small = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    return {"jpeg": exposure.jpeg(small, 92), "pieces": marked, "subject": layout.subject}
