"""An earlier release stored what happened, and no evidence. To go on with such a game, its record is the evidence."""

from dataclasses import replace

from scoring.city.board import UNSEEN
from scoring.city.pieces import EMPTY, ROUNDS
from table.city.setup import CitySetup
from table.city.state import CityState
from table.city.steps import Kind, Step
from table.tracker.evidence import Evidence, Picture, Said, Sighting


def _board(seat: int, rows: tuple[str, ...], flipped: tuple[bool | None, ...] = ()) -> Picture:
    tokens = {(r, c): letter for r, row in enumerate(rows) for c, letter in enumerate(row) if letter != EMPTY}
    return Picture((Sighting("city", (len(rows), len(rows)), tokens, flipped=flipped, seat=seat),))


def _said(step: Step) -> list[Evidence]:
    if step.kind == Kind.JOIN:
        return [_board(step.seat, step.after.rows)]
    words: list[Evidence] = [Said("relocate", step.move.relocate, step.seat)] if step.move.relocate else []
    if step.kind == Kind.MOVE:  # a forced pass is worked out again
        words.append(Said("move", step.move.to_json(), step.seat))
    others = [(cell, letter) for cell, letter in step.changes.items() if cell not in step.move.cells]
    return [*words, *(Said("cell", {"type": letter, "cells": [cell]}, step.seat) for cell, letter in others)]


def as_evidence(base: CityState) -> tuple[CitySetup, list[Evidence]]:
    """The set-up to start from, and evidence that tells the record so far. A new game has none."""
    if not (base.steps or base.drops or base.stopped):
        return base.setup, []
    words: list[Evidence] = []
    for number in range(1, ROUNDS + 2):
        steps = [step for step in base.steps if step.round == number]
        words += [word for step in steps if step.kind == Kind.JOIN for word in _said(step)]
        words += [Said("round", number - 1)] if number == base.setup.first > 1 else []
        words += [Said("drop", base.drops[number])] if number in base.drops else []
        words += [word for step in steps if step.kind != Kind.JOIN for word in _said(step)]
    for seat, city in enumerate(base.cities):
        if seat not in base.missing:
            words.append(_board(seat, city.rows, () if city.bonus_flipped == UNSEEN else city.bonus_flipped))
    # Tiles that no move explains may look like the moves of further rounds.
    if base.round <= ROUNDS and any(step.kind == Kind.FIX for step in base.steps):
        words.append(Said("round", base.round if base.begun else base.round - 1))
    if base.over:
        words.append(Said("end", "cut short" if base.cut_short else "complete"))
    return replace(base.setup, first=1, starter=base.starter), words
