"""The four rules commands, from a JSON question to a JSON answer."""

from collections.abc import Callable, Mapping

from scoring import fields
from scoring.errors import BadInput, Phrase
from scoring.fields import Json
from scoring.games import parts_in
from scoring.protocol import Answer, GameRules, SettingsSource, shipped

GAMES: dict[str, GameRules] = parts_in("scoring")
_GAME_OF_SUBJECT = {subject: game for game in GAMES.values() for subject in game.subjects}
SUBJECTS = tuple(_GAME_OF_SUBJECT)
TABLE = "table"  # the kind of a reading that lists everything in one photo
_MOST_THINGS = 20  # on one table


def game_of(subject: str) -> GameRules:
    """The rules of the game that a subject belongs to."""
    return _GAME_OF_SUBJECT[subject]


def likeliest_game(text: str) -> GameRules:
    """The game whose rows are written with most of these characters."""
    return max(GAMES.values(), key=lambda game: sum(map(text.count, game.letters)))


def subject_of(question: Json) -> str:
    """The stated kind, or else the one that the rows look most like."""
    if question.get("kind") is not None:
        return fields.choice(question["kind"], "kind", SUBJECTS)
    typed = fields.listed(question.get("rows"), "rows", 1, fields.MOST_ROWS)
    rows = [fields.text(row, f"rows[{n}]").upper().replace(" ", "") for n, row in enumerate(typed)]
    return likeliest_game("".join(rows)).subject_of(rows)


def _opened(question: object) -> tuple[GameRules, Json]:
    """The game that a question is about, and the question with its kind stated."""
    data = fields.mapping(question, Phrase("A position"))
    if "error" in data and "rows" not in data:
        raise BadInput("{error}", error=fields.text(data["error"], "error"))
    if is_table(data):
        raise BadInput("A whole table can only be scored. Give one of its things.")
    subject = subject_of(data)
    return game_of(subject), {**data, "kind": subject}


def is_table(question: object) -> bool:
    """Whether this is a line of `read table`."""
    return isinstance(question, Mapping) and str(question.get("kind")).strip().casefold() == TABLE


def position(question: object, settings: SettingsSource = shipped) -> Answer:
    """The question's position in clean notation. Raises BadInput."""
    game, data = _opened(question)
    return game.position(data, settings(game.settings_type))


def score(question: object, settings: SettingsSource = shipped) -> Answer:
    """The points of one position, or of every board of a table. Raises BadInput."""
    if is_table(question):
        return _score_table(fields.mapping(question, TABLE), settings)
    game, data = _opened(question)
    answer = game.score(data, settings(game.settings_type))
    # A doubtful reading must not turn into a confident score on its way down a pipe.
    if isinstance(unsure := data.get("unsure"), list | tuple) and unsure:
        answer["unsure"] = [list(fields.any_place(place, "unsure")) for place in unsure]
    return answer


def boards_of(table: Json) -> list[Answer]:
    """The things on a table that compete for the win, each with the fields that the table gives for all."""
    listed = fields.listed(table.get("things"), "things", 1, _MOST_THINGS)
    things = [fields.mapping(thing, f"things[{n}]") for n, thing in enumerate(listed)]
    for_all = {key: value for key, value in table.items() if key not in ("kind", "things") and value is not None}
    for name in GAMES:
        if boards := [{**thing, **for_all} for thing in things if subject_of(thing) == name]:
            return boards
    raise BadInput("Nothing on that table has a score.")


def _score_table(table: Json, settings: SettingsSource) -> Answer:
    if "error" in table and "things" not in table:
        raise BadInput("{error}", error=fields.text(table["error"], "error"))
    boards = boards_of(table)
    scores = []
    for board in boards:
        try:
            scores.append(score(board, settings))
        except BadInput as error:
            scores.append({"error": str(error)})
    answer: Answer = {"scores": scores, "totals": [found.get("total") for found in scores], "winners": []}
    lacking = sorted({part for found in scores for part in found.get("incomplete", [])})
    if any("error" in found for found in scores):
        lacking.append("boards")
    if None not in answer["totals"]:  # or else the board with no total may be the best, so nobody is named
        game = game_of(subject_of(boards[0]))
        answer |= game.winners(boards, settings(game.settings_type))
    return answer | {"incomplete": lacking} if lacking else answer


def moves(question: object, settings: SettingsSource = shipped) -> Answer:
    """Every legal move. Raises BadInput."""
    game, data = _opened(question)
    return game.moves(data, settings(game.settings_type))


def play(question: object, settings: SettingsSource = shipped) -> Answer:
    """The position after the question's `move`. Raises BadInput, or IllegalMove naming the rule."""
    game, data = _opened(question)
    return game.play(data, settings(game.settings_type))


def hint(question: object, settings: SettingsSource = shipped) -> Answer:
    """The best few moves. Raises BadInput."""
    game, data = _opened(question)
    return game.hint(data, settings(game.settings_type))


COMMANDS: dict[str, Callable[[object, SettingsSource], Answer]] = {
    "score": score,
    "moves": moves,
    "play": play,
    "hint": hint,
}
