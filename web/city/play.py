"""A tracked game of Shake That City, as the shared pages see it. See `web.play.protocol`."""

from collections.abc import Mapping
from random import SystemRandom
from typing import Any

from flask import request

from scoring.city.board import City
from scoring.city.moves import CityMove
from scoring.city.pieces import EMPTY, MAX_PLAYERS, ROUNDS, SIDES
from scoring.city.settings import CitySettings
from scoring.errors import BadInput, Phrase
from scoring.hint import Hint
from table.city.actions import Lay, SetActive, SetRound, SetSide
from table.city.setup import CitySetup
from table.city.state import CityState, Frame
from table.model import Action
from table.review import Miss
from web import forms
from web.boards import Board
from web.city import drawing, play_round, seen, words
from web.play.protocol import Comparison, PlayPages, Scene, Start
from web.play.view import View
from web.services import services


def _new_setup(shared: Mapping[str, Any], start: Start) -> CitySetup:
    """Bonus tiles are dealt for the screen, or if asked for. A game under way has its own on the table already."""
    first = forms.number("round", 2, ROUNDS) if start == Start.UNDER_WAY else 1
    if not first:
        raise BadInput("Say which round is being played.")
    choices = {"side": forms.choice("side", SIDES, SIDES[0]), "house_rules": request.form.getlist("house_rule")}
    setup = CitySetup.parse({**shared, **choices, "first": first}, services().profile.settings(CitySettings))
    seen.keep_side(setup.side)
    deals_bonus = start == Start.SCREEN or (start == Start.TABLE and forms.last("deal_bonus"))
    return setup.with_dealt_bonus(SystemRandom()) if deals_bonus else setup


def _setup_changes(state: CityState) -> list[Action]:
    """The form says which round it `showed`, as play may have moved on while it was open."""
    changes: list[Action] = [SetSide(forms.choice("side", SIDES, state.setup.side))]
    showed, active = forms.number("showed", 1, ROUNDS + 1), forms.number("active", 0, len(state.seats) - 1)
    if showed and active not in (None, state.active_in(showed)):
        changes.append(SetActive(showed, active or 0))
    if showed and (really := forms.number("round", 1, ROUNDS)) and really != showed:
        changes.append(SetRound(state.round + really - showed))
    return changes


def _title(state: CityState) -> Phrase:
    return Phrase("Final scores") if state.over else Phrase("Round {round} of {last}", round=state.round, last=ROUNDS)


def _with_move(before: City, move: CityMove, view: View, hint: Hint | None = None) -> Board:
    after = before.changed(dict.fromkeys(move.cells, move.type or EMPTY))
    return drawing.of_move(before, after, hint.places if hint else (), view.holder.turn)


def _hinted(view: View, seat: int, hint: Hint[CityMove]) -> tuple[Board, Action]:
    return _with_move(view.state.cities[seat], hint.move, view, hint), Lay(view.state.round, seat, hint.move)


def _scene(view: View, frame: Frame) -> Scene:
    turn = view.holder.turn
    boards = [drawing.of_city(city, turn, edge=False) for city in frame.cities]
    if frame.seat is not None and frame.before:
        before, after = frame.before, frame.cities[frame.seat]
        boards[frame.seat].mark((cell for cell in boards[frame.seat].cells if before[cell] != after[cell]), "new")
    if not frame.drop:
        return Scene(boards, frame.totals)
    correct_url = "" if view.game.setup.deals else view.url("city_play.drop", round=frame.round)
    return Scene(boards, frame.totals, drawing.of_drop(frame.drop, turn), correct_url)


def _comparison(view: View, miss: Miss) -> Comparison:
    step = miss.step
    before = step.before if not step.move.relocate else step.after.changed(dict.fromkeys(step.move.cells, EMPTY))
    played, better = _with_move(before, step.move, view), _with_move(step.before, miss.better.move, view, miss.better)
    played.edge, better.edge = {}, {}
    return Comparison(
        Phrase("Round {number} cost about {cost}", number=step.round, cost=f"{miss.cost:.1f}"), played, better
    )


PLAY = PlayPages(
    seats=range(1, MAX_PLAYERS + 1),
    own_subject="city",
    variants=words.SIDES,
    parts=words.PARTS,
    new_setup=_new_setup,
    setup_changes=_setup_changes,
    show=play_round.show,
    moment=lambda state: state.round,
    title=_title,
    has_move=lambda state, seat: seat in state.waiting,
    hinted=_hinted,
    scene=_scene,
    comparison=_comparison,
    entry_pages={"shake": "city_play.drop"},
)
