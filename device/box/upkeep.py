"""Looks after the data directory while the server runs: migrates it, finds damage, and mends what it can."""

import logging
import math
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from calibration import durable, owner
from calibration.database import Damaged
from device.box import hardware, pairing
from scoring.errors import Phrase, StorageError
from table import stores
from table.album import Album
from table.record.store import Games

_A_DAY_SECONDS = 24 * 3600  # after which every file is read again, as a card can fail with no change of date
_QUICK_BYTES = 2_000_000  # a file that a page can wait for
_REST_RATIO = 4  # of resting to checking games, which leaves the time to the pages and the camera
_log = logging.getLogger(__name__)

FileCheck = Callable[[], object]  # raises Damaged, or another StorageError


class Upkeep:
    """In a `with` block it works on a thread of its own. Its methods are safe from any.

    `games_are_open` is clear from the start of that block until the games have been migrated.
    """

    def __init__(self, home: Path, games: Games, album: Album) -> None:
        self._home = home
        self._games = games
        self._album = album
        self._databases = {database.path: database for database in stores.databases(home)}
        self._found_sound: dict[Path, tuple[int, int]] = {}  # each file's size and time, when it was checked
        self._problems: dict[Path, Phrase] = {}
        self._wanted = threading.Event()
        self._stopping = threading.Event()
        self.games_are_open = threading.Event()
        self.games_are_open.set()

    def __enter__(self) -> "Upkeep":
        self.refresh()
        self.games_are_open.clear()
        threading.Thread(target=self._run, name="upkeep", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._wanted.set()

    def problems(self) -> list[Phrase]:
        """What has been found wrong so far, and is not mended."""
        found = list(self._problems.copy().values())
        with suppress(StorageError):
            if damaged := self._games.damaged():
                found.append(
                    Phrase(
                        "These games in {name} are damaged: {numbers}. Delete them in History, or restore a backup.",
                        name=self._games.database.path.name,
                        numbers=", ".join(map(str, damaged)),
                    )
                )
        return found

    def refresh(self) -> None:
        """Checks what has changed: the small files now, and the rest in the background."""
        self._check_files(self._main_files(), most_bytes=_QUICK_BYTES)
        self._wanted.set()

    def inspect(self) -> None:
        """Checks everything now, and mends nothing."""
        self._check_files(self._main_files() | self._photos(), mending=False)
        self._check_games(rest_ratio=0, mending=False)

    def mend(self, damage: Damaged) -> bool:
        """Says whether a sound file, or none, is now in the damaged one's place. If not, it is one of the `problems`."""
        path = damage.path
        try:
            if path not in self._databases:
                stores.put_aside(self._home, path)
            elif not stores.mend(self._home, self._databases[path]):
                return False
        except FileNotFoundError:  # another thread has put it aside
            return True
        except (OSError, StorageError) as error:
            _log.warning("Cannot mend %s: %s", path, error)
            self._problems[path] = damage.phrase
            return False
        _log.warning("%s was damaged, and is put aside in %s", path, self._home / stores.DAMAGED_FOLDER)
        self._problems.pop(path, None)
        self._wanted.set()
        return True

    def _main_files(self) -> dict[Path, FileCheck]:
        small = owner.pin_file(self._home), hardware.choice_file(self._home), pairing.paired_file(self._home)
        checks: dict[Path, FileCheck] = {file.path: file.read for file in small}
        certificate = pairing.certificate_path(self._home)
        checks[certificate] = partial(pairing.check_certificate, certificate)
        return checks | {path: database.check_without_locking for path, database in self._databases.items()}

    def _photos(self) -> dict[Path, FileCheck]:
        return {path: partial(self._album.check, path) for path in self._album.files()}

    def _check_files(self, checks: dict[Path, FileCheck], most_bytes: float = math.inf, mending: bool = True) -> None:
        for path, check in checks.items():
            try:
                stat = path.stat()
            except OSError:
                self._problems.pop(path, None)
                continue
            state = stat.st_size, stat.st_mtime_ns
            if state == self._found_sound.get(path) or stat.st_size > most_bytes:
                continue
            try:
                check()
                self._found_sound[path] = state
                self._problems.pop(path, None)
            except StorageError as error:
                if mending and isinstance(error, Damaged):
                    self.mend(error)
                else:
                    self._problems[path] = error.phrase

    def _check_games(self, rest_ratio: float, mending: bool = True) -> None:
        """One short read for each game, so that no move waits."""
        with suppress(StorageError):  # the check of the files reports it
            for game_id in self._games.ids():
                began = time.monotonic()
                self._games.check(game_id, mending)
                if self._stopping.wait(rest_ratio * (time.monotonic() - began)):
                    return

    def _open_games(self) -> None:
        """Their first use migrates them."""
        try:
            self._games.ids()
        except Damaged as error:
            if self.mend(error):
                self._open_games()
        except StorageError as error:
            _log.warning("%s", error)
        finally:
            self.games_are_open.set()

    def _run(self) -> None:
        self._open_games()
        games_checked_at = None
        while not self._stopping.is_set():
            self._wanted.clear()
            self._check_files(self._main_files() | self._photos())
            if (games_file := self._found_sound.get(self._games.database.path)) != games_checked_at:
                games_checked_at = games_file
                self._check_games(_REST_RATIO)
            if not self._wanted.wait(_A_DAY_SECONDS):
                self._found_sound.clear()
                games_checked_at = None


def has_lost_data(home: Path) -> bool:
    """Whether the games or the profile have been mended, and the owner has not yet said that they know."""
    names = {path.stem for path in stores.newly_put_aside(home)}
    return bool(names) and any(database.path.name in names for database in stores.backed_up(home))


def mended(home: Path) -> list[Phrase]:
    """What has been put aside since the owner last said that they know."""
    precious = [database.path.name for database in stores.backed_up(home)]
    said = []
    for path in stores.newly_put_aside(home):
        if path.stem in precious:
            result = Phrase("What could be read of it is in use. If anything is missing, restore a backup.")
        elif path.stem == owner.pin_file(home).path.name:
            result = Phrase("“tablescore pin” shows the new PIN. A Pi takes its card's again when it next starts.")
        else:
            result = Phrase("No saved game or lesson was in it.")
        said.append(
            Phrase(
                "{name} was damaged, and is put aside as {path}. {result}",
                name=path.stem,
                path=str(path),
                result=result,
            )
        )
    return said


def clear_scratch(home: Path) -> None:
    """Removes what a power cut left of unfinished work. For the start of a server, when none is under way."""
    for pattern in ("{}*", "*/{}*"):
        for folder in home.glob(pattern.format(durable.SCRATCH_PREFIX)):
            shutil.rmtree(folder, ignore_errors=True)
