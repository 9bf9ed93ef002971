"""Weighs a network's opinion of cubes or tiles against the taught examples.

Examples speak for a patch only as far as it resembles some of them. So a lesson that lacks some pieces,
or some of a building's pictures, leaves those as they were.
"""

import numpy as np

from vision import networks
from vision.city import colours, models
from vision.city.examples import NOT_PIECES, TWINS, Examples
from vision.networks import Seen

_NETWORK_FLOOR = 1e-4
# Tiles. These were fitted on drawn editions, with full and with sparse lessons, and then softened to mark more.
_STRANGE, _FAMILIAR = 0.3, 0.95  # a tile's best likeness: from examples that say nothing, to examples that decide
_NETWORK_WEIGHTS = 1.15, 0.25  # at those two ends
_TILE_SHARPNESS, _UNTAUGHT_LIKENESS = 24, 0.6
# Cubes, and pieces in unusual colours.
_LIKENESS_WEIGHT, _NETWORK_WEIGHT_BY_TWINS, _CUBE_COLOUR_WEIGHT = 0.6, 0.55, 0.7
_UNUSUAL_NETWORK_WEIGHT, _UNUSUAL_COLOUR_WEIGHT = 0.4, 1.4
_BLACK_AND_GREY = "FR"
# A copy goes from usual to unusual between these shares of its examples: misnamed, beyond a slip or two; of odd colours.
_MISNAMED_SHARES, _SLIPS, _ODD_SHARES = (0.12, 0.28), 1.5, (0.02, 0.1)
_PRIOR_EXAMPLES = 0.7  # how many examples the expected meaning of a look is worth


def judge(seen: Seen, taught: Examples) -> dict[str, np.ndarray]:
    """For each class, the chance of it at each place inside the grid.

    Lessons say which piece it is, never whether there is one.
    """
    classes, chances = np.array(seen.model.heads["face"]), seen.chances["face"][seen.rings > 0]
    if len(taught.labels):
        unusual = _unusual(classes, taught)
        chances = chances + unusual * (chances @ _meanings(classes, taught) - chances)
        pieces = ~np.isin(classes, NOT_PIECES)
        share, names = chances[:, pieces].sum(axis=1, keepdims=True), list(classes[pieces])
        expected = np.log(chances[:, pieces] / (share + 1e-9) + _NETWORK_FLOOR)
        by_face = 1 - unusual if seen.model is models.CITY else 0
        scores = np.zeros_like(expected)
        if by_face > 0:
            scores += by_face * _by_face(seen, taught, expected, names)
        if by_face < 1:
            scores += (1 - by_face) * _by_colour(seen, taught, expected, names, unusual)
        judged = networks.softmax(scores)
        if seen.model is models.SHAKE:
            _allow_for_glare(judged, networks.softmax(expected), names, taught)
        chances[:, pieces] = judged * share
    return dict(zip(seen.model.heads["face"], chances.T, strict=True))


def _unusual(classes: np.ndarray, taught: Examples) -> float:
    """From 0, for a copy in the rulebook's colours, to 1."""
    guesses = classes[taught.chances.argmax(axis=1)]
    misnamed = ((guesses != taught.labels).sum() - _SLIPS) / len(guesses)
    odd = (guesses == models.ODD).mean()
    return float(max(np.interp(misnamed, _MISNAMED_SHARES, (0, 1)), np.interp(odd, _ODD_SHARES, (0, 1))))


def _allow_for_glare(judged: np.ndarray, expected: np.ndarray, names: list[str], taught: Examples) -> None:
    """Glare makes a black cube the very image of a taught grey one, so the network shares out those two.

    Lessons have a say only as far as they show that it confuses this copy's black and grey.
    """
    pair = [names.index(letter) for letter in _BLACK_AND_GREY]
    mistakes = sum((1 - taught.chances[taught.labels == names[n], n]).sum() for n in pair)
    as_expected = expected[:, pair] / expected[:, pair].sum(axis=1, keepdims=True)
    either = judged[:, pair].sum(axis=1, keepdims=True)
    judged[:, pair] += max(0, 1 - mistakes) * (as_expected * either - judged[:, pair])


def _meanings(classes: np.ndarray, taught: Examples) -> np.ndarray:
    """For each of the network's classes, the chance that it means each class in this copy."""
    met = taught.chances.T @ (taught.labels[:, None] == classes) * ~np.isin(classes, NOT_PIECES)[:, None]
    met += np.eye(len(classes)) * _PRIOR_EXAMPLES
    return np.asarray(met / met.sum(axis=1, keepdims=True))


def _by_face(seen: Seen, taught: Examples, expected: np.ndarray, names: list[str]) -> np.ndarray:
    likeness = taught.likeness_of_tiles(seen)
    best = np.max(list(likeness.values()), axis=0)[:, None]
    alike = np.column_stack([likeness.get(name, np.full(len(best), _UNTAUGHT_LIKENESS)) for name in names])
    familiar = np.interp(best, (_STRANGE, _FAMILIAR), (0, 1))
    return np.asarray(np.interp(familiar, (0, 1), _NETWORK_WEIGHTS) * expected + _TILE_SHARPNESS * familiar * alike)


def _by_colour(seen: Seen, taught: Examples, expected: np.ndarray, names: list[str], unusual: float) -> np.ndarray:
    inside = seen.rings > 0
    alike = np.column_stack([taught.resemblance(seen.embeddings["face"][inside], name) for name in names])
    weight = np.interp(alike.max(axis=1, keepdims=True), (models.STRANGER, TWINS), (1, _NETWORK_WEIGHT_BY_TWINS))
    weight += unusual * (_UNUSUAL_NETWORK_WEIGHT - weight)
    # Only in an unusual copy does unlikeness count against a class, as the network cannot vouch for it there.
    likeness = _LIKENESS_WEIGHT * models.SHARPNESS * np.maximum(alike, models.STRANGER * (1 - unusual / 2))
    colour = colours.evidence(
        colours.of_patches(seen.model, seen.patches[inside]), taught.colours, taught.labels, names
    )
    return np.asarray(
        weight * expected + likeness + max(_CUBE_COLOUR_WEIGHT, unusual * _UNUSUAL_COLOUR_WEIGHT) * colour
    )
