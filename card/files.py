"""Writing to a card that may be pulled out, or lose its power, at any moment."""

import os
from pathlib import Path


def write(path: Path, data: bytes, mode: int = 0o644) -> None:
    """Leaves either the old file or the whole of the new one."""
    part = path.with_name(path.name + ".part")
    try:
        with open(part, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """For people, with the line ends and the byte order mark that every editor understands."""
    write(path, text.replace("\n", "\r\n").encode("utf-8-sig"))


def read_bytes(path: Path) -> bytes:
    """A file that is missing is empty."""
    return path.read_bytes() if path.is_file() else b""


def read_text(path: Path) -> str:
    """As any editor may have saved it. A file that is missing is empty."""
    data = read_bytes(path)
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return data.decode(encoding, "replace").replace("\r\n", "\n")
