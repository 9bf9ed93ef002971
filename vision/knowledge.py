"""What lessons add to a network's opinion."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.lessons import Examples
from calibration.profile import Profile
from vision import colours, models, networks
from vision.models import Model
from vision.networks import Opinion

FIRST_LESSONS, LAST_LESSONS = 6, 18  # only these are consulted, so reading never slows down
NEAREST = 3  # examples of a class that vote; one stray label cannot carry it
EXPECTED_WEIGHT, TAUGHT_WEIGHT, COLOUR_WEIGHT = 0.4, 0.6, 0.7
EXPECTED_CARD_WEIGHT = 0.9  # numbers and MOMO mean the same in every copy
UNUSUAL_COLOUR_WEIGHT, _UNUSUAL_SHARE = 0.7, 0.2
_PRIOR_EXAMPLES = 0.7  # how many examples the expected meaning of a look is worth
_UNTAUGHT = (models.NOTHING, models.HIDDEN, models.BONUS, models.FLIPPED)
Labels = dict[str, list[str]]  # for each head, each patch's true class, or models.HIDDEN


@dataclass(frozen=True)
class Seen:
    """Patches of one photo, and a network's opinion of them."""

    model: Model
    patches: np.ndarray
    rings: np.ndarray
    opinion: Opinion

    @classmethod
    def of(cls, model: Model, patches: np.ndarray, rings: np.ndarray | None = None, views: int = 4) -> "Seen":
        rings = np.zeros(len(patches), int) if rings is None else rings
        return cls(model, patches, rings, networks.opinion(model, patches, rings, views))

    def chance(self, head: str, *classes: str) -> np.ndarray:
        """The network's own chance, for each patch, of any of `classes`."""
        return np.asarray(self.opinion.chances[head][:, [self.model.heads[head].index(c) for c in classes]].sum(axis=1))

    def stored(self, labels: Labels) -> Examples:
        strip = cv2.imencode(".png", np.concatenate(list(self.patches)))[1].tobytes()
        parts = [part[head] for head in self.model.heads for part in (self.opinion.chances, self.opinion.likeness)]
        digest = np.hstack([*parts, self.opinion.colours])
        notes = {"heads": labels, "rings": self.rings.tolist()}
        return Examples(notes, strip, networks.fingerprint(self.model.name), digest.astype("<f4").tobytes())


def _recalled(model: Model, examples: Examples) -> Opinion:
    """The stored opinion; or, after an upgrade, today's network's opinion of the stored patches."""
    rings = np.array(examples.labels["rings"])
    if examples.network != networks.fingerprint(model.name):
        strip = cv2.imdecode(np.frombuffer(examples.patches, np.uint8), cv2.IMREAD_COLOR)
        if strip is None:
            raise ValueError("a lesson's patches cannot be read")
        patches = np.array([cv2.resize(patch, (model.pixels,) * 2) for patch in np.split(strip, len(rings))])
        return networks.opinion(model, patches, rings, views=1)
    widths = [width for classes in model.heads.values() for width in (len(classes), models.LIKENESS)]
    *parts, colour = np.split(
        np.frombuffer(examples.digest, "<f4").reshape(len(rings), sum(widths) + 3), np.cumsum(widths), axis=1
    )
    return Opinion(
        dict(zip(model.heads, parts[::2], strict=True)), dict(zip(model.heads, parts[1::2], strict=True)), colour
    )


class Taught:
    """One head's examples: their true classes, and what the network made of them."""

    def __init__(
        self,
        classes: Sequence[str],
        labels: Sequence[str],
        chances: np.ndarray,
        likeness: np.ndarray,
        colour: np.ndarray,
    ) -> None:
        self._labels, self._likeness, self._colours = np.array(labels, str), likeness, colour
        self.classes = (*classes, *sorted(set(labels) - set(classes)))
        self._pieces = np.array([name not in _UNTAUGHT for name in self.classes])
        # What each expected look has turned out to mean in this owner's copy.
        met = chances.T @ (self._labels[:, None] == np.array(self.classes))
        meaning = np.eye(*met.shape) * _PRIOR_EXAMPLES + met * self._pieces[: len(classes), None] * self._pieces
        self._meaning = meaning / meaning.sum(axis=1, keepdims=True)
        # The less this copy is like those that the network learned on, the more its plain colours count.
        self._unusual = min(1.0, float(met.sum() - np.trace(met)) / (_UNUSUAL_SHARE * len(labels) + 1e-9))

    def knows(self, name: str) -> bool:
        return name in self._labels

    def resemblance(self, likeness: np.ndarray, name: str) -> np.ndarray:
        """For each patch, its mean cosine with the nearest examples of a class."""
        if not self.knows(name):
            return np.full(len(likeness), models.STRANGER)
        nearest = np.sort(likeness @ self._likeness[self._labels == name].T, axis=1)[:, ::-1][:, :NEAREST]
        weights = 0.5 ** np.arange(nearest.shape[1])
        return np.asarray(nearest @ weights / weights.sum())

    def judge(self, seen: Seen, head: str) -> np.ndarray:
        """Chances over `classes`. Lessons say which piece it is, never whether there is one."""
        expected, likeness = seen.opinion.chances[head] @ self._meaning, seen.opinion.likeness[head]
        if not len(self._labels):
            return np.asarray(expected)
        names = [name for name in self.classes if name not in _UNTAUGHT]
        alike = np.column_stack([self.resemblance(likeness, name) for name in names])
        evidence = models.SHARPNESS * np.maximum(alike, models.STRANGER - 0.25)
        share = expected[:, self._pieces].sum(axis=1, keepdims=True)
        inside = seen.rings > 0  # cubes and tiles; a card has no one colour
        trust = EXPECTED_WEIGHT if inside.any() else EXPECTED_CARD_WEIGHT
        scores = trust * np.log(expected[:, self._pieces] / share + 1e-3) + TAUGHT_WEIGHT * evidence
        if inside.any():
            scores[inside] += (COLOUR_WEIGHT + UNUSUAL_COLOUR_WEIGHT * self._unusual) * colours.evidence(
                seen.opinion.colours[inside], self._colours, self._labels, names
            )
        expected[:, self._pieces] = networks.softmax(scores) * share
        return np.asarray(expected)


class Knowledge:
    """A profile's lessons, kept in memory until they change."""

    def __init__(self, profile: Profile | None) -> None:
        self._profile, self._revision = profile, (0, 0)
        self._heads: dict[str, dict[str, Taught]] = {}

    def refresh(self) -> None:
        if self._profile and (revision := self._profile.lessons.revision()) != self._revision:
            self._heads, self._revision = {}, revision

    def taught(self, model: Model, head: str) -> Taught:
        heads = self._heads
        if model.name not in heads:
            try:
                heads[model.name] = self._load(model)
            except (ValueError, LookupError, TypeError) as error:
                if not self._profile:
                    raise
                raise self._profile.database.damaged(error) from error
        return heads[model.name][head]

    def _load(self, model: Model) -> dict[str, Taught]:
        network = networks.fingerprint(model.name)
        lessons = (
            self._profile.lessons.examples(model.name, network, FIRST_LESSONS, LAST_LESSONS) if self._profile else []
        )
        opinions, heads = [_recalled(model, examples) for examples in lessons], {}
        # Bonus goals are no class of the network's: they are told by likeness alone.
        for name, head in {**{head: head for head in model.heads}, "goal": next(iter(model.heads))}.items():
            classes = model.heads[head]
            labels = [x for e in lessons for x in e.labels["heads"].get(name, [models.HIDDEN] * len(e.labels["rings"]))]
            chances = np.vstack([np.zeros((0, len(classes))), *(o.chances[head] for o in opinions)])
            likeness = np.vstack([np.zeros((0, models.LIKENESS)), *(o.likeness[head] for o in opinions)])
            colour = np.vstack([np.zeros((0, 3), np.float32), *(o.colours for o in opinions)])
            kept = [n for n, label in enumerate(labels) if label not in _UNTAUGHT]
            heads[name] = Taught(classes, [labels[n] for n in kept], chances[kept], likeness[kept], colour[kept])
        return heads

    def judge(self, seen: Seen, head: str) -> dict[str, np.ndarray]:
        """For each class, every patch's chance of it."""
        taught = self.taught(seen.model, head)
        return dict(zip(taught.classes, taught.judge(seen, head).T, strict=True))
