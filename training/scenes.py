"""Draws the training set: `python -m training.scenes FOLDER ART SUBJECT FIRST_SEED EDITIONS`.

Each edition is photographed twice, so that the networks can learn what makes two pieces alike.
"""

import argparse
import pickle
from collections import defaultdict
from pathlib import Path

import cv2

from training import bystanders
from training.art import LibraryArt
from training.city import scenes as city
from training.pier import scenes as pier

FIRST_HELD_OUT_SEED = 10**6
_EDITIONS_A_FILE = 250
_DRAWERS = {"shake": city.photos, "city": city.photos, "pier": pier.photos, "none": bystanders.photos}


def _draw(folder: Path, art: LibraryArt, subject: str, seeds: range) -> None:
    """Writes a file for each network: single photos for the finder, and pairs of photos for the others."""
    sets = defaultdict[str, list](list)
    for seed in seeds:
        found = defaultdict[str, list](list)
        for photo in _DRAWERS[subject](subject, seed, art):
            for name, record in photo.items():
                found[name].append(record)
        sets["finder"] += found.pop("finder")
        for name, pair in found.items():
            if len(pair) == 2:
                sets[name].append(pair)
    for name, records in sets.items():
        (folder / f"{name}.{subject}.{seeds[0]}.pickle").write_bytes(pickle.dumps(records))


def load(folder: Path, name: str) -> list:
    """Everything drawn into `folder` for one network."""
    return [record for path in sorted(folder.glob(f"{name}.*.pickle")) for record in pickle.loads(path.read_bytes())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("art", type=Path, help="the folder of picture packs; see docs/training.md")
    parser.add_argument("subject", choices=_DRAWERS)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("editions", type=int)
    args = parser.parse_args()
    end = args.first_seed + args.editions
    if end > FIRST_HELD_OUT_SEED:
        parser.error(f"Seeds from {FIRST_HELD_OUT_SEED} are kept for the benchmarks.")
    cv2.setNumThreads(1)
    args.folder.mkdir(parents=True, exist_ok=True)
    art = LibraryArt(args.art)
    for first in range(args.first_seed, end, _EDITIONS_A_FILE):
        _draw(args.folder, art, args.subject, range(first, min(first + _EDITIONS_A_FILE, end)))


if __name__ == "__main__":
    main()
