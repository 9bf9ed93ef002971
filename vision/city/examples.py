"""What taught cubes and tiles add to a network's opinion.

An example speaks only for the patches that resemble it. So a lesson that lacks some pieces, or some of a
building's pictures, leaves those as they were.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from vision import networks
from vision.city import colours, models
from vision.knowledge import Labelled
from vision.models import HIDDEN, NOTHING, Model
from vision.networks import Seen

NEAREST = 3  # examples of a class that vote, so that one stray label cannot carry it
TWINS = 0.85  # the cosine above which two patches surely show the same piece
_NOT_PIECES = (NOTHING, HIDDEN, models.BONUS, models.FLIPPED)
_LIKENESS_WEIGHT = 0.6
_NETWORK_WEIGHT_BY_EXAMPLE = 0.55  # the network's weight for a patch that has a twin among the examples; else 1
_NETWORK_FLOOR = 1e-4
# A copy is unusual by the share of its examples that the network misnames. Then its plain colours count instead.
_USUAL_SHARE, _UNUSUAL_SHARE, _SLIPS = 0.08, 0.25, 1.5
_UNUSUAL_NETWORK_WEIGHT, _UNUSUAL_COLOUR_WEIGHT = 0.4, 1.4
_CUBE_COLOUR_WEIGHT = 0.7  # a cube has nothing but its colour, so that always counts
_PRIOR_EXAMPLES = 0.7  # how many examples the expected meaning of a look is worth


def outvoted(embeddings: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each patch, whether most of its twins have another label."""
    twins = (embeddings @ embeddings.T > TWINS) & ~np.eye(len(labels), dtype=bool)
    same = labels[:, None] == labels
    return np.asarray((twins & ~same).sum(axis=1) > (twins & same).sum(axis=1))


class Examples:
    """The patches that have a label under `heading`, but for slips: labels that their twins and the network deny."""

    def __init__(self, model: Model, lessons: Sequence[Labelled], heading: str = "face") -> None:
        self._model, self._classes = model, np.array(model.heads["face"])
        labels = np.array([label for lesson in lessons for label in lesson.under(heading)], str)
        chances = np.vstack([np.zeros((0, len(self._classes))), *(lesson.seen.chances["face"] for lesson in lessons)])
        vectors = np.vstack([np.zeros((0, model.embedding)), *(lesson.seen.embeddings["face"] for lesson in lessons)])
        kept = np.flatnonzero(~np.isin(labels, _NOT_PIECES))
        denied = self._classes[chances[kept].argmax(axis=1)] != labels[kept]
        kept = kept[~(denied & outvoted(vectors[kept], labels[kept]))]
        self.labels, self._chances, self._embeddings = labels[kept], chances[kept], vectors[kept]
        every_patch = [patch for lesson in lessons for patch in lesson.patches]
        self._patches = [every_patch[n] for n in kept]

    @cached_property
    def _colours(self) -> np.ndarray:
        return colours.of_patches(self._model, np.array(self._patches))

    @cached_property
    def _unusual(self) -> float:
        """From 0, for a copy in the rulebook's colours, to 1."""
        misnamed = (self._classes[self._chances.argmax(axis=1)] != self.labels).sum()
        return float(np.interp((misnamed - _SLIPS) / len(self.labels), (_USUAL_SHARE, _UNUSUAL_SHARE), (0, 1)))

    @cached_property
    def _meanings(self) -> np.ndarray:
        """For each of the network's classes, the chance that it means each class in this copy."""
        pieces, usual = ~np.isin(self._classes, _NOT_PIECES), np.eye(len(self._classes))
        met = self._chances.T @ (self.labels[:, None] == self._classes) * pieces[:, None] + usual * _PRIOR_EXAMPLES
        return np.asarray(usual + self._unusual * (met / met.sum(axis=1, keepdims=True) - usual))

    def resemblance(self, embeddings: np.ndarray, name: str) -> np.ndarray:
        """For each patch, its mean cosine with the nearest examples of a class, the very nearest counting most."""
        if name not in self.labels:
            return np.full(len(embeddings), models.STRANGER)
        nearest = np.sort(embeddings @ self._embeddings[self.labels == name].T, axis=1)[:, ::-1][:, :NEAREST]
        weights = 0.5 ** np.arange(nearest.shape[1])
        return np.asarray(nearest @ weights / weights.sum())

    def judge(self, seen: Seen) -> dict[str, np.ndarray]:
        """For each class, every patch's chance of it. Lessons say which piece it is, never whether there is one."""
        chances = seen.chances["face"]
        if len(self.labels):
            chances, pieces = chances @ self._meanings, ~np.isin(self._classes, _NOT_PIECES)
            share = chances[:, pieces].sum(axis=1, keepdims=True)
            scores = self._scores(seen, chances[:, pieces] / (share + 1e-9), list(self._classes[pieces]))
            chances[:, pieces] = networks.softmax(scores) * share
        return dict(zip(self._model.heads["face"], chances.T, strict=True))

    def _scores(self, seen: Seen, expected: np.ndarray, names: list[str]) -> np.ndarray:
        alike = np.column_stack([self.resemblance(seen.embeddings["face"], name) for name in names])
        weight = np.interp(alike.max(axis=1), (models.STRANGER, TWINS), (1, _NETWORK_WEIGHT_BY_EXAMPLE))
        weight += self._unusual * (_UNUSUAL_NETWORK_WEIGHT - weight)
        scores = weight[:, None] * np.log(expected + _NETWORK_FLOOR)
        scores += _LIKENESS_WEIGHT * models.SHARPNESS * np.maximum(alike, models.STRANGER - self._unusual / 4)
        least = _CUBE_COLOUR_WEIGHT if self._model is models.SHAKE else 0
        if colour_weight := max(least, self._unusual * _UNUSUAL_COLOUR_WEIGHT):
            inside = seen.rings > 0
            shown = colours.of_patches(self._model, seen.patches[inside])
            scores[inside] += colour_weight * colours.evidence(shown, self._colours, self.labels, names)
        return np.asarray(scores)
