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
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2

from calibration.profile import Profile
from scoring.errors import TablescoreError
from vision import photo, whole_table
from vision.knowledge import Knowledge
from vision.marking import VERDICTS, verdict
from vision.quality import check_colour
from vision.reader import Reader
from vision.reading import Reading, rows_of, tokens_of
from vision.search import Search
from vision.subjects import Subject, subjects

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


def _readings(path: Path, subject: Subject, profiles: dict[str, Knowledge]) -> Iterator[tuple[str, Reading | str]]:
    """For each profile, the reading or the refusal. Lessons play no part in the look, so that is taken once."""
    try:
        check_colour(picture := photo.load(path))
        look = whole_table.one(Search(picture), subject, None, None).look
    except TablescoreError as error:
        yield from ((name, str(error)) for name in profiles)
        return
    for name, knowledge in profiles.items():
        try:
            yield name, subject.read(look, knowledge)
        except TablescoreError as error:
            yield name, str(error)


def _tally(case: Case, reading: Reading | None) -> Counter[str]:
    tally = Counter({verdict(reading, case.get("rows") if case["use"] != "refuse" else None): 1, "photos": 1})
    tally["marks"] = len(reading.unsure) if reading else 0
    if flipped := case.get("bonus_flipped"):
        read = list(reading.flipped) if reading else []
        tally.update(with_bonus=1, bonus_read=read == flipped)
        tally["bonus_wrong"] = any(seen not in (None, true) for seen, true in zip(read, flipped, strict=False))
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--subjects", nargs="+", choices=subjects(), default=list(subjects()))
    parser.add_argument("--profiles", nargs="+", choices=PROFILES, default=PROFILES[:2])
    parser.add_argument("--misses", action="store_true", help="list every photo that is not exact")
    args, table = parser.parse_args(), defaultdict[tuple[str, ...], Counter[str]](Counter)
    cv2.setNumThreads(1)
    for folder, subject in ((folder, subject) for folder in args.folders for subject in args.subjects):
        cases = [c for c in map(json.loads, (folder / "truth.jsonl").read_text().splitlines()) if c["kind"] == subject]
        lessons = [case for case in cases if case["use"] == "lesson"]
        with tempfile.TemporaryDirectory() as home:
            profiles = {name: Knowledge(taught(folder, lessons, name, Path(home))) for name in args.profiles}
            for case in (case for case in cases if case["use"] != "lesson"):
                for name, answer in _readings(folder / case["photo"], subjects()[subject], profiles):
                    tally = _tally(case, answer if isinstance(answer, Reading) else None)
                    table[subject, name, case["use"]].update(tally)
                    if args.misses and not tally["exact"]:
                        told = f"{answer.rows}, unsure {answer.unsure}" if isinstance(answer, Reading) else answer
                        print(f"  {name}: {folder / case['photo']} is {case.get('rows')}; read {told}")
    print("kind  profile  use     photos   exact  marked refused  silent marks  bonus tiles")
    for (subject, name, use), n in sorted(table.items()):
        counts = "".join(f"{n[result]:8}" for result in VERDICTS)
        bonus = f"  {n['bonus_read']} of {n['with_bonus']} read, {n['bonus_wrong']} wrong" if n["with_bonus"] else ""
        print(f"{subject:5} {name:8} {use:7} {n['photos']:6}{counts} {n['marks'] / n['photos']:5.2f}{bonus}")


if __name__ == "__main__":
    main()
