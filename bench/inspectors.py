"""Whether things that training never drew are found as inspectors: `python -m bench.inspectors THINGS FOLDER…`.

THINGS holds cut-out pictures, as PNG. One is pasted, with no shadow, on two bare red vendors of each plain pier in
folders that `bench.reading` marks. The lessons show only the edition's own inspectors.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

import cv2
import numpy as np

from bench.reading import cases_in, taught
from scoring.pier.cards import CARDS, INSPECTORS, is_red_vendor
from simulator import paint
from simulator.art import trimmed
from vision import photo
from vision.lattice import Place, points
from vision.reader import Reader
from vision.reading import Reading, misread, tokens_of

_SIZES = 0.3, 0.45  # of a card: the least and the most of a thing's longer side
_OFF_CENTRE = 0.15  # of a card


def _paste(rng: Random, picture: np.ndarray, reading: Reading, thing: np.ndarray) -> list[Place]:
    """Returns the places that now have it."""
    bare = [place for place, token in reading.tokens.items() if token in CARDS and is_red_vendor(token)]
    spare = INSPECTORS - "".join(reading.rows).count("*")
    places = rng.sample(bare, min(2, len(bare), spare))
    lit = (thing * (*[np.percentile(picture, 99) / 255] * 3, 1)).astype(np.uint8)
    for centre in points(places):
        x, y = reading.lattice.pixels(centre + [rng.uniform(-_OFF_CENTRE, _OFF_CENTRE) for _ in "xy"])
        pixels = reading.lattice.pitch(centre[None]) * rng.uniform(*_SIZES) * len(thing) / max(thing.shape)
        paint.stamp(picture, lit, x / picture.shape[1], y / len(picture), pixels / min(picture.shape[:2]))
    return places


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("things", type=Path)
    parser.add_argument("folders", nargs="+", type=Path)
    args, rng, counts = parser.parse_args(), Random(0), Counter[tuple[str, str]]()
    things = [
        trimmed(np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED))) for path in sorted(args.things.iterdir())
    ]
    cv2.setNumThreads(1)
    for folder in args.folders:
        cases = cases_in(folder, "pier")
        with tempfile.TemporaryDirectory() as home:
            lessons = [case for case in cases if case["use"] == "lesson"]
            readers = {"untaught": Reader(), "taught": Reader(taught(folder, lessons, "taught", Path(home)))}
            for case in (case for case in cases if case["use"] == "plain"):
                picture = photo.load(folder / case["photo"])
                before = readers["taught"].read(picture, "pier")
                if misread(before, tokens_of("pier", case["rows"])):
                    continue
                places = _paste(rng, picture, before, rng.choice(things))
                for name, reader in readers.items():
                    after = reader.read(picture, "pier")
                    for place in places:
                        missed = "missed, and marked" if place in after.unsure else "missed silently"
                        counts[name, "found" if "*" in after.tokens.get(place, "") else missed] += 1
    print(*(f"{name}, {result}: {count}" for (name, result), count in sorted(counts.items())), sep="\n")


if __name__ == "__main__":
    main()
