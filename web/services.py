"""What the pages ask their questions of."""

import threading
from dataclasses import dataclass, field
from pathlib import Path

from flask import current_app

from calibration.profile import FOLDER_NAME, Profile
from device.station import Station
from simulator.demo import Demo
from table.album import Album
from table.games import Games
from vision.reader import Reader


@dataclass
class Services:
    """`station` is None without a camera. With a `demo`, its camera is the simulated one."""

    games: Games
    profile: Profile
    album: Album
    reader: Reader
    station: Station | None = None
    demo: Demo | None = None
    # Photos are handled one at a time, which bounds memory and leaves a core for the other phones.
    darkroom: threading.Lock = field(default_factory=threading.Lock)

    @classmethod
    def at(cls, home: Path) -> "Services":
        profile = Profile(home / FOLDER_NAME)
        return cls(Games(home), profile, Album(home / "photos"), Reader(profile))


def services() -> Services:
    found: Services = current_app.extensions["tablescore"]
    return found
