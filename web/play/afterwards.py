"""Looking back on a game: its replay, and the review of each player's moves."""

from flask import Blueprint

from web import forms
from web.play import charts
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
    names = map(view.game.setup.name, view.state.seats)
    chart = charts.chart(list(zip(names, view.state.running_totals(), strict=True)))
    scene = view.pages.scene(view, frames[step])
    return view.render("play/replay.html", frames=frames, step=step, scene=scene, chart=chart)


@blueprint.get("/review")
def review(game_id: int) -> str:
    """Only after the game, as it gives hints that nobody asked for."""
    view = View(game_id)
    seat = view.seat or 0
    found = services().worker.run(view.game.part.review, view.state, seat) if view.state.finished else None
    misses = [(miss, view.pages.comparison(view, miss)) for miss in found.misses] if found else []
    return view.render("play/review.html", seat=seat, review=found, misses=misses)
