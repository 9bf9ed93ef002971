"""Marks the reader on folders of photos: `python -m bench.reading FOLDER…`.

A folder's `truth.jsonl` gives each `photo` with its `kind`, `rows` and `use`. Those whose use is `lesson` are
taught, and those whose use is `refuse` count as exact when they are refused. The profiles are:

  untaught  no lessons
  taught    every lesson
  one       only the lesson with the fewest sorts of piece, which is the likeliest to do harm
  slip      every lesson, with one piece misnamed in the first
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import cv2

from bench.marking import VERDICTS, verdict
from calibration.profile import Profile
from scoring.errors import TablescoreError
from vision import photo, whole_table
from vision.reader import Reader
from vision.reading import EMPTY, Reading, misread, rows_of, tokens_of
from vision.subjects import subjects

PROFILES = ("untaught", "taught", "one", "slip")
Case = dict[str, Any]


def _with_a_slip(lesson: Case) -> Case:
    tokens = tokens_of(lesson["kind"], lesson["rows"])
    place = min(tokens)
    other = next((token for token in tokens.values() if token[:2] != tokens[place][:2]), tokens[place])
    return lesson | {"rows": rows_of(lesson["kind"], tokens | {place: other})}


def taught(folder: Path, lessons: list[Case], name: str, home: Path) -> Profile:
    """A new profile under `home`, with the lessons that go by that name in PROFILES."""
    sparsest = sorted(lessons, key=lambda case: len(set(tokens_of(case["kind"], case["rows"]).values())))[:1]
    chosen = {"untaught": [], "taught": lessons, "one": sparsest}.get(name)
    profile = Profile(home / name)
    for case in [*map(_with_a_slip, lessons[:1]), *lessons[1:]] if chosen is None else chosen:
        try:
            Reader(profile).teach(photo.load(folder / case["photo"]), case["kind"], {"rows": case["rows"]})
        except TablescoreError as error:
            print(f"  {folder / case['photo']} was refused as a lesson: {error}")
    return profile


def answer(reader: Reader, path: Path, subject: str, told: bool = False) -> Reading | str:
    """The reading or the refusal. Like an upload, the photo comes with no word of its subject, unless `told`."""
    try:
        picture = photo.load(path)
        reading = reader.read(picture, subject) if told else whole_table.main_reading(reader.read_table(picture))
    except TablescoreError as error:
        return str(error)
    return reading


def cases_in(folder: Path, subject: str) -> list[Case]:
    cases = map(json.loads, (folder / "truth.jsonl").read_text().splitlines())
    return [case for case in cases if case["kind"] == subject]


def _tally(case: Case, reading: Reading | None) -> Counter[str]:
    rows = case.get("rows") if case["use"] != "refuse" else None
    as_another = reading and rows and reading.subject != case["kind"]
    tally = Counter({"silent" if as_another else verdict(reading, rows): 1, "photos": 1})
    tally["marks"] = len(reading.unsure) if reading else 0
    if flipped := case.get("bonus_flipped"):
        read = list(reading.flipped) if reading else []
        tally.update(with_bonus=1, bonus_read=read == flipped)
        tally["bonus_wrong"] = any(seen not in (None, true) for seen, true in zip(read, flipped, strict=False))
    return tally


def _told(case: Case, said: Reading | str) -> str:
    if isinstance(said, str):
        return said
    if said.subject != case["kind"] or "rows" not in case:
        return f"read as the {said.subject} {said.rows}"
    truth = tokens_of(said.subject, case["rows"])
    wrong = [f"{p} is {truth.get(p, EMPTY)}, not {said.tokens.get(p, EMPTY)}" for p in sorted(misread(said, truth))]
    return f"{'; '.join(wrong)}; {len(said.unsure)} marks"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--subjects", nargs="+", choices=subjects(), default=list(subjects()))
    parser.add_argument("--profiles", nargs="+", choices=PROFILES, default=PROFILES[:2])
    parser.add_argument("--misses", action="store_true", help="list every photo that is not exact")
    parser.add_argument("--told", action="store_true", help="name each photo's subject, as `read KIND` does")
    args, table = parser.parse_args(), defaultdict[tuple[str, ...], Counter[str]](Counter)
    cv2.setNumThreads(1)
    for folder, subject in ((folder, subject) for folder in args.folders for subject in args.subjects):
        cases = cases_in(folder, subject)
        lessons = [case for case in cases if case["use"] == "lesson"]
        for name in args.profiles if lessons else set(args.profiles) & {"untaught"}:
            with tempfile.TemporaryDirectory() as home:
                reader = Reader(taught(folder, lessons, name, Path(home)))
                for case in (case for case in cases if case["use"] != "lesson"):
                    said = answer(reader, folder / case["photo"], subject, args.told)
                    tally = _tally(case, said if isinstance(said, Reading) else None)
                    table[subject, name, case["use"]].update(tally)
                    if args.misses and not tally["exact"]:
                        print(f"  {name} {'silent' * tally['silent']}: {folder / case['photo']}: {_told(case, said)}")
    print("kind  profile  use     photos   exact  marked refused  silent marks  bonus tiles")
    for (subject, name, use), n in sorted(table.items()):
        counts = "".join(f"{n[result]:8}" for result in VERDICTS)
        bonus = f"  {n['bonus_read']} of {n['with_bonus']} read, {n['bonus_wrong']} wrong" if n["with_bonus"] else ""
        print(f"{subject:5} {name:8} {use:7} {n['photos']:6}{counts} {n['marks'] / n['photos']:5.2f}{bonus}")


if __name__ == "__main__":
    main()
