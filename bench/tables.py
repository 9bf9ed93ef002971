"""Marks the reading of whole tables, after each folder's city lessons: `python -m bench.tables FOLDER…`.

A folder's `tables.jsonl` gives each `photo` with its `cities`, clockwise from the top left, and its `shake` or null.
A table is whole when it has every board and the drop, and nothing else.
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

import cv2

from bench.marking import verdict
from bench.reading import taught
from scoring.errors import TablescoreError
from vision import photo
from vision.reader import Reader


def _lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def main() -> None:
    cv2.setNumThreads(1)
    counts = Counter[str]()
    for folder in map(Path, sys.argv[1:]):
        lessons = [case for case in _lines(folder / "truth.jsonl") if (case["kind"], case["use"]) == ("city", "lesson")]
        with tempfile.TemporaryDirectory() as home:
            reader = Reader(taught(folder, lessons, "taught", Path(home)))
            for case in _lines(folder / "tables.jsonl"):
                truths = [("city", rows) for rows in case["cities"]] + (
                    [("shake", case["shake"])] if case["shake"] else []
                )
                try:
                    things = reader.read_table(photo.load(folder / case["photo"])).things
                except TablescoreError:
                    things = []
                counts.update(["tables", *(subject for subject, _ in truths)])
                if [thing.subject for thing in things] != [subject for subject, _ in truths]:
                    print(f"  {folder / case['photo']} has {[thing.subject for thing in things]}")
                    continue
                counts["whole"] += 1
                for thing, (subject, rows) in zip(things, truths, strict=True):
                    counts[f"{subject} {verdict(thing.reading, rows)}"] += 1
    print(", ".join(f"{name}: {count}" for name, count in sorted(counts.items())))


if __name__ == "__main__":
    main()
