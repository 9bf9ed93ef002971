"""Which phone may be the camera, and the certificate that lets its browser open one. Neither is in a backup."""

import hmac
import secrets
import ssl
import threading
import time
from pathlib import Path

from calibration.database import Damaged, unusable
from calibration.json_file import JsonFile
from scoring import fields
from scoring.errors import Phrase

CODE_SECONDS = 600
_SHOWN_SECONDS = 120  # after which another code is shown, so that one just scanned has most of its time left


def certificate_path(home: Path) -> Path:
    """The file holds the key too."""
    return home / "certificate.pem"


def check_certificate(path: Path) -> None:
    """Raises Damaged, or another StorageError."""
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
    except ssl.SSLError as error:
        raise Damaged(path, Phrase("it is not as it was written")) from error
    except OSError as error:
        raise unusable(path, error.strerror) from error


def paired_file(home: Path) -> JsonFile[str]:
    """It holds the secret name of the phone that was let in last."""
    return JsonFile(home / "phone-camera.json", 1, lambda stored: fields.text(stored["phone"], "phone"))


class Pairing:
    """A code lets one phone in, in place of any other. Safe from any thread; its methods may raise StorageError."""

    def __init__(self, home: Path) -> None:
        self._file = paired_file(home)
        self._made_at: dict[str, float] = {}  # by code
        self._lock = threading.RLock()

    def code(self) -> str:
        """The one to show now."""
        with self._lock:
            self._made_at = {code: at for code, at in self._made_at.items() if self.is_open(code)}
            if not any(time.monotonic() - at < _SHOWN_SECONDS for at in self._made_at.values()):
                self._made_at[secrets.token_hex(8)] = time.monotonic()
            return list(self._made_at)[-1]

    def is_open(self, code: str) -> bool:
        """Whether it would let a phone in."""
        with self._lock:
            return code in self._made_at and time.monotonic() - self._made_at[code] < CODE_SECONDS

    def let_in(self, phone: str, code: str) -> bool:
        """Says whether the code was open. Then it is spent, with every other that has been shown."""
        with self._lock:
            if not self.is_open(code):
                return False
            self._file.write(phone=phone)
            self._made_at = {}
            return True

    def is_paired(self, phone: str) -> bool:
        """It stays so through a restart."""
        paired = self._file.read()
        return paired is not None and hmac.compare_digest(paired.encode(), phone.encode())
