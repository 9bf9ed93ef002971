"""The pages as `serve` puts them together, on a machine that is only pretended."""

from argparse import Namespace
from contextlib import ExitStack, closing

import pytest

from device.box import health, network, power, programs
from tablescore.commands.serve import Site

HOME_ADDRESS = "192.168.1.20"


class Machine:
    """Stands in for the system's programs, files and routes, so that no test reaches the real ones."""

    def __init__(self, sysfs):
        self.sysfs, self.commands, self.may_power_off, self.on_hotspot = sysfs, [], "yes", False
        self.throttled = "0x0"

    def run(self, *command):
        self.commands.append(command)
        answers = {
            "CanPowerOff": f's "{self.may_power_off}"\n',
            "GetHostNameFqdn": 's "table-2.local"\n',
            "get_throttled": f"throttled={self.throttled}\n",
        }
        return answers.get(command[-1], "")

    def source_towards(self, destination):
        if self.on_hotspot:  # which has no route to anywhere else
            return network.HOTSPOT_ADDRESS if destination.startswith("10.42.0.") else None
        return HOME_ADDRESS

    def write(self, name, text):
        path = self.sysfs / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def be_a_pi(self):
        self.write("firmware/devicetree/base/model", "Raspberry Pi 5 Model B Rev 1.0\0")


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    fake = Machine(tmp_path / "sys")
    monkeypatch.setattr(programs, "run", fake.run)
    monkeypatch.setattr(network, "_source_towards", fake.source_towards)
    monkeypatch.setattr(network, "HOTSPOT_FILE", tmp_path / "hotspot.json")
    monkeypatch.setattr(health, "SYSFS", fake.sysfs)
    monkeypatch.setattr(power, "WARNING_SECONDS", 0)
    monkeypatch.delenv("TABLESCORE_INSTALLED", raising=False)
    return fake


@pytest.fixture
def start(monkeypatch):
    """Returns a loaded Site, which listens on no socket. `installed` makes it the Pi's service, with a hotspot."""
    with ExitStack() as stack:

        def starting(installed=False, **options):
            if installed:
                monkeypatch.setenv("TABLESCORE_INSTALLED", "1")
                network.HOTSPOT_FILE.write_text('{"format": 1, "name": "tablescore-k3m9", "password": "wq7dh2xs9bne"}')
            args = {"host": "0.0.0.0", "camera": "none", "button": None, "led": None, "demo": False, "allow_host": []}
            site = stack.enter_context(closing(Site(Namespace(**args | options), 80 if installed else 8000)))
            site.load()
            return site

        yield starting
