"""The first boot: installing on a blank system, using the service, and switching off from the page."""

import html
import json
import re
import shutil
import signal
import socket
import ssl
from http.client import HTTPSConnection
from pathlib import Path
from urllib.parse import urlsplit

from owner import DATA, FORM, HOTSPOT, INSTALLER, check, fetch, games, reads, run, start_afresh, succeeds, unlock

OLD_BACKUP = Path("/project/tests/games/stored/backup-1.zip")


def restore(backup: bytes) -> None:
    head = b'--edge-of-part\r\nContent-Disposition: form-data; name="backup"; filename="backup.zip"\r\n\r\n'
    multipart = {"Content-Type": "multipart/form-data; boundary=edge-of-part"}
    answer = fetch("/device/restore", head + backup + b"\r\n--edge-of-part--\r\n", multipart | unlock())
    assert answer.status == 303, answer


def allowed(user: str, action: str) -> bool:
    ask = f"pkcheck --action-id org.freedesktop.{action} --process $$"
    return succeeds("runuser", "-u", user, "--", "sh", "-c", ask)


def as_service(name: str, script: str) -> str:
    process = run("systemctl", "show", "--property=MainPID", "--value", name).strip()
    return run("nsenter", "--mount", "--target", process, "setpriv", f"--reuid={name}", "sh", "-c", script)


def installs() -> None:
    """The installer starts the service, on ports 80 and 8000, and prints the PIN."""
    summary = run(INSTALLER).split("\n\n")[-1].strip()
    print(summary)
    assert unlock(re.findall("PIN is ([0-9]+)", summary)[0])
    assert fetch("/").status == fetch("/", port=8000).status == 200
    # It reports an unknown setting, but still exits 0.
    verify = "systemd-analyze verify /etc/systemd/system/tablescore*.service 2>&1"
    assert not run("sh", "-c", verify)


def doctor_agrees() -> None:
    """`sudo tablescore doctor` finds nothing wrong."""
    run("systemctl", "stop", "tablescore")
    print(run("tablescore", "doctor").strip())
    run("systemctl", "start", "tablescore")


def has_few_rights() -> None:
    """The server may only power off, and the hotspot's user may only choose networks."""
    assert allowed("tablescore", "login1.power-off")
    assert allowed("tablescore-hotspot", "NetworkManager.network-control")
    assert not allowed("tablescore", "NetworkManager.network-control")
    assert not allowed("tablescore", "login1.reboot")
    assert not allowed("tablescore-hotspot", "login1.power-off")
    assert not allowed("tablescore-hotspot", "NetworkManager.settings.modify.system")
    assert not succeeds("runuser", "-u", "nobody", "--", "cat", str(HOTSPOT))


def has_a_hotspot() -> None:
    """NetworkManager has the hotspot, and the card has its password."""
    password = run("nmcli", "--show-secrets", "-g", "802-11-wireless-security.psk", "con", "show", "tablescore-hotspot")
    assert len(password.strip()) >= 8 and password.strip().encode() in fetch("/device/card", headers=unlock()).body
    run("systemctl", "is-active", "tablescore-hotspot")


def can_pass_on_a_refusal() -> None:
    """From inside their sandboxes, the hotspot's service can write why it was refused, and the server can read it."""
    refusal = "/var/lib/tablescore-hotspot/refused"
    as_service("tablescore-hotspot", f"echo no >{refusal}")
    assert as_service("tablescore", f"cat {refusal}") == "no\n"
    Path(refusal).unlink()


def invites_a_phone() -> None:
    """The page for a phone as the camera opens over HTTPS."""
    link = re.findall('href="(https:.*?)"', fetch("/device/phone", headers=unlock()).body.decode())[0]
    address = urlsplit(html.unescape(link))
    past_the_warning = ssl.create_default_context()
    past_the_warning.check_hostname = False
    past_the_warning.verify_mode = ssl.CERT_NONE
    phone = HTTPSConnection("127.0.0.1", address.port, timeout=60, context=past_the_warning)
    phone.request("GET", f"{address.path}?{address.query}")
    assert b"<video" in phone.getresponse().read()


def follows_a_rename() -> None:
    """The running server answers to the machine's new name."""
    assert fetch("/", headers={"Host": "kitchen.local"}).status == 403
    socket.sethostname("kitchen")
    assert fetch("/", headers={"Host": "kitchen.local"}).status == 200


def backs_up() -> None:
    """A backup goes out through the page, and back into an emptied machine."""
    restore(OLD_BACKUP.read_bytes())
    run("tablescore", "clear-pin")  # which came with that backup
    before = games()
    backup = fetch("/device/backup", headers=unlock())
    assert before and backup.body.startswith(b"PK")
    run("systemctl", "stop", "tablescore")
    shutil.rmtree(DATA)
    run("systemctl", "start", "tablescore")
    assert not games()
    restore(backup.body)
    assert games() == before
    Path("/results/games.json").write_text(json.dumps(before))


def switches_off() -> None:
    """Switch off, on the page, shuts the system down."""
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    assert fetch("/device/off", b"", FORM | unlock()).status == 200
    # Nothing else here stops this script, so systemd's signal means that the system is going down.
    assert signal.sigtimedwait([signal.SIGTERM], 60), "The system is still running."


start_afresh()
check(
    installs,
    reads,
    doctor_agrees,
    has_few_rights,
    has_a_hotspot,
    can_pass_on_a_refusal,
    invites_a_phone,
    follows_a_rename,
    backs_up,
    switches_off,
)
