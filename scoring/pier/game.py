"""Pier 1's answers to the rules commands. See `scoring.protocol.GameRules`."""

from collections.abc import Sequence

from scoring import fields
from scoring.errors import BadInput, Phrase
from scoring.fields import Json
from scoring.pier import cards, cards_check, moves, notation
from scoring.pier.position import Pier
from scoring.pier.score import score
from scoring.pier.settings import PierSettings
from scoring.protocol import Answer, GameRules


def _pier(question: Json, settings: PierSettings) -> Pier:
    return notation.parse_pier(question, settings.tracks, settings.rules)


class PierRules:
    name = "pier"
    subjects: tuple[str, ...] = ("pier",)
    settings_type = PierSettings
    letters = notation.LETTERS
    piece_pattern = notation.TOKEN_PATTERN
    words = {"momo": "M", "紅": "R", "藍": "B"}
    stand_ins = {"fish_tracks": Phrase("The fish tracks are stand-ins."), "deck": Phrase("The deck is a stand-in.")}

    def subject_of(self, rows: Sequence[str]) -> str:
        return "pier"

    def is_whole(self, rows: Sequence[Sequence[str]]) -> bool:
        return sum(token != notation.EMPTY for row in rows for token in row) >= cards.RING

    def without_padding(self, cells: list[list[str]]) -> list[list[str]]:
        height, width = fields.filled_extent(cells)
        return [row[:width] for row in cells[:height]]

    def position(self, question: Json, settings: PierSettings) -> Answer:
        pier = _pier(question, settings)
        return notation.pier_json(pier) | {"rows": notation.rows_json(pier.placed, trim=False)}

    def score(self, question: Json, settings: PierSettings) -> Answer:
        pier = _pier(question, settings)
        answer, warnings = score(pier).to_json(), cards_check.warnings(pier, settings.deck)
        return answer | {"warnings": warnings} if warnings else answer

    def moves(self, question: Json, settings: PierSettings) -> Answer:
        pier, card = _pier(question, settings), notation.parse_card(question.get("card"))
        return {"moves": [move.to_json() for move in moves.legal_moves(pier, card)], "stand_ins": pier.stand_ins}

    def play(self, question: Json, settings: PierSettings) -> Answer:
        pier, card = _pier(question, settings), notation.parse_card(question.get("card"))
        after = moves.play(pier, card, notation.parse_move(question.get("move")))
        answer = notation.pier_json(after)
        try:
            _pier(answer, settings)  # every other command must accept what this one gives
        except BadInput as error:
            raise BadInput("That turn would take the pier past a limit: {cause}", cause=str(error)) from error
        return answer | {"stand_ins": pier.stand_ins}

    def hint(self, question: Json, settings: PierSettings) -> Answer:
        from scoring.pier import hints  # here, so that the other commands start without numpy

        pier, card = _pier(question, settings), notation.parse_card(question.get("card"))
        deck = notation.parse_cards(question.get("deck"), "deck")
        turns_left = fields.whole(fields.optional(question, "turns_left", len(deck)), "turns_left", 0, len(deck))
        best = hints.hints(pier, card, deck, turns_left)
        return {"hints": [hint.to_json() for hint in best], "stand_ins": pier.stand_ins}

    def winners(self, questions: Sequence[Json], settings: PierSettings) -> tuple[list[int], Phrase]:
        totals = [score(_pier(question, settings)).total for question in questions]
        return [n for n, total in enumerate(totals) if total == max(totals)], Phrase("most points")


GAME: GameRules[PierSettings] = PierRules()
