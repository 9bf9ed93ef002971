"""A real server on loopback, with a data directory of its own, for the benchmarks that act as phones."""

import http.client
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

from scoring.city import bonus, moves
from scoring.city.moves import CityMove
from scoring.city.settings import CitySettings
from table.city.setup import CitySetup
from table.city.state import CityState
from table.tracker.evidence import Said

PHONES = 8
SEATS = 4


class Reply(NamedTuple):
    status: int
    body: bytes
    milliseconds: float


@dataclass(frozen=True)
class Server:
    home: Path
    port: int
    process_id: int

    def fetch(self, path: str, body: bytes | None = None, content_type: str = "application/octet-stream") -> Reply:
        """A GET, or with `body` a POST, on a connection of its own."""
        start = time.perf_counter()
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as link:
            link.request("POST" if body else "GET", path, body, {"Content-Type": content_type} if body else {})
            response = link.getresponse()
            return Reply(response.status, response.read(), 1000 * (time.perf_counter() - start))

    def page(self, path: str) -> Reply:
        """A GET that must succeed, so that no error's time is taken for a page's."""
        reply = self.fetch(path)
        if reply.status != 200:
            raise RuntimeError(f"{path} answered {reply.status}")
        return reply

    def megabytes(self, name: str) -> float:
        """From Linux's account of the process: "VmRSS" is its memory now, and "VmHWM" its peak."""
        status = Path(f"/proc/{self.process_id}/status").read_text()
        return int(re.findall(rf"{name}:\s+(\d+) kB", status)[0]) * 1024 / 10**6

    def cpu_seconds(self) -> float:
        """User and system time so far."""
        user, system = Path(f"/proc/{self.process_id}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def serving() -> Iterator[Server]:
    """Starts `tablescore serve` with no camera, and stops it afterwards."""
    command = [sys.executable, "-m", "tablescore", "serve", "--host", "127.0.0.1", "--port", "0", "--camera", "none"]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(command, env=os.environ | {"TABLESCORE_HOME": home}, stdout=subprocess.PIPE) as process,
    ):
        try:
            assert process.stdout
            port = int(re.findall(rb":(\d+)/", process.stdout.readline())[0])
            yield Server(Path(home), port, process.pid)
        finally:
            process.terminate()


def dealt_setup(seed: int) -> CitySetup:
    """Four players on the screen, which makes the largest game page."""
    rng = Random(seed)
    names = tuple(f"Guest {(seed + seat) % 12}" for seat in range(SEATS))
    return CitySetup(names, CitySettings(), bonus=bonus.deal(rng)).dealt(rng)


def next_move(state: CityState, rng: Random) -> Said:
    """Any legal move of the first seat that has yet to move."""
    seat = state.waiting[0]
    move = rng.choice(moves.legal_moves(state.cities[seat], state.offer(seat)) or [CityMove()])
    return Said("move", move.to_json(), state.ids[seat])


def spread(milliseconds: Sequence[float]) -> tuple[float, float]:
    """The median, and the time within which 95% came."""
    return statistics.median(milliseconds), statistics.quantiles(milliseconds, n=20)[-1]
