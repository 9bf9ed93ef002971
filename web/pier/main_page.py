"""The main page of a game of Pier 1. A half-made turn is in its address, so Back takes a step back."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from flask import Blueprint, Response

from scoring.errors import Phrase
from scoring.fields import Place
from scoring.hint import OFFERED
from scoring.pier import cards, moves, notation
from scoring.pier.cards import Card, PlacedCard
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier, step
from scoring.pier.score import score
from scoring.pier.words import FISH_NAMES
from table.errors import Stale
from table.pier import advice
from table.pier.state import PierState
from table.tracker.evidence import Said, Use
from web import forms
from web.boards import Board, Cell
from web.pier import drawing
from web.pier.score_board import pier_view
from web.play.view import View
from web.services import services

blueprint = Blueprint("pier_play", __name__, url_prefix="/games/<int:game_id>")


def small_board(view: View, seat: int = 0) -> Board:
    doubtful = view.state.doubted_places(0)
    board = drawing.of_cards(view.state.pier.placed if view.state.pier else {})
    return board.include(doubtful).mark(doubtful, "unsure")


def gaps(pier: Pier, margin: int = 0) -> list[Place]:
    """The empty places within the pier's frame, or within so many places of it."""
    rows, columns = (range(-margin, max(axis) + 1 + margin) for axis in zip(*pier.cards, strict=True))
    return [(row, column) for row in rows for column in columns if (row, column) not in pier.cards]


def _cells(wanted: Collection[Card | None]) -> dict[Card, Cell]:
    return {card: drawing.cell(PlacedCard(card)) for card in cards.CARDS if card in wanted}


def _unseen(state: PierState) -> set[Card]:
    """Until the owner has entered the deck, any red vendor may be in it twice."""
    assert state.pier
    unseen = set(state.unseen())
    if state.setup.settings.deck_is_stand_in and not state.setup.deals:
        seen = [*state.pier.cards.values(), state.card]
        reds = {card for card in cards.level_cards(state.level) if card in cards.VENDORS and card[0] == "R"}
        unseen |= {card for card in reds if seen.count(card) < 2}
    return unseen


def show(view: View) -> str:
    """The ring to lay out, the turn so far, or the end."""
    state: PierState = view.state
    pier = state.pier
    card = state.card
    current = view.is_current(0)
    if not pier:
        return view.render("pier/pier.html", board=drawing.of_cards({}).include(cards.RING_PLACES))
    shown = _explained(view, pier)
    place = forms.place("place") if current else None
    if state.over:
        shown["inspection"] = score(pier)
    elif not card or (current and forms.last("redraw") and not state.setup.deals):
        if not view.followed or (current and (forms.last("hint") or forms.last("redraw"))):
            shown["choices"] = _cells(cards.CARDS if forms.last("every_card") else {*_unseen(state), card})
    elif current and forms.last("hint"):
        shown = _hinted(view, pier, card)
    elif not place or place not in moves.open_places(pier):
        shown["board"].offer("place", moves.open_places(pier)).mark(moves.open_places(pier), "open")
        shown["unseen"] = _cells(_unseen(state)) if state.turn < state.last else {}
    elif forms.last("push"):
        shown = _after_the_push(view, pier, card, PierMove(place, forms.choice("push", moves.WAYS)))
    else:
        shown = _placed(pier, card, place)
    drawn = drawing.cell(PlacedCard(card)) if card and not shown.get("choices") else None
    return view.render("pier/pier.html", drawn=drawn, **shown)


def _explained(view: View, pier: Pier) -> dict[str, Any]:
    """A tap on a card says what the final inspection makes of it. One on a gap or a doubt opens the editor."""
    state: PierState = view.state
    at = forms.place("why")
    inspection = score(pier)
    board = small_board(view)
    explained = pier.cards.keys() - set(state.doubted_places(0))
    if not state.setup.deals:
        editable = list(board.cells) if state.card else [*board.cells, *gaps(pier)]
        board.link(editable, lambda place: view.editor_url(0, place))
    board.link(explained, lambda place: view.url(why=None if place == at else forms.place_text(place)))
    if state.over:
        board.mark((place for place, card in inspection.final.cards.items() if card == cards.FACE_DOWN), "faded")
    if not at or at not in explained:
        return {"board": board}
    known = inspection.certain_notes if view.result.lacks[0] else inspection.notes
    notes = [note for note in known if at in note.places]
    board.mark([at], "chosen").mark({place for note in notes for place in note.places} - {at}, "lit")
    return {"board": board, "notes": notes, "change_url": view.editor_url(0, at)}


def _placed(pier: Pier, card: Card, place: Place) -> dict[str, Any]:
    """The card is down. Each of its sides is a button that pushes it that way, and it can still go elsewhere."""
    board = drawing.of_cards(pier.placed | {place: PlacedCard(card)})
    board.offer("place", set(moves.open_places(pier)) - {place}).mark([place], "new")
    for push, way in moves.WAYS.items():
        board.include([step(place, way)]).cells[step(place, way)].tap = "push", push
    return {"board": board, "place": place}


def _after_the_push(view: View, pier: Pier, card: Card, pushed: PierMove) -> dict[str, Any]:
    """A tap on a MOMO finds it, and one on a red vendor inspects it. A second tap takes either back."""
    turns = [turn for turn in moves.turns_at(pier, card, pushed.place) if turn.push == pushed.push]
    found = replace(pushed, remove=forms.place("remove"))
    move = next(move for move in (replace(found, inspect=forms.place("inspect")), found, pushed) if move in turns)
    momo = {turn.remove for turn in turns if turn.remove}
    vendors = {turn.inspect for turn in turns if turn.inspect and turn.remove == move.remove}
    after = moves.play(pier, card, move)
    board = drawing.of_pier(after)
    for name, places, chosen in (("remove", momo, move.remove), ("inspect", vendors, move.inspect)):
        board.offer(name, places).mark(places - {chosen}, "offered").mark([chosen], "new")
        if chosen:
            board.cells[chosen].tap = name, ""
    return {
        "board": board,
        "place": move.place,
        "can_find": momo and not move.remove,
        "can_inspect": vendors and not move.inspect,
        "tried": services().worker.run(advice.try_move, view.state, move),
        # In a game that is played for its own sake, nobody is told of a better move unasked.
        "judged": view.game.setup.use != Use.PLAY or bool(forms.last("judge")),
        "moved": [] if view.result.lacks[0] else _markers_moved(pier, after),
    }


def _markers_moved(before: Pier, after: Pier) -> list[Phrase]:
    pairs = zip(FISH_NAMES, before.markers, after.markers, strict=True)
    return [
        Phrase("The {fish} goes to space {space}.", fish=fish, space=now) for fish, then, now in pairs if now != then
    ]


def _hinted(view: View, pier: Pier, card: Card) -> dict[str, Any]:
    offered = services().worker.run(advice.hints, view.state)
    hint = offered[min(forms.number("hint", 1, OFFERED) or 1, len(offered)) - 1]
    doubtful = view.state.doubted_places(0)
    board = drawing.of_move(pier, card, hint.move, hint.places_now)
    board.link(doubtful, lambda place: view.editor_url(0, place)).mark(doubtful, "unsure")
    return {"board": board, "hints": offered, "tried": hint, "judged": True}


@blueprint.post("/draw")
def draw_card(game_id: int) -> Response:
    view = pier_view(game_id)
    if view.game.setup.deals:
        raise forms.malformed()
    return view.say_if_current(0, lambda: [Said("draw", forms.choice("card", cards.CARDS), 0)])


@blueprint.post("/play")
def play(game_id: int) -> Response:
    view = pier_view(game_id)
    move = forms.parsed("move", notation.parse_move)

    def words() -> list[Said]:
        state: PierState = view.state
        if not state.pier or not state.card or state.card != forms.last("card"):
            raise Stale()
        moves.play(state.pier, state.card, move)
        turn = {"rows": notation.rows_json(state.pier.placed), "card": state.card, "move": move.to_json()}
        return [Said("move", turn, 0)]

    return view.say_if_current(0, words)
