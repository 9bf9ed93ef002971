"""Positions and answers, drawn in text for people."""

from collections.abc import Sequence

from scoring import questions, stand_ins
from scoring.fields import Json
from scoring.games import parts_in
from scoring.protocol import SettingsSource
from tablescore.protocol import GameText, places, points

GAMES: dict[str, GameText] = parts_in("tablescore")
_MUST_PASS = "Nothing fits: the player must pass."
_ENTER_OR_PRACTISE = "Do that once on the Your copy page, or add --practice to use our made-up set."
_REMEDIES = {"markers": "Give `markers` and `points`; `score` has flags for them.", "round": "Give the exact `round`."}


def _text_for(data: Json) -> GameText:
    return GAMES[questions.game_of(data["kind"]).name]


def _grid(game: GameText, rows: Sequence[str], unsure: Sequence[Sequence[int]]) -> list[str]:
    """With the row and column numbers that moves and notes use."""
    cells = [game.cells(row) for row in rows]
    doubted = {tuple(place) for place in unsure}
    lines = ["    " + "".join(str(c).ljust(game.cell_width) for c in range(max(map(len, cells))))]
    for r, row in enumerate(cells):
        marked = (f"{cell}?" if (r, c) in doubted else cell for c, cell in enumerate(row))
        lines.append(f"{r:>2}  " + "".join(cell.ljust(game.cell_width) for cell in marked))
    return [line.rstrip() for line in lines]


def _heading(number: int, thing: Json) -> str:
    heading = f"{number}. {thing.get('kind', 'board')}"
    match thing.get("centre"):
        case [float() as across, float() as down] if 0 <= across <= 1 and 0 <= down <= 1:
            return f"{heading}, {across:.0%} across the photo and {down:.0%} down"
    return heading


def position(data: Json) -> str:
    """A position in clean notation, or a reading, which may be of a whole table."""
    if questions.is_table(data):
        things = enumerate(data["things"], start=1)
        return "\n\n".join(f"{_heading(number, thing)}\n{position(thing)}" for number, thing in things)
    if "rows" not in data:
        return f"Not read: {data['error']}"
    game = _text_for(data)
    unsure = data.get("unsure") or []
    lines = [*_grid(game, data["rows"], unsure), *game.details(data)]
    if unsure:
        lines.append("Check the places marked ?, as the photo may be misread there.")
    return "\n".join(lines)


def _score(game: GameText, score: Json) -> list[str]:
    lines = []
    for note in score["notes"]:
        where = f"  ({places(note['places'])})" if note["places"] else ""
        lines.append(f"{points(note['points']):>3}  {note['why']}{where}")
    return [*lines, "", *game.summary(score), *score.get("warnings", [])]


def _hint(game: GameText, label: str, hint: Json) -> list[str]:
    outlook = "" if hint["ends_near"] is None else f": ends near {hint['ends_near']}"
    return [f"{label} {game.move(hint['move'])}{outlook}", f"  {hint['why']}"]


def _hints(game: GameText, answered: Json) -> list[str]:
    """They are not numbered, as some may tie. Each `why` says how its move stands."""
    lines = [line for hint in answered["hints"] for line in _hint(game, "-", hint)]
    if not lines and "round" not in answered.get("incomplete", []):
        lines.append(_MUST_PASS)
    if "tried" in answered:
        lines += _hint(game, "Tried:", answered["tried"])
    return lines


def _caveats(answered: Json) -> list[str]:
    """What the answer waits for, or else the made-up values that it rests on."""
    needs = [name for name in answered.get("incomplete", []) if name in stand_ins.NEEDS]
    lines = [f"{stand_ins.NEEDS[name]} {_REMEDIES.get(name, _ENTER_OR_PRACTISE)}" for name in needs]
    used = [name for name in answered["stand_ins"] if name not in needs]
    return lines + [f"{stand_ins.SENTENCES[name]} Set yours on the Your copy page." for name in used]


def _table_score(table: Json, answered: Json, settings: SettingsSource) -> str:
    parts = []
    for number, (board, score) in enumerate(zip(questions.boards_of(table), answered["scores"], strict=True), start=1):
        drawn = f"No score: {score['error']}\n" if "error" in score else answer("score", board, score, settings)
        parts.append(f"{_heading(number, board)}\n{drawn}")
    totals = ", ".join(map(points, answered["totals"]))
    winners = " and ".join(f"board {index + 1}" for index in answered["winners"])
    if not winners:
        verdict = "No winner can be named until every board has a total."
    elif "deciding_tiles" in answered:
        verdict = f"Ahead on what is known: {winners} ({answered['why']})"
    else:
        verdict = f"Winner: {winners} ({answered['why']})"
    return "\n".join([*parts, f"Totals: {totals}", verdict, ""])


def answer(command: str, question: Json, answered: Json, settings: SettingsSource) -> str:
    """What a rules command has answered, under the position that it is about."""
    if questions.is_table(question):
        return _table_score(question, answered, settings)
    shown = answered if command == "play" else questions.position(question, settings)
    game = _text_for(shown)
    if "momo_removed" in answered:  # a score may have counted them from the cards
        shown = {**shown, "momo_removed": answered["momo_removed"]}
    lines = [position({**shown, "unsure": answered.get("unsure")}), ""]
    if command == "score":
        lines += _score(game, answered)
    elif command == "moves":
        lines += [game.move(move) for move in answered["moves"]] or [_MUST_PASS]
    elif command == "hint":
        lines += _hints(game, answered)
    if command in ("moves", "hint"):
        lines += game.remarks(answered)
    if command != "moves":  # which no track or layout can change
        lines += _caveats(answered)
    return "\n".join(lines).rstrip() + "\n"
