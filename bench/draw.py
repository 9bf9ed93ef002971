"""Draws photos of editions that are kept out of training: `python -m bench.draw FOLDER`.

Each edition gets a folder with a `truth.jsonl`, which `bench.reading` marks, and a `tables.jsonl`, for `bench.tables`.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from bench.editions import FIRST_HELD_OUT_SEED, held_out_art
from simulator import photos, samples
from simulator.city import deals, tables
from simulator.city.edition import CityEdition
from simulator.layout import Layout
from simulator.pier.edition import PierEdition
from vision import photo
from vision.subjects import subjects

SIZE, TABLE_SIZE = (1280, 960), (2400, 1800)
USES = ("lesson",) * 2 + ("plain",) * 5 + ("rough",) * 5 + ("kitchen",) * 2 + ("covered", "refuse")
_TABLE_CONDITIONS = photos.Conditions(20, 12, 0.3)
Case = dict[str, object]


def _incomplete(rng: Random, subject: str, edition: samples.Edition) -> np.ndarray:
    """A drop with a cube missing, or a city or pier whose last column the frame cuts in half."""
    if subject == "shake" and isinstance(edition, CityEdition):
        cubes = list("".join(deals.random_drop(rng)))
        cubes[rng.randrange(9)] = "."
        layout = edition.drop(rng, ["".join(cubes[n : n + 3]) for n in (0, 3, 6)])
        return samples.shoot(rng, layout, edition, photos.PLAIN, SIZE).photo.picture
    layout = edition.random_layout(rng, subject)
    shot = samples.shoot(rng, layout, edition, photos.PLAIN, SIZE).photo
    edge = shot.pixels(np.array(list(layout.centres.values())), layout.height)[:, 0].max()
    return shot.picture[:, : int(edge)]


def _flipped(layout: Layout) -> Case:
    firsts = [layout.looks.get(place) for place in [(-1, 0), (-1, 2), (-1, 4), (0, -1), (2, -1), (4, -1)]]
    return {"bonus_flipped": [look == "flipped" for look in firsts]} if all(firsts) else {}


def _cases(rng: Random, subject: str, edition: samples.Edition, folder: Path) -> Iterator[Case]:
    for n, use in enumerate(USES):
        name = f"{subject}-{n:02}.jpg"
        if use == "refuse":
            (folder / name).write_bytes(photo.encode(_incomplete(rng, subject, edition)))
            yield {"photo": name, "kind": subject, "use": use}
            continue
        conditions, layout = photos.ROUGH if use == "rough" else photos.PLAIN, edition.random_layout(rng, subject)
        if use == "kitchen":
            conditions = replace(conditions, nuisance=rng.choice(photos.NUISANCES))
        sample = samples.shoot(rng, layout, edition, conditions, SIZE, covered=use == "covered")
        (folder / name).write_bytes(photo.encode(sample.photo.picture, rng.randint(75, 92)))
        yield {"photo": name, "kind": subject, "use": use, "rows": sample.rows} | _flipped(layout)


def _table(rng: Random, edition: CityEdition, folder: Path) -> Case:
    boards, drop = [deals.random_city(rng) for _ in range(rng.randint(2, 4))], deals.random_drop(rng)
    bonus = [deals.random_bonus(rng) for _ in boards]
    shot = tables.photograph(rng, edition, boards, bonus, drop, _TABLE_CONDITIONS, TABLE_SIZE)
    (folder / "table.jpg").write_bytes(photo.encode(shot.picture))
    return {"photo": "table.jpg", "cities": boards, "shake": drop}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--editions", type=int, default=20)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument(
        "--simple", action="store_true", help="small pictures on flat colours, in place of detailed art"
    )
    parser.add_argument("--printed", action="store_true", help="piers edge to edge, with upright inspectors")
    parser.add_argument("--subjects", nargs="+", choices=subjects(), default=list(subjects()))
    args, art = parser.parse_args(), held_out_art()
    for n in range(args.first, args.first + args.editions):
        folder, seed, cases = args.folder / f"edition-{n:03}", FIRST_HELD_OUT_SEED + n, list[Case]()
        folder.mkdir(parents=True, exist_ok=True)
        for subject in args.subjects:
            rng, edition = Random(f"{subject} {seed}"), samples.edition_for(subject, seed, art, not args.simple)
            if args.printed and subject == "pier":
                edition = PierEdition(seed, art, printed=True)
            cases += _cases(rng, subject, edition, folder)
            if subject == "city" and isinstance(edition, CityEdition):
                (folder / "tables.jsonl").write_text(json.dumps(_table(rng, edition, folder)) + "\n")
        (folder / "truth.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))


if __name__ == "__main__":
    main()
