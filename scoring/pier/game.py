"""Pier 1's answers to the rules commands. See `scoring.protocol.GameRules`."""

from collections.abc import Sequence
from dataclasses import replace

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


def _finished_pier(question: Json, settings: PierSettings) -> Pier:
    """Unless the question says how many MOMO were found, the cards do."""
    pier = _pier(question, settings)
    if question.get("momo_removed") is not None:
        return pier
    return replace(pier, momo_removed=cards_check.momo_found(pier, settings.deck) or 0)


def _gives_markers(question: Json) -> bool:
    return question.get("markers") is not None


class PierRules:
    name = "pier"
    subjects: tuple[str, ...] = ("pier",)
    settings_type = PierSettings
    letters = notation.LETTERS
    piece_pattern = notation.TOKEN_PATTERN
    words = {"momo": "M", "紅": "R", "藍": "B"}
    stand_ins = {"fish_tracks": Phrase("The fish tracks are stand-ins."), "deck": Phrase("The deck is a stand-in.")}
    needs = {
        "fish_tracks": Phrase("There is no total until the fish tracks of your score board are entered."),
        "markers": Phrase("An inspector has moved the markers, so there is no total until you say where they stand."),
    }

    def subject_of(self, rows: Sequence[str]) -> str:
        return "pier"

    def is_whole(self, rows: Sequence[Sequence[str]]) -> bool:
        return sum(token != notation.EMPTY for row in rows for token in row) >= cards.RING

    def without_padding(self, cells: list[list[str]]) -> list[list[str]]:
        height, width = fields.filled_extent(cells)
        return [row[:width] for row in cells[:height]]

    def position(self, question: Json, settings: PierSettings) -> Answer:
        pier = _pier(question, settings)
        answer = notation.pier_json(pier) | {"rows": notation.rows_json(pier.placed, trim=False)}
        return answer | {"markers": None} if pier.inspected and not _gives_markers(question) else answer

    def score(self, question: Json, settings: PierSettings) -> Answer:
        pier = _finished_pier(question, settings)
        answer = score(pier).to_json(fields.is_practice(question), _gives_markers(question))
        answer["momo_removed"] = pier.momo_removed
        if warnings := cards_check.warnings(pier, settings.deck):
            answer["warnings"] = warnings
        return answer

    def moves(self, question: Json, settings: PierSettings) -> Answer:
        pier = _pier(question, settings)
        card = notation.parse_card(question.get("card"))
        return {"moves": [move.to_json() for move in moves.legal_moves(pier, card)], "stand_ins": pier.stand_ins}

    def play(self, question: Json, settings: PierSettings) -> Answer:
        pier = _pier(question, settings)
        card = notation.parse_card(question.get("card"))
        move = notation.parse_move(question.get("move"))
        answer = notation.pier_json(moves.play(pier, card, move))
        if fields.is_practice(question):
            answer["practice"] = True
        if pier.inspected and not _gives_markers(question):
            # Markers that nobody has told us must not become known on their way down a pipe.
            answer["markers"] = None
            answer["points"] = None if move.inspect else question.get("points")
            answer["incomplete"] = ["markers"]
        try:
            _pier(answer, settings)  # every other command must accept what this one gives
        except BadInput as error:
            raise BadInput("That turn would take the pier past a limit: {cause}", cause=str(error)) from error
        return answer | {"stand_ins": pier.stand_ins}

    def hint(self, question: Json, settings: PierSettings) -> Answer:
        from scoring.pier import hints  # here, so that the other commands start without numpy

        pier = _pier(question, settings)
        card = notation.parse_card(question.get("card"))
        deck = notation.parse_cards(question.get("deck"), "deck")
        turns_left = fields.whole(fields.optional(question, "turns_left", len(deck)), "turns_left", 0, len(deck))
        needs = score(pier).needs(fields.is_practice(question), _gives_markers(question))
        best = hints.hints(pier, card, deck, turns_left, with_points=not needs)
        answer: Answer = {"hints": [hint.to_json() for hint in best], "stand_ins": pier.stand_ins}
        if question.get("try") is not None:
            move = notation.parse_move(question["try"], "try")
            answer["tried"] = hints.try_move(pier, card, deck, turns_left, move, with_points=not needs).to_json()
        return answer | {"incomplete": needs} if needs else answer

    def winners(self, questions: Sequence[Json], settings: PierSettings) -> Answer:
        totals = [score(_finished_pier(question, settings)).total for question in questions]
        return {"winners": [n for n, total in enumerate(totals) if total == max(totals)], "why": Phrase("most points")}


GAME: GameRules[PierSettings] = PierRules()
