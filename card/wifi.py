"""A spare copy of each Wi-Fi network that Imager set.

Those are kept in netplan's files, which owners have found empty after a power cut. With no SSH, that would keep the
Pi off the home network for good. The copy is a file of NetworkManager's own, used only if the original is gone.
"""

import re
import uuid
from pathlib import Path

from card import files

FROM_NETPLAN = Path("/run/NetworkManager/system-connections")
KEPT = Path("/etc/NetworkManager/system-connections")


def keep_spares() -> None:
    """NetworkManager reads them at the next boot."""
    for original in FROM_NETPLAN.glob("netplan-*.nmconnection"):
        text = original.read_text(encoding="utf-8")
        if network := re.search(r"^ssid=.*", text, re.MULTILINE):
            identity = uuid.uuid5(uuid.NAMESPACE_OID, network[0])
            name = f"spare-wifi-{identity.hex[:8]}"
            text = re.sub(r"^(id|uuid|autoconnect-priority)=.*\n", "", text, flags=re.MULTILINE)
            text = text.replace(
                "[connection]\n", f"[connection]\nid={name}\nuuid={identity}\nautoconnect-priority=-1\n"
            )
            spare = KEPT / f"{name}.nmconnection"
            if files.read_text(spare) != text:
                files.write(spare, text.encode(), mode=0o600)
