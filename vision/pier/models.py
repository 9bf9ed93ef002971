"""The networks that name cards and read their numbers, and the patches that they are shown."""

import numpy as np

from scoring.pier.cards import FACE_DOWN, Card
from vision.lattice import Lattice, cut
from vision.models import HIDDEN, NOTHING, Model
from vision.opinion import Opinion

NO_INSPECTOR, INSPECTOR = "", "inspector"
MIRRORED = "mirrored"
GLANCE_RING = 1  # in place of a ring, this tells the card network that its patches are half the usual size
MIRRORED_SHARE = 0.1  # of the numbers that the network was trained on
DIGIT_MARGIN = 1.7  # a digit patch's side, in digit heights
_STANDARD_CONTRAST, _LEAST_CONTRAST = 56, 4  # of 255; the second keeps bare paper's grain from being blown up

PIER = Model(
    "pier",
    64,
    1.15,
    {"face": ("R", "B", "X", "R-", "X-", "M", "#", NOTHING, HIDDEN), "inspector": (NO_INSPECTOR, INSPECTOR)},
    twins=0.6,
    zooms=(0.89, 1, 1.12),  # a card's size in its patch depends on the gaps between the cards
    outputs=("features", "texture", "spots"),
)
DIGIT = Model(
    "digit",
    32,
    DIGIT_MARGIN,
    {"number": (*"012345678", NOTHING), "mirrored": ("", MIRRORED)},
    twins=0.75,
    zooms=(1, 1, 1),
    shift=0.05,
    asides=("mirrored",),
)


def face_of(card: Card) -> str:
    """The card network's class for a card: the card without its number, or MOMO without a colour."""
    return "M" if card[0] == "M" else card.rstrip("012345678")


def face_up(faces: Opinion, least: float = 0.5) -> np.ndarray:
    """For each patch, whether its chance of showing a card's face is over `least`."""
    return faces.chance("face", NOTHING, HIDDEN, FACE_DOWN) < 1 - least


def stretched(patches: np.ndarray) -> np.ndarray:
    """Each patch with its middle at a standard brightness and contrast, so that faint numbers read like bold ones."""
    margin = patches.shape[1] // 5
    middles = patches[:, margin:-margin, margin:-margin].astype(np.float32)
    mean = middles.mean(axis=(1, 2), keepdims=True)
    contrast = (middles - mean).std(axis=(1, 2, 3), keepdims=True)
    gain = _STANDARD_CONTRAST / (contrast + _LEAST_CONTRAST)
    return np.asarray(np.clip((patches - mean) * gain + 128, 0, 255), np.uint8)


def digit_patches(
    picture: np.ndarray, lattice: Lattice, centres: np.ndarray, heights: np.ndarray, pixels: int = DIGIT.pixels
) -> np.ndarray:
    """Square patches round digits that are `heights` places tall, even on oblong cards."""
    steps = np.linalg.norm(lattice.axes(centres), axis=2)
    squared = np.sqrt(steps.prod(axis=1, keepdims=True)) / steps
    return cut(picture, lattice, centres, squared * heights[:, None] * DIGIT_MARGIN, (pixels, pixels))
