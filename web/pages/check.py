"""The one editor: a reading beside its photo, or a position tapped in, until it is confirmed."""

from dataclasses import replace

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scoring import questions
from scoring.city.board import City
from scoring.city.notation import parse_drop
from scoring.errors import BadInput, IllegalMove, Phrase, TablescoreError
from scoring.pier.score import FISH_NAMES
from web import boards, errands, forms, pin, viewer
from web.draft import Draft
from web.pages import quick
from web.services import services

blueprint = Blueprint("check", __name__)


def _page(draft: Draft, objection: Phrase | None = None) -> str:
    game, turn = errands.game_of(draft) if draft.game else None, viewer.turn(draft.game)
    settings = game.setup.settings if game else services().profile.settings()
    if draft.kind == "city":
        board = boards.of_city(City(tuple(draft.rows), draft.side, settings.layouts[draft.side]), turn)
    else:
        board = boards.of_tokens(draft.kind, draft.tokens, draft.places, turn)
    board.mark(draft.unsure, "unsure").mark([draft.at] if draft.at else [], "chosen").offer("at", draft.places)
    return render_template(
        "check.html",
        draft=draft,
        board=board,
        game=game,
        objection=objection,
        was_read=bool(draft.photo and services().album.snapshot(draft.photo).rows),
        bonus_choices=forms.BONUS_CHOICES,
        tracks=list(zip(FISH_NAMES, settings.tracks.spaces, strict=True)),
    )


@blueprint.get("/check")
def show() -> str:
    draft = Draft.sent()
    if piece := forms.last("put"):
        draft = draft.put(piece)
    return _page(draft if draft.tokens or draft.at else replace(draft, at=(0, 0)))


def _teach(draft: Draft) -> None:
    """A lesson always teaches; any other photo does once it was corrected. Raises why it could not."""
    album, truth = services().album, draft.position()
    snapshot = album.snapshot(draft.photo)
    goals = truth["bonus"]["columns"] + truth["bonus"]["rows"] if truth.get("bonus") and snapshot.goals else []
    corrected = draft.rows != snapshot.rows or snapshot.marked or (goals and goals != snapshot.goals)
    if not snapshot.rows or not (corrected or draft.purpose == "lesson"):
        return
    if not snapshot.teaches:
        forms.tell(Phrase("These pieces are invented, so nothing was learned from them."))
        return
    source = "lesson" if draft.purpose == "lesson" else "correction"
    if not any(lesson.rows == draft.rows for lesson in services().profile.lessons.all()[-1:]) or source == "lesson":
        truth["bonus"] = truth["bonus"] if goals else None
        with services().darkroom:
            services().reader.teach(
                album.picture(draft.photo), draft.kind, truth, snapshot.north, snapshot.marks(), source
            )
    forms.tell(Phrase("Learned from this photo."))


def _outside_a_game(draft: Draft) -> str:
    if draft.kind == "shake":
        parse_drop(draft.position()["rows"], "The drop")
    else:
        questions.position(draft.position(), services().profile.settings())
    quick.remember(draft)
    if draft.kind == "shake" or (draft.kind, draft.purpose) == ("city", "fit"):
        return url_for("quick.fits")
    return replace(draft, at=None, unsure=frozenset()).url("quick.score")


@blueprint.post("/check")
def confirm() -> ResponseReturnValue:
    draft = Draft.sent()
    draft.position()
    if draft.purpose == "lesson":
        pin.require()
        _teach(draft)
        return forms.go(url_for("settings.lessons"))
    if draft.game:
        try:
            errands.record(draft, accept="accept" in request.form)
        except (IllegalMove, BadInput) as error:
            if isinstance(error, BadInput) and draft.purpose != "drop":
                raise
            return _page(draft, error.phrase)
        if "accept" in request.form and draft.kind == "pier":
            forms.tell(Phrase("No fish marker was moved and no MOMO counted. If any should be, check or fix the pier."))
        station = services().station
        if station and (asked := station.watcher.question) and asked.photo and asked.game == draft.game:
            station.watcher.dismiss()
    onward = url_for("game.show", game_id=draft.game) if draft.game else _outside_a_game(draft)
    if draft.photo:
        try:
            _teach(draft)
        except TablescoreError as error:  # the position stands, even if the photo cannot teach it
            forms.tell(Phrase("Nothing was learned from the photo. {reason}", reason=error.phrase))
    return forms.go(onward)
