"""What the Device page knows about the machine that serves it."""

import logging
import os
import platform
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from device.box import health, network
from device.box.hardware import Hardware, in_use
from device.box.network import Hotspot
from device.box.pairing import Pairing
from scoring.errors import Phrase

LOG_LINES = 200


def is_installed() -> bool:
    """Whether this is the installed service, which alone takes port 80 and may switch the machine off."""
    return os.environ.get("TABLESCORE_INSTALLED") == "1"


def installed_hotspot() -> Hotspot | None:
    """The hotspot, if this is the installed service and there is one."""
    return Hotspot.installed() if is_installed() else None


class RecentLog(logging.Handler):
    """Keeps the last log messages for a report, since the service may not read the system's journal."""

    def __init__(self) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
        self.lines: deque[str] = deque(maxlen=LOG_LINES)

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append(self.format(record))


@dataclass
class Box:
    """`serve` makes one, and hands it what only the layers above this one can do."""

    home: Path
    version: str
    options: Hardware  # as the command line gave them
    host: str  # the address that the server listens on
    port: int  # the one to tell people: 80, if the server has it
    reload: Callable[[], None]  # opens the stored data afresh
    try_reading: Callable[[], Phrase]  # raises TablescoreError if the reader does not work
    start_secure_server: Callable[[], int]  # for a phone's camera; it returns the port
    pairing: Pairing
    switch_off: Callable[[], None] | None = None
    hotspot: Hotspot | None = None
    log: RecentLog = field(default_factory=RecentLog)

    @property
    def hardware(self) -> Hardware:
        """The camera and pins in use."""
        return in_use(self.home, self.options)

    def url(self, host: str) -> str:
        """The front page's address under that name or IP address."""
        return f"http://{f'[{host}]' if ':' in host else host}{'' if self.port == 80 else f':{self.port}'}/"

    def addresses(self, phone: str = network.LOOPBACK) -> list[str]:
        """Where the front page is. Any phone on the network of `phone` can open the first."""
        if self.host not in network.EVERY_ADDRESS:
            return [self.url(self.host)]
        return [self.url(host) for host in (network.own_address(phone), network.local_name()) if host]

    def report(self, findings: Iterable[health.Finding]) -> str:
        """Text to send with a fault. It holds no password, PIN or game."""
        lines = [platform.platform(), self.hardware, *findings, "", "The latest log messages:", *self.log.lines.copy()]
        return "".join(f"{line}\n" for line in lines)
