"""A tracked game: its main page, its moves, its hints and its menu. Each game's folder draws the table."""

import json

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from scoring import fields
from scoring.errors import Phrase
from scoring.hint import OFFERED
from table.model import Action, End, Rename, parse_action
from web import address, forms, pin, saving
from web.play.view import View
from web.services import services

_LATEST_VERSION = 10**9
blueprint = Blueprint("game", __name__, url_prefix="/games/<int:game_id>")


@blueprint.app_template_filter("as_form")
def as_form(action: Action) -> str:
    """An action as the `action` field of a form that posts to `act`."""
    return json.dumps(action.to_json(), separators=(",", ":"))


def record(view: View, *actions: Action) -> Response:
    """Records what a form asked for, and goes back to the game or to the form's `back`."""
    services().games.act(view.game.id, *actions, key=forms.key(), now=forms.phone_time())
    return forms.go(forms.local_url("back", view.url()))


@blueprint.get("")
def show(game_id: int) -> str:
    """Where the camera is following, only a hint needs to know whose the phone is."""
    view = View(game_id)
    asks_nothing = view.state.finished or view.game.setup.watched or view.linked_seat is not None
    if view.is_shared and not view.holder.asked and not asks_nothing:
        return whose(game_id)
    return view.pages.show(view)


@blueprint.get("/stamp")
def stamp(game_id: int) -> Response:
    return Response(View(game_id).stamp, mimetype="text/plain", headers={"Cache-Control": "no-store"})


@blueprint.post("/act")
def act(game_id: int) -> Response:
    view = View(game_id)
    try:
        sent = json.loads(forms.last("action"))
    except (ValueError, RecursionError):
        raise forms.malformed() from None
    return record(view, parse_action(fields.mapping(sent, "action"), view.game.part.actions))


@blueprint.post("/clock")
def clock(game_id: int) -> tuple[str, int]:
    """Dates a game that the camera began. A phone that only looks on sends nothing else."""
    services().games.act(game_id, now=forms.phone_time())
    return "", 204


@blueprint.post("/undo")
def undo(game_id: int) -> Response:
    """The `version` makes sure that what goes is what the button named."""
    game = services().games.undo(game_id, forms.key(), forms.number("version", 0, _LATEST_VERSION))
    if game.redo_text:
        redo_url = url_for(".redo", game_id=game_id, version=game.version)
        forms.tell(Phrase("Undone: {what}", what=game.redo_text), Phrase("Redo"), redo_url, post=True)
    return forms.go(url_for(".show", game_id=game_id))


@blueprint.post("/redo")
def redo(game_id: int) -> Response:
    services().games.redo(game_id, forms.key(), forms.number("version", 0, _LATEST_VERSION))
    return forms.go(url_for(".show", game_id=game_id))


@blueprint.post("/checked")
def checked(game_id: int) -> Response:
    """A player has checked what the camera guessed against the table."""
    services().games.mark(game_id, doubtful=False)
    return forms.go(url_for(".show", game_id=game_id))


@blueprint.get("/whose")
def whose(game_id: int) -> str:
    view = View(game_id)
    link = address.shareable(view.url())
    return view.render("play/whose.html", link=link, code=address.qr_code(link), onward=forms.local_url("back", ""))


@blueprint.post("/whose")
def sit(game_id: int) -> Response:
    """With no `seat`, the phone is passed round."""
    view = View(game_id)
    view.remember(asked=True, seat=view.linked_seat)
    return forms.go(forms.local_url("back", view.url()))


@blueprint.post("/turn-view")
def turn_view(game_id: int) -> Response:
    view = View(game_id)
    view.remember(turn=(view.holder.turn + 1) % 4)
    return forms.go(view.url())


@blueprint.get("/hint")
def hint(game_id: int) -> ResponseReturnValue:
    """A hint is for one round or turn. Once that is played, the address leads back to the game."""
    view = View(game_id)
    waiting = [seat for seat in view.state.seats if view.pages.has_move(view.state, seat)]
    if not view.is_current or not waiting or view.seat not in (None, *waiting):
        return forms.go(view.url())
    if view.seat is None and not view.holder.asked:
        return forms.go(view.url("game.whose", back=request.full_path))
    if view.seat is None:
        return view.render("play/hint_for.html", waiting=waiting)
    hints = services().worker.run(view.game.part.hints, view.state, view.seat)
    if not hints:
        return view.render("play/before_hint.html", seat=view.seat)
    shown = min(forms.number("show", 0, OFFERED - 1) or 0, len(hints) - 1)
    board, action = view.pages.hinted(view, view.seat, hints[shown])
    return view.render("play/hint.html", seat=view.seat, hints=hints, shown=shown, board=board, action=action)


@blueprint.get("/more")
def more(game_id: int) -> str:
    return View(game_id).render("play/more.html", end=End(), locked=pin.locked())


@blueprint.get("/setup")
def setup(game_id: int) -> str:
    return View(game_id).render("play/setup.html", known=saving.known_names())


@blueprint.post("/setup")
def change_setup(game_id: int) -> Response:
    view = View(game_id)
    return record(view, Rename(tuple(request.form.getlist("name"))), *view.pages.setup_changes(view.state))


@blueprint.post("/delete")
def delete(game_id: int) -> Response:
    """It does not open the game, so a damaged one can go too."""
    pin.require()
    services().games.delete(game_id)
    forms.tell(Phrase("The game is deleted."), Phrase("Undo"), url_for(".undelete", game_id=game_id), post=True)
    return forms.go(url_for("history.games"))


@blueprint.post("/undelete")
def undelete(game_id: int) -> Response:
    services().games.undelete(game_id)
    return forms.go(url_for("history.games"))
