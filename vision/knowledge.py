"""The labelled patches that a reader can learn from: a profile's lessons, and what one game has proved."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import cv2
import numpy as np

from calibration.lessons import Examples
from calibration.profile import Profile
from scoring import protocol
from vision import networks
from vision.models import HIDDEN, Model
from vision.networks import Seen

MOST_PROVED = 12  # readings of each subject that one game keeps
T = TypeVar("T")


@dataclass(frozen=True)
class Labelled:
    """One photo's patches. `labels` has, under each heading, a label for each patch, or HIDDEN for none."""

    model: Model
    patches: np.ndarray
    rings: np.ndarray
    labels: dict[str, list[str]]
    outputs: np.ndarray | None = None  # each head's chances and embeddings; None if today's network has not run

    @classmethod
    def of(cls, seen: Seen, labels: dict[str, list[str]]) -> "Labelled":
        parts = [part[head] for head in seen.model.heads for part in (seen.chances, seen.embeddings)]
        return cls(seen.model, seen.patches, seen.rings, labels, np.hstack(parts))

    def under(self, heading: str) -> list[str]:
        return self.labels.get(heading, [HIDDEN] * len(self.patches))

    @cached_property
    def seen(self) -> Seen:
        """What today's network makes of the patches."""
        if self.outputs is None:
            return networks.see(self.model, self.patches, self.rings, views=1)
        chances, embeddings, rest = {}, {}, self.outputs
        for head, classes in self.model.heads.items():
            ends = [len(classes), len(classes) + self.model.embedding]
            chances[head], embeddings[head], rest = np.split(rest, ends, axis=1)
        return Seen(self.model, self.patches, self.rings, chances, embeddings)

    def stored(self, photo: str) -> Examples:
        assert self.outputs is not None
        strip = cv2.imencode(".png", np.concatenate(list(self.patches)))[1].tobytes()
        notes = {"heads": self.labels, "rings": self.rings.tolist(), "photo": photo}
        return Examples(notes, strip, networks.fingerprint(self.model.name), self.outputs.astype("<f4").tobytes())


def _unpacked(model: Model, examples: Examples) -> Labelled:
    rings = np.array(examples.labels["rings"])
    strip = cv2.imdecode(np.frombuffer(examples.patches, np.uint8), cv2.IMREAD_COLOR) if examples.patches else None
    labels = examples.labels["heads"]
    if strip is None or any(len(names) != len(rings) for names in labels.values()):
        raise ValueError("a lesson's patches cannot be read")
    patches = np.array([cv2.resize(patch, (model.pixels,) * 2) for patch in np.split(strip, len(rings))])
    current = examples.network == networks.fingerprint(model.name)
    outputs = np.frombuffer(examples.outputs, "<f4").reshape(len(rings), -1) if current else None
    return Labelled(model, patches, rings, labels, outputs)


class Knowledge:
    """Lessons from the photo called `without` are left out, as when that photo is being taught again."""

    def __init__(self, profile: Profile | None, without: str | None = None) -> None:
        self._profile, self._without, self._revision = profile, without, ""
        self._lessons: dict[str, dict[int, Labelled]] = {}
        self._proved = defaultdict[str, deque[Labelled]](lambda: deque(maxlen=MOST_PROVED))
        self._learned: dict[str, Any] = {}
        self.settings: protocol.SettingsSource = profile.settings if profile else protocol.shipped

    def refresh(self) -> None:
        """Takes in lessons that were given or forgotten since the last call, by any process."""
        if self._profile and (revision := self._profile.lessons.revision()) != self._revision:
            self._lessons, self._learned, self._revision = {}, {}, revision

    def lessons(self, model: Model) -> dict[int, Labelled]:
        """The stored lessons that are consulted, by their ids, oldest first. Raises StorageError."""
        if self._profile and model.name not in self._lessons:
            try:
                self._lessons[model.name] = {
                    lesson: _unpacked(model, examples)
                    for lesson, examples in self._profile.lessons.examples(model.name).items()
                    if self._without is None or examples.labels.get("photo") != self._without
                }
            except (AttributeError, LookupError, TypeError, ValueError) as error:
                raise self._profile.database.damaged(error) from error
        return self._lessons.get(model.name, {})

    def proved(self, model: Model) -> list[Labelled]:
        """Oldest first."""
        return list(self._proved[model.name])

    def add_proved(self, labelled: Labelled) -> None:
        self._proved[labelled.model.name].append(labelled)
        self._learned.pop(labelled.model.name, None)

    def learned(self, model: Model, learn: Callable[[], T]) -> T:
        """What `learn` makes of a network's examples, kept until they change."""
        if model.name not in self._learned:
            self._learned[model.name] = learn()
        result: T = self._learned[model.name]
        return result
