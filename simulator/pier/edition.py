"""One invented printing of Pier 1: its cards and inspectors."""

import math
from collections.abc import Mapping
from dataclasses import replace
from random import Random

import numpy as np

from simulator import illustration, paint, photos, props
from simulator.art import Art
from simulator.layout import Framing, Layout, Place
from simulator.pier import deals
from simulator.pier.detailed_cards import DetailedCards
from simulator.pier.simple_cards import SimpleCards
from simulator.scene import SQUARE, Point, Solid, placed, slab

CARD = 60.0
_CARD_PX = 128
_FRAMING = Framing(fill=(0.65, 0.96), blur=0.012)
PAWN_COLOURS = ["any", "any", "yellow", "green", "white", "black", "red", "blue", "purple", "brown"]
_CARELESS = 0.25  # the share of a detailed edition's inspectors that stand anywhere, on the number too


class PierEdition:
    """Every choice of print follows from `seed`. A `detailed` edition is covered in pictures, as published games are.

    A `printed` one is detailed too. Its cards are paintings, mostly laid edge to edge, and its inspectors mostly stand upright.
    """

    def __init__(self, seed: int, art: Art | None = None, detailed: bool = False, printed: bool = False) -> None:
        detailed = detailed or printed
        self._printed = printed
        rng = Random(f"pier {seed}")
        self._seed = seed
        self.art = art or Art()
        self._detailed = detailed
        stretch = math.sqrt(rng.choice([1, 1, 1, rng.uniform(1, 1.55), rng.uniform(0.68, 1.45)]))
        self.size = CARD / stretch, CARD * stretch
        self._pixels = round(_CARD_PX / stretch), round(_CARD_PX * stretch)
        sheet = rng, seed, self.art, self.size, self._pixels
        self._print = DetailedCards(*sheet, printed) if detailed else SimpleCards(*sheet)
        self.has_a_picture_for_each_number = self._print.has_a_picture_for_each_number
        self._pawn = props.pawn_shape(rng) * CARD * rng.uniform(0.22, 0.42)
        self._pawn_height = rng.uniform(5, 13)
        self._pawn_colours = [paint.pick(rng, rng.choice(PAWN_COLOURS)) for _ in range(rng.choice([1] * 5 + [3]))]
        if rng.random() < 0.25:  # the hardest inspector to see has the colour of the drawing that it stands on
            sprite = self._print.vendor("R1")
            blue, green, red = np.median(sprite[sprite[..., 3] >= sprite[..., 3].max() / 2][:, :3], axis=0).tolist()
            self._pawn_colours = [paint.mix((blue, green, red), self._pawn_colours[0], rng.uniform(0, 0.15))]
        if detailed and rng.random() < 0.4:
            self._pawn = props.plump_figure(rng) * CARD * rng.uniform(0.24, 0.42)
        self._upright_share = rng.choice([1, 1, 0.6]) if printed else 0
        if printed:
            self._pawn = props.meeple(rng) * CARD * rng.uniform(0.22, 0.38)
            self._pawn_colours = rng.choice([self._pawn_colours] * 3 + [[paint.pick(rng, "red")]])
        self._faces: dict[str, np.ndarray] = {}

    def _rng(self, part: str) -> Random:
        return Random(f"{self._seed} {part}")

    def _back(self) -> np.ndarray:
        rng = self._rng("back")
        colour = paint.mix(paint.pick(rng, "any"), (110, 100, 30), 0.5)
        face = paint.sheet(*self._pixels, colour)
        step = rng.randint(8, 40)
        face[::step] = face[:, :: rng.choice([step, 999])] = paint.mix(colour, paint.WHITE, 0.3)
        if self._detailed and rng.random() < 0.6:
            face = illustration.textured(rng, *self._pixels, colour, rng.uniform(0.03, 0.15))
        if rng.random() < 0.5:
            word = paint.inked(self.art.text("PIER", rng.randrange(10**6)), paint.WHITE)
            paint.stamp(face, word, 0.5, 0.5, 0.18, 0.8)
        return face

    def face(self, card: str) -> np.ndarray:
        if card not in self._faces:
            face = self._back() if card == "#" else self._print.front(card)
            rng = self._rng("paper")
            self._faces[card] = paint.mottled(rng, face, rng.uniform(0, 0.05), rng.randint(8, 50))
        return self._faces[card]

    def card(self, card: str, centre: Point | np.ndarray, turn: float, top: float = 0.4) -> Solid:
        return slab(self.face(card), centre, self.size, top, turn, self._print.corner_radius, self._print.paper)

    def score_board(self, centre: Point | np.ndarray, turn: float) -> Solid:
        """Larger than a card, with a picture and perhaps a track of numbers for each of the four fish."""
        rng = self._rng("score board")
        size = CARD * rng.uniform(1.35, 2.2), CARD * rng.uniform(1.6, 2.6)
        ground = paint.mix(
            paint.pick(rng, rng.choice(["sky", "teal", "sand", "cream", "any"])), paint.WHITE, rng.random() / 2
        )
        face = illustration.textured(rng, round(size[0] * 2), round(size[1] * 2), ground, rng.uniform(0.01, 0.08))
        spaces = rng.choice([0, 0, 3, 4, 5])
        typeface = rng.randrange(10**6)
        for y in (0.2, 0.4, 0.6, 0.8):
            fish = self.art.picture(rng, "thing")
            illustration.place(face, fish, 0.15 if spaces else 0.5, y, 0.2 if spaces else rng.uniform(0.25, 0.5))
            for x in np.linspace(0.36, 0.88, spaces):
                points = paint.inked(self.art.text(str(rng.randint(1, 9)), typeface), paint.BLACK)
                paint.stamp(face, points, x, y, 0.08)
        return slab(face, centre, size, 1.5, turn)

    def inspector(self, rng: Random, centre: Point | np.ndarray) -> Solid:
        turn = rng.uniform(0, math.tau)
        if self._upright_share and rng.random() < self._upright_share:
            return props.standing(self._pawn, self._pawn_height, centre, turn, rng.choice(self._pawn_colours))
        pawn = Solid(placed(self._pawn, centre, turn), self._pawn_height, rng.choice(self._pawn_colours), layer=2)
        if not self._detailed:
            return pawn
        style = self._rng("pawn")
        top = illustration.textured(rng, 24, 24, pawn.colour, style.uniform(0, 0.06))
        if style.random() < 0.12:  # a screen-printed figure
            ink = paint.mix(pawn.colour, style.choice([paint.WHITE, paint.BLACK]), 0.7)
            illustration.place(top, paint.inked(self._print.vendor("B2")[..., 3], ink), 0.5, 0.5, 0.4)
        return replace(pawn, face=top, frame=placed(SQUARE * 2 * np.abs(self._pawn).max(), centre, turn))

    def pier(self, rng: Random, tokens: Mapping[Place, str], origin: Point = (0, 0)) -> Layout:
        """With an equal `rng`, a card lies the same way whatever else is on the table."""
        gap = rng.choice([rng.uniform(0.01, 0.08), rng.uniform(0.03, 0.2)])
        hands = rng.random()
        if self._printed and rng.random() < 0.7:
            gap = rng.uniform(-0.01, 0.015)
        pitch = self.size[0] + gap * CARD, self.size[1] + gap * CARD * rng.uniform(0.8, 1.2)
        rows, columns = (max(axis) + 1 for axis in zip(*tokens, strict=True))
        layout = Layout("pier", (rows, columns), origin, pitch, 0.4, _FRAMING, separator=" ")
        turns = rng.choice([[0], [0], [0, 2], [0, 1, 2, 3] if self.size[0] == self.size[1] else [2]])
        slack = CARD * (0.012 + gap * 0.4)
        for place, token in tokens.items():
            card = token.removesuffix("*")
            own = Random(f"{hands} {place} {token[:2]}")
            slip = np.array([own.uniform(-slack, slack), own.uniform(-slack, slack)])
            centre = layout.centres[place] = layout.node(*place) + slip
            turn = own.gauss(0, 0.015 + gap * 0.2) + own.choice(turns) * math.pi / 2
            layout.solids.append(self.card(card, centre, turn))
            layout.looks[place] = token
            numbers = layout.digits[place] = [
                (placed((np.array([x, y]) - 0.5) * self.size, centre, turn), height * min(self.size))
                for x, y, height in self._print.numbers
            ]
            if card != token:
                layout.pawns[place] = self.inspector(own, self._stand(own, centre, *numbers[0]))
                layout.solids.append(layout.pawns[place])
        return layout

    def _stand(self, rng: Random, centre: np.ndarray, digit: np.ndarray, tall: float) -> np.ndarray:
        """Where a player puts an inspector: mostly near the middle, and clear of the number."""
        if self._detailed and rng.random() < _CARELESS:
            return centre + np.array([rng.uniform(-0.32, 0.32) * side for side in self.size])
        clear = np.abs(self._pawn).max() + tall * 0.45
        for attempt in range(30):
            reach = 0.16 + attempt * 0.007
            spot = centre + np.array([rng.uniform(-reach, reach) * side for side in self.size])
            if np.hypot(*(spot - digit)) > clear:
                break
        return spot

    def random_layout(self, rng: Random, subject: str) -> Layout:
        return self.pier(rng, deals.random_pier(rng))

    def strays(self, rng: Random, layout: Layout) -> tuple[list[Solid], list[np.ndarray]]:
        """Spare inspectors round a pier, and sometimes the deck; and where the deck lies."""
        solids = []
        decks = []
        for _ in range(rng.randrange(3)):
            solids.append(self.inspector(rng, photos.beside(rng, layout, CARD * 0.4)))
        if rng.random() < 0.3:
            decks.append(photos.beside(rng, layout, CARD * 1.2))
            solids.append(self.card("#", decks[0], rng.uniform(0, 7), top=4))
        return solids, decks
