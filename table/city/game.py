"""Shake That City's part of this layer. See `table.protocol.GamePart`."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.city import notation
from scoring.city.board import Bonus, City
from scoring.city.pieces import SIZE
from scoring.city.settings import CitySettings
from scoring.errors import Phrase
from scoring.fields import Json
from table import model
from table.city import actions, advice, format1, interpret, rework, stored, words
from table.city.setup import CitySetup
from table.city.state import CityState
from table.city.steps import Kind, Step
from table.protocol import GamePart


class CityPart:
    name = "city"
    title = Phrase("Shake That City")
    subjects: tuple[str, ...] = ("shake", "city")
    actions: Sequence[type[model.Action]] = actions.ACTIONS
    catalogue_id: int | None = 359764
    variants_compare = True

    parse_setup = staticmethod(CitySetup.parse)
    start = staticmethod(rework.start)
    interpret = staticmethod(interpret.interpret)
    hints = staticmethod(advice.hints)
    review = staticmethod(advice.review)
    restored = staticmethod(stored.restored)
    exported = staticmethod(stored.exported)
    stored = staticmethod(stored.stored)
    format_1_states = staticmethod(format1.states)

    def finished_table(self, positions: Sequence[City], names: Sequence[str], settings: CitySettings) -> CityState:
        # All seats have the same goals, so one that any board shows is known for all.
        lines = zip(*(city.bonus.goals for city in positions if city.bonus), strict=True)
        goals = tuple(next(filter(None, line), None) for line in lines)
        bonus = Bonus(goals[:SIZE], goals[SIZE:]) if goals else None
        settings = settings.with_layout(positions[0].side, positions[0].layout)
        setup = CitySetup(tuple(names), settings, rework.AFTER_THE_END, side=positions[0].side, bonus=bonus)
        state = replace(rework.start(setup), faces=tuple(city.bonus_flipped for city in positions))
        for seat, city in enumerate(positions):
            state = state.apply(actions.SetBoard(seat, city.rows))
        return state

    def told(self, event: Json, before: CityState) -> Phrase:
        kind, seat, number = event["type"], event.get("seat", 0), event.get("round", before.round)
        name = before.setup.name(seat)
        if kind == actions.Lay.TYPE:
            return words.told(Step(number, seat, Kind.MOVE, notation.parse_move(event["move"])), before.setup)
        return {
            actions.SetDrop.TYPE: words.dropped(number),
            actions.TakeBack.TYPE: Phrase("{name} takes a move back.", name=name),
            actions.Relocate.TYPE: Phrase("{name} moves a tile.", name=name),
            actions.SetBoard.TYPE: Phrase("{name}'s board is corrected.", name=name),
            actions.SetFlipped.TYPE: Phrase("{name}'s flipped bonus tiles are noted.", name=name),
            actions.SetSide.TYPE: Phrase("The side of the boards is set."),
            actions.SetBonus.TYPE: Phrase("The bonus tiles are set."),
            actions.SetActive.TYPE: Phrase("{name} is set as the active player.", name=name),
            actions.SetRound.TYPE: Phrase("The round is set to {round}.", round=number),
        }[kind]


GAME: GamePart = CityPart()
