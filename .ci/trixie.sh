# shellcheck shell=bash
# A Debian 13 system in a folder, standing in for Raspberry Pi OS. Sourced from the project's root.

# in_tree TREE COMMAND...: runs a command in the tree, with the project at /project.
# The mounts and processes are in namespaces of their own, so none outlives the command.
in_tree() {
    mkdir -p "$1/project"
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare --mount --pid --fork --kill-child sh -ec '
        mount -t proc proc "$0/proc"
        mount --rbind /dev "$0/dev"
        mount --bind -o ro . "$0/project"
        exec chroot "$0" env -i -C /project HOME=/root LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive \
            PATH=/usr/local/bin:/usr/sbin:/usr/bin PIP_NO_INDEX=1 PIP_FIND_LINKS=/wheels "$@"' "$@"
}

# apt_in_tree TREE ARGUMENT...: installs packages, starting no service.
apt_in_tree() {
    in_tree "$1" env SYSTEMD_OFFLINE=1 apt-get install -qq -y --no-install-recommends "${@:2}" >/dev/null
}

# build_blank TREE: what a freshly flashed card has. What the installer will ask for is downloaded, but not
# installed, because the system is booted with no network.
build_blank() {
    local tree=$1 wanted
    if [ ! -e "$tree/tablescore-test-system" ]; then
        rm -rf --one-file-system "$tree"
        unshare --mount mmdebstrap --quiet --variant=apt --dpkgopt=force-unsafe-io --aptopt='Acquire::Retries "3"' \
            --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
            --include=dbus,iproute2,network-manager,python3,systemd-sysv,udev,wpasupplicant \
            trixie "$tree" http://deb.debian.org/debian
        cp /etc/hosts "$tree/etc/hosts"
        echo raspberrypi >"$tree/etc/hostname"
        in_tree "$tree" apt-get update -qq
        touch "$tree/tablescore-test-system"
    fi
    cp --remove-destination /etc/resolv.conf "$tree/etc/resolv.conf"
    mapfile -t wanted <systemd/packages.txt
    apt_in_tree "$tree" --download-only "${wanted[@]}"
}

# build_tree BLANK TREE: a copy of the blank system, with the libraries installed.
build_tree() {
    local wanted
    build_blank "$1"
    [ -e "$2" ] || cp -a "$1" "$2"
    mapfile -t wanted <systemd/packages.txt
    apt_in_tree "$2" "${wanted[@]}"
    wheels_for_tree "$2" hatchling editables
}

# build_card BLANK TREE: a new copy of the blank system, with cloud-init set up as Raspberry Pi OS has it.
# cloud-init may look only at the boot partition, and apt only at a mirror that the check serves on loopback.
build_card() {
    build_blank "$1"
    rm -rf --one-file-system "$2"
    cp -a "$1" "$2"
    apt_in_tree "$2" cloud-init netplan.io
    printf '%s\n' 'datasource_list: [NoCloud]' 'datasource: {NoCloud: {seedfrom: "file:///boot/firmware/"}}' \
        'ssh_genkeytypes: []' >"$2/etc/cloud/cloud.cfg.d/99_card.cfg"
    cp -r tests/card/flashed "$2/boot/firmware"
    mkdir "$2/mirror"
    mv "$2"/var/cache/apt/archives/*.deb "$2/mirror"
    (cd "$2/mirror" && apt-ftparchive packages . >Packages)
    echo 'deb [trusted=yes] http://127.0.0.1:8099/ ./' >"$2/etc/apt/sources.list"
    echo 'Acquire::Retries "0";' >"$2/etc/apt/apt.conf.d/99zz-no-retries"
    # A container has the host's clock, so this stands in for the time server.
    printf '%s\n' '#!/bin/sh' '[ -e /run/clock-is-set ] && echo yes' >"$2/usr/local/bin/timedatectl"
    chmod +x "$2/usr/local/bin/timedatectl"
}

# wheels_for_tree TREE REQUIREMENT...: downloads what pip will be asked for inside the tree.
wheels_for_tree() {
    python3 -m pip download --quiet --python-version 3.13 --only-binary :all: --dest "$1/wheels" "${@:2}"
}

# check_at_boot TREE 'SCRIPT [ARGUMENT]': has the tree run a script of .ci/booted when it next boots, and then power off.
# The script writes what it sees in /results/log, and leaves /results/passed if all was well.
check_at_boot() {
    cat >"$1/etc/systemd/system/check.service" <<END
[Unit]
After=multi-user.target
RequiresMountsFor=/project /results
SuccessAction=poweroff
FailureAction=poweroff

[Service]
Environment=PIP_NO_INDEX=1 PIP_FIND_LINKS=/wheels DEBIAN_FRONTEND=noninteractive LANG=C.UTF-8
ExecStartPre=touch /results/booted
ExecStart=/usr/bin/python3 -Bu /project/.ci/booted/$2
StandardOutput=append:/results/log

[Install]
WantedBy=multi-user.target
END
    systemctl --quiet --root "$1" enable check.service
}

# boot_container TREE RESULTS: the container has a network of its own, with nothing on it.
# The last argument is the word of Imager's cmdline.txt that makes cloud-init remember its first boot.
boot_container() {
    SYSTEMD_NSPAWN_UNIFIED_HIERARCHY=1 timeout --kill-after 30 900 systemd-nspawn --quiet --directory "$1" --boot \
        --private-network --register=no --keep-unit --link-journal=no --console=read-only \
        --bind-ro "$PWD:/project" --bind "$2:/results" 'ds=nocloud;i=rpi-imager-1'
}

# build_disk TREE FOLDER: a virtual machine's disk, kernel and initrd, from a copy of the tree.
build_disk() {
    local copy=$2/tree
    rm -rf --one-file-system "$2"
    mkdir "$2"
    cp -a "$1" "$copy"
    apt_in_tree "$copy" busybox hostapd linux-image-amd64 initramfs-tools wireless-regdb
    printf '%s\n' 'project /project 9p trans=virtio,ro' 'results /results 9p trans=virtio' >"$copy/etc/fstab"
    rm -f "$copy"/etc/systemd/system/multi-user.target.wants/{tablescore*,hostapd.service}
    check_at_boot "$copy" hotspot.py
    cp "$copy"/boot/initrd.img-* "$2/initrd"
    cp "$copy"/boot/vmlinuz-* "$2/kernel"
    mke2fs -q -t ext4 -d "$copy" "$2/disk.new" 5G
    mv "$2/disk.new" "$2/disk"
    rm -rf --one-file-system "$copy"
}

# boot_machine FOLDER RESULTS: the machine has no network card, and its disk is left as it was.
# Its clock counts a nanosecond for each instruction, so what it times does not depend on how busy this machine is.
boot_machine() {
    timeout 3600 qemu-system-x86_64 -accel tcg -icount shift=0 -cpu Nehalem -m 1536 -nographic -no-reboot -nic none \
        -kernel "$1/kernel" -initrd "$1/initrd" -append 'root=/dev/vda rw console=ttyS0 net.ifnames=0 quiet panic=1' \
        -drive "file=$1/disk,format=raw,if=virtio,snapshot=on" \
        -virtfs "local,path=$PWD,mount_tag=project,security_model=none,readonly=on" \
        -virtfs "local,path=$2,mount_tag=results,security_model=none"
}
