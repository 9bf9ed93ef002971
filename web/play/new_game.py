"""Starting a tracked game."""

from random import SystemRandom

from flask import Blueprint, Response, abort, render_template, request, url_for

from scoring.games import NAMES
from table import history
from web import forms, saving
from web.play.camera import has_camera
from web.play.protocol import Start, pages_for
from web.services import services

USUAL_PLAYERS = 2
_RECENT_GAMES = 50  # searched for the last table's players
blueprint = Blueprint("new_game", __name__, url_prefix="/new/<game>")


@blueprint.url_value_preprocessor
def _needs_a_known_game(_: str | None, values: dict[str, str] | None) -> None:
    if not values or values["game"] not in NAMES:
        abort(404)


def _has_real_camera() -> bool:
    return has_camera() and not services().demo


@blueprint.get("")
def show(game: str) -> str:
    """Filled in with the last table's players, and the variant that was last played."""
    summaries, seats = services().games.summaries(_RECENT_GAMES), pages_for(game).seats
    names = history.last_players(summaries, game)
    return render_template(
        "play/new.html",
        game=game,
        seats=seats,
        counts={count: count for count in seats},
        names=names,
        count=len(names) or min(USUAL_PLAYERS, seats[-1]),
        known=saving.known_names(),
        variant=next((summary.variant for summary in summaries if summary.game == game and not summary.demo), None),
        has_camera=_has_real_camera(),
    )


@blueprint.post("")
def start(game: str) -> Response:
    pages, how = pages_for(game), Start(forms.choice("start", list(Start), Start.TABLE))
    names = request.form.getlist("name")[: forms.number("players", pages.seats[0], pages.seats[-1])]
    watched = bool(forms.last("watched")) and how != Start.SCREEN and _has_real_camera()
    setup = pages.new_setup({"names": names, "watched": watched}, how)
    if how == Start.SCREEN:
        setup = setup.dealt(SystemRandom())
    game_id = services().games.create(setup, key=forms.key(), now=forms.phone_time())
    return forms.go(url_for("game.show", game_id=game_id))
