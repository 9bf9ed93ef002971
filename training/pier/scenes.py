"""Labelled patches of cards and of their numbers."""

import itertools
import math
from collections.abc import Collection, Iterator
from random import Random

import cv2
import numpy as np

from scoring.pier.cards import CARDS, is_red_vendor
from scoring.pier.notation import from_token
from simulator.art import Art
from simulator.layout import Layout
from simulator.pier import deals
from simulator.pier.edition import PierEdition
from simulator.samples import Sample
from training import records, shots
from training.pier.pawns import painted_strangely
from training.records import PhotoRecord
from vision.lattice import Lattice, Place
from vision.models import HIDDEN, NOTHING
from vision.pier import models
from vision.pier.spread import beside

STORED_DIGIT_PIXELS = 44
MOST_PRINTS = 3  # of its number on one card
_PRINTED_SHARE = 0.45  # of editions
_STRANGE_SHARE = 0.45  # of the cards that may have a strange inspector
_LOST = 0.55  # the share of a number under an inspector from which it counts as not there
_BOARD_SHARE, _BOARD_CLEARANCE = 0.25, 2.2  # of photos, with the score board; and its least distance, in places
_ROOM_FOR_THE_BOARD = 1.35  # how much wider such a photo is
_PROBES = np.array([(x, y) for x in (-0.2, 0, 0.2) for y in (-0.4, -0.13, 0.13, 0.4)])  # over a number, in its heights


def _tokens(rng: Random, seed: int) -> dict[Place, str]:
    """A pier with more inspectors and rare cards than play has, as they need as much practice as the rest."""
    tokens = deals.random_pier(rng)
    inspected = rng.choice([0, 0, 0.15, 0.4])
    for place, token in tokens.items():
        if token == "M" and seed % 10 == 0:
            tokens[place] = rng.choice(["MR", "MB"])
        elif token[0] == "R" and token[1:].isdigit() and rng.random() < inspected:
            tokens[place] += "*"
        elif rng.random() < 0.13:
            tokens[place] = rng.choice(["X0", "X0", "X0*", "X-", "X-", "R-", "R-", "#", "R8*", "B7"])
    return tokens


def _face(sample: Sample, place: Place) -> str:
    """A card that the frame cuts is hidden. Bare table is not, nor a card of which nothing shows."""
    (hidden, outside), token = records.unseen(sample, place), sample.layout.looks.get(place)
    if not token or outside == 1:
        return HIDDEN if hidden > 0.5 else NOTHING
    return HIDDEN if hidden + outside > 0.5 else models.face_of(from_token(token).card)


def _under_pawn(sample: Sample, place: Place, centre: np.ndarray, tall: float) -> float:
    """The share of a printed number that the card's inspector hides from the camera."""
    if not (pawn := sample.layout.pawns.get(place)):
        return 0
    outlines = [sample.photo.pixels(pawn.outline, pawn.top * up).astype(np.float32) for up in (0, 0.5, 1)]
    probes = sample.photo.pixels(centre + _PROBES * tall, sample.layout.height).tolist()
    return float(np.mean([any(cv2.pointPolygonTest(o, probe, False) > 0 for o in outlines) for probe in probes]))


def _gaps(rng: Random, sample: Sample) -> list[Place]:
    """Some places with no card: beside the pier, and under the pens and boxes that lie round it."""
    layout = sample.layout
    gaps = beside(layout.looks) - set(layout.looks)
    chosen = rng.sample(sorted(gaps), min(len(gaps), rng.choice([3, 4, 6, 14])))
    further = sorted(beside(gaps) - gaps - set(layout.looks))
    in_frame = [place for place in rng.sample(further, 8) if records.unseen(sample, place)[1] < 0.3]
    clear = 0.8 * max(layout.pitch)  # of the deck, which is no bare table
    return [p for p in chosen + in_frame[:3] if all(np.hypot(*(layout.node(*p) - d)) > clear for d in sample.strays)]


def _lay_score_board(rng: Random, edition: PierEdition, layout: Layout) -> list[Place]:
    """Lays it as near to the pier as it fits, and returns some places that it covers."""
    rows, columns = layout.shape
    around = itertools.product(range(-3, rows + 3), range(-3, columns + 3))
    free = [place for place in around if min(math.dist(place, card) for card in layout.looks) > _BOARD_CLEARANCE]
    row, column = min(free, key=lambda place: math.dist(place, (rows / 2, columns / 2)) + rng.random())
    turn = rng.randrange(4) * math.pi / 2 + rng.gauss(0, 0.15)
    layout.solids.append(edition.score_board(layout.node(row, column), turn))
    return [(row, column), rng.choice(sorted(beside([(row, column)])))]


def _digit_record(
    picture: np.ndarray, lattice: Lattice, boxes: list[tuple[float, ...]], looks: list[str]
) -> PhotoRecord:
    at, wider = np.array(boxes), STORED_DIGIT_PIXELS / models.DIGIT.pixels
    patches = models.digit_patches(picture, lattice, at[:, :2], at[:, 2] * wider, STORED_DIGIT_PIXELS)
    return {
        "patches": patches,
        "rings": np.zeros(len(at), int),
        "classes": {"number": [look if look.isdigit() else NOTHING for look in looks]},
        "looks": looks,
    }


def _records(rng: Random, sample: Sample, picture: np.ndarray, board: list[Place]) -> dict[str, PhotoRecord]:
    """The cards' record also has `spots`, the x, y and height of each visible number, and `pawns`, an x and y."""
    layout, lattice = sample.layout, records.true_lattice(sample)
    places = [*layout.looks, *_gaps(rng, sample), *board]

    def on_grid(spot: np.ndarray, height: float = layout.height) -> np.ndarray:
        return lattice.grid(sample.photo.pixels(spot, height))

    centres = on_grid(np.array([layout.centres.get(p, layout.node(*p)) for p in places]))
    centres += records.jitter(rng, len(places), 0.025)
    faces = [_face(sample, place) for place in places]
    spots = np.full((len(places), MOST_PRINTS, 3), np.nan, np.float32)
    pawns = np.full((len(places), 2), np.nan, np.float32)
    boxes, names, unit = [], [], np.sqrt(np.prod(layout.pitch))
    turns, digit_turns = [records.turns(sample, place) for place in places], []
    for n, place in enumerate(layout.looks):
        lost, digit = sum(records.unseen(sample, place)), layout.looks[place][1:2]
        if (pawn := layout.pawns.get(place)) and lost <= 0.5:
            pawns[n] = on_grid(pawn.outline.mean(axis=0), pawn.top * 0.7) - centres[n]
        if lost >= 0.2:
            continue
        prints = [(*on_grid(centre), tall / unit) for centre, tall in layout.digits[place]]
        shown = [digit.isdigit() and _under_pawn(sample, place, *one) < _LOST for one in layout.digits[place]]
        for k in np.flatnonzero(shown).tolist():
            spots[n, k] = np.array(prints[k]) - (*centres[n], 0)
        k = rng.randrange(len(prints))
        if digit or rng.random() < 0.3:
            boxes.append(prints[k])
            names.append(digit if shown[k] or digit == "-" else NOTHING)
            # A second print is mostly upside down.
            digit_turns.append(turns[n] + 2 * (k > 0 and k == len(prints) - 1))
        decoy = centres[n] + records.jitter(rng, 1, 0.27)[0]
        if rng.random() < 0.2 and all(np.hypot(*(decoy - one[:2])) > one[2] * 1.1 for one in prints):
            boxes.append((*decoy, prints[k][2]))
            names.append(NOTHING)
            digit_turns.append(0)
    stars = [models.NO_INSPECTOR if np.isnan(x) else models.INSPECTOR for x in pawns[:, 0]]
    cards = {
        "patches": models.PIER.patches(picture, lattice, centres),
        "rings": np.zeros(len(places), int),
        "classes": {"face": faces, "inspector": stars},
        "looks": [
            face if face in (NOTHING, HIDDEN) else layout.looks[p] for p, face in zip(places, faces, strict=True)
        ],
        "turns": turns,
        "spots": spots,
        "pawns": pawns,
    }
    if not boxes:
        return {"pier": cards}
    return {"pier": cards, "digit": _digit_record(picture, lattice, boxes, names) | {"turns": digit_turns}}


def add_strange_inspectors(rng: Random, sample: Sample, picture: np.ndarray, cards: Collection[str]) -> None:
    """Paints them on some of the bare red vendors among `cards`, often over the number, and adds them to the truth."""
    layout = sample.layout
    reach = round(records.true_lattice(sample).pitch(np.zeros((1, 2))) * models.PIER.span / 2)
    for place, token in layout.looks.items():
        on_the_number = rng.random() < 0.5
        spot = layout.digits[place][0][0] if on_the_number else layout.centres[place]
        x, y = sample.photo.pixels(spot, layout.height).astype(int)
        card = picture[max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach]
        bare = token in cards and token in CARDS and is_red_vendor(token)
        if bare and card.shape[:2] == (2 * reach,) * 2 and rng.random() < _STRANGE_SHARE:
            card[:] = painted_strangely(rng, card, spread=0.02 if on_the_number else 0.17)[0]
            layout.looks[place] += "*"


def shoot(
    subject: str, seed: int, art: Art, fair: bool = False
) -> Iterator[tuple[Sample, np.ndarray, dict[str, PhotoRecord]]]:
    """Endless photos of one edition: each as drawn, as a JPEG leaves it, and as a record for each network."""
    rng = Random(f"{subject} {seed}")
    edition = PierEdition(seed, art, rng.random() < records.DETAILED_SHARE, printed=rng.random() < _PRINTED_SHARE)
    while True:
        layout = edition.pier(rng, _tokens(rng, seed))
        board = _lay_score_board(rng, edition, layout) if rng.random() < _BOARD_SHARE and not fair else []
        room = _ROOM_FOR_THE_BOARD if board else 1
        side = 32 * round(room * min(832, max(layout.shape) * rng.uniform(110 if fair else 80, 165)) / 32)
        sample, picture = shots.shoot(
            rng, layout, edition, side, rng.uniform(0.78, 0.98 if fair else 1.15) / room, fair
        )
        yield sample, picture, {"finder": records.finder_record(sample)} | _records(rng, sample, picture, board)
