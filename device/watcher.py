"""Turns frames into games: the watch loop, without its thread or its camera."""

import math
import queue
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np

from calibration.plan import WHOLE, Area
from calibration.profile import Profile
from device.following import LaidOut
from device.recorder import Recorder
from device.report import Report
from device.stillness import Changes, Stillness
from device.view import Sighting, View
from scoring import questions
from scoring.errors import Phrase
from scoring.fields import Json
from scoring.games import parts_in
from table.album import Album
from table.errors import DamagedGame, NoSuchGame
from table.keeper import Keeper
from table.log import Game
from table.protocol import part_for
from table.tracking import Doubt
from table.worker import Worker
from vision.reader import Reader

WATCH_AFTER_END_SECONDS = 30  # for the last inspector, or a tile that is set right
WATCH_AFTER_GUESSED_END_SECONDS = 600  # where the round was a guess, and more rounds may follow
UNDO_AFTER_END_SECONDS = 120
_POLL_SECONDS = 2.0  # between looks at the store, while the table is still
_HAND_SECONDS = 1.0  # what hides a game for less is a hand, and no reason to search for it
_RESTLESS_SECONDS = 3.0  # after which the table is searched although some of it is still moving
_AN_EVENING = timedelta(hours=4)


@dataclass(frozen=True)
class Status:
    """What the pages may know: the id of the game being followed, and what is watched, doubtful or wrong."""

    game: int | None = None
    areas: tuple[Area, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    trouble: Phrase | None = None

    @property
    def asking(self) -> bool:
        """Whether a question is on the phones."""
        return any(doubt.matters and doubt.lasted for doubt in self.doubts)


class Watcher:
    """Call `see` and `close` from one thread. `status`, `read_again`, `undo` and `report` are safe from any.

    `given` is set-up JSON that outranks the picture. The `demo` has games of its own, and ignores the owner's plan.
    So does a watcher of a recording, which is not `live`.
    """

    def __init__(
        self,
        keeper: Keeper,
        reader: Reader,
        profile: Profile,
        album: Album,
        worker: Worker,
        demo: bool = False,
        live: bool = True,
        given: Json | None = None,
    ) -> None:
        self._keeper, self._games, self._reader, self._profile, self._album = (
            keeper,
            keeper.games,
            reader,
            profile,
            album,
        )
        self._demo, self._owners_camera, self._given = demo, live and not demo, given or {}
        self._live = live
        self.on_reading: Callable[[], None] = lambda: None
        self.status = Status()
        self.recorder: Recorder | None = None
        self._view = View(reader, worker, lambda: self.on_reading())
        self._requests: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._report, self._changes = Report(), Changes()
        self._polled_at = self._recorded_at = -math.inf
        self._unsearched_since: float | None = None
        self._guessed = False  # whether the game was joined at an estimated round
        self._on_the_table = False  # whether the game has been seen since the table was last bare
        self._cleared = False  # whether the table has been bare since the game was last seen
        self._waited_for_a_hand = False

    @property
    def stillness(self) -> Stillness:
        return self._view.stillness

    def read_again(self) -> None:
        """Reads the whole table afresh, forgetting what the players have overruled."""
        self._requests.put(self._start_afresh)

    def undo(self) -> None:
        """Takes back the last move of the game on the table, unless that ended a while ago."""
        self._requests.put(self._undo)

    def report(self) -> bytes:
        """A zip of the last minutes' settled pictures, which `tablescore follow` replays."""
        game = None
        with suppress(NoSuchGame, DamagedGame):
            game = self._games.export(self.status.game) if self.status.game else None
        return self._report.zipped(game)

    def see(self, frame: np.ndarray, now: float) -> bool:
        """Takes the next frame, at a time in seconds. Returns whether anything was recorded."""
        view = self._view
        view.see(frame, now)
        for proof in self.recorder.follower.tracker.proofs() if self.recorder else ():
            view.remember(proof)  # a frame late, so that it does not hold up the move
        while not self._requests.empty():
            self._requests.get()()
        news = now - self._polled_at >= _POLL_SECONDS and self._poll()
        if self.recorder and not self._no_longer_watched() and self.recorder.follower.look(view):
            news, self._on_the_table, self._cleared = True, True, False
        recorded = news and self._record()
        if self._search_is_due() and self._search():
            recorded |= self._record()
        if view.read_at == now and self._live:
            self._report.add(frame)
        recorder = self.recorder
        self.status = (
            Status(recorder.game.id, tuple(recorder.follower.areas), tuple(recorder.doubts), view.trouble)
            if recorder
            else Status()
        )
        return recorded

    def close(self, last_frame: np.ndarray) -> bool:
        """Ends a recording, whose last picture counts as settled. Returns whether anything was recorded."""
        recorded = self.see(last_frame, self._view.now + _POLL_SECONDS)
        return self._close_game() or recorded

    def _close_game(self) -> bool:
        if not self.recorder:
            return False
        self.recorder.follower.tracker.close()
        return self._record()

    def _ended(self, seconds_ago: float) -> bool:
        if not self.recorder or not self.recorder.game.state.finished:
            return False
        return self.recorder.game.state.cut_short or self._view.now - self._recorded_at > seconds_ago

    def _no_longer_watched(self) -> bool:
        return self._ended(WATCH_AFTER_GUESSED_END_SECONDS if self._guessed else WATCH_AFTER_END_SECONDS)

    def _record(self) -> bool:
        self._poll()
        if not self.recorder or not self.recorder.record():
            return False
        self._recorded_at = self._view.now
        return True

    def _undo(self) -> None:
        self._poll()
        if self.recorder and self._on_the_table and not self._ended(UNDO_AFTER_END_SECONDS):
            self.recorder.undo()

    def _poll(self) -> bool:
        """Looks at the store. Returns whether the players have done anything to the game."""
        self._polled_at = self._view.now
        plan = self._profile.plan() if self._owners_camera else None
        if plan != self._view.plan:
            self._view.plan = plan
            self._start_afresh()
        game, recorder = self._games.watched(self._demo), self.recorder
        if game and recorder and (game.id, game.opening) == (recorder.game.id, recorder.game.opening):
            return recorder.heed(game)
        if game or recorder:
            self._follow(game)
            self._changes = Changes()
        return False

    def _start_afresh(self) -> None:
        self._changes = Changes()
        if self.recorder:
            self._follow(self.recorder.game, self._guessed, self.recorder)

    def _follow(self, game: Game | None, guessed: bool = False, earlier: Recorder | None = None) -> None:
        if self.recorder:
            self.recorder.withdraw_questions()
        self.recorder, self._guessed, self._recorded_at = None, guessed, -math.inf
        self._on_the_table = self._cleared = False
        self._view.reader = self._reader.for_one_game()
        if game:
            follower = parts_in("device")[game.setup.game].follower(game.state, guessed)
            self.recorder = Recorder(self._keeper, self._album, game, follower, earlier)

    def _search_is_due(self) -> bool:
        """The whole table is searched after it has changed, unless a game is going well on it."""
        view, recorder = self._view, self.recorder
        in_hand = recorder and not recorder.follower.lost and recorder.game.state.has_moves
        if in_hand and not self._no_longer_watched():
            self._unsearched_since = None
            return False
        if self._changes.settled(view.stillness, view.now) and self._unsearched_since is None:
            self._unsearched_since = view.now
        if self._unsearched_since is None:
            return False
        waited = view.now - self._unsearched_since
        if (self._on_the_table or self._waited_for_a_hand) and waited < _HAND_SECONDS:
            return False
        return view.stillness.is_still(WHOLE, view.now) or waited > _RESTLESS_SECONDS

    def _search(self) -> bool:
        """Finds the game again, or starts the one that has been laid out. Returns whether the tracker has news."""
        self._unsearched_since = None
        self._poll()
        things, recorder = self._view.search(), self.recorder
        found = ((name, part.laid_out(things, self._given)) for name, part in parts_in("device").items())
        name, laid_out = next(((name, laid_out) for name, laid_out in found if laid_out), ("", None))
        if recorder and self._view.bare and self._on_the_table:
            self._on_the_table, self._cleared = False, True
            recorder.follower.tracker.close()
            return not self._no_longer_watched()
        if recorder and not (laid_out and self._replaces(recorder.game, name, laid_out)):
            if recorder.follower.find(self._view, things):
                self._on_the_table, self._cleared = True, False
                return not self._no_longer_watched()
            # Until the table has been bare, what is left of a game being tidied away is not another one.
            if self._on_the_table and not (laid_out and laid_out.fresh):
                return False
        return laid_out is not None and self._may_start(name, things) and self._start(name, laid_out, things)

    def _replaces(self, game: Game, name: str, laid_out: LaidOut) -> bool:
        """Whether the table was cleared and laid again, or the camera started the game before every seat was ready."""
        if game.state.has_moves:
            return self._cleared and laid_out.fresh
        seats, seated = len(laid_out.setup["names"]), len(game.setup.names)
        untouched = game.setup.automatic and all(event.camera for event in game.events)
        fewer = seats < seated and laid_out.fresh and not self._view.hidden
        return untouched and name == game.setup.game and (seats > seated or fewer)

    def _may_start(self, name: str, things: Sequence[Sighting]) -> bool:
        if self._view.hidden and not self._waited_for_a_hand:  # it may be hiding another seat, so look once more
            self._waited_for_a_hand, self._unsearched_since = True, self._view.now
            return False
        self._waited_for_a_hand = False
        return not self._owners_camera or (self._profile.starts_games() and not self._kept_on_a_phone(name, things))

    def _start(self, name: str, laid_out: LaidOut, things: Sequence[Sighting]) -> bool:
        settings = self._profile.settings(questions.GAMES[name].settings_type)
        setup = part_for(name).parse_setup(
            {**laid_out.setup, "watched": True, "automatic": True, "demo": self._demo}, settings
        )
        if self.recorder:
            self._close_game()
            if self._demo:
                self._games.delete(self.recorder.game.id)
            else:
                self._games.discard_if_unplayed(self.recorder.game.id)
        self._follow(self._games.get(self._games.create(setup)), laid_out.guessed)
        assert self.recorder
        self._on_the_table = self.recorder.follower.find(self._view, things)
        self._recorded_at = self._view.now
        return True

    def _kept_on_a_phone(self, name: str, things: Sequence[Sighting]) -> bool:
        """Whether the table shows a game that is under way, and that the players keep track of without the camera."""
        for newest in self._games.summaries(1):
            if newest.game == name and not (newest.watched or newest.finished or newest.on_screen or newest.damaged):
                tonight = abs(datetime.now(UTC) - datetime.fromisoformat(newest.started)) < _AN_EVENING
                follower = parts_in("device")[name].follower(self._games.get(newest.id).state, False)
                return tonight and follower.find(self._view, things)
        return False
