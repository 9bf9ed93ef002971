"""A game of Shake That City, as the shared pages see it. See `web.play.protocol`."""

from dataclasses import dataclass
from random import SystemRandom
from typing import Any

from flask import request

from scoring.city import bonus, notation, winners
from scoring.city.board import City
from scoring.city.moves import CityMove
from scoring.city.pieces import EMPTY, MAX_PLAYERS, ROUNDS, SIDES
from scoring.city.score import disagreements
from scoring.errors import Phrase
from scoring.fields import Place
from scoring.hint import Hint
from table.city.setup import HOUSE_RULES
from table.city.state import CityState, Frame
from table.review import Miss
from table.tracker.doubts import About
from table.tracker.evidence import Said, Use
from vision.reading import tokens_of
from web import forms, language, memory
from web.boards import Board
from web.city import drawing, main_page, words
from web.play.protocol import BetterMove, Editable, Notice, PlayPages, Scene
from web.play.view import View


@dataclass(frozen=True)
class _Side:
    """The side that this phone last played on."""

    name: str = SIDES[0]


def _side() -> str:
    """The one that the form sent, which is remembered for this phone's next score or hint."""
    if forms.last("side"):
        memory.keep("city side", _Side(forms.choice("side", SIDES)))
    return memory.recall("city side", _Side).name


def _house_rules() -> list[str]:
    return [rule for rule in HOUSE_RULES if rule in request.form.getlist("house_rule")]


def _choices() -> dict[str, Any]:
    deals_bonus = forms.last("on_screen") or forms.last("deal_bonus")
    goals = notation.bonus_json(bonus.deal(SystemRandom())) if deals_bonus else None
    return {"side": _side(), "house_rules": _house_rules(), "bonus": goals}


def _setup_words(view: View) -> list[Said]:
    """Each field says what it `was`, so that only what this phone changed is changed."""
    state: CityState = view.state
    said = []
    if forms.last("side", forms.last("was_side")) != forms.last("was_side"):
        said.append(Said("side", _side()))
    if "was_house_rules" in request.form and " ".join(_house_rules()) != forms.last("was_house_rules"):
        said.append(Said("house rules", _house_rules()))
    if (active := forms.last("active")) != forms.last("was_active") and active in map(str, state.ids):
        said.append(Said("active", int(not state.begun), int(active)))
    number = forms.number("round", 1, ROUNDS)
    if number and (forms.last("sure_of_round") or str(number) != forms.last("was_round")):
        # Play may have gone on while the form was open.
        number += min(state.round, ROUNDS) - (forms.number("was_round", 1, ROUNDS) or 0)
        said.insert(0, Said("round", min(max(number - (not state.begun), 0), ROUNDS)))
        said += [Said("end", None)] if state.over else []
    return said


def _title(state: CityState) -> Phrase:
    if state.over:
        return Phrase("Final scores") if len(state.seats) > 1 else Phrase("Final score")
    if state.setup.use == Use.HINT and not any(map(state.tokens, state.seats)) and state.missing:
        return Phrase("Hint")  # only a board tells the round
    if state.doubted(About.ROUND):
        return Phrase("About round {round}", round=state.round)
    return Phrase("Round {round} of {last}", round=state.round, last=ROUNDS)


def _notices(view: View) -> list[Notice]:
    state: CityState = view.state
    found = []
    if (drop := state.doubted(About.DROP)) and not view.followed:
        url = view.url("editor.show", subject="shake", back=language.here())
        text = Phrase("Doubtful cubes: {count}", count=len(drop.places))
        found.append(Notice("check-drop", text, Phrase("Check"), url))
    if not state.over:
        return found
    if state.doubted(About.ROUND):
        found.append(Notice("last-round", Phrase("Was that the last round?"), Phrase("Say"), view.url("game.end")))
    if state.missing and view.linked_seat is None and view.is_shared:
        text = Phrase("{name}'s finished board has not been seen.", name=state.setup.name(state.missing[0]))
        found.append(Notice("missing", text, Phrase("Open"), view.url(seat=state.missing[0])))
    return found + _about_bonus_tiles(view)


def _about_bonus_tiles(view: View) -> list[Notice]:
    """A tile that the winner depends on is asked about first."""
    state: CityState = view.state
    seats = state.seats if view.linked_seat is None else [view.linked_seat]
    counted = [seat for seat in seats if not state.scores[seat].typed]
    doubtful = [(seat, tile) for seat in counted for tile in bonus.doubtful(state.cities[seat])]
    if doubtful:
        deciding = winners.deciding_tiles(state.cities) if state.could_change else []
        seat, tile = min(doubtful, key=lambda pair: pair[1] not in deciding)
        text = Phrase(
            "The winner depends on a bonus tile." if tile in deciding else "A bonus tile may have been earned."
        )
        return [Notice("bonus", text, Phrase("Check"), view.url("bonus_tiles.show", seat, tile=tile))]
    if len(seats) == 1 and (notes := list(disagreements(state.cities[seats[0]]))):
        url = view.url("bonus_tiles.show", seats[0], tile=notes[0].tile)
        return [Notice("disagrees", notes[0].why, Phrase("Check"), url, tone="plain")]
    return []


def _editable(view: View, subject: str) -> Editable:
    state: CityState = view.state
    if subject == "city":
        seat = view.meant_seat

        def cell_said(at: Place, letter: str) -> Said:
            return Said("cell", {"type": letter, "cells": [at]}, state.ids[seat])

        board = drawing.of_city(state.cities[seat], edge=False)
        return Editable("city", state.tokens(seat), board, state.doubted_places(seat), state.shots.get(seat), cell_said)
    if not state.drops:
        raise forms.malformed()
    cubes = tokens_of("shake", state.drops[max(state.drops)])
    doubt = state.doubted(About.DROP)

    def cube_said(at: Place, letter: str) -> Said:
        return Said("cubes", drawing.rows({**cubes, at: letter}, 3))

    return Editable(
        "shake", cubes, drawing.of_cubes(cubes), doubt.places if doubt else (), state.shots.get(None), cube_said
    )


def _with_move(before: City, move: CityMove, view: View, hint: Hint | None = None) -> Board:
    after = before.changed(dict.fromkeys(move.cells, move.type or EMPTY))
    board = drawing.of_move(before, after, hint.places if hint else (), view.holder.turn)
    board.edge = {}
    return board


def _scene(view: View, frame: Frame) -> Scene:
    turn = view.holder.turn
    boards = [drawing.of_city(city, turn, edge=False) for city in frame.cities]
    if frame.seat is not None and frame.before:
        before = frame.before
        after = frame.cities[frame.seat]
        boards[frame.seat].mark((cell for cell in boards[frame.seat].cells if before[cell] != after[cell]), "new")
    return Scene(boards, drawing.of_drop(frame.drop, turn) if frame.drop else None)


def _comparison(view: View, miss: Miss) -> BetterMove:
    step = miss.step
    return BetterMove(
        Phrase("Round {number} cost about {cost}", number=step.round, cost=f"{miss.cost:.1f}"),
        _with_move(step.after.changed(dict.fromkeys(step.move.cells, EMPTY)), step.move, view),
        _with_move(step.before, miss.better.move, view, miss.better),
    )


PLAY = PlayPages(
    seats=range(1, MAX_PLAYERS + 1),
    own_subject="city",
    variants=words.SIDES,
    parts=words.PARTS,
    choices=_choices,
    setup_words=_setup_words,
    show=main_page.show,
    title=_title,
    notices=_notices,
    board=main_page.small_board,
    editable=_editable,
    scene=_scene,
    comparison=_comparison,
)
