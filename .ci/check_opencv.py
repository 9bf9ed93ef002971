"""Compares what two versions of OpenCV read in the same photos.

python .ci/check_opencv.py draw FOLDER       draws the photos, and writes down this version's readings
python .ci/check_opencv.py VERSION FOLDER    fails unless this is that version, and it reads them alike
"""

import json
import sys
from pathlib import Path

import cv2

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import tablescore  # noqa: E402
from tests import examples  # noqa: E402

PHOTOS_OF_EACH = 3
COMPARED = ("kind", "rows", "north")

version, folder = sys.argv[1], Path(sys.argv[2])
if version == "draw":
    folder.mkdir(exist_ok=True)
    for subject in examples.ROWS:
        for seed in range(PHOTOS_OF_EACH):
            (folder / f"{subject}-{seed}.jpg").write_bytes(examples.jpeg(subject, seed=seed))
else:
    assert cv2.__version__.startswith(f"{version}."), f"This is OpenCV {cv2.__version__}, not {version}."

networks = sorted(ROOT.glob("vision/**/*.onnx"))
assert networks, "No network was found."
for network in networks:
    assert not cv2.dnn.readNetFromONNX(str(network)).empty(), network

readings = {}
for photo in sorted(folder.glob("*.jpg")):
    reading = tablescore.read(photo)
    readings[photo.name] = {field: reading[field] for field in COMPARED}
if version == "draw":
    (folder / "readings.json").write_text(json.dumps(readings))
for name, expected in json.loads((folder / "readings.json").read_text()).items():
    assert readings[name] == expected, f"{name} is read as {readings[name]}, but by the newest OpenCV as {expected}."
print(f"OpenCV {cv2.__version__} loads {len(networks)} networks and reads {len(readings)} photos.")
