#!/bin/sh
# cloud-init runs this early in every boot, and waits for it. So it only queues a service, for later in the boot.
exec systemd-run --no-block --unit tablescore-card --description "tablescore, from the card" \
    --working-directory /boot/firmware/tablescore --property After=network.target \
    /usr/bin/python3 -Bu -m card.each_boot
