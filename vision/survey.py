"""Looks over the whole table: where the boards, the drop and the pier lie, and whether the view will do."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.plan import WHOLE, Area, Plan
from scoring.city.pieces import MAX_PLAYERS
from scoring.errors import Phrase, TablescoreError
from vision import areas, finder, locate, mat, photo, quality
from vision.reader import Reader
from vision.reading import Reading

GOOD_PITCH = {"shake": 15, "city": 32, "pier": 60}  # pixels between neighbours
_CUBE_PITCH_MM = 8.6
_GLARE_SHARE = 0.02
_SEARCH_SIZE = 704


@dataclass(frozen=True)
class Survey:
    plan: Plan
    found: list[str]  # of "mat", "city", "shake" and "pier"
    advice: list[Phrase]


def boards(picture: np.ndarray) -> list[Area]:
    """Clockwise round the table, from the top left of the picture."""
    found = []
    for grid in finder.lattices(finder.find(picture, "city", _SEARCH_SIZE), reach=1):
        # Boards that lie close and square to each other can share one lattice.
        taken: list[tuple[int, int]] = []
        for heat, (top, left) in locate.windows(grid, 6):
            if heat > locate.LEAST_HEAT["city"] and all(max(abs(top - r), abs(left - c)) >= 6 for r, c in taken):
                taken.append((top, left))
                found.append(areas.around(picture, "city", grid.lattice.moved(left, top), (6, 6)))
    middle = np.mean([areas.centre(area) for area in found], axis=0) if found else 0

    def bearing(area: Area) -> float:
        east, south = areas.centre(area) - middle
        return float(np.arctan2(south, east) + 1.125 * np.pi) % (2 * np.pi)

    return sorted(found[:MAX_PLAYERS], key=bearing)


def _advice(picture: np.ndarray, seen: Iterable[tuple[np.ndarray, Reading]], sheet: mat.Mat | None) -> list[Phrase]:
    small = sheet is not None and sheet.pixels_per_mm * _CUBE_PITCH_MM < GOOD_PITCH["shake"]
    blurs, views = [], []
    for part, reading in seen:
        grid = np.indices(reading.shape[::-1], float).reshape(2, -1).T
        small |= reading.lattice.pitch(grid) < GOOD_PITCH[reading.subject]
        blurs.append(
            quality.relative_blur(part, reading.subject, reading.lattice, grid)[0] / quality.MOST_BLUR[reading.subject]
        )
        views.append(areas.crop(part, areas.enclosing(part, reading.corners)))
    whole = photo.fitted(picture, 640)
    glare = max(float((cv2.inRange(view, (248,) * 3, (255,) * 3) > 0).mean()) for view in views or [whole])
    faults = [
        (quality.brightness(whole) < 2.5 * quality.DARK, Phrase("The picture is dark. Add light.")),
        (
            min(blurs) > 0.5 if blurs else quality.blur(whole) > 1.4,
            Phrase("The picture is soft. Focus the lens on the table."),
        ),
        (glare > _GLARE_SHARE, Phrase("There is glare. Move the lamp to one side.")),
        (small, Phrase("The pieces are small in the picture. Lower the camera.")),
        (
            sheet is not None and not sheet.colourful,
            Phrase("The mat's colours look alike. Use a whiter lamp, or print it in colour."),
        ),
    ]
    return [advice for fault, advice in faults if fault]


def survey(picture: np.ndarray, reader: Reader) -> Survey:
    """A plan for the table as it lies. Whatever is not found is looked for in the whole picture."""
    sheet, places = mat.find(picture), boards(picture)
    bare = areas.without(picture, places)
    marked = areas.enclosing(picture, sheet.drop) if sheet else None
    seen, found = [], {}
    for kind, source, area in [
        *(("city", picture, place) for place in places),
        ("shake", bare, marked or WHOLE),
        ("pier", bare, WHOLE),
    ]:
        with suppress(TablescoreError):
            reading = reader.read(part := areas.crop(source, area), kind)
            seen.append((part, reading))
            found[kind] = areas.around(picture, kind, reading.lattice, reading.shape, area)
    norths = Counter(reading.north for _, reading in seen if reading.subject == "city")
    north = sheet.north if sheet else max(norths, key=norths.__getitem__, default="top")
    plan = Plan(
        north,
        marked or found.get("shake", WHOLE),
        tuple(places),
        found.get("pier", WHOLE),
        sheet.gains if sheet else (1, 1, 1),
    )
    return Survey(plan, ["mat"] * bool(sheet) + list(found), _advice(picture, seen, sheet))
