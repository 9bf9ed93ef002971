"""From a file as phones really send it to an upright colour picture of a workable size."""

import contextlib
import io
import math
import os
import struct
import warnings
from typing import IO

import cv2
import numpy as np
from PIL import Image, ImageFile, TiffImagePlugin, UnidentifiedImageError

from vision import heap, networks
from vision.errors import BadPhoto

MOST_BYTES = 60_000_000
MOST_JPEG_PIXELS = 210_000_000  # a plain JPEG is decoded at an eighth of its size
MOST_OTHER_PIXELS = 52_000_000
MOST_WEBP_PIXELS = 20_000_000
MOST_AVIF_PIXELS = 16_000_000
WORKING_SIDE = 3300  # larger photos shrink by a whole factor, so to no less than half of this, which cubes need
SMALLEST_SIDE = 48
_LONGEST_SHAPE = 20  # the longer side, in shorter sides
_START_BYTES = 32  # enough to tell the format
_STRIP_ROWS = 32
_DRAFT_SIDE = WORKING_SIDE // 2
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF")
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
_ORIENTATION_TAG = 0x0112
_BYTES_A_PIXEL = 4  # in Pillow
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, TypeError, RuntimeError, struct.error)


def too_many_bytes() -> BadPhoto:
    return BadPhoto("The file is over the limit of {limit} MB.", limit=MOST_BYTES // 10**6)


def load(path: str | os.PathLike[str]) -> np.ndarray:
    """The BGR picture in a file. Raises BadPhoto."""
    try:
        with open(path, "rb") as stream:
            return decode(stream if stream.seekable() else stream.read(MOST_BYTES + 1))
    except OSError as error:
        raise BadPhoto("Cannot open the file: {cause}.", cause=error.strerror) from error


def decode(data: bytes | IO[bytes]) -> np.ndarray:
    """The BGR picture in `data`, whatever its name said that it was. Raises BadPhoto.

    Give an upload as its seekable file: then its bytes are not held in memory beside its pixels.
    """
    stream = io.BytesIO(data) if isinstance(data, bytes) else data
    size = stream.seek(0, os.SEEK_END)
    if not size:
        raise BadPhoto("The file is empty.")
    if size > MOST_BYTES:
        raise too_many_bytes()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns about broken metadata, which we do not use
            image, turn = _decoded(stream)
    except BadPhoto:
        raise
    except UnidentifiedImageError as error:
        raise BadPhoto("The file is not a photo. Use JPEG, PNG, WebP or HEIC.") from error
    except Image.DecompressionBombError as error:
        raise _too_many_pixels(MOST_OTHER_PIXELS) from error
    except _DAMAGE as error:
        raise BadPhoto("The photo is cut off or damaged. Send it again.") from error
    if turn is not None:
        image = image.transpose(turn)
    return cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR)


def _decoded(stream: IO[bytes]) -> tuple[Image.Image, Image.Transpose | None]:
    """The picture within the working size, and what turns it upright. Its full size lives only as long as this call."""
    stream.seek(0)
    start = stream.read(_START_BYTES)
    stream.seek(0)
    if start[4:8] == b"ftyp" and start[8:12] in _HEIC_BRANDS and not _is_avif(start):
        return _shrunk(_heic(stream)), None  # its decoder turns it
    image = _open(stream, start)
    _make_room_for(image.size, _most_pixels(image))
    if image.format == "WEBP" and not _is_animated(image):
        turn = _upright_turn(image)
        del image  # it holds a copy of the file
        return _shrunk(_webp(stream)), turn
    shrink = max(image.size) / _DRAFT_SIDE
    image.draft("RGB", (int(image.width / shrink), int(image.height / shrink)))
    image.load()
    return _shrunk(image), None if image.format == "TIFF" else _upright_turn(image)  # Pillow turns a TIFF itself


def _is_avif(start: bytes) -> bool:
    return start[4:8] == b"ftyp" and b"avif" in start


def _open(stream: IO[bytes], start: bytes) -> ImageFile.ImageFile:
    if start.startswith(b"\xff\xd8\xff"):
        # Opened directly, because `Image.open` refuses the largest phone photos unless a global is changed.
        from PIL.JpegImagePlugin import JpegImageFile

        return JpegImageFile(stream)
    Image.init()
    if _is_avif(start):
        if "AVIF" not in Image.OPEN:
            raise BadPhoto("AVIF photos cannot be read with this version of Pillow. Send a JPEG.")
        return Image.OPEN["AVIF"][0](stream, "")  # directly, or `Image.open` would call a cut-off one no photo
    return Image.open(stream, formats=[name for name in _FORMATS if name in Image.OPEN])


def _heic(stream: IO[bytes]) -> Image.Image:
    """Shrunk straight from the decoder's own pixels: a copy in Pillow would more than double the memory."""
    try:
        from pillow_heif import open_heif
    except ImportError as error:
        raise BadPhoto(
            'HEIC photos cannot be read without the "heic" extra. Send a JPEG: in the camera settings, choose "Most Compatible" on an iPhone, or turn off "High efficiency pictures" (HEIF) on a Samsung or other Android phone.'
        ) from error
    heif = open_heif(stream)
    _make_room_for(heif.size, MOST_OTHER_PIXELS)
    return Image.fromarray(_shrunk_pixels(np.asarray(heif)))


def _webp(stream: IO[bytes]) -> Image.Image:
    """Through OpenCV, which holds one copy of the pixels where Pillow holds four."""
    stream.seek(0)
    pixels = cv2.imdecode(np.frombuffer(stream.read(), np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise ValueError("not a whole WebP")
    has_alpha = pixels.shape[2] == 4
    return Image.fromarray(
        cv2.cvtColor(_shrunk_pixels(pixels), cv2.COLOR_BGRA2RGBA if has_alpha else cv2.COLOR_BGR2RGB)
    )


def _is_animated(image: Image.Image) -> bool:
    return getattr(image, "is_animated", False)


def _too_many_pixels(limit: int) -> BadPhoto:
    return BadPhoto("The photo is over the limit of {limit} megapixels for its format.", limit=limit // 10**6)


def _most_pixels(image: Image.Image) -> int:
    """Each limit keeps decoding to about 210 MB."""
    if image.format == "WEBP":
        return MOST_WEBP_PIXELS // 2 if _is_animated(image) else MOST_WEBP_PIXELS
    if image.format == "AVIF":
        return MOST_AVIF_PIXELS
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        return MOST_OTHER_PIXELS * _BYTES_A_PIXEL // (_BYTES_A_PIXEL + _tiff_extra_bytes(image.tag_v2))
    if image.format != "JPEG":
        return MOST_OTHER_PIXELS
    if not image.info.get("progressive"):
        return MOST_JPEG_PIXELS
    # A progressive JPEG is held whole, at two bytes a sample. Cameras save colour at half the resolution or less.
    samples = [across * down for _, across, down, _ in getattr(image, "layer", ())]
    samples_a_pixel = sum(samples) / max(1, *samples)
    return int(MOST_OTHER_PIXELS * 2 / max(2, samples_a_pixel))


def _tiff_extra_bytes(tags: TiffImagePlugin.ImageFileDirectory_v2) -> int:
    """For each pixel, what is held beside the picture: one whole strip or tile as it is decoded, then a turned copy."""
    height = tags[TiffImagePlugin.IMAGELENGTH]
    rows = tags.get(TiffImagePlugin.TILELENGTH) or tags.get(TiffImagePlugin.ROWSPERSTRIP) or height
    sample_bytes = math.ceil(max(tags.get(TiffImagePlugin.BITSPERSAMPLE, (8,))) / 8)
    strip = round(_BYTES_A_PIXEL * sample_bytes * min(rows / height, 1))
    return max(strip, _BYTES_A_PIXEL if tags.get(_ORIENTATION_TAG, 1) != 1 else 0)


def _make_room_for(size: tuple[int, int], most_pixels: int) -> None:
    """Refuses a size that cannot be read. For one that takes most of the memory, frees the networks' buffers."""
    width, height = size
    if width * height > most_pixels:
        raise _too_many_pixels(most_pixels)
    if min(size) < max(SMALLEST_SIDE, max(size) / _LONGEST_SHAPE):
        raise BadPhoto("The photo is too small or narrow to read: {width}×{height} pixels.", width=width, height=height)
    if width * height > most_pixels / 2:
        networks.unload()
        heap.give_back()


def _upright_turn(image: Image.Image) -> Image.Transpose | None:
    with contextlib.suppress(*_DAMAGE, ZeroDivisionError, KeyError):
        return _UPRIGHT.get(image.getexif().get(_ORIENTATION_TAG, 1))
    return None


def _shrunk_pixels(pixels: np.ndarray) -> np.ndarray:
    scale = 1 / math.ceil(max(pixels.shape[:2]) / WORKING_SIDE)
    return cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def _shrunk(image: Image.Image) -> Image.Image:
    """As RGB on white, within the working size. Strip by strip, so no second full copy is made."""
    if image.mode in ("1", "L", "LA", "I", "F") or image.mode.startswith("I;"):
        raise greyscale()
    factor = math.ceil(max(image.size) / WORKING_SIDE)
    if image.mode == "RGB":
        return image.reduce(factor) if factor > 1 else image
    small = Image.new("RGB", (math.ceil(image.width / factor), math.ceil(image.height / factor)), "white")
    for top in range(0, image.height, _STRIP_ROWS * factor):
        strip = image.crop((0, top, image.width, min(image.height, top + _STRIP_ROWS * factor)))
        strip = strip.convert("RGBA").reduce(factor)
        small.paste(strip, (0, top // factor), strip)
    return small


def greyscale() -> BadPhoto:
    return BadPhoto("The photo has no colour, and the pieces are told apart by colour. Take it in colour.")


def encode(picture: np.ndarray, quality: int = 88, longest: int = WORKING_SIDE) -> bytes:
    """A JPEG with no metadata."""
    return cv2.imencode(".jpg", fitted(picture, longest), [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def decode_own(jpeg: bytes) -> np.ndarray:
    """A JPEG from `encode`, at its full size."""
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    if picture is None:
        raise BadPhoto("The photo is cut off or damaged. Send it again.")
    return picture


def fitted(picture: np.ndarray, longest: int) -> np.ndarray:
    """The picture, shrunk if need be so that its longer side is `longest`."""
    scale = longest / max(picture.shape[:2])
    if scale >= 1:
        return picture
    size = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:  # halving is far quicker
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)
