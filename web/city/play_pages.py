"""The further pages of a tracked game of Shake That City: any round's drop, the bonus tiles, and the odds."""

from flask import Blueprint, Response, abort
from flask.typing import ResponseReturnValue

from scoring.city import shaker
from scoring.city.board import CORNER_TILE, LINE_TILES, Bonus, City
from scoring.city.pieces import CUBES, ROUNDS, SIZE
from scoring.city.score import score
from scoring.errors import BadInput
from table.city.actions import SetBonus, SetDrop, SetFlipped, TakeBack
from table.city.state import CityState
from table.city.untracked import PAIRS, Pair
from vision.reading import tokens_of
from web import forms, sightings
from web.city import drawing
from web.play.game import record
from web.play.view import View
from web.sightings import Sighting

MANY_CUBES = 3  # the odds page gives the chance of at least this many of a colour
blueprint = Blueprint("city_play", __name__, url_prefix="/games/<int:game_id>")
blueprint.add_app_template_global(TakeBack, "take_back_tiles")
blueprint.add_app_template_global(drawing.of_drop, "drawn_drop")


def _view(game_id: int) -> View:
    view = View(game_id)
    return view if isinstance(view.state, CityState) else abort(404)


def _drop_draft(view: View) -> tuple[int, str, Sighting]:
    """The round that the address names, the slot of this phone's edits of its drop, and what the slot holds."""
    state: CityState = view.state
    number = forms.number("round", 1, ROUNDS) or min(state.round, ROUNDS)
    slot, tokens = f"drop-{view.game.id}-{number}", tokens_of("shake", state.drop_shown(number) or ())
    draft = sightings.recall(slot)
    if not draft or draft.read != tokens:
        draft = Sighting("shake", tokens, set(drawing.DROP_PLACES) - set(tokens), read=tokens)
        sightings.keep(slot, draft)
    return number, slot, draft


@blueprint.get("/drop")
def drop(game_id: int) -> ResponseReturnValue:
    """Taps in a round's drop, or corrects it. With `begin`, the editor asks for the unknown cubes at once."""
    view = _view(game_id)
    state: CityState = view.state
    number, slot, draft = _drop_draft(view)
    here = view.url(".drop", round=number, back=forms.local_url("back", "") or None)
    if draft.unsure and forms.last("begin"):
        return forms.go(sightings.editor_url(slot, here))
    objection = None
    if not draft.unsure and not state.setup.deals:
        try:
            state.apply(SetDrop(number, tuple(draft.rows), replace=True))
        except BadInput as error:
            objection = error.phrase
    return view.render(
        "city/play_drop.html",
        number=number,
        last=min(state.round, ROUNDS),
        board=sightings.linked_board(slot, draft, here).mark(draft.changed, "new"),
        ready=not draft.unsure and tuple(draft.rows) != state.drops.get(number),
        objection=objection,
        here=here,
    )


@blueprint.post("/drop")
def set_drop(game_id: int) -> Response:
    view = _view(game_id)
    number, slot, draft = _drop_draft(view)
    onward = record(view, SetDrop(number, tuple(draft.rows), number in view.state.drops, bool(forms.last("force"))))
    sightings.keep(slot, Sighting())
    return onward


def _with_goals(city: City, tile: int, pair: Pair) -> Bonus | None:
    """Each tile is in the box once, so another that was said to be this one is no longer known. Nor is this one,
    if it had these goals already: a second tap takes the first back.
    """
    pairs = [city.goals_of(other) for other in LINE_TILES]
    pairs = [None if known and set(known) == set(pair) else known for known in pairs]
    pairs[tile] = None if city.goals_of(tile) == pair else pair
    goals = tuple(goal for known in pairs for goal in known or (None, None))
    return Bonus(goals[:SIZE], goals[SIZE:]) if any(goals) else None


@blueprint.get("/bonus")
def bonus_tile(game_id: int) -> str:
    view = _view(game_id)
    seat, tile = view.seat or 0, forms.number("tile", 0, CORNER_TILE) or 0
    city = view.state.cities[seat]
    board, notes = drawing.of_city(city, view.holder.turn), score(city).notes_for_bonus(tile)
    for number, other in board.edge.items():
        other.link = view.url(".bonus_tile", seat=seat, tile=number)
    board.edge[tile].looks.add("chosen")
    pairs = {",".join(pair): drawing.of_bonus_tile(pair) for pair in PAIRS}
    return view.render("city/play_bonus.html", seat=seat, tile=tile, city=city, board=board, notes=notes, pairs=pairs)


@blueprint.post("/bonus")
def set_bonus_tile(game_id: int) -> Response:
    """Sets a tile's goals for every seat, or its face for one, and goes on to the next of which nothing is known."""
    view = _view(game_id)
    seat, tile = view.seat or 0, forms.number("tile", 0, LINE_TILES[-1]) or 0
    city = view.state.cities[seat]
    if forms.last("goals"):
        first, second = forms.choice("goals", [",".join(pair) for pair in PAIRS]).split(",")
        record(view, SetBonus(_with_goals(city, tile, (first, second))))
    else:
        face = forms.choice("face", ("flipped", "open", "rest-open"))
        said = dict.fromkeys(city.unknown_tiles if face == "rest-open" else [tile], face == "flipped")
        record(view, SetFlipped(seat, tuple(said.get(n, old) for n, old in enumerate(city.bonus_flipped))))
    unknown = sorted(View(game_id).state.cities[seat].unknown_tiles, key=lambda other: other < tile)
    return forms.go(view.url(".bonus_tile", seat=seat, tile=unknown[0]) if unknown else view.url())


@blueprint.get("/odds")
def odds(game_id: int) -> str:
    """For the drop that has yet to fall."""
    view = _view(game_id)
    bag = view.state.bag_in(view.state.round + bool(view.state.drop)) or CUBES
    rows = [(x, bag[x], 1 - chances[0], sum(chances[MANY_CUBES:])) for x, chances in shaker.odds(bag).items()]
    return view.render("city/play_odds.html", rows=rows)
