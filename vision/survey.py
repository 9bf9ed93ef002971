"""Looks over the whole table for the Calibrate page: where things lie, and whether the view will do."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

import cv2
import numpy as np

from calibration.plan import Area, Plan
from scoring.errors import Phrase
from vision import areas, mat, photo, quality
from vision.errors import BadPhoto, Unreadable
from vision.reader import Reader
from vision.reading import Reading, Thing
from vision.subjects import subjects

MAT_SUBJECT = "shake"  # what is dropped on the printed mat
_OVERVIEW_PIXELS = 640
_DIM = 2.5 * quality.DARK  # still readable, but more light would help
_SOFT, _SOFT_PIXELS = 0.5, 1.4  # of the blur that a subject can bear; and with nothing on the table, in the overview
_WHITE = 248
_GLARE_SHARE = 0.02


@dataclass(frozen=True)
class Survey:
    """`found` has the names of the subjects seen, and "mat"."""

    plan: Plan
    found: list[str]
    advice: list[Phrase]


def _things(picture: np.ndarray, reader: Reader) -> list[Thing]:
    try:
        return reader.read_table(picture).things
    except (Unreadable, BadPhoto):
        return []


def _advice(picture: np.ndarray, readings: Sequence[Reading], sheet: mat.Mat | None) -> list[Phrase]:
    on_the_mat = subjects()[MAT_SUBJECT]
    small = sheet is not None and sheet.pixels_per_mm * on_the_mat.pitch_mm < on_the_mat.good_pitch
    blurs = []
    views = []
    for reading in readings:
        subject = subjects()[reading.subject]
        grid = np.indices(reading.shape[::-1], float).reshape(2, -1).T
        small |= reading.lattice.pitch(grid) < subject.good_pitch
        blurs.append(quality.relative_blur(picture, subject.name, reading.lattice, grid)[0] / subject.most_blur)
        views.append(areas.crop(picture, areas.enclosing(picture, reading.corners)))
    whole = photo.fitted(picture, _OVERVIEW_PIXELS)
    glare = max(float((cv2.inRange(view, (_WHITE,) * 3, (255,) * 3) > 0).mean()) for view in views or [whole])
    soft = min(blurs) > _SOFT if blurs else quality.blur(whole) > _SOFT_PIXELS
    pale_mat = sheet is not None and not sheet.colourful
    faults = [
        (quality.brightness(whole) < _DIM, Phrase("The picture is dark. Add light.")),
        (soft, Phrase("The picture is soft. Focus the lens on the table.")),
        (glare > _GLARE_SHARE, Phrase("There is glare. Move the lamp to one side.")),
        (small, Phrase("The pieces are small in the picture. Lower the camera.")),
        (pale_mat, Phrase("The mat's colours look alike. Use a whiter lamp, or print it in colour.")),
    ]
    return [advice for fault, advice in faults if fault]


def survey(picture: np.ndarray, reader: Reader) -> Survey:
    """A plan for the table as it lies."""
    sheet = mat.find(picture)
    readings = [thing.reading for thing in _things(picture, reader) if thing.reading]
    found: dict[str, tuple[Area, ...]] = defaultdict(tuple)
    for reading in readings:
        margin = subjects()[reading.subject].margin
        found[reading.subject] += (areas.around(picture, reading.lattice, reading.shape, margin),)
    if sheet:
        plan = Plan(sheet.north, found | {MAT_SUBJECT: (areas.enclosing(picture, sheet.drop),)}, sheet.gains)
    else:
        plan = Plan(mode([reading.north for reading in readings] or [Plan.north]), dict(found))
    return Survey(plan, ["mat", *found] if sheet else list(found), _advice(picture, readings, sheet))
