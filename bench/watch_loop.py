"""The watch loop in a process of its own, so that its memory is measured without the simulator's.

`bench.watching` starts it, and sends it pickles: the set-up that is given, then each frame, or None for the last one again.
"""

import pickle
import re
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from device.camera import FRAMES_PER_SECOND
from device.watcher import WATCH_AFTER_END_SECONDS, Watcher
from table.record.state import Result
from web.app import create_app
from web.services import Services


@dataclass
class Watched:
    """What came of one game. `result` is None if the watcher never started it."""

    result: Result | None = None
    questions: int = 0
    delays: list[float] = field(default_factory=list)  # from the picture settling to the move being stored
    retelling: float = 0.0  # the CPU seconds that the tracker takes over all of the game's evidence
    megabytes: int = 0


def watcher_of(services: Services, given: dict | None = None) -> Watcher:
    return Watcher(services.games, services.reader, services.profile, services.album, services.worker, given=given)


def peak_megabytes() -> int:
    """Of this process alone: `getrusage` would count the one that started it too. Linux only."""
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 // 10**6


def _frames() -> Iterator[np.ndarray]:
    with suppress(EOFError):
        while True:
            if (sent := pickle.load(sys.stdin.buffer)) is not None:
                frame = sent
            yield frame


def watch(folder: Path) -> Watched:
    """The pages are loaded too, and a phone fetches the game's after each move."""
    services = Services.at(folder)
    phone = create_app(services).test_client()
    watcher = watcher_of(services, pickle.load(sys.stdin.buffer))
    watched = Watched()
    asked = set()
    for count, frame in enumerate(_frames()):
        now = count / FRAMES_PER_SECOND
        start = time.process_time()
        if watcher.see(frame, now):
            watched.delays.append(now - watcher.stillness.last_change + time.process_time() - start)
            assert phone.get(f"/games/{watcher.status.game}").status_code == 200
        if watcher.game:
            asked |= {(doubt.about, doubt.seat) for doubt in watcher.game.state.open_doubts if doubt.is_due}
    watcher.see(frame, now + WATCH_AFTER_END_SECONDS + 1)
    if game := watcher.game:
        watched.result = game.state.result
        start = time.process_time()
        game.part.tell(game.state_after(0), game.evidence)
        watched.retelling = time.process_time() - start
    watched.questions = len(asked)
    watched.megabytes = peak_megabytes()
    return watched


if __name__ == "__main__":
    cv2.setNumThreads(1)
    sys.stdout.buffer.write(pickle.dumps(vars(watch(Path(sys.argv[1])))))
