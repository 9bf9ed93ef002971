"""What a photo was found to show, and which of several positions it fits."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from scoring.errors import Phrase
from vision.errors import Unreadable
from vision.lattice import Lattice, Place, outline
from vision.subjects import subjects

Chances = dict[Place, dict[str, float]]
Tokens = Mapping[Place, str]
EMPTY = "."
FITS = 0.01  # the least chance that a place may give to a position that fits
DECISIVE = math.log(30)  # how much likelier than the runner-up a choice must be
WARINESS = 0.7  # how much each doubt in a photo raises the bar for its other places
SURE_OF_A_LOOSE_PIECE = 0.9
_FLOOR = 1e-5


@dataclass(frozen=True)
class LoosePiece:
    """A piece that lies apart from the grid: the drawn card, a MOMO that was found, or an untidy island."""

    token: str
    chances: dict[str, float] = field(repr=False)
    centre: tuple[float, float]  # in pixels
    askew: float = 0.5  # how far it lies from the nearest place: from 0, square on it, to 0.5, midway between two


@dataclass(frozen=True)
class Reading:
    """North comes first. `unsure` lists the places that a person should check.

    Tokens are the game's notation for what is at a place.
    """

    subject: str
    rows: list[str]
    unsure: list[Place]
    lattice: Lattice
    chances: Chances = field(repr=False)
    covered: frozenset[Place] = frozenset()
    north: str = "top"
    goals: tuple[str | None, ...] = ()  # of the bonus tiles round the grid, columns then rows; None where unknown
    flipped: tuple[bool | None, ...] = ()  # each bonus tile, north side then west; None where unknown
    nearby: tuple[LoosePiece, ...] = ()
    look: Any = field(default=None, repr=False, compare=False)  # the patches behind it, to learn from

    @property
    def tokens(self) -> dict[Place, str]:
        return tokens_of(self.subject, self.rows)

    @property
    def surely_nearby(self) -> tuple[str, ...]:
        """The tokens of the loose pieces that are beyond doubt."""
        return tuple(piece.token for piece in self.nearby if piece.chances[piece.token] > SURE_OF_A_LOOSE_PIECE)

    @property
    def shape(self) -> tuple[int, int]:
        return subjects()[self.subject].shape(self.rows)

    @property
    def corners(self) -> np.ndarray:
        """In the picture's pixels, clockwise from north-west."""
        return self.lattice.pixels(outline(self.shape))

    def to_json(self) -> dict[str, Any]:
        unsure = [list(place) for place in self.unsure]
        grid: dict[str, Any] = {"kind": self.subject, "rows": self.rows, "unsure": unsure, "north": self.north}
        if self.flipped:
            grid["bonus_flipped"] = list(self.flipped)
        if self.goals:
            # Only a whole set of goals may pass for a position's `bonus`.
            name = "bonus" if all(self.goals) else "bonus_seen"
            columns = self.shape[1]
            grid[name] = {"columns": list(self.goals[:columns]), "rows": list(self.goals[columns:])}
        return grid


@dataclass(frozen=True)
class Thing:
    """Something found on a table: its reading, or else why it could not be read."""

    subject: str
    centre: tuple[float, float]  # as shares of the picture's width and height
    corners: np.ndarray  # in pixels
    reading: Reading | None = None
    problem: Unreadable | None = None

    @property
    def error(self) -> Phrase | None:
        return self.problem.phrase if self.problem else None

    def to_json(self) -> dict[str, Any]:
        told = self.reading.to_json() if self.reading else {"kind": self.subject, "error": str(self.problem)}
        return told | {"centre": [round(share, 3) for share in self.centre]}


@dataclass(frozen=True)
class Table:
    """Everything in one photo, by subject; several of one subject go clockwise from the top left."""

    things: list[Thing]

    def to_json(self) -> dict[str, Any]:
        return {"kind": "table", "things": [thing.to_json() for thing in self.things]}


def tokens_of(subject: str, rows: Sequence[str]) -> dict[Place, str]:
    """The pieces in clean rows; empty places are left out."""
    return subjects()[subject].tokens(rows)


def rows_of(subject: str, tokens: Tokens) -> list[str]:
    return subjects()[subject].rows(tokens)


def within_counts(chances: np.ndarray, groups: np.ndarray, limits: np.ndarray, leniency: float) -> np.ndarray:
    """Chances, shaped (places, tokens), given that only `limits[g]` pieces of each group exist.

    A group that the other places have used up keeps `leniency` of its chance, as the box may differ.
    """
    member, current = groups[:, None] == np.arange(len(limits)), chances.copy()
    surest_first = np.argsort(-chances.max(axis=1), kind="stable")
    for n in [*surest_first, *surest_first]:  # the second pass lets the early places hear from the late ones
        others = current.sum(axis=0) @ member - current[n] @ member
        current[n] = chances[n] * (leniency ** np.clip(others + 1 - limits, 0, 1))[groups]
        current[n] /= current[n].sum()
    return current


def doubtful(certainty: Mapping[Place, float], sure: float) -> set[Place]:
    """The places less certain than `sure`. Each doubt is a sign of a poor photo, and raises the bar for the rest."""
    doubts = sum(chance < sure for chance in certainty.values())
    return {place for place, chance in certainty.items() if 1 - chance > (1 - sure) / (1 + WARINESS * doubts)}


def surplus(pieces: Tokens, certainty: Mapping[Place, float], limits: Mapping[str, int]) -> set[Place]:
    """The least certain places of any piece that shows more often than the box holds it."""
    seen, extra = Counter[str](), set()
    for place in sorted(pieces, key=lambda p: -certainty[p]):
        piece = pieces[place]
        seen[piece] += 1
        if seen[piece] > limits.get(piece, len(pieces)):
            extra.add(place)
    return extra


@dataclass(frozen=True)
class Fit:
    """How a position fits a reading when its places are moved by `shift`."""

    index: int
    shift: Place
    likelihood: float
    misfits: frozenset[Place]


def fit(reading: Reading, index: int, tokens: Tokens, shift: Place = (0, 0)) -> Fit:
    """Covered places count neither for nor against the position."""
    moved = {(r + shift[0], c + shift[1]): token for (r, c), token in tokens.items()}
    total, misfits = 0.0, set()
    for place in reading.chances.keys() | moved.keys():
        if place not in reading.covered:
            chance = reading.chances.get(place, {}).get(moved.get(place, EMPTY), 0)
            total += math.log(chance + _FLOOR)
            if chance < FITS:
                misfits.add(place)
    return Fit(index, shift, total, frozenset(misfits))


def ranked(reading: Reading, positions: Sequence[Tokens]) -> list[Fit]:
    """Every position's best fit, likeliest first."""
    seen, subject = reading.tokens, subjects()[reading.subject]
    fits = [
        max((fit(reading, n, p, s) for s in subject.shifts(p, seen)), key=lambda f: f.likelihood)
        for n, p in enumerate(positions)
    ]
    return sorted(fits, key=lambda f: -f.likelihood)


def misread(reading: Reading, truth: Tokens) -> set[Place]:
    """The places at which a reading differs from the true pieces, counted as those are."""
    seen = reading.tokens
    differences = []
    for down, across in [(0, 0), *subjects()[reading.subject].shifts(truth, seen)]:
        moved = {((r - down, c - across), token) for (r, c), token in seen.items()}
        differences.append({place for place, _ in moved ^ truth.items()})
    return min(differences, key=len)


def narrowed(reading: Reading, positions: Sequence[Sequence[str]]) -> Reading:
    """The reading, as the one of `positions` that it shows. Raises Unreadable if none fits.

    Places at which a close runner-up differs are unsure.
    """
    options = [tokens_of(reading.subject, rows) for rows in positions]
    fits = [f for f in ranked(reading, options) if not f.misfits]
    if not fits:
        raise Unreadable("The photo shows none of the positions that the rules allow next.")
    best, unsure = fits[0], set()
    for rival in fits[1:]:
        if best.likelihood - rival.likelihood < DECISIVE:
            down, across = rival.shift[0] - best.shift[0], rival.shift[1] - best.shift[1]
            moved = {((r + down, c + across), token) for (r, c), token in options[rival.index].items()}
            unsure |= {place for place, _ in moved ^ options[best.index].items()}
    down, across = best.shift
    return replace(
        reading,
        rows=list(positions[best.index]),
        unsure=sorted(unsure),
        lattice=reading.lattice.moved(across, down),
        chances={(r - down, c - across): chances for (r, c), chances in reading.chances.items()},
        covered=frozenset((r - down, c - across) for r, c in reading.covered),
    )
