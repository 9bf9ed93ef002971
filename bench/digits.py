"""The number reader on tiles and cards of other games: `python -m bench.digits FOLDER`.

The folder's `truth.jsonl` lists each `photo` with its `source` and `pieces`: a `number`, and a
`box` (left, top, right, bottom), or none if the piece fills the photo. Only 0 to 8 are counted.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from vision import opinion, photo
from vision.lattice import Lattice
from vision.pier import models, numbers


def read_number(picture: np.ndarray, box: list[int] | None) -> int:
    left, top, right, bottom = box or (0, 0, picture.shape[1], picture.shape[0])
    lattice = Lattice.from_corners(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]), (1, 1))
    centre = np.zeros((1, 2))
    face = opinion.ask(models.PIER, models.PIER.patches(picture, lattice, centre))
    return int(numbers.read(picture, lattice, centre, face).digits[0].argmax())


def main() -> None:
    folder, right, counted = Path(sys.argv[1]), Counter[str](), Counter[str]()
    for case in map(json.loads, (folder / "truth.jsonl").read_text().splitlines()):
        picture = photo.load(folder / case["photo"])
        for piece in case["pieces"]:
            if piece["number"] in range(9):
                counted[case["source"]] += 1
                right[case["source"]] += read_number(picture, piece["box"]) == piece["number"]
    for source, count in counted.items():
        print(f"{source}: {right[source]} of {count}")


if __name__ == "__main__":
    main()
