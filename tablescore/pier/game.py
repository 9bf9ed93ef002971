"""Pier 1 as text. See `tablescore.protocol.GameText`."""

from typing import Any

from scoring.fields import Json
from scoring.pier.fish import FISH
from tablescore.protocol import GameText, places

_RING = '"rows": ["R1 R2 R3", "B4 . R5", "B1 R6 B2"]'
_COUNTERS = "Fish markers {markers}; points {points}; MOMO found {momo_removed}; inspectors left {inspectors_left}"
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
        return [_COUNTERS.format_map(position)] if "markers" in position else []

    def move(self, move: Json) -> str:
        steps = [f"place at {places([move['place']])}", f"push {move['push']}"]
        if move["remove"]:
            steps.append(f"find MOMO at {places([move['remove']])}")
        if move["inspect"]:
            steps.append(f"inspect {places([move['inspect']])}")
        return ", ".join(steps)

    def summary(self, score: Json) -> list[str]:
        return [_PARTS.format_map(score["parts"]), f"Total: {score['total']}  Stars: {score['stars']}"]


GAME: GameText = PierText()
