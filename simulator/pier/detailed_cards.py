"""Card faces covered in pictures, in the many styles that publishers use."""

from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from simulator import illustration, paint
from simulator.art import Art
from simulator.paint import Colour
from simulator.scene import Point

# What shows a card's colour. A "tint" is the whole picture; "ink" is only the number and a pair of suit marks.
_COLOUR_SHOWN_BY = ["awning"] * 4 + ["frame"] * 3 + ["tint", "tint", "ground", "ground", "band", "badge", "oval", "ink"]
_SYMBOLS = [*"SS??!$$&&&%X~-/@+=NW§Ø×*#£€¢ZGE", "<>"]  # printed on empty stalls
_WORDS = ["FISH", "Tea", "market", "Crab", "PIER", "fresh", "Noodle", "stall", "SOLD OUT", "Bob's"]
_PURPLE = (90, 45, 80)


class DetailedCards:
    """`pixels` is a face's width and height. Each of `numbers` is an x, a y and a height, as shares of the face.

    `printed` cards are filled by a painting, often the same one on every card.
    """

    def __init__(self, rng: Random, seed: int, art: Art, size: Point, pixels: tuple[int, int], printed: bool) -> None:
        self._seed = seed
        self._art = art
        self._pixels = pixels
        pastel = rng.choice([0, 0, 0, 0.12, 0.25])
        self._colours = {
            letter: paint.mix(paint.pick(rng, name), paint.WHITE, pastel)
            for letter, name in (("R", "red"), ("B", "blue"))
        }
        self.paper = paint.pick(rng, rng.choice(["cream"] * 3 + ["white"] * 2 + ["sand", "sky"]))
        self.corner_radius = rng.choice([0, 0, rng.uniform(2, 6)])
        self._shown_by = rng.choice(_COLOUR_SHOWN_BY)
        self._typeface = rng.randrange(10**6)
        self._texture = rng.uniform(0.01, 0.08)
        # Each number has its own vendor, or each card has, or a few vendors take turns.
        self._cast = rng.choice(["number", "number", "number", "card", "card", "few"])
        self._is_painting = printed
        self._sign_share = 0.8 if printed else 0.3
        if printed:
            self._cast = rng.choice(["one", "one", "one", self._cast])
            self._shown_by = rng.choice(["tint", "tint", "tint", "frame", "band", "badge", "awning"])
        self.numbers = self._number_spots(rng, size)
        self.has_a_picture_for_each_number = self._cast in ("number", "card") and self._shown_by not in ("oval", "ink")
        self._upside_down = rng.random() < 0.75  # a second number, so that it reads from across the table
        self._goods = [art.picture(rng, "thing") for _ in range(6)]
        self._vendors: dict[str, np.ndarray] = {}

    def _number_spots(self, rng: Random, size: Point) -> list[tuple[float, float, float]]:
        height = rng.choice([rng.uniform(0.115, 0.2), rng.uniform(0.13, 0.24), rng.uniform(0.18, 0.34)])
        inset = height * 0.5 + rng.uniform(0.025, 0.09)
        x, y = (inset * min(size) / side for side in size)
        if self._shown_by in ("oval", "ink") and rng.random() < 0.7:
            large = (0.5, 0.5 if self._shown_by == "oval" else rng.uniform(0.28, 0.5), rng.uniform(0.3, 0.6))
            corners = [(0.15, 0.13, 0.17), (0.85, 0.87, 0.17)]
            return [large, *corners] if rng.random() < 0.5 else [large]
        x, y = rng.choice([(x, y), (x, y), (1 - x, y), (1 - x, y), (0.5, y), (0.5, 1 - y), (x, 1 - y), (1 - x, 1 - y)])
        return [(x, y, height), (1 - x, 1 - y, height)] if rng.random() < 0.3 else [(x, y, height)]

    def _rng(self, part: str) -> Random:
        return Random(f"{self._seed} {part}")

    def _identity(self, token: str) -> str:
        """Cards with the same identity have the same pictures."""
        few = str(self._rng(token[:2]).randrange(3))
        return {"number": token[1], "card": token[:2], "few": few, "one": ""}[self._cast]

    def vendor(self, token: str) -> np.ndarray:
        identity = self._identity(token)
        if identity not in self._vendors:
            self._vendors[identity] = self._art.picture(self._rng(f"vendor {identity}"), "vendor")
        return self._vendors[identity]

    def _backdrop(self, colour: Colour, own: Random) -> np.ndarray:
        style = self._rng("backdrop")
        if self._is_painting:
            return illustration.landscape(style.choice([style, own]), *self._pixels)
        scenery = style.choice(["paper", "paper", "paper", "seaside", "busy", "any"])
        ground = colour if self._shown_by in ("ground", "oval") else self.paper
        if ground != colour and scenery in ("any", "busy") and self._shown_by != "ink":
            ground = paint.mix(paint.pick(style.choice([style, own]), "any"), self.paper, style.uniform(0.3, 0.8))
        face = illustration.textured(style, *self._pixels, ground, self._texture)
        if self._shown_by == "oval":
            width, height = self._pixels
            oval = (width / 2, height / 2), (width * 0.72, height * 0.95), style.uniform(0, 35)
            cv2.ellipse(face, oval, paint.WHITE, style.choice([-1, 3, 5]), cv2.LINE_AA)
        elif scenery == "seaside" and ground != colour and self._shown_by != "ink":
            paint.box(face, (0, 0, 1, 0.55), paint.pick(style, "sky"))
            paint.box(face, (0, 0.45, 1, 0.6), paint.pick(style, style.choice(["teal", "sky", "lawn"])))
        elif scenery == "busy" and self._shown_by != "ink":
            illustration.scatter(own, face, lambda: own.choice(self._goods), style.randint(3, 8), (0.12, 0.4))
        return face

    def _stall(self, face: np.ndarray, token: str, own: Random) -> None:
        """The posts, the vendor and the counter with its goods."""
        style = self._rng("stall")
        stocked = token[1] != "-"
        wood = paint.pick(style, "brown")
        top = style.uniform(0.66, 0.8)
        furnished = style.random() < 0.65
        crates = style.choice([0, 2, 3, 3, 4])
        size = style.uniform(0.45, 0.95)
        tray = style.choice([paint.WHITE, self.paper, wood])
        post = style.uniform(0.03, 0.1)
        captioned = style.random()
        if self._is_painting:
            furnished = style.random() < 0.15
            stocked = stocked or style.random() < 0.7
        if furnished:
            for left in (post, 0.96 - post):
                paint.box(face, (left, 0, left + 0.04, 1), wood)
        if stocked and self.numbers[0][2] < 0.35:
            y = style.uniform(0.45, 0.58)
            illustration.place(face, self.vendor(token), 0.5, y, min(size, 0.75) if furnished else size)
        if furnished:
            paint.box(face, (0, top, 1, 1), wood)
            for n in range(crates):
                left = 0.06 + 0.88 * n / crates
                right = 0.04 + 0.88 * (n + 1) / crates
                paint.box(face, (left, top + 0.03, right, 0.93), tray if stocked else paint.mix(wood, paint.BLACK, 0.3))
                if stocked:
                    illustration.place(face, own.choice(self._goods), (left + right) / 2, top / 2 + 0.48, 0.2)
        if captioned < 0.25:
            word = paint.inked(self._art.text(own.choice(_WORDS), self._typeface), paint.BLACK)
            paint.stamp(face, word, 0.5, 0.88 if self.numbers[0][1] < 0.6 else 0.3, 0.08, 0.5)

    def _coloured(self, token: str, colour: Colour) -> np.ndarray:
        """Everything but the number."""
        own = self._rng(f"card {self._identity(token)}")
        style = self._rng("colour")
        face = self._backdrop(colour, own)
        shown_by = self._shown_by
        if shown_by not in ("oval", "ink"):
            self._stall(face, token, own)
        stripe = paint.mix(colour, paint.WHITE, style.choice([0, 0.6, 1, 1, 1]))
        awning_share = 0.1 if self._is_painting else 0.55
        if shown_by == "awning" or (shown_by in ("tint", "frame") and style.random() < awning_share):
            depth = style.uniform(0.1, 0.26)
            stripes = style.randint(5, 12)
            illustration.awning(face, (colour, stripe), depth, stripes, scalloped=style.random() < 0.7)
        if shown_by == "tint":
            face = illustration.tinted(
                face, paint.mix(colour, paint.WHITE, style.uniform(0.1, 0.5)), share=style.uniform(0.55, 1)
            )
            if self._is_painting and style.random() < 0.6:  # the vendor keeps its own colours
                self._stall(face, token, own)
            if self._is_painting and style.random() < 0.5:
                paint.box(face, (0, 0, 1, style.uniform(0.04, 0.2)), colour)
                paint.box(face, (0, style.uniform(0.88, 1), 1, 1), colour)
        elif shown_by == "frame":
            illustration.frame(face, colour, style.uniform(0.03, 0.11), style.choice([0, 0, 0.03]))
        elif shown_by == "band":
            depth = style.uniform(0.12, 0.28)
            paint.box(face, style.choice([(0, 0, 1, depth), (0, 1 - depth, 1, 1), (0, 0, depth, 1)]), colour)
        elif shown_by == "badge":
            for x, y, height in self.numbers:
                illustration.badge(face, style.choice(illustration.BADGES), x, y, max(height * 0.9, 0.15), colour)
        elif shown_by == "ink":
            for x in (0.42, 0.58):
                illustration.badge(face, "diamond", x, 0.8 if self.numbers[0][1] < 0.6 else 0.2, 0.05, colour)
        if shown_by != "frame" and style.random() < 0.3:
            illustration.frame(face, style.choice([paint.WHITE, self.paper, paint.BLACK]), style.uniform(0.02, 0.06))
        return face

    def _two_coloured(self, token: str) -> np.ndarray:
        red, blue = (self._coloured(token, colour) for colour in self._colours.values())
        y, x = np.mgrid[0 : 1 : red.shape[0] * 1j, 0 : 1 : red.shape[1] * 1j]
        splits = [x < 0.5, x < 0.5, x > 0.5]
        if self._shown_by in ("frame", "tint", "ground", "oval"):
            splits += [x + y < 1, y < 0.5]
        elif self._shown_by == "badge":
            splits = [y < self.numbers[0][1]]
        elif self._shown_by == "band":
            splits = [np.abs(x - y) < 0.5]
        return np.where(self._rng("split").choice(splits)[..., None], red, blue)

    def _print_numbers(self, face: np.ndarray, sign: str, colour: Colour) -> None:
        style = self._rng("number")
        shape = style.choice([None] * 6 + ["disc", "square", *illustration.BADGES])
        plate = style.choice([paint.WHITE, self.paper, self.paper, colour, paint.pick(style, "any")])
        rim = style.choice([paint.BLACK, colour, plate])
        in_colour = style.random() < 0.4 or self._shown_by == "ink"
        if self._is_painting and style.random() < 0.6:
            shape = style.choice(["disc", "disc", *illustration.BADGES])
            plate = style.choice([plate, paint.mix(colour, paint.BLACK, style.uniform(0, 0.5))])
            rim = style.choice([rim, paint.WHITE, paint.pick(style, "yellow")])
        room = style.uniform(1, 1.3) if self._is_painting else 1  # round the number, on its plate
        finish = style.choice(["plain", "plain", "outline", "outline", "shadow"])
        line = style.randint(3, 7)
        light = style.choice([paint.WHITE] * 4 + [self.paper, paint.pick(style, "yellow")])
        dark = style.choice([paint.BLACK] * 3 + [paint.mix(paint.pick(style, "any"), paint.BLACK, 0.5)])
        mask = cv2.resize(self._art.text(sign, self._typeface), None, fx=style.uniform(0.75, 1.25), fy=1)
        if (weight := style.choice([0, 0, 2, 4])) and sign != "-":
            mask = cv2.dilate(np.pad(mask, weight // 2), np.ones((weight + 1, weight + 1), np.uint8))
        underlined = style.random() < 0.3 and sign == "6"
        for n, (x, y, height) in enumerate(self.numbers):
            if shape and self._shown_by not in ("badge", "oval", "ink"):
                illustration.badge(face, shape, x, y, height * 0.8 * room, rim)
                illustration.badge(face, shape, x, y, height * 0.73 * room, plate)
            row = int(y * len(face))
            column = int(x * face.shape[1])
            reach = round(height * min(self._pixels) * 0.4)
            under = face[max(0, row - reach) : row + reach, max(0, column - reach) : column + reach]
            behind = paint.lightness(cv2.mean(under))
            ink = light if behind < 150 else dark
            if in_colour and behind - paint.lightness(colour) > 50:
                ink = colour
            busy = cv2.cvtColor(under, cv2.COLOR_BGR2GRAY).std() > 28
            if finish == "outline" and not in_colour and line > 4:
                ink = light
            turned = self._upside_down and n > 0 and n == len(self.numbers) - 1
            sprite = paint.inked(mask[::-1, ::-1].copy() if turned else mask, ink)
            contrast = paint.WHITE if paint.lightness(ink) < 150 else paint.BLACK
            if finish == "outline" or busy:  # no printer would leave a number to get lost in a picture
                sprite = illustration.outlined(sprite, contrast, line)
            size = height * len(sprite) / max(len(mask), 50)
            if finish == "shadow":
                paint.stamp(face, paint.inked(sprite[..., 3], contrast), x + height / 14, y + height / 14, size)
            paint.stamp(face, sprite, x, y, size)
            if underlined:
                below = y + height * min(self._pixels) / len(face) * (-0.65 if turned else 0.6)
                paint.box(face, (x - height * 0.3, below, x + height * 0.3, below + height * 0.07), ink)

    def _momo(self, token: str) -> np.ndarray:
        rng = self._rng("momo")
        colour = paint.pick(rng, rng.choice(["yellow", "cream", "sand", "sand", "grey", "lawn", "purple", "brown"]))
        colour = self._colours.get(token[1:], paint.mix(colour, paint.WHITE, rng.uniform(0, 0.4)))
        if self._is_painting and rng.random() < 0.75:
            face = illustration.tinted(illustration.landscape(rng, *self._pixels), colour, share=rng.random())
        elif rng.random() < 0.3:
            face = self._coloured("M-", colour)
        else:
            face = illustration.textured(rng, *self._pixels, colour, self._texture)
        illustration.scatter(rng, face, lambda: rng.choice(self._goods), rng.randrange(3), (0.15, 0.35))
        mouse = self._art.picture(rng, rng.choice(["mouse", "vendor"]))
        fur = illustration.tinted(
            mouse, paint.mix(paint.pick(rng, rng.choice(["grey", "brown"])), paint.BLACK, rng.uniform(0, 0.5))
        )
        illustration.place(face, rng.choice([mouse, fur]), 0.5, 0.5, rng.uniform(0.5, 0.85))
        if rng.random() < 0.35:
            word = self._art.text(rng.choice(["MOMO", "Momo"]), self._typeface)
            ink = paint.WHITE if self._is_painting and rng.random() < 0.6 else paint.mix(colour, paint.BLACK, 0.75)
            paint.stamp(face, paint.inked(word, ink), 0.5, rng.choice([0.86, 0.12]), 0.11, 0.7)
        return face

    def with_signs(self, vendor: str, signs: Sequence[str]) -> list[np.ndarray]:
        """A red or a blue vendor's card, with each of `signs` in turn in place of its number."""
        colour = self._colours[vendor[0]]
        blank = self._coloured(vendor, colour)
        faces = [blank.copy() for _ in signs]
        for face, sign in zip(faces, signs, strict=True):
            self._print_numbers(face, sign, colour)
        return faces

    def front(self, token: str) -> np.ndarray:
        """The printed side of a card."""
        if token[0] == "M":
            return self._momo(token)
        colour = self._colours.get(token[0])
        style = self._rng("empty stall")
        face = self._coloured(token, colour) if colour else self._two_coloured(token)
        if token[1] != "-":
            self._print_numbers(face, token[1], colour or _PURPLE)
        elif style.random() < self._sign_share or self._shown_by in ("oval", "ink"):
            self._print_numbers(face, style.choice(_SYMBOLS), colour or _PURPLE)
        return face
