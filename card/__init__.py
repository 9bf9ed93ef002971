"""From a freshly flashed card to a running Pi. Only the standard library may be imported here.

`prepare` runs on the owner's computer. It copies this folder and the program to the card's boot partition, with a
cloud-init hook. At every boot of the Pi, the hook calls `boot.sh`, which starts `each_boot`.
"""

# On the boot partition.
FOLDER = "tablescore"
PROGRAM = "tablescore/program.zip"
PIN_FILE = "tablescore-pin.txt"
STATUS_FILE = "tablescore-status.txt"

PROGRESS_PORT = 8090  # during an upgrade the old version keeps port 80
