#!/bin/sh
# Installs, upgrades or removes tablescore on Raspberry Pi OS. Games and lessons are always kept.
set -eu

usage="Usage: sudo systemd/install.sh [--no-hotspot | --hotspot | --uninstall]"
source=$(cd "$(dirname "$0")/.." && pwd)
program=/opt/tablescore
data=/var/lib/tablescore
options=/etc/default/tablescore
units=/etc/systemd/system
wrapper=/usr/local/bin/tablescore
rights=/etc/polkit-1/rules.d/50-tablescore.rules
hotspot=/etc/tablescore/hotspot.json
no_hotspot=/etc/tablescore/no-hotspot
profile=/etc/NetworkManager/system-connections/tablescore-hotspot.nmconnection
dns=/etc/NetworkManager/dnsmasq-shared.d/tablescore.conf

fail() {
    echo "$1" >&2
    exit 1
}

add_user() {
    id "$1" >/dev/null 2>&1 || useradd --system --user-group --home-dir "$2" --shell /usr/sbin/nologin "$1"
}

# random COUNT: letters and digits that cannot be taken for one another on a printed card.
random() {
    LC_ALL=C tr -dc 'a-hjkmnp-z2-9' </dev/urandom | head -c "$1"
}

hotspot_field() {
    /usr/bin/python3 -c 'import json, sys; print(json.load(sys.stdin)[sys.argv[1]])' "$1" <"$hotspot"
}

install_libraries() {
    # picamera2 breaks beside the numpy that newer OpenCV wheels bring, so every library comes from apt.
    apt-get update
    xargs --arg-file "$source/systemd/packages.txt" apt-get install -y --no-install-recommends
    for package in python3-picamera2 python3-lgpio; do
        apt-get install -y --no-install-recommends "$package" || echo "Going on without $package."
    done
}

install_program() {
    # Built first, so that a failure leaves the installed version running.
    build=$(mktemp -d)
    trap 'rm -rf "$build"' EXIT
    (cd "$source" && /usr/bin/python3 -I -m hatchling build --target wheel --directory "$build" >/dev/null)
    systemctl stop tablescore 2>/dev/null || true
    /usr/bin/python3 -m venv --clear --system-site-packages --without-pip "$program/venv"
    "$program/venv/bin/python" -I -m installer --compile-bytecode 0 "$build"/tablescore-*.whl
}

install_service() {
    add_user tablescore "$data"
    for group in video render gpio; do
        if getent group "$group" >/dev/null; then usermod --append --groups "$group" tablescore; fi
    done
    install -m 644 "$source/systemd/tablescore.service" "$units"
    install -D -m 644 "$source/systemd/tablescore.rules" "$rights"
    install -D -m 755 "$source/systemd/tablescore" "$wrapper"
    [ -e "$options" ] || printf '%s\n' '# Options of "tablescore serve", such as: --allow-host games.example' 'OPTIONS=""' >"$options"
    systemctl daemon-reload
    systemctl enable avahi-daemon tablescore
    systemctl start avahi-daemon
}

# Only files are written and read in, so no connection is disturbed. An upgrade keeps the printed card's password.
install_hotspot() {
    add_user tablescore-hotspot /nonexistent
    if [ ! -s "$hotspot" ]; then
        install -D -m 640 -g tablescore /dev/null "$hotspot"
        printf '{"format": 1, "name": "tablescore-%s", "password": "%s"}\n' "$(random 4)" "$(random 12)" >"$hotspot"
    fi
    name=$(hotspot_field name)
    password=$(hotspot_field password)
    install -D -m 600 /dev/null "$profile"
    # The script comes on standard input, because any user can read a command's arguments.
    printf 's/@NAME@/%s/; s/@PASSWORD@/%s/' "$name" "$password" | sed -f - "$source/systemd/hotspot.nmconnection" >"$profile"
    install -D -m 644 "$source/systemd/hotspot-dns.conf" "$dns"
    install -m 644 "$source/systemd/tablescore-hotspot.service" "$units"
    nmcli connection load "$profile"
    systemctl daemon-reload
    systemctl enable tablescore-hotspot
    systemctl restart tablescore-hotspot
    summary="Away from home, join the Wi-Fi network $name with the password $password, and open http://10.42.0.1/."
    if [ "$(LC_ALL=C nmcli radio wifi)" != enabled ]; then
        summary="$summary
But Wi-Fi is off, as it is on a Pi until its country is set. With your own country's code in place of GB:
    sudo raspi-config nonint do_wifi_country GB"
    fi
}

remove_hotspot() {
    systemctl disable --now tablescore-hotspot 2>/dev/null || true
    rm -f "$units/tablescore-hotspot.service" "$dns" "$hotspot"
    systemctl daemon-reload
    if id tablescore-hotspot >/dev/null 2>&1; then userdel tablescore-hotspot; fi
    if [ -e "$profile" ]; then
        rm "$profile"
        # NetworkManager forgets a profile whose file has gone. If it is not running, it has nothing to forget.
        nmcli connection load "$profile" 2>/dev/null || true
    fi
}

install_all() {
    /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || fail "This needs Raspberry Pi OS Bookworm or later."
    install_libraries
    install_program
    install_service
    if [ -e "$no_hotspot" ]; then
        remove_hotspot
        summary="There is no hotspot. To add it: sudo systemd/install.sh --hotspot"
    elif systemctl is-active --quiet NetworkManager; then
        install_hotspot
    else
        # Starting NetworkManager could take the network away from whatever runs it now.
        summary="There is no hotspot, because NetworkManager does not run this machine's network."
    fi
    systemctl restart tablescore || fail "The service did not start. See why with: journalctl -u tablescore"
    printf '\n%s\n' "Open http://$(uname -n).local/ on a phone. Settings > Device has a card to print for the box."
    echo "$summary"
}

uninstall() {
    systemctl disable --now tablescore 2>/dev/null || true
    rm -rf "$program" "$units/tablescore.service" "$wrapper" "$rights"
    echo "Removing tablescore. Games and lessons stay in $data, and the options in $options."
    remove_hotspot # last, as this terminal may be connected through it
    rm -rf /etc/tablescore
}

umask 022
[ "$(id -u)" = 0 ] || fail "Run this with sudo."
case "$*" in
"") install_all ;;
--hotspot)
    rm -f "$no_hotspot"
    install_all
    ;;
--no-hotspot)
    install -D -m 644 /dev/null "$no_hotspot" # so that an upgrade leaves it out too
    install_all
    ;;
--uninstall) uninstall ;;
*) fail "$usage" ;;
esac
