"""Time and memory of reading, on one core: `python -m bench.speed`."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from random import Random

import cv2
from PIL import Image

from bench.editions import FIRST_HELD_OUT_SEED, held_out_art
from calibration.profile import Profile
from scoring.errors import TablescoreError
from simulator import photos, samples
from simulator.city import deals, tables
from simulator.city.edition import CityEdition
from vision import photo
from vision.reader import Reader
from vision.subjects import subjects

SIZE, TABLE_SIZE, PHOTOS = (1600, 1200), (2400, 1800), 8
_art = cache(held_out_art)
_PEAK = "import re; print(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1])"


def _sample(subject: str, edition: int, n: int = 0) -> samples.Sample:
    rng, pieces = Random(f"{edition} {n}"), samples.edition_for(subject, FIRST_HELD_OUT_SEED + edition, _art(), True)
    return samples.shoot(rng, pieces.random_layout(rng, subject), pieces, photos.PLAIN, SIZE)


def _table(edition: int) -> bytes:
    rng, pieces = Random(edition), CityEdition(FIRST_HELD_OUT_SEED + edition, _art(), detailed=True)
    boards, bonus = [deals.random_city(rng) for _ in range(4)], [deals.random_bonus(rng) for _ in range(4)]
    shot = tables.photograph(rng, pieces, boards, bonus, deals.random_drop(rng), photos.PLAIN, TABLE_SIZE)
    return photo.encode(shot.picture)


def _milliseconds(work: Callable[[], object], times: int = 3) -> float:
    spent = []
    for _ in range(times):
        start = time.process_time()
        work()
        spent.append(time.process_time() - start)
    return 1000 * statistics.median(spent)


def _warm(kind: str) -> None:
    """Decoding and reading, untaught and after two lessons, beside decoding alone."""
    times = []
    for edition in range(PHOTOS):
        jpeg = _table(edition) if kind == "table" else photo.encode(_sample(kind, edition).photo.picture)
        subject, picture = "city" if kind == "table" else kind, photo.decode(jpeg)
        with tempfile.TemporaryDirectory() as name, suppress(TablescoreError):
            taught = Reader(Profile(Path(name)))
            for lesson in (_sample(subject, edition, n) for n in (1, 2)):
                taught.teach(lesson.photo.picture, subject, {"rows": lesson.rows})
            readings = [_milliseconds(partial(reader.read_as, picture, kind)) for reader in (Reader(), taught)]
            times.append((_milliseconds(partial(photo.decode, jpeg)), *readings))
    decode, *readings = (statistics.median(column) for column in zip(*times, strict=True))
    told = " and ".join(f"{decode + ms:.0f} ms ({1 + ms / decode:.1f} decodes)" for ms in readings)
    print(f"{kind}: decoded in {decode:.0f} ms; in all, untaught and taught, {told}")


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
    sample, reader = _sample("city", 0), Reader(Profile(folder))
    for count in range(1, 41):
        picture = sample.photo.picture[count:]  # the same picture would replace its own lesson
        teaching = _milliseconds(partial(reader.teach, picture, "city", {"rows": sample.rows}), 1)
        if count in (2, 40):
            reading = _milliseconds(partial(reader.read, picture, "city"), 5)
            print(f"city after {count} lessons: teaching {teaching:.0f} ms, reading {reading:.0f} ms")


def main() -> None:
    cv2.setNumThreads(1)
    for kind in (*subjects(), "table"):
        _warm(kind)
    with tempfile.TemporaryDirectory() as name:
        _large(Path(name))
        _lessons(Path(name))
        Path(name, "table.jpg").write_bytes(_table(0))
        print(f"a table, from start to answer: {_command('read', 'table', str(Path(name, 'table.jpg')))}")
        Path(name, "q").write_text('{"rows": ["R1 R2 R3", "B4 . R5"], "card": "R4", "deck": ["R1", "B3"]}')
        for command in ("score", "hint"):
            print(f"{command}, from start to answer: {_command(command, str(Path(name, 'q')))}")


if __name__ == "__main__":
    main()
