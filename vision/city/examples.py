"""The taught cubes or tiles, and how much a new patch resembles them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from vision import matching
from vision.city import colours, models
from vision.knowledge import Labelled
from vision.models import HIDDEN, NOTHING, Model
from vision.networks import Seen

NOT_PIECES = (NOTHING, HIDDEN, models.BONUS, models.FLIPPED)
TWINS = 0.85  # the likeness above which two patches surely show the same piece
_VOTES = np.array([2, 1]) / 3  # of the nearest two examples of a class, so that one stray label cannot carry it
_FACE_SHARE = 0.65  # of a tile's likeness; the rest is its embedding's
_FACE_MARGIN, _FACE_PLAY, _SLOPE_PIXELS, _PLAIN = 6, 3, 13, 0.15
_HARDEST_KEPT, _OTHERS_KEPT = 8, 14  # faces of each building, which bounds the time that matching takes


def _textures(seen: Seen) -> np.ndarray:
    """At the whole board's contrast, so that a bare cell stays plain beside a tile."""
    textures = matching.textures(seen.patches, _SLOPE_PIXELS)
    return np.asarray(textures / (np.sqrt((textures[seen.rings > 0] ** 2).mean()) + 1e-3))


def _face(textures: np.ndarray, play: int = 0) -> np.ndarray:
    return matching.block(textures, _FACE_MARGIN, _FACE_MARGIN, textures.shape[1] - 2 * _FACE_MARGIN, play)


def _with_faces(cosines: np.ndarray, shown: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The likeness of tiles, from their embeddings' cosines and their textures."""
    mismatches = matching.mismatches(_face(shown, _FACE_PLAY), _face(matching.every_way_round(known)), _PLAIN)
    alike = 1 - mismatches.reshape(len(shown), 4, -1).min(axis=1)
    return np.asarray(_FACE_SHARE * alike + (1 - _FACE_SHARE) * cosines)


def _nearest(likeness: np.ndarray) -> np.ndarray:
    """For each row, the weighted mean of its highest values."""
    highest = np.sort(likeness, axis=1)[:, ::-1][:, : len(_VOTES)]
    votes = _VOTES[: highest.shape[1]]
    return np.asarray(highest @ votes / votes.sum())


def outvoted(likeness: np.ndarray, labels: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each of these patches, whether most of its twins have another label. `likeness` is theirs to all."""
    twins = (likeness > TWINS) & (rows[:, None] != np.arange(len(labels)))
    same = labels[rows, None] == labels
    return np.asarray((twins & ~same).sum(axis=1) > (twins & same).sum(axis=1))


class Examples:
    """The patches that have a label under `heading`, but for slips: labels that their twins and the network deny."""

    def __init__(self, model: Model, lessons: Sequence[Labelled], heading: str = "face") -> None:
        self.model, classes = model, np.array(model.heads["face"])
        used = [(lesson, ~np.isin(lesson.under(heading), NOT_PIECES)) for lesson in lessons]
        used = [(lesson, kept) for lesson, kept in used if kept.any()]
        self.labels = np.array([label for lesson, kept in used for label in np.array(lesson.under(heading))[kept]], str)
        if not used:
            return
        self.chances = np.vstack([lesson.seen.chances["face"][kept] for lesson, kept in used])
        self._embeddings = np.vstack([lesson.seen.embeddings["face"][kept] for lesson, kept in used])
        self._patches = np.concatenate([lesson.patches[kept] for lesson, kept in used])
        self._textures = np.concatenate([_textures(lesson.seen)[kept] for lesson, kept in used])
        if heading == "face":
            guesses = classes[self.chances.argmax(axis=1)]
            self._keep(~self._slips(np.flatnonzero((guesses != self.labels) & (guesses != models.ODD))))

    def _slips(self, denied: np.ndarray) -> np.ndarray:
        slips = np.zeros(len(self.labels), bool)
        likeness = self._embeddings[denied] @ self._embeddings.T
        suspects = outvoted(likeness, self.labels, denied)
        # The network may take a park's pond for a shop, embedding and all. Its face tells it from a slip.
        if self.model is models.CITY and suspects.any():
            likeness[suspects] = _with_faces(likeness[suspects], self._textures[denied[suspects]], self._textures)
        slips[denied] = suspects & outvoted(likeness, self.labels, denied)
        return slips

    def _keep(self, kept: np.ndarray) -> None:
        self.labels, self.chances, self._embeddings = self.labels[kept], self.chances[kept], self._embeddings[kept]
        self._patches, self._textures = self._patches[kept], self._textures[kept]

    @cached_property
    def colours(self) -> np.ndarray:
        return colours.of_patches(self.model, self._patches)

    @cached_property
    def _matched(self) -> np.ndarray:
        """The examples whose faces are matched: of each class, those that the network knows least, and some others."""
        chosen: list[int] = []
        for name in sorted(set(self.labels)):
            own = np.flatnonzero(self.labels == name)
            hardest_first = own[np.argsort(self.chances[own, self.model.heads["face"].index(name)], kind="stable")]
            others = hardest_first[_HARDEST_KEPT:]
            chosen += [*hardest_first[:_HARDEST_KEPT], *others[:: len(others) // _OTHERS_KEPT + 1]]
        return np.array(chosen)

    def resemblance(self, embeddings: np.ndarray, name: str) -> np.ndarray:
        """For each patch, its embedding's cosine with the nearest examples of a class."""
        if name not in self.labels:
            return np.full(len(embeddings), models.STRANGER)
        return _nearest(embeddings @ self._embeddings[self.labels == name].T)

    def likeness_of_tiles(self, seen: Seen) -> dict[str, np.ndarray]:
        """For each class that has examples, how like them each place inside the grid is, by face and embedding."""
        inside, matched = seen.rings > 0, self._matched
        cosines = seen.embeddings["face"][inside] @ self._embeddings[matched].T
        likeness, labels = _with_faces(cosines, _textures(seen)[inside], self._textures[matched]), self.labels[matched]
        return {name: _nearest(likeness[:, labels == name]) for name in set(labels)}
