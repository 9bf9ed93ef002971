"""Pier 1 in Check my copy."""

from flask import url_for

from calibration import changes
from scoring.errors import Phrase
from scoring.pier import cards, notation
from scoring.pier.settings import deck_warnings
from web import forms, memory
from web.copy import parts
from web.copy.protocol import Arrangement, GameCopy, Part, Tokens
from web.pier import own_copy
from web.services import services


class PierCopy(GameCopy):
    parts = (
        Part(
            own_copy.TRACKS,
            Phrase("Fish tracks"),
            "/settings/fish",
            Phrase("Missing. A pier has no total without them."),
        ),
        Part(
            own_copy.DECK, Phrase("Deck"), "/settings/deck", Phrase("Missing. Hints guess which reds you have twice.")
        ),
        Part(
            own_copy.RULES,
            Phrase("Two readings of the rules"),
            "/settings/rules",
            Phrase("Two rules are our best guess. Compare them with your rulebook."),
            needed=False,
        ),
    )
    to_teach = {
        "pier": Arrangement(
            Phrase(
                "Lay every card face up, close together and in any order, in rows of seven. Leave the inspectors off."
            ),
            ["R4 B2 R1 M R7 B5 R3", "B8 R- R6 R2 X0 R5 B1", "R3 B7 M R8 B3 R1 X-", "B4 R5 R7 B6 M R- ."],
        )
    }
    to_check = {
        "pier": Arrangement(
            Phrase("Lay eight or more cards as a pier, in a new order. Stand two inspectors on red vendors."),
            ["R2 B6 R5* .", "B1 . R8 M", "R4* R7 B3 ."],
        )
    }
    whole_set = "pier"

    def confirmed(self, tokens: Tokens, whole_set: bool) -> None:
        """A photo with as many vendors as the published deck sets the deck. With others, cards may be missing."""
        vendors = sorted(
            placed.card for placed in notation.from_tokens(tokens).values() if placed.card in cards.VENDORS
        )
        warnings = deck_warnings(vendors)
        if not warnings and vendors != parts.entered(own_copy.DECK):
            change = changes.make(services().profile, {own_copy.DECK: vendors})
            parts.tell_with_undo(Phrase("Your deck is set from the photo."), change, url_for("check.show", game="pier"))
        elif warnings and whole_set:
            memory.keep(own_copy.DECK_DRAFT, own_copy.DeckDraft(vendors))
            forms.warn(Phrase("The photo did not set your deck. {reason}", reason=warnings[0]))


COPY = PierCopy()
