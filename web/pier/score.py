"""Score: a pier's final inspection, its stars, and the score board that it needs."""

from flask import Blueprint, Response, render_template, url_for
from flask.typing import ResponseReturnValue

from scoring.errors import Phrase
from scoring.fields import Place
from scoring.pier import cards, cards_check
from scoring.pier.position import Pier
from scoring.pier.score import STARS, score
from table.pier import untracked
from web import forms, memory, saving, sightings
from web.pages import front
from web.pier import drawing, score_board
from web.pier.score_board import Counters
from web.sightings import Sighting

SLOT = "score-pier"
blueprint = Blueprint("pier_score", __name__, url_prefix="/score/pier")


def _counters() -> Counters:
    return memory.recall("pier counters", Counters)


def _pier() -> Pier:
    return score_board.pier_of(sightings.recall(SLOT), _counters())


def take(found: list[Sighting]) -> str:
    """Another photo of the same pier keeps its score board and its name."""
    sighting, earlier, here = found[0], sightings.recall(SLOT), url_for("pier_score.show")
    if forms.last("retake") or sighting.is_like(earlier):
        sighting = sighting.after(earlier)
    else:
        memory.keep("pier counters", Counters())
        saving.start_afresh("pier")
    sightings.keep(SLOT, sighting)
    front.note_latest(score="pier")
    return here if sighting.photo else sightings.editor_url(SLOT, here)


@blueprint.before_request
def needs_a_pier() -> Response | None:
    return None if sightings.recall(SLOT).tokens else forms.go(url_for("front.resume", use="score", new=1))


@blueprint.get("")
def show() -> ResponseReturnValue:
    """With `at`, what the card there earns."""
    sighting, pier, here, at = sightings.recall(SLOT), _pier(), url_for(".show"), forms.place("at")

    def tapped(place: Place) -> str:
        if place in sighting.unsure:
            return sightings.editor_url(SLOT, here, place)
        return url_for(".show", at=forms.place_text(place))

    result, vendors, saved = score(pier), score_board.settings().deck, saving.recall("pier")
    notes = result.notes_at(at) if at and at in pier.cards else []
    board = sighting.board().mark([at], "chosen").mark((place for note in notes for place in note.places), "lit")
    board.mark((place for place, card in result.final.cards.items() if card == cards.FACE_DOWN), "faded")
    return render_template(
        "pier/score.html",
        sighting=sighting,
        result=result,
        stars=STARS,
        board=board.link(list(board.cells), tapped),
        notes=notes,
        lacks_counters=not _counters().given and untracked.may_have_scored(pier, vendors),
        warnings=cards_check.warnings(pier, vendors),
        saved=saved,
        stale=saved.is_stale([pier]),
        check_url=sightings.editor_url(SLOT, here),
        change_url=sightings.editor_url(SLOT, here, at),
        photo_url=sightings.photo_url(SLOT, here),
    )


@blueprint.get("/sheet")
def sheet() -> str:
    """The final inspection, step by step."""
    result = score(_pier())
    steps = [(note, drawing.of_pier(pier).mark(note.places, "lit")) for note, pier in result.steps]
    return render_template("pier/score_sheet.html", result=result, steps=steps)


@blueprint.get("/board")
def board() -> str:
    pier = _pier()
    return render_template("pier/score_counters.html", pier=pier, result=score(pier), stars=STARS)


@blueprint.post("/board")
def tap() -> Response:
    memory.keep("pier counters", _counters().tapped(score_board.settings().tracks))
    return forms.go(url_for(".show" if forms.last("done") else ".board"))


@blueprint.get("/names")
def names() -> str:
    pier = _pier()
    label, name = Phrase("{total} points", total=score(pier).total), saving.recall("pier").names.get(SLOT, "")
    players = [(label, name, drawing.of_pier(pier))]
    return render_template("names.html", back=url_for(".show"), players=players, known=saving.known_names())


@blueprint.post("/names")
def save() -> Response:
    saving.save("pier", [SLOT], [_pier()], score_board.settings())
    return forms.go(url_for(".show"))
