"""Past games, each player's record, and the games under way that the front page offers."""

import itertools

from flask import Blueprint, Response, render_template, url_for

from scoring.errors import BadInput, Phrase
from table import history
from table.history import Summary
from table.names import clean_name
from web import forms, pin
from web.play import charts
from web.play.protocol import pages_for
from web.play.view import camera_view
from web.services import services

GAMES_A_PAGE = 25
MOST_RECORDS = 40  # those with the most games
MOST_RIVALRIES = 10
CHARTED_GAMES = 30
_RECENT_GAMES = 5  # an unfinished game further back than this is left to History
_MOST_PAGES = 10**6
blueprint = Blueprint("history", __name__, url_prefix="/history")
blueprint.add_app_template_global(pages_for, "play_pages")


def _real_games() -> list[Summary]:
    return [summary for summary in services().games.summaries() if not summary.demo]


@blueprint.app_template_global()
def game_under_way() -> Summary | None:
    """The game that the camera is following, or else the latest unfinished one."""
    recent, followed = services().games.summaries(_RECENT_GAMES), camera_view().game
    unfinished = [game for game in recent if not (game.finished or game.damaged or game.demo or game.cut_short)]
    return next(iter([game for game in recent if game.id == followed] + unfinished), None)


@blueprint.get("/under-way")
def under_way() -> str:
    """For the front page to fetch again, as the camera may start a game at any time."""
    return render_template("play/under_way.html")


@blueprint.get("")
def games() -> str:
    every, page = _real_games(), forms.number("page", 0, _MOST_PAGES) or 0
    damaged = services().games.damaged()
    whole = [summary for summary in every if summary.id not in damaged]
    return render_template(
        "play/history.html",
        listed=whole[page * GAMES_A_PAGE : (page + 1) * GAMES_A_PAGE],
        page=page,
        has_older=len(whole) > (page + 1) * GAMES_A_PAGE,
        damaged=damaged,
        locked=pin.locked(),
    )


@blueprint.get("/players")
def players() -> str:
    """A table for each game, or for each of its variants where those do not compare."""
    every = _real_games()
    records = sorted(history.records(every), key=lambda record: -len(record.totals))[:MOST_RECORDS]
    records.sort(key=lambda record: (record.game, str(record.group), -record.wins, -record.average))
    tables = [(*key, list(own)) for key, own in itertools.groupby(records, lambda record: (record.game, record.group))]
    return render_template("play/players.html", tables=tables, rivalries=history.head_to_head(every)[:MOST_RIVALRIES])


@blueprint.get("/player")
def player() -> str:
    every, name = _real_games(), forms.last("name")
    records = [record for record in history.records(every) if record.name.casefold() == name.casefold()]
    charted = [(record, charts.chart([(record.name, record.totals[-CHARTED_GAMES:])])) for record in records]
    return render_template("play/player.html", name=name, records=charted, locked=pin.locked())


@blueprint.post("/player")
def rename() -> Response:
    """Joining two players' records cannot be undone, so that asks first."""
    pin.require()
    old, new = forms.last("old"), clean_name(forms.last("name"))
    if not new:
        raise BadInput("Give at least one name.")
    taken = {name.casefold() for name in history.known_names(_real_games())} - {old.casefold()}
    if new.casefold() in taken and not forms.last("join"):
        question = Phrase("{name} has played too. Count the games of both as one player's?", name=new)
        forms.tell(question, Phrase("Join them"), url_for(".rename", old=old, name=new, join=1), post=True)
        return forms.go(url_for(".player", name=old))
    count = services().games.rename_player(old, new)
    return forms.go(url_for(".player", name=new), Phrase("Games with the name corrected: {count}", count=count))
