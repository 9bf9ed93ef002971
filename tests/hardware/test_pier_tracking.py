"""A pier under the camera, with dictated readings."""

from random import Random

import pytest

from device.watcher import WATCH_AFTER_END_SECONDS
from scoring.pier import cards, moves, notation
from scoring.pier.settings import PierSettings
from table.pier.game import card_said
from tests.games.playing import RING, after, pier_setup, random_pier_game
from tests.hardware.noisy_readings import Table
from vision.reading import LoosePiece, tokens_of

PUSHED = ("R4 R1 R2 R3", "B4 . R5 .", "B3 R6 B2 .")
INSPECTED = ("R4* R1 R2 R3", *PUSHED[1:])
TWO_TURNS_ON = ("B5 R4 R1 R2 R3", "B4 . R5 . .", "B3 R6 B2 . .")
BY_THE_DECK = (440.0, 40.0)


@pytest.fixture
def table(home):
    made = Table(home, pier_setup())
    made.pier(RING)
    return made


def rows_of(pier):
    return tuple(notation.rows_json(pier.placed))


def steps(level, seed):
    setup = pier_setup(level)
    return after(setup, *random_pier_game(Random(seed), setup)).steps


def test_a_whole_game_is_followed_through_misreadings(home):
    level = 2
    rng = Random(level)
    table = Table(home, pier_setup(None))
    for step in steps(level, level):
        tokens = tokens_of("pier", rows := rows_of(step.after))
        place = rng.choice(sorted(tokens))
        table.pier(rows, {place: (rng.choice([card for card in cards.VENDORS if card != tokens[place]]), 0.7)})
    table.pier(rows)
    assert table.state.finished and (table.state.pier, table.state.level) == (step.after, level)


def test_a_turn_is_amended_as_it_is_pushed_inspected_and_taken_back(table):
    for rows in (PUSHED, INSPECTED, RING, INSPECTED):
        table.pier(rows)
        assert rows_of(table.state.pier) == rows
    assert (table.state.turn, len(table.state.turns), table.state.pier.markers) == (2, 1, (0, 0, 0, 2))


def test_an_undo_holds_while_the_pier_looks_the_same(table):
    table.pier(PUSHED)
    table.watcher.undo()
    table.pier(PUSHED)
    assert table.state.turn == 1
    table.pier(TWO_TURNS_ON)
    assert table.state.turn == 3


def test_the_next_pier_tells_which_card_came(table):
    table.pier(PUSHED, {(0, 0): ("B1", 0.6)})
    assert table.state.turns[0].card == "B1" and table.doubtful and not table.questions
    table.pier(TWO_TURNS_ON)
    assert [turn.card for turn in table.state.turns] == ["R4", "B5"] and not table.doubtful


def test_an_inspector_that_shows_only_later_scores_in_its_own_turn(table):
    table.pier(INSPECTED, {(0, 0): ("R4", 0.8)})
    table.pier(("R1 R4* R1 R2 R3", "B4 . R5 . .", "B3 R6 B2 . ."))
    assert [turn.move.inspect for turn in table.state.turns] == [(0, 0), None]


def test_a_drawing_that_always_half_passes_for_an_inspector_is_none(home):
    table = Table(home, pier_setup())
    table.pier(RING, {(0, 0): ("R1*", 0.7)})
    table.pier(PUSHED, {(0, 1): ("R1*", 0.7)})
    assert rows_of(table.state.pier) == PUSHED


@pytest.mark.parametrize("spares", [3, 4])
def test_a_spare_inspector_that_has_gone_was_put_somewhere(home, spares):
    table = Table(home, pier_setup())
    table.spares = 5
    table.pier(RING)
    table.spares = 4
    table.pier(INSPECTED)
    table.spares = spares
    table.pier(("R4* R1 R2 R3", "B4 R1 R5 .", "B3 R6 B2 ."), {(1, 1): ("R1*", 0.4)})
    assert (table.state.pier.inspectors_left, table.state.turn) == (spares, 3)


def test_two_turns_between_pictures_are_both_found(table):
    table.pier(TWO_TURNS_ON)
    assert table.state.turn == 3 and all(turn.move for turn in table.state.turns)


def test_a_card_face_up_by_the_deck_is_the_drawn_card_until_it_is_played(table):
    table.pier(RING, nearby=(LoosePiece("R4", {"R4": 0.99}, BY_THE_DECK),))
    table.pier(RING)
    assert (table.state.card, rows_of(table.state.pier)) == ("R4", RING)
    table.pier(PUSHED)
    assert (table.state.card, table.state.turn) == (None, 2)


def test_a_score_board_that_passes_for_momo_is_never_the_drawn_card(home):
    table = Table(home, pier_setup(2))
    score_board = (LoosePiece("M", {"M": 0.99}, BY_THE_DECK),)
    for rows, nearby in ((RING, score_board), (PUSHED, ()), (PUSHED, score_board)):
        table.pier(rows, nearby=nearby)
        assert table.state.card is None


def test_a_correction_outranks_a_card_that_is_always_misread(table):
    table.pier(PUSHED, {(0, 0): ("B1", 0.999)})
    table.say(card_said(table.state, (0, 0), "R4"))
    table.pier(INSPECTED, {(0, 0): ("R3*", 0.999)})
    assert rows_of(table.state.pier) == INSPECTED


def test_the_owners_deck_tells_a_card_that_is_always_misread(home):
    table = Table(home, pier_setup(0, settings=PierSettings(deck_is_stand_in=False)))
    for step in steps(0, 2):
        tokens = tokens_of("pier", rows := rows_of(step.after))
        table.pier(rows, {place: ("B3", 0.999) for place, token in tokens.items() if token == "B5"})
    assert "B5" in tokens.values()
    assert table.state.pier == step.after and table.state.doubted_places(0)


def test_a_copy_whose_spare_reds_differ_from_ours_raises_no_doubt(home):
    table = Table(home, pier_setup(0))
    for rows in (
        ("R2 R2 B1", "B4 . R6", "B3 R6 B2"),
        ("R6 R2 R2 B1", "B4 . R6 .", "B3 R6 B2 ."),
        ("R2 R6 R2 R2 B1", "B4 . R6 . .", "B3 R6 B2 . ."),
    ):
        table.pier(rows)
        assert (rows_of(table.state.pier), table.state.doubts) == (rows, ())


def test_a_deck_and_a_drawn_card_in_line_with_the_ring_are_no_part_of_it(home):
    table = Table(home, pier_setup())
    table.pier(("R1 R2 R3 . . . . #", "B4 . R5 . . . . B1", "B3 R6 B2 . . . . ."))
    assert (rows_of(table.state.pier), table.state.card, table.doubtful) == (RING, "B1", False)


@pytest.mark.parametrize("practice", [True, False])
def test_a_game_joined_late_guesses_what_was_earned_only_for_practice_and_says_so(home, practice):
    table = Table(home, pier_setup(practice=practice, automatic=True))
    table.pier(("B5 R4* R1 R2 R3", "B4 . R5 . .", "B3 R6 B2 . ."))
    assert table.state.turn == 3
    if practice:
        assert table.doubtful and table.state.pier.markers in ((0, 0, 0, 2), (0, 0, 1, 0))
    else:
        assert table.state.result.totals == [None] and "markers" in table.state.result.lacks[0]


def test_it_carries_on_after_a_restart_and_tidying_up_changes_nothing(home):
    table = Table(home, pier_setup(0))
    piers = [step.after for step in steps(0, 4)]
    for number, pier in enumerate(piers):
        table.pier(rows_of(pier))
        if number == 3:
            table.switch_on()
    for pier in reversed(piers[1:]):
        table.pier(rows_of(pier))
    assert table.state.finished and table.state.pier == piers[-1]


@pytest.mark.parametrize("then", ["the inspector", "time"])
def test_the_last_turn_is_marked_while_an_inspector_may_yet_come(home, then):
    *earlier, last = next(game for seed in range(99) if (game := steps(0, seed))[-1].move.inspect)
    table = Table(home, pier_setup(0))
    for step in earlier:
        table.pier(rows_of(step.after))
    pushed = moves.play(last.before, last.card, moves.PierMove(last.move.place, last.move.push))
    table.pier(rows_of(pushed))
    assert table.state.finished and table.doubtful and not table.questions
    if then == "time":
        table.wait(WATCH_AFTER_END_SECONDS)
    else:
        table.pier(rows_of(last.after))
    assert table.state.finished and not table.doubtful
    assert rows_of(table.state.pier) == rows_of(pushed if then == "time" else last.after)


def test_something_else_that_is_read_in_the_piers_place_is_left_out(table):
    for _ in range(2):
        table.pier(("M # R- M", "# # R7 X-", "R- # # #", "# # M #"))
    assert (rows_of(table.state.pier), table.doubtful) == (RING, False)


def test_a_pier_that_was_rearranged_is_marked_and_then_taken_as_it_lies(table):
    strange = ("R1 R2 R3 B4 R5", ". . . . B3", "R4 . R6 B2 B5")
    table.pier(strange)
    assert rows_of(table.state.pier) == RING and table.doubtful
    table.pier(strange)
    assert rows_of(table.state.pier) == strange
    table.pier(("R1 R2 R3 B4 R5", ". . . B6 B3", "R4 . R6 B2 B5"))
    assert table.state.turns[-1].card == "B6"
