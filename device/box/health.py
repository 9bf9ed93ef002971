"""The checks that `doctor` and the Device page share.

Each says what it found, raises TablescoreError with the cure, or returns None where it does not apply.
"""

import importlib
import importlib.metadata
import platform
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from device.box import programs
from device.box.network import Hotspot, hotspot_refusal
from scoring.errors import Phrase, TablescoreError

SYSFS = Path("/sys")
LEAST_FREE_MB = 200
HOT_CELSIUS = 80  # where a Pi begins to slow itself down
_LIBRARIES = {"numpy": "1.24", "cv2": "4.6", "PIL": "9.4", "flask": "2.2", "waitress": "2.1", "segno": "1.4"}
_LOW_VOLTAGE_NOW, _LOW_VOLTAGE_SINCE_BOOT = 1 << 0, 1 << 16  # bits of `vcgencmd get_throttled`

Check = Callable[[], str | None]


@dataclass(frozen=True)
class Finding:
    """What one check found."""

    name: str
    ok: bool
    text: str

    def __str__(self) -> str:
        return f"{'ok' if self.ok else 'FAIL':6}{self.name}: {self.text}"


def findings(checks: Mapping[str, Check]) -> Iterator[Finding]:
    """Runs every check, whichever of them fail."""
    for name, check in checks.items():
        try:
            if text := check():
                yield Finding(name, True, text)
        except TablescoreError as error:
            yield Finding(name, False, error.phrase)
        except ImportError as error:
            yield Finding(name, False, str(error))


def is_a_pi() -> bool:
    """By the model that the firmware names."""
    model = SYSFS / "firmware/devicetree/base/model"
    return model.exists() and model.read_bytes().startswith(b"Raspberry Pi")


def versions(own: str) -> str:
    """`own` is tablescore's version."""
    found = [f"tablescore {own}", f"Python {platform.python_version()}"]
    for name, least in _LIBRARIES.items():
        try:
            module = importlib.import_module(name)
        except (ImportError, ValueError) as error:  # ValueError: built for another numpy
            raise TablescoreError(
                "{name} cannot be loaded ({cause}). Install tablescore again.", name=name, cause=str(error)
            ) from error
        version = vars(module).get("__version__") or importlib.metadata.version(name)
        if [int(part) for part in version.split(".")[:2]] < [int(part) for part in least.split(".")]:
            raise TablescoreError(
                "{name} {version} is older than {least}. Upgrade it, or install tablescore again.",
                name=name,
                version=version,
                least=least,
            )
        found.append(f"{name} {version}")
    return ", ".join(found)


def data(home: Path) -> Phrase:
    """The data directory can be written, and has room."""
    try:
        home.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home).close()
    except OSError as error:
        raise TablescoreError(
            "Cannot write in {path}: {cause}. Give this user write access, or set TABLESCORE_HOME to another folder.",
            path=str(home),
            cause=error.strerror,
        ) from error
    if (free := shutil.disk_usage(home).free // 10**6) < LEAST_FREE_MB:
        raise TablescoreError(
            "Only {free} MB is free at {path}. Make room for {least} MB.",
            free=free,
            path=str(home),
            least=LEAST_FREE_MB,
        )
    return Phrase("{free} MB is free at {path}.", free=f"{free:,}", path=str(home))


def damage(problems: list[Phrase]) -> Phrase:
    """The problems of the stored files, as one finding."""
    if problems:
        raise TablescoreError("{problem}", problem=" ".join(problems))
    return Phrase("No damage has been found.")


def power() -> Phrase | None:
    """A Pi's own record of low voltage."""
    if not is_a_pi():
        return None
    try:
        warnings = int(programs.run("vcgencmd", "get_throttled").partition("=")[2], 16)
    except (programs.ProgramError, ValueError) as error:
        raise TablescoreError(
            'The voltage cannot be checked ({cause}). That needs vcgencmd, and a user in the group "video".',
            cause=str(error),
        ) from error
    if warnings & _LOW_VOLTAGE_NOW:
        raise TablescoreError("The voltage is too low. Use the Pi's own power supply, or a shorter cable.")
    if warnings & _LOW_VOLTAGE_SINCE_BOOT:
        raise TablescoreError("The voltage has dipped since the Pi was switched on. Use the Pi's own power supply.")
    return Phrase("The voltage has been steady.")


def heat() -> Phrase | None:
    """A Pi's temperature."""
    sensor = SYSFS / "class/thermal/thermal_zone0/temp"
    if not is_a_pi() or not sensor.exists():
        return None
    celsius = int(sensor.read_text()) // 1000
    if celsius >= HOT_CELSIUS:
        raise TablescoreError("The Pi is at {celsius} °C, which slows it down. Give it more air.", celsius=celsius)
    return Phrase("The Pi is at {celsius} °C, which is fine.", celsius=celsius)


def hotspot(installed: Hotspot | None) -> Phrase | None:
    """The hotspot has a radio that it may use, and started when it was last needed."""
    if not installed:
        return None
    switches = list(SYSFS.glob("class/ieee80211/*/rfkill*/soft"))
    if not switches:
        return Phrase("This machine has no Wi-Fi, so there is no hotspot.")
    if all(switch.read_text().strip() == "1" for switch in switches):
        raise TablescoreError(
            "Wi-Fi is off, so the hotspot cannot start. A Pi keeps it off until it knows which country it is in."
            " Set that in raspi-config, under Localisation Options, WLAN Country."
        )
    if installed.is_up():
        return Phrase("The hotspot is on. It goes off when no phone is joined and the home network is in reach.")
    if refusal := hotspot_refusal():
        raise TablescoreError(
            "The hotspot did not start when it was last needed ({cause}). Check the Wi-Fi country, or install tablescore again.",
            cause=refusal,
        )
    return Phrase("The hotspot starts by itself when no known network is in reach.")
