"""The labelled patches that a reader can learn from: a profile's lessons, and what one game has proved."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from calibration.lessons import Strip
from calibration.profile import Profile
from scoring import protocol
from vision import crops, networks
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
            return networks.see(self.model, self.patches, self.rings, views=2)
        chances, embeddings, rest = {}, {}, self.outputs
        for head, classes in self.model.heads.items():
            ends = [len(classes), len(classes) + self.model.embedding]
            chances[head], embeddings[head], rest = np.split(rest, ends, axis=1)
        return Seen(self.model, self.patches, self.rings, chances, embeddings)

    def stored(self, photo: str) -> dict[str, Strip]:
        return crops.Crops({self.model.name: self.patches}, self.rings, self.labels).strips(photo)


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
            self._lessons[model.name] = {}
            for lesson in self._profile.lessons.consulted(model.name):
                kept = crops.stored(self._profile, model.name, lesson)
                photo = self._profile.lessons.strips(lesson)[model.name].notes.get("photo")
                if self._without is None or photo != self._without:
                    labelled = Labelled(model, kept.patches[model.name], kept.rings, kept.labels)
                    self._lessons[model.name][lesson] = labelled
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
