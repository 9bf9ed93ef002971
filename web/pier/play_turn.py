"""The pages of a tracked game of Pier 1. A half-made turn is in the address, so Back takes a step back."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, abort, render_template

from scoring.fields import Place
from scoring.pier import cards, cards_check, moves
from scoring.pier.cards import Card, PlacedCard
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier, step
from scoring.pier.score import STARS, score
from table.errors import Stale
from table.pier.actions import Draw, PlayCard, SetCounters
from table.pier.state import PierState
from web import forms
from web.boards import Cell
from web.pier import drawing
from web.pier.score_board import Counters
from web.play.game import record
from web.play.view import View

blueprint = Blueprint("pier_play", __name__, url_prefix="/games/<int:game_id>")


def _view(game_id: int) -> View:
    """Of a game whose pier has been seen."""
    view = View(game_id)
    return view if isinstance(view.state, PierState) and view.state.pier else abort(404)


@blueprint.app_template_global()
def cards_to_draw(state: PierState) -> dict[Card, Cell]:
    """Every card of the level, as the deck may be a stand-in; every card of all, while the level is a guess."""
    in_level = cards.CARDS if state.setup.level is None else cards.level_cards(state.level, state.setup.settings.deck)
    offered = (card for card in cards.CARDS if card in in_level or (cards.is_momo(card) and "M" in in_level))
    return {card: drawing.cell(PlacedCard(card)) for card in offered}


def show(view: View) -> str:
    """The ring to lay out, the turn so far, or the end."""
    state: PierState = view.state
    pier, card = state.pier, state.card
    if not pier:
        return view.render("pier/play_ring.html", board=drawing.of_cards({}).include(cards.RING_PLACES))
    redrawing = view.is_current and bool(forms.last("redraw")) and not state.setup.deals
    can_move = card and not view.followed and not redrawing
    place = forms.place("place") if can_move and view.is_current else None
    if not card or not place or place not in moves.open_places(pier):
        shown = _explained(view, pier)
        if can_move:
            shown["board"].offer("place", moves.open_places(pier)).mark(moves.open_places(pier), "open")
    elif forms.last("push"):
        shown = _after_the_push(view, pier, card, PierMove(place, forms.choice("push", moves.WAYS)))
    else:
        shown = _placed(view, pier, card, place)
    drawn = drawing.cell(PlacedCard(card)) if card and not redrawing else None
    oddities = cards_check.warnings(pier, state.setup.settings.deck)
    return view.render("pier/play_turn.html", drawn=drawn, oddities=oddities, stars=STARS, **shown)


def _explained(view: View, pier: Pier) -> dict[str, Any]:
    """The pier, on which a tap on a card says what the final inspection makes of it."""
    at, result = forms.place("why"), score(pier)
    board = drawing.of_pier(pier, view.holder.turn).mark(view.doubted_places("pier", None, pier.cards), "unsure")
    board.link(pier.cards, lambda place: view.url(why=None if place == at else forms.place_text(place)))
    if view.state.over:
        board.mark((place for place, card in result.final.cards.items() if card == cards.FACE_DOWN), "faded")
    if not at or at not in pier.cards:
        return {"board": board}
    notes = result.notes_at(at)
    board.mark([at], "chosen").mark({place for note in notes for place in note.places} - {at}, "lit")
    change_url = view.url("checking.correction", subject="pier", at=forms.place_text(at))
    return {"board": board, "notes": notes, "change_url": change_url}


def _placed(view: View, pier: Pier, card: Card, place: Place) -> dict[str, Any]:
    """The card is down. Each of its sides is a button that pushes it that way, and it can still go elsewhere."""
    board = drawing.of_cards(pier.placed | {place: PlacedCard(card)}, view.holder.turn)
    board.offer("place", set(moves.open_places(pier)) - {place}).mark([place], "new")
    for push, way in moves.WAYS.items():
        board.include([step(place, way)]).cells[step(place, way)].tap = "push", push
    return {"board": board, "place": place}


def _whole_turns(pier: Pier, card: Card, pushed: PierMove) -> list[PierMove]:
    """The turns that begin with this push."""
    return [move for move in moves.legal_moves(pier, card) if (move.place, move.push) == (pushed.place, pushed.push)]


def _after_the_push(view: View, pier: Pier, card: Card, pushed: PierMove) -> dict[str, Any]:
    """A tap on a MOMO finds it, and one on a red vendor inspects it. A second tap takes either back."""
    turns = _whole_turns(pier, card, pushed)
    found = replace(pushed, remove=forms.place("remove"))
    move = next(move for move in (replace(found, inspect=forms.place("inspect")), found, pushed) if move in turns)
    momo = {turn.remove for turn in turns if turn.remove}
    vendors = {turn.inspect for turn in turns if turn.inspect and turn.remove == move.remove}
    board = drawing.of_pier(moves.play(pier, card, move), view.holder.turn)
    for name, places, chosen in (("remove", momo, move.remove), ("inspect", vendors, move.inspect)):
        board.offer(name, places).mark(places - {chosen}, "offered").mark([chosen], "new")
        if chosen:
            board.cells[chosen].tap = name, ""
    action = PlayCard(view.state.turn, card, move)
    return {"board": board, "place": move.place, "move": move, "action": action, "momo": momo, "vendors": vendors}


@blueprint.post("/draw")
def draw_card(game_id: int) -> Response:
    view = _view(game_id)
    if not view.is_current:
        raise Stale()
    return record(view, Draw(view.state.turn, forms.choice("card", cards.CARDS)))


@blueprint.post("/push")
def push(game_id: int) -> Response:
    """A push that leaves nothing to find or inspect is the whole turn."""
    view = _view(game_id)
    state, place = view.state, forms.as_place(forms.last("place"))
    if not view.is_current or not state.card:
        raise Stale()
    so_far: dict[str, Any] = {"moment": view.moment, "place": forms.place_text(place)}
    if not forms.last("push"):
        return forms.go(view.url(**so_far))
    move = PierMove(place, forms.choice("push", moves.WAYS))
    if len(_whole_turns(state.pier, state.card, move)) > 1:
        return forms.go(view.url(**so_far, push=move.push))
    return record(view, PlayCard(state.turn, state.card, move))


@blueprint.get("/score-board")
def counters(game_id: int) -> str:
    """The markers and counts that have been tapped so far are in the address, until they are saved."""
    view = _view(game_id)
    pier = view.state.pier
    sent = (forms.number(f"fish-{fish}", 0, len(track)) for fish, track in enumerate(pier.tracks.spaces))
    markers = tuple(old if new is None else new for old, new in zip(pier.markers, sent, strict=True))
    tapped = replace(Counters.of(pier), markers=markers).tapped(pier.tracks)
    shown = replace(pier, markers=tapped.markers, points=tapped.points, momo_removed=tapped.momo_removed)
    return view.render(
        "pier/play_counters.html",
        pier=shown,
        result=score(shown),
        stars=STARS,
        action=SetCounters(tapped.markers, tapped.points, tapped.momo_removed),
        unseen=[drawing.cell(PlacedCard(card)) for card in view.state.unseen()],
    )


@blueprint.get("/sheet")
def sheet(game_id: int) -> str:
    """The final inspection, step by step."""
    result = score(_view(game_id).state.pier)
    steps = [(note, drawing.of_pier(pier).mark(note.places, "lit")) for note, pier in result.steps]
    return render_template("pier/score_sheet.html", result=result, steps=steps)
