"""A night out, on three simulated radios: the Pi's, a home router's and a phone's.

The router and the phone each live in a network namespace. The virtual machine has no other network.
"""

import json
import subprocess
import time
from pathlib import Path

from owner import HOTSPOT, INSTALLER, OPTIONS, check, fetch, run, unlock, wait_until

UNUSED_SECONDS = 120  # as in device/box/hotspot.py
HOME_PASSWORD = "a-home-password"
ROUTER = f"""interface=wlan1
ssid=Home: 2nd floor
channel=1
wpa=2
wpa_key_mgmt=WPA-PSK
rsn_pairwise=CCMP
wpa_passphrase={HOME_PASSWORD}
"""
# What a phone does with its DHCP lease.
LEASE = """#!/bin/sh
[ "$1" = bound ] || exit 0
ip address add "$ip/$mask" dev "$interface"
ip route add default via "$router"
echo "nameserver $dns" >/etc/resolv.conf
"""
BROWSE = """
import json, sys, urllib.request
with urllib.request.urlopen(sys.argv[1], timeout=120) as page:
    print(json.dumps([page.status, page.url, page.read().decode()]))
"""
running: dict[str, subprocess.Popen[bytes]] = {}
delays: list[float] = []


def start(host: str, *command: str) -> None:
    running[command[0]] = subprocess.Popen(["ip", "netns", "exec", host, *command], stdout=subprocess.DEVNULL)


def stop(program: str) -> None:
    running[program].terminate()
    running.pop(program).wait()


def on(host: str, *command: str) -> str:
    return run("ip", "netns", "exec", host, *command)


def browse(host: str, url: str) -> tuple[int, str, str]:
    """The status, the address after redirects, and the page."""
    return tuple(json.loads(on(host, "python3", "-c", BROWSE, url)))


def connection() -> str:
    """Which network the Pi has an address on. Asking nmcli this often would slow an emulated machine by half."""
    address = run("ip", "-4", "-brief", "address", "show", "wlan0")
    return "hotspot" if "10.42.0.1/" in address else "home" if "192.168.77.50/" in address else ""


def time_the_hotspot() -> None:
    delays.append(wait_until(lambda: connection() == "hotspot", 180))
    print(f"      after {delays[-1]:.0f} s")
    wait_until(lambda: ":53 " in run("ss", "--udp", "--listening", "--numeric"), 60)


def activation() -> str:
    """Changes whenever the Pi's connection is made again, however briefly it was down."""
    return run("nmcli", "-g", "GENERAL.CON-PATH", "device", "show", "wlan0")


def times_started() -> int:
    return run("journalctl", "--boot", "--unit=tablescore-hotspot").count("Starting the hotspot")


def joins_home() -> None:
    """The Pi joins the home network."""
    Path("/etc/resolv.conf").write_text("")
    run("modprobe", "mac80211_hwsim", "radios=3")
    for host, number in (("router", 1), ("phone", 2)):
        run("ip", "netns", "add", host)
        run("iw", "phy", f"phy{number}", "set", "netns", "name", host)
        Path(f"/etc/netns/{host}").mkdir(parents=True)
        Path(f"/etc/netns/{host}/resolv.conf").touch()
    Path("/run/router.conf").write_text(ROUTER)
    on("router", "ip", "address", "add", "192.168.77.1/24", "dev", "wlan1")
    start("router", "hostapd", "/run/router.conf")
    start("router", "dnsmasq", "--keep-in-foreground", "--port=0", "--dhcp-range=192.168.77.50,192.168.77.50")
    home = ("con-name", "home", "ssid", "Home: 2nd floor", "wifi-sec.key-mgmt", "wpa-psk")
    run("nmcli", "connection", "add", "type", "wifi", *home, "wifi-sec.psk", HOME_PASSWORD)
    wait_until(lambda: connection() == "home", 180)
    run("nmcli", "connection", "up", "home")  # returns once it is wholly up


def installs_at_home() -> None:
    """Installing never drops the home connection, and the page opens from the home network."""
    OPTIONS.unlink(missing_ok=True)  # the check of the installer may have left some
    before = activation()
    run(INSTALLER)
    time.sleep(30)
    assert activation() == before and times_started() == 0
    assert "tablescore" in browse("router", "http://192.168.77.50/")[2]


def loses_home() -> None:
    """When the home network goes, the hotspot starts."""
    stop("hostapd")
    time_the_hotspot()


def starts_away() -> None:
    """Started with no known network in reach, the hotspot starts."""
    run("nmcli", "connection", "down", "tablescore-hotspot")
    run("systemctl", "restart", "NetworkManager", "tablescore-hotspot")
    time_the_hotspot()


def comes_back() -> None:
    """Unused, the hotspot pauses to look for home, and comes back."""
    wait_until(lambda: connection() != "hotspot", UNUSED_SECONDS + 60)
    time_the_hotspot()


def phone_joins() -> None:
    """A phone joins with the card's password, its probes are answered, and any address leads to the table."""
    hotspot = json.loads(HOTSPOT.read_text())
    assert hotspot["password"].encode() in fetch("/device/card", headers=unlock()).body
    Path("/run/phone.conf").write_text(run("wpa_passphrase", hotspot["name"], hotspot["password"]))
    start("phone", "wpa_supplicant", "-i", "wlan2", "-c", "/run/phone.conf")
    Path("/root/lease").write_text(LEASE)
    Path("/root/lease").chmod(0o755)
    on("phone", "busybox", "udhcpc", "-i", "wlan2", "-s", "/root/lease", "-t", "30", "-n", "-q")
    assert browse("phone", "http://connectivitycheck.example/generate_204")[0] == 204
    assert "<BODY>Success</BODY>" in browse("phone", "http://captive.example/hotspot-detect.html")[2]
    for typed in ("http://10.42.0.1/", "http://anything.example/news"):
        status, address, page = browse("phone", typed)
        assert (status, address) == (200, "http://10.42.0.1/") and "tablescore" in page


def keeps_the_phone() -> None:
    """The home network returns, but the hotspot stays while the phone is joined."""
    before = activation()
    start("router", "hostapd", "/run/router.conf")
    time.sleep(UNUSED_SECONDS + 20)
    assert activation() == before
    assert browse("phone", "http://10.42.0.1:8000/")[0] == 200


def goes_home() -> None:
    """The phone leaves, and the Pi goes back to the home network."""
    stop("wpa_supplicant")
    print(f"      after {wait_until(lambda: connection() == 'home', UNUSED_SECONDS + 60):.0f} s")
    assert "tablescore" in browse("router", "http://192.168.77.50/")[2]


def uninstalls() -> None:
    """Uninstalling removes the hotspot, and never drops the home connection."""
    before = activation()
    run(INSTALLER, "--uninstall")
    assert activation() == before and "tablescore" not in run("nmcli", "connection")


def was_prompt() -> None:
    """The hotspot never took more than a minute to start."""
    assert max(delays) <= 60


check(
    joins_home,
    installs_at_home,
    loses_home,
    starts_away,
    comes_back,
    phone_joins,
    keeps_the_phone,
    goes_home,
    uninstalls,
    was_prompt,
)
