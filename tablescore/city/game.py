"""Shake That City as text. See `tablescore.protocol.GameText`."""

from typing import Any

from scoring.city.pieces import BUILDINGS, SIDES
from scoring.city.words import WITHOUT_GOALS, ask_for_goals, tile_name
from scoring.fields import Json
from tablescore.protocol import GameText, places, points

_BOARD = '"rows": ["H.RP..", "..RFF.", ".SRS..", "......", "...HP.", "......"]'


class CityText:
    examples = {
        "score": f"echo '{{{_BOARD}}}' | tablescore score",
        "moves": f"""echo '{{{_BOARD}, "shake": ["HSP", "RRF", "HHS"]}}' | tablescore moves""",
        "read": "tablescore read city board.jpg --overlay checked",
        "teach": "tablescore teach city board.jpg --truth board.txt",
    }
    score_flags: dict[str, dict[str, Any]] = {
        "side": {"choices": SIDES, "type": str.lower, "help": "a city's side, which a photo does not show"}
    }
    cell_width = 3

    def cells(self, row: str) -> list[str]:
        return list(row)

    def details(self, position: Json) -> list[str]:
        if not position.get("bonus_flipped"):
            return []
        faces = [{True: "yes", False: "no", None: "?"}[face] for face in position["bonus_flipped"]]
        return ["Bonus tiles flipped: north {} {} {}; west {} {} {}".format(*faces)]

    def move(self, move: Json) -> str:
        steps = []
        if "relocate" in move:
            source, target = move["relocate"]
            steps.append(f"move the tile at {places([source])} to {places([target])}")
        if move["type"]:
            turned = ", turned" if "turn" in move else ""
            steps.append(f"{BUILDINGS[move['type']]} at {places(move['cells'])}{turned}")
        else:
            steps.append("pass")
        return ", then ".join(steps)

    def remarks(self, answer: Json) -> list[str]:
        lines = list(answer.get("nowhere", {}).values())
        if answer.get("hints") and "bonus" in answer.get("incomplete", []):
            lines.append(WITHOUT_GOALS)
        if "ask_about_tile" in answer:
            lines.append(f"{ask_for_goals(answer['ask_about_tile'])} Give its goals in `bonus`.")
        return lines

    def summary(self, score: Json) -> list[str]:
        parts = ", ".join(f"{part} {points(value)}" for part, value in score["parts"].items())
        lines = [parts] if score["total"] is None else [parts, f"Total: {score['total']}"]
        if "doubtful_tiles" in score:
            lines += [f"Left out, but perhaps earned: {tile_name(tile)}." for tile in score["doubtful_tiles"]]
            most = "" if score["most"] is None else f"The total may be up to {score['most']}. "
            lines.append(f"{most}Give the goals as `bonus` to settle it.")
        return lines


GAME: GameText = CityText()
