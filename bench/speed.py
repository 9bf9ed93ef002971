"""Time and memory of reading, on one core: `python -m bench.speed`."""

import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np
from PIL import Image

from bench.editions import FIRST_HELD_OUT_SEED
from calibration.profile import Profile
from scoring.errors import TablescoreError
from scoring.pier.cards import STAND_IN_DECK
from simulator import photos, samples
from simulator.city.edition import CityEdition
from simulator.pier.edition import PierEdition
from vision import cards, locate, models, photo, spread, squares
from vision.finder import Found
from vision.knowledge import Knowledge
from vision.reader import Reader

SIZE, PHOTOS = (1600, 1200), 12
_PEAK = "import re; print(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1])"


def _sample(kind: str, n: int) -> samples.Sample:
    rng, edition = Random(n), (PierEdition if kind == "pier" else CityEdition)(FIRST_HELD_OUT_SEED + n)
    return samples.shoot(rng, samples.random_layout(rng, kind, edition), edition, photos.PLAIN, SIZE)


def _milliseconds(work: Callable[[], object], times: int = 3) -> float:
    spent = []
    for _ in range(times):
        start = time.process_time()
        work()
        spent.append(time.process_time() - start)
    return 1000 * statistics.median(spent)


def _look_at_cards(picture: np.ndarray, found: Found) -> spread.Spread:
    return spread.look(picture, found.lattice, spread.leads(picture, found), "top")


def _stages(kind: str, jpeg: bytes, knowledge: Knowledge) -> dict[str, Callable[[], Any]]:
    picture = photo.decode(jpeg)
    if kind == "pier":
        find: Callable[[], Any] = partial(locate.pier, picture)
        look: Callable[[], Any] = partial(_look_at_cards, picture, find())
        judge = partial(cards.read, look(), knowledge, STAND_IN_DECK)
    else:
        find = partial(locate.square_grid, picture, kind)
        look = partial(squares.look, picture, kind, find(), None)
        judge = partial(squares.read, look(), knowledge)
    return {"decode": partial(photo.decode, jpeg), "find": find, "look": look, "judge": judge}


def _by_stage(kind: str) -> None:
    times, memory = defaultdict(list), defaultdict(list)
    for n in range(PHOTOS):
        with suppress(TablescoreError):
            for name, stage in _stages(kind, photo.encode(_sample(kind, n).photo.picture), Knowledge(None)).items():
                times[name].append(_milliseconds(stage))
                tracemalloc.start()
                stage()
                memory[name].append(tracemalloc.get_traced_memory()[1] / 1e6)
                tracemalloc.stop()
    whole = statistics.median(map(sum, zip(*times.values(), strict=True)))
    parts = ", ".join(f"{name} {statistics.median(times[name]):.0f} ms, {max(memory[name]):.0f} MB" for name in times)
    print(f"{kind}: {whole:.0f} ms, {whole / statistics.median(times['decode']):.1f} decodes ({parts})")


def _command(*arguments: str) -> str:
    script = f"from tablescore.cli import main; main({list(arguments)!r}); {_PEAK}"
    start = time.perf_counter()
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    return f"{time.perf_counter() - start:.2f} s, peak {int(output.split()[-1]) // 1024} MB"


def _large(folder: Path) -> None:
    picture = Image.fromarray(_sample("pier", 0).photo.picture[..., ::-1])
    for megapixels, name, options in (
        (2, "a.jpg", {}),
        (12, "a.jpg", {}),
        (48, "a.jpg", {}),
        (48, "progressive.jpg", {"progressive": True}),
        (48, "a.png", {"compress_level": 1}),
        (60, "a.png", {"compress_level": 1}),
    ):
        width = round((megapixels * 4e6 / 3) ** 0.5)
        picture.resize((width, width * 3 // 4)).save(path := folder / name, **options)
        try:
            decoding = f"decoded in {_milliseconds(partial(photo.load, path)):.0f} ms"
        except TablescoreError:
            decoding = "refused"
        print(f"{megapixels} MP {name}: {decoding}; whole command {_command('read', 'pier', str(path))}")


def _lessons(folder: Path) -> None:
    sample, reader, taught = _sample("city", 0), Reader(Profile(folder)), 0
    teach = partial(reader.teach, sample.photo.picture, "city", {"rows": sample.rows})
    for lessons in (2, 200):
        teaching, taught = _milliseconds(teach, lessons - taught), lessons
        reading = _milliseconds(partial(reader.read, sample.photo.picture, "city"), 15)
        print(f"city after {lessons} lessons: teaching {teaching:.0f} ms, reading {reading:.0f} ms")


def main() -> None:
    cv2.setNumThreads(1)
    for kind in models.KINDS:
        _by_stage(kind)
    with tempfile.TemporaryDirectory() as name:
        _large(Path(name))
        _lessons(Path(name))
        Path(name, "q").write_text('{"rows": ["R1 R2 R3", "B4 . R5"], "card": "R4", "deck": ["R1", "B3"]}')
        for command in ("score", "hint"):
            print(f"{command}, from start to answer: {_command(command, str(Path(name, 'q')))}")


if __name__ == "__main__":
    main()
