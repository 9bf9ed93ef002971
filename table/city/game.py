"""Shake That City's part of this layer. See `table.protocol.GamePart`."""

from scoring.city import notation
from scoring.city.moves import CityMove
from scoring.errors import Phrase
from scoring.fields import Json
from table.city import advice, format1, rework, stored, words
from table.city.setup import CitySetup
from table.city.state import CityState
from table.city.steps import Kind, Step
from table.city.tracker import seating, telling
from table.protocol import GamePart
from table.tracker.evidence import Said


class CityPart:
    name = "city"
    title = Phrase("Shake That City")
    subjects: tuple[str, ...] = ("shake", "city")
    catalogue_id: int | None = 359764
    variants_compare = True

    parse_setup = staticmethod(CitySetup.parse)
    start = staticmethod(rework.start)
    fit = staticmethod(seating.fit)
    tell = staticmethod(telling.tell)
    review = staticmethod(advice.review)
    events = staticmethod(stored.events)
    restored = staticmethod(stored.restored)
    exported = staticmethod(stored.exported)
    stored = staticmethod(stored.stored)
    format_1_states = staticmethod(format1.states)

    def sequel(self, state: CityState) -> Said | None:
        if not state.setup.deals or state.over or state.drop:
            return None
        return Said("drop", state.setup.deals[state.round - 1].split())

    def confirmed(self, state: CityState, seat: int) -> list[Said]:
        city = state.cities[seat]
        seat_id = state.ids[seat]
        cells = [Said("cell", {"type": city[cell], "cells": [cell]}, seat_id) for cell in state.doubted_places(seat)]
        return [*cells, Said("board", None, seat_id)] if seat in state.missing else cells

    def told(self, event: Json, state: CityState) -> Phrase | None:
        is_word = event["type"] == "said"
        kind = event["field"] if is_word else event["type"]
        seat = event.get("seat") or 0
        if is_word:
            seat = state.ids.index(seat) if seat in state.ids else 0
        name = state.setup.name(min(seat, len(state.seats) - 1))
        if kind == "move":
            move: CityMove = notation.parse_move(event["value" if is_word else "move"])
            last = next(
                (step.round for step in reversed(state.steps) if (step.seat, step.kind) == (seat, Kind.MOVE)), 1
            )
            return words.told(Step(event.get("round", last), seat, Kind.MOVE, move), state.setup)
        return {
            "drop": words.dropped(event.get("round", max(state.drops, default=1))),
            "cubes": Phrase("The drop is corrected."),
            "relocate": Phrase("{name} moves a tile.", name=name),
            "fix": Phrase("{name}'s board is seen.", name=name),
            "cell": Phrase("{name}'s board is corrected.", name=name),
            "board": Phrase("{name}'s board is entered.", name=name),
            "remove": Phrase("A board is removed."),
            "earned": Phrase("A bonus tile of {name}'s is checked.", name=name),
            "goals": Phrase("The bonus tiles are set."),
            "side": Phrase("The side of the boards is set."),
            "house rules": Phrase("The house rules are set."),
            "active": Phrase("{name} is set as the active player.", name=name),
            "barred": Phrase("The barred colour is set."),
            "round": Phrase("The round is set."),
            "north": Phrase("North is moved."),
        }.get(kind)


GAME: GamePart = CityPart()
