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
_FITS = 0.01  # the least chance that a place may give to a position that fits
_DECISIVE = math.log(30)  # how much likelier than the runner-up a choice must be
WARINESS = 0.7  # how much each doubt in a photo raises the bar for its other places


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
    member, current = groups[:, None] == np.arange(len(limits)), chances / chances.sum(axis=1, keepdims=True)
    surest_first = np.argsort(-current.max(axis=1), kind="stable")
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


def _moved(tokens: Tokens, shift: Place) -> dict[Place, str]:
    return {(r + shift[0], c + shift[1]): token for (r, c), token in tokens.items()}


def _differences(one: Tokens, other: Tokens) -> set[Place]:
    return {place for place, _ in one.items() ^ other.items()}


def misread(reading: Reading, truth: Tokens) -> set[Place]:
    """The places at which a reading differs from the true pieces, counted as those are."""
    seen = reading.tokens
    shifts = [(0, 0), *subjects()[reading.subject].shifts(truth, seen)]
    return min((_differences(_moved(seen, (-down, -across)), truth) for down, across in shifts), key=len)


def _likelihood(reading: Reading, tokens: Tokens) -> float:
    """The log of a position's chance; minus infinity if any place rules it out. Covered places have no say."""
    places = (reading.chances.keys() | tokens.keys()) - reading.covered
    chances = [reading.chances.get(place, {}).get(tokens.get(place, EMPTY), 0) for place in places]
    return sum(map(math.log, chances)) if min(chances, default=1) >= _FITS else -math.inf


def narrowed(reading: Reading, positions: Sequence[Sequence[str]]) -> Reading:
    """The reading, as the one of `positions` that it shows. Raises Unreadable if none fits.

    Places at which a close runner-up differs are unsure.
    """
    subject, seen, laid = subjects()[reading.subject], reading.tokens, []
    for rows in positions:
        tokens = subject.tokens(rows)
        likelihood, shift = max((_likelihood(reading, _moved(tokens, s)), s) for s in subject.shifts(tokens, seen))
        if likelihood > -math.inf:
            laid.append((likelihood, shift, rows, _moved(tokens, shift)))
    if not laid:
        raise Unreadable("The photo shows none of the positions that the rules allow next.")
    most, (down, across), rows, best = max(laid, key=lambda one: one[0])
    rivals = [tokens for likelihood, _, _, tokens in laid if most - likelihood < _DECISIVE]
    unsure = {(r - down, c - across) for rival in rivals for r, c in _differences(rival, best)}
    return replace(
        reading,
        rows=list(rows),
        unsure=sorted(unsure),
        lattice=reading.lattice.moved(across, down),
        chances={(r - down, c - across): chances for (r, c), chances in reading.chances.items()},
        covered=frozenset((r - down, c - across) for r, c in reading.covered),
    )
