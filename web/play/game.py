"""The pages that every game has: its menu, names, set-up and end. Each game's folder draws its main page."""

from dataclasses import replace

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scoring.errors import BadInput, Phrase
from table.errors import NoSuchGame
from table.names import clean_name
from table.protocol import part_showing
from table.record import players, rescoring, sharing
from table.record.summary import summary_of
from table.tracker.evidence import Said, Use
from web import address, forms, limits, uploads
from web.play import own_games
from web.play.protocol import pages_for
from web.play.view import View
from web.services import services

MOST_NAMES_OFFERED = 6
_MOST_EVENTS = 10**9
_MOST_POINTS = 999
_GONE = "gone"  # the stamp of a deleted game
blueprint = Blueprint("game", __name__, url_prefix="/games/<int:game_id>")


@blueprint.app_template_global()
def known_names() -> list[str]:
    """The latest players, to offer as chips."""
    return players.known_names(services().games)[:MOST_NAMES_OFFERED]


@blueprint.app_template_global()
def bg_stats_url(view: View) -> str:
    """Hands the game to the BG Stats app."""
    return sharing.bg_stats_link(summary_of(view.game))


@blueprint.get("")
def show(game_id: int) -> str:
    view = View(game_id)
    return pages_for(view.game.setup.game).show(view)


@blueprint.get("/stamp")
def stamp(game_id: int) -> Response:
    try:
        text = View(game_id).stamp
    except NoSuchGame:
        text = _GONE
    return Response(text, mimetype="text/plain", headers={"Cache-Control": "no-store"})


@blueprint.errorhandler(NoSuchGame)
def _gone(error: NoSuchGame) -> tuple[str, int]:
    """The page gives way to the game's own, if somebody brings the game back."""
    stamp_url = url_for("game.stamp", **request.view_args or {})
    return render_template("error.html", message=error.phrase, stamp=_GONE, stamp_url=stamp_url), 404


@blueprint.post("/photo")
@limits.takes_a_photo
def photo(game_id: int) -> Response:
    """A hint that is asked for with a photo of another game begins that game."""
    view = View(game_id)
    use = Use(forms.choice("use", list(Use), Use.PLAY))
    picture = uploads.receive(use)
    part = view.game.part
    shown = part_showing(picture, part)
    assert shown
    setup = view.game.setup
    if setup.demo or (use == Use.HINT and not setup.saved):
        if setup.demo or shown is not part or not own_games.add_photo(view, picture, meant=False):
            return forms.go(own_games.place_photo(shown, picture, example=False).url())
    elif shown is not part:
        raise BadInput("That photo shows {other}, and this is a game of {game}.", other=shown.title, game=part.title)
    elif not own_games.add_photo(view, picture, meant=True):
        raise BadInput("The pieces in that photo are not this game's.")
    return forms.go(forms.local_url("back", view.url()))


@blueprint.post("/clock")
def clock(game_id: int) -> tuple[str, int]:
    """Dates a game that the camera began. A phone that only looks on sends nothing else."""
    services().games.add(game_id, now=forms.phone_time())
    return "", 204


@blueprint.post("/undo")
def undo(game_id: int) -> Response:
    """The `step` makes sure that what goes is what the button named."""
    what = View(game_id).game.undo_text
    services().games.undo(game_id, forms.number("step", 0, _MOST_EVENTS), forms.key())
    forms.tell(Phrase("Undone: {what}", what=what), Phrase("Redo"), url_for(".redo", game_id=game_id), post=True)
    return forms.go(url_for(".show", game_id=game_id))


@blueprint.post("/redo")
def redo(game_id: int) -> Response:
    services().games.redo(game_id, forms.key())
    return forms.go(url_for(".show", game_id=game_id))


@blueprint.post("/checked")
def checked(game_id: int) -> Response:
    """A player has checked what the camera of an earlier release guessed."""
    return View(game_id).say(Said("checked"))


@blueprint.post("/score-again")
def score_again(game_id: int) -> Response:
    view = View(game_id)
    rescoring.score_again(services().games, view.game, services().profile)
    return forms.go(view.url())


@blueprint.get("/whose")
def whose(game_id: int) -> str:
    view = View(game_id)
    link = address.shareable(view.url())
    return view.render("play/whose.html", link=link, code=address.qr_code(link))


@blueprint.post("/whose")
def sit(game_id: int) -> Response:
    """With no `seat`, the phone is passed round."""
    view = View(game_id)
    view.sit(view.linked_seat)
    own_games.note(game_id)
    return forms.go(view.url())


@blueprint.get("/more")
def more(game_id: int) -> str:
    view = View(game_id)
    return view.render("play/more.html", can_score_again=rescoring.would_change(view.game, services().profile))


def _guesses(view: View) -> str:
    """Changes whenever it is guessed afresh whose board is whose."""
    return str(sum(map(view.state.guesses_about, view.state.seats)))


@blueprint.get("/names")
def names(game_id: int) -> str:
    view = View(game_id)
    return view.render("play/names.html", guesses=_guesses(view))


@blueprint.post("/names")
def save_names(game_id: int) -> Response:
    """Each field says what it `was`, so that only the names which this phone changed are changed."""
    view = View(game_id)
    words = []
    for seat in view.state.ids:
        if (typed := request.form.get(f"name-{seat}")) is not None and typed != forms.last(f"was-{seat}"):
            words.append(Said("name", clean_name(typed), seat))
    if forms.last("guesses") == _guesses(view):
        words.append(Said("owners"))  # the page showed the boards as they are now seated
    if view.game.setup.saved or view.game.setup.demo:
        return view.say(*words)
    view.say(*words, Said("saved", True))
    return forms.go(view.url(), Phrase("Saved in History."))


@blueprint.get("/setup")
def setup(game_id: int) -> str:
    return View(game_id).render("play/setup.html")


@blueprint.post("/setup")
def change_setup(game_id: int) -> Response:
    view = View(game_id)
    return view.say(*pages_for(view.game.setup.game).setup_words(view))


@blueprint.route("/end", methods=["GET", "POST"])
def end(game_id: int) -> ResponseReturnValue:
    view = View(game_id)
    if request.method == "GET":
        return view.render("play/end.html")
    return view.say(Said("end", forms.choice("how", ("complete", "cut short"))))


@blueprint.route("/total", methods=["GET", "POST"])
def total(game_id: int) -> ResponseReturnValue:
    """A total from the real score board. A blank takes it back."""
    view = View(game_id)
    seat = view.meant_seat
    if view.game.setup.deals:
        raise forms.malformed()
    if request.method == "GET":
        return view.render("play/total.html", seat=seat)
    typed = forms.number("total", -_MOST_POINTS, _MOST_POINTS)
    ended = [Said("scored")] if typed is not None and not view.state.over else []
    return view.say(Said("total", typed, view.state.ids[seat]), *ended)


@blueprint.post("/reread")
@limits.takes_a_photo
def reread(game_id: int) -> Response:
    """A photo of one seat's, with its corners marked, in place of the way that it was first read."""
    view = View(game_id)
    seat = view.meant_seat
    shot = view.state.shots.get(seat)
    picture = uploads.receive(Use.SCORE if view.state.over else view.game.setup.use, shot and shot.north)
    return view.say(replace(picture, sightings=(replace(picture.sightings[0], seat=view.state.ids[seat]),)))


@blueprint.post("/delete")
def delete(game_id: int) -> Response:
    """It does not open the game, so a damaged one can go too."""
    services().games.delete(game_id)
    forms.tell(Phrase("The game is deleted."), Phrase("Undo"), url_for(".undelete", game_id=game_id), post=True)
    return forms.go(url_for("history.games"))


@blueprint.post("/undelete")
def undelete(game_id: int) -> Response:
    services().games.undelete(game_id)
    return forms.go(url_for("history.games"))
