"""Pier 1 as text. See `tablescore.protocol.GameText`."""

from typing import Any

from scoring.fields import Json
from scoring.pier.fish import FISH
from scoring.pier.words import FISH_NAMES
from tablescore.protocol import GameText, places, points

_RING = '"rows": ["R1 R2 R3", "B4 . R5", "B1 R6 B2"]'
_SCORE_BOARD = "Fish markers {markers}; points {points}"
_COUNTERS = "MOMO found {momo_removed}; inspectors left {inspectors_left}"
_PARTS = "points {points}, fish {fish}, MOMO found {momo_removed}, MOMO left {momo_left}"


class PierText:
    examples = {
        "play": f"""echo '{{{_RING}, "card": "R4", "move": {{"place": [0, -1], "push": "E"}}}}' | tablescore play""",
        "hint": f"""echo '{{{_RING}, "card": "R4", "deck": ["R1", "B3"]}}' | tablescore hint""",
    }
    score_flags: dict[str, dict[str, Any]] = {
        "markers": {"type": int, "nargs": FISH, "metavar": "SPACE", "help": "a pier's fish markers, 1st to 4th"},
        "points": {"type": int, "help": "a pier's points won during play"},
        "momo_removed": {"type": int, "metavar": "COUNT", "help": "how many MOMO were found"},
    }
    cell_width = 5

    def cells(self, row: str) -> list[str]:
        return row.split()

    def details(self, position: Json) -> list[str]:
        if "markers" not in position:
            return []
        board = _SCORE_BOARD.format_map(position) if position["markers"] else "Fish markers not known"
        return [f"{board}; {_COUNTERS.format_map(position)}"]

    def move(self, move: Json) -> str:
        steps = [f"place at {places([move['place']])}", f"push {move['push']}"]
        if move["remove"]:
            steps.append(f"find MOMO at {places([move['remove']])}")
        if move["inspect"]:
            steps.append(f"inspect {places([move['inspect']])}")
        return ", ".join(steps)

    def remarks(self, answer: Json) -> list[str]:
        return []

    def summary(self, score: Json) -> list[str]:
        parts = _PARTS.format_map({part: points(value) for part, value in score["parts"].items()})
        if score["total"] is not None:
            return [parts, f"Total: {score['total']}  Stars: {score['stars']}"]
        moves = [
            f"the {name} by {steps}" for name, steps in zip(FISH_NAMES, score["marker_moves"], strict=True) if steps
        ]
        return [parts, f"On your score board, move {', '.join(moves)}." if moves else "No marker moves."]


GAME: GameText = PierText()
