"""Tells the owner how the install is going: on a web page, and in a text file on the boot partition."""

import html
import os
import subprocess
from contextlib import suppress
from pathlib import Path
from string import Template

from card import PROGRESS_PORT, STATUS_FILE, files

SITE = Path("/run/tablescore-card")
_PAGE = Template(files.read_text(Path(__file__).with_name("page.html")))
# The program's own translations are not installed yet, so both languages are shown.
CHINESE = {
    "Waiting for the Pi's own set-up": "正在等待 Pi 完成本身的設定",
    "Waiting for the network": "正在等待網路",
    "Waiting for the clock to be set": "正在等待校時",
    "Installing the libraries": "正在安裝程式庫",
    "Building and trying tablescore": "正在建置並試用 tablescore",
    "Starting tablescore": "正在啟動 tablescore",
    "The libraries could not be installed. Trying again soon": "無法安裝程式庫，稍後再試",
    "tablescore could not be installed": "無法安裝 tablescore",
    "The upgrade failed, so the version from before is running": "升級失敗，目前執行的是先前的版本",
    "The PIN on the card was not taken": "記憶卡上的 PIN 碼未被採用",
    "tablescore is ready": "tablescore 已就緒",
}


def _serve(port: int, *properties: str) -> None:
    """As a service of its own, without root's rights. It does nothing if that one is running already."""
    settings = ("DynamicUser=yes", "AmbientCapabilities=CAP_NET_BIND_SERVICE", "StandardError=null", *properties)
    server = ("/usr/bin/python3", "-I", "-m", "http.server", "--directory", str(SITE), str(port))
    unit = ("--collect", f"--unit=tablescore-progress-{port}", *(f"--property={each}" for each in settings))
    subprocess.run(["systemd-run", *unit, *server], capture_output=True)


class Progress:
    """Anybody on the network can read the page, so it must never be given the PIN or a password."""

    def __init__(self, boot: Path) -> None:
        self._status_file = boot / STATUS_FILE
        self._heading = ""
        SITE.mkdir(exist_ok=True)

    def serve(self, on_port_80: bool) -> None:
        """systemd takes port 80 away again just before tablescore starts."""
        _serve(PROGRESS_PORT)
        if on_port_80:
            _serve(80, "Conflicts=tablescore.service", "Before=tablescore.service")

    def report(self, heading: str, detail: str = "", state: str = "working") -> None:
        """`state` is working, failed or ready."""
        self._heading = heading
        self.show(detail, state)
        print(heading, detail, sep="\n")
        with suppress(OSError):  # a boot partition that is full or read-only must not stop the install
            files.write_text(self._status_file, f"{heading}.\n{CHINESE.get(heading, '')}\n\n{detail}\n")
            os.sync()

    def show(self, detail: str, state: str = "working") -> None:
        """Changes only the page, to spare the card."""
        values = {
            "heading": self._heading,
            "chinese": CHINESE.get(self._heading, ""),
            "detail": detail,
            "state": state,
        }
        page = _PAGE.substitute({name: html.escape(value) for name, value in values.items()})
        files.write(SITE / "index.html", page.encode())
