"""Draws photos of editions that are kept out of training: `python -m bench.draw FOLDER [EDITIONS] [FIRST]`.

Each edition gets a folder with a `truth.jsonl`, which `bench.reading` marks.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np

from bench.editions import FIRST_HELD_OUT_SEED, held_out_art
from simulator import deals, photos, samples
from simulator.art import Art
from simulator.city.edition import CityEdition
from simulator.pier.edition import PierEdition
from vision import models, photo

SIZE = (1280, 960)
USES = ("lesson",) * 2 + ("plain",) * 5 + ("rough",) * 5 + ("covered", "refuse")


def _incomplete(rng: Random, kind: str, edition: samples.Edition) -> np.ndarray:
    """A drop with a cube missing, or a city or pier whose last column the frame cuts in half."""
    if kind == "shake" and isinstance(edition, CityEdition):
        cubes = list("".join(deals.random_drop(rng)))
        cubes[rng.randrange(9)] = "."
        layout = edition.drop(rng, ["".join(cubes[n : n + 3]) for n in (0, 3, 6)])
        return samples.shoot(rng, layout, edition, photos.PLAIN, SIZE).photo.picture
    layout = samples.random_layout(rng, kind, edition)
    shot = samples.shoot(rng, layout, edition, photos.PLAIN, SIZE).photo
    edge = shot.pixels(np.array(list(layout.centres.values())), layout.height)[:, 0].max()
    return shot.picture[:, : int(edge)]


def _cases(seed: int, art: Art, folder: Path) -> Iterator[dict[str, object]]:
    for kind in models.KINDS:
        rng, edition = Random(f"{kind} {seed}"), PierEdition(seed, art) if kind == "pier" else CityEdition(seed, art)
        for n, use in enumerate(USES):
            name = f"{kind}-{n:02}.jpg"
            if use == "refuse":
                (folder / name).write_bytes(photo.encode(_incomplete(rng, kind, edition)))
                yield {"photo": name, "kind": kind, "use": use}
                continue
            conditions = photos.ROUGH if use == "rough" else photos.PLAIN
            layout = samples.random_layout(rng, kind, edition)
            sample = samples.shoot(rng, layout, edition, conditions, SIZE, covered=use == "covered")
            (folder / name).write_bytes(photo.encode(sample.photo.picture, rng.randint(75, 92)))
            yield {"photo": name, "kind": kind, "use": use, "rows": sample.rows}


def main() -> None:
    count, first = (int(text) for text in (sys.argv[2:] + ["20", "0"][len(sys.argv) - 2 :]))
    art = held_out_art()
    for n in range(first, first + count):
        folder = Path(sys.argv[1], f"edition-{n:03}")
        folder.mkdir(parents=True, exist_ok=True)
        lines = [json.dumps(case) + "\n" for case in _cases(FIRST_HELD_OUT_SEED + n, art, folder)]
        (folder / "truth.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
