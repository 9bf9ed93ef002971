"""What a photo was found to show, and which of several positions it fits."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from scoring.pier.notation import parse_tokens, token_rows
from vision.errors import Unreadable
from vision.lattice import Lattice, Place, outline

Chances = dict[Place, dict[str, float]]
Tokens = Mapping[Place, str]
EMPTY = "."
FITS = 0.01  # the least chance that a place may give to a position that fits
DECISIVE = math.log(30)  # how much likelier than the runner-up a choice must be
WARINESS = 0.7
_FLOOR = 1e-5


@dataclass(frozen=True)
class Reading:
    """North comes first. `unsure` lists the places that a person should check."""

    subject: str
    rows: list[str]
    unsure: list[Place]
    lattice: Lattice
    chances: Chances = field(repr=False)
    covered: frozenset[Place] = frozenset()
    north: str = "top"
    goals: tuple[str | None, ...] = ()  # a city's bonus goals, columns then rows; None where unknown
    flipped: tuple[bool | None, ...] = ()  # a city's six bonus tiles, north side then west; None where unknown

    @property
    def tokens(self) -> dict[Place, str]:
        return tokens_of(self.subject, self.rows)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0].split() if self.subject == "pier" else self.rows[0])

    @property
    def corners(self) -> np.ndarray:
        """In the picture's pixels, clockwise from north-west."""
        return self.lattice.pixels(outline(self.shape))

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {
            "kind": self.subject,
            "rows": self.rows,
            "unsure": [list(p) for p in self.unsure],
            "north": self.north,
        }
        if self.goals:
            # Only a whole set of goals may pass for a position's `bonus`.
            data["bonus" if all(self.goals) else "bonus_seen"] = {
                "columns": list(self.goals[:6]),
                "rows": list(self.goals[6:]),
            }
        return data


def tokens_of(kind: str, rows: Sequence[str]) -> dict[Place, str]:
    """The pieces in clean rows; empty places are left out."""
    if kind == "pier":
        return parse_tokens(list(rows))
    return {(r, c): x for r, row in enumerate(rows) for c, x in enumerate(row) if x != EMPTY}


def rows_of(kind: str, tokens: Tokens, side: int) -> list[str]:
    if kind == "pier":
        return token_rows(tokens)
    return ["".join(tokens.get((r, c), EMPTY) for c in range(side)) for r in range(side)]


def within_counts(chances: np.ndarray, groups: np.ndarray, limits: np.ndarray, leniency: float) -> np.ndarray:
    """Chances, shaped (places, tokens), given that only `limits[g]` pieces of each group exist.

    A group that the other places have used up keeps `leniency` of its chance, as the box may differ.
    """
    member, current = groups[:, None] == np.arange(len(limits)), chances.copy()
    for n in list(np.argsort(-chances.max(axis=1), kind="stable")) * 2:
        others = current.sum(axis=0) @ member - current[n] @ member
        current[n] = chances[n] * (leniency ** np.clip(others + 1 - limits, 0, 1))[groups]
        current[n] /= current[n].sum()
    return current


def doubtful(certainty: Mapping[Place, float], sure: float) -> set[Place]:
    """The places less certain than `sure`. Each doubt is a sign of a poor photo, and raises the bar for the rest."""
    doubts = sum(chance < sure for chance in certainty.values())
    return {place for place, chance in certainty.items() if 1 - chance > (1 - sure) / (1 + WARINESS * doubts)}


def surplus(tokens: Tokens, certainty: Mapping[Place, float], limits: Mapping[str, int]) -> set[Place]:
    """The least certain places of any piece that shows more often than the box holds it."""
    seen, extra = Counter[str](), set()
    for place in sorted(tokens, key=lambda p: -certainty[p]):
        piece = tokens[place].rstrip("*")
        seen[piece] += 1
        if seen[piece] > limits.get(piece, len(tokens)):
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
    moved = {(r + shift[0], c + shift[1]): token for (r, c), token in tokens.items()}
    total, misfits = 0.0, set()
    for place in reading.chances.keys() | moved.keys():
        if place not in reading.covered:
            chance = reading.chances.get(place, {}).get(moved.get(place, EMPTY), 0)
            total += math.log(chance + _FLOOR)
            if chance < FITS:
                misfits.add(place)
    return Fit(index, shift, total, frozenset(misfits))


def _shifts(reading: Reading, tokens: Tokens, seen: Tokens) -> list[Place]:
    """A pier has no border, so its frame is found by the cards that both positions have."""
    if reading.subject != "pier":
        return [(0, 0)]
    votes = Counter(
        (r - a, c - b) for (r, c), card in seen.items() for (a, b), token in tokens.items() if card[:2] == token[:2]
    )
    return [shift for shift, _ in votes.most_common(2)] or [(0, 0)]


def ranked(reading: Reading, positions: Sequence[Tokens]) -> list[Fit]:
    """Every position's best fit, likeliest first."""
    seen = reading.tokens
    fits = [
        max((fit(reading, n, p, s) for s in _shifts(reading, p, seen)), key=lambda f: f.likelihood)
        for n, p in enumerate(positions)
    ]
    return sorted(fits, key=lambda f: -f.likelihood)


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
