"""Shake That City in Check my copy. A bonus tile's token is its two goals, as in "full,road"."""

from scoring.city.board import LINE_TILES
from scoring.city.pieces import LINE_GOALS
from scoring.errors import Phrase
from scoring.fields import Json, Place
from vision.reading import Reading
from web.boards import Board, Cell, EdgeTile
from web.city import drawing, layout, words
from web.copy.protocol import UNREAD, Arrangement, GameCopy, Part, Tokens

_TILE_PLACES = [drawing.EDGE_PLACES[tile][0] for tile in LINE_TILES]
_PAIRS = [*(("full", goal) for goal in LINE_GOALS), *((goal, "full") for goal in LINE_GOALS)]


def _goals(token: str) -> tuple[str, ...]:
    return () if token == UNREAD else tuple(token.split(","))


def _in_words(token: str) -> Phrase:
    if token == UNREAD:
        return Phrase("not read")
    first, second = _goals(token)
    return Phrase("{first}, and then {second}", first=words.GOALS[first], second=words.GOALS[second])


def _on_the_grid(tokens: Tokens) -> Tokens:
    return {place: token for place, token in tokens.items() if place not in _TILE_PLACES}


class CityCopy(GameCopy):
    parts = (
        Part(
            layout.path("beachfront"),
            words.SIDES["beachfront"],
            "/settings/layout/beachfront",
            Phrase("Missing. This side has no total without it."),
        ),
        Part(
            layout.path("landlocked"),
            words.SIDES["landlocked"],
            "/settings/layout/landlocked",
            Phrase("Its zones are inferred from reviews. Compare them with your board."),
            needed=False,
        ),
    )
    to_teach = {
        "city": Arrangement(
            Phrase(
                "Lay three tiles of each building anywhere on a board, with its bonus tiles face up at the top and left."
            ),
            ["H..S.R", ".P.F..", "R.H..P", ".F.S..", "S..R.H", ".P..F."],
        ),
        "shake": Arrangement(Phrase("Beside it, put a drop with all five colours."), ["HSP", "RFH", "SPR"]),
    }
    to_check = {
        "city": Arrangement(
            Phrase("Lay ten or more tiles on a board in a new way, with its bonus tiles face up."),
            [".S..F.", "P..H..", "..R..S", "H...P.", "..F...", "R...S."],
        ),
        "shake": Arrangement(Phrase("Shake a new drop, and keep it in the photo."), ["FHR", "SSP", "HRH"]),
    }

    def tokens(self, reading: Reading) -> Tokens:
        """A bonus tile that was read as flipped is only unread, since the owner was asked to lay all face up."""
        tokens = dict(reading.tokens)
        for tile in range(len(reading.flipped)):
            goals = [goal for goal in reading.goals[2 * tile : 2 * tile + 2] if goal]
            tokens[_TILE_PLACES[tile]] = ",".join(goals) if len(goals) == 2 else UNREAD
        return tokens

    def board(self, subject: str, tokens: Tokens) -> Board:
        board = super().board(subject, _on_the_grid(tokens))
        for tile, place in enumerate(_TILE_PLACES):
            if place in tokens:
                face = drawing.BonusFace(_goals(tokens[place]), "unknown" if tokens[place] == UNREAD else "open")
                name = Phrase("{tile}: {goals}", tile=words.BONUS_TILES[tile], goals=_in_words(tokens[place]))
                board.edge[tile] = EdgeTile(face, name, places=drawing.EDGE_PLACES[tile])
        return board

    def labelled(self, subject: str, label: str) -> Cell:
        return Cell(name=words.GOALS[label]) if label in words.GOALS else super().labelled(subject, label)

    def edge_choices(self, place: Place) -> dict[str, Board]:
        if place not in _TILE_PLACES:
            return {}
        choices = {}
        for goals in _PAIRS:
            token = ",".join(goals)
            choices[token] = drawing.of_bonus_tile(goals, upright=place[1] < 0)
            choices[token].edge[0].name = _in_words(token)
        return choices

    def put(self, tokens: Tokens, place: Place, token: str) -> Tokens:
        """Each bonus tile is in the box once, so another place that was said to have it no longer does."""
        twins = [at for at in _TILE_PLACES if set(_goals(tokens.get(at, UNREAD))) == set(_goals(token))]
        return {**tokens, **dict.fromkeys(twins, UNREAD), place: token}

    def truth(self, subject: str, tokens: Tokens) -> Json:
        goals = [goal for place in _TILE_PLACES for goal in _goals(tokens.get(place, UNREAD)) or (None, None)]
        bonus = {"columns": goals[:6], "rows": goals[6:]} if any(goals) else None
        return {**super().truth(subject, _on_the_grid(tokens)), "bonus": bonus}


COPY = CityCopy()
