"""The games that this phone has lately had to do with, and which of them a new photo belongs to."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from flask import Blueprint

from scoring.errors import Phrase
from table.errors import DamagedGame, NoSuchGame
from table.protocol import GamePart
from table.record import rescoring
from table.record.log import Game
from table.record.migration import phones
from table.record.store import AN_EVENING
from table.record.summary import Summary
from table.tracker.evidence import Evidence, Fitted, Picture, Said, Use
from web import forms, memory
from web.play.protocol import pages_for
from web.play.view import View
from web.services import services

_REMEMBERED = 6
_OTHERS_GAMES = 3  # the latest in History, which a photo from any phone may belong to
_SURELY_THE_SAME = 6  # pieces that a photo must share with such a game
blueprint = Blueprint("own_games", __name__)


@dataclass(frozen=True)
class _OwnGames:
    ids: tuple[int, ...] | None = None  # the latest first


def _ids() -> tuple[int, ...]:
    """An earlier release kept a phone's scores and hints outside any game."""
    ids = memory.recall("games", _OwnGames).ids
    if ids is None and memory.entry("latest"):
        ids = phones.games_from(memory.entry, services().games, services().profile)
        memory.keep("games", _OwnGames(ids))
    return ids or ()


def note(game_id: int) -> None:
    """Makes a game this phone's latest."""
    if (ids := _ids())[:1] != (game_id,):
        memory.keep("games", _OwnGames((game_id, *(other for other in ids if other != game_id))[:_REMEMBERED]))


@blueprint.app_template_global("own_games")
def summaries() -> list[Summary]:
    """The latest first."""
    ids = _ids()
    found = services().games.summaries(f"id IN ({', '.join('?' * len(ids))})", *ids)
    return sorted((summary for summary in found if not summary.damaged), key=lambda summary: ids.index(summary.id))


def start(part: GamePart, use: Use, *words: Evidence, picture: Picture | None = None, example: bool = False) -> View:
    """A game that is not in History, for a score or a hint."""
    choices = {**pages_for(part.name).choices(), "use": use, "demo": example, "practice": example}
    setup = part.parse_setup(choices, rescoring.owners_settings(services().profile, part.name))
    fitted = picture and part.fit(part.start(setup), picture, True)
    evidence = [*words, *(fitted.evidence if fitted else ())]
    view = View(services().games.create(setup, *evidence, key=forms.key(), now=forms.phone_time()))
    note(view.game.id)
    if fitted:
        _after_a_photo(view, 0, fitted)
    return view


def add_photo(view: View, picture: Picture, meant: bool) -> bool:
    """Returns whether the photo is of this game. While the camera follows a game, it is the camera that ends it."""
    if picture.use == Use.SCORE and view.game.setup.watched and not view.state.over:
        picture = replace(picture, use=Use.PLAY)
    asker = None if view.own_seat is None else view.state.ids[view.own_seat]
    fitted = services().games.see(view.game.id, replace(picture, asker=asker), meant, forms.key(), forms.phone_time())
    if fitted:
        note(view.game.id)
        _after_a_photo(View(view.game.id), len(view.state.seats), fitted)
    return bool(fitted)


def _after_a_photo(view: View, seats_before: int, fitted: Fitted) -> None:
    """Whoever asks for a hint with a photo of one board is taken to own it, unless they have another."""
    picture = fitted.evidence[-1]
    state = view.state
    assert isinstance(picture, Picture)
    services().album.hold(view.game.id, state.needed_photos)
    shown = [one.seat for one in picture.sightings if one.was_read and one.seat in state.ids]
    if picture.use == Use.HINT and len(shown) == 1 and view.own_seat is None:
        view.sit(state.ids.index(shown[0]))
    elif picture.use == Use.HINT and shown and view.own_seat is not None and state.ids[view.own_seat] not in shown:
        forms.warn(Phrase("Your board was not seen."))
    elif forms.last("add") and len(state.seats) == seats_before:
        forms.warn(Phrase("That board is here already, or the table is full."))


def _candidates(part: GamePart) -> Iterator[tuple[Game, int]]:
    """The games that may be on the table, each with how many pieces a photo must share with it."""
    games = services().games
    own = [summary for summary in summaries() if not summary.demo][:1]
    for summary in [*own, *games.summaries(most=_OTHERS_GAMES)]:
        with suppress(DamagedGame, NoSuchGame):
            if summary.game == part.name and not summary.on_screen and games.idle_for(summary.id) < AN_EVENING:
                yield games.get(summary.id), 0 if summary in own else _SURELY_THE_SAME


def place_photo(part: GamePart, picture: Picture, example: bool) -> View:
    """The game that a photo has been added to: the one that it shows, or else a new one."""
    if picture.use == Use.SCORE and not picture.of(pages_for(part.name).own_subject):
        picture = replace(picture, use=Use.HINT)  # a drop alone has no score
    if example:
        return start(part, picture.use, picture=picture, example=True)
    for game, least in _candidates(part):
        fitted = part.fit(game.state, picture, False)
        if fitted and fitted.agreed >= least and add_photo(View(game.id), picture, False):
            return View(game.id)
    return start(part, picture.use, picture=picture)


def by_hand(use: Use) -> list[Said]:
    """What a game begins with, when its pieces are to be tapped in."""
    empty = Said("board", None, 0)
    return [Said("scored"), empty] if use == Use.SCORE else [empty]
