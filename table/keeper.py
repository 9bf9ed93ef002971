"""The one way from what was seen to the record: for the pages, the camera, recordings and benchmarks."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from scoring.errors import BadInput
from table.errors import Stale
from table.games import Games
from table.log import Entry, Game
from table.model import Rows
from table.seen import Finding, Question, Seen

_GAMES_WITH_QUESTIONS = 16


@dataclass(frozen=True)
class Outcome:
    """The game after something was seen, whether that changed it, and the questions that it raised."""

    game: Game
    recorded: bool
    questions: tuple[Question, ...]


class Keeper:
    """Records what is beyond doubt, and keeps the open questions: one for each thing on the table.

    Safe to share between threads. `key` and `now` are as in `Games`.
    """

    def __init__(self, games: Games) -> None:
        self.games = games
        self._lock = threading.Lock()
        # By game, then by subject and seat: a question, and what the record held of that thing when it was asked.
        self._open: dict[int, dict[tuple[str, int | None], tuple[Question, Rows]]] = {}

    def see(
        self,
        game_id: int,
        seen: Sequence[Seen],
        photo: str = "",
        key: str | None = None,
        now: datetime | None = None,
        camera: bool = False,
    ) -> Outcome:
        """Takes everything that one photo shows. Raises BadInput if none of it belongs to this game."""
        numbered = [replace(thing, index=index) for index, thing in enumerate(seen)]
        return self._record(game_id, numbered, photo, key, now, camera=camera)

    def confirm(
        self,
        game_id: int,
        seen: Seen,
        correcting: bool = False,
        force: bool = False,
        key: str | None = None,
        now: datetime | None = None,
    ) -> Outcome:
        """Takes rows that a person checked or tapped in. With `correcting`, they say that the record is wrong.

        Rows that break the rules, or can be read two ways, raise a question. `force` takes its first answer.
        """
        return self._record(game_id, [replace(seen, reading=None)], "", key, now, correcting, force)

    def questions(self, game_id: int) -> list[Question]:
        """Those still open. A question closes once the record of its own thing changes."""
        state = self.games.get(game_id).state
        with self._lock:
            asked = list(self._open.get(game_id, {}).values())
        return [question for question, held in asked if state.rows(question.subject, question.seat) == held]

    def ask(self, game_id: int, question: Question) -> None:
        """Opens a question, in place of any other about the same thing."""
        held = self.games.get(game_id).state.rows(question.subject, question.seat)
        with self._lock:
            asked = self._open.pop(game_id, {})
            self._open[game_id] = asked | {(question.subject, question.seat): (question, held)}
            if len(self._open) > _GAMES_WITH_QUESTIONS:
                del self._open[next(iter(self._open))]

    def answer(
        self, game_id: int, question_id: str, choice: int, key: str | None = None, now: datetime | None = None
    ) -> Game:
        """Records one of a question's answers. Raises Stale if the question has closed."""
        answers = next((question.answers for question in self.questions(game_id) if question.id == question_id), ())

        def entries(game: Game) -> list[Entry]:
            if choice not in range(len(answers)):
                raise Stale()
            return game.entries_for(answers[choice].actions)

        game = self.games.change(game_id, entries, key, now=now)
        self.dismiss(game_id, question_id)
        return game

    def dismiss(self, game_id: int, question_id: str) -> None:
        """Closes a question, and leaves the record as it is."""
        with self._lock:
            if asked := self._open.get(game_id):
                self._open[game_id] = {thing: pair for thing, pair in asked.items() if pair[0].id != question_id}

    def _record(
        self,
        game_id: int,
        seen: Sequence[Seen],
        photo: str,
        key: str | None,
        now: datetime | None,
        correcting: bool = False,
        force: bool = False,
        camera: bool = False,
    ) -> Outcome:
        finding: Finding | None = None
        added: list[Entry] = []

        def entries(game: Game) -> list[Entry]:
            nonlocal finding, added
            own = [thing for thing in seen if thing.subject in game.part.subjects]
            if not own:
                raise BadInput("This photo shows nothing of {game}.", game=game.part.title)
            if any(thing.seat not in (None, *game.state.seats) for thing in own):
                raise BadInput("This game has {count} players.", count=len(game.state.seats))
            finding = game.part.interpret(game.state, own, correcting)
            if force and finding.questions and finding.questions[0].answers:
                finding = Finding(finding.actions + finding.questions[0].answers[0].actions)
            added = game.entries_for(finding.actions, camera)
            return added

        game = self.games.change(game_id, entries, key, now=now)
        if finding is None:  # the same request again
            return Outcome(game, True, tuple(self.questions(game_id)))
        for old in self.questions(game_id):
            seats = [thing.seat for thing in seen if thing.subject == old.subject]
            if old.seat in seats or len(seats) >= len(game.state.seats):  # its thing has been seen afresh
                self.dismiss(game_id, old.id)
        questions = tuple(replace(question, photo=photo) for question in finding.questions)
        for question in questions:
            self.ask(game_id, question)
        return Outcome(game, bool(added), questions)
