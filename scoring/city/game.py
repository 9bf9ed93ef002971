"""Shake That City's answers to the rules commands. See `scoring.protocol.GameRules`."""

from collections.abc import Sequence

from scoring import fields
from scoring.city import moves, notation, shaker
from scoring.city.board import City
from scoring.city.pieces import CUBES, EMPTY, LETTERS, MAX_PLAYERS, ROUNDS, SIZE
from scoring.city.score import score, winners
from scoring.city.settings import CitySettings
from scoring.city.winners import deciding_tiles
from scoring.errors import BadInput, Phrase, Term
from scoring.fields import Json
from scoring.protocol import Answer, GameRules

_WIDEST_DROP = shaker.SIDE + 1  # one slip still leaves a row nearer to a drop than to a board


def _city(question: Json, settings: CitySettings) -> City:
    if question.get("kind") == "shake":
        notation.parse_drop(question.get("rows"), "rows")
        raise BadInput('A drop alone has no score or moves. Give a city, with the drop as its "shake".')
    return notation.parse_city(question, settings.layouts)


class CityRules:
    name = "city"
    subjects: tuple[str, ...] = ("shake", "city")
    settings_type = CitySettings
    letters = "".join(CUBES) + EMPTY
    piece_pattern = f"[{letters}]"
    words = {**LETTERS, "住宅": "H", "商店": "S", "工廠": "F", "公園": "P", "道路": "R", "空": EMPTY}
    stand_ins = {"beachfront_layout": Phrase("The Beachfront layout is a stand-in.")}
    needs = {"beachfront_layout": Phrase("There is no total until the Beachfront layout of your board is entered.")}

    def subject_of(self, rows: Sequence[str]) -> str:
        return "shake" if max(map(len, rows)) <= _WIDEST_DROP else "city"

    def is_whole(self, rows: Sequence[Sequence[str]]) -> bool:
        is_drop = [len("".join(row)) for row in rows] == [shaker.SIDE] * shaker.SIDE
        return is_drop or len(rows) >= SIZE

    def without_padding(self, cells: list[list[str]]) -> list[list[str]]:
        height, width = fields.filled_extent(cells)
        is_drop = (height, width) == (shaker.SIDE, shaker.SIDE) and min(len(cells), len(cells[0])) < SIZE
        side = shaker.SIDE if is_drop else SIZE
        return [row[: max(width, side)] for row in cells[: max(height, side)]]

    def position(self, question: Json, settings: CitySettings) -> Answer:
        return notation.city_json(_city(question, settings))

    def score(self, question: Json, settings: CitySettings) -> Answer:
        return score(_city(question, settings)).to_json(fields.is_practice(question))

    def moves(self, question: Json, settings: CitySettings) -> Answer:
        city = _city(question, settings)
        legal = moves.legal_moves(city, notation.parse_offer(question))
        return {"moves": [move.to_json() for move in legal], "stand_ins": city.stand_ins}

    def play(self, question: Json, settings: CitySettings) -> Answer:
        city = _city(question, settings)
        if "move" not in question:
            raise fields.wrong("move", Phrase("an object"), None)
        offer, move = notation.parse_offer(question), notation.parse_move(question["move"])
        answer = notation.city_json(moves.play(city, offer, move))
        if offer.powers:
            answer["powers"] = sorted(offer.powers - move.powers)
        if question.get("bag") is not None:
            answer["bag"] = shaker.bag_after(offer.drop, notation.parse_bag(question["bag"]))
        if fields.is_practice(question):
            answer["practice"] = True
        return answer | {"stand_ins": city.stand_ins}

    def hint(self, question: Json, settings: CitySettings) -> Answer:
        from scoring.city import hints  # here, so that the other commands start without numpy

        city, offer = _city(question, settings), notation.parse_offer(question)
        outlook = hints.Outlook(
            fields.whole(question.get("round"), Term("round", Phrase("The round")), 1, ROUNDS),
            fields.whole(
                fields.optional(question, "players", 1),
                Term("players", Phrase("The number of players")),
                1,
                MAX_PLAYERS,
            ),
            fields.flag(fields.optional(question, "active", offer.taken is None), "active"),
            None if question.get("bag") is None else notation.parse_bag(question["bag"]),
        )
        now = score(city)
        needs = now.needs(fields.is_practice(question))
        best = hints.hints(city, offer, outlook, with_points=not needs)
        answer = {"hints": [hint.to_json() for hint in best], "stand_ins": city.stand_ins}
        lacking = [*needs, "bonus"] if city.unknown_tiles else needs
        return answer | {"incomplete": lacking} if lacking else answer

    def winners(self, questions: Sequence[Json], settings: CitySettings) -> Answer:
        cities = [_city(question, settings) for question in questions]
        seats, why = winners([score(city) for city in cities])
        answer: Answer = {"winners": seats, "why": why}
        if deciding := deciding_tiles(cities):
            answer["deciding_tiles"] = deciding
        return answer


GAME: GameRules[CitySettings] = CityRules()
