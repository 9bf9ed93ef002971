from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from table.city.actions import (
    Lay,
    Relocate,
    SetActive,
    SetBoard,
    SetBonus,
    SetDrop,
    SetFlipped,
    SetRound,
    SetSide,
    TakeBack,
)
from table.model import End, Rename

from scoring.city import bonus, moves
from scoring.city.moves import CityMove
from scoring.errors import BadInput, IllegalMove
from table.city.game import GAME
from table.errors import Stale
from table.record.store import Games
from tests.examples import CITY, CITY_POINTS
from tests.games.playing import DROP, after, board, city_setup, lay, random_city_game, texts

SOLO = city_setup(["Ann"])
ONE_GAP = ("PPPPP.", *["PPPPPP"] * 5)
NO_SINGLES = ("HHH", "SSS", "FFF")


def test_a_round_bars_a_colour_and_passes_the_shaker_on():
    state = after(city_setup(), SetDrop(1, DROP), lay(1, 0, "P", (0, 0)))
    with pytest.raises(IllegalMove, match="barred"):
        state.apply(lay(1, 1, "P", (0, 0)))
    state = state.apply(lay(1, 1, "F", (0, 0)))
    assert (state.round, state.active, state.drop) == (2, 1, None)


def test_a_stuck_active_player_passes_and_bars_nothing():
    state = after(city_setup(), SetBoard(0, ("PPPPPP",) * 6), SetDrop(1, DROP))
    assert state.played(0).kind == "forced pass" and state.offer(1).taken is None


@pytest.mark.parametrize("on_screen", [False, True])
def test_an_early_move_in_the_colour_then_taken_is_pointed_out_and_can_be_taken_back(on_screen):
    state = after(city_setup(deals=(" ".join(DROP),) * 15)) if on_screen else after(city_setup(), SetDrop(1, DROP))
    state = after(state, lay(1, 1, "P", (0, 0)), lay(1, 0, "P", (0, 0)))
    assert texts(state.warnings) == ["Round 1: Bo took the same colour as the active player."]
    state = state.apply(TakeBack(1, 1))
    assert (state.round, state.waiting, state.warnings, list(state.drops)) == (1, [1], [], [1])


@pytest.mark.parametrize(
    "correction", [SetDrop(1, ("HHH", "SSS", "FFR"), replace=True), SetBoard(0, ("PPP...", *ONE_GAP[1:]))]
)
def test_a_seat_that_was_passed_for_may_move_once_a_colour_fits(correction):
    before = after(SOLO, SetBoard(0, ONE_GAP), SetDrop(1, NO_SINGLES))
    assert (before.round, before.drop_round) == (2, 1)
    state = before.apply(correction)
    assert (state.round, state.waiting) == (1, [0])
    assert texts(state.changes_since(before)) == ["Round 1 is open again.", "Ann can move in round 1 after all."]


def test_tiles_that_a_corrected_drop_no_longer_allows_get_a_warning():
    state = after(city_setup(), SetDrop(1, NO_SINGLES), lay(1, 0, "F", (0, 0), (0, 1), (0, 2)))
    state = state.apply(SetDrop(1, ("HHH", "SSS", "FFR"), replace=True))
    assert texts(state.warnings) == ["Round 1: Ann's tiles do not match the drop."]
    state = state.apply(SetBoard(0, board("FF")))
    assert (state.warnings, state.played(0).move) == ([], CityMove("F", ((0, 0), (0, 1))))


def test_correcting_the_active_players_colour_moves_the_bar():
    state = after(city_setup(), SetDrop(1, DROP), lay(1, 0, "P", (0, 0)), SetBoard(0, board("F")))
    assert state.offer(1).taken == "F"


def test_a_corrected_board_changes_the_round_that_laid_the_tile_and_every_total_since():
    before = after(SOLO, SetDrop(1, DROP), lay(1, 0, "F", (0, 0)), SetDrop(2, DROP), lay(2, 0, "R", (0, 1), (0, 2)))
    state = before.apply(SetBoard(0, board("PRR")))
    assert (before.running_totals(), state.running_totals()) == ([[0, 3]], [[0, 2]])
    assert texts(state.changes_since(before)) == ["Ann's move in round 1 is corrected."]


def test_a_move_that_was_missed_is_found_in_its_own_round():
    state = after(city_setup(), SetDrop(1, DROP), lay(1, 0, "P", (0, 0)), SetDrop(2, NO_SINGLES))
    state = state.apply(lay(2, 1, "H", (0, 0), (0, 1), (0, 2)))
    assert texts(state.warnings) == ["Round 1: Bo laid nothing, though a colour fitted."]
    state = state.apply(SetBoard(1, board("HHH", "RR")))
    assert (state.warnings, state.played(1, 1).move.type) == ([], "R")


def test_taking_back_tiles_takes_back_the_one_that_was_moved_since():
    state = after(city_setup(house_rules=("powers",)), SetDrop(1, NO_SINGLES), lay(1, 0, "F", (0, 0), (0, 1), (0, 2)))
    state = after(state, Relocate(0, (0, 0), (5, 5)), TakeBack(1, 0))
    assert (state.cities[0].rows, state.powers(0)) == (board(), {"turn", "relocate"})


def test_each_power_works_once():
    turned = Lay(1, 0, CityMove("R", ((0, 0), (1, 0)), turn=1))
    state = after(city_setup(["Ann"], house_rules=("powers",)), SetDrop(1, DROP), turned, SetDrop(2, DROP))
    with pytest.raises(IllegalMove, match="once a game"):
        state.apply(Lay(2, 0, CityMove("R", ((0, 1), (1, 1)), turn=1)))


def test_the_bag_refuses_cubes_that_are_already_out():
    state = after(city_setup(["Ann"], house_rules=("bag",)), SetDrop(1, ("RRR", "RRP", "HHH")), lay(1, 0, "P", (0, 0)))
    with pytest.raises(BadInput, match="only 0"):
        state.apply(SetDrop(2, DROP))


def test_a_bag_game_joined_late_assumes_nothing_until_the_shaker_is_refilled():
    roads = ("RRR", "RRP", "HHH")
    state = after(city_setup(["Ann"], house_rules=("bag",), first=3), SetBoard(0, board("", "", "SS")))
    assert state.bag is None
    state = after(state, SetDrop(3, roads), lay(3, 0, "P", (0, 0)), SetDrop(4, roads))
    assert state.bag["R"] == 5


def test_the_play_shows_who_began_and_a_player_may_say_otherwise():
    state = after(city_setup(["Ann", "Bo", "Cy"], starter=None), SetDrop(1, DROP), lay(1, 0, "P", (0, 0)))
    assert state.active is None
    state = after(state, lay(1, 2, "P", (0, 0)), lay(1, 1, "F", (0, 0)))
    assert (state.active, state.warnings) == (2, [])
    assert [warning.seat for warning in state.apply(SetActive(2, 1)).warnings] == [2]


def test_the_round_of_a_game_joined_late_can_be_put_right():
    state = after(city_setup(["Ann"], first=5), SetBoard(0, board("SS")), SetDrop(5, DROP), lay(5, 0, "P", (3, 3)))
    assert state.apply(SetRound(16)).finished and list(state.apply(SetRound(9)).drops) == [8]
    with pytest.raises(BadInput, match="do not allow"):
        state.apply(SetRound(1))


@pytest.mark.parametrize("seed", range(3))
def test_side_and_goals_given_at_the_end_apply_from_the_start(seed):
    rng = Random(seed)
    goals = bonus.deal(rng)
    setup = city_setup(side="beachfront", bonus=goals)
    actions = random_city_game(rng, setup)
    assert after(city_setup(), *actions, SetBonus(goals), SetSide("beachfront")) == after(setup, *actions)


def test_flipped_tiles_count_and_a_total_that_lacks_some_says_so():
    assert after(SOLO, SetBoard(0, board("SSSS"))).scores[0].incomplete == ("bonus",)
    state = after(SOLO, SetDrop(1, DROP))
    state = state.apply(SetFlipped(0, (True, *[False] * 5)))
    assert (state.totals, state.scores[0].incomplete) == ([3], ())
    assert state.apply(lay(1, 0, "P", (0, 2))).faces[0] == (True, None, False, None, False, False)


def test_scoring_only_the_end():
    state = after(city_setup(first=16), SetBoard(1, tuple(CITY)))
    assert not state.finished
    state = state.apply(SetBoard(0, board("H")))
    assert (state.finished, state.totals, state.winners) == (True, [2, CITY_POINTS], (1,))


def test_the_replay_tells_each_step_beside_its_own_drop():
    state = after(city_setup(), SetBoard(1, ("PPPPPP",) * 6), SetDrop(1, DROP), lay(1, 0, "P", (0, 0)))
    frames = state.apply(SetDrop(2, NO_SINGLES)).replay()[1:]
    assert [(frame.told, frame.drop) for frame in frames] == [
        ("Round 1: the cubes drop.", DROP),
        ("Round 1: Ann takes the park cubes.", DROP),
        ("Bo's board is corrected.", DROP),
        ("Round 1: nothing fits for Bo, who passes.", DROP),
        ("Round 2: the cubes drop.", NO_SINGLES),
        ("Round 2: nothing fits for Bo, who passes.", NO_SINGLES),
    ]


def test_a_double_tap_and_a_stale_phone_play_nothing_twice(games):
    game = games.create(SOLO, SetDrop(1, DROP))
    assert [games.act(game, lay(1, 0, "P", (0, 0)), key="tap").version for _ in range(2)] == [2, 2]
    games.act(game, SetDrop(2, DROP))
    with pytest.raises(Stale):
        games.act(game, lay(1, 0, "P", (1, 1)))
    with pytest.raises(Stale):
        games.undo(game, version=2)


def test_players_moving_at_once_all_count(games, home):
    game = games.create(city_setup("ABCD"), SetDrop(1, DROP), lay(1, 0, "P", (0, 0)))
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda seat: Games(home).act(game, lay(1, seat, "F", (seat, 0))), (1, 2, 3)))
    assert [city.cells_of("F") for city in games.get(game).state.cities] == [[], [(1, 0)], [(2, 0)], [(3, 0)]]


def test_undo_says_whose_moves_it_takes_back_and_redo_survives_a_restart(games, home):
    game = games.create(city_setup(["", ""]), SetDrop(1, DROP))
    games.act(game, Rename(("Ann", "")))
    played = games.act(game, lay(1, 0, "R", (0, 0), (0, 1)), lay(1, 1, "P", (0, 0)), SetSide("beachfront"))
    assert played.undo_text == "Round 1: Ann takes the road cubes. Round 1: Player 2 takes the park cubes."
    undone = games.undo(game)
    assert (undone.state.totals, undone.state.round, undone.redo_text) == ([0, 0], 1, played.undo_text)
    assert Games(home).redo(game).state == played.state


def test_ending_early_can_be_undone(games):
    game = games.create(SOLO, SetDrop(1, DROP))
    assert games.act(game, End()).state.cut_short and games.summaries()[0].finished
    assert games.undo(game).state.drop == DROP and games.summaries()[0].ended is None


def test_the_camera_replaces_its_own_guess_but_never_a_players_move(games):
    game = games.create(city_setup(), SetDrop(1, DROP))
    games.act(game, lay(1, 0, "P", (0, 0)), camera=True, doubtful=True)
    assert games.act(game, Rename(("Cy", "Di"))).camera_events == 2 and games.summaries()[0].doubtful
    better = games.act(game, lay(1, 0, "F", (0, 0)), camera=True, replacing=2)
    assert (better.state.cities[0].rows, better.setup.names) == (board("F"), ("Cy", "Di"))
    assert not better.doubtful and not better.undone
    assert games.mark(game, True).doubtful and not games.mark(game, False).doubtful
    with pytest.raises(Stale):
        games.act(game, camera=True, replacing=3)


def test_the_review_never_advises_a_barred_colour_or_a_power_twice():
    rng, state = Random(4), after(city_setup(house_rules=("powers",)).dealt(Random(4)))
    while state.round <= 6:  # Bo and Ann each move before the active player
        seat = state.waiting[-1]
        other = state.played(1 - seat)
        legal = moves.legal_moves(state.cities[seat], state.offer(seat))
        plain = [move for move in legal if not move.turn and not (other and other.move.type == move.type)]
        state = state.apply(Lay(state.round, seat, rng.choice(plain)))
    misses = [miss for seat in (0, 1) for miss in GAME.review(state, seat).misses]
    assert any(miss.step.taken for miss in misses)
    for miss in misses:
        assert not miss.better.move.powers and miss.better.reason
        redone = state.apply(Lay(miss.step.round, miss.step.seat, miss.better.move, replace=True, force=True))
        assert not redone.played(miss.step.seat, miss.step.round).fault


def test_the_review_puts_the_last_rounds_loss_at_the_points_thrown_away():
    start = after(city_setup(["Ann"], first=15), SetBoard(0, board("FF")), SetDrop(15, ("HHH", "HHH", "HRR")))
    # Two roads on the edge score 2, and 1 more for each factory beside them. In the middle they score nothing.
    best, careless = (after(start, lay(15, 0, "R", *cells)) for cells in ([(1, 0), (1, 1)], [(3, 2), (3, 3)]))
    good, bad = GAME.review(best, 0), GAME.review(careless, 0)
    assert (good.lost, good.misses) == (0, [])
    assert bad.lost == pytest.approx(4) and bad.misses[0].better.move == best.played(0, 15).move
    assert bad.luck == pytest.approx(good.luck)  # the same drop, however it was played


def test_a_kinder_drop_is_luck_and_no_merit():
    start = after(city_setup(["Ann"], first=15), SetBoard(0, ("..PPPP", *ONE_GAP[1:])))
    kind = GAME.review(after(start, SetDrop(15, ("HSS", "SFF", "FRF")), lay(15, 0, "H", (0, 0))), 0)
    cruel = GAME.review(after(start, SetDrop(15, ("PSS", "SFF", "FFF")), lay(15, 0, "P", (0, 0))), 0)
    # The home scores 2, and one park lies beside it; beside the other gap there would be two.
    assert (kind.par, cruel.lost) == (cruel.par, 0) and kind.lost == pytest.approx(1)
    assert kind.luck - cruel.luck == pytest.approx(4)
