"""The table as the camera sees it now, and the reading of its parts."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from calibration.plan import Area, Plan
from device.stillness import Stillness
from scoring.errors import Phrase
from scoring.fields import Place
from table.tracker.evidence import Shot
from table.worker import Worker
from vision import areas, heap
from vision.errors import BadPhoto, CutOff, NotFound, Unreadable
from vision.lattice import Lattice
from vision.reader import Reader
from vision.reading import Reading
from vision.subjects import subjects

Result = TypeVar("Result")


@dataclass(frozen=True)
class Spotted:
    """A `reading` of `picture`, which is part of a frame. `lattice` is the reading's, in the frame's pixels."""

    reading: Reading
    picture: np.ndarray
    lattice: Lattice

    @property
    def centre(self) -> np.ndarray:
        """In the frame's pixels."""
        return np.asarray(self.lattice.pixels((np.array([self.reading.shape[::-1]]) - 1) / 2)[0])

    @property
    def pitch(self) -> float:
        """The pixels from one place to the next."""
        return self.lattice.pitch(np.zeros((1, 2)))

    @property
    def shot(self) -> Shot:
        """Where it lies in `picture`, which has no name in the album yet."""
        return Shot("", self.reading.lattice.matrix.tolist(), self.reading.north)


class Eye:
    """`trouble` says why the last reading failed, if for a cause such as too little light.

    The last search found the table `bare`, or something on it `hidden`, or neither.
    """

    def __init__(self, reader: Reader, worker: Worker, on_reading: Callable[[], None]) -> None:
        self.reader = reader
        self._worker = worker
        self._on_reading = on_reading
        self.stillness = Stillness()
        self.plan: Plan | None = None
        self.frame: np.ndarray = np.zeros((1, 1, 3), np.uint8)
        self.now = 0.0
        self.read_at = -math.inf
        self.trouble: Phrase | None = None
        self.bare = self.hidden = False

    def see(self, frame: np.ndarray, now: float) -> None:
        """Takes the next frame."""
        self.frame = frame
        self.now = now
        self.stillness.see(frame, now)

    def planned(self, subject: str) -> tuple[Area, ...]:
        """Where the owner said to look for a subject."""
        return self.plan.areas.get(subject, ()) if self.plan else ()

    def around(self, thing: Spotted, margin: float) -> Area:
        """The area of something seen, with `margin` places to spare."""
        return areas.around(self.frame, thing.lattice, thing.reading.shape, margin)

    def read(self, subject: str, area: Area, north: str | None, without: Sequence[Area] = ()) -> Spotted | None:
        """The subject in this area, with some others painted out. None if it is not plainly there."""
        frame = areas.without(self.frame, without) if without else self.frame
        picture = self._balanced(np.ascontiguousarray(areas.crop(frame, area)))  # a view would keep the whole frame
        reading = self._run(partial(self.reader.read, picture, subject, north))
        if not reading:
            return None
        left, top, _, _ = areas.bounds(self.frame, area)
        to_frame = np.array([(1, 0, left), (0, 1, top), (0, 0, 1)])
        return Spotted(reading, picture, replace(reading.lattice, matrix=to_frame @ reading.lattice.matrix))

    def search(self) -> list[Spotted]:
        """Everything on the table. Where the plan's areas hold a subject, they decide which count, and their order."""
        picture = self._balanced(self.frame)
        north = self.plan.north if self.plan else None
        table = self._run(partial(self.reader.read_table, picture, north))
        things = table.things if table else []
        readings = [thing.reading for thing in things if thing.reading]
        self.hidden = any(thing.problem and not isinstance(thing.problem, CutOff) for thing in things)
        found = [Spotted(reading, picture, reading.lattice) for reading in readings]
        for subject, planned in self.plan.areas.items() if self.plan else ():
            if inside := self._one_in_each(subject, planned, found):
                found = [each for each in found if each.reading.subject != subject] + inside
        unreadable = [thing.error for thing in things if thing.problem and not isinstance(thing.problem, NotFound)]
        self.trouble = None if found else next(iter(unreadable), self.trouble)
        self.bare = not (found or things or self.trouble)
        return found

    def _one_in_each(self, subject: str, planned: Sequence[Area], found: Sequence[Spotted]) -> list[Spotted]:
        size, chosen = np.array(self.frame.shape[1::-1]), list[Spotted]()
        for area in planned:
            inside = [s for s in found if s.reading.subject == subject and areas.holds(area, s.centre / size)]
            inside.sort(key=lambda s: float(np.hypot(*(s.centre / size - areas.centre(area)))))
            thing = inside[0] if inside else self.read(subject, area, self.plan.north if self.plan else None)
            if thing and all(np.hypot(*(thing.centre - other.centre)) > other.pitch for other in chosen):
                chosen.append(thing)
        return chosen

    def remember(self, reading: Reading, truth: Mapping[Place, str]) -> None:
        """Tells the reader what some places of a reading really showed, where it had them wrong or was not sure."""
        if any(place in reading.unsure or reading.tokens.get(place) != token for place, token in truth.items()):
            rows = subjects()[reading.subject].rows({**reading.tokens, **truth})
            self._worker.run_next(self.reader.remember, reading, rows, vouched=sorted(truth))

    def _balanced(self, picture: np.ndarray) -> np.ndarray:
        return areas.balanced(picture, self.plan.gains) if self.plan else picture

    def _run(self, read: Callable[[], Result]) -> Result | None:
        self._on_reading()
        self.read_at = self.now
        self.trouble = None
        heap.give_back()  # or what earlier readings have freed would add to this one's peak
        try:
            return self._worker.run_next(read)
        except NotFound:
            return None
        except (Unreadable, BadPhoto) as error:
            self.trouble = error.phrase
            return None


class Spot:
    """An area that is read each time that it has been disturbed and has settled.

    `quiet_until` is the last time at which it was known to be as it was last read.
    """

    def __init__(self, area: Area, read_at: float) -> None:
        self.area = area
        self._read_at = read_at
        self.quiet_until = read_at

    def due(self, eye: Eye) -> bool:
        """Whether to read it now. It says so once for each disturbance."""
        if eye.stillness.last_change <= self._read_at or eye.stillness.changed_at(self.area) <= self._read_at:
            self.quiet_until = eye.now
            return False
        if not eye.stillness.is_still(self.area, eye.now):
            return False
        self._read_at = eye.now
        return True
