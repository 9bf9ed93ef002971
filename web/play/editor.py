"""The one editor: a place of a board, a drop or a pier, enlarged beside what could lie there. And its photo."""

import io

import numpy as np
from flask import Blueprint, Response, send_file
from flask.typing import ResponseReturnValue

from scoring.errors import BadInput, Phrase
from scoring.fields import Place
from table.tracker.doubts import About
from table.tracker.evidence import Said, Shot
from vision.lattice import outline
from vision.reader import Learned
from vision.reading import EMPTY
from web import forms, protocol, uploads
from web.play.protocol import Editable, pages_for
from web.play.view import View
from web.services import services

blueprint = Blueprint("editor", __name__, url_prefix="/games/<int:game_id>")


def _editable(view: View) -> Editable:
    """Nothing can be misread in a game that the app deals."""
    if view.game.setup.deals:
        raise forms.malformed()
    pages = pages_for(view.game.setup.game)
    return pages.editable(view, forms.choice("subject", view.game.part.subjects, pages.own_subject))


def _url(view: View, endpoint: str, **arguments: object) -> str:
    """A page about the same thing, which leads back to the same place."""
    kept = {"subject": forms.last("subject") or None, "back": forms.local_url("back", "") or None}
    return view.url(endpoint, view.meant_seat, **kept, **arguments)


def _shape(thing: Editable) -> tuple[int, int]:
    size = protocol.subjects()[thing.subject].size
    rows, columns = (max(axis) + 1 for axis in zip(*thing.tokens, (0, 0), strict=True))
    return size or rows, size or columns


def _is_a_seats(view: View, thing: Editable) -> bool:
    return thing.subject == pages_for(view.game.setup.game).own_subject


def _kept_shot(thing: Editable) -> Shot | None:
    return thing.shot if thing.shot and services().album.has(thing.shot.photo) else None


def _page(view: View, template: str, thing: Editable, **values: object) -> str:
    back = forms.local_url("back", view.url())
    shot = _kept_shot(thing)
    shared = {"thing": thing, "seat": view.meant_seat, "shot": shot, "shape": _shape(thing), "back": back}
    return view.render(template, link=lambda endpoint, **more: _url(view, endpoint, **more), **shared, **values)


@blueprint.get("/edit")
def show(game_id: int) -> str:
    """At a place, or else at the first that is doubtful. With no pieces yet, at the first of all."""
    view = View(game_id)
    thing = _editable(view)
    at = forms.place("at")
    if at not in thing.board.cells:
        at = min(thing.doubtful or thing.to_fill, default=None) if thing.tokens else (0, 0)
    board = thing.board.include(thing.doubtful).offer("at", list(thing.board.cells))
    board.mark(thing.doubtful, "unsure").mark([at], "chosen")
    subject = protocol.subjects()[thing.subject]
    now = thing.tokens.get(at, EMPTY) if at else EMPTY
    choices = {token: subject.cell(token) for token in subject.choices(now)}
    unsettled = "board" in view.result.lacks[view.meant_seat] or view.state.doubted(About.PLACES, view.meant_seat)
    unconfirmed = unsettled and _is_a_seats(view, thing) and not thing.to_fill
    return _page(view, "play/editor.html", thing, at=at, board=board, now=now, choices=choices, unconfirmed=unconfirmed)


def _next_to_fill(thing: Editable, at: Place) -> Place | None:
    """Filling an empty grid goes on in reading order, so that each place takes one tap."""
    if thing.shot or thing.to_fill or at in thing.tokens or not protocol.subjects()[thing.subject].size:
        return None
    return min((place for place in thing.board.cells if place > at and place not in thing.tokens), default=None)


@blueprint.post("/edit")
def put(game_id: int) -> Response:
    """Goes on to the next doubtful place, or back once there is none. Tapping in with no photo stays here."""
    view = View(game_id)
    before = _editable(view)
    at = forms.as_place(forms.last("at"))
    token = forms.last("put")

    def words() -> list[Said]:
        offered = protocol.subjects()[before.subject].choices(before.tokens.get(at, EMPTY))
        if token not in offered or (at not in before.board.cells and at not in before.doubtful):
            raise forms.malformed()
        return [before.said(at, token)]

    # A place of something with no border is counted from a corner that may since have moved.
    view.say_if_current(None if protocol.subjects()[before.subject].size else view.meant_seat, words)
    after = _editable(view)
    if after.doubtful or after.to_fill or not (before.shot or before.to_fill):
        return forms.go(_url(view, ".show", at=forms.place_text(_next_to_fill(before, at)) or None))
    if _kept_shot(after) and after.shot and after.shot.vouched and not view.game.setup.demo:
        forms.tell(Phrase("Was the photo misread?"), Phrase("Yes, learn it"), _url(view, ".learn"), post=True)
    return forms.go(forms.local_url("back", view.url()))


@blueprint.post("/edit/right")
def all_right(game_id: int) -> Response:
    """One tap for all that is doubtful. It teaches nothing, as the player may not have looked at each place."""
    view = View(game_id)
    seat = view.meant_seat
    thing = _editable(view)
    if _is_a_seats(view, thing):
        return view.say_if_current(seat, lambda: view.game.part.confirmed(view.state, seat))
    at = min(thing.tokens)  # a word on any cube of a drop gives all nine
    return view.say_if_current(seat, lambda: [thing.said(at, thing.tokens[at])])


@blueprint.post("/edit/learn")
def learn(game_id: int) -> Response:
    """The player says that their changes put a misreading right. It says that it worked only if it did."""
    view = View(game_id)
    thing = _editable(view)
    shot = _kept_shot(thing)
    rows = protocol.subjects()[thing.subject].rows(thing.tokens)
    if not shot or view.game.setup.demo:
        raise BadInput("That photo is no longer kept. Take it again.")

    def teach() -> Learned:
        picture = services().album.picture(shot.photo)
        corners = shot.lattice.pixels(outline(_shape(thing)))
        x, y = np.clip(corners.mean(axis=0) / picture.shape[1::-1], 0, 1).tolist()
        marked = uploads.as_marked(corners, _shape(thing)) if shot.marked else None
        truth = {"rows": rows}
        return services().reader.learn(
            picture, thing.subject, truth, shot.north, marked, "correction", shot.vouched, (x, y)
        )

    learned = services().worker.run(teach)
    undo = _url(view, ".unlearn", lesson=learned.lesson)
    if learned.advice:
        forms.tell(learned.advice, Phrase("Undo"), undo, post=True, tone="warn")
    else:
        forms.tell(Phrase("Learned. This photo now reads right."), Phrase("Undo"), undo, post=True)
    return forms.go(forms.local_url("back", view.url()))


@blueprint.post("/edit/unlearn")
def unlearn(game_id: int) -> Response:
    """Needs no PIN, as a forgotten lesson can be brought back."""
    services().profile.lessons.forget(forms.number("lesson", 1, 10**9) or 0)
    return forms.go(forms.local_url("back", View(game_id).url()), Phrase("The lesson is forgotten."))


@blueprint.get("/photo")
def photo(game_id: int) -> str:
    """The photo under its reading, with what can be done about a misreading."""
    view = View(game_id)
    thing = _editable(view)
    board = thing.board.mark(thing.doubtful, "unsure")
    photographed = set(np.ndindex(*_shape(thing)))
    board.cells = {at: cell for at, cell in board.cells.items() if at in photographed}
    return _page(view, "play/photo.html", thing, board=board, is_a_seats=_is_a_seats(view, thing))


@blueprint.get("/photo/corners")
def corners(game_id: int) -> str:
    """The handles start on the grid that was found."""
    view = View(game_id)
    thing = _editable(view)
    if not (shot := _kept_shot(thing)):
        raise BadInput("That photo is no longer kept. Take it again.")
    marked = uploads.as_marked(shot.lattice.pixels(outline(_shape(thing))), _shape(thing))
    size = services().worker.run(lambda: services().album.picture(shot.photo).shape[1::-1])
    return view.render(
        "corners.html",
        photo=shot.photo,
        to=view.url("game.reread", view.meant_seat),
        back=_url(view, ".photo"),
        offered=[protocol.subjects()[thing.subject]],
        chosen=thing.subject,
        handles=np.clip(marked.corners / size, 0, 1).tolist(),
        shape=marked.shape,
        most=uploads.MOST_MARKED,
    )


@blueprint.get("/photo/report")
def report(game_id: int) -> ResponseReturnValue:
    thing = _editable(View(game_id))
    rows = protocol.subjects()[thing.subject].rows(thing.tokens)
    name = thing.shot.photo if thing.shot else ""
    archive = services().worker.run(services().album.report, name, thing.subject, rows)
    return send_file(io.BytesIO(archive), "application/zip", as_attachment=True, download_name="misread.zip")
