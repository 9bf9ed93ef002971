"""The score board: what a photo of a pier cannot show. `score_board.html` draws it."""

from dataclasses import replace

from flask import Blueprint, Response, abort

from scoring.errors import Phrase
from scoring.pier import cards, notation
from scoring.pier.position import Pier
from scoring.pier.score import STARS, score
from scoring.pier.words import FISH_NAMES
from table.pier.state import PierState
from table.tracker.evidence import Said
from web import forms
from web.pier import drawing
from web.play.view import View

LEVEL_ADDS = (
    Phrase("First game: vendors 1 to 6, in 7 turns."),
    Phrase("Level 1 adds the 7s and 8s, and lasts 12 turns."),
    Phrase("Level 2 adds MOMO and empty stalls to the first game, and lasts 12 turns."),
    Phrase("Level 3 mixes in every card, two-colour ones too, and lasts 16 turns."),
)
LEVEL_NAMES = {0: Phrase("First game"), 1: Phrase("Level 1"), 2: Phrase("Level 2"), 3: Phrase("Level 3")}
blueprint = Blueprint("score_board", __name__, url_prefix="/games/<int:game_id>")
blueprint.record_once(
    lambda state: state.app.jinja_env.globals.update(
        fish_names=FISH_NAMES, level_names=LEVEL_NAMES, level_adds=LEVEL_ADDS, star_points=STARS
    )
)


def pier_view(game_id: int) -> View:
    """Of a game whose pier has been seen."""
    view = View(game_id)
    return view if isinstance(view.state, PierState) and view.state.pier else abort(404)


def _as_tapped(state: PierState) -> Pier:
    """The pier with the markers and counts that the form sent. Markers that nobody knows start on their fish."""
    assert state.pier
    pier = state.pier if state.markers_known else replace(state.pier, markers=(0, 0, 0, 0), points=0)
    tapped = forms.place("marker")
    markers = list(pier.markers)
    for fish, track in enumerate(pier.tracks.spaces):
        sent = tapped[1] if tapped and tapped[0] == fish else forms.number(f"fish-{fish}", 0, len(track))
        markers[fish] = markers[fish] if sent is None else min(max(sent, 0), len(track))
    points = forms.number("points", 0, notation.MOST_POINTS)
    momo = forms.number("momo", 0, cards.MOMO_COUNT)
    pier = replace(pier, markers=tuple(markers), points=pier.points if points is None else points)
    return pier if momo is None else replace(pier, momo_removed=momo)


@blueprint.get("/score-board")
def show(game_id: int) -> str:
    """What has been tapped so far is in the address, until it is saved."""
    view = pier_view(game_id)
    pier = _as_tapped(view.state)
    return view.render("pier/counters.html", pier=pier)


@blueprint.post("/score-board")
def save(game_id: int) -> Response:
    """The MOMO found are said only if they were changed, as the cards may yet tell."""
    view = pier_view(game_id)
    if view.game.setup.deals:
        raise forms.malformed()

    def words() -> list[Said]:
        pier = _as_tapped(view.state)
        counters = {"markers": pier.markers, "points": pier.points} if view.state.markers_are_real else {}
        momo = {"momo_removed": pier.momo_removed} if pier.momo_removed != view.state.pier.momo_removed else {}
        return [Said("counters", counters | momo, 0)]

    return view.say_if_current(0, words)


@blueprint.get("/sheet")
def sheet(game_id: int) -> str:
    """The final inspection, step by step."""
    view = pier_view(game_id)
    inspection = score(view.state.pier)
    notes = inspection.certain_notes if view.result.lacks[0] else inspection.notes
    piers = {(note.places, note.why): pier for note, pier in inspection.steps}
    steps = [(note, drawing.of_pier(piers[note.places, note.why]).mark(note.places, "lit")) for note in notes]
    return view.render("pier/sheet.html", steps=steps)
