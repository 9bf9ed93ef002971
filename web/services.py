"""The stores and engines that the pages call on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flask import current_app

from calibration.profile import FOLDER_NAME, Profile
from device.box.upkeep import Upkeep
from table import album
from table.album import Album
from table.phones import Phones
from table.record.store import Games
from table.worker import Worker
from vision.reader import Reader

if TYPE_CHECKING:
    from device.station import Station


@dataclass
class Services:
    """Call the `reader`, and anything else that is slow, through the `worker`."""

    home: Path
    games: Games
    profile: Profile
    album: Album
    phones: Phones
    reader: Reader
    upkeep: Upkeep
    worker: Worker = field(default_factory=Worker)
    station: "Station | None" = None  # the camera over the table, if there is one
    demo: Any = None  # the simulated table behind `serve --demo`
    box: Any = None  # the machine's network, power and health

    @classmethod
    def at(cls, home: Path) -> "Services":
        """The services of one data directory, with no camera."""
        games = Games(home)
        profile = Profile(home / FOLDER_NAME)
        photos = Album(home / album.FOLDER_NAME)
        upkeep = Upkeep(home, games, photos)
        return cls(home, games, profile, photos, Phones(home), Reader(profile), upkeep)


def services() -> Services:
    """Those of the application that is answering this request."""
    found: Services = current_app.extensions["tablescore"]
    return found
