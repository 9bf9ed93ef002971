"""A whole table of Shake That City in one photo: up to four boards, with the drop between them."""

from collections.abc import Sequence
from random import Random

import numpy as np

from simulator import photos
from simulator.city.edition import CELL, CUBE, CityEdition
from simulator.photos import Conditions, Photo

_SEATS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])  # clockwise from the top left
_FROM_THE_MIDDLE = (5.9 * CELL, 6.4 * CELL)  # to a board's centre, east or west and north or south


def photograph(
    rng: Random,
    edition: CityEdition,
    boards: Sequence[Sequence[str]],
    bonus: Sequence[Sequence[Sequence[str] | None]],
    drop: Sequence[str] | None,
    conditions: Conditions,
    size: tuple[int, int],
) -> Photo:
    """`bonus` has each board's tiles, as `CityEdition.city` takes them."""
    layouts = []
    for seat, rows, tiles in zip(_SEATS, boards, bonus, strict=False):
        x, y = seat * rng.uniform(*_FROM_THE_MIDDLE) - 2.5 * CELL
        layouts.append(edition.city(rng, rows, tiles, origin=(x, y)))
    if drop:
        layouts.append(edition.drop(rng, drop, origin=(-CUBE, -CUBE), glare=conditions.harsh > 0.5))
    corners = np.vstack([layout.corners(layout.framing.clearance + 0.3) for layout in layouts])
    low, high = corners.min(axis=0), corners.max(axis=0)
    view = photos.aim(rng, np.array([low, (high[0], low[1]), high, (low[0], high[1])]), size, 0.95, conditions)
    solids = [solid for layout in layouts for solid in layout.solids]
    return photos.photograph(rng, solids, view, conditions, 0.5 + conditions.harsh, edition.art)
