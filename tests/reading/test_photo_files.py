"""Files as phones send them. A test with the `read` fixture goes through the command and through an upload."""

import io
import struct
import sys
import zlib
from functools import cache

import cv2
import numpy as np
import pytest
from PIL import Image
from PIL.TiffImagePlugin import IFDRational

from tests import examples
from tests.examples import DROP
from vision import photo
from web.app import create_app
from web.services import Services

_STORED_AS = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_90",
    7: "TRANSVERSE",
    8: "ROTATE_270",
}


@cache
def scene():
    return Image.fromarray(examples.picture("shake", size=(480, 400))[..., ::-1])


def saved(image, kind="JPEG", **options):
    image.save(stream := io.BytesIO(), kind, **options)
    return stream.getvalue()


def orientation_tag(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return exif


def turned(orientation):
    exif = orientation_tag(orientation)
    exif[0x8825] = {2: (IFDRational(0, 0),) * 3}
    return saved(scene().transpose(Image.Transpose[_STORED_AS[orientation]]) if orientation > 1 else scene(), exif=exif)


def png_claiming(width, height):
    data = saved(scene(), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def progressive_claiming(width, height, subsampling):
    data = saved(scene(), progressive=True, subsampling=subsampling)
    size_at = data.index(b"\xff\xc2") + 5
    return data[:size_at] + struct.pack(">HH", height, width) + data[size_at + 4 :]


def tiff_claiming(width, height, rows_per_strip):
    data = saved(scene(), "TIFF")
    for tag, was, value in ((256, 480, width), (257, 400, height), (278, 400, rows_per_strip)):
        data = data.replace(struct.pack("<HHII", tag, 4, 1, was), struct.pack("<HHII", tag, 4, 1, value), 1)
    return data


def heic():
    pillow_heif = pytest.importorskip("pillow_heif")
    pillow_heif.from_pillow(scene()).save(stream := io.BytesIO(), quality=90)
    return stream.getvalue()


@pytest.fixture(params=["command", "upload"])
def read(request, run, home, tmp_path):
    def by_command(data):
        (path := tmp_path / "桌上 的 photo.png").write_bytes(data)
        return run("read", "shake", path, "--json").answers[0]

    def by_upload(data):
        form = {"photo": (io.BytesIO(data), "桌上 的 photo.png")}
        return create_app(Services.at(home)).test_client().post("/api/read?kind=shake", data=form).json

    return by_command if request.param == "command" else by_upload


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_with_a_broken_gps_field(orientation):
    assert cv2.absdiff(photo.decode(turned(orientation)), photo.decode(turned(1))).mean() < 4


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_tiff_is_turned_once(orientation, compression):
    stored = scene().transpose(Image.Transpose[_STORED_AS[orientation]])
    data = saved(stored, "TIFF", tiffinfo={0x0112: orientation}, compression=compression)
    assert np.array_equal(photo.decode(data), np.array(scene())[..., ::-1])


def test_a_turned_photo_with_the_wrong_suffix(read):
    assert read(turned(6))["rows"] == DROP


FORMATS = {
    "progressive": lambda: saved(scene(), progressive=True),
    "cmyk": lambda: saved(scene().convert("CMYK")),
    "mpo": lambda: saved(scene(), "MPO", save_all=True, append_images=[scene().rotate(90)]),
    "alpha": lambda: saved(scene().convert("RGBA"), "PNG"),
    "16 bits": lambda: cv2.imencode(".png", np.array(scene())[..., ::-1].astype(np.uint16) * 257)[1].tobytes(),
    "webp": lambda: saved(scene(), "WEBP"),
    "webp with alpha": lambda: saved(scene().convert("RGBA").resize((3600, 3000)), "WEBP", method=0),
    "turned webp": lambda: saved(scene().transpose(Image.Transpose.ROTATE_90), "WEBP", exif=orientation_tag(6)),
    "animated webp": lambda: saved(scene(), "WEBP", save_all=True, append_images=[scene().rotate(90)]),
    "rubbish for exif": lambda: saved(scene(), exif=b"Exif\0\0II*\0\xff\xff\xff\x7f"),
    "large": lambda: saved(scene().resize((4800, 4000))),
}


@pytest.mark.parametrize("name", FORMATS)
def test_formats(name):
    decoded = cv2.resize(photo.decode(FORMATS[name]()), scene().size, interpolation=cv2.INTER_AREA)
    assert cv2.absdiff(decoded, np.array(scene())[..., ::-1].copy()).mean() < 4


@pytest.mark.heic
def test_heic_with_the_extra(read):
    assert read(heic())["rows"] == DROP


def test_heic_without_the_extra_names_it(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    error = read(b"\0\0\0\x18ftypheic" + bytes(99))["error"]
    assert '"heic" extra' in error and "iPhone" in error and "Samsung" in error


@pytest.mark.heic  # which also brings a recent Pillow
def test_avif_with_a_recent_pillow(read):
    data = saved(scene().transpose(Image.Transpose.ROTATE_90), "AVIF", exif=orientation_tag(6), speed=10)
    assert read(data)["rows"] == DROP
    assert "cut off or damaged" in read(data[: len(data) // 2])["error"]


@pytest.mark.parametrize("brands", [b"avif\0\0\0\0avifmif1", b"mif1\0\0\0\0mif1avif"])
def test_avif_with_an_older_pillow_is_refused_by_name(read, monkeypatch, brands):
    Image.init()
    monkeypatch.delitem(Image.OPEN, "AVIF", raising=False)
    assert "AVIF photos cannot be read" in read(b"\0\0\0\x18ftyp" + brands + bytes(99))["error"]


STRIPES = np.tile(np.repeat([[200, 40, 40], [40, 60, 200]], 20, axis=0), (400, 12, 1)).astype(np.uint8)
REFUSED = {
    "empty": (lambda: b"", "empty"),
    "cut off": (lambda: saved(scene())[:3000], "cut off or damaged"),
    "text": (lambda: b"not a photo", "not a photo"),
    "greyscale": (lambda: saved(scene().convert("L")), "no colour"),
    "grey as colour": (lambda: saved(scene().convert("L").convert("RGB")), "no colour"),
    "bare table": (lambda: saved(Image.new("RGB", (640, 480), (150, 105, 60))), "No 3×3 block"),
    "stripes": (lambda: saved(Image.fromarray(STRIPES)), "No 3×3 block"),
    "tiny": (lambda: saved(scene().resize((9, 9))), "too small"),
    "too many pixels": (lambda: png_claiming(9000, 9000), "limit of 52 megapixels"),
    "far too many pixels": (lambda: png_claiming(90_000, 90_000), "limit of 52 megapixels"),
    "progressive": (lambda: progressive_claiming(9000, 9000, "4:2:0"), "limit of 52 megapixels"),
    "progressive in full colour": (lambda: progressive_claiming(8000, 6000, "4:4:4"), "limit of 34 megapixels"),
    "tiff in one strip": (lambda: tiff_claiming(8000, 6250, 6250), "limit of 26 megapixels"),
    "tiff in many strips": (lambda: tiff_claiming(9000, 9000, 400), "limit of 52 megapixels"),
    "cut-off webp": (lambda: saved(scene(), "WEBP")[:900], "cut off or damaged"),
    "too many bytes": (lambda: bytes(photo.MOST_BYTES + 200_000), "limit of 60 MB"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals_name_their_cause(read, name):
    make, cause = REFUSED[name]
    assert cause in read(make())["error"]
