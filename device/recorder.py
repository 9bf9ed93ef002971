"""Keeps one stored game in step with what its follower sees, and with what the players do on their phones."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from device.following import Follower
from scoring.errors import BadInput, IllegalMove
from table.album import Album, Snapshot
from table.errors import NoSuchGame, Stale
from table.keeper import Keeper
from table.log import Game
from table.model import Action, State
from table.seen import Question, yes
from table.tracking import Act, Doubt

_log = logging.getLogger(__name__)


class Recorder:
    """`doubts` are the open ones, and `asked` counts the questions that were put to the players.

    It takes over the unanswered questions of an `earlier` recorder of the same game.
    """

    def __init__(
        self, keeper: Keeper, album: Album, game: Game, follower: Follower, earlier: "Recorder | None" = None
    ) -> None:
        self._keeper, self._games, self._album = keeper, keeper.games, album
        self.game, self.follower, self._tracker = game, follower, follower.tracker
        self.doubts: Sequence[Doubt] = ()
        self.asked = 0
        self._written: list[tuple[Act, int]] = []  # the script so far, with the index of each act's first event
        self._questions: dict[tuple[str, int | None], Question] = {}
        # Doubts whose evidence was lost when the tracker restarted. Only a person can settle them.
        self._old_doubts = [doubt for doubt in earlier.doubts if _is_due(doubt)] if earlier else []
        self._marked_before: bool = earlier._marked_before if earlier else game.doubtful

    @property
    def guesses(self) -> int:
        """The questions asked, and the open doubts about the score that have not been asked yet."""
        return self.asked + sum(doubt.matters and not doubt.lasted for doubt in self.doubts)

    def heed(self, game: Game) -> bool:
        """Takes in what the players have done, which outranks the camera. Returns whether they did anything."""
        before, self.game = self.game, game
        still_open = self._keeper.questions(game.id) if self._questions else []
        answered = [key for key, question in self._questions.items() if question not in still_open]
        for key in answered:
            del self._questions[key]
        if game.version == before.version and not answered:
            return False
        added = len(game.events) - len(before.events)
        only_set_up = game.events[: len(before.events)] == before.events and game.camera_events >= added
        if before.doubtful and not game.doubtful and not added:  # a player has checked all of it
            self._marked_before = False
            self._restart(self.doubts)
        elif answered or not only_set_up:
            self._restart([doubt for doubt in self.doubts if _about(doubt) in answered])
        return True

    def _restart(self, answered: Sequence[Doubt]) -> None:
        self._tracker.restart(self.game.state, answered)
        self._written, self._marked_before = [], self._marked_before and not answered
        self._old_doubts = [doubt for doubt in self.doubts if _is_due(doubt) and doubt not in answered]
        self.doubts = self._old_doubts

    def record(self) -> bool:
        """Makes the record the likeliest history, and marks and asks about its doubts. Returns whether it changed."""
        before = self.game
        try:
            self._write()
        except NoSuchGame:
            return False
        except (Stale, IllegalMove, BadInput) as error:
            if self._games.get(before.id).version == self.game.version:  # else a phone got there first
                _log.warning("The game does not take what the camera saw: %r", error)
                self._restart([])
                self._marked_before = True
            return self.game.state != before.state
        old = [_brought_up_to_date(doubt, self.game.state) for doubt in self._old_doubts]
        self.doubts = list({_about(doubt): doubt for doubt in [*self._tracker.doubts(self.game.state), *old]}.values())
        doubtful = self._marked_before or any(doubt.matters for doubt in self.doubts)
        if doubtful != self.game.doubtful:
            marked = self._games.mark(before.id, doubtful)
            if marked.version == self.game.version + 1:  # else a phone has acted too, which `heed` must see
                self.game = marked
        self._ask()
        return self.game.state != before.state

    def _write(self) -> None:
        """Keeps the acts that the script still begins with, and replaces the rest."""
        script, same = self._tracker.script(self.game.state), 0
        while same < min(len(script), len(self._written)) and script[same] == self._written[same][0]:
            same += 1
        replacing = len(self.game.events) - self._written[same][1] if self._written[same:] else 0
        for act in script[same:] or ([()] if replacing else []):
            first_event = len(self.game.events) - replacing
            self._act(act, replacing)
            self._written[same:] = [(act, first_event)] if act else []
            same, replacing = same + 1, 0
        if remarks := self._tracker.remarks(self.game.state):
            self._act(remarks)

    def _act(self, actions: Sequence[Action], replacing: int = 0) -> None:
        game = self.game
        self.game = self._games.act(game.id, *actions, camera=True, replacing=replacing, version=game.version)

    def _ask(self) -> None:
        """A doubt is put to the players only if it would change a score, and the next move has not settled it."""
        due = {_about(doubt): doubt for doubt in self.doubts if _is_due(doubt)}
        for key in self._questions.keys() - due.keys():
            self._keeper.dismiss(self.game.id, self._questions.pop(key).id)
        for key, doubt in due.items():
            self.asked += key not in self._questions
            old, seen = self._questions.get(key), self.follower.latest(*key)
            if old and old.rows == doubt.rows:
                continue
            teaches = not self.game.setup.demo
            photo = self._album.add(seen.picture, Snapshot.of(seen.reading, teaches=teaches)) if seen else ""
            question = Question(*key, doubt.text, doubt.rows, frozenset(doubt.places), (yes(),), photo)
            self._keeper.ask(self.game.id, question)
            self._questions[key] = question

    def withdraw_questions(self) -> None:
        """Takes this recorder's questions off the phones."""
        while self._questions:
            self._keeper.dismiss(self.game.id, self._questions.popitem()[1].id)

    def undo(self) -> None:
        """Takes back the last act, as a player would."""
        with suppress(IllegalMove, NoSuchGame):
            self.heed(self._games.undo(self.game.id))


def _is_due(doubt: Doubt) -> bool:
    return doubt.matters and doubt.lasted


def _brought_up_to_date(doubt: Doubt, state: State) -> Doubt:
    """Its marks are kept only while the rows keep their size, as they count from the first row and column."""
    rows = state.rows(doubt.subject, doubt.seat)
    same_size = [len(row.split()) for row in rows] == [len(row.split()) for row in doubt.rows]
    return replace(doubt, rows=rows, places=doubt.places if same_size else ())


def _about(doubt: Doubt) -> tuple[str, int | None]:
    return doubt.subject, doubt.seat
