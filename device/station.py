"""The one thread that owns the camera, and keeps it and the watch loop going whatever happens."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from calibration.plan import WHOLE, Plan
from device.camera import FRAMES_PER_SECOND, Camera, CameraError
from device.panel import Light, Panel
from device.pins import PinError
from device.watcher import Watcher
from scoring.errors import IllegalMove, Phrase, TablescoreError
from table.games import Games

RETRY_SECONDS = 3.0
HUNG_SECONDS = 15
_DONE_SECONDS = 1.0
_RELIGHT = 1.7  # how far the brightness may drift from what the camera was locked at
_log = logging.getLogger(__name__)


class Station:
    """Use it in a `with` block. `plan` gives the calibration, or None until there is one."""

    def __init__(
        self,
        camera: Camera,
        watcher: Watcher,
        games: Games,
        plan: Callable[[], Plan | None],
        button: int | None = None,
        led: int | None = None,
    ) -> None:
        self.watcher, self._camera, self._games, self._plan = watcher, camera, games, plan
        self.frame: np.ndarray | None = None
        self.ticked_at = time.monotonic()
        self._problem: Phrase | None = None
        self._pin_problem: Phrase | None = None
        self._done_at = self._metered = 0.0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        try:
            self._panel = Panel(button, led, watcher.read_again, self._undo)
        except PinError as error:
            _log.warning("%s", error)
            self._panel, self._pin_problem = Panel(None, None, watcher.read_again, self._undo), error.phrase
        watcher.on_reading = lambda: self._panel.show(Light.READING)

    def __enter__(self) -> "Station":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join(HUNG_SECONDS)
        self._panel.close()

    @property
    def problem(self) -> Phrase | None:
        if time.monotonic() - self.ticked_at > HUNG_SECONDS:
            return Phrase("The camera has stopped sending pictures. Check its cable.")
        return self._problem or self.watcher.trouble or self._pin_problem

    def _undo(self) -> None:
        try:
            with suppress(IllegalMove):
                if game := self.watcher.game:
                    self._games.act(game.id, {"type": "undo"})
                    self._done_at = time.monotonic()
        except TablescoreError as error:
            self._report(error.phrase)

    def _report(self, problem: Phrase) -> None:
        if problem != self._problem:
            _log.warning("%s", problem)
        self._problem = problem
        self._panel.show(Light.CHECK_PHONE)

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._camera.open()
                self._meter()
                while not self._stopping.is_set():
                    self._tick()
                    self._stopping.wait(self.ticked_at + 1 / FRAMES_PER_SECOND - time.monotonic())
            except TablescoreError as error:
                self.frame = None if isinstance(error, CameraError) else self.frame
                self._report(error.phrase)
            except Exception as error:  # uploads and games go on without the camera, so the thread must too
                _log.exception("The watch loop failed")
                self._report(Phrase("Watching failed ({cause}). Trying again.", cause=repr(error)))
            finally:
                self._camera.close()
            self.ticked_at = time.monotonic()
            self._stopping.wait(RETRY_SECONDS)

    def _meter(self) -> None:
        self._camera.meter()
        self._metered = 0

    def _tick(self) -> None:
        now = self.ticked_at = time.monotonic()
        self.frame = self._camera.capture()
        if self.watcher.see(self.frame, self._plan(), now):
            self._done_at = time.monotonic()
        self._problem, stillness = None, self.watcher.stillness
        self._metered = self._metered or stillness.brightness + 1
        if (
            not 1 / _RELIGHT < (stillness.brightness + 1) / self._metered < _RELIGHT
            and now - stillness.changed_at(WHOLE) > 2
        ):
            self._meter()
        if self.watcher.question or self.watcher.trouble:
            self._panel.show(Light.CHECK_PHONE)
        else:
            self._panel.show(Light.DONE if time.monotonic() - self._done_at < _DONE_SECONDS else Light.READY)
