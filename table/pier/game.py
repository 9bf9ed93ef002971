"""Pier 1's part of this layer. See `table.protocol.GamePart`."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.errors import Phrase
from scoring.fields import Json
from scoring.pier.position import Pier, trimmed
from scoring.pier.settings import PierSettings
from table import model
from table.pier import actions, advice, format1, interpret, rework, stored
from table.pier.setup import AFTER_THE_END, PierSetup
from table.pier.state import COUNTERS, PierState, Step, played
from table.protocol import GamePart


class PierPart:
    name = "pier"
    title = Phrase("Pier 1")
    subjects: tuple[str, ...] = ("pier",)
    actions: Sequence[type[model.Action]] = actions.ACTIONS
    catalogue_id: int | None = None
    variants_compare = False

    parse_setup = staticmethod(PierSetup.parse)
    start = staticmethod(rework.start)
    interpret = staticmethod(interpret.interpret)
    hints = staticmethod(advice.hints)
    review = staticmethod(advice.review)
    restored = staticmethod(stored.restored)
    exported = staticmethod(stored.exported)
    stored = staticmethod(stored.stored)
    format_1_states = staticmethod(format1.states)

    def finished_table(self, positions: Sequence[Pier], names: Sequence[str], settings: PierSettings) -> PierState:
        (pier,) = positions
        setup = PierSetup(tuple(names), replace(settings, tracks=pier.tracks, rules=pier.rules), AFTER_THE_END)
        step = Step(placed=trimmed(pier.placed), counters={name: getattr(pier, name) for name in COUNTERS})
        return rework.reworked(rework.start(setup), [step])

    def told(self, event: Json, before: PierState) -> Phrase:
        if event["type"] == actions.PlayCard.TYPE and event["card"]:
            return played(event.get("turn", before.turn), event["card"])
        return {
            actions.Draw.TYPE: Phrase("A card is drawn."),
            actions.TakeBack.TYPE: Phrase("A turn is taken back."),
            actions.SetCounters.TYPE: Phrase("The score board is corrected."),
            actions.SetLevel.TYPE: Phrase("The level is set."),
        }.get(event["type"], Phrase("The pier is corrected.") if before.pier else Phrase("The pier is laid out."))


GAME: GamePart = PierPart()
