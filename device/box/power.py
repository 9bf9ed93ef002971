"""Switching the machine off. The installer's polkit rule gives the service that right."""

import threading

from device.box import programs
from scoring.errors import TablescoreError

WARNING_SECONDS = 2.0  # for the page to reach the phone, and the LED to be seen
_LOGIND = ("busctl", "call", "org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager")


def switch_off() -> None:
    """Shuts the system down in a moment. Raises TablescoreError at once if that is not allowed."""
    if programs.run(*_LOGIND, "CanPowerOff").strip() != 's "yes"':
        raise TablescoreError("tablescore is not allowed to switch this machine off. Run the install script again.")
    threading.Timer(WARNING_SECONDS, programs.run, (*_LOGIND, "PowerOff", "b", "false")).start()
