"""The main page of a tracked game of Shake That City. A half-made move is in its address, so Back takes a step back."""

from typing import Any

from scoring.city import moves, shaker
from scoring.city.board import CELLS
from scoring.city.moves import CityMove
from scoring.city.pieces import EMPTY
from scoring.city.score import score
from table.city.actions import Lay, Relocate, TakeBack
from table.city.state import CityState
from web import forms
from web.boards import Board
from web.city import drawing
from web.city.placing import Placing, handle, placing
from web.play.view import View


def show(view: View) -> str:
    """The whole table at the end, or for a phone that only looks on. Otherwise one seat's board."""
    state: CityState = view.state
    if view.is_shared and state.finished and view.linked_seat is None:
        return view.render("city/play_end.html", boards=_small_boards(view), margin=_margin(state))
    drop = state.drop and drawing.of_drop(state.drop, view.holder.turn)
    if drop:
        drop.mark(view.doubted_places("shake", None, drawing.DROP_PLACES), "unsure")
    if view.seat is None and view.followed:
        return view.render("city/play_table.html", boards=_small_boards(view), drop=drop)
    seat = next(seat for seat in (view.seat, *state.boards_missing, *state.waiting, 0) if seat is not None)
    can_move = bool(state.drop) and seat in state.waiting and seat not in state.boards_missing and not view.followed
    if view.is_current and forms.last("relocate") and "relocate" in state.powers(seat):
        shown = _relocating(view, seat)
    elif can_move:
        shown = _moving(view, seat)
    else:
        shown = _explained(view, seat)
    return view.render("city/play_round.html", seat=seat, drop=drop, take_back=_take_back(state, seat), **shown)


def _margin(state: CityState) -> int:
    first, second, *_ = sorted(state.totals, reverse=True)
    return first - second


def _small_boards(view: View) -> list[Board]:
    return [
        _marked(view, seat, drawing.of_city(city, view.holder.turn, False))
        for seat, city in enumerate(view.state.cities)
    ]


def _marked(view: View, seat: int, board: Board) -> Board:
    """With the seat's latest tiles outlined while the game is on, and the camera's guesses marked."""
    latest = view.state.last_placement(seat)
    cells = set(latest.move.cells if latest else ())
    doubted = view.doubted_places("city", seat, cells)
    if not view.state.over:
        board.mark(cells.difference(doubted), "last")
    return board.mark(doubted, "unsure")


def _take_back(state: CityState, seat: int) -> TakeBack | None:
    """Offered on the page itself only for a move that breaks the rules."""
    latest = state.last_placement(seat)
    return TakeBack(latest.round, seat) if latest and latest.fault and not latest.accepted else None


def _explained(view: View, seat: int) -> dict[str, Any]:
    """The board, on which a tap on a tile says what it earns, and one on a bonus tile opens its page."""
    city, at = view.state.cities[seat], forms.place("why")
    result = score(city)
    board = (
        drawing.of_scored_city(city, result, view.holder.turn)
        if view.state.over
        else drawing.of_city(city, view.holder.turn)
    )
    tiles = [cell for cell in CELLS if city[cell] != EMPTY]
    board.link(tiles, lambda cell: view.url(seat=seat, why=None if cell == at else forms.place_text(cell)))
    for number, tile in board.edge.items():
        tile.link = view.url("city_play.bonus_tile", seat=seat, tile=number)
    if at not in tiles:
        return {"board": _marked(view, seat, board)}
    notes = result.notes_at(at)
    board.mark([at], "chosen").mark({cell for note in notes for cell in (*note.places, *note.because)} - {at}, "lit")
    change_url = view.url("checking.correction", subject="city", seat=seat, at=forms.place_text(at))
    return {"board": board, "notes": notes, "change_url": change_url}


def _moving(view: View, seat: int) -> dict[str, Any]:
    state: CityState = view.state
    city, offer, turn = state.cities[seat], state.offer(seat), view.holder.turn
    colour = forms.last("colour") if view.is_current else ""
    chosen = placing(city, offer, colour, forms.number("turn", 0, 3) or 0, forms.place("at"))
    patterns = {
        letter: drawing.of_drop(offer.drop, turn + (chosen.turn if letter == colour else 0), letter)
        for letter in shaker.colours(offer.drop)
    }
    shown = {
        "placing": chosen,
        "taken": offer.taken,
        "patterns": patterns,
        "passing": Lay(state.round, seat, CityMove()) if moves.may_pass(city, offer) else None,
    }
    return shown | (_with_pattern(view, seat, chosen) if chosen.colour else _explained(view, seat))


def _with_pattern(view: View, seat: int, chosen: Placing) -> dict[str, Any]:
    city, move = view.state.cities[seat], chosen.move
    after = moves.play(city, view.state.offer(seat), move) if move else city
    laid = set(move.cells if move else ())
    board = drawing.of_city(after, view.holder.turn).offer("at", sorted(chosen.places)).mark(laid, "new")
    board.mark({handle(option) for option in chosen.options} - laid, "open")
    if not move:
        return {"board": board}
    return {"board": board, "action": Lay(view.state.round, seat, move), "gain": score(after).total - score(city).total}


def _relocating(view: View, seat: int) -> dict[str, Any]:
    """The power that moves a tile: a tap on the tile, then on an empty cell."""
    city = view.state.cities[seat]
    empty = city.cells_of(EMPTY)
    tiles, source, target = [cell for cell in CELLS if cell not in empty], forms.place("source"), forms.place("target")
    if not source or source not in tiles:
        return {"relocating": True, "board": drawing.of_city(city, view.holder.turn).offer("source", tiles)}
    action = Relocate(seat, source, target) if target and target in empty else None
    board = drawing.of_city(moves.relocated(city, source, action.target) if action else city, view.holder.turn)
    board.offer("source", tiles).offer("target", empty).mark([source], "chosen").mark([target] if action else [], "new")
    return {"relocating": True, "source": source, "action": action, "board": board}
