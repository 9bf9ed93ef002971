"""A small versioned JSON file that describes this machine, and so is no part of a backup."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from calibration import durable
from calibration.database import Damaged, unusable

T = TypeVar("T")
_writing = threading.Lock()


@dataclass(frozen=True)
class JsonFile(Generic[T]):
    """`parse` turns its object into a value, and raises if it cannot. Only this user may read the file."""

    path: Path
    version: int
    parse: Callable[[dict[str, Any]], T]

    def read(self) -> T | None:
        """None if there is no file. Raises Damaged, or another StorageError."""
        try:
            stored = json.loads(self.path.read_bytes())
            if stored["format"] != self.version:
                raise ValueError(f"format {stored['format']}")
            return self.parse(stored)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise unusable(self.path, error.strerror) from error
        except (LookupError, TypeError, ValueError) as error:
            raise Damaged(self.path, error) from error

    def write(self, **fields: Any) -> None:
        """Whole or not at all, even in a power cut. Raises StorageError."""
        try:
            with _writing:
                durable.write(self.path, json.dumps({"format": self.version, **fields}).encode(), private=True)
        except OSError as error:
            raise unusable(self.path, error.strerror) from error
