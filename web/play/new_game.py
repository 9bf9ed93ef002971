"""Starting a game that is kept in History from its first move."""

from contextlib import suppress
from random import SystemRandom

from flask import Blueprint, Response, abort, render_template, request, url_for

from scoring.games import NAMES
from table.errors import DamagedGame
from table.protocol import part_for
from table.record import rescoring
from table.record.state import State
from web import forms
from web.play import own_games
from web.play.camera import has_camera
from web.play.protocol import pages_for
from web.services import services

USUAL_PLAYERS = 2
_RECENT_GAMES = 50  # searched for the last one of its kind
blueprint = Blueprint("new_game", __name__, url_prefix="/new/<game>")


@blueprint.url_value_preprocessor
def _needs_a_known_game(_: str | None, values: dict[str, str] | None) -> None:
    if not values or values["game"] not in NAMES:
        abort(404)


def _has_real_camera() -> bool:
    return has_camera() and not services().demo


def _last_state(game: str, like: int | None) -> State | None:
    games = services().games
    for summary in games.summaries("id = ?", like) if like else games.summaries(most=_RECENT_GAMES):
        if summary.game == game:
            with suppress(DamagedGame):
                state: State = games.get(summary.id).state
                return state
    return None


@blueprint.get("")
def show(game: str) -> str:
    """Filled in `like` one game, or else like the last."""
    seats = pages_for(game).seats
    last = _last_state(game, forms.number("like", 1, 10**18))
    count = len(last.seats) if last else min(USUAL_PLAYERS, seats[-1])
    counts = {count: count for count in seats}
    return render_template("play/new.html", game=game, counts=counts, count=count, last=last, camera=_has_real_camera())


@blueprint.post("")
def start(game: str) -> Response:
    pages = pages_for(game)
    on_screen = bool(forms.last("on_screen"))
    names = request.form.getlist("name")[: forms.number("players", pages.seats[0], pages.seats[-1])]
    watched = bool(forms.last("watched")) and not on_screen and _has_real_camera()
    choices = {**pages.choices(), "names": names, "watched": watched}
    setup = part_for(game).parse_setup(choices, rescoring.owners_settings(services().profile, game))
    game_id = services().games.create(
        setup.dealt(SystemRandom()) if on_screen else setup, key=forms.key(), now=forms.phone_time()
    )
    own_games.note(game_id)
    return forms.go(url_for("game.show", game_id=game_id))
