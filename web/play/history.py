"""Past games, each player's record, deleted games, and the game under way that the front page offers."""

import itertools
from contextlib import suppress
from statistics import fmean
from typing import Any

from flask import Blueprint, Response, render_template, request, url_for

from scoring.errors import BadInput, Phrase, StorageError
from table.names import clean_name, same_name_key
from table.record import players, rescoring
from table.record.players import Record
from table.record.summary import Summary
from web import forms, pin
from web.play import charts
from web.play.protocol import pages_for
from web.play.view import camera_status
from web.services import services

GAMES_A_PAGE = 25
FIRST_RECORDS = 40  # those with the most games; a link shows the others
_RECENT_GAMES = 5  # an unfinished game further back than this is left to History
_MOST_PAGES = 10**6
blueprint = Blueprint("history", __name__, url_prefix="/history")
blueprint.add_app_template_global(pages_for, "play_pages")


@blueprint.before_app_request
def _complete_waiting_games() -> None:
    """Before any total is listed, the games that waited for something that has since been entered get theirs."""
    if request.blueprint == "history" or request.path.startswith(("/api/games", "/api/history")):
        with suppress(StorageError):  # on a full disk they go on waiting, and the rest can still be read
            rescoring.score_all_again(services().games, services().profile, "waits")


@blueprint.app_template_global()
def game_under_way() -> Summary | None:
    """The game that the camera is following, or else the latest unfinished one."""
    games = services().games
    followed = games.summaries("id = ?", camera_status().game)
    unfinished = [game for game in games.summaries(most=_RECENT_GAMES) if not game.finished]
    return next((game for game in followed + unfinished if not game.damaged), None)


@blueprint.get("/under-way")
def under_way() -> str:
    """For the front page to fetch again, as the camera may start a game at any time."""
    return render_template("play/under_way.html")


def _page() -> dict[str, Any]:
    """One game more than a page is fetched, to know whether there are older ones."""
    return {"most": GAMES_A_PAGE + 1, "skip": GAMES_A_PAGE * (forms.number("page", 0, _MOST_PAGES) or 0)}


@blueprint.get("")
def games() -> str:
    store = services().games
    listed = store.summaries(**_page())  # which may meet damage
    return render_template(
        "play/history.html",
        listed=listed,
        size=GAMES_A_PAGE,
        damaged=store.damaged(),
        practised=len(rescoring.ready(store, services().profile, "practised")),
        has_deleted=bool(store.in_the_bin(1)),
    )


@blueprint.post("/score-again")
def score_again() -> Response:
    """Each game can take it back by its own Undo."""
    rescoring.score_all_again(services().games, services().profile, "practised")
    return forms.go(url_for(".games"))


@blueprint.get("/deleted")
def deleted() -> str:
    return render_template("play/deleted.html", listed=services().games.in_the_bin(**_page()), size=GAMES_A_PAGE)


@blueprint.post("/deleted")
def empty_the_bin() -> Response:
    pin.require_owner()
    services().games.remove(*(summary.id for summary in services().games.in_the_bin()))
    return forms.go(url_for(".games"))


@blueprint.get("/players")
def all_players() -> str:
    """A table for each game, or for each of its variants where those do not compare."""
    records = sorted(players.records(services().games), key=lambda record: -record.games)
    shown = records if forms.last("all") else records[:FIRST_RECORDS]
    shown.sort(key=lambda record: (record.game, str(record.variant), -record.wins, -record.average))
    groups = itertools.groupby(shown, lambda record: (record.game, record.variant))
    tables = [(game, variant, list(own)) for (game, variant), own in groups]
    return render_template("play/players.html", tables=tables, has_more=len(shown) < len(records))


def _of_late(record: Record, listed: list[Summary]) -> dict[str, object]:
    """A chart of a record's totals, and its average points by part, over the games that are listed."""
    seats = [
        (summary, seat)
        for summary in reversed(listed)
        for seat, name in enumerate(summary.names)
        if summary.counts and (summary.game, same_name_key(name)) == (record.game, record.key)
        if record.variant in (None, summary.variant)
    ]
    parts = [summary.parts[seat] for summary, seat in seats if summary.parts[seat]]
    return {
        "chart": charts.chart([(record.name, [summary.totals[seat] or 0 for summary, seat in seats])]),
        "parts": {part: fmean(own.get(part) or 0 for own in parts) for part in (parts[-1] if parts else ())},
    }


@blueprint.get("/player")
def player() -> str:
    name = forms.last("name")
    listed = players.games_of(services().games, name, **_page())
    records = [(record, _of_late(record, listed)) for record in players.records(services().games, name)]
    return render_template("play/player.html", name=name, records=records, listed=listed, size=GAMES_A_PAGE)


@blueprint.post("/player")
def rename() -> Response:
    """Joining two players' records cannot be undone, so that asks first, and is the owner's to do."""
    store = services().games
    old = forms.last("old")
    new = clean_name(forms.last("name"))
    if not new:
        raise BadInput("Give at least one name.")
    if same_name_key(new) != same_name_key(old) and players.games_of(store, new, most=1):
        if not forms.last("join"):
            question = Phrase("{name} has played too. Count the games of both as one player's?", name=new)
            forms.tell(question, Phrase("Join them"), url_for(".rename", old=old, name=new, join=1), post=True)
            return forms.go(url_for(".player", name=old))
        pin.require_owner()
    count = players.rename(store, old, new)
    return forms.go(url_for(".player", name=new), Phrase("Games with the name corrected: {count}", count=count))
