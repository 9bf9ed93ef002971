"""The bonus tiles round a city: where they show north to be, which are flipped, and the goals of the rest."""

import itertools

import numpy as np

from scoring.city.pieces import LINE_GOALS
from vision.city import models
from vision.city.examples import Examples
from vision.city.squares import Square
from vision.models import HIDDEN

CLEAR_NORTH, POSSIBLE_NORTH = 0.6, 0.35  # the mean chance of a bonus tile along two sides
SURE_FACE = 0.85  # the chance that each half of a tile must give to one face, for that to be reported
SAME_GOAL = 0.78  # the least cosine between two sights of one goal
LEAD = 0.1  # by which the best way to deal the tiles must beat any that differs at this tile
_DEALS = np.array(list(itertools.permutations(range(len(LINE_GOALS)))))
_BESIDE_LINES = [*((-1, n) for n in range(6)), *((n, -1) for n in range(6))]
HALVES = [models.places_and_rim(6).index(place) for place in _BESIDE_LINES]  # patches beside each column, then each row


def north_evidence(square: Square) -> np.ndarray:
    """For each further quarter turn, how much the north and west sides, and no others, then have bonus tiles."""
    tile = square.seen.chance("face", models.BONUS, models.FLIPPED)[36:].reshape(6, 4)
    unseen = square.seen.chance("face", HIDDEN)[36:].reshape(6, 4)
    north = tile.sum(axis=0) / np.maximum(6 - unseen.sum(axis=0), 2)
    west, south, east = (np.roll(north, turns) for turns in (1, 2, 3))
    return np.asarray(np.minimum(north, west) - np.maximum(south, east) / 2)


def flipped(square: Square) -> tuple[bool | None, ...]:
    """For each of the six tiles, whether it is turned over, or None if unsure. Empty if no tiles are seen."""
    up, over = (square.seen.chance("face", name)[HALVES].reshape(6, 2) for name in (models.BONUS, models.FLIPPED))
    if (up + over).mean() < POSSIBLE_NORTH or square.other_north:
        return ()
    faces = zip(up.min(axis=1) > SURE_FACE, over.min(axis=1) > SURE_FACE, strict=True)
    return tuple(bool(is_over) if is_up or is_over else None for is_up, is_over in faces)


def goals(square: Square, faces: tuple[bool | None, ...], taught: Examples) -> tuple[str | None, ...]:
    """The goals beside the columns and then the rows, by their likeness to taught ones; None where unsure.

    Every tile has one `full` and one other goal, and no other goal is on two tiles.
    """
    embeddings, tiles = square.seen.embeddings["face"][HALVES], np.arange(len(LINE_GOALS))
    full = taught.resemblance(embeddings, "full").reshape(-1, 2)
    other = full.argmin(axis=1)
    alike = np.column_stack([taught.resemblance(embeddings[2 * tiles + other], goal) for goal in LINE_GOALS])
    face_up = np.array([face is False for face in faces])
    shows = face_up & (full.max(axis=1) > SAME_GOAL) & (np.ptp(full, axis=1) > LEAD)
    totals = (alike * shows[:, None])[tiles, _DEALS].sum(axis=1)
    found: list[str | None] = []
    for tile, goal in enumerate(_DEALS[totals.argmax()]):
        lead = totals.max() - totals[_DEALS[:, tile] != goal].max()
        pair = ["full", LINE_GOALS[goal]] if other[tile] else [LINE_GOALS[goal], "full"]
        found += pair if shows[tile] and alike[tile, goal] > SAME_GOAL and lead > LEAD else [None, None]
    return tuple(found)
