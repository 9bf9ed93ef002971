"""Shake That City's answers to the rules commands. See `scoring.protocol.GameRules`."""

from collections.abc import Sequence

from scoring import fields
from scoring.city import bonus, fitting, moves, notation, shaker
from scoring.city.board import City
from scoring.city.pieces import CUBES, EMPTY, LETTERS, MAX_PLAYERS, SIZE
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
    needs = {
        "beachfront_layout": Phrase("There is no total until the Beachfront layout of your board is entered."),
        "round": Phrase("Only the active player's colour fits, so it depends on the round whether you lay it or pass."),
    }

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
        offer = notation.parse_offer(question)
        reasons = {letter: fitting.why_nowhere(city, offer, letter) for letter in CUBES}
        return {
            "moves": [move.to_json() for move in moves.legal_moves(city, offer)],
            "nowhere": {letter: why for letter, why in reasons.items() if why},
            "stand_ins": city.stand_ins,
        }

    def play(self, question: Json, settings: CitySettings) -> Answer:
        city = _city(question, settings)
        if "move" not in question:
            raise fields.wrong("move", Phrase("an object"), None)
        offer = notation.parse_offer(question)
        move = notation.parse_move(question["move"])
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

        city = _city(question, settings)
        offer = notation.parse_offer(question)
        earliest, latest = notation.parse_rounds(question.get("round"))
        players = Term("players", Phrase("The number of players"))
        outlook = hints.Outlook(
            round=(earliest + latest) // 2,
            players=fields.whole(fields.optional(question, "players", 1), players, 1, MAX_PLAYERS),
            active=fields.flag(fields.optional(question, "active", offer.taken is None), "active"),
            bag=None if question.get("bag") is None else notation.parse_bag(question["bag"]),
            seen=notation.parse_seen(question.get("seen")),
            between=(earliest, latest),
        )
        lacking = list(score(city).needs(fields.is_practice(question)))
        with_points = not lacking
        best = hints.hints(city, offer, outlook, with_points)
        answer: Answer = {"hints": [hint.to_json() for hint in best], "stand_ins": city.stand_ins}
        if question.get("try") is not None:
            move = notation.parse_move(question["try"], "try")
            answer["tried"] = hints.try_move(city, offer, outlook, move, with_points).to_json()
        if (tile := hints.goal_to_ask(city, offer, outlook)) is not None:
            answer["ask_about_tile"] = tile
        if bonus.unknown_goals(city):
            lacking.append("bonus")
        if hints.needs_round(city, offer, outlook):
            lacking.append("round")
        return answer | {"incomplete": lacking} if lacking else answer

    def winners(self, questions: Sequence[Json], settings: CitySettings) -> Answer:
        cities = [_city(question, settings) for question in questions]
        seats, why = winners([score(city) for city in cities])
        answer: Answer = {"winners": seats, "why": why}
        if deciding := deciding_tiles(cities):
            answer["deciding_tiles"] = deciding
        return answer


GAME: GameRules[CitySettings] = CityRules()
