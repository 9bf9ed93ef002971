"""The one thread that owns the camera and the panel, and keeps the watch loop going whatever happens."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from calibration.plan import WHOLE
from device import pins
from device.camera import FRAMES_PER_SECOND, Camera, CameraError, stopped
from device.panel import Light, Panel, Press
from device.watcher import Watcher
from scoring.errors import Phrase, TablescoreError

FIRST_RETRY_SECONDS = 3.0
LONGEST_RETRY_SECONDS = 20.0
HUNG_SECONDS = 30  # longer than metering, and than the wait between retries
_STUCK_SECONDS = 90  # after which only a restart of the service will help
_DONE_SECONDS = 1.0
_RELIGHT = 1.7  # the factor by which the brightness may drift before the camera is metered again
_RELIGHT_STILL_SECONDS = 2  # so that it is not metered on somebody's sleeve
_REFOCUS_SECONDS = 15
_log = logging.getLogger(__name__)


class Station:
    """Use it in a `with` block. Its methods are safe from any thread: they queue work for the station's own.

    `switch_off` is called on a very long press of the button. `frame` is the latest picture.
    """

    def __init__(self, watcher: Watcher, switch_off: Callable[[], None] | None = None) -> None:
        self.watcher = watcher
        self._switch_off = switch_off
        self.frame: np.ndarray | None = None
        self.camera: Camera | None = None  # the one last asked for
        self._camera: Camera | None = None  # the one that the thread has
        self._panel = Panel()
        self._open = self._stopping = self._switching_off = False
        self._metered_at: float | None = None  # the brightness that the camera was locked at
        self._problem: Phrase | None = None
        self._pin_problem: Phrase | None = None
        self._ticked_at = self._due_at = time.monotonic()
        self._done_at = 0.0
        self._retry_seconds = FIRST_RETRY_SECONDS
        self._requests: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._awaiting_focus: list[threading.Event] = []
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        watcher.on_reading = lambda: self._show(Light.READING)

    def __enter__(self) -> "Station":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._requests.put(self._stop)
        self._thread.join(HUNG_SECONDS)

    @property
    def has_camera(self) -> bool:
        """Whether it works or not."""
        return self.camera is not None

    @property
    def problem(self) -> Phrase | None:
        """What is wrong with the camera, its view or the pins."""
        if time.monotonic() - self._ticked_at > HUNG_SECONDS:
            return stopped().phrase
        return self._problem or self.watcher.status.trouble or self._pin_problem

    @property
    def alive(self) -> bool:
        """False once the thread is stuck for good."""
        return time.monotonic() - self._ticked_at < _STUCK_SECONDS

    def use(self, camera: Camera | None, button: int | None = None, led: int | None = None) -> None:
        """Lets go of the camera and the pins, and takes these instead. Any trouble shows in `problem`."""
        self.camera = camera
        self._requests.put(partial(self._use, camera, button, led))

    def try_again(self) -> None:
        """Cuts short the wait after a failure, for a camera that is known to be back."""
        self._requests.put(self._make_due)

    def refocus(self, wait: bool = False) -> None:
        """Meters and focuses again, then reads the table afresh. With `wait`, returns once `frame` shows the result."""
        done = threading.Event()
        self._requests.put(partial(self._refocus, done))
        if wait:
            done.wait(_REFOCUS_SECONDS)

    def _pressed(self, press: Press) -> None:
        if press is Press.SHORT:
            self.refocus()
        elif press is Press.LONG:
            self.watcher.undo()
        elif self._switch_off:  # not queued, as it must work even while the camera hangs
            self._switching_off = True
            try:
                self._switch_off()
            except TablescoreError as error:
                self._switching_off = False
                self._pin_problem = error.phrase
            self._show(Light.CHECK_PHONE)

    # The rest runs on the station's thread.

    def _stop(self) -> None:
        self._stopping = True

    def _make_due(self) -> None:
        self._due_at = time.monotonic()

    def _use(self, camera: Camera | None, button: int | None, led: int | None) -> None:
        self._close_camera()
        self._panel.close()
        self._camera = camera
        self._problem = None
        self._pin_problem = None
        self.frame = None
        self._due_at = time.monotonic()
        self._retry_seconds = FIRST_RETRY_SECONDS
        try:
            self._panel = pins.claim(button, led)
        except pins.PinError as error:
            _log.warning("%s", error)
            self._panel = Panel()
            self._pin_problem = error.phrase
        self._panel.when_pressed = self._pressed

    def _refocus(self, done: threading.Event) -> None:
        self._metered_at = None
        self._due_at = time.monotonic()
        self._awaiting_focus.append(done)
        self.watcher.read_again()

    def _close_camera(self) -> None:
        if self._camera:
            self._camera.close()
        self._open = False
        self._metered_at = None

    def _show(self, light: Light) -> None:
        self._panel.show(Light.SWITCHING_OFF if self._switching_off else light)

    def _run(self) -> None:
        while not self._stopping:
            with suppress(queue.Empty):
                self._requests.get(timeout=max(self._due_at - time.monotonic(), 0))()
                continue
            self._ticked_at = time.monotonic()
            try:
                self._tick()
            except TablescoreError as error:
                self._failed(error.phrase, error)
            except Exception as error:  # uploads and games go on without the camera, so the thread must too
                self._failed(Phrase("Watching failed ({cause}). Trying again.", cause=repr(error)), error)
            while self._awaiting_focus:
                self._awaiting_focus.pop().set()
        self._close_camera()
        self._panel.close()

    def _failed(self, problem: Phrase, error: Exception) -> None:
        """Logs a problem once, however long it lasts, and tries again less and less often."""
        if problem != self._problem:
            _log.warning("%s", problem, exc_info=None if isinstance(error, TablescoreError) else error)
        if isinstance(error, CameraError):
            self.frame = None
        self._problem = problem
        self._close_camera()
        self._show(Light.CHECK_PHONE)
        self._ticked_at = time.monotonic()
        self._due_at = self._ticked_at + self._retry_seconds
        self._retry_seconds = min(2 * self._retry_seconds, LONGEST_RETRY_SECONDS)

    def _tick(self) -> None:
        self._due_at = self._ticked_at + (1 / FRAMES_PER_SECOND if self._camera else LONGEST_RETRY_SECONDS)
        if self._camera:
            self._watch(self._camera)
        self._problem = None
        self._retry_seconds = FIRST_RETRY_SECONDS
        status = self.watcher.status
        if status.asking or status.trouble:
            self._show(Light.CHECK_PHONE)
        else:
            self._show(Light.DONE if time.monotonic() - self._done_at < _DONE_SECONDS else Light.READY)

    def _watch(self, camera: Camera) -> None:
        if not self._open:
            camera.open()
            self._open = True
        if self._metered_at is None:
            self._show(Light.READING)
            camera.meter()
        self.frame = camera.capture()
        now = time.monotonic()
        if self.watcher.see(self.frame, now):
            self._done_at = time.monotonic()
        stillness = self.watcher.stillness
        brightness = stillness.brightness + 1  # never zero, even in the dark
        self._metered_at = self._metered_at or brightness
        drifted = not 1 / _RELIGHT < brightness / self._metered_at < _RELIGHT
        if drifted and now - stillness.changed_at(WHOLE) > _RELIGHT_STILL_SECONDS:
            self._metered_at = None
