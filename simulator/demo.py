"""The demo: a camera that shows whichever simulated game was last started."""

from random import Random

import numpy as np

from calibration.plan import Plan
from device.watcher import Watcher
from scoring.city import bonus
from scoring.settings import Settings
from simulator import photos, samples
from simulator.city.edition import CityEdition
from simulator.pier.edition import PierEdition
from simulator.players import CityPlayers, PierPlayer
from simulator.table import SimulatedTable
from table.games import Games
from table.setup import Setup
from vision import survey
from vision.reader import Reader

CITY_EDITION, PIER_EDITION, ROOM = 1_000_906, 1_000_905, 6  # seeds that are easy on the eye, and kept out of training
_NAMES = ("Fox", "Owl", "Hare")


def example_picture(kind: str, rng: Random) -> np.ndarray:
    """A photo of a random position, with the demo's pieces."""
    edition = PierEdition(PIER_EDITION) if kind == "pier" else CityEdition(CITY_EDITION)
    layout = samples.random_layout(rng, kind, edition)
    return samples.shoot(rng, layout, edition, photos.PLAIN, (1000, 800), 0.4 if kind == "shake" else 0.9).photo.picture


class Demo:
    """The watcher's reader has no profile: invented pieces have nothing to do with the owner's."""

    def __init__(self, games: Games, watcher: Watcher, rng: Random) -> None:
        self._games, self._watcher, self._rng = games, watcher, rng
        self._wanted: Setup | None = None
        self._table: SimulatedTable | None = None
        self._plan: Plan | None = None

    def start(self, kind: str) -> int:
        """Replaces the last demo game with a new one, and returns its id."""
        if kind == "city":
            setup = Setup(kind, _NAMES, Settings(), bonus=bonus.deal(self._rng), watched=True, demo=True)
        else:
            setup = Setup(kind, _NAMES[:1], Settings(), level=2, watched=True, demo=True)
        self._plan = None  # nothing is followed until the new table is laid
        old = [game.id for game in self._games.summaries() if game.demo]
        game = self._games.create(setup)
        for stale in old:
            self._games.delete(stale)
        self._wanted = setup
        return game

    def plan(self) -> Plan | None:
        return self._plan

    def save_plan(self, plan: Plan) -> None:
        """Holds until the next game is laid out."""
        self._plan = plan

    def open(self) -> None:
        """Always there, once a game has been started."""

    def meter(self) -> None:
        """Always settled."""

    def close(self) -> None:
        """Holds nothing."""

    def capture(self) -> np.ndarray:
        setup, self._wanted = self._wanted, None
        if setup:
            seed = self._rng.getrandbits(32)
            players = (
                CityPlayers(setup, CityEdition(CITY_EDITION), seed)
                if setup.kind == "city"
                else PierPlayer(setup, PierEdition(PIER_EDITION), seed)
            )
            self._table = SimulatedTable(players, ROOM, lambda: self._watcher.in_doubt)
            self._plan = survey.survey(self._table.still(), Reader()).plan
        assert self._table
        return self._table.capture()
