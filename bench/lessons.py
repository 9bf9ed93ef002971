"""Checks that a lesson is certain: `python -m bench.lessons FOLDER…`, on folders that `bench.reading` marks.

From no lessons, each misread photo in turn is corrected at its wrong places and taught. After the last,
every photo of the folder is read again.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

import cv2

from bench.marking import verdict
from bench.reading import Case, answer, cases_in
from calibration.profile import Profile
from scoring.errors import TablescoreError
from vision import photo
from vision.reader import Reader
from vision.reading import Reading, misread, tokens_of
from vision.subjects import subjects


def _reading(reader: Reader, folder: Path, case: Case) -> Reading | None:
    said = answer(reader, folder / case["photo"], case["kind"], told=True)
    return said if isinstance(said, Reading) else None


def _course(reader: Reader, folder: Path, cases: list[Case], seconds: list[float]) -> Counter[str]:
    counts, corrected, before = Counter(photos=len(cases)), [], []
    for case in cases:
        before.append(verdict(_reading(Reader(), folder, case), case["rows"]))
        reading = _reading(reader, folder, case)
        if reading and (wrong := misread(reading, tokens_of(case["kind"], case["rows"]))):
            picture, start = photo.load(folder / case["photo"]), time.process_time()
            try:
                learned = reader.learn(
                    picture, case["kind"], {"rows": case["rows"]}, source="correction", vouched=wrong
                )
            except TablescoreError as error:
                print(f"  {folder / case['photo']} was refused as a lesson: {error}")
                counts["refused as lessons"] += 1
                continue
            seconds.append(time.process_time() - start)
            counts["taught"] += 1
            counts["taught, and said to be still wrong"] += bool(learned.wrong)
            corrected.append(case)
    for case, was in zip(cases, before, strict=True) if corrected else ():
        now = verdict(_reading(reader, folder, case), case["rows"])
        if case in corrected:
            counts[f"taught, and now {now}"] += 1
        elif now != was:
            counts[f"not taught, {was} and now {now}"] += 1
        if now != "exact" and (case in corrected or now != was):
            print(f"  {folder / case['photo']} was {was}, and is {now}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    args, counts, seconds = parser.parse_args(), Counter[str](), list[float]()
    cv2.setNumThreads(1)
    for folder in args.folders:
        for subject in subjects():
            cases = [case for case in cases_in(folder, subject) if case["use"] not in ("lesson", "covered", "refuse")]
            with tempfile.TemporaryDirectory() as home:
                counts.update(_course(Reader(Profile(Path(home))), folder, cases, seconds))
    print(*(f"{name}: {count}" for name, count in sorted(counts.items())), sep="\n")
    print(f"The slowest lesson took {max(seconds, default=0):.1f} s.")


if __name__ == "__main__":
    main()
