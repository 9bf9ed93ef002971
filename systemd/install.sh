#!/bin/sh
# Installs, upgrades or removes tablescore on Raspberry Pi OS. Games and lessons are always kept.
# If it fails, what was installed before is put back. If it is cut short, run it again.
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
before=$program/before.tar         # all that an install changes, kept until the new version is seen to run
going_back=$program/going-back.tar # the same file, while it is being put back
changed="$program/venv $data $wrapper $rights $hotspot $profile $dns"
for unit in tablescore.service tablescore-hotspot.service; do
    changed="$changed $units/$unit $units/multi-user.target.wants/$unit"
done

# fail MESSAGE [STATUS]
fail() {
    echo "$1" >&2
    exit "${2:-1}"
}

# The card's progress page shows these lines.
step() {
    echo "==> $1"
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

# picamera2 breaks beside the numpy that newer OpenCV wheels bring, so every library comes from apt.
packages() {
    cat "$source/systemd/packages.txt"
    apt-cache pkgnames python3- | grep -x -e python3-picamera2 -e python3-lgpio || true # only a Pi's apt has them
}

has_libraries() {
    # shellcheck disable=SC2016 # dpkg-query expands it
    [ -z "$(dpkg --audit)" ] &&
        [ "$(packages | xargs dpkg-query --show --showformat '${db:Status-Status}\n' 2>&1 | sort -u)" = installed ]
}

install_libraries() {
    export DEBIAN_FRONTEND=noninteractive
    # With nobody to ask, a settings file that was changed is kept.
    set -- apt-get install -y --no-install-recommends -o Dpkg::Options::=--force-confold
    dpkg --force-confold --configure --pending || true # after a power cut. What it cannot finish, --fix-broken does
    apt-get update --error-on=any && "$@" --fix-broken && packages | xargs "$@"
}

# Each version has a folder of its own, and $program/venv is a link to the one in use.
build_program() {
    mkdir -p "$program"
    version=$(mktemp -d "$program/version-XXXXXX")
    chmod 755 "$version"
    (cd "$source" && /usr/bin/python3 -I -m hatchling build --target wheel --directory "$version" >/dev/null)
    /usr/bin/python3 -m venv --system-site-packages --without-pip "$version"
    "$version/bin/python" -I -m installer --compile-bytecode 0 "$version"/tablescore-*.whl
    rm "$version"/tablescore-*.whl
    "$version/bin/python" -I -c 'from tablescore.commands import doctor, serve; print(doctor.try_reading())'
}

remove_unused_versions() {
    for folder in "$program"/version-*; do
        [ "$folder" = "$(readlink "$program/venv")" ] || rm -rf "$folder"
    done
}

# The data is kept too, since a new version may convert it to a format that the old one cannot read.
keep_what_is_installed() {
    systemctl stop tablescore 2>/dev/null || true
    install -m 600 /dev/null "$before.part"
    for path in $changed; do
        if [ -e "$path" ]; then echo "${path#/}"; fi
    done | tar --create --file "$before.part" --directory / --files-from -
    sync
    mv "$before.part" "$before"
    sync
}

go_back() {
    if [ -e "$before" ]; then mv "$before" "$going_back"; fi
    if [ -e "$going_back" ]; then
        sync
        systemctl stop tablescore tablescore-hotspot 2>/dev/null || true
        # shellcheck disable=SC2086 # several paths
        rm -rf $changed || true # a data folder that is a mounted drive can only be emptied
        tar --extract --file "$going_back" --directory /
        sync
        rm "$going_back"
        sync
        systemctl daemon-reload
        nmcli connection load "$profile" 2>/dev/null || true
    fi
    rm -f "$before.part"
    remove_unused_versions
    systemctl start tablescore-hotspot 2>/dev/null || true
    if systemctl start tablescore 2>/dev/null; then echo "The version that was installed before is running."; fi
}

opens_the_games() {
    runuser -u tablescore -- "$program/venv/bin/python" -I -m tablescore.open_games "$data"
}

# Whether the service starts, and is still up a little later.
runs() {
    systemctl start tablescore || return
    process=$(systemctl show --property MainPID --value tablescore)
    sleep 5
    [ "$process" != 0 ] && [ "$(systemctl show --property MainPID --value tablescore)" = "$process" ]
}

# After a power cut. A version that runs may have been played with since, so its data must stay.
finish_interrupted_install() {
    if [ -e "$before" ] && opens_the_games && runs; then rm "$before"; fi
    if [ -e "$before" ] || [ -e "$going_back" ]; then go_back; fi
}

install_service() {
    [ -L "$program/venv" ] || rm -rf "$program/venv" # the releases installed straight into it
    ln -sfn "$version" "$program/venv"
    add_user tablescore "$data"
    install -d -m 750 -o tablescore -g tablescore "$data"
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
    rm -rf "$units/tablescore-hotspot.service" "$dns" "$hotspot" /var/lib/tablescore-hotspot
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
    finish_interrupted_install
    step "Installing the libraries"
    has_libraries || install_libraries || fail "apt could not install the libraries, for the reason above." 75 # worth another try
    trap go_back EXIT
    trap 'exit 1' HUP INT TERM
    step "Building and trying tablescore"
    build_program
    step "Starting tablescore"
    keep_what_is_installed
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
    sync
    opens_the_games || fail "This version cannot open the stored games, for the reason above."
    if ! runs; then
        journalctl --unit tablescore --lines 15 --output cat --no-pager
        fail "The service did not start, for the reason above."
    fi
    trap - EXIT
    rm "$before"
    remove_unused_versions
    printf '\n%s\n' "Open http://$(uname -n).local/ on a phone. Settings > Device has a card to print for the box." \
        "$summary" "$("$wrapper" pin)"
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
