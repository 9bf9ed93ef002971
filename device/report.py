"""The last minutes' settled pictures, kept in memory for a bug report."""

import io
import json
import threading
import zipfile
from collections import deque

import numpy as np

from scoring.fields import Json
from vision import photo

MOST_BYTES = 20_000_000  # some fifty pictures from a Camera Module 3, which is five rounds or a whole pier
RECORDED = "recorded.json"
_QUALITY = 88


class Report:
    """Safe to share between threads."""

    def __init__(self) -> None:
        self._jpegs: deque[bytes] = deque()
        self._lock = threading.Lock()

    def add(self, frame: np.ndarray) -> None:
        """Keeps a picture, and lets the oldest go if need be."""
        jpeg = photo.encode(frame, _QUALITY, max(frame.shape))
        with self._lock:
            self._jpegs.append(jpeg)
            while sum(map(len, self._jpegs)) > MOST_BYTES:
                self._jpegs.popleft()

    def zipped(self, game: Json | None) -> bytes:
        """A zip that `tablescore follow` replays. `game` is the export of what was recorded, to compare with."""
        with self._lock:
            jpegs = list(self._jpegs)
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as folder:
            for number, jpeg in enumerate(jpegs, start=1):
                folder.writestr(f"{number:03}.jpg", jpeg)
            folder.writestr(RECORDED, json.dumps(game))
        return archive.getvalue()
