from random import Random

import pytest
from table.pier.actions import SetPier

from scoring.pier import cards
from tests.games.playing import RING, after, pier_setup, random_pier_game
from tests.hardware.noisy_readings import Table
from vision.reading import LoosePiece, tokens_of

PUSHED = ("R4 R1 R2 R3", "B4 . R5 .", "B3 R6 B2 .")
INSPECTED = ("R4* R1 R2 R3", *PUSHED[1:])


@pytest.fixture
def table(home):
    made = Table(home, pier_setup(watched=True))
    made.pier(RING)
    return made


def piers(setup, seed):
    actions = random_pier_game(Random(seed), setup)
    return [after(setup, *actions[: n + 1]) for n in range(len(actions))]


def test_a_whole_game_is_followed_through_misreadings(home):
    level = 2
    rng, table, states = Random(level), Table(home, pier_setup(None)), piers(pier_setup(level), level)
    for state in states:
        tokens = tokens_of("pier", rows := state.rows("pier"))
        place = rng.choice(sorted(tokens))
        table.pier(rows, {place: (rng.choice([card for card in cards.VENDORS if card != tokens[place]]), 0.7)})
    table.pier(rows)
    assert table.state.finished and (table.state.pier, table.state.level) == (states[-1].pier, level)


def test_a_turn_is_amended_as_it_is_pushed_inspected_and_taken_back(table):
    for rows in (PUSHED, INSPECTED, RING, INSPECTED):
        table.pier(rows)
        assert table.state.rows("pier") == rows
    assert (table.state.turn, len(table.game.events), table.state.pier.markers) == (2, 2, (0, 0, 0, 2))


def test_the_next_pier_tells_which_card_came(table):
    table.pier(PUSHED, {(0, 0): ("B1", 0.6)})
    assert table.state.turns[0].card == "B1" and table.game.doubtful and not table.questions
    table.pier(("B5 R4 R1 R2 R3", "B4 . R5 . .", "B3 R6 B2 . ."))
    assert [turn.card for turn in table.state.turns] == ["R4", "B5"] and not table.game.doubtful


def test_an_inspector_that_shows_only_later_scores_in_its_own_turn(table):
    table.pier(INSPECTED, {(0, 0): ("R4", 0.8)})
    table.pier(("R1 R4* R1 R2 R3", "B4 . R5 . .", "B3 R6 B2 . ."))
    assert [turn.move.inspect for turn in table.state.turns] == [(0, 0), None]


def test_a_drawing_that_always_half_passes_for_an_inspector_is_none(home):
    table = Table(home, pier_setup())
    table.pier(RING, {(0, 0): ("R1*", 0.7)})
    table.pier(PUSHED, {(0, 1): ("R1*", 0.7)})
    assert table.state.rows("pier") == PUSHED


@pytest.mark.parametrize("spares", [3, 4])
def test_a_spare_inspector_that_has_gone_was_put_somewhere(home, spares):
    table = Table(home, pier_setup())
    table.pier(RING, spares=5)
    table.pier(("R4* R1 R2 R3", "B4 . R5 .", "B3 R6 B2 ."), spares=4)
    table.pier(("R4* R1 R2 R3", "B4 R1 R5 .", "B3 R6 B2 ."), {(1, 1): ("R1*", 0.4)}, spares=spares)
    assert (table.state.pier.inspectors_left, table.state.turn) == (spares, 3)


def test_two_turns_between_pictures_are_both_found(table):
    table.pier(("B5 R4 R1 R2 R3", "B4 . R5 . .", "B3 R6 B2 . ."))
    assert table.state.turn == 3 and all(turn.move for turn in table.state.turns)


def test_a_card_face_up_by_the_deck_is_the_drawn_card_until_it_is_played(table):
    table.pier(RING, nearby=(LoosePiece("R4", {"R4": 0.99}, (900.0, 50.0)),))
    table.pier(RING)
    assert (table.state.card, table.state.rows("pier")) == ("R4", RING)
    table.pier(PUSHED)
    assert (table.state.card, table.state.turn) == (None, 2)


def test_a_score_board_that_passes_for_momo_is_never_the_drawn_card(home):
    table, board = Table(home, pier_setup(2)), (LoosePiece("M", {"M": 0.99}, (-500.0, 50.0)),)
    for rows, nearby in ((RING, board), (PUSHED, ()), (PUSHED, board)):
        table.pier(rows, nearby=nearby)
        assert table.state.card is None


def test_a_correction_outranks_a_card_that_is_always_misread(table):
    table.pier(PUSHED, {(0, 0): ("B1", 0.999)})
    table.games.act(table.id, SetPier(PUSHED))
    table.record()
    table.pier(INSPECTED, {(0, 0): ("R3*", 0.999)})
    assert table.state.rows("pier") == INSPECTED


def test_the_deck_tells_a_card_that_is_always_misread(home):
    table, states = Table(home, pier_setup(0)), piers(pier_setup(0), 2)
    for state in states:
        tokens = tokens_of("pier", rows := state.rows("pier"))
        table.pier(rows, {place: ("B3", 0.999) for place, token in tokens.items() if token == "B5"})
    assert table.state.pier == states[-1].pier and table.recorder.doubts[0].places


def test_a_deck_and_a_drawn_card_in_line_with_the_ring_are_no_part_of_it(home):
    table = Table(home, pier_setup())
    table.pier(("R1 R2 R3 . . . . #", "B4 . R5 . . . . B1", "B3 R6 B2 . . . . ."))
    assert (table.state.rows("pier"), table.state.card, table.game.doubtful) == (RING, "B1", False)


def test_a_game_joined_late_guesses_what_was_earned_and_says_so(home):
    table = Table(home, pier_setup())
    table.pier(("B5 R4* R1 R2 R3", "B4 . R5 . .", "B3 R6 B2 . ."))
    assert (table.state.turn, table.game.doubtful) == (3, True)
    assert table.state.pier.markers in ((0, 0, 0, 2), (0, 0, 1, 0))


def test_it_carries_on_after_a_restart_and_tidying_up_changes_nothing(home):
    table, states = Table(home, pier_setup(0)), piers(pier_setup(0), 4)
    for n, state in enumerate(states):
        table.pier(state.rows("pier"))
        if n == 3:
            table.switch_on()
    for state in reversed(states):
        table.pier(state.rows("pier"))
    assert table.state.finished and table.state.pier == states[-1].pier


def test_a_pier_that_was_rearranged_is_taken_as_it_lies_and_marked(table):
    strange = ("R1 R2 R3 B4 R5", ". . . . B3", "R4 . R6 B2 B5")
    table.pier(strange)
    table.pier(strange)
    assert table.state.rows("pier") == strange and table.game.doubtful
    table.pier(("R1 R2 R3 B4 R5", ". . . B6 B3", "R4 . R6 B2 B5"))
    assert table.state.turns[-1].card == "B6"
