"""The names and addresses at which phones reach this machine. Nothing here sends a packet."""

import errno
import ipaddress
import json
import socket
from dataclasses import dataclass
from pathlib import Path

from device.box import programs
from scoring.errors import TablescoreError

HOTSPOT_FILE = Path("/etc/tablescore/hotspot.json")  # written by the installer
HOTSPOT_FORMAT = 1
HOTSPOT_REFUSAL_FILE = Path("/var/lib/tablescore-hotspot/refused")  # kept, since the page opens only once back home
HOTSPOT_ADDRESS = "10.42.0.1"
HOTSPOT_NETWORK = ipaddress.ip_network("10.42.0.0/24")
LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = ("0.0.0.0", "::", "")  # as a host to listen on
_FAR_AWAY = "192.0.2.1"  # reserved for examples, so only the default route leads there
_AVAHI = ("busctl", "--auto-start=no", "call", "org.freedesktop.Avahi", "/", "org.freedesktop.Avahi.Server")


@dataclass(frozen=True)
class Hotspot:
    """The machine's own Wi-Fi network."""

    name: str
    password: str

    @classmethod
    def installed(cls) -> "Hotspot | None":
        """None if the installer left it out, or if this user may not know its password."""
        try:
            stored = json.loads(HOTSPOT_FILE.read_bytes())
            return cls(stored["name"], stored["password"]) if stored["format"] == HOTSPOT_FORMAT else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def is_up(self) -> bool:
        """The machine holds the hotspot's address only while the hotspot is on the air."""
        return _source_towards(HOTSPOT_ADDRESS) == HOTSPOT_ADDRESS

    def serves(self, address: str) -> bool:
        """Whether the phone with this IP address has joined the hotspot."""
        return ipaddress.ip_address(address) in HOTSPOT_NETWORK and self.is_up()


def hotspot_refusal() -> str:
    """Why NetworkManager would not start the hotspot when it was last needed. Empty if it did start."""
    try:
        return HOTSPOT_REFUSAL_FILE.read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return ""


def _source_towards(destination: str) -> str | None:
    """Connecting a datagram socket sends nothing; it only makes the system choose the interface."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect((destination, 9))
        except OSError:
            return None
        return str(probe.getsockname()[0])


def own_address(phone: str = LOOPBACK) -> str:
    """This machine's IPv4 address on the network of that phone, or else on its main network."""
    asker = ipaddress.ip_address(phone)
    facing = _source_towards(phone) if asker.version == 4 and not asker.is_loopback else None
    return facing or _source_towards(_FAR_AWAY) or _source_towards(HOTSPOT_ADDRESS) or LOOPBACK


def local_name() -> str | None:
    """The `.local` name that Avahi announces, which is NAME-2.local after a clash. None without Avahi."""
    try:
        return programs.run(*_AVAHI, "GetHostNameFqdn").split('"')[1]
    except programs.ProgramError:
        return None


def listen(host: str, port: int) -> socket.socket:
    """Raises TablescoreError, saying how to get round it."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise TablescoreError(
                f"Port {port} is busy. Is tablescore already running? Stop that program, or choose another with --port."
            ) from error
        cause = (error.strerror or "").split(" (while")[0]
        raise TablescoreError(f"Cannot listen on {host} port {port}: {cause}. Check --host and --port.") from error
