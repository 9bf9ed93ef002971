"""A game, as one phone sees it."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from flask import Response, render_template, url_for

from scoring.errors import Phrase
from scoring.fields import Place
from table.errors import Stale
from table.record import rescoring
from table.record.log import Entry, Game
from table.record.state import Result
from table.tracker.evidence import Evidence
from web import forms, memory
from web.services import services

_HIGHEST_ID = 10**6


@dataclass(frozen=True)
class Holder:
    """Whose a phone is in one game."""

    seat: int | None = None  # by its id
    guesses: int | None = None  # how often that seat's board had been a guess, when the player knew it by sight
    turn: int = 0  # of the view, in quarter turns


@dataclass(frozen=True)
class CameraStatus:
    """The game that the camera is following, if it is; and any problem, which may blind it."""

    game: int | None = None
    problem: Phrase | None = None
    can_see: bool = False


def camera_status() -> CameraStatus:
    """Empty where there is no camera."""
    station = services().station
    if not station or not station.has_camera:
        return CameraStatus()
    status = station.watcher.status
    return CameraStatus(
        status.game, station.problem, station.frame is not None and station.alive and not status.trouble
    )


class View:
    """Made afresh for each request. Addresses name a seat by its id. Raises NoSuchGame or DamagedGame."""

    def __init__(self, game_id: int) -> None:
        games = services().games
        self._see(rescoring.completed(games, games.get(game_id), services().profile))
        self.camera = camera_status()

    def _see(self, game: Game) -> None:
        self.game = game
        self.state: Any = game.state
        self.result: Result = self.state.result

    @cached_property
    def holder(self) -> Holder:
        return memory.recall(f"seat {self.game.id}", Holder)

    def remember(self, **changes: Any) -> None:
        """Changes what this phone keeps as its `holder`."""
        self.holder = replace(self.holder, **changes)
        memory.keep(f"seat {self.game.id}", self.holder)

    def sit(self, seat: int | None) -> None:
        """Makes a seat this phone's own, or none."""
        if seat is None:
            self.remember(seat=None)
        else:
            self.remember(seat=self.state.ids[seat], guesses=self.state.guesses_about(seat))

    @property
    def is_shared(self) -> bool:
        """Whether the game has several players."""
        return len(self.state.seats) > 1

    @property
    def own_seat(self) -> int | None:
        """This phone's, unless its board has since been told from the others only by a guess."""
        if self.holder.seat not in self.state.ids:
            return None
        seat = int(self.state.ids.index(self.holder.seat))
        return seat if self.holder.guesses in (None, self.state.guesses_about(seat)) else None

    @property
    def linked_seat(self) -> int | None:
        """The seat that the address names, if it is still in the game."""
        linked = forms.number("seat", 0, _HIGHEST_ID)
        return self.state.ids.index(linked) if linked in self.state.ids else None

    @property
    def seat(self) -> int | None:
        """The seat that the address names, else this phone's own."""
        if not self.is_shared:
            return 0
        return self.own_seat if self.linked_seat is None else self.linked_seat

    @property
    def meant_seat(self) -> int:
        """The seat that a form or a page about one board is for. Raises Stale if it has left the game."""
        if forms.last("seat") and self.linked_seat is None:
            raise Stale()
        return self.seat or 0

    def moment(self, seat: int) -> str:
        """Goes with a half-made choice, which lapses when the seat's situation changes."""
        return f"{zlib.crc32(repr(self.state.situation(seat)).encode()):x}"

    def is_current(self, seat: int) -> bool:
        """Whether the choice in the address still holds."""
        return forms.last("moment") == self.moment(seat)

    @property
    def followed(self) -> bool:
        """Whether the camera is following this game, so that nobody need tap."""
        return self.camera.game == self.game.id and self.camera.can_see

    @property
    def stamp(self) -> str:
        """Changes whenever a page of this game would."""
        return f"{self.game.version}-{zlib.crc32(repr(self.camera).encode()):x}"

    def url(self, endpoint: str = "game.show", seat: int | None = None, **arguments: Any) -> str:
        """The address of one of this game's pages."""
        return url_for(endpoint, game_id=self.game.id, seat=None if seat is None else self.state.ids[seat], **arguments)

    def editor_url(self, seat: int, at: Place) -> str:
        """Opens the editor at a place of a seat's, and leads back to the main page."""
        return self.url("editor.show", seat, at=forms.place_text(at), back=self.url(seat=self.linked_seat))

    def say(self, *evidence: Evidence, to: str | None = None) -> Response:
        """Records what a form said, and goes `to` a page: by default the form's `back`, or else the game's own."""
        return self.say_if_current(None, lambda: evidence, to)

    def say_if_current(
        self, seat: int | None, words: Callable[[], Sequence[Evidence]], to: str | None = None
    ) -> Response:
        """As `say`, for words about a seat's situation. Raises Stale if that has changed, unless by this very form."""

        def entries(game: Game) -> list[Entry]:
            self._see(game)
            if seat is not None and not (seat in self.state.seats and self.is_current(seat)):
                raise Stale()
            return game.entries_for(words())

        self._see(services().games.change(self.game.id, entries, forms.key(), forms.phone_time()))
        services().album.hold(self.game.id, self.state.needed_photos)
        return forms.go(to or forms.local_url("back", self.url()))

    def render(self, template: str, **values: Any) -> str:
        """A template that extends `play/page.html`."""
        about = {"game": self.game, "state": self.state, "setup": self.game.setup, "result": self.result}
        return render_template(template, view=self, **about, **values)
