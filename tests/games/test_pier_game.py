from random import Random

import pytest
from table.pier.actions import PlayCard, SetCounters, SetLevel, SetPier
from table.seen import Seen

from scoring.errors import IllegalMove
from scoring.pier import moves
from table.pier.game import GAME
from tests.games.playing import RING, after, photo_of, pier_setup, texts
from vision.reading import LoosePiece

PUSHED = ("R4 R1 R2 R3", "B4 . R5 .", "B3 R6 B2 .")
INSPECTED = ("R4* R1 R2 R3", *PUSHED[1:])


@pytest.fixture
def game(games):
    return games.create(pier_setup(), SetPier(RING))


@pytest.fixture
def reach(keeper, game):
    def reach(*piers, **options):
        for rows in piers:
            outcome = keeper.confirm(game, Seen("pier", rows), **options)
        return outcome

    return reach


def test_a_turn_is_worked_out_from_the_pier_after_it(reach):
    state = reach(PUSHED).game.state
    assert (state.turn, state.turns[0].card, state.turns[0].move.push) == (2, "R4", "E")
    assert state.unseen() == ["B1", "B5", "B6", "R1", "R3", "R5"]


def test_an_inspector_laid_afterwards_amends_the_turn(reach):
    state = reach(PUSHED, INSPECTED).game.state
    assert (state.turn, state.pier.points, state.pier.inspectors_left) == (2, 2, 4)


@pytest.mark.parametrize("older, turn", [(RING, 1), (PUSHED, 2)])
def test_an_older_photo_takes_nothing_back_without_asking(keeper, game, reach, older, turn):
    reach(INSPECTED)
    outcome = keeper.see(game, [photo_of("pier", older)])
    assert not outcome.recorded and outcome.game.state.pier.points == 2
    state = keeper.answer(game, outcome.questions[0].id, 0).state
    assert (state.turn, state.pier.points) == (turn, 0)


def test_a_turn_that_nobody_saw_is_caught_up_with(reach):
    state = reach((*PUSHED, "B1")).game.state
    assert (state.turn, sorted(turn.card for turn in state.turns)) == (3, ["B1", "R4"])


def test_an_inspector_that_nobody_saw_still_scores(reach):
    state = reach(PUSHED, (*INSPECTED, ". . B1")).game.state
    assert (state.turn, state.pier.points, state.pier.inspectors_left) == (3, 2, 4)


def test_an_inspector_first_seen_a_turn_late_goes_back_to_its_own_turn(reach):
    state = reach(PUSHED, (INSPECTED[0], "R1 B4 R5 .", PUSHED[2]), (INSPECTED[0], "R1 B4 R5* .", PUSHED[2])).game.state
    assert [turn.move.inspect for turn in state.turns] == [(0, 0), (1, 2)]


def test_two_turns_whose_order_matters_ask_which_came_first(keeper, games, game, reach):
    points = {}
    for choice in range(2):
        (question,) = reach(("R4* R1 R2 R3 B5", ". B4 . R5 .", ". B3 R6 B2 .")).questions
        state = keeper.answer(game, question.id, choice).state
        points[state.turns[0].card] = state.pier.points
        assert "came first" in question.text and state.turn == 3
        games.undo(game)
    assert points == {"R4": 2, "B5": 0}  # a row of four reds gives points; with the blue 5 it moves the 3rd fish


def test_a_pier_kept_anyway_has_the_turn_that_its_cards_say(keeper, game, reach):
    (question,) = reach((*PUSHED, "B1 B5")).questions
    assert "these are new: B1 B5 R4" in question.text
    accepted = keeper.answer(game, question.id, 0)
    assert (accepted.state.turn, texts(accepted.notices)) == (4, ["By the cards, this is turn 4."])


def test_a_turn_that_adds_a_card_and_loses_a_momo_counts_both():
    state = after(pier_setup(2), SetPier(("R3 B2 R1", "M . R6", "R5 R4 B1")))
    state = state.apply(SetPier(("R3 B2 R1", ". . R6", "R5 R4 B1", ". . B6"), force=True))
    assert (state.turn, state.pier.momo_removed) == (2, 1)


def test_a_misread_card_is_redone_in_its_turn_and_its_points_follow(reach):
    misread = reach(("R4 R1 R2 R3", *PUSHED[1:]), ("R4 R1* R2 R3", *PUSHED[1:]), ("R4 R1* R2 R3", *PUSHED[1:], "B1"))
    corrected = reach(("B5 R1* R2 R3", *PUSHED[1:], "B1"), correcting=True).game
    # With a blue card in the inspected row, the marker moves once and not twice.
    assert (misread.game.state.pier.points, corrected.state.pier.points, corrected.state.turn) == (2, 1, 3)
    assert texts(corrected.notices)[0] == "Turn 1 is redone with the blue 5."


def test_the_next_pier_tells_which_card_came(reach):
    state = reach(PUSHED, ("B5 R1 R2 R3", *PUSHED[1:], "B1")).game.state
    assert [turn.card for turn in state.turns] == ["B5", "B1"]


def test_an_inspection_that_a_corrected_card_spoils_earns_nothing_and_gets_a_warning(reach):
    state = reach(INSPECTED, ("R3* R1 R2 R3", *PUSHED[1:])).game.state
    assert (state.pier.points, state.pier.inspectors_left, len(state.warnings)) == (0, 4, 1)


@pytest.mark.parametrize(
    "rows, word", [(("R1 R2 R3", "B4 . R5"), "eight cards"), (("M M M", "M . M", "B3 R6 B2"), "three MOMO")]
)
def test_a_ring_that_cannot_be_gets_a_word(rows, word):
    with pytest.raises(IllegalMove, match=word):
        after(pier_setup(), SetPier(rows))
    assert after(pier_setup(), SetPier(rows, force=True)).turn == 1


def test_a_doubtful_photo_that_breaks_a_rule_still_names_it(keeper, games):
    seen = photo_of("pier", ("M M M", "M . M", "B3 R6 B2"), doubts={(2, 0): {"B3": 0.6, "B8": 0.4}})
    (question,) = keeper.see(games.create(pier_setup(2)), [seen]).questions
    assert "three MOMO" in question.text and question.unsure == {(2, 0)}


def test_joining_late_takes_turn_and_level_from_the_cards_and_admits_unknown_markers():
    state = after(pier_setup(None), SetPier(("R8* R1 R2 R3", "B4 . R5 R4", "B3 R6 B2 .")))
    assert (state.turn, state.level, state.last, state.scores[0].incomplete) == (3, 1, 12, ("markers",))
    state = after(state, SetCounters((0, 0, 0, 2), 2), SetLevel(3))
    assert (state.turn, state.last, state.pier.points, state.scores[0].incomplete) == (3, 16, 2, ())


def test_a_photo_from_another_side_of_the_table_is_turned(keeper, game):
    outcome = keeper.see(game, [photo_of("pier", ("B3 B4 R4", "R6 . R1", "B2 R5 R2", ". . R3"))])
    assert outcome.game.state.rows("pier") == PUSHED


def test_a_card_face_up_beside_the_pier_is_the_one_drawn(keeper, game):
    doubtful, sure = (LoosePiece("B5", {"B5": chance}, (0, 0)) for chance in (0.6, 0.99))
    assert keeper.see(game, [photo_of("pier", RING, nearby=(doubtful,))]).game.state.card is None
    found_momo = LoosePiece("M", {"M": 0.99}, (0, 0))
    assert keeper.see(game, [photo_of("pier", RING, nearby=(found_momo,))]).game.state.card is None
    state = keeper.see(game, [photo_of("pier", PUSHED, nearby=(found_momo, sure))]).game.state
    assert (state.turn, state.card) == (2, "B5")


def test_the_export_does_not_give_away_a_deck_still_in_play(games):
    game = games.get(games.create(pier_setup(3).dealt(Random(0))))
    assert len(game.setup.deals) == 24 and games.export(game.id)["setup"]["deals"] == []


def test_the_review_prices_the_last_turn_exactly():
    before = after(pier_setup(), SetPier(("R4 R1 R2 R3 B5", "B4 R1 R5 B6 .", "B3 R6 B2 R3 B1")))
    ends = [before.apply(PlayCard(7, "R5", move)) for move in moves.legal_moves(before.pier, "R5")]
    state, best = min(ends, key=lambda end: end.totals), max(ends, key=lambda end: end.totals)
    careless, careful = GAME.review(state, 0), GAME.review(best, 0)
    assert careless.lost - careful.lost == pytest.approx(best.totals[0] - state.totals[0]) != 0
    assert careless.luck == pytest.approx(careful.luck) and careless.misses[0].better.reason
