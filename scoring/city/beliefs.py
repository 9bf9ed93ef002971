"""How likely each pair of goals is on each bonus tile, given the box and which tiles were seen flipped."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from scoring.city import bonus
from scoring.city.board import LINE_TILES, City
from scoring.city.pieces import LINE_GOALS

# A belief has a row for each tile and a column for each of `bonus.PAIRS`. Reshaped to this, its axes are the tile,
# whether "full" comes first or second, and the other goal.
SHAPE = (len(LINE_TILES), 2, len(LINE_GOALS))
# The chances below are judged, not fitted. None is zero, so that a mistake at the table rules nothing out for good.
_FORGOT_TO_FLIP = 0.1
_FLIPPED_WRONGLY = 0.01
_MISREAD = 1e-4  # of a known goal
_ODD_ONE_OUT = 0.03  # a tile that faces otherwise than the rest of its side
_DEALS = np.array(list(permutations(range(len(LINE_GOALS)))))  # every way to give the tiles their goals
_DEALT = (_DEALS[:, :, None] == np.arange(len(LINE_GOALS))).reshape(len(_DEALS), -1).astype(float)
_FULL_FIRST = (1 - _ODD_ONE_OUT, _ODD_ONE_OUT)
_FULL_SECOND = _FULL_FIRST[::-1]
# The north side's tiles have "full" first. Nobody has published which way the west side's face, so both are tried.
_FACINGS = np.array([[_FULL_FIRST] * 3 + [west] * 3 for west in (_FULL_FIRST, _FULL_SECOND)])


def _among(pairs: Sequence[bonus.Pair] | frozenset[bonus.Pair]) -> np.ndarray:
    return np.array([pair in pairs for pair in bonus.PAIRS])


def _allowed(city: City, tile: int) -> np.ndarray:
    """The pairs that the known goals, and a person's check, leave open. All of them, if they leave none."""
    allowed = _among(bonus.possible_goals(city, tile))
    unmet = allowed & ~_among(bonus.pairs_met(city, tile))
    if tile in city.unearned and unmet.any():
        return unmet
    return allowed if allowed.any() else ~allowed


def _fit_to_faces(boards: Sequence[City], tile: int) -> np.ndarray:
    """How well each pair explains a tile's faces. One slip shows in many sightings, so it is counted once."""
    fit = np.ones(len(bonus.PAIRS))
    for board in boards:
        face = board.bonus_flipped[tile]
        if face is not None and tile not in board.kept:
            as_expected = _among(bonus.pairs_met(board, tile)) == face
            fit = np.minimum(fit, np.where(as_expected, 1, _FLIPPED_WRONGLY if face else _FORGOT_TO_FLIP))
    return fit


def belief(city: City, seen: Sequence[City] = ()) -> np.ndarray:
    """Each tile's chance of each of `bonus.PAIRS`. `seen` is other sightings of this game's boards, with their faces."""
    allowed = np.array([_allowed(city, tile) for tile in LINE_TILES])
    fit = np.array([_fit_to_faces([city, *seen], tile) for tile in LINE_TILES]) * np.where(allowed, 1, _MISREAD)
    chances = np.zeros(SHAPE)
    for facing in _FACINGS:
        weights = fit.reshape(SHAPE) * facing[:, :, None]
        of_goal = weights.sum(axis=1)
        of_deal = of_goal[LINE_TILES, _DEALS].prod(axis=1)
        chances += weights * ((of_deal @ _DEALT).reshape(of_goal.shape) / of_goal)[:, None]
    chances = chances.reshape(allowed.shape) * allowed
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def supposing(chances: np.ndarray, tile: int, pair: int) -> np.ndarray:
    """Roughly what a belief becomes if a tile turns out to have `bonus.PAIRS[pair]`."""
    columns = np.arange(len(bonus.PAIRS))
    same_goal = columns % len(LINE_GOALS) == pair % len(LINE_GOALS)
    changed = chances * np.where(same_goal, _MISREAD, 1)
    changed[tile] = columns == pair
    return np.asarray(changed / changed.sum(axis=1, keepdims=True))
