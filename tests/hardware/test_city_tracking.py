from random import Random

import pytest
from table.city.actions import Lay, SetBoard, SetDrop
from table.model import Rename

from scoring.city.board import BARE
from tests.games.playing import after, board, city_setup, lay, random_city_game
from tests.hardware.noisy_readings import Table

FIRST, SECOND, THIRD = ("HSP", "RRF", "HHS"), ("PPF", "SHH", "FRS"), ("FFS", "HPR", "SPH")
HOMES, ROADS = board("H", "", "HH"), board("RR")


@pytest.fixture
def table(home):
    made = Table(home, city_setup(("", ""), starter=None, watched=True))
    for seat in (0, 1):
        made.board(seat, BARE)
    return made


def boards(table):
    return [city.rows for city in table.state.cities]


def moves(state):
    return sorted((step.round, step.seat, step.move.type, step.move.cells) for step in state.steps if step.move.type)


def show(table, setup, actions, start=0, stop=None, misread=lambda rows: None, drops=lambda number: True):
    """Shows the camera a game's actions, from `start`. Returns the true state."""
    state = after(setup, *actions[:start])
    for seat in state.seats:
        table.board(seat, state.cities[seat].rows)
    for action in actions[start:stop]:
        state = state.apply(action)
        if isinstance(action, Lay):
            table.board(action.seat, rows := state.cities[action.seat].rows, misread(rows))
        elif drops(action.round):
            table.drop(action.rows, misread(action.rows))
    return state


def test_a_whole_game_is_followed_through_misreadings_and_unseen_drops(home):
    rng, setup = Random(5), city_setup(("", ""), starter=1)

    def misread(rows):
        place = rng.randrange(len(rows)), rng.randrange(len(rows))
        return {place: (rng.choice("HSFPR".replace(rows[place[0]][place[1]], "")), 0.7)}

    table = Table(home, city_setup(("", ""), starter=None))
    truth = show(table, setup, random_city_game(rng, setup), misread=misread, drops=lambda number: number not in (4, 9))
    assert table.state.finished and moves(table.state) == moves(truth)
    assert (table.state.starter, table.questions) == (1, [])


def test_the_tiles_tell_what_a_doubtful_drop_was(table):
    table.drop(FIRST, {(2, 1): ("S", 0.8)})
    assert table.state.drop == ("HSP", "RRF", "HSS")
    assert [(doubt.subject, doubt.places) for doubt in table.recorder.doubts] == [("shake", ((2, 1),))]
    table.board(0, HOMES)
    assert (table.state.drop, table.recorder.doubts, table.questions) == (FIRST, [], [])


def test_the_drop_tells_what_a_doubtful_tile_is(table):
    table.drop(FIRST)
    table.board(0, HOMES, {(0, 0): ("P", 0.9), (2, 1): (".", 0.6)})
    assert boards(table)[0] == HOMES and not table.game.doubtful


def test_half_a_move_waits_and_a_move_can_be_taken_back_and_made_again(table):
    table.drop(FIRST)
    table.board(0, board("H"))
    assert not table.state.has_moves
    for rows in (HOMES, BARE, board(".RR"), ROADS):
        table.board(0, rows)
        assert boards(table)[0] == rows
    assert boards_after_undo(table) == [BARE, BARE]


def boards_after_undo(table):
    table.recorder.undo()
    return boards(table)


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
    table = Table(home, city_setup(("",), watched=True))
    for rows in (BARE, HOMES, board("H", ".R", "HH"), board("H", ".R", "HH", "PP"), board("HS", ".R", "HH", "PP")):
        table.board(0, rows)
    assert [(number, letter) for number, _, letter, _ in moves(table.state)] == [(1, "H"), (2, "R"), (3, "P"), (4, "S")]


def test_a_tile_that_looks_much_like_its_cell_is_recorded_when_it_is_plainly_read(table):
    for _ in range(6):
        table.board(0, BARE)
    table.drop(FIRST)
    table.board(0, ROADS, contrast=0.02)
    assert boards(table)[0] == ROADS


def doubtful_move(table):
    """One tile that may be a park or a road, both of which the drop allows, beside a home."""
    table.drop(FIRST)
    table.board(0, HOMES)
    table.board(1, ROADS)
    table.drop(THIRD[:2] + ("SSH",))
    table.board(0, board("H", ".R", "HH"), {(1, 1): ("P", 0.6)})


def test_a_doubt_is_marked_at_once_and_asked_only_after_the_next_move(table):
    doubtful_move(table)
    assert table.game.doubtful and [doubt.places for doubt in table.recorder.doubts] == [((1, 1),)]
    table.board(1, board("RR", "FF"))
    assert not table.questions
    table.drop(SECOND)
    rows = board("H", ".R", "HH", "", "", "PP")
    table.board(0, rows, {(1, 1): ("P", 0.6)})
    assert [(question.seat, question.unsure) for question in table.questions] == [(0, {(1, 1)})]
    assert table.state.played(0, 3), "the question holds nothing up"
    table.games.act(table.id, SetBoard(0, rows))
    table.record()
    table.board(0, rows, {(1, 1): ("P", 0.99)})
    assert boards(table)[0] == rows
    assert not table.questions and not table.game.doubtful


def test_a_question_outlives_something_else_done_on_a_phone(table):
    doubtful_move(table)
    table.board(1, board("RR", "FF"))
    table.drop(SECOND)
    table.board(0, board("H", ".R", "HH", "", "", "PP"), {(1, 1): ("P", 0.6)})
    table.games.act(table.id, lay(3, 1, "R", (5, 5)))
    table.record()
    (question,) = table.questions
    assert table.game.doubtful and question.unsure == {(1, 1)}
    table.keeper.answer(table.id, question.id, 0)
    table.record()
    assert not table.questions and not table.game.doubtful


def test_a_score_that_a_player_has_checked_is_not_marked_again(table):
    doubtful_move(table)
    table.games.mark(table.id, doubtful=False)
    table.record()
    table.board(0, board("H", ".R", "HH"), {(1, 1): ("P", 0.6)})
    assert not table.game.doubtful and not table.recorder.doubts


def test_a_move_that_the_players_kept_against_the_rules_stays(table):
    table.drop(FIRST)
    table.games.act(table.id, lay(1, 0, "H", (0, 0), force=True))
    table.record()
    table.board(0, board("H"))
    assert boards(table)[0] == board("H")


def test_names_given_in_the_middle_survive_an_amendment(table):
    table.drop(FIRST)
    table.board(0, HOMES)
    table.games.act(table.id, Rename(("Ann", "Bo")))
    table.board(0, ROADS)
    assert (table.state.setup.names, boards(table)[0]) == (("Ann", "Bo"), ROADS)


def test_an_undo_and_a_corrected_drop_hold_while_the_table_looks_the_same(table):
    table.drop(FIRST)
    table.board(0, HOMES)
    table.recorder.undo()
    table.games.act(table.id, SetDrop(1, SECOND, replace=True))
    table.record()
    table.board(0, HOMES)
    table.drop(FIRST)
    assert (boards(table)[0], table.state.drops) == (BARE, {1: SECOND})


@pytest.mark.parametrize("guess, guessed", [(11, False), (13, True), (9, True)])
def test_a_game_joined_in_the_middle_of_a_round_reaches_its_end(home, guess, guessed):
    setup = city_setup(("", ""))
    actions = random_city_game(Random(2), setup)
    start = next(n for n, action in enumerate(actions) if action.round == 11)
    table = Table(home, city_setup(("", ""), first=guess, starter=None), guessed)
    table.drop(actions[start].rows)
    truth = show(table, setup, actions, start + 2)
    table.clear()
    assert table.state.finished and not table.state.cut_short
    assert (boards(table), table.game.doubtful) == ([city.rows for city in truth.cities], guessed)


@pytest.mark.parametrize("missed", [0, 1, 9])
def test_it_carries_on_after_a_restart(home, missed):
    setup = city_setup(("", ""))
    actions, table = random_city_game(Random(3), setup), Table(home, setup)
    show(table, setup, actions, stop=11)
    table.switch_on()
    truth = show(table, setup, actions, 11 + missed)
    table.clear()
    assert table.state.finished and boards(table) == [city.rows for city in truth.cities]
    assert missed > 1 or moves(table.state) == moves(truth)


def test_the_powers_to_turn_a_pattern_and_to_move_a_tile_are_seen(home):
    table = Table(home, city_setup(("",), house_rules=("powers",)))
    table.board(0, BARE)
    table.drop(FIRST)
    table.board(0, board("R", "R"))
    table.drop(SECOND)
    for rows in (board("R"), board("R", "", "...R"), board("R.HH", "", "...R")):
        table.board(0, rows)
    assert boards(table) == [rows] and table.state.powers(0) == set()
    assert table.state.round == 3 and not any(step.fault for step in table.state.steps)


def test_flipped_bonus_tiles_count_before_their_goals_are_known(table):
    table.board(1, BARE, flipped=(True, False, False, False, None, False))
    assert table.state.totals == [0, 3]
