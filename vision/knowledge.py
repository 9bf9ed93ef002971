"""The examples that a reader learns from: a profile's lessons, and what one game has proved."""

import io
from collections import defaultdict, deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from zipfile import BadZipFile

import numpy as np

from calibration.profile import Profile
from scoring import protocol
from scoring.errors import StorageError
from vision import crops, networks, opinion
from vision.crops import Crops
from vision.examples import Examples
from vision.models import Model
from vision.opinion import Opinion
from vision.subjects import Subject

MOST_PROVED = 12  # readings of each subject that one game keeps
_CLEAR_SLIP = 2  # the margin by which twins must outvote a label before it is left out
_BYTE = 127  # a texture is cached as whole numbers up to this


@dataclass(frozen=True)
class Known:
    """What is known of one subject's pieces."""

    vouched: Examples | None  # every piece of the lessons
    matched: Examples | None  # those with which new pieces are compared

    def recalled(self, patches: np.ndarray) -> dict[int, str]:
        return self.vouched.recalled(patches) if self.vouched else {}


def examples_of(subject: Subject, kept: Crops, lesson: int = 0, views: Mapping[str, Opinion] | None = None) -> Examples:
    """The labelled crops as today's networks see them, unless those `views` of them are at hand."""
    rows = list(kept.labelled)
    views = views or {model.name: _studied(model, kept) for model in subject.models}
    return Examples(subject, list(kept.labelled.values()), [(lesson, row) for row in rows], views)


def _patches(model: Model, kept: Crops) -> np.ndarray:
    return kept.patches.get(model.name, np.zeros((len(kept.rings), model.pixels, model.pixels, 3), np.uint8))


def _studied(model: Model, kept: Crops) -> Opinion:
    # A network judges by comparison, so it is shown the crops with no label too.
    view = opinion.ask(model, _patches(model, kept), kept.rings).only(list(kept.labelled)).at_every_turn()
    view.textures[:] = np.rint(view.textures * _BYTE) / _BYTE * (model.name in kept.patches)
    return view


def _packed(views: Mapping[str, Opinion]) -> bytes:
    arrays: dict[str, Any] = {}
    for name, view in views.items():
        arrays |= {f"{name} chances {head}": chances for head, chances in view.chances.items()}
        arrays[f"{name} embeddings"] = view.embeddings
        arrays[f"{name} textures"] = np.rint(view.textures * _BYTE).astype(np.int8)
    np.savez(packed := io.BytesIO(), **arrays)
    return packed.getvalue()


def _unpacked(model: Model, kept: Crops, packed: bytes) -> Opinion:
    arrays, rows = np.load(io.BytesIO(packed)), list(kept.labelled)
    chances = {head: arrays[f"{model.name} chances {head}"] for head in model.heads}
    textures = arrays[f"{model.name} textures"].astype(np.float32) / _BYTE
    embeddings, no_spots = arrays[f"{model.name} embeddings"], np.zeros((len(rows), 0))
    return Opinion(model, _patches(model, kept)[rows], kept.rings[rows], chances, embeddings, textures, no_spots)


def chosen(examples: Examples) -> Examples | None:
    """A few of each label, which bounds the time of a reading: those that the networks know least, and the latest."""
    rows, most = list[int](), examples.subject.most_examples
    for label in sorted(set(examples.labels) - set(examples.subject.unmatched)):
        latest_first = np.flatnonzero(np.array(examples.labels) == label)[::-1].tolist()
        hardest = sorted(latest_first, key=lambda n: examples.expected[n])[: most // 2]
        rows += list(dict.fromkeys(hardest + latest_first))[:most]
    few = examples.only(rows)
    sound = np.setdiff1d(np.arange(len(rows)), few.slips(_CLEAR_SLIP))
    return few.only(sound) if len(sound) else None


class Knowledge:
    """Its methods raise StorageError if the profile cannot be read."""

    def __init__(self, profile: Profile | None) -> None:
        self._profile = profile
        self._revision = ""
        self._lessons: dict[str, list[Examples]] = {}
        self._proved = defaultdict[str, deque[Examples]](lambda: deque(maxlen=MOST_PROVED))
        self._known: dict[str, Known] = {}
        self.settings: protocol.SettingsSource = profile.settings if profile else protocol.shipped

    def refresh(self) -> None:
        """Takes in lessons that were given or forgotten since the last call, by any process."""
        if self._profile and (revision := self._profile.lessons.revision()) != self._revision:
            self._lessons.clear()
            self._known.clear()
            self._revision = revision

    def lessons(self, subject: Subject, but_for_photo: str | None = None) -> list[Examples]:
        """The stored lessons that are consulted, oldest first."""
        if not self._profile:
            return []
        found = []
        for lesson in self._profile.lessons.consulted(subject.name):
            kept = crops.stored(self._profile, subject.name, lesson)
            if kept.labelled and kept.photo != but_for_photo:
                found.append(examples_of(subject, kept, lesson, self._views(self._profile, subject, lesson, kept)))
        return found

    @staticmethod
    def _views(profile: Profile, subject: Subject, lesson: int, kept: Crops) -> dict[str, Opinion]:
        """From the profile's cache, which is filled whenever it was made by other weights, or is damaged."""
        weights = " ".join(networks.fingerprint(model.name) for model in subject.models)
        with suppress(BadZipFile, EOFError, KeyError, ValueError):
            if packed := profile.lessons.cached(lesson, weights):
                return {model.name: _unpacked(model, kept, packed) for model in subject.models}
        packed = _packed({model.name: _studied(model, kept) for model in subject.models})
        with suppress(StorageError):  # a full disk only makes the next start slower
            profile.lessons.cache(lesson, subject.models[0].name, weights, packed)
        return {model.name: _unpacked(model, kept, packed) for model in subject.models}

    def add_proved(self, subject: Subject, kept: Crops) -> None:
        if kept.labelled:
            self._proved[subject.name].append(examples_of(subject, kept))
            self._known.pop(subject.name, None)

    def of(self, subject: Subject) -> Known:
        if subject.name not in self._known:
            lessons = self._lessons[subject.name] = self._lessons.get(subject.name) or self.lessons(subject)
            everything = [*lessons, *self._proved[subject.name]]
            vouched = Examples.joined(lessons) if lessons else None
            self._known[subject.name] = Known(vouched, chosen(Examples.joined(everything)) if everything else None)
        return self._known[subject.name]
