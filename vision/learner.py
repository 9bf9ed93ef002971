"""The one learner: it weighs what a network expects of each piece against the examples that the piece resembles.

Cubes, tiles, bonus goals, cards and inspectors each put a Query to it. How well a piece matches each class's
examples becomes a row of clues, and a small network, which `training.learner` fits, turns clues into chances.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision import examples, networks
from vision.examples import Examples
from vision.opinion import Opinion

CLUES = 27  # for each class, from one comparison
_FLOOR = 1e-4  # no network is surer than this, so that lessons can overrule it
_STILL_IN_DOUBT = 0.9  # a chance at which a place is marked
_SURE_ENOUGH = 0.9  # for a piece to serve as an example to the others in its photo
_VOTE_SHARPNESS = 20  # log-odds per unit of likeness
_VOTING_LIKENESS = 0.62  # at which an example has one vote
_BLACK = 12  # of 255: added before taking logarithms, so that noise in dark places counts for little


@dataclass(frozen=True)
class Query:
    """Which of `classes` some of a photo's patches show."""

    aspect: str  # what is asked, as in `Subject.aspects`
    name: str  # of the weights that answer it
    rows: np.ndarray
    classes: Sequence[str]
    expected: np.ndarray  # the networks' chances, shaped (rows, classes)
    clues: Sequence[np.ndarray]  # the first is from `Taught.clues`, for the classes themselves

    def inputs(self) -> np.ndarray:
        """Shaped (rows, classes, values). The first value is the log of the expected chance."""
        own = np.stack([np.log(self.expected + _FLOOR), self.expected], axis=-1)
        return np.concatenate([own, *self.clues], axis=-1, dtype=np.float32)

    def answer(self) -> np.ndarray:
        """Each row's chance of each class."""
        if not any(clues.any() for clues in self.clues):
            return self.expected
        inputs = self.inputs()
        chances = networks.softmax(inputs[..., 0] + networks.run_learner(self.name, inputs))
        taught = self.clues[0][..., 0] > 0
        if len(self.classes) == 2:  # ruling one out is all that can be said for the other
            return chances
        # Lessons cannot lift a doubt about a piece that they never showed.
        most = np.where(taught, 1, np.maximum(self.expected, _STILL_IN_DOUBT))
        excess = np.maximum(chances - most, 0).sum(axis=1, keepdims=True)
        rest = (chances + 1e-9) * (chances <= most)
        return np.asarray(np.minimum(chances, most) + excess * rest / rest.sum(axis=1, keepdims=True))


def _colour_differences(shown: Opinion, known: Opinion, likeness: np.ndarray) -> list[np.ndarray]:
    """Minus the differences in brightness and in hue, in the light that best explains the likest pairs."""
    quarter = shown.model.pixels // 4
    middle = np.s_[:, quarter + 1 : -quarter : 2, quarter + 1 : -quarter : 2]
    here, there = (np.log(side.patches[middle].mean(axis=(1, 2), dtype=np.float32) + _BLACK) for side in (shown, known))
    differences = here[:, None] - there - np.median(here - there[likeness.argmax(axis=1)], axis=0)
    blue, green, red = differences.transpose(2, 0, 1)
    return [-np.abs(blue + green + red) / 3, -np.hypot(red - green, blue - green)]


class Likeness:
    """Some patches beside some examples. `apart` marks the pairs that must not be compared."""

    def __init__(self, shown: Opinion, known: Opinion, apart: np.ndarray | None = None) -> None:
        self._shown, self._known = shown, known
        self._apart = np.zeros((len(shown.patches), len(known.patches)), bool) if apart is None else apart
        self._matches, self._turns = examples.node_matches(shown, known)
        self._matches[self._apart] = -1
        mean, worst = self._matches.mean(axis=2), examples.worst(self._matches)
        self._likeness = (mean + worst) / 2
        embedded = shown.embeddings @ known.embeddings.T
        colours = _colour_differences(shown, known, self._likeness + embedded)
        self._attention = networks.softmax(shown.salience)
        self._measures = [self._likeness, mean, worst, embedded, *colours]

    def likest(self, row: int, favour: np.ndarray) -> tuple[int, float, np.ndarray]:
        """The example that matches a patch best, with `favour` added; its match; and its patch, turned to agree."""
        matches = self._matches[row].mean(axis=1)
        n = int((matches + favour).argmax())
        return n, matches[n], np.ascontiguousarray(np.rot90(self._known.patches[n], self._turns[row, n]))

    def clues(self, head: str, labels: Sequence[str | None], classes: Sequence[str | None]) -> np.ndarray:
        """For each patch and each class, how it compares with the examples that have that label: all 0 if none has."""
        found = np.zeros((len(self._matches), len(classes), CLUES), np.float32)
        taught = sorted({label for label in labels if label is not None and label in classes})
        if not taught:
            return found
        order = np.array([n for name in taught for n, label in enumerate(labels) if label == name])
        group = np.array([taught.index(str(labels[n])) for n in order])
        starts = np.searchsorted(group, np.arange(len(taught)))
        usable = ~self._apart[:, order]

        def best(values: np.ndarray) -> np.ndarray:
            return np.maximum.reduceat(np.where(usable, values, -1), starts, axis=1)

        def share(votes: np.ndarray) -> np.ndarray:
            sums = np.add.reduceat(votes * usable, starts, axis=1)
            return np.asarray(sums / (sums.sum(axis=1, keepdims=True) + 0.01))

        # Where the network saw the same in an example, it may be making the same mistake.
        seen_alike = np.sqrt(self._shown.chances[head]) @ np.sqrt(self._known.chances[head][order]).T
        likeness = self._likeness[:, order]
        nearest = [best(measure[:, order]) for measure in self._measures] + [best(seen_alike)]
        runner_up = best(np.where(likeness < nearest[0][:, group], likeness, -1))
        by_node = np.stack([self._matches[:, order[group == n]].max(axis=1) for n in range(len(taught))], axis=1)
        shortfall = by_node - by_node.max(axis=1, keepdims=True)
        count = np.add.reduceat(usable.astype(np.float32), starts, axis=1)
        columns = [
            count > 0,
            np.log(count + 1) / 3,
            *nearest,
            *(measure - measure.max(axis=1, keepdims=True) for measure in nearest),
            np.where(count > 1, runner_up, nearest[0]),
            by_node.min(axis=2),
            examples.worst(by_node),
            by_node.mean(axis=2),
            (by_node * self._attention[:, None]).sum(axis=2),
            shortfall.min(axis=2),
            shortfall.mean(axis=2),
            share(np.exp(_VOTE_SHARPNESS * (likeness - _VOTING_LIKENESS))),
            share(seen_alike**2),
        ]
        own = np.stack(columns, axis=-1) * (count > 0)[..., None]
        asked = [n for n, name in enumerate(classes) if name in taught]
        found[:, asked, :-2] = own[:, [taught.index(str(classes[n])) for n in asked]]
        # How familiar the piece is, and how familiar most pieces of this photo are, bears on every class.
        found[..., -2] = nearest[0].max(axis=1, keepdims=True)
        found[..., -1] = np.median(nearest[0].max(axis=1))
        return found


class Taught:
    """Some of a photo's patches for one network, beside examples, of which `aspects` tells what is known."""

    def __init__(self, shown: Opinion, aspects: list[dict[str, str]], likeness: Likeness | None) -> None:
        self._count = len(shown.patches)
        self.aspects = aspects
        self.likeness = likeness

    @classmethod
    def by_lessons(cls, shown: Opinion, taught: Examples | None) -> "Taught":
        if not taught or not len(shown.patches):
            return cls(shown, [], None)
        known = taught.views[shown.model.name]
        pairs = zip(taught.labels, known.textures[:, 0, 0, 0], strict=True)
        return cls(
            shown,
            [taught.subject.aspects(label) if node.any() else {} for label, node in pairs],
            Likeness(shown, known),
        )

    @classmethod
    def by_its_photo(cls, shown: Opinion, head: str) -> "Taught":
        """The examples are the other patches, of those that the network is sure of."""
        names = shown.model.heads[head]
        aspects = [{head: names[row.argmax()]} if row.max() > _SURE_ENOUGH else {} for row in shown.chances[head]]
        return cls(shown, aspects, Likeness(shown, shown, np.eye(len(aspects), dtype=bool)))

    def clues(self, head: str, aspect: str, classes: Sequence[str]) -> np.ndarray:
        """`classes` are values of the examples' `aspect`, which `head` has a view on."""
        if not self.likeness:
            return np.zeros((self._count, len(classes), CLUES), np.float32)
        return self.likeness.clues(head, [aspects.get(aspect) for aspects in self.aspects], classes)
