"""A second server, with HTTPS: a browser gives its camera to no other page, and waitress has no TLS."""

import logging
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any
from wsgiref.types import WSGIApplication

from werkzeug.serving import make_ssl_devcert

from calibration import durable
from calibration.database import unusable
from device.box import pairing
from scoring.errors import TablescoreError

PORT = 8443  # the same at every start, so that the phone finds it again
_THREADS = 4
_log = logging.getLogger(__name__)


def certificate(home: Path) -> Path:
    """Makes one if there is none. It signs itself, so a browser warns of it whatever name and dates it has."""
    path = pairing.certificate_path(home)
    if not path.exists():
        try:
            durable.make_folder(home)
            with durable.scratch(home) as scratch:
                parts = make_ssl_devcert(str(scratch / "made"), cn="tablescore")
                durable.write(path, b"".join(Path(part).read_bytes() for part in parts), private=True)
        except OSError as error:
            raise unusable(path, error.strerror) from error
    pairing.check_certificate(path)
    return path


class SecureServer:
    """It takes no port and no memory until it is first needed."""

    def __init__(self, app: WSGIApplication, home: Path, host: str) -> None:
        self._app = app
        self._home = home
        self._host = host or "0.0.0.0"
        self._server: Any = None
        self._starting = threading.Lock()

    def start(self) -> int:
        """Unless it is running. Returns its port, which is any free one if PORT is busy. Raises TablescoreError."""
        with self._starting:
            if not self._server:
                self._server = self._listening()
                threading.Thread(target=self._server.serve, name="https", daemon=True).start()
            return int(self._server.bind_addr[1])

    def close(self) -> None:
        """Frees the port."""
        if self._server:
            self._server.stop()

    def _listening(self) -> Any:
        from cheroot.ssl.builtin import BuiltinSSLAdapter
        from cheroot.wsgi import Server

        pem = str(certificate(self._home))
        for port in (PORT, 0):
            server: Any = Server((self._host, port), self._app, numthreads=_THREADS)
            server.ssl_adapter = BuiltinSSLAdapter(pem, pem)
            # Every browser breaks off its first connection, to warn of the certificate.
            server.error_log = lambda message="", level=0, traceback=False: _log.debug(message, exc_info=traceback)
            with suppress(OSError):
                server.prepare()
                return server
        raise TablescoreError("No port can be opened for the phone's camera. Restart tablescore.")
