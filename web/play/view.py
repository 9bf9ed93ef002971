"""A tracked game, as one phone sees it."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from flask import render_template, url_for

from scoring.errors import Phrase
from scoring.fields import Place
from table import history
from table.log import Game
from table.seen import Question
from table.tracking import Doubt
from web import forms, memory
from web.play.protocol import PlayPages, pages_for
from web.services import services

_LARGEST_MOMENT = 999


@dataclass(frozen=True)
class Holder:
    """Whose a phone is in one game. Once `asked`, no `seat` means everyone's. `turn` is in quarter turns of the view."""

    asked: bool = False
    seat: int | None = None
    turn: int = 0


@dataclass(frozen=True)
class CameraView:
    """The game that the camera is following, if it is; what it doubts; and any problem, which may blind it."""

    game: int | None = None
    doubts: Sequence[Doubt] = ()
    problem: Phrase | None = None
    can_see: bool = False


def camera_view() -> CameraView:
    """Empty where there is no camera."""
    station = services().station
    if not station or not station.has_camera:
        return CameraView()
    status = station.watcher.status
    can_see = station.frame is not None and station.alive and not status.trouble
    return CameraView(status.game, status.doubts, station.problem, can_see)


class View:
    """Made afresh for each request. Raises NoSuchGame or DamagedGame."""

    def __init__(self, game_id: int) -> None:
        self.game: Game = services().games.get(game_id)
        self.state: Any = self.game.state
        self.pages: PlayPages = pages_for(self.game.setup.game)
        self.camera = camera_view()

    @cached_property
    def holder(self) -> Holder:
        holder = memory.recall(f"seat {self.game.id}", Holder)
        # A restored backup can put another game under the same id.
        return holder if holder.seat in (None, *self.state.seats) else Holder()

    def remember(self, **changes: Any) -> None:
        """Changes what this phone keeps as its `holder`."""
        memory.keep(f"seat {self.game.id}", replace(self.holder, **changes))

    @property
    def is_shared(self) -> bool:
        """Whether the game has several players."""
        return len(self.state.seats) > 1

    @property
    def linked_seat(self) -> int | None:
        """The seat that the address names."""
        return forms.number("seat", 0, len(self.state.seats) - 1)

    @property
    def seat(self) -> int | None:
        """The seat that the address names, else this phone's own."""
        seats = self.linked_seat, self.holder.seat, None if self.is_shared else 0
        return next((seat for seat in seats if seat is not None), None)

    @property
    def moment(self) -> int:
        return self.pages.moment(self.state)

    @property
    def is_current(self) -> bool:
        """Whether the half-made choice in the address belongs to this round or turn."""
        return forms.number("moment", 0, _LARGEST_MOMENT) == self.moment

    @property
    def followed(self) -> bool:
        """Whether the camera is following this game, so that nobody need tap."""
        return self.camera.game == self.game.id and self.camera.can_see

    @property
    def doubts(self) -> Sequence[Doubt]:
        return self.camera.doubts if self.camera.game == self.game.id else ()

    def doubted_places(self, subject: str, seat: int | None, whole: Collection[Place]) -> list[Place]:
        """Where the camera has only guessed. A doubt that names no place is about the `whole`."""
        own = (doubt for doubt in self.doubts if doubt.subject == subject and seat in (None, doubt.seat))
        return [place for doubt in own for place in doubt.places or whole]

    @cached_property
    def questions(self) -> list[Question]:
        """Those about this phone's own board come first."""
        return sorted(services().keeper.questions(self.game.id), key=lambda question: question.seat != self.holder.seat)

    @property
    def stamp(self) -> str:
        """Changes whenever a page of this game would."""
        questions = [question.id for question in services().keeper.questions(self.game.id)]
        return f"{self.game.version}-{hashlib.sha256(repr((questions, self.camera)).encode()).hexdigest()[:8]}"

    @property
    def bg_stats_url(self) -> str:
        """Hands the game to the BG Stats app."""
        game = self.game
        return history.bg_stats_link(history.Summary(game.id, game.started, game.ended, **history.summary_json(game)))

    def url(self, endpoint: str = "game.show", **arguments: Any) -> str:
        """The address of one of this game's pages."""
        return url_for(endpoint, game_id=self.game.id, **arguments)

    def render(self, template: str, **values: Any) -> str:
        """A template that extends `play/page.html`."""
        return render_template(template, view=self, game=self.game, state=self.state, setup=self.game.setup, **values)
