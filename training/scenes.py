"""Draws the training set. Each edition is photographed several times, to teach what makes two pieces alike."""

import itertools
import pickle
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from random import Random

from simulator import exposure
from training import bystanders
from training.art import LibraryArt
from training.city import scenes as city
from training.pier import scenes as pier
from training.pier import signs
from training.records import PhotoRecord

FIRST_HELD_OUT_SEED = 10**6
_FIRST_LESSON_SEED = 500_000  # the learner is fitted on editions that the networks have not seen
_EDITIONS_A_FILE = 250
_PHOTOS_FOR_LESSONS = 5
LESSONS = 2  # the first of those
_SHOOTERS = {"shake": city.shoot, "city": city.shoot, "pier": pier.shoot}


def _records(subject: str, seed: int, art: LibraryArt) -> Iterable[dict[str, PhotoRecord]]:
    if subject == "none":
        return bystanders.photos(subject, seed, art)
    if subject == "signs":
        return signs.photos(seed, art)
    return [records for _, _, records in itertools.islice(_SHOOTERS[subject](subject, seed, art), 2)]


def draw(folder: Path, art: LibraryArt, subject: str, editions: int, first: int = 0) -> None:
    """Writes files for each network: single photos for the finder, and pairs of photos for the others."""
    for start in range(first, first + editions, _EDITIONS_A_FILE):
        sets = defaultdict[str, list](list)
        for seed in range(start, min(start + _EDITIONS_A_FILE, first + editions)):
            found = defaultdict[str, list](list)
            for photo in _records(subject, seed, art):
                for name, record in photo.items():
                    found[name].append(record)
            sets["finder"] += found.pop("finder", [])
            for name, pair in found.items():
                if len(pair) == 2:
                    sets[name].append(pair)
        for name, records in sets.items():
            (folder / f"{name}.{subject}.{start}.pickle").write_bytes(pickle.dumps(records))


def draw_lessons(folder: Path, art: LibraryArt, subject: str, editions: int, first: int = _FIRST_LESSON_SEED) -> None:
    """Writes whole photos for the learner, each with what lies at its places.

    A pier's last photo has inspectors that only the lessons' bare cards can reveal.
    """
    drawn = []
    for seed in range(first, first + editions):
        shots = list(itertools.islice(_SHOOTERS[subject](subject, seed, art, fair=True), _PHOTOS_FOR_LESSONS))
        if subject == "pier":
            taught = {look for sample, _, _ in shots[:LESSONS] for look in sample.layout.looks.values()}
            pier.add_strange_inspectors(Random(seed), *shots[-1][:2], taught)
        drawn.append([(exposure.jpeg(picture, 95), sample.layout.looks) for sample, picture, _ in shots])
    (folder / f"lessons.{subject}.{first}.pickle").write_bytes(pickle.dumps(drawn))


def load(folder: Path, name: str) -> list:
    """Everything drawn into `folder` for one network."""
    return [record for path in sorted(folder.glob(f"{name}.*.pickle")) for record in pickle.loads(path.read_bytes())]
