"""Photos, edits, answers and Undo in any order: there is one total everywhere, and nothing that was entered is lost."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from scoring.city.board import CELLS
from scoring.city.pieces import CUBES, EMPTY
from scoring.pier import cards
from table.pier.game import card_said
from table.record.log import beginning
from table.tracker.evidence import Picture, Said, Use
from tests.games.playing import (
    cell,
    city_setup,
    pier_setup,
    random_city_game,
    random_pier_game,
    sighting,
)
from tests.pages.quick_thumb import QuickThumb
from web.app import create_app
from web.services import Services

STEPS = 30
SEEDS = range(3)
NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")


class CityTable:
    """A real game of two, which goes on by a round at a time."""

    setup = city_setup(("", ""), starter=None)

    def __init__(self, rng):
        self.rng = rng
        self._words = random_city_game(rng, city_setup())
        self._boards = [dict.fromkeys(CELLS, EMPTY) for _ in range(2)]
        self._drop = None
        for _ in range(3):
            self.go_on()

    def go_on(self):
        self._drop = self._words.pop(0).value
        while self._words[0].field == "move":
            move = self._words.pop(0)
            self._boards[move.seat] |= dict.fromkeys(map(tuple, move.value["cells"]), move.value["type"])

    def _board(self, tiles):
        blurred = self.rng.choice(CELLS)
        other = self.rng.choice([letter for letter in CUBES if letter != tiles[blurred]])
        rows = ["".join(tiles[row, column] for column in range(6)) for row in range(6)]
        return sighting("city", rows, doubts={blurred: {tiles[blurred]: 0.6, other: 0.4}}, flipped=[False] * 6)

    def photo(self):
        boards = [replace(self._board(tiles), north_agrees=True) for tiles in self.rng.sample(self._boards, 2)]
        return Picture((*boards, sighting("shake", self._drop)), self.rng.choice([Use.PLAY, Use.HINT]))

    def edit(self, state):
        seat, place, letter = self.rng.choice(state.seats), self.rng.choice(CELLS), self.rng.choice([*CUBES, EMPTY])
        return seat, place, letter, cell(state.ids[seat], letter, place)


class PierTable:
    """A real game, which goes on by a turn at a time."""

    setup = pier_setup(level=2, names=("",))

    def __init__(self, rng):
        self.rng = rng
        self._words = random_pier_game(rng, self.setup)[1:]

    def go_on(self):
        self._words.pop(0)

    def photo(self):
        pier = sighting("pier", self._words[0].value["rows"]).turned(self.rng.randrange(4))
        return Picture((pier,), self.rng.choice([Use.PLAY, Use.HINT]))

    def edit(self, state):
        tokens = state.tokens(0)
        place = self.rng.choice(sorted(tokens))
        card = self.rng.choice([card for card in cards.VENDORS if card[0] == "R"]) + "*" * tokens[place].endswith("*")
        return 0, place, card, card_said(state, place, card)


def number_in(text):
    """A total may have marks after it, or be a blank or a dash."""
    found = re.match(r"-?\d+", text)
    return found and int(found[0])


def totals_everywhere(app, game_id):
    client = app.test_client()
    thumb = QuickThumb(client)
    thumb.go(f"/games/{game_id}/replay?step=999")
    export = client.get(f"/api/games/{game_id}").json
    listed = next(game for game in client.get("/api/history.json").json if game["id"] == game_id)
    rows = csv.DictReader(io.StringIO(client.get("/api/history.csv").text.removeprefix("\ufeff")))
    return {
        "export": export["totals"],
        "history": listed["totals"],
        "spreadsheet": [number_in(row["total"]) for row in rows],
        "replay": [number_in(thumb.text(f"#total-{seat}")) for seat in range(len(export["totals"]))],
    }


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", [CityTable, PierTable])
def test_one_total_everywhere_and_nothing_entered_is_lost(home, kind, seed):
    rng = Random(seed)
    table, games = kind(rng), Services.at(home).games
    game_id = games.create(table.setup)
    assert games.see(game_id, table.photo(), meant=True)
    opening = games.get(game_id).events
    entered = [{}]  # names, typed totals and corrected places, after each step that Undo can take back
    done = Counter()

    for step in range(STEPS):
        game = games.get(game_id)
        seat = rng.choice(game.state.seats)
        action = rng.choice(["photo", "photo", "edit", "edit", "name", "total", "all right", "undo", "undo and redo"])
        said = dict(entered[-1])
        if action == "photo":
            for _ in range(rng.choice([0, 1, 1, 2]) if done["rounds"] < 8 else 0):
                table.go_on()
                done["rounds"] += 1
            # The edits are mostly untrue, so a photo may put them right.
            said = {key: value for key, value in said.items() if key[0] in ("name", "total")}
            assert games.see(game_id, table.photo(), meant=True)
        elif action == "edit":
            seat, place, token, word = table.edit(game.state)
            said[place, seat] = token
            assert place not in games.add(game_id, word).state.doubted_places(seat)
        elif action in ("name", "total"):
            said[action, seat] = f"{rng.choice(NAMES)} {step}" if action == "name" else rng.choice([None, step])
            games.add(game_id, Said(action, said[action, seat], game.state.ids[seat]))
        elif action == "all right":
            state = games.add(game_id, *game.part.confirmed(game.state, seat)).state
            assert state.tokens(seat) == game.state.tokens(seat)
            assert not state.doubted_places(seat)
        elif game.events == opening:
            continue
        elif action == "undo":
            games.undo(game_id)
            entered.pop()
        else:
            games.undo(game_id)
            assert games.redo(game_id).state == game.state
        if "undo" not in action:
            entered.append(said)
        done[action] += 1

        state = games.get(game_id).state
        assert len(state.seats) == len(table.setup.names)
        for seat, score in enumerate(state.scores):
            assert state.setup.names[seat] == entered[-1].get(("name", seat), "")
            assert (score.total if score.typed else None) == entered[-1].get(("total", seat))
        for (place, seat), token in entered[-1].items():
            assert place in ("name", "total") or state.tokens(seat).get(place, EMPTY) == token

    assert done["photo"] and done["edit"]
    game = games.add(game_id, Said("end", "cut short"))
    at_once = beginning(table.setup)
    at_once = at_once.then(*at_once.entries_for(game.evidence))
    assert at_once.state.result == game.state.result
    for place, totals in totals_everywhere(create_app(Services.at(home)), game_id).items():
        assert totals == game.state.result.totals, place
