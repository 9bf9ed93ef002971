"""A game of Pier 1 that is tapped in, dealt by the app, or photographed turn by turn."""

from random import Random

import pytest

from scoring.pier import moves
from scoring.pier.score import score
from table.pier.game import GAME, card_said
from table.tracker.doubts import About
from table.tracker.evidence import Said
from tests.games.playing import RING, after, photo_of, pier_move, pier_setup, played, random_pier_game

PUSHED = ("R4 R1 R2 R3", "B4 . R5 .", "B3 R6 B2 .")
INSPECTED = ("R4* R1 R2 R3", *PUSHED[1:])


def photographed(*piers, level=0):
    return played(pier_setup(level), *(photo_of("pier", rows) for rows in piers))


def corrected(game, place, token):
    return after(game, card_said(game.state, place, token))


def test_a_turn_is_worked_out_from_the_pier_after_it():
    state = photographed(RING, PUSHED).state
    assert (state.turn, state.turns[0].card, state.turns[0].move.push) == (2, "R4", "E")
    assert state.unseen() == ["B1", "B5", "B6", "R1", "R3", "R5"]


def test_an_inspector_laid_afterwards_amends_the_turn():
    state = photographed(RING, PUSHED, INSPECTED).state
    assert (state.turn, state.pier.points, state.pier.inspectors_left) == (2, 2, 4)


def test_a_turn_that_nobody_saw_is_caught_up_with():
    state = photographed(RING, (*PUSHED, "B1")).state
    assert (state.turn, sorted(turn.card for turn in state.turns)) == (3, ["B1", "R4"])


def test_an_inspector_that_nobody_saw_still_scores():
    state = photographed(RING, PUSHED, (*INSPECTED, ". . B1")).state
    assert (state.turn, state.pier.points, state.pier.inspectors_left) == (3, 2, 4)


def test_an_inspector_that_shows_a_turn_late_goes_back_to_its_own_turn_and_is_marked():
    later = [(INSPECTED[0], row, PUSHED[2]) for row in ("R1 B4 R5 .", "R1 B4 R5* .")]
    state = photographed(RING, PUSHED, *later).state
    assert [turn.move.inspect for turn in state.turns] == [(0, 0), (1, 2)]
    assert (1, 2) in state.doubted_places(0) and state.result.doubtful


def test_two_turns_whose_order_matters_leave_the_score_board_in_doubt_until_it_is_entered():
    game = photographed(RING, *[("R4* R1 R2 R3 B5", ". B4 . R5 .", ". B3 R6 B2 .")] * 2)
    assert game.state.turn == 3 and game.state.doubted(About.MARKERS, 0) and game.state.result.doubtful
    state = after(game, Said("counters", {"markers": [0, 0, 1, 0], "points": 0}, 0))
    assert (state.pier.markers, state.result.doubtful) == ((0, 0, 1, 0), False)


def test_a_pier_after_many_unseen_turns_has_the_turn_that_its_cards_say():
    assert photographed(RING, (*PUSHED, "B1 B5 B6")).state.turn == 5


def test_a_misread_card_is_redone_in_its_turn_and_its_points_follow():
    inspected = ("R4 R1* R2 R3", *PUSHED[1:])
    misread = photographed(RING, PUSHED, inspected, (*inspected, "B1"))
    state = corrected(misread, (0, 0), "B5")
    # With a blue card in the inspected row, the marker moves once and not twice.
    assert (misread.state.pier.points, state.pier.points, state.turn) == (2, 1, 3)
    assert [turn.card for turn in state.turns] == ["B5", "B1"]


def test_an_inspection_that_a_corrected_card_spoils_earns_nothing_and_gets_a_warning():
    state = corrected(photographed(RING, INSPECTED), (0, 0), "R3*")
    assert (state.pier.points, state.pier.inspectors_left, state.warnings) == (
        0,
        4,
        ["Turn 1 was not played by the rules."],
    )


@pytest.mark.parametrize("rows", [("R1 R2 R3", "B4 . R5"), ("M M M", "M . M", "B3 R6 B2")])
def test_a_ring_that_cannot_be_is_not_taken_on_trust(rows):
    state = photographed(rows, level=2).state
    assert state.turn == 1 and (state.warnings or state.doubted_places(0))


def test_joining_late_takes_turn_and_level_from_the_cards_and_gives_no_total_without_the_markers():
    game = photographed(("R8* R1 R2 R3", "B4 . R5 R4", "B3 R6 B2 ."), level=None)
    state = game.state
    assert (state.turn, state.level, state.last) == (3, 1, 12)
    assert (state.result.totals, state.result.lacks) == ([None], [["markers"]])
    state = after(game, Said("counters", {"markers": [0, 0, 0, 2], "points": 2}, 0), Said("level", 3))
    assert (state.turn, state.last, state.pier.points, state.result.lacks) == (3, 16, 2, [[]])


def test_a_photo_from_another_side_of_the_table_is_turned(games):
    game = games.create(pier_setup(), photo_of("pier", RING))
    games.see(game, photo_of("pier", ("B3 B4 R4", "R6 . R1", "B2 R5 R2", ". . R3")), meant=True)
    assert games.export(game)["positions"][0]["rows"] == ["R4 R1 R2 R3", "B4 . R5 .", "B3 R6 B2 ."]


def test_a_drawn_card_waits_to_be_played():
    game = played(photographed(RING), Said("draw", "R4", 0))
    assert game.state.card == "R4" and "R4" not in game.state.unseen()
    assert after(game, photo_of("pier", PUSHED)).card is None


@pytest.mark.parametrize("level", [0, 3])
def test_a_dealt_game_draws_its_own_cards_and_undo_never_deals_afresh(level):
    setup = pier_setup(level).dealt(Random(level))
    game = played(setup)
    for turn in random_pier_game(Random(level), setup):
        assert game.state.card == turn.value["card"]
        before, game = game, played(game, turn)
        assert game.then(game.undoing()).state == before.state
    assert game.state.result.is_decided and game.state.result.practice and not game.state.warnings
    frames = game.state.replay()
    assert [frame.step.card for frame in frames[1:]] == list(setup.deals[8:])
    assert list(frames[-1].totals) == game.state.result.totals


def test_the_review_prices_the_last_turn_exactly():
    before = photographed(("R4 R1 R2 R3 B5", "B4 R1 R5 B6 .", "B3 R6 B2 R3 B1"))
    pier = before.state.pier
    ranked = sorted(moves.legal_moves(pier, "R5"), key=lambda move: score(moves.play(pier, "R5", move)).total)
    worst, best = (after(before, pier_move(pier, "R5", move)) for move in (ranked[0], ranked[-1]))
    careless, careful = GAME.review(worst, 0), GAME.review(best, 0)
    assert careless.lost - careful.lost == pytest.approx(best.result.totals[0] - worst.result.totals[0]) != 0
    assert careless.luck == pytest.approx(careful.luck) and careless.misses[0].better.reason


def test_an_inspector_that_is_only_half_seen_is_marked_whichever_way_it_is_taken():
    for chance in (0.35, 0.8):
        hazy = {(0, 0): {"R4*": chance, "R4": 1 - chance}}
        state = after(photographed(RING, PUSHED), photo_of("pier", INSPECTED if chance > 0.5 else PUSHED, doubts=hazy))
        assert (0, 0) in state.doubted_places(0)


def test_a_drawing_that_was_called_bare_is_marked_again_in_a_later_turn():
    game = photographed(RING, INSPECTED)
    game = played(game, card_said(game.state, (0, 0), "R4"))
    assert not game.state.doubted_places(0)
    later = (INSPECTED[0], "R1 B4 R5 .", PUSHED[2])
    assert (0, 0) in after(game, photo_of("pier", later)).doubted_places(0)


def test_a_momo_that_lies_apart_from_a_pier_is_asked_about_and_can_be_added():
    game = photographed((f"{PUSHED[0]} . M", f"{PUSHED[1]} . .", f"{PUSHED[2]} . ."))
    assert (0, 5) not in game.state.tokens() and game.state.doubted_places(0) == ((0, 5),)
    assert after(game, card_said(game.state, (0, 5), "M")).tokens()[0, 5] == "M"
    assert not after(game, card_said(game.state, (0, 5), ".")).doubts


def test_a_momo_that_was_found_and_left_in_view_counts_once():
    ring = ("R1 R2 M", "B4 . R5", "B3 R6 B2")
    found = ("R4 R1 R2 . .", "B4 . R5 . M", "B3 R6 B2 . .")
    state = photographed(ring, found, level=2).state
    assert not state.doubts
    assert (state.turn, state.pier.momo_removed, len(state.tokens())) == (2, 1, 8)


def test_an_inspector_that_was_plainly_seen_and_then_missed_is_marked_at_the_end():
    later = [(PUSHED[0], "R1 B4 R5 .", last) for last in ("B3 R6 B2 .", "B3 R6 B2 B1")]
    state = after(photographed(RING, INSPECTED, *later), Said("end", "complete"))
    assert state.tokens()[0, 0] == "R4" and (0, 0) in state.doubted_places(0)
