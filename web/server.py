"""The HTTP server: waitress, taught to leave it to the pages to refuse an upload."""

import io
import socket
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn
from wsgiref.types import WSGIApplication

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server

from calibration import room
from scoring.errors import StorageError
from table import backup
from table.worker import SERVER_THREADS

MOST_KEPT_BYTES = 240_000_000  # above every page's own limit. A larger upload is thrown away as it comes
_READ_BYTES = 256 * 1024  # at waitress's own 8 kB a time, receiving a large photo costs more than decoding it


class _LostBody(io.RawIOBase):
    """Stands in for an upload that could not be kept, and tells the page that reads it why."""

    def __init__(self, cause: str | None) -> None:
        self._cause = cause

    def readinto(self, _: Any) -> NoReturn:
        raise StorageError("The server could not keep the upload: {cause}. Free some space on it.", cause=self._cause)


class _Body(OverflowableBuffer):
    """Waitress puts a large upload in a temporary file, and would drop the connection if the disk filled."""

    failure: OSError | None = None
    is_too_large = False

    def append(self, data: bytes) -> None:
        """What cannot be kept is still received, as a phone listens only when it has finished sending."""
        if not (self.failure or self.is_too_large or len(self) > MOST_KEPT_BYTES):
            try:
                super().append(data)
            except OSError as error:
                self.failure = error.with_traceback(None)

    def getfile(self) -> Any:
        return _LostBody(self.failure.strerror) if self.failure else super().getfile()

    def close(self) -> None:
        with suppress(OSError):  # closing tries once more to write
            super().close()


class _Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = body = _Body(self.adj.inbuf_overflow)
            body.is_too_large = self.content_length > MOST_KEPT_BYTES
            if self.content_length > self.adj.inbuf_overflow and not body.is_too_large:
                room.make(Path(tempfile.gettempdir()), 2 * self.content_length)  # parsing a form copies its file


def create(app: WSGIApplication, listeners: Sequence[socket.socket], host: str) -> Any:
    """A server whose `run` returns when it is interrupted. `host` is the address that the sockets listen on."""
    HTTPChannel.parser_class = _Parser  # waitress has no option for it
    tempfile.gettempdir()  # it is found by writing to it, so that must be done before the disk is full
    return create_server(
        app,
        sockets=list(listeners),
        threads=SERVER_THREADS,
        server_name=host,
        max_request_body_size=backup.MOST_BYTES,
        recv_bytes=_READ_BYTES,
    )
