"""Labelled pieces as the networks see them, and how closely other pieces match them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision import opinion
from vision.opinion import Opinion
from vision.subjects import Subject

WORST_SHARE = 0.15  # of a patch's nodes: those that match worst count for half, as one detail may tell pieces apart
_NEARLY_BEST = 0.05  # a twin's likeness is within this of the highest
_SAME_PIXELS = 1.5  # of 255: two thumbnails that differ by less, in the root mean square, are of one photo
_THUMBNAIL = 12  # pixels


def node_matches(shown: Opinion, known: Opinion) -> tuple[np.ndarray, np.ndarray]:
    """For each shown patch, each known one at its best turn, and each node: the best cosine within one node's play.

    Those turns come second.
    """
    count, turns, side = known.textures.shape[:3]
    nodes = np.ascontiguousarray(shown.textures[:, 0].transpose(1, 2, 0, 3))
    bank = np.ascontiguousarray(known.textures.reshape(count * turns, side, side, -1).transpose(1, 2, 3, 0))
    best = nodes @ bank
    # Each pair of slices lays the shown nodes over their neighbours on one side.
    overlaps = [(np.s_[:], np.s_[:]), (np.s_[1:], np.s_[:-1]), (np.s_[:-1], np.s_[1:])]
    for (rows, known_rows), (columns, known_columns) in [(a, b) for a in overlaps for b in overlaps][1:]:
        np.maximum(best[rows, columns], nodes[rows, columns] @ bank[known_rows, known_columns], out=best[rows, columns])
    by_turn = best.reshape(side * side, -1, turns)
    best_turns = by_turn.sum(axis=0).argmax(axis=1)
    matches = np.ascontiguousarray(by_turn[:, np.arange(len(best_turns)), best_turns].T)
    return matches.reshape(len(shown.patches), count, -1), best_turns.reshape(-1, count)


def worst(matches: np.ndarray) -> np.ndarray:
    """The mean of the lowest few along the last axis."""
    return np.asarray(np.sort(matches)[..., : max(1, round(WORST_SHARE * matches.shape[-1]))].mean(axis=-1))


def _thumbnails(patches: np.ndarray) -> np.ndarray:
    return np.array([cv2.resize(p, (_THUMBNAIL,) * 2, interpolation=cv2.INTER_AREA) for p in patches], np.float32) - 128


@dataclass(frozen=True)
class Examples:
    """Each list, and each view, has a row for each piece. A view that a lesson lacks has textures of zero."""

    subject: Subject
    labels: list[str]
    origins: list[tuple[int, int]]  # the lesson's id, or 0 for what a game proved, and the row in it
    views: Mapping[str, Opinion]  # by the network's name

    def only(self, rows: Sequence[int] | np.ndarray) -> "Examples":
        rows = np.asarray(rows, int)
        views = {name: view.only(rows) for name, view in self.views.items()}
        return Examples(self.subject, [self.labels[n] for n in rows], [self.origins[n] for n in rows], views)

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        labels = [label for part in parts for label in part.labels]
        origins = [origin for part in parts for origin in part.origins]
        views = {name: opinion.joined([part.views[name] for part in parts]) for name in parts[0].views}
        return cls(parts[0].subject, labels, origins, views)

    @cached_property
    def expected(self) -> np.ndarray:
        """For each piece, the chance that the networks alone give to its label."""
        chances = np.ones(len(self.labels))
        for n, label in enumerate(self.labels):
            aspects = self.subject.aspects(label)
            for view in self.views.values():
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
            matches, _ = node_matches(view, voters.views[name])
            likeness = (matches.mean(axis=2) + worst(matches)) / 2 * others
            least = np.maximum(view.model.twins, likeness.max(axis=1, keepdims=True) - _NEARLY_BEST)
            twins &= (likeness > least) | ~matches.any(axis=2)
        same = np.array(judged.labels)[:, None] == np.array(voters.labels)
        return np.asarray((twins & ~same).sum(axis=1) - (twins & same).sum(axis=1))

    def slips(self, margin: int = 1) -> np.ndarray:
        """The rows whose label the networks deny, and so do their twins, by at least this many."""
        denied = np.flatnonzero(self.expected < 0.5)
        return np.asarray(denied[self.outvoted(self, denied) >= margin])

    @cached_property
    def _thumbnails(self) -> np.ndarray:
        return _thumbnails(self.views[self.subject.models[0].name].patches).reshape(len(self.labels), -1)

    def recalled(self, patches: np.ndarray) -> dict[int, str]:
        """The labels of the patches that are the very ones of a lesson, by their rows."""
        small, known = _thumbnails(patches), self._thumbnails
        turned = np.array([np.rot90(small, turns, axes=(1, 2)) for turns in range(4)]).reshape(4, len(small), -1)
        squares = (turned[0] ** 2).sum(axis=1)[:, None] + (known**2).sum(axis=1) - 2 * (turned @ known.T).max(axis=0)
        same = np.flatnonzero(squares.min(axis=1) < _SAME_PIXELS**2 * known.shape[1])
        return {int(n): self.labels[squares[n].argmin()] for n in same}
