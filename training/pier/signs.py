"""Close-ups of numbers, and of signs that look like them, in far more typefaces than whole scenes could show."""

from random import Random

import cv2
import numpy as np

from simulator import exposure, paint
from simulator.art import Art
from simulator.pier.detailed_cards import DetailedCards
from training.pier.scenes import STORED_DIGIT_PIXELS
from training.records import PhotoRecord
from vision.models import NOTHING
from vision.photo import decode_own
from vision.pier.models import DIGIT, DIGIT_MARGIN

_SIGNS = "SSS$$$&&&&??!%X~/@+=#£€¢§¥¶ß×÷±«»<>ABCDEFGHJKLMNPQRTUVWYZaefkmnrstwxyz"
_SIGNS_ON_A_SHEET = 5
_FACE_PIXELS = 160


def _close_up(rng: Random, face: np.ndarray, x: float, y: float, height: float) -> np.ndarray:
    """Beyond the card's edge lies the table, or another card."""
    side = round(height * _FACE_PIXELS * DIGIT_MARGIN * STORED_DIGIT_PIXELS / DIGIT.pixels)
    shift = np.array([(1, 0, side / 2 - x * _FACE_PIXELS), (0, 1, side / 2 - y * _FACE_PIXELS)])
    border = rng.choice([cv2.BORDER_WRAP, cv2.BORDER_CONSTANT])
    part = cv2.warpAffine(face, shift, (side, side), borderMode=border, borderValue=paint.pick(rng, "any"))
    return cv2.resize(part, (STORED_DIGIT_PIXELS,) * 2, interpolation=cv2.INTER_AREA)


def _photographed(rng: Random, strip: np.ndarray) -> np.ndarray:
    harsh, shrink = rng.choice([0.1, 0.5, 1]), rng.uniform(0.55, 1.3)
    small = cv2.resize(strip, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    seen = exposure.sensor(rng, exposure.light(rng, small, harsh), harsh, 1.4 * shrink)
    return cv2.resize(decode_own(exposure.jpeg(seen, rng.randint(65, 96))), strip.shape[1::-1])


def photos(seed: int, art: Art) -> list[dict[str, PhotoRecord]]:
    """Two photos of one edition's numbers and of a few signs, for the network that reads numbers."""
    rng = Random(f"signs {seed}")
    cards = DetailedCards(rng, seed, art, (1, 1), (_FACE_PIXELS,) * 2, printed=rng.random() < 0.5)
    looks = [*"012345678", *rng.sample(_SIGNS, _SIGNS_ON_A_SHEET)]
    found = []
    for vendor in ("R1", "B2"):
        strip = np.vstack([_close_up(rng, face, *cards.numbers[0]) for face in cards.with_signs(vendor, looks)])
        record = {
            "patches": np.array(np.split(_photographed(rng, strip), len(looks))),
            "rings": np.zeros(len(looks), int),
            "classes": {"number": [look if look.isdigit() else NOTHING for look in looks]},
            "looks": looks,
            "turns": [0] * len(looks),
        }
        found.append({"digit": record})
    return found
