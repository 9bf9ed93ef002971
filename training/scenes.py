"""Draws the training set: `python -m training.scenes FOLDER KIND FIRST_SEED EDITIONS`.

Each edition is photographed twice, so that the networks can learn what makes two pieces alike.
"""

import pickle
import sys
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np

from simulator import deals, exposure, photos, props, samples
from simulator.art import Art
from simulator.city.edition import USUAL_COLOURS, CityEdition
from simulator.layout import Layout
from simulator.photos import Conditions
from simulator.pier.edition import PierEdition
from simulator.samples import Edition, Sample
from training.art import FontArt
from vision import models
from vision.lattice import Lattice, Place, points

FIRST_HELD_OUT_SEED = 10**6
STORED_DIGIT_PIXELS = 44
_FRAME = {"shake": 320, "city": 448, "pier": 640}
_FINDER_FRAME = 384
_USUAL_LETTERS = {name: letter for letter, name in USUAL_COLOURS.items()} | {"white": "R"}
Record = dict[str, Any]


def _conditions(rng: Random) -> Conditions:
    return rng.choice([Conditions(15, 10, 0.15), Conditions(38, 25, 0.7), Conditions(40, 40, 1.1)])


def _lost(sample: Sample, place: Place) -> tuple[float, float]:
    """The shares of a place that are hidden, and out of the frame."""
    spots = np.array([sample.layout.node(place[0] + a, place[1] + b) for a in (-0.3, 0, 0.3) for b in (-0.3, 0, 0.3)])
    x, y = replace(sample.photo, bulge=0).pixels(spots, sample.layout.height).T.astype(int)
    height, width = sample.photo.hidden.shape
    inside = (x >= 0) & (y >= 0) & (x < width) & (y < height)
    return int(np.count_nonzero(sample.photo.hidden[y[inside], x[inside]])) / 9, 1 - float(inside.mean())


def _coverage(sample: Sample, place: Place) -> float:
    return sum(_lost(sample, place))


def _card_face(sample: Sample, place: Place) -> str:
    """A card that the frame cuts is hidden. Bare table is not, nor a card of which nothing shows."""
    (hidden, outside), token = _lost(sample, place), sample.layout.looks.get(place)
    if not token or outside == 1:
        return models.HIDDEN if hidden > 0.5 else models.NOTHING
    return models.HIDDEN if hidden + outside > 0.5 else models.face_of(token)


def _lattice(sample: Sample) -> Lattice:
    places = list(np.ndindex(*(max(n, 2) for n in sample.layout.shape)))
    nodes = np.array([sample.layout.node(*place) for place in places])
    return Lattice.fit(np.array(places, float)[:, ::-1], sample.photo.pixels(nodes, sample.layout.height))


def _finder_record(sample: Sample) -> Record:
    """Each piece is x, y, its two steps, whether it shows, and whether it lies square to the grid."""
    layout, pieces = sample.layout, []
    steps = np.array([(0, 0), (0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5)]) * layout.pitch
    marks = [(centre, _coverage(sample, place) < 0.5, 1) for place, centre in layout.centres.items()]
    for centre, shows, square in marks + [(centre, True, 0) for centre in sample.strays]:
        middle, east, west, south, north = sample.photo.pixels(centre + steps, layout.height)
        pieces.append([*middle, *(east - west), *(south - north), shows, square])
    picture = sample.photo.picture
    shrink = min(1, _FINDER_FRAME / len(picture))
    marked = np.array(pieces, np.float32).reshape(-1, 8)
    marked[:, :2] = (marked[:, :2] + 0.5) * shrink - 0.5
    marked[:, 2:6] *= shrink
    small = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    return {"jpeg": exposure.jpeg(small, 92), "pieces": marked, "kind": models.KINDS.index(layout.kind)}


def _jitter(rng: Random, count: int, spread: float) -> np.ndarray:
    return np.array([(rng.gauss(0, spread), rng.gauss(0, spread)) for _ in range(count)])


def _nudged(rng: Random, lattice: Lattice) -> Lattice:
    """The lattice as an imperfect finder would give it."""
    corners = np.array([(0.0, 0), (4, 0), (4, 4), (0, 4)])
    return Lattice.fit(corners + _jitter(rng, 4, 0.035), lattice.pixels(corners))


def _grid_record(rng: Random, sample: Sample, edition: CityEdition, picture: np.ndarray) -> Record:
    """`classes` are what a head must say; `looks` are the finer groups that must look alike."""
    kind = sample.layout.kind
    places = models.places_and_rim(models.SIDE[kind])
    down, across = rng.choice([(0, 1), (1, 0), (0, -1), (-1, 0)]) if rng.random() < 0.07 else (0, 0)
    true_places = [(row + down, column + across) for row, column in places]
    classes, looks = [], []
    for place in true_places:
        name = look = sample.layout.looks.get(place, models.NOTHING)
        if look in edition.colour_names:
            name = _USUAL_LETTERS.get(edition.colour_names[look], models.ODD)
        elif look not in (".", models.NOTHING, models.FLIPPED):
            name = models.BONUS
        if _coverage(sample, place) > 0.5:
            name = look = models.HIDDEN
        classes.append(name)
        looks.append(look)
    patches = models.MODELS[kind].patches(picture, _nudged(rng, _lattice(sample)), points(true_places))
    rings = models.rings(places, models.SIDE[kind])
    return {"patches": patches, "rings": rings, "classes": {"face": classes}, "looks": {"face": looks}}


def _pier_records(rng: Random, sample: Sample, picture: np.ndarray) -> tuple[Record, Record]:
    layout, lattice = sample.layout, _lattice(sample)
    near = {(r + a, c + b) for r, c in layout.looks for a, b in ((0, 1), (1, 0), (0, -1), (-1, 0))}
    gaps = sorted(near - set(layout.looks))
    places = [*layout.looks, *rng.sample(gaps, min(len(gaps), 6))]

    def on_grid(spots: list[np.ndarray]) -> np.ndarray:
        return lattice.grid(sample.photo.pixels(np.array(spots), layout.height))

    centres = on_grid([layout.centres.get(p, layout.node(*p)) for p in places]) + _jitter(rng, len(places), 0.025)
    covers = [_coverage(sample, place) for place in places]
    tokens = [layout.looks.get(place, models.NOTHING) for place in places]
    faces = [_card_face(sample, place) for place in places]
    stars = ["*" * (t.endswith("*") and c <= 0.5) for t, c in zip(tokens, covers, strict=True)]
    spots, unit = np.full((len(places), 3), np.nan, np.float32), np.sqrt(np.prod(layout.pitch))
    crops, numbers = [], []
    for n, place in enumerate(places):
        if place in layout.digits and covers[n] < 0.2:
            at, tall = on_grid([layout.digits[place][0]])[0], layout.digits[place][1] / unit
            spots[n] = *(at - centres[n]), tall
            crops.append((*at, tall))
            numbers.append(tokens[n][1])
            decoy = centres[n] + _jitter(rng, 1, 0.25)[0]
            if rng.random() < 0.2 and min(np.hypot(*(decoy - a)) for a in (at, 2 * centres[n] - at)) > tall * 1.1:
                crops.append((*decoy, tall))
                numbers.append(models.NOTHING)
    cards = {
        "patches": models.PIER.patches(picture, lattice, centres),
        "rings": np.zeros(len(places), int),
        "classes": {"face": ["M" if face[0] == "M" else face for face in faces], "inspector": stars},
        "looks": {"face": faces, "inspector": stars},
        "spots": spots,
    }
    if not crops:
        return cards, {}
    boxes, wider = np.array(crops), STORED_DIGIT_PIXELS / models.DIGIT.pixels
    patches = models.digit_patches(picture, lattice, boxes[:, :2], boxes[:, 2] * wider, STORED_DIGIT_PIXELS)
    labels = {"number": numbers}
    return cards, {"patches": patches, "rings": np.zeros(len(crops), int), "classes": labels, "looks": labels}


def _layout(rng: Random, kind: str, edition: Edition, seed: int) -> Layout:
    if isinstance(edition, PierEdition):
        tokens = deals.random_pier(rng)
        for place, token in tokens.items():
            if token == "M" and seed % 10 == 0:
                tokens[place] = rng.choice(["MR", "MB"])
            elif token[0] == "R" and token[1:].isdigit() and rng.random() < 0.15:
                tokens[place] += "*"
            elif rng.random() < 0.13:  # the rare cards need as much practice as the common ones
                tokens[place] = rng.choice(["X0", "X0*", "X-", "X-", "R-", "#", "R8*", "B7"])
        return edition.pier(rng, tokens)
    if kind == "shake" and rng.random() < 0.45:
        cubes = list("".join(deals.random_drop(rng)))
        for n in rng.sample(range(9), rng.choice([1, 1, 1, 2, 3])):
            cubes[n] = "."
        return edition.drop(rng, ["".join(cubes[n : n + 3]) for n in (0, 3, 6)], glare=True)
    return samples.random_layout(rng, kind, edition)


def _edition_records(kind: str, seed: int, art: Art) -> dict[str, list]:
    rng = Random(f"{kind} {seed}")
    plastic = rng.random() < {"shake": 0.3, "city": 0.12, "pier": 0}[kind]
    edition: Edition = PierEdition(seed, art) if kind == "pier" else CityEdition(seed, art, plastic)
    found: dict[str, list] = {"finder": [], kind: [], "digit": []}
    for _ in range(2):
        fill = rng.uniform(*{"shake": (0.13, 0.75), "city": (0.6, 1.08), "pier": (0.85, 1.25)}[kind])
        layout, size = _layout(rng, kind, edition, seed), (_FRAME[kind],) * 2
        sample = samples.shoot(rng, layout, edition, _conditions(rng), size, fill, rng.random() < 0.13)
        packed = np.frombuffer(exposure.jpeg(sample.photo.picture, rng.randint(65, 96)), np.uint8)
        picture = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
        found["finder"].append(_finder_record(sample))
        if isinstance(edition, CityEdition):
            found[kind].append(_grid_record(rng, sample, edition, picture))
        else:
            cards, digits = _pier_records(rng, sample, picture)
            found[kind].append(cards)
            found["digit"] += [digits] if digits else []
    return found


def _bystander_records(seed: int, art: Art) -> dict[str, list]:
    """A photo with no game in it, or with a spill of cubes."""
    rng = Random(f"none {seed}")
    layout = Layout("shake", (3, 3), (-60, -60), (60, 60), 8)
    solids, strays, subject = photos.litter(rng, layout), [], rng.random()
    if subject < 0.35:
        solids += props.puzzle_page(rng, art)
    elif subject < 0.55:
        solids += props.number_tiles(rng, art)
    elif subject < 0.7:
        layout, edition = Layout("shake", (7, 7), (-27, -27), (9, 9), 8), CityEdition(seed, art)
        spots = [np.array(p) * 15.0 - 22 + _jitter(rng, 1, 2)[0] for p in np.ndindex(4, 4)]
        strays = rng.sample(spots, 9)
        solids = [edition.cube(rng, rng.choice("HSFPR"), spot, rng.uniform(0, 7)) for spot in strays]
    conditions = _conditions(rng) if subject < 0.7 else photos.ROUGH
    view = photos.aim(rng, layout.corners(), (_FINDER_FRAME,) * 2, rng.uniform(0.6, 1.1), conditions)
    sample = Sample(photos.photograph(rng, solids, view, conditions, 1.2), layout, strays)
    found: dict[str, list] = {"finder": [_finder_record(sample)]}
    if not strays and seed % 2:
        for name, side in (("shake", 3), ("city", 6), ("pier", 3)):
            count = rng.choice([7.36, 8.2, 11]) if name != "shake" else rng.uniform(6, 14)
            lattice = Lattice.fit(np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)]) * count - (count - side) / 2,
                                  sample.photo.pixels(layout.corners(0.17), 0))  # fmt: skip
            places = models.places_and_rim(side)
            labels = {"face": [models.NOTHING] * len(places), "inspector": [""] * len(places)}
            record = {
                "patches": models.MODELS[name].patches(sample.photo.picture, lattice, points(places)),
                "rings": models.rings(places, side) * (name != "pier"),
                "classes": labels,
                "looks": labels,
            }
            found[name] = [record, record] if seed % 6 == 1 else []
    return found


def main() -> None:
    folder, kind, first, count = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
    if first + count > FIRST_HELD_OUT_SEED:
        sys.exit(f"Seeds from {FIRST_HELD_OUT_SEED} are kept for the benchmarks.")
    cv2.setNumThreads(1)
    art = FontArt()
    sets: dict[str, list] = {}
    for seed in range(first, first + count):
        found = _bystander_records(seed, art) if kind == "none" else _edition_records(kind, seed, art)
        sets.setdefault("finder", []).extend(found.pop("finder"))
        for name, pair in found.items():
            if len(pair) == 2:
                sets.setdefault(name, []).append(pair)
    folder.mkdir(parents=True, exist_ok=True)
    for name, records in sets.items():
        (folder / f"{name}.{kind}.{first}.pickle").write_bytes(pickle.dumps(records))


def load(folder: Path, name: str) -> list:
    """Everything drawn into `folder` for one network."""
    return [record for path in sorted(folder.glob(f"{name}.*.pickle")) for record in pickle.loads(path.read_bytes())]


if __name__ == "__main__":
    main()
