"""Films and folders as people have them. The films are written by OpenCV, and their MP4 boxes are then edited."""

import struct
import subprocess
import sys
import zipfile

import cv2
import numpy as np
import pytest

from device.camera import CameraError
from device.recording import Recording, Replay
from scoring.errors import BadInput
from vision import photo

ONE = 0x10000  # in a track's matrix


def tinted(level):
    return np.full((120, 160, 3), (250, 40, 100 * level), np.uint8)


def film(path, pictures, rate=5):
    codec = b"MJPG" if path.suffix == ".avi" else b"mp4v"
    video = cv2.VideoWriter(str(path), int.from_bytes(codec, "little"), rate, (160, 120))
    for picture in pictures:
        video.write(picture)
    video.release()
    return bytearray(path.read_bytes())


def watched(path):
    """The times of its pictures, and its warnings."""
    warnings = []
    return [round(at, 2) for at, _ in Recording(path, warnings.append).pictures()], warnings


def retimed(data, runs):
    """An MP4 whose frames come in these runs of (count, seconds each). Its index is at its end, so may grow."""
    ticks = struct.unpack_from(">I", data, data.rindex(b"mdhd") + 16)[0]
    table = struct.pack(">I", len(runs)) + b"".join(struct.pack(">II", n, round(each * ticks)) for n, each in runs)
    start = data.rindex(b"stts") + 8
    data[start : start + 12] = table
    for box in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stts"):
        size_at = data.rindex(box) - 4
        struct.pack_into(">I", data, size_at, struct.unpack_from(">I", data, size_at)[0] + len(table) - 12)
    return data


def test_a_film_whose_rate_changes_has_its_true_times(tmp_path):
    path = tmp_path / "game.mp4"
    path.write_bytes(retimed(film(path, [tinted(1)] * 30), [(2, 1.0), (20, 0.1), (8, 0.2)]))
    times, warnings = watched(path)
    assert times[:14] == [0, 1, *(round(2 + n / 5, 2) for n in range(12))]
    assert not warnings


def test_a_picture_that_is_held_for_long_is_seen_twice_and_so_settles(tmp_path):
    path = tmp_path / "game.mp4"
    path.write_bytes(retimed(film(path, [tinted(1)] * 30), [(1, 3.0), (29, 0.1)]))
    assert watched(path)[0][:3] == [0, 1, 3]


@pytest.mark.parametrize(
    "matrix, mark_at",
    [((0, ONE, -ONE, 0), (10, 110)), ((-ONE, 0, 0, -ONE), (110, 150)), ((0, -ONE, ONE, 0), (150, 10))],
    ids=["a phone held upright", "upside down", "upright and upside down"],
)
def test_a_film_is_turned_as_its_tag_says(tmp_path, matrix, mark_at):
    marked = np.zeros((120, 160, 3), np.uint8)
    marked[:20, :20] = 255
    data = film(path := tmp_path / "game.mp4", [marked] * 3)
    struct.pack_into(">2i4x2i", data, data.rindex(b"tkhd") + 44, *matrix)
    path.write_bytes(data)
    _, picture = next(Recording(path).pictures())
    assert picture[mark_at].min() > 200


def test_a_mirrored_film_is_flipped_back(tmp_path):
    film(path := tmp_path / "game.mp4", [np.hstack([tinted(0)[:, :80], tinted(2)[:, :80]])])
    _, picture = next(Recording(path, mirrored=True).pictures())
    assert picture[0, 0, 2] > 150 > picture[0, -1, 2]


def test_a_film_goes_on_past_a_bad_frame(tmp_path):
    data = film(path := tmp_path / "game.mp4", [tinted(n % 3) for n in range(50)])
    frame = data.index(b"\0\0\1\xb6", len(data) // 3)
    size = data.index(b"\0\0\1", frame + 4) - frame
    data[frame : frame + size] = bytes(size)
    path.write_bytes(data)
    times, warnings = watched(path)
    assert (len(times), times[-1]) == (49, 9.8)
    assert len(warnings) == 1 and "damaged" in warnings[0]


def test_a_film_that_is_cut_off_is_followed_as_far_as_it_goes(tmp_path):
    data = film(path := tmp_path / "game.avi", [tinted(1)] * 100)
    path.write_bytes(data[: len(data) // 2])
    times, warnings = watched(path)
    assert 7 < times[-1] < 10
    assert f"cut off at 0:{int(times[-1]):02}" in warnings[-1]


def test_a_film_that_lost_its_index_is_said_to_be_cut_off(tmp_path):
    data = film(path := tmp_path / "game.mp4", [tinted(1)] * 100)
    path.write_bytes(data[: len(data) // 2])
    done = subprocess.run([sys.executable, "-m", "tablescore", "follow", path], capture_output=True, text=True)
    assert done.returncode == 1
    (only_line,) = done.stderr.splitlines()
    assert "game.mp4 is cut off" in only_line


def test_a_photo_that_cannot_be_read_is_named_with_the_cause(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    (tmp_path / "IMG_2.HEIC").write_bytes(b"\0\0\0\x18ftypheic" + bytes(99))
    with pytest.raises(BadInput, match='IMG_2.HEIC.*"heic" extra'):
        watched(tmp_path)
    for name in ("IMG_1.jpg", "IMG_3.jpg"):
        (tmp_path / name).write_bytes(photo.encode(tinted(1)))
    times, warnings = watched(tmp_path)
    assert times == [0, 4]
    assert len(warnings) == 1 and "IMG_2.HEIC" in warnings[0] and '"heic" extra' in warnings[0]


def replayed(source, frames):
    replay = Replay(source)
    replay.open()
    return [round(int(replay.capture()[0, 0, 2]) / 100) for _ in range(frames)]


def test_a_folder_or_its_zip_is_replayed_in_order_and_its_last_photo_stays(tmp_path):
    with pytest.raises(CameraError, match="holds no pictures"):
        replayed(tmp_path, 1)
    (tmp_path / "a note.txt").write_text("no photo")
    with zipfile.ZipFile(tmp_path / "report.zip", "w") as archive:
        for name, level in (("10.jpg", 2), ("9.jpg", 1)):
            (tmp_path / name).write_bytes(photo.encode(tinted(level)))
            archive.write(tmp_path / name, f"report/{name}")
    assert replayed(tmp_path, 25) == replayed(tmp_path / "report.zip", 25) == [1] * 10 + [2] * 15


def test_a_film_is_replayed_at_its_own_pace(tmp_path):
    film(path := tmp_path / "game.avi", [tinted(0)] * 10 + [tinted(2)] * 10, rate=10)
    assert replayed(path, 12) == [0] * 5 + [2] * 7
    assert Recording(path).seconds == 2
