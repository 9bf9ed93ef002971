"""The page on which a player says what a bonus tile asks for, or whether they have earned it."""

from flask import Blueprint, Response

from scoring.city import bonus
from scoring.city.board import CORNER_TILE, LINE_TILES
from scoring.city.bonus import PAIRS
from scoring.city.score import score
from table.city.state import CityState
from table.tracker.evidence import Said
from web import forms
from web.city import drawing
from web.city.answers import city_view
from web.services import services

blueprint = Blueprint("bonus_tiles", __name__, url_prefix="/games/<int:game_id>/bonus")


@blueprint.get("")
def show(game_id: int) -> str:
    view = city_view(game_id)
    seat = view.meant_seat
    tile = forms.number("tile", 0, CORNER_TILE) or 0
    city = view.state.cities[seat]
    shot = view.state.shots.get(seat)
    back = forms.local_url("back", view.url())
    board = drawing.of_city(city)
    for number, other in board.edge.items():
        other.link = view.url(".show", seat, tile=number, back=back)
    board.edge[tile].looks.add("chosen")
    upright = board.edge[tile].places[0][0] >= 0  # it lies along the west side
    return view.render(
        "city/bonus.html",
        seat=seat,
        tile=tile,
        back=back,
        board=board,
        upright=upright,
        shot=shot if shot and services().album.has(shot.photo) else None,
        notes=score(city).notes_for_bonus(tile),
        doubtful=bonus.doubtful(city),
        pairs={",".join(pair): drawing.of_bonus_tile(pair, upright=upright) for pair in PAIRS},
    )


def _goals_said(state: CityState, seat: int, tile: int) -> list[Said]:
    """Each tile is in the box once, so another that had these goals loses them. A second tap takes the first back."""
    first, second = forms.choice("goals", [",".join(pair) for pair in PAIRS]).split(",")
    city = state.cities[seat]
    twins = [other for other in LINE_TILES if set(city.goals_of(other) or ()) == {first, second}]
    said = [Said("goals", [other, None]) for other in twins]
    if city.goals_of(tile) != (first, second):
        said.append(Said("goals", [tile, [first, second]]))
    return [*said, Said("earned", [tile, None], state.ids[seat])]


def _earned_said(state: CityState, seat: int, tile: int) -> list[Said]:
    """Of this tile; or that "none" of the seat's doubtful tiles is earned, or "nobody's" is."""
    answer = forms.choice("earned", ("yes", "no", "none", "nobody's"))
    if answer in ("yes", "no"):
        return [Said("earned", [tile, answer == "yes"], state.ids[seat])]
    seats = [seat] if answer == "none" else state.seats
    return [Said("earned", [one, False], state.ids[n]) for n in seats for one in bonus.doubtful(state.cities[n])]


@blueprint.post("")
def say(game_id: int) -> Response:
    """Goes on to the next tile that may have been earned, or in a game under way, whose goals are not known."""
    view = city_view(game_id)
    seat = view.meant_seat
    tile = forms.number("tile", 0, LINE_TILES[-1]) or 0
    if view.game.setup.deals:
        raise forms.malformed()
    if forms.last("goals"):
        onward = view.say(*_goals_said(view.state, seat, tile))
    else:
        onward = view.say(*_earned_said(view.state, seat, tile))
    cities = view.state.cities
    if view.state.over:
        seats = sorted(view.state.seats, key=lambda other: other != seat)
        left = [(other, one) for other in seats for one in bonus.doubtful(cities[other])]
    else:
        left = [(seat, one) for one in LINE_TILES if one > tile and not cities[seat].goals_of(one)]
    if not left or forms.last("one"):
        return onward
    return forms.go(view.url(".show", left[0][0], tile=left[0][1], back=forms.local_url("back", view.url())))
