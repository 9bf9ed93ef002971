"""What a reader has learned: from a profile's lessons, and from what one game has proved."""

import io
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, fields
from zipfile import BadZipFile

import numpy as np

from calibration.profile import Profile
from scoring import protocol
from scoring.errors import StorageError
from vision import crops, networks
from vision.crops import Crops
from vision.examples import Examples
from vision.ridge import Fit, Fits
from vision.subjects import Subject

MOST_PROVED = 12  # readings of each subject that one game keeps
_SAME_PIXELS = 1.5  # of 255: two thumbnails that differ by less, in the root mean square, are of one photo
_THUMBNAIL = 12  # pixels


@dataclass(frozen=True)
class Known:
    """What is known of one subject's pieces."""

    labels: list[str]  # of every piece in the lessons
    thumbnails: np.ndarray  # of the same
    fits: Fits

    def recalled(self, patches: np.ndarray) -> dict[int, str]:
        """The labels of the patches that are the very ones of a lesson, by their rows."""
        if not self.labels:
            return {}
        small, known = crops.thumbnails(patches, _THUMBNAIL), self.thumbnails.reshape(len(self.labels), -1)
        turned = np.array([np.rot90(small, turns, axes=(1, 2)) for turns in range(4)]).reshape(4, len(small), -1)
        squares = (turned[0] ** 2).sum(axis=1)[:, None] + (known**2).sum(axis=1) - 2 * (turned @ known.T).max(axis=0)
        same = np.flatnonzero(squares.min(axis=1) < _SAME_PIXELS**2 * known.shape[1])
        return {int(n): self.labels[squares[n].argmin()] for n in same}


def _packed(fits: Fits) -> bytes:
    arrays = {f"{name} {part}": array for name, fit in fits.items() for part, array in vars(fit).items()}
    np.savez(packed := io.BytesIO(), **arrays)
    return packed.getvalue()


def _unpacked(packed: bytes) -> Fits:
    arrays = np.load(io.BytesIO(packed))
    names = {key.split()[0] for key in arrays}
    return {name: Fit(*(arrays[f"{name} {part.name}"] for part in fields(Fit))) for name in names}


class Knowledge:
    """Its methods raise StorageError if the profile cannot be read."""

    def __init__(self, profile: Profile | None) -> None:
        self._profile = profile
        self._revision = ""
        self._studied: dict[int, Examples] = {}
        self._proved = defaultdict[str, deque[Examples]](lambda: deque(maxlen=MOST_PROVED))
        self._known: dict[str, Known] = {}
        self.settings: protocol.SettingsSource = profile.settings if profile else protocol.shipped

    def refresh(self) -> None:
        """Takes in lessons that were given or forgotten since the last call, by any process."""
        if self._profile and (revision := self._profile.lessons.revision()) != self._revision:
            if not revision.startswith(self._revision):  # more has happened than a further lesson
                self._studied.clear()
            self._known.clear()
            self._revision = revision

    def _crops(self, subject: Subject) -> dict[int, Crops]:
        """Of each lesson that is consulted, by its id, oldest first."""
        if not self._profile:
            return {}
        stored = {
            n: crops.stored(self._profile, subject.name, n) for n in self._profile.lessons.consulted(subject.name)
        }
        return {lesson: kept for lesson, kept in stored.items() if kept.labelled}

    def _examples(self, subject: Subject, lessons: dict[int, Crops]) -> list[Examples]:
        for lesson in lessons.keys() - self._studied.keys():
            self._studied[lesson] = Examples.of(subject, lessons[lesson], lesson)
        return [self._studied[lesson] for lesson in lessons]

    def lessons(self, subject: Subject, but_for_photo: str | None = None) -> list[Examples]:
        """The stored lessons that are consulted, oldest first."""
        others = {lesson: kept for lesson, kept in self._crops(subject).items() if kept.photo != but_for_photo}
        return self._examples(subject, others)

    def add_proved(self, subject: Subject, kept: Crops) -> None:
        if kept.labelled:
            self._proved[subject.name].append(Examples.of(subject, kept))
            self._known.pop(subject.name, None)

    def _fits(self, subject: Subject, lessons: dict[int, Crops]) -> Fits:
        """Those of the lessons alone are cached in the profile, until the lessons or the weights change."""
        if proved := self._proved[subject.name]:
            return Examples.joined([*self._examples(subject, lessons), *proved]).fits()
        if not self._profile or not lessons:
            return {}
        source = f"{[networks.fingerprint(model.name) for model in subject.models]} {list(lessons)}"
        with suppress(BadZipFile, EOFError, KeyError, ValueError):
            return _unpacked(self._profile.lessons.cached(source))
        fits = Examples.joined(self._examples(subject, lessons)).fits()
        with suppress(StorageError):  # a full disk only makes the next start slower
            self._profile.lessons.cache(list(lessons)[-1], subject.models[0].name, source, _packed(fits))
        return fits

    def of(self, subject: Subject) -> Known:
        if subject.name not in self._known:
            lessons, whole = self._crops(subject), subject.models[0].name
            labels = [label for kept in lessons.values() for label in kept.labelled.values()]
            patches = [kept.patches[whole][row] for kept in lessons.values() for row in kept.labelled]
            fits = self._fits(subject, lessons)
            self._known[subject.name] = Known(labels, crops.thumbnails(patches, _THUMBNAIL), fits)
        return self._known[subject.name]
