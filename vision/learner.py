"""The one learner: it weighs what a network expects of each piece against what the copy's examples say.

Cubes, tiles, bonus goals, cards and inspectors each put a Query to it. How a piece compares with each class's
examples becomes a row of clues, and a small network, which `training.learner` fits, turns clues into chances.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision import networks, opinion
from vision.opinion import Opinion
from vision.ridge import Fits
from vision.subjects import Subject

CLUES = 16  # for each class, from one comparison
TAUGHT, SCORE = 0, 2  # which of them say whether it has examples, and what the ridge fit gives to those
_FLOOR = 1e-4  # no network is surer than this, so that lessons can overrule it
_BLACK = 12  # of 255: added before taking logarithms, so that noise in dark places counts for little


@dataclass(frozen=True)
class Query:
    """Which of `classes` some of a photo's patches show."""

    aspect: str  # what is asked, as in `Subject.aspects`
    name: str  # of the weights that answer it
    rows: np.ndarray
    classes: Sequence[str]
    expected: np.ndarray  # the networks' chances, shaped (rows, classes)
    clues: Sequence[np.ndarray]  # the first is from `Comparison.clues`, for the classes themselves
    reasons: Sequence[np.ndarray] = ()  # chances that lie behind `expected`, where several networks have a say

    @property
    def needs_weighing(self) -> bool:
        """Whether there is anything to go by but `expected`."""
        return bool(self.reasons) or any(clues.any() for clues in self.clues)

    def inputs(self) -> np.ndarray:
        """Shaped (rows, classes, values). The first value is the log of the expected chance."""
        logs = [np.log(chances + _FLOOR) for chances in (self.expected, *self.reasons)]
        return np.concatenate([np.stack([*logs, self.expected], axis=-1), *self.clues], axis=-1, dtype=np.float32)

    def answer(self) -> np.ndarray:
        """Each row's chance of each class."""
        if not self.needs_weighing:
            return self.expected
        inputs = self.inputs()
        return networks.softmax(inputs[..., 0] + networks.run_learner(self.name, inputs))


def _colour_differences(shown: np.ndarray, known: np.ndarray, likeness: np.ndarray) -> list[np.ndarray]:
    """Minus the patches' differences in brightness and in hue, in the light that best explains the likest pairs."""
    quarter = shown.shape[1] // 4
    middle = np.s_[:, quarter + 1 : -quarter : 2, quarter + 1 : -quarter : 2]
    here, there = (np.log(patches[middle].mean(axis=(1, 2), dtype=np.float32) + _BLACK) for patches in (shown, known))
    differences = here[:, None] - there - np.median(here - there[likeness.argmax(axis=1)], axis=0)
    blue, green, red = differences.transpose(2, 0, 1)
    return [-np.abs(blue + green + red) / 3, -np.hypot(red - green, blue - green)]


class Comparison:
    """Some of a photo's patches for one network, beside that network's examples."""

    def __init__(self, subject: Subject, shown: Opinion, fits: Fits) -> None:
        self._count, self._aspects = len(shown.patches), list[dict[str, str]]()
        if self._count and (fit := fits.get(shown.model.name)):
            self._aspects = [subject.aspects(label) for label in fit.labels]
            vectors = opinion.vectors(shown.model, shown.textures)
            self._scores = vectors @ fit.weights.T
            likeness = np.tensordot(vectors, fit.likes, (1, 2)).max(axis=2)
            embedded = shown.embeddings @ fit.embeddings.T
            # Where the network saw the same in an example, it may be making the same mistake.
            seen_alike = np.sqrt(shown.chances[shown.model.head]) @ np.sqrt(fit.chances).T
            colours = _colour_differences(shown.patches, fit.patches, likeness + embedded)
            self._measures = np.array([likeness, embedded, seen_alike, *colours])

    def clues(self, aspect: str, classes: Sequence[str]) -> np.ndarray:
        """For each patch and each class, how it compares with the examples that have that `aspect`: all 0 if none has."""
        member = np.array([[known.get(aspect) == name for known in self._aspects] for name in classes])
        if not member.any():
            return np.zeros((self._count, len(classes), CLUES), np.float32)
        taught = np.broadcast_to(member.any(axis=1), (self._count, len(classes)))
        nearest = np.where(member, self._measures[:, :, None], -1).max(axis=3)
        best = np.array([self._scores @ member.T, *nearest])
        own = [taught, taught * np.log1p(member.sum(axis=1)) / 3, *best, *(best - best.max(axis=2, keepdims=True))]
        # How familiar the piece is, and how familiar most pieces of this photo are, bears on every class.
        familiar = nearest[0].max(axis=1, keepdims=True)
        return np.stack(np.broadcast_arrays(*(own * taught), familiar, np.median(familiar)), axis=-1, dtype=np.float32)
