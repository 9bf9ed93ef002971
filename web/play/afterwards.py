"""Looking back on a game: its replay, the review of each player's moves, and its result as a picture."""

from flask import Blueprint

from web import forms
from web.play import charts
from web.play.protocol import pages_for
from web.play.view import View
from web.services import services

_MOST_STEPS = 10**6
blueprint = Blueprint("afterwards", __name__, url_prefix="/games/<int:game_id>")


@blueprint.get("/replay")
def replay(game_id: int) -> str:
    view = View(game_id)
    frames = view.state.replay()
    if not frames:
        return view.render("play/replay.html", frames=frames)
    step = min(forms.number("step", 0, _MOST_STEPS) or 0, len(frames) - 1)
    lines = [(view.result.name(seat), [frame.totals[seat] for frame in frames]) for seat in view.state.seats]
    chart = None if any(None in totals for _, totals in lines) else charts.chart(lines)
    scene = pages_for(view.game.setup.game).scene(view, frames[step])
    return view.render("play/replay.html", frames=frames, step=step, scene=scene, chart=chart)


@blueprint.get("/review")
def review(game_id: int) -> str:
    """Only after the game, as it gives hints that nobody asked for."""
    view = View(game_id)
    seat = view.seat or 0
    pages = pages_for(view.game.setup.game)
    found = services().worker.run(view.game.part.review, view.state, seat) if view.state.finished else None
    misses = [(miss, pages.comparison(view, miss)) for miss in found.misses] if found else []
    return view.render("play/review.html", seat=seat, review=found, misses=misses)


@blueprint.get("/picture")
def picture(game_id: int) -> str:
    """The phone draws it, as only the phone is sure to have a font for the players' names."""
    view = View(game_id)
    photos = dict.fromkeys(shot.photo for seat, shot in view.state.shots.items() if seat is not None)
    return view.render("play/picture.html", photos=[name for name in photos if services().album.has(name)])
