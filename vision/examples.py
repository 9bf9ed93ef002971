"""Labelled pieces as the networks see them: which to learn from, and which contradict their look-alikes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision import opinion, ridge
from vision.crops import Crops
from vision.opinion import Opinion
from vision.ridge import Fits
from vision.subjects import Subject

_NEARLY_BEST = 0.08  # a twin's likeness is within this of the highest
_CLEAR_SLIP = 2  # the margin by which twins must outvote a label before it is left out


@dataclass(frozen=True)
class Examples:
    """Each list, and each view, has a row for each piece. A view that a lesson lacks has black patches."""

    subject: Subject
    labels: list[str]
    origins: list[tuple[int, int]]  # the lesson's id, or 0 for what a game proved, and the row in it
    views: Mapping[str, Opinion]  # by the network's name

    @classmethod
    def of(cls, subject: Subject, kept: Crops, lesson: int = 0) -> "Examples":
        """A network judges by comparison, so it is shown the crops with no label too."""
        rows, views = list(kept.labelled), {}
        for model in subject.models:
            black = np.zeros((len(kept.rings), model.pixels, model.pixels, 3), np.uint8)
            views[model.name] = opinion.ask(model, kept.patches.get(model.name, black), kept.rings).only(rows)
        return cls(subject, list(kept.labelled.values()), [(lesson, row) for row in rows], views)

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        labels = [label for part in parts for label in part.labels]
        origins = [origin for part in parts for origin in part.origins]
        views = {name: opinion.joined([part.views[name] for part in parts]) for name in parts[0].views}
        return cls(parts[0].subject, labels, origins, views)

    def only(self, rows: Sequence[int] | np.ndarray) -> "Examples":
        rows = np.asarray(rows, int)
        views = {name: view.only(rows) for name, view in self.views.items()}
        return Examples(self.subject, [self.labels[n] for n in rows], [self.origins[n] for n in rows], views)

    def _have(self, view: str) -> np.ndarray:
        return np.asarray(self.views[view].patches.any(axis=(1, 2, 3)))

    @cached_property
    def expected(self) -> np.ndarray:
        """For each piece, the chance that the networks alone give to its label."""
        chances = np.ones(len(self.labels))
        for name, view in self.views.items():
            for n in np.flatnonzero(self._have(name)):
                aspects = self.subject.aspects(self.labels[n])
                for head in view.model.heads.keys() & aspects.keys():
                    chances[n] *= view.chances[head][n, view.model.heads[head].index(aspects[head])]
        return chances

    def outvoted(self, voters: "Examples", rows: np.ndarray) -> np.ndarray:
        """For each of these rows, by how many its twins with another label outnumber those with its own."""
        if not len(rows):
            return np.zeros(0, int)
        judged = self.only(rows)
        others = np.array([[origin != other or not origin[0] for other in voters.origins] for origin in judged.origins])
        twins = others.copy()
        for name, view in judged.views.items():
            turned = [opinion.vectors_of(view.model, np.rot90(view.patches, n, (1, 2))) for n in range(ridge.TURNS)]
            likeness = (turned @ opinion.vectors(view.model, voters.views[name].textures).T).max(axis=0) * others
            least = np.maximum(view.model.twins, likeness.max(axis=1, keepdims=True) - _NEARLY_BEST)
            twins &= (likeness > least) | ~np.outer(judged._have(name), voters._have(name))
        same = np.array(judged.labels)[:, None] == np.array(voters.labels)
        return np.asarray((twins & ~same).sum(axis=1) - (twins & same).sum(axis=1))

    def slips(self, margin: int = 1) -> np.ndarray:
        """The rows whose label the networks deny, and so do their twins, by at least this many."""
        denied = np.flatnonzero(self.expected < 0.5)
        return np.asarray(denied[self.outvoted(self, denied) >= margin])

    def fits(self) -> Fits:
        """From a few of each label, which bounds the time: those that the networks know least, and the latest."""
        rows, most = list[int](), self.subject.most_examples
        for label in sorted(set(self.labels) - set(self.subject.unmatched)):
            latest_first = np.flatnonzero(np.array(self.labels) == label)[::-1].tolist()
            hardest = sorted(latest_first, key=lambda n: self.expected[n])[: most // 2]
            rows += list(dict.fromkeys(hardest + latest_first))[:most]
        few, fits = self.only(rows), {}
        slips = few.slips(_CLEAR_SLIP)
        for name, view in few.views.items():
            if len(sound := np.setdiff1d(np.flatnonzero(few._have(name)), slips)):
                fits[name] = ridge.fit(view.only(sound), np.array(few.labels)[sound])
        return fits
