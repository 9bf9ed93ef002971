"""Art from the openly licensed fonts that Debian packages. Nothing of them ships but weights."""

from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from simulator import paint
from simulator.art import Art, trimmed

FONTS = Path("/usr/share/fonts")
# Symbol fonts, and the three typefaces of the practice photos, which must stay unseen.
_SKIPPED = ("emoji", "symbol", "awesome", "d050", "math", "cjk", "dingbat", "keyboard", "_k", "_i.",
            "initial", "hairline", "thin", "cabin", "dejavuserif", "quicksand", "droid")  # fmt: skip
_SUBJECTS = {
    "H": "🏠🏡🏘🏚🛖🏰⛪🏯",
    "S": "🏪🏬🛒🛍🏢🏦🏨🏣🏤🏫",
    "F": "🏭🏭🏭⚙🏗🛢🔧",
    "P": "🌳🌲🌴🏞⛲🌷🌿🌻🎄",
    "R": "🛣🚗🚦🚌🚧🛤",
    "mouse": "🐭🐁🐀🐭🐹",
    "vendor": "🐱🐈😺😸😻🐯🐶🐕🦊🐻" * 5 + "".join(map(chr, [*range(0x1F402, 0x1F42D), *range(0x1F42E, 0x1F439), 0x1F43A, 0x1F43B,
                                *range(0x1F466, 0x1F479), *range(0x1F638, 0x1F641), *range(0x1F981, 0x1F9AE)])),
    "thing": "".join(map(chr, [*range(0x1F330, 0x1F394), *range(0x1F419, 0x1F423), *range(0x1F4E6, 0x1F4EB),
                               *range(0x1F950, 0x1F970), *range(0x1F980, 0x1F998), *range(0x1F9F0, 0x1F9FF)])),
}  # fmt: skip


@cache
def _font(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)


@cache
def _lettering(words: str, path: Path) -> np.ndarray:
    canvas = Image.new("L", (80 * len(words) + 60, 130))
    ImageDraw.Draw(canvas).text((20, 10), words, 255, _font(path, 76))
    return trimmed(np.array(canvas)).copy()


@cache
def _emoji(character: str) -> np.ndarray:
    canvas, font = Image.new("RGBA", (140, 132)), _font(next(FONTS.rglob("NotoColorEmoji.ttf")), 109)
    ImageDraw.Draw(canvas).text((0, 0), character, font=font, embedded_color=True)
    return trimmed(cv2.cvtColor(np.array(canvas), cv2.COLOR_RGBA2BGRA)).copy()


class FontArt(Art):
    """One family in six is kept for `held_out` art, which training never draws."""

    def __init__(self, held_out: bool = False) -> None:
        families: dict[str, list[Path]] = {}
        for path in sorted(FONTS.rglob("*.[ot]tf")):
            if not any(word in path.name.lower() for word in _SKIPPED):
                shapes = {_lettering(digit, path).tobytes() for digit in "1234"}
                name, style = (str(part) for part in _font(path, 76).getname())
                rare = any(word in style for word in ("Italic", "Oblique", "Light"))
                if len(shapes) == 4:
                    families.setdefault(name[:6], []).extend([path] * (1 if rare else 6))
        self._families = [families[name] for n, name in enumerate(sorted(families)) if (n % 6 == 3) == held_out]
        self._line_art = next(FONTS.rglob("Symbola*.ttf"))

    def text(self, words: str, typeface: int) -> np.ndarray:
        if typeface % 29 == 0:
            return super().text(words, typeface)
        family = self._families[typeface % len(self._families)]
        return _lettering(words, family[typeface // 97 % len(family)])

    def drawing(self, rng: Random, subject: str) -> np.ndarray:
        source = rng.random()
        if source < 0.2:
            return super().drawing(rng, subject)
        loose = subject != "mouse" and rng.random() < 0.15
        character = rng.choice(_SUBJECTS["thing" if loose else subject])
        if source < 0.32 and ord(character) < 0x1F900:
            ink = paint.pick(rng, rng.choice(["white", "black", "any"]))
            return paint.inked(_lettering(character, self._line_art), ink)
        sprite = _emoji(character)
        if rng.random() < 0.3 and subject != "P":
            sprite = sprite[..., [*rng.sample(range(3), 3), 3]]
        return np.ascontiguousarray(sprite[:, :: rng.choice([1, -1])])
