"""The main page of a game of Shake That City. A half-made move is in its address, so Back takes a step back."""

from typing import Any

from scoring.city import bonus, fitting, hints, moves, shaker
from scoring.city import words as rules_words
from scoring.city.board import CELLS
from scoring.city.moves import CityMove
from scoring.city.pieces import CUBES, EMPTY
from scoring.hint import OFFERED, Hint
from table.city import advice
from table.city.rework import score_of
from table.city.state import CityState
from table.city.steps import Kind
from table.tracker.doubts import About
from table.tracker.evidence import Use
from web import forms, language
from web.boards import Board
from web.city import drawing
from web.city.placing import handle, placing
from web.play.view import View
from web.services import services


def _shown_seat(view: View) -> int | None:
    """None for the whole table."""
    state: CityState = view.state
    if view.linked_seat is not None or not view.is_shared:
        return view.linked_seat or 0
    if state.over or forms.last("all"):
        return None
    if view.seat is None and not (state.shots or state.setup.watched):
        return state.waiting[0] if state.drop else None  # the phone is passed round
    alike = len({city.rows for city in state.cities}) == 1
    return 0 if view.seat is None and alike and state.setup.use == Use.HINT else view.seat


def show(view: View) -> str:
    state: CityState = view.state
    seat = _shown_seat(view)
    drop = drawing.of_drop(state.drop, view.holder.turn) if state.drop else None
    if drop and (doubt := state.doubted(About.DROP)):
        drop.mark(doubt.places, "unsure")
    if seat is None and state.setup.use == Use.HINT and not (state.over or forms.last("all")):
        return view.render("play/whose.html", by_board=True)
    if seat is None:
        return view.render("city/table.html", drop=drop)
    shown = _explained(view, seat)
    if view.is_current(seat) and forms.last("relocate") and "relocate" in state.powers(seat):
        shown = _relocating(view, seat)
    elif state.drop and seat in state.waiting:
        shown |= _moving(view, seat)
    last_turn = state.played(seat) or state.played(seat, state.round - 1)
    passed = last_turn and last_turn.kind == Kind.FORCED_PASS
    return view.render("city/board.html", seat=seat, drop=drop, passed=passed, **shown)


def _marked(view: View, seat: int, board: Board) -> Board:
    """With the seat's latest tiles outlined while the game is on, and its doubtful cells marked."""
    state: CityState = view.state
    laid = [step.move.cells for step in state.steps if (step.seat, step.kind) == (seat, Kind.MOVE)]
    if laid and not state.over:
        board.mark(set(laid[-1]).difference(state.doubted_places(seat)), "last")
    return board.mark(state.doubted_places(seat), "unsure")


def small_board(view: View, seat: int) -> Board:
    return _marked(view, seat, drawing.of_city(view.state.cities[seat], view.holder.turn, edge=False))


def _explained(view: View, seat: int) -> dict[str, Any]:
    """The board. A tap on a tile says what it earns, and one on an empty or doubtful cell opens the editor."""
    state: CityState = view.state
    city = state.cities[seat]
    at = forms.place("why")
    result = score_of(city)
    notes = result.notes if advice.quotes_points(state) else result.certain_notes
    board = drawing.of_scored_city(city, notes if state.over else (), view.holder.turn)
    explained = state.tokens(seat).keys() - set(state.doubted_places(seat))
    if not state.setup.deals:
        board.link(CELLS, lambda cell: view.editor_url(seat, cell))
    board.link(explained, lambda cell: view.url(seat=seat, why=None if cell == at else forms.place_text(cell)))
    for number, tile in board.edge.items():
        tile.link = view.url("bonus_tiles.show", seat, tile=number)
    if not at or at not in explained:
        return {"board": _marked(view, seat, board)}
    own = [note for note in result.notes_at(at) if note in notes]
    board.mark([at], "chosen").mark({cell for note in own for cell in (*note.places, *note.because)} - {at}, "lit")
    return {"board": board, "notes": own, "change_url": view.editor_url(seat, at)}


def _moving(view: View, seat: int) -> dict[str, Any]:
    """The drop's patterns; and the hints, or where the chosen pattern fits, or a placement that is being tried."""
    state: CityState = view.state
    city = state.cities[seat]
    offer = state.offer(seat)
    current = view.is_current(seat)
    colour = forms.choice("colour", CUBES, "") if current else ""
    chosen = placing(city, offer, colour, forms.number("turn", 0, 3) or 0, forms.place("at"))
    shown: dict[str, Any] = {
        "colour": colour,
        "placing": chosen,
        "taken": offer.taken,
        "patterns": {
            letter: drawing.of_drop(offer.drop, view.holder.turn + chosen.turn * (letter == colour), letter)
            for letter in shaker.colours(offer.drop)
        },
    }
    if seat in state.missing:
        if not state.tokens(seat):  # with no board to draw, the patterns take its place
            shown["board"] = drawing.of_drop(offer.drop, view.holder.turn, colour or None)
        return shown
    if current and (forms.last("bar") or (forms.last("hint") and not state.bar_is_known(seat))):
        return shown | {"asks_for_the_bar": True, "onward": language.here() if forms.last("hint") else ""}
    outlook = advice.outlook(state, seat, state.round)
    shown["needs_round"] = hints.needs_round(city, offer, outlook)
    shown["why_pass"] = fitting.why_pass(city, offer)
    if current and forms.last("hint"):
        return shown | _hinted(view, seat)
    if not chosen.colour:
        return shown | {"why_nowhere": colour and fitting.why_nowhere(city, offer, colour)}
    if not chosen.move:
        board = drawing.of_city(city, view.holder.turn).mark(chosen.places, "fits")
        board.numbered = True  # as it will be with a move on it, so that no cell shifts under the thumb
    else:
        with_points = advice.quotes_points(state)
        shown["tried"] = services().worker.run(hints.try_move, city, offer, outlook, chosen.move, with_points)
        # In a game that is played for its own sake, nobody is told of a better move unasked.
        shown["judged"] = state.setup.use != Use.PLAY or bool(forms.last("judge"))
        board = _with_move(view, seat, shown["tried"], lit=shown["judged"])
    handles = {handle(option) for option in chosen.options} - set(chosen.move.cells if chosen.move else ())
    return shown | {"board": board.offer("at", sorted(chosen.places)).mark(handles, "open")}


def _with_move(view: View, seat: int, hint: Hint[CityMove], lit: bool = True) -> Board:
    city = view.state.cities[seat]
    after = moves.play(city, view.state.offer(seat), hint.move)
    board = drawing.of_move(city, after, hint.places if lit else (), view.holder.turn)
    return board.mark(view.state.doubted_places(seat), "unsure")


def _hinted(view: View, seat: int) -> dict[str, Any]:
    state: CityState = view.state
    city = state.cities[seat]
    offer = state.offer(seat)
    outlook = advice.outlook(state, seat, state.round)
    offered = services().worker.run(hints.hints, city, offer, outlook, advice.quotes_points(state))
    if not offered:
        return {}
    number = min(forms.number("hint", 1, OFFERED) or 1, len(offered))
    shown = {"hints": offered, "tried": offered[number - 1], "judged": True}
    if bonus.unknown_goals(city):
        tile = services().worker.run(hints.goal_to_ask, city, offer, outlook)
        shown["goals_note"] = rules_words.WITHOUT_GOALS if tile is None else rules_words.ask_for_goals(tile)
        wanted = bonus.unknown_goals(city)[0] if tile is None else tile
        only_one = None if tile is None else 1
        shown["goals_url"] = view.url("bonus_tiles.show", seat, tile=wanted, back=language.here(), one=only_one)
    board = _with_move(view, seat, offered[number - 1])
    board.link(state.doubted_places(seat), lambda cell: view.editor_url(seat, cell))
    return shown | {"board": board}


def _relocating(view: View, seat: int) -> dict[str, Any]:
    """The power that moves a tile: a tap on the tile, then on an empty cell."""
    city = view.state.cities[seat]
    tiles = view.state.tokens(seat)
    empty = city.cells_of(EMPTY)
    source = forms.place("source")
    target = forms.place("target")
    if not source or source not in tiles:
        return {"relocating": True, "board": drawing.of_city(city, view.holder.turn).offer("source", tiles)}
    target = target if target in empty else None
    board = drawing.of_city(moves.relocated(city, source, target) if target else city, view.holder.turn)
    board.offer("source", tiles).offer("target", empty).mark([source], "chosen").mark([target], "new")
    return {"relocating": True, "source": source, "target": target, "board": board}
