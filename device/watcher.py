"""Turns frames into games: the watch loop, without its thread or its camera."""

import math
import queue
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from calibration.plan import WHOLE, Area
from calibration.profile import Profile
from device.eye import Eye, Spotted
from device.followed import FollowedGame
from device.following import Follower, LaidOut
from device.report import Report
from device.stillness import Changes, Stillness
from scoring.errors import IllegalMove, Phrase
from scoring.fields import Json
from scoring.games import parts_in
from table.album import Album
from table.errors import DamagedGame, NoSuchGame, Stale
from table.protocol import part_for
from table.record import rescoring
from table.record.log import Game
from table.record.store import AN_EVENING, Games
from table.tracker.evidence import Picture, Sighting
from table.worker import Worker
from vision.reader import Reader

WATCH_AFTER_END_SECONDS = 30  # for the last inspector, or a tile that is set right
WATCH_AFTER_GUESSED_END_SECONDS = 600  # where the round was a guess, and more rounds may follow
UNDO_AFTER_END_SECONDS = 120
_POLL_SECONDS = 2.0  # between looks at the store, while the table is still
_HAND_SECONDS = 1.0  # what hides a game for less is a hand, and no reason to search for it
_RESTLESS_SECONDS = 3.0  # after which the table is searched although some of it is still moving
_CAMERAS_WORDS = ("cleared", "photo")


@dataclass(frozen=True)
class Status:
    """What the pages may know: the id of the game being followed, and what is watched or wrong."""

    game: int | None = None
    areas: tuple[Area, ...] = ()
    asking: bool = False  # a question is on the phones
    trouble: Phrase | None = None


class Watcher:
    """Call `see` and `close` from one thread. `status`, `read_again`, `undo` and `report` are safe from any.

    `given` is set-up JSON that outranks the picture. The `demo` has games of its own, and ignores the owner's plan.
    So does a watcher of a recording, which is not `live`.
    """

    def __init__(
        self,
        games: Games,
        reader: Reader,
        profile: Profile,
        album: Album,
        worker: Worker,
        demo: bool = False,
        live: bool = True,
        given: Json | None = None,
    ) -> None:
        self._games = games
        self._reader = reader
        self._profile = profile
        self._album = album
        self._demo = demo
        self._live = live
        self._given = given or {}
        self.on_reading: Callable[[], None] = lambda: None
        self.status = Status()
        self._follower: Follower | None = None
        self._eye = Eye(reader, worker, lambda: self.on_reading())
        self._requests: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._report = Report()
        self._changes = Changes()
        self._polled_at = -math.inf
        self._unsearched_since: float | None = None
        self._on_the_table = False  # whether the game has been seen since the table was last bare
        self._cleared = False  # whether the table has been bare since the game was last seen
        self._waited_for_a_hand = False

    @property
    def game(self) -> Game | None:
        """The one that is being followed."""
        return self._follower.followed.game if self._follower else None

    @property
    def stillness(self) -> Stillness:
        return self._eye.stillness

    @property
    def _is_the_owners(self) -> bool:
        return self._live and not self._demo

    def read_again(self) -> None:
        """Reads the whole table afresh."""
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
        """Takes the next frame, at a time in seconds. Returns whether the game went on."""
        eye = self._eye
        if self._follower:  # a frame late, so that it does not hold up the move
            self._follower.teach(eye)
        if frame.shape != eye.frame.shape:  # as when a phone that is the camera is turned
            self._start_afresh()
        eye.see(frame, now)
        with suppress(NoSuchGame, Stale):  # a phone has deleted the game, which the next poll finds
            self._watch()
        if eye.read_at == now and self._live:
            self._report.add(frame)
        if not (follower := self._follower):
            self.status = Status()
            return False
        followed = follower.followed
        asking = any(doubt.is_due for doubt in followed.state.open_doubts)
        self.status = Status(followed.game.id, tuple(follower.areas), asking, eye.trouble)
        return followed.played_at == now

    def close(self, last_frame: np.ndarray) -> None:
        """Ends a recording, whose last picture counts as settled."""
        self.see(last_frame, self._eye.now + _POLL_SECONDS)
        if self._follower:
            self._follower.followed.clear()

    def _watch(self) -> None:
        while not self._requests.empty():
            self._requests.get()()
        # Soon after a change a picture is due, and it must be fitted to the game as it then is.
        just_changed = self._eye.now - self.stillness.last_change < _POLL_SECONDS
        if just_changed or self._eye.now - self._polled_at >= _POLL_SECONDS:
            self._poll()
        if self._follower and self._no_longer_watched():
            self._follower.followed.clear()
        elif self._follower and self._follower.look(self._eye):
            self._note_it_is_there()
        if self._search_is_due():
            self._search()

    def _note_it_is_there(self) -> None:
        self._on_the_table = True
        self._cleared = False

    def _ended(self, seconds_ago: float) -> bool:
        if not self._follower:
            return False
        followed = self._follower.followed
        long_ago = self._eye.now - followed.played_at > seconds_ago
        return bool(followed.state.finished and (long_ago or followed.state.cut_short))

    def _no_longer_watched(self) -> bool:
        guessed = self.game and self.game.state.end_is_a_guess
        return self._ended(WATCH_AFTER_GUESSED_END_SECONDS if guessed else WATCH_AFTER_END_SECONDS)

    def _undo(self) -> None:
        self._poll()
        if self.game and self._on_the_table and not self._ended(UNDO_AFTER_END_SECONDS):
            with suppress(IllegalMove):
                self._games.undo(self.game.id)
            self._poll()

    def _poll(self) -> None:
        """Looks at the store, for what the players have done on their phones."""
        self._polled_at = self._eye.now
        plan = self._profile.plan() if self._is_the_owners else None
        if plan != self._eye.plan:
            self._eye.plan = plan
            self._start_afresh()
        game = self._games.watched(self._demo)
        known = self._follower and self._follower.followed
        if game and known and (game.id, game.opening) == (known.game.id, known.game.opening):
            known.update(game)
        elif game or known:
            self._follow(FollowedGame(self._games, self._album, game) if game else None)
            self._changes = Changes()

    def _start_afresh(self) -> None:
        self._changes = Changes()
        self._follow(self._follower.followed if self._follower else None)

    def _follow(self, followed: FollowedGame | None) -> None:
        self._follower = parts_in("device")[followed.game.setup.game].follower(followed) if followed else None
        self._on_the_table = False
        self._cleared = False
        self._eye.reader = self._reader.for_one_game()

    def _search_is_due(self) -> bool:
        """The whole table is searched after it has changed, unless a game is going well on it."""
        eye = self._eye
        follower = self._follower
        if follower and not follower.lost and follower.followed.state.has_moves and not self._no_longer_watched():
            self._unsearched_since = None
            return False
        if self._changes.settled(eye.stillness, eye.now) and self._unsearched_since is None:
            self._unsearched_since = eye.now
        if self._unsearched_since is None:
            return False
        waited = eye.now - self._unsearched_since
        if (self._on_the_table or self._waited_for_a_hand) and waited < _HAND_SECONDS:
            return False
        return eye.stillness.is_still(WHOLE, eye.now) or waited > _RESTLESS_SECONDS

    def _search(self) -> None:
        """Finds the game again, or starts the one that has been laid out."""
        self._unsearched_since = None
        self._poll()
        things = self._eye.search()
        follower = self._follower
        found = ((name, part.laid_out(things)) for name, part in parts_in("device").items())
        name, laid_out = next(((name, laid_out) for name, laid_out in found if laid_out), ("", None))
        if follower and self._eye.bare and self._on_the_table:
            self._on_the_table = False
            self._cleared = True
            follower.followed.clear()
            return
        if follower and not (laid_out and self._replaces(follower.followed.game, name, laid_out)):
            if self._no_longer_watched():
                is_there = bool(follower.followed.fit(_picture_of(things)))
            else:
                is_there = follower.find(self._eye, things)
            if is_there:
                self._note_it_is_there()
            # Until the table has been bare, what is left of a game being tidied away is not another one.
            if is_there or (self._on_the_table and not (laid_out and laid_out.fresh)):
                return
        if laid_out and self._may_start(name, things):
            self._start(name, things)

    def _replaces(self, game: Game, name: str, laid_out: LaidOut) -> bool:
        """Whether the table was cleared and laid again, or the camera started the game before the seats were final."""
        if game.state.has_moves:
            return self._cleared and laid_out.fresh
        pictures_alone = all(isinstance(one, Picture) or one.field in _CAMERAS_WORDS for one in game.evidence)
        more = laid_out.seats > len(game.state.seats)
        fewer = laid_out.seats < len(game.state.seats) and laid_out.fresh and not self._eye.hidden
        return game.setup.automatic and pictures_alone and name == game.setup.game and (more or fewer)

    def _may_start(self, name: str, things: Sequence[Spotted]) -> bool:
        if self._eye.hidden and not self._waited_for_a_hand:  # it may be hiding another seat, so look once more
            self._waited_for_a_hand = True
            self._unsearched_since = self._eye.now
            return False
        self._waited_for_a_hand = False
        return not self._is_the_owners or (self._profile.starts_games() and not self._kept_on_a_phone(name, things))

    def _start(self, name: str, things: Sequence[Spotted]) -> None:
        marks = {"watched": True, "automatic": True, "demo": self._demo, "practice": self._demo}
        setup = part_for(name).parse_setup(marks | dict(self._given), rescoring.owners_settings(self._profile, name))
        if self._follower:
            self._leave(self._follower.followed)
        followed = FollowedGame(self._games, self._album, self._games.get(self._games.create(setup)))
        followed.played_at = self._eye.now
        self._follow(followed)
        assert self._follower
        self._on_the_table = self._follower.find(self._eye, things)

    def _leave(self, followed: FollowedGame) -> None:
        """A game that has neither a move nor a final score is not kept, and nor is one of the demo's."""
        followed.clear()
        state = followed.state
        if self._demo or not (state.has_moves or (state.finished and not state.cut_short)):
            self._games.remove(followed.game.id)
            self._album.hold(followed.game.id, ())

    def _kept_on_a_phone(self, name: str, things: Sequence[Spotted]) -> bool:
        """Whether the table shows a game that is under way, and that the players keep track of without the camera."""
        for newest in self._games.summaries(most=1):
            if newest.game == name and not (newest.watched or newest.finished or newest.on_screen or newest.damaged):
                game = self._games.get(newest.id)
                fitted = game.part.fit(game.state, _picture_of(things), False)
                return bool(fitted and (fitted.agreed or self._games.idle_for(game.id) < AN_EVENING))
        return False


def _picture_of(things: Sequence[Spotted]) -> Picture:
    return Picture(tuple(Sighting.of(thing.reading) for thing in things if thing.reading.subject != "shake"))
