"""Games in front of the simulated camera, with hands, changing light and a bump."""

from bench.watching import follow
from device.follow_pier import PierFollower
from device.inspectors import InspectorMemory
from scoring.city.notation import parse_bonus
from scoring.settings import Settings
from simulator.art import Art
from table.games import Games
from table.setup import Setup
from tests.examples import BONUS, CITY, HELD_OUT, PIER, city
from vision.reading import Reading, tokens_of


def test_the_last_rounds_of_a_city_game_are_followed(home):
    setup = Setup("city", ("A", "B"), Settings(), bonus=parse_bonus(BONUS), first=12, watched=True)
    outcome = follow(setup, HELD_OUT["city"], Art(), home, [CITY, city("RRR", "P.H")])
    assert (outcome.right, outcome.wrong_moves) == (True, 0) and len(outcome.questions) <= 1


def test_a_pier_game_is_followed(home):
    outcome = follow(Setup("pier", ("A",), Settings(), level=0, watched=True), HELD_OUT["pier"], Art(), home)
    assert (outcome.right, outcome.wrong_moves) == (True, 0) and len(outcome.questions) <= 1


def star_chance(memory, chance):
    reading = Reading("pier", ["R5"], [], None, {(0, 0): {"R5": 1 - chance, "R5*": chance}})
    return memory.applied(reading).chances[0, 0]["R5*"]


def test_a_drawing_that_half_passes_for_an_inspector_is_remembered():
    memory = InspectorMemory()
    memory.keep(Reading("pier", ["R5"], [], None, {(0, 0): {"R5": 0.6, "R5*": 0.4}}), {(0, 0): "R5"})
    assert star_chance(memory, 0.5) < 0.01
    assert star_chance(memory, 0.95) == 0.95


def seen(rows, chance):
    tokens = tokens_of("pier", rows)
    chances = {p: {t.rstrip("*"): 1 - chance, t: chance} if "*" in t else {t: 1.0} for p, t in tokens.items()}
    return Reading("pier", rows, [p for p, t in tokens.items() if "*" in t], None, chances)


def test_a_faint_inspector_from_the_turn_before_is_not_passed_over(home):
    games = Games(home)
    game = games.create(Setup("pier", ("A",), Settings(), level=0))
    games.act(game, {"type": "fix", "rows": PIER})
    for rows in (["R4 R1 R2 R3", "B4 . R5 .", "B3 R6 B2 ."], ["R1 R4* R1 R2 R3", "B4 . R5 . .", "B3 R6 B2 . ."]):
        state = games.act(game, *PierFollower().step(games.get(game).state, {"pier": seen(rows, 0.95)})).state
    assert [turn.move.inspect for turn in state.played] == [(0, 0), None]
