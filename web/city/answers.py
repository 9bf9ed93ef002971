"""What a player can say of a game of Shake That City: a move, a drop, the barred colour, north, a board."""

import re

from flask import Blueprint, Response, abort
from flask.typing import ResponseReturnValue

from scoring.city import moves, notation, shaker
from scoring.city.board import CELLS
from scoring.city.pieces import CUBES, MAX_PLAYERS
from scoring.errors import BadInput, Phrase
from table.city.state import CityState
from table.errors import Stale
from table.tracker.evidence import Said, Use
from web import forms
from web.city import drawing, words
from web.play.view import View

MANY_CUBES = 3  # the odds page gives the chance of at least this many of a colour
blueprint = Blueprint("city_play", __name__, url_prefix="/games/<int:game_id>")
blueprint.record_once(lambda state: state.app.jinja_env.globals.update(city_words=words, drawn_drop=drawing.of_drop))


def city_view(game_id: int) -> View:
    view = View(game_id)
    return view if isinstance(view.state, CityState) else abort(404)


@blueprint.post("/lay")
def lay(game_id: int) -> Response:
    """A move, or a pass. One who does not yet know which board is theirs has now shown it."""
    view = city_view(game_id)
    seat = view.meant_seat
    move = forms.parsed("move", notation.parse_move)

    def words() -> list[Said]:
        state: CityState = view.state
        if not state.drop or seat not in state.waiting:
            raise Stale()
        if move.type or state.bar_is_known(seat):
            moves.play(state.cities[seat], state.offer(seat), move)
        moved = [Said("relocate", move.relocate, state.ids[seat])] if move.relocate else []
        return [*moved, Said("move", move.to_json(), state.ids[seat])]

    if view.game.setup.use == Use.HINT and view.own_seat is None:
        view.sit(seat)
    return view.say_if_current(seat, words)


@blueprint.post("/relocate")
def relocate(game_id: int) -> Response:
    view = city_view(game_id)
    seat = view.meant_seat
    source, target = (forms.as_place(forms.last(end)) for end in ("source", "target"))

    def words() -> list[Said]:
        if "relocate" not in view.state.powers(seat) or not {source, target} <= set(CELLS):
            raise Stale()
        moves.relocated(view.state.cities[seat], source, target)
        return [Said("relocate", [source, target], view.state.ids[seat])]

    return view.say_if_current(seat, words)


@blueprint.post("/barred")
def barred(game_id: int) -> Response:
    view = city_view(game_id)
    seat = view.meant_seat
    colour = forms.choice("taken", (*CUBES, "none"))
    return view.say_if_current(seat, lambda: [Said("barred", colour if colour in CUBES else "", view.state.ids[seat])])


def _cubes_so_far() -> str:
    cubes = forms.last("cubes") + forms.last("cube")
    if not re.fullmatch(f"[{''.join(CUBES)}]{{0,{shaker.DROPPED}}}", cubes):
        raise forms.malformed()
    return cubes


@blueprint.get("/drop")
def drop(game_id: int) -> str:
    """Taps in the next drop, cube by cube. Those so far are in the address."""
    view = city_view(game_id)
    cubes = _cubes_so_far()
    board = drawing.of_cubes(dict(zip(drawing.DROP_PLACES, cubes, strict=False)))
    board.mark(drawing.DROP_PLACES[len(cubes) : len(cubes) + 1], "chosen")
    choices = {letter: drawing.cell(letter) for letter in CUBES}
    return view.render("city/drop.html", cubes=cubes, board=board, choices=choices)


@blueprint.post("/drop")
def add_cube(game_id: int) -> ResponseReturnValue:
    """The ninth cube records the drop, unless another phone has tapped in the same one."""
    view = city_view(game_id)
    cubes = _cubes_so_far()
    if len(cubes) < shaker.DROPPED:
        return forms.go(view.url(".drop", cubes=cubes))
    rows = notation.parse_drop([cubes[:3], cubes[3:6], cubes[6:]], "The drop")
    if view.game.setup.deals:
        raise forms.malformed()
    latest = view.state.drops.get(max(view.state.drops, default=0))
    return forms.go(view.url()) if rows == latest else view.say(Said("drop", rows))


@blueprint.post("/north")
def north(game_id: int) -> Response:
    return city_view(game_id).say(Said("north", 1))


@blueprint.post("/turn-view")
def turn_view(game_id: int) -> Response:
    view = city_view(game_id)
    view.remember(turn=(view.holder.turn + 1) % 4)
    return forms.go(view.url())


@blueprint.post("/add-board")
def add_board(game_id: int) -> Response:
    """An empty one, to be tapped in."""
    view = city_view(game_id)
    if len(view.state.seats) >= MAX_PLAYERS:
        raise BadInput("A table has at most four boards.")
    view.say(Said("board", None, view.state.next_id))
    return forms.go(view.url("editor.show", view.state.seats[-1]))


@blueprint.post("/remove-board")
def remove_board(game_id: int) -> Response:
    view = city_view(game_id)
    if not view.is_shared:
        raise Stale()
    onward = view.say(Said("remove", None, view.state.ids[view.meant_seat]), to=view.url())
    undo = view.url("game.undo", step=view.game.last_step[0].number)
    forms.tell(Phrase("The board is off the table."), Phrase("Undo"), undo, post=True)
    return onward


@blueprint.get("/odds")
def odds(game_id: int) -> str:
    """For the drop that has yet to fall."""
    view = city_view(game_id)
    bag = view.state.bag_in(view.state.round + bool(view.state.drop)) or CUBES
    rows = [(x, bag[x], 1 - chances[0], sum(chances[MANY_CUBES:])) for x, chances in shaker.odds(bag).items()]
    return view.render("city/odds.html", rows=rows)
