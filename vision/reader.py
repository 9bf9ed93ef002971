"""Reads photos, and learns from them, with one profile."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.plan import NORTHS
from calibration.profile import Profile
from scoring import fields, questions
from scoring.city import notation as city_notation
from scoring.errors import BadInput
from scoring.fields import Json
from scoring.pier import notation as pier_notation
from scoring.settings import Settings
from vision import cards, lessons, locate, models, quality, spread, squares
from vision.errors import Unreadable
from vision.knowledge import Knowledge
from vision.lattice import Lattice, points
from vision.reading import Reading, narrowed, tokens_of
from vision.spread import Lead, Spread
from vision.squares import Square


@dataclass(frozen=True)
class Marked:
    """A grid as a person marked it: outer corners in pixels, clockwise from the top left.

    `shape` is a pier's rows and columns.
    """

    corners: np.ndarray
    shape: tuple[int, int] = (3, 3)


def clean_rows(kind: str, position: Json) -> list[str]:
    """The rows of a typed position of this kind."""
    if position.get("kind") is not None and (stated := questions.kind_of(position)) != kind:
        raise BadInput("kind is {stated}, but the photo is being read as {kind}.", stated=stated, kind=kind)
    if kind == "pier":
        return pier_notation.token_rows(pier_notation.parse_tokens(position.get("rows")))
    return list((city_notation.parse_cubes if kind == "shake" else city_notation.parse_rows)(position.get("rows")))


class Reader:
    """Pictures are upright BGR arrays. The same picture and profile always give the same answer."""

    def __init__(self, profile: Profile | None = None) -> None:
        self._profile, self._knowledge = profile, Knowledge(profile)

    def read(
        self,
        picture: np.ndarray,
        kind: str | None = None,
        north: str | None = None,
        marked: Marked | None = None,
        among: Sequence[Sequence[str]] | None = None,
    ) -> Reading:
        """With no `kind`, whichever the picture shows. With `among`, one of those positions' rows.

        Raises Unreadable or BadPhoto, saying what to do differently.
        """
        if kind is None:
            reading = self._read_any(picture, north)
            return reading if among is None else self._among(reading, among)
        seen = self._look(picture, kind, north, marked)
        if isinstance(seen, Square):
            reading = squares.read(seen, self._knowledge)
        else:
            reading = cards.read(
                seen, self._knowledge, (self._profile.settings() if self._profile else Settings()).deck
            )
        return reading if among is None else self._among(reading, among)

    def teach(
        self,
        picture: np.ndarray,
        kind: str,
        truth: Json,
        north: str | None = None,
        marked: Marked | None = None,
        source: str = "lesson",
    ) -> int:
        """Stores a lesson and returns its id. Raises LessonRefused, or what `read` would."""
        assert self._profile, "teaching needs a profile"
        rows = clean_rows(kind, fields.mapping(truth, "The true position"))
        bonus = city_notation.parse_bonus(truth.get("bonus")) if kind == "city" else None
        seen, tokens = self._look(picture, kind, north, marked), tokens_of(kind, rows)
        if isinstance(seen, Square):
            examples = lessons.from_square(seen, tokens, bonus.goals if bonus else (), self._knowledge)
        else:
            examples = lessons.from_spread(seen, tokens, self._knowledge)
        return self._profile.lessons.add(kind, rows, source, examples)

    @staticmethod
    def _among(reading: Reading, positions: Sequence[Sequence[str]]) -> Reading:
        return narrowed(reading, [clean_rows(reading.subject, {"rows": rows}) for rows in positions])

    def _read_any(self, picture: np.ndarray, north: str | None) -> Reading:
        quality.check_colour(picture)
        likeliest, *others = locate.likely_kinds(picture)
        try:
            return self.read(picture, likeliest, north)
        except Unreadable as error:
            if error.phrase != locate.missing(likeliest).phrase:
                raise
        for kind in others:
            try:
                return self.read(picture, kind, north)
            except Unreadable:
                continue
        raise locate.missing(None)

    def _look(self, picture: np.ndarray, kind: str, north: str | None, marked: Marked | None) -> Square | Spread:
        if kind not in models.KINDS or north not in (None, *NORTHS):
            raise BadInput(
                "kind must be one of {kinds}, and north one of {norths}.",
                kinds=", ".join(models.KINDS),
                norths=", ".join(NORTHS),
            )
        quality.check_colour(picture)
        self._knowledge.refresh()
        if marked and not (
            cv2.isContourConvex(marked.corners.astype(np.float32))
            and cv2.contourArea(marked.corners.astype(np.float32), True) > 400
        ):
            raise Unreadable("The four corners must go round the grid, clockwise from the top left.")
        if kind != "pier":
            side = models.SIDE[kind]
            lattice = (
                Lattice.from_corners(marked.corners, (side, side)) if marked else locate.square_grid(picture, kind)
            )
            return squares.look(picture, kind, lattice, north)
        if marked:
            places = [(r, c) for r in range(marked.shape[0]) for c in range(marked.shape[1])]
            leads = {place: Lead(centre) for place, centre in zip(places, points(places), strict=True)}
            return spread.look(picture, Lattice.from_corners(marked.corners, marked.shape), leads, north or "top")
        found = locate.pier(picture)
        return spread.look(picture, found.lattice, spread.leads(picture, found), north or "top")
