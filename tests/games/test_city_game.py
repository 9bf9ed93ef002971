"""A game of Shake That City that is tapped in, or dealt by the app."""

from random import Random

import pytest

from scoring.city import bonus, moves
from scoring.city.moves import CityMove
from table.city.game import GAME
from table.city.steps import Kind
from table.tracker.evidence import Said, Use
from tests.examples import CITY, CITY_POINTS
from tests.games.playing import (
    DROP,
    after,
    board,
    cell,
    city_setup,
    drop,
    lay,
    photo_of,
    played,
    random_city_game,
    scored_table,
)

SOLO = city_setup(["Ann"])
FULL = ("PPPPPP",) * 6
ONE_GAP = ("PPPPP.", *FULL[1:])
NO_SINGLES = ("HHH", "SSS", "FFF")
TWO_FACTORIES = ("HHH", "SSS", "FFR")


def joined(number, *boards):
    """The evidence of a game whose round `number` is about to begin."""
    return [*(photo_of("city", rows, seat) for seat, rows in enumerate(boards)), Said("round", number - 1)]


def test_a_round_bars_a_colour_and_passes_the_shaker_on():
    game = played(city_setup(), drop(), lay(0, "P", (0, 0)))
    assert (game.state.waiting, game.state.offer(1).taken) == ([1], "P")
    state = after(game, lay(1, "F", (0, 0)))
    assert (state.round, state.active, state.drop) == (2, 1, None)


def test_a_stuck_active_player_passes_and_bars_nothing():
    state = after(city_setup(), *joined(11, FULL, board("HH.S", "RRRR", "..PP")), drop())
    assert (state.round, state.active) == (11, 0)
    assert state.played(0).kind == Kind.FORCED_PASS and state.offer(1).taken is None


@pytest.mark.parametrize("on_screen", [False, True])
def test_an_early_move_in_the_colour_then_taken_is_pointed_out_and_can_be_undone(on_screen):
    game = played(city_setup(deals=(" ".join(DROP),) * 15)) if on_screen else played(city_setup(), drop())
    game = played(played(game, lay(1, "P", (0, 0))), lay(0, "P", (0, 0)))
    assert game.state.warnings == ["Round 1: Bo took the same colour as the active player."]
    state = game.then(game.undoing()).state
    assert (state.round, state.waiting, state.warnings, list(state.drops)) == (1, [0], [], [1])


@pytest.mark.parametrize(
    "correction", [[Said("cubes", TWO_FACTORIES)], [cell(0, ".", (0, 3)), cell(0, ".", (0, 4))]], ids=["drop", "board"]
)
def test_a_seat_that_was_passed_for_may_move_once_a_colour_fits(correction):
    game = played(SOLO, *joined(14, ONE_GAP), drop(NO_SINGLES))
    assert game.state.round == 15
    state = after(game, *correction)
    assert (state.round, state.waiting) == (14, [0])


def test_tiles_that_a_corrected_drop_no_longer_allows_stay_and_get_a_warning():
    game = played(SOLO, drop(NO_SINGLES), lay(0, "F", (0, 0), (0, 1), (0, 2)), Said("cubes", TWO_FACTORIES))
    assert game.state.cities[0].rows == board("FFF")
    assert game.state.warnings == ["Round 1: Ann's tiles do not match the drop."]
    state = after(game, cell(0, ".", (0, 2)))
    assert (state.warnings, state.played(0, 1).move) == ([], CityMove("F", ((0, 0), (0, 1))))


def test_correcting_the_active_players_colour_moves_the_bar():
    assert after(city_setup(), drop(), lay(0, "P", (0, 0)), cell(0, "F", (0, 0))).offer(1).taken == "F"


def totals_on_the_way(state):
    return [frame.totals[0] for frame in state.replay() if frame.seat is not None]


def test_a_corrected_board_changes_the_round_that_laid_the_tile_and_every_total_since():
    game = played(SOLO, drop(), lay(0, "F", (0, 0)), drop(TWO_FACTORIES), lay(0, "R", (0, 1)))
    state = after(game, cell(0, "P", (0, 0)))
    assert (totals_on_the_way(game.state), totals_on_the_way(state)) == ([0, 2], [0, 1])
    assert (state.played(0, 1).move.type, state.round, state.warnings) == ("P", 3, [])


def test_a_tile_that_a_correction_adds_to_a_tapped_game_makes_no_round():
    game = played(city_setup(), drop(), lay(0, "P", (0, 0)), lay(1, "F", (0, 0)), drop())
    state = after(game, cell(0, "S", (5, 5)), cell(0, "H", (4, 2)))
    assert (state.round, state.waiting, len(state.tokens(0))) == (2, [1, 0], 3)


def test_a_move_that_was_missed_is_found_in_its_own_round():
    game = played(city_setup(), drop(), lay(0, "P", (0, 0)), drop(NO_SINGLES), lay(1, "H", (0, 0), (0, 1), (0, 2)))
    state = after(game, photo_of("city", board("HHH", "RR"), 1))
    assert (state.warnings, state.played(1, 1).move.type, state.round) == ([], "R", 2)


def test_each_power_works_once_and_undo_gives_it_back():
    turned = Said("move", CityMove("R", ((0, 0), (1, 0)), turn=1).to_json(), 0)
    game = played(city_setup(["Ann"], house_rules=("powers",)), drop(), turned, drop(NO_SINGLES))
    assert (game.state.offer(0).powers, game.state.warnings) == ({"relocate"}, [])
    game = played(game, Said("relocate", [(0, 0), (5, 5)], 0))
    assert (game.state.cities[0].cells_of("R"), game.state.powers(0)) == ([(1, 0), (5, 5)], set())
    assert game.then(game.undoing()).state.powers(0) == {"relocate"}


def test_the_bag_knows_which_cubes_are_already_out():
    state = after(city_setup(["Ann"], house_rules=("bag",)), drop(("RRR", "RRP", "HHH")), lay(0, "P", (0, 0)))
    assert (state.bag_in(1)["R"], state.bag_in(2)["R"]) == (5, 0)


def test_a_bag_game_joined_late_assumes_nothing_until_the_shaker_is_refilled():
    game = played(city_setup(["Ann"], house_rules=("bag",)), *joined(3, board("", "", "SS", "FFF")))
    assert game.state.bag_in(3) is None
    state = after(game, drop(("RRR", "RRP", "HHH")), lay(0, "P", (0, 0)))
    assert state.bag_in(4)["R"] == 5


def test_a_player_may_say_who_is_active():
    game = played(city_setup(["Ann", "Bo", "Cy"], starter=None), drop(), lay(0, "P", (0, 0)), lay(2, "P", (0, 0)))
    assert (game.state.active, game.state.warnings) == (None, [])
    state = after(game, Said("active", 0, 1), lay(1, "F", (0, 0)))
    assert (state.active, state.warnings) == (2, [])
    assert after(game, Said("active", 0, 0)).warnings == ["Round 1: Cy took the same colour as the active player."]


def test_the_round_of_a_game_joined_late_can_be_put_right():
    game = played(SOLO, *joined(5, board("SS", "FFF", "RR")), drop(), lay(0, "P", (3, 3)))
    assert (game.state.round, list(after(game, Said("round", 8)).drops)) == (6, [8])
    assert after(game, Said("round", 15)).finished


@pytest.mark.parametrize("seed", range(3))
def test_side_and_goals_given_at_the_end_apply_from_the_start(seed):
    rng = Random(seed)
    goals = bonus.deal(rng)
    setup = city_setup(side="beachfront", bonus=goals, practice=True)
    evidence = random_city_game(rng, setup)
    words = [Said("goals", [tile, goals.goals[2 * tile : 2 * tile + 2]]) for tile in range(6)]
    late = after(city_setup(practice=True), *evidence, *words, Said("side", "beachfront"))
    assert late == after(setup, *evidence) and late.result.winners


def test_flipped_tiles_count_and_a_total_that_lacks_some_says_so():
    game = played(SOLO, photo_of("city", board("SSSS"), 0, use=Use.SCORE))
    assert game.state.result.lacks == [["bonus"]]
    result = after(game, *(Said("earned", [tile, tile == 3], 0) for tile in range(6))).result
    assert (result.totals, result.lacks) == ([game.state.result.totals[0] + 3], [[]])


def test_scoring_only_the_end():
    game = played(city_setup(), photo_of("city", CITY, 1, use=Use.SCORE))
    assert not game.state.finished and game.state.result.totals == [None, CITY_POINTS]
    result = after(game, scored_table(board("H"))).result
    assert (result.finished, result.totals, result.winners) == (True, [2, CITY_POINTS], [1])


@pytest.mark.parametrize("house_rules", [(), ("bag", "powers")])
def test_a_dealt_game_drops_its_own_cubes_and_undo_never_deals_afresh(house_rules):
    setup = city_setup(house_rules=house_rules, bonus=bonus.deal(Random(2))).dealt(Random(2))
    game = played(setup)
    for move in random_city_game(Random(2), setup):
        before, game = game, played(game, move)
        assert game.then(game.undoing()).state == before.state
    assert [" ".join(rows) for rows in game.state.drops.values()] == list(setup.deals)
    assert game.state.result.is_decided and not game.state.doubts and not any(step.fault for step in game.state.steps)


def test_the_replay_tells_each_step_beside_its_own_drop():
    game = played(city_setup(), *joined(11, board("", "HH.S", "RRRR", "..PP"), FULL), drop(), lay(0, "P", (0, 0)))
    frames = after(game, drop(NO_SINGLES)).replay()
    assert [(frame.told, frame.drop) for frame in frames if frame.drop and "board is seen" not in frame.told] == [
        ("Round 11: the cubes drop.", DROP),
        ("Round 11: Ann takes the park cubes.", DROP),
        ("Round 11: nothing fits for Bo, who passes.", DROP),
        ("Round 12: the cubes drop.", NO_SINGLES),
        ("Round 12: nothing fits for Bo, who passes.", NO_SINGLES),
    ]


def test_the_review_never_advises_a_barred_colour_or_a_power_twice():
    rng, game = Random(4), played(city_setup(house_rules=("powers",)).dealt(Random(4)))
    while (state := game.state).round <= 6:  # Bo and Ann each move before the active player
        seat = state.waiting[-1]
        other = state.played(1 - seat)
        legal = moves.legal_moves(state.cities[seat], state.offer(seat))
        move = rng.choice([move for move in legal if not move.turn and not (other and other.move.type == move.type)])
        game = played(game, Said("move", move.to_json(), seat))
    misses = [miss for seat in (0, 1) for miss in GAME.review(state, seat).misses]
    assert any(miss.step.taken for miss in misses)
    for miss in misses:
        assert not miss.better.move.powers and miss.better.reason
        assert miss.better.move in moves.legal_moves(miss.step.before, state.offer(miss.step.seat, miss.step.round))


def last_round(rows, cubes, move, goals_known=True):
    setup = city_setup(["Ann"], bonus=bonus.deal(Random(0)) if goals_known else None)
    return after(setup, *joined(15, rows), drop(cubes), move)


def test_the_review_puts_the_last_rounds_loss_at_the_points_thrown_away():
    # Two roads on the edge score 2, and 1 more for each factory beside them. In the middle they score nothing.
    best, careless = (
        last_round(board("FF"), ("HHH", "HHH", "HRR"), lay(0, "R", *cells))
        for cells in ([(1, 0), (1, 1)], [(3, 2), (3, 3)])
    )
    good, bad = GAME.review(best, 0), GAME.review(careless, 0)
    assert (good.lost, good.misses) == (0, [])
    assert bad.lost == pytest.approx(4) and bad.misses[0].better.move == best.played(0, 15).move
    assert good.luck is not None and bad.luck == pytest.approx(good.luck)  # the same drop, however it was played


def test_a_kinder_drop_is_luck_and_no_merit():
    rows, gaps = ("..PPPP", *FULL[1:]), [(0, 0), (0, 1)]
    homes = [last_round(rows, ("HSS", "SFF", "FRF"), lay(0, "H", gap)) for gap in gaps]
    parks = [last_round(rows, ("PSS", "SFF", "FFF"), lay(0, "P", gap)) for gap in gaps]
    worse_home, better_home = sorted(homes, key=lambda state: state.result.totals)
    better_park = max(parks, key=lambda state: state.result.totals)
    (worse,), (better,), (unlucky,) = (state.result.totals for state in (worse_home, better_home, better_park))
    kind, cruel = GAME.review(worse_home, 0), GAME.review(better_park, 0)
    assert (kind.par, cruel.lost) == (cruel.par, 0) and kind.lost == pytest.approx(better - worse) != 0
    assert kind.luck - cruel.luck == pytest.approx(better - unlucky) and better > unlucky


def test_nothing_is_called_luck_while_the_goals_are_unknown():
    assert GAME.review(last_round(board("FF"), DROP, lay(0, "P", (3, 3)), goals_known=False), 0).luck is None
