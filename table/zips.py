"""Writing zip files whatever the clock says."""

import zipfile
from typing import IO


def open_member(archive: zipfile.ZipFile, name: str) -> IO[bytes]:
    """A new compressed member, dated 1980: a Pi with no network may think that it is 1970, which zip cannot store."""
    member = zipfile.ZipInfo(name)
    member.compress_type = zipfile.ZIP_DEFLATED
    return archive.open(member, "w")
