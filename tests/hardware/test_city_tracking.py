"""A city under the camera, with dictated readings."""

from dataclasses import replace
from random import Random

import pytest

from scoring.city.board import BARE, City
from table.tracker.doubts import About
from table.tracker.evidence import Said
from tests.games.playing import after, board, cell, city_setup, lay, random_city_game
from tests.hardware.noisy_readings import Table

FIRST = ("HSP", "RRF", "HHS")
SECOND = ("PPF", "SHH", "FRS")
THIRD = ("FFS", "HPR", "SSH")
HOMES = board("H", "", "HH")
ROADS = board("RR")
WITH_A_ROAD = board("H", ".R", "HH")
LATER = board("H", ".R", "HH", "", "", "PP")
TAKEN_FOR_A_PARK = {(1, 1): ("P", 0.6)}


def laid_out(home, seats=2, **choices):
    table = Table(home, city_setup([""] * seats, starter=None, **choices))
    table.lay_out(*[BARE] * seats)
    return table


@pytest.fixture
def table(home):
    return laid_out(home)


def boards(table):
    return [city.rows for city in table.state.cities]


def moves(state):
    return sorted((step.round, step.seat, step.move.type, step.move.cells) for step in state.steps if step.move.type)


def show(table, words, start=0, stop=None, misread=lambda rows: None, unseen_drops=()):
    """Plays a game for two in front of the camera, from the word at `start`."""
    cities = [City(), City()]
    number = 0
    for index, said in enumerate(words[:stop]):
        if index == start:
            table.lay_out(*(city.rows for city in cities))
        if said.field == "drop":
            number += 1
            if index >= start and number not in unseen_drops:
                table.drop(said.value, misread(said.value))
            continue
        tiles = dict.fromkeys(map(tuple, said.value["cells"]), said.value["type"])
        city = cities[said.seat] = cities[said.seat].changed(tiles)
        if index >= start:
            table.board(said.seat, city.rows, misread(city.rows))


def test_a_whole_game_is_followed_through_misreadings_and_unseen_drops(home):
    rng = Random(5)
    setup = city_setup(("", ""), starter=1)
    words = random_city_game(rng, setup)

    def misread(rows):
        place = rng.randrange(len(rows)), rng.randrange(len(rows))
        return {place: (rng.choice("HSFPR".replace(rows[place[0]][place[1]], "")), 0.7)}

    table = Table(home)
    show(table, words, misread=misread, unseen_drops=(4, 9))
    assert table.state.finished and moves(table.state) == moves(after(setup, *words))
    assert (table.state.starter, table.questions) == (1, [])


def test_the_tiles_tell_what_a_doubtful_drop_was(table):
    table.drop(FIRST, {(2, 1): ("S", 0.8)})
    assert table.state.drop == ("HSP", "RRF", "HSS")
    assert [(doubt.about, doubt.places) for doubt in table.state.open_doubts] == [(About.DROP, ((2, 1),))]
    table.board(0, HOMES)
    assert (table.state.drop, table.state.open_doubts) == (FIRST, [])


def test_the_drop_tells_what_a_doubtful_tile_is(table):
    table.drop(FIRST)
    table.board(0, HOMES, {(0, 0): ("P", 0.9), (2, 1): (".", 0.6)})
    assert boards(table)[0] == HOMES and not table.doubtful


def test_half_a_move_waits_and_a_move_can_be_taken_back_and_made_again(table):
    table.drop(FIRST)
    table.board(0, board("H"))
    assert not table.state.has_moves
    for rows in (HOMES, BARE, board(".RR"), ROADS):
        table.board(0, rows)
        assert boards(table)[0] == rows


def test_a_drop_that_is_shaken_again_is_no_round(table):
    table.drop(SECOND)
    table.drop(FIRST)
    table.board(1, ROADS)
    assert (table.state.drops, moves(table.state)) == ({1: FIRST}, [(1, 1, "R", ((0, 0), (0, 1)))])


def test_a_move_against_the_rules_is_recorded_as_it_lies(table):
    table.drop(FIRST)
    table.board(0, board("R", "R"))
    assert boards(table)[0] == board("R", "R") and table.state.steps[-1].fault


def test_a_lone_players_moves_are_told_apart_when_no_drop_is_seen(home):
    table = laid_out(home, 1)
    for rows in (HOMES, WITH_A_ROAD, board("H", ".R", "HH", "PP"), board("HS", ".R", "HH", "PP")):
        table.board(0, rows)
    assert [(number, letter) for number, _, letter, _ in moves(table.state)] == [(1, "H"), (2, "R"), (3, "P"), (4, "S")]


def test_a_tile_that_looks_much_like_its_cell_is_recorded_when_it_is_plainly_read(table):
    for _ in range(6):
        table.board(0, BARE)
    table.drop(FIRST)
    table.contrast = 0.07
    table.board(0, ROADS)
    assert boards(table)[0] == ROADS


def doubtful_move(table):
    """One tile that may be a park or a road, both of which the drop allows, beside a home."""
    table.drop(FIRST)
    table.board(0, HOMES)
    table.board(1, ROADS)
    table.drop(THIRD)
    table.board(0, WITH_A_ROAD, TAKEN_FOR_A_PARK)


def play_on(table):
    """Until the doubt is worth a question."""
    table.board(1, board("RR", "FF"))
    table.drop(SECOND)
    table.board(0, LATER, TAKEN_FOR_A_PARK)


def test_a_doubt_is_marked_at_once_and_asked_only_after_the_next_move(table):
    doubtful_move(table)
    assert table.doubtful and table.state.doubted_places(0) == ((1, 1),)
    assert not table.watcher.status.asking
    play_on(table)
    assert [(question.seat, question.places) for question in table.questions] == [(0, ((1, 1),))]
    assert table.watcher.status.asking
    assert table.state.played(0, 3), "the question holds nothing up"
    table.say(cell(0, "R", (1, 1)))
    table.board(0, LATER, {(1, 1): ("P", 0.99)})
    assert boards(table)[0] == LATER
    assert not table.watcher.status.asking and not table.doubtful


@pytest.mark.parametrize("meanwhile", ["nothing", "another seat's tap", "a restart"])
def test_an_ignored_question_keeps_its_mark_and_photo_until_clear_pictures_mend_it(table, meanwhile):
    doubtful_move(table)
    play_on(table)
    photo = table.state.shots[0].photo
    if meanwhile == "another seat's tap":
        table.say(lay(1, "R", (5, 5)))
    if meanwhile == "a restart":
        table.switch_on()
        table.board(0, LATER, TAKEN_FOR_A_PARK)
    table.wait(5)
    table.album.give_up(10**9)
    assert table.doubtful and [question.places for question in table.questions] == [((1, 1),)]
    assert table.album.has(table.state.shots[0].photo) and (meanwhile == "a restart" or table.album.has(photo))
    for _ in range(4):
        table.board(0, LATER)
    assert boards(table)[0] == LATER and not table.doubtful


def test_a_doubt_that_the_end_of_the_game_makes_a_question_gets_a_photo(table):
    doubtful_move(table)
    assert not table.state.shots
    table.say(Said("end", "cut short"))
    table.wait(5)
    assert table.questions and table.album.has(table.state.shots[0].photo)


def test_a_board_that_a_player_has_checked_is_not_marked_again(table):
    doubtful_move(table)
    table.say(*table.game.part.confirmed(table.state, 0))
    table.board(0, WITH_A_ROAD, TAKEN_FOR_A_PARK)
    assert not table.state.open_doubts


def test_a_move_that_the_players_kept_against_the_rules_stays(table):
    table.drop(FIRST)
    table.say(lay(0, "H", (0, 0)))
    table.board(0, board("H"))
    assert boards(table)[0] == board("H")


def test_undo_after_an_amendment_keeps_the_names_and_the_side(table):
    table.drop(FIRST)
    table.board(0, HOMES)
    table.say(Said("name", "Ann", 0), Said("name", "Bo", 1), Said("side", "beachfront"))
    table.board(0, ROADS)
    assert boards(table)[0] == ROADS
    table.watcher.undo()
    table.wait(1)
    assert (table.state.setup.names, table.state.setup.side, boards(table)[0]) == (("Ann", "Bo"), "beachfront", HOMES)


def test_an_undo_and_a_corrected_drop_hold_while_the_table_looks_the_same(table):
    table.drop(FIRST)
    table.board(0, HOMES)
    table.watcher.undo()
    table.wait(1)
    table.say(Said("cubes", list(SECOND)))
    table.board(0, HOMES)
    table.drop(FIRST)
    assert (boards(table)[0], table.state.drops) == (BARE, {1: SECOND})


def test_the_camera_goes_on_after_a_player_has_moved_north(table):
    table.drop(FIRST)
    table.board(0, HOMES)
    table.say(Said("north", 2))
    table.board(1, ROADS)
    assert boards(table) == [tuple(row[::-1] for row in rows[::-1]) for rows in (HOMES, ROADS)]
    assert not any(step.fault for step in table.state.steps)


@pytest.mark.parametrize("given", [None, 11])
def test_a_game_joined_in_the_middle_of_a_round_reaches_its_end(home, given):
    setup = city_setup(("", ""))
    words = random_city_game(Random(2), setup)
    start = [n for n, said in enumerate(words) if said.field == "drop"][10]
    table = Table(home, given and replace(setup, first=given, starter=None))
    table.drop(words[start].value)
    show(table, words, start + 2)
    table.clear()
    assert table.state.finished and not table.state.cut_short
    assert (boards(table), table.doubtful) == ([city.rows for city in after(setup, *words).cities], not given)


@pytest.mark.parametrize("missed", [0, 1, 9])
def test_it_carries_on_after_a_restart(home, missed):
    setup = city_setup(("", ""))
    words = random_city_game(Random(3), setup)
    table = Table(home, setup)
    show(table, words, stop=11)
    table.switch_on()
    show(table, words, 11 + missed)
    table.clear()
    truth = after(setup, *words)
    assert table.state.finished and boards(table) == [city.rows for city in truth.cities]
    assert missed > 1 or moves(table.state) == moves(truth)


def test_a_spare_board_is_no_seat(home):
    table = Table(home)
    table.lay_out(BARE, BARE, BARE)
    table.drop(FIRST)
    table.board(0, HOMES)
    table.board(2, ROADS)
    table.drop(SECOND)
    table.board(2, board("RR", "HH"))
    table.board(0, played := board("H", "", "HH", "PP"))
    assert (boards(table), table.state.round) == ([played, board("RR", "HH")], 3)
    table.switch_on()
    table.board(1, BARE)
    assert (boards(table), len(table.games.summaries())) == ([played, board("RR", "HH")], 1)


def test_a_board_that_was_hidden_when_the_camera_joined_gets_its_own_seat(home):
    cities = [board("HHSS", "PPRR", "FF"), board("", "SSHH", "RRPP", "FF"), board("F", "F", "PPSS", "HHRR")]
    table = Table(home)
    table.board(0, cities[0])
    table.board(2, cities[2])
    table.board(1, cities[1])
    assert (boards(table), len(table.games.summaries())) == (cities, 1)


def test_the_powers_to_turn_a_pattern_and_to_move_a_tile_are_seen(home):
    table = laid_out(home, 1, house_rules=("powers",))
    table.drop(FIRST)
    table.board(0, board("R", "R"))
    table.drop(SECOND)
    for rows in (board("R"), board("R", "", "...R"), board("R.HH", "", "...R")):
        table.board(0, rows)
    assert boards(table) == [rows] and table.state.powers(0) == set()
    assert table.state.round == 3 and not any(step.fault for step in table.state.steps)


def test_flipped_bonus_tiles_count_before_their_goals_are_known(table):
    table.drop(FIRST)
    table.board(1, ROADS)
    before = table.state.result.totals[1]
    table.board(1, ROADS, flipped=(True, False, False, False, None, False))
    assert table.state.result.totals == [0, before + 3]
