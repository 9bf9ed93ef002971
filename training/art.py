"""Art from openly licensed fonts and libraries of pictures. Nothing of them ships but weights."""

from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from simulator import illustration, paint, surfaces
from simulator.art import Art, trimmed

FONTS = Path("/usr/share/fonts")
TEX_FONTS = Path("/usr/share/texlive/texmf-dist/fonts")
OPENCLIPART = Path("/usr/share/openclipart/png")
_SPRITE_PX = 112
_HELD_OUT_TABLES, _TRAINING_TABLES = 400, 10**9
# The folders that hold each subject: under Openclipart, or else under the folder of Kenney's packs.
_TRAINING_SOURCES = {
    "building": ["buildings/homes", "buildings", "isometric-buildings", "hexagon-objects"],
    "plant": ["plants/trees", "plants"],
    "vehicle": ["transportation/vehicles"],
    "vendor": ["animals/mammals", "animals/mammals", "animals", "people"],
    "thing": ["food", "animals/fish", "fish", "recreation", "tools", "hexagon-objects", "unsorted"],
}
# Any subject is sometimes drawn from these instead, as a network learns a few hundred pictures by heart.
_ODDS_AND_ENDS = ["animals", "people", "food", "plants", "transportation", "recreation", "tools", "electronics",
                  "containers", "decorations", "computer/icons", "hexagon-objects", "fish"]  # fmt: skip
# No picture of these packs is ever trained on.
_HELD_OUT_SOURCES = {
    "building": ["medieval", "isometric-city"],
    "plant": ["foliage"],
    "vehicle": ["isometric-city"],
    "vendor": ["animals"],
    "thing": ["foliage", "medieval"],
}
_LIBRARY_SUBJECTS = {"H": "building", "S": "building", "F": "building", "P": "plant", "R": "vehicle", "mouse": "vendor"}
# Symbol fonts, and the three typefaces of the practice photos, which must stay unseen.
_SKIPPED = ("emoji", "symbol", "awesome", "d050", "math", "cjk", "dingbat", "keyboard", "_k", "_i.",
            "initial", "hairline", "thin", "cabin", "dejavuserif", "quicksand", "droid",
            "drm", "aboensis", "qtding", "qtclay", "fourier", "missaali", "semafor", "smf", "theano")  # fmt: skip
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


def _families(folder: Path) -> dict[str, list[Path]]:
    """The fonts that have digits, by the start of their family's name. A common style is listed more often."""
    families: dict[str, list[Path]] = {}
    for path in sorted(folder.rglob("*.[ot]tf")):
        if not any(word in path.name.lower() for word in _SKIPPED):
            shapes = {_lettering(digit, path).tobytes() for digit in "1234"}
            name, style = (str(part) for part in _font(path, 76).getname())
            rare = any(word in style for word in ("Italic", "Oblique", "Light"))
            if len(shapes) == 4:
                families.setdefault(name[:6], []).extend([path] * (1 if rare else 6))
    return families


class FontArt(Art):
    """One of the system's families in six is kept for `held_out` art. Training draws the rest, and TeX's."""

    def __init__(self, held_out: bool = False) -> None:
        families = _families(FONTS)
        kept = sorted(families)[3::6]
        if not held_out:
            families |= _families(TEX_FONTS)
        self._families = [families[name] for name in sorted(families) if (name in kept) == held_out]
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


@cache
def _sprite(path: Path) -> np.ndarray | None:
    """None for a file that would make no piece of art: a huge poster, a thin line or an empty sheet."""
    if path.stat().st_size > 300_000:
        return None
    with Image.open(path) as image:
        if image.width * image.height > 1_500_000:
            return None
        small = image.convert("RGBA")
    small.thumbnail((_SPRITE_PX, _SPRITE_PX), Image.Resampling.BOX)
    sprite = trimmed(cv2.cvtColor(np.array(small), cv2.COLOR_RGBA2BGRA)).copy()
    shapely = min(sprite.shape[:2]) > max(12, 0.35 * max(sprite.shape[:2]))
    return sprite if shapely and sprite[..., 3].mean() > 70 else None


def _any_sprite(rng: Random, sources: list[list[Path]]) -> np.ndarray:
    sprite = None
    while sprite is None:
        sprite = _sprite(rng.choice(rng.choice(sources)))
    return sprite


def _symmetrical(rng: Random, sprite: np.ndarray) -> np.ndarray:
    """One side of a picture and its reflection, which is a new picture: often a face, a badge or a tree."""
    side = np.rot90(sprite, rng.choice([0, 0, 1, 2, 3]))
    half = side[:, : round(side.shape[1] * rng.uniform(0.4, 0.7))]
    return np.hstack([half, half[:, ::-1]])


class LibraryArt(FontArt):
    """Adds real pictures: Debian's Openclipart, and Kenney's packs and photographs of wood in `folder`."""

    def __init__(self, folder: Path, held_out: bool = False) -> None:
        super().__init__(held_out)
        self._held_out = held_out

        def pictures(name: str) -> list[Path]:
            in_openclipart = not held_out and (OPENCLIPART / name).is_dir()
            found = sorted(((OPENCLIPART if in_openclipart else folder) / name).rglob("*.png"))
            found = [path for path in found if path.parent.name not in ("bodypart", "clothing", "stickmen")]
            if not found:
                raise SystemExit(f'No pictures in "{name}". docs/training.md says where the art comes from.')
            return found

        sources = _HELD_OUT_SOURCES if held_out else _TRAINING_SOURCES
        self._sources = {subject: [pictures(name) for name in names] for subject, names in sources.items()}
        self._odds_and_ends = [] if held_out else [pictures(name) for name in _ODDS_AND_ENDS]
        woods = sorted((folder / "tables").iterdir())
        self._woods = [np.asarray(cv2.imread(str(path))) for path in (woods[-1:] if held_out else woods[:-1])]

    def picture(self, rng: Random, subject: str) -> np.ndarray:
        sources = self._sources[_LIBRARY_SUBJECTS.get(subject, subject)]
        sprite = _any_sprite(rng, sources) if self._held_out else self._varied(rng, subject, sources)
        if subject != "plant" and subject != "P" and rng.random() < 0.3:  # the browns and greys of fur and stone
            natural = paint.mix(
                paint.pick(rng, rng.choice(["brown", "brown", "grey", "any"])), paint.BLACK, rng.uniform(0, 0.6)
            )
            sprite = illustration.tinted(sprite, natural, share=rng.uniform(0.6, 1))
        if rng.random() < 0.6:
            sprite = illustration.weathered(rng, sprite)
        return np.ascontiguousarray(sprite[:, :: rng.choice([1, -1])])

    def _varied(self, rng: Random, subject: str, sources: list[list[Path]]) -> np.ndarray:
        """A picture to train on: from more sources than the subject's own, and often in new colours or a new shape."""
        green = subject in ("plant", "P")
        if rng.random() < (0.5 if subject == "mouse" else 0.2):
            return self.drawing(rng, "P" if green else subject)
        sprite = _any_sprite(rng, self._odds_and_ends if not green and rng.random() < 0.25 else sources)
        if rng.random() < 0.25:
            sprite = _symmetrical(rng, sprite)
        if not green and rng.random() < 0.3:
            sprite = sprite[..., [*rng.sample(range(3), 3), 3]]
        return np.ascontiguousarray(sprite)

    def table(self, rng: Random, busy: bool) -> np.ndarray:
        which = rng.randrange(_HELD_OUT_TABLES if self._held_out else _TRAINING_TABLES), busy
        own = Random(f"table {which} {self._held_out}")
        return self._wood(own) if own.random() < 0.3 else super().table(own, busy)

    def _wood(self, rng: Random) -> np.ndarray:
        wood = rng.choice(self._woods)
        side = round(min(wood.shape[:2]) * rng.uniform(0.4, 1))
        top, left = (rng.randint(0, length - side) for length in wood.shape[:2])
        plank = cv2.resize(wood[top : top + side, left : left + side], (surfaces.SIZE,) * 2)
        stain = paint.pick(rng, rng.choice(["brown", "sand", "skin", "orange"]))
        return illustration.tinted(plank, stain, rng.uniform(0.8, 2), share=rng.random())
