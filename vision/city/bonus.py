"""The bonus tiles round a city: where they show north to be, which are flipped, and the goals of the rest."""

import itertools
from collections.abc import Sequence

import numpy as np

from scoring.city.pieces import GOALS, LINE_GOALS
from vision import networks
from vision.city import models
from vision.city.squares import Square
from vision.city.subjects import BOARD
from vision.knowledge import Known
from vision.learner import Comparison, Query
from vision.models import HIDDEN
from vision.ridge import Fits

CLEAR_NORTH = 0.6  # the mean chance of a bonus tile along two sides
POSSIBLE_NORTH = 0.35
SURE_FACE = 0.85  # the chance that each half of a tile must give to one face, for that to be reported
SURE_GOAL = 0.98  # and the chance of a tile's goals, given that no two tiles are alike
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


def labels(square: Square, goals: Sequence[str | None]) -> list[str]:
    """Each patch's goal, for those that show a bonus tile face up."""
    face_up = square.seen.chance("face", models.BONUS) > 0.5
    stated = dict(zip(HALVES, goals, strict=True))
    return [(stated.get(n) or HIDDEN) if up else HIDDEN for n, up in enumerate(face_up)]


def query(square: Square, fits: Fits) -> Query:
    """The goal on each half of each tile. The network knows nothing of goals."""
    clues = Comparison(BOARD, square.seen.only(HALVES), fits).clues("goal", GOALS)
    return Query("goal", "goal", np.array(HALVES), GOALS, np.full(clues.shape[:2], 1 / len(GOALS)), [clues])


def goals(square: Square, faces: tuple[bool | None, ...], known: Known) -> tuple[str | None, ...]:
    """The goals beside the columns and then the rows; None where unsure.

    Every tile has one `full` and one other goal, and no other goal is on two tiles.
    """
    chances = query(square, known.fits).answer()
    for n, label in known.recalled(square.seen.patches[HALVES]).items():
        chances[n] = np.array(GOALS) == label
    first, second = chances[::2], chances[1::2]
    face_up = np.array([face is False for face in faces])
    # For each tile and each goal: how well it fits on the second half, and on the first.
    fits = np.stack([first[:, :1] * second[:, 1:], first[:, 1:] * second[:, :1]], axis=2) + 1e-9
    fits[~face_up] = 1
    deals = networks.softmax(np.log(fits.sum(axis=2))[np.arange(len(LINE_GOALS)), _DEALS].sum(axis=1))
    found: list[str | None] = []
    for tile, goal in enumerate(_DEALS[deals.argmax()]):
        halves = fits[tile, goal] / fits[tile, goal].sum()
        pair = [LINE_GOALS[goal], "full"] if halves.argmax() else ["full", LINE_GOALS[goal]]
        found += pair if deals[_DEALS[:, tile] == goal].sum() * halves.max() > SURE_GOAL else [None, None]
    return tuple(found)
