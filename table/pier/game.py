"""Pier 1's part of this layer. See `table.protocol.GamePart`."""

from scoring.errors import Phrase
from scoring.fields import Json
from scoring.pier import notation
from table.pier import advice, format1, rework, stored
from table.pier.setup import PierSetup
from table.pier.state import PierState, played
from table.pier.tracker import seating, telling
from table.protocol import GamePart
from table.tracker.evidence import Said


def card_said(state: PierState, place: tuple[int, int], token: str) -> Said:
    """A person's word on one place, which may lie outside the pier as it is on record. "." is no card."""
    top = min(place[0], 0)
    left = min(place[1], 0)
    tokens = {(row - top, column - left): here for (row, column), here in {**state.tokens(), place: token}.items()}
    return Said(
        "card", {"place": [place[0] - top, place[1] - left], "rows": notation.token_rows(tokens, trim=False)}, 0
    )


class PierPart:
    name = "pier"
    title = Phrase("Pier 1")
    subjects: tuple[str, ...] = ("pier",)
    catalogue_id: int | None = None
    variants_compare = False

    parse_setup = staticmethod(PierSetup.parse)
    start = staticmethod(rework.start)
    fit = staticmethod(seating.fit)
    tell = staticmethod(telling.tell)
    review = staticmethod(advice.review)
    events = staticmethod(stored.events)
    restored = staticmethod(stored.restored)
    exported = staticmethod(stored.exported)
    stored = staticmethod(stored.stored)
    format_1_states = staticmethod(format1.states)

    def sequel(self, state: PierState) -> Said | None:
        return None

    def confirmed(self, state: PierState, seat: int) -> list[Said]:
        tokens = state.tokens()
        cards = [card_said(state, place, tokens.get(place, ".")) for place in state.doubted_places(seat)]
        return [*cards, Said("board", None, 0)]

    def told(self, event: Json, state: PierState) -> Phrase | None:
        is_word = event["type"] == "said"
        kind, about = (event["field"], event["value"]) if is_word else (event["type"], event)
        if kind == "move" and about["card"]:
            return played(about.get("turn", state.turn - 1), about["card"])
        return {
            "draw": Phrase("A card is drawn."),
            "fix": Phrase("The pier is seen."),
            "card": Phrase("The pier is corrected."),
            "board": Phrase("The pier is checked."),
            "counters": Phrase("The score board is entered."),
            "level": Phrase("The level is set."),
        }.get(kind)


GAME: GamePart = PierPart()
