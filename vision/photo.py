"""From a file as phones really send it to an upright colour picture of a workable size."""

import contextlib
import io
import os
import struct
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageFile, UnidentifiedImageError

from vision.errors import BadPhoto

MOST_BYTES = 60_000_000
MOST_JPEG_PIXELS = 210_000_000  # a plain JPEG is decoded at an eighth of its size
MOST_OTHER_PIXELS = 52_000_000
MOST_WEBP_PIXELS = 20_000_000  # its decoder holds several copies
WORKING_SIDE = 3300  # larger photos shrink by a whole factor, so to no less than half of this, which cubes need
SMALLEST_SIDE = 48
_DRAFT_SIDE = WORKING_SIDE // 2
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF")
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"heim", b"heis", b"mif1", b"msf1")
_ORIENTATION_TAG = 0x0112
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, TypeError, struct.error)


def too_many_bytes() -> BadPhoto:
    return BadPhoto("The file is over the limit of {limit} MB.", limit=MOST_BYTES // 10**6)


def load(path: str | os.PathLike[str]) -> np.ndarray:
    """The BGR picture in a file. Raises BadPhoto."""
    try:
        if Path(path).stat().st_size > MOST_BYTES:
            raise too_many_bytes()
        with open(path, "rb") as stream:
            return decode(stream.read(MOST_BYTES + 1))
    except OSError as error:
        raise BadPhoto("Cannot open the file: {cause}.", cause=error.strerror) from error


def decode(data: bytes) -> np.ndarray:
    """The BGR picture in `data`, whatever its name said that it was. Raises BadPhoto."""
    if not data:
        raise BadPhoto("The file is empty.")
    if len(data) > MOST_BYTES:
        raise too_many_bytes()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns about broken metadata, which we do not use
            image = _open(data)
            _check_size(image)
            picture = _upright(image)
    except BadPhoto:
        raise
    except UnidentifiedImageError as error:
        raise BadPhoto("The file is not a photo. Use JPEG, PNG, WebP or HEIC.") from error
    except Image.DecompressionBombError as error:
        raise _too_many_pixels(MOST_OTHER_PIXELS) from error
    except _DAMAGE as error:
        raise BadPhoto("The photo is cut off or damaged. Send it again.") from error
    return picture


def _open(data: bytes) -> ImageFile.ImageFile:
    if data.startswith(b"\xff\xd8\xff"):
        # Opened directly, because `Image.open` refuses the largest phone photos unless a global is changed.
        from PIL.JpegImagePlugin import JpegImageFile

        return JpegImageFile(io.BytesIO(data))
    if data[4:8] == b"ftyp" and data[8:12] in _HEIC_BRANDS:
        try:
            from pillow_heif import HeifImageFile
        except ImportError as error:
            raise BadPhoto(
                'HEIC photos cannot be read without the "heic" extra. Send a JPEG, or set the camera to "Most Compatible".'
            ) from error
        return HeifImageFile(io.BytesIO(data))
    Image.init()
    return Image.open(io.BytesIO(data), formats=[name for name in _FORMATS if name in Image.OPEN])


def _too_many_pixels(limit: int) -> BadPhoto:
    return BadPhoto("The photo is over the limit of {limit} megapixels for its format.", limit=limit // 10**6)


def _check_size(image: Image.Image) -> None:
    plain_jpeg = image.format == "JPEG" and not image.info.get("progressive")
    limit = MOST_JPEG_PIXELS if plain_jpeg else MOST_WEBP_PIXELS if image.format == "WEBP" else MOST_OTHER_PIXELS
    if image.width * image.height > limit:
        raise _too_many_pixels(limit)
    if min(image.size) < max(SMALLEST_SIDE, max(image.size) / 20):
        raise BadPhoto(
            "The photo is too small or narrow to read: {width}×{height} pixels.", width=image.width, height=image.height
        )


def _upright(image: Image.Image) -> np.ndarray:
    shrink = max(image.size) / _DRAFT_SIDE
    image.draft("RGB", (int(image.width / shrink), int(image.height / shrink)))
    image.load()
    turn = None
    with contextlib.suppress(*_DAMAGE, ZeroDivisionError, KeyError):
        turn = _UPRIGHT.get(image.getexif().get(_ORIENTATION_TAG, 1))
    if image.mode in ("1", "L", "LA", "I", "F") or image.mode.startswith("I;"):
        raise greyscale()
    image = _shrunk(image)
    if turn is not None:
        image = image.transpose(turn)
    return cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR)


def _shrunk(image: Image.Image) -> Image.Image:
    """As RGB on white, within the working size. Strip by strip, so no second full copy is made."""
    factor = -(-max(image.size) // WORKING_SIDE)
    if image.mode == "RGB":
        return image.reduce(factor) if factor > 1 else image
    small = Image.new("RGB", (-(-image.width // factor), -(-image.height // factor)), "white")
    for top in range(0, image.height, 128 * factor):
        strip = image.crop((0, top, image.width, min(image.height, top + 128 * factor))).convert("RGBA").reduce(factor)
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
