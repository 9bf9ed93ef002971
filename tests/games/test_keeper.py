import pytest
from table.city.actions import SetBoard, SetDrop
from table.seen import Seen, turned_rows
from table.teaching import Checked, learn

from scoring.errors import BadInput
from table.errors import Stale
from tests.examples import table_picture
from tests.games.playing import DROP, RING, board, city_setup, lay, photo_of
from vision.reader import Reader

FIRST = board("RR"), board("", "P")
NEXT_DROP = ("SSS", "FHH", "PPR")
SECOND = board("RR", "SSS"), board("", "PF")


@pytest.fixture
def game(games):
    return games.create(city_setup())


def table(boards, drop=None, **options):
    return [photo_of("city", rows, **options) for rows in boards] + ([photo_of("shake", drop)] if drop else [])


def boards_of(outcome):
    return tuple(city.rows for city in outcome.game.state.cities)


def test_one_photo_records_a_whole_round_and_one_undo_takes_it_back(keeper, games, game):
    outcome = keeper.see(game, table(FIRST, DROP))
    assert (boards_of(outcome), outcome.game.state.drops, outcome.questions) == (FIRST, {1: DROP}, ())
    assert not keeper.see(game, table(FIRST, DROP)).recorded
    assert games.undo(game).state.drops == {}


@pytest.mark.parametrize("cubes", [None, DROP])
def test_with_the_cubes_gone_or_still_the_old_ones_the_tiles_tell_the_drop(keeper, game, cubes):
    keeper.see(game, table(FIRST, DROP))
    state = keeper.see(game, table(SECOND, cubes)).game.state
    assert (state.round, state.drop_shown(2), state.warnings) == (3, ("F..", "SSS", "..."), [])


def test_tiles_that_no_one_drop_gives_are_asked_about(keeper, game):
    outcome = keeper.see(game, table([board("RR", "RR"), board("PP", "PP")]))
    assert [(question.seat, "No one drop" in question.text) for question in outcome.questions] == [(1, True)]


def test_a_board_that_got_no_tiles_from_an_unseen_drop_is_asked_about(keeper, game):
    (question,) = keeper.see(game, table([FIRST[0], board()])).questions
    assert question.text == "Did Bo pass in round 1?" and keeper.answer(game, question.id, 0).state.round == 2


def test_a_photo_from_across_the_table_finds_north_and_each_seat(keeper, game):
    keeper.see(game, table(FIRST, DROP))
    outcome = keeper.see(game, table([turned_rows(rows, 2) for rows in SECOND[::-1]], turned_rows(NEXT_DROP, 2)))
    assert (boards_of(outcome), outcome.game.state.drops[2]) == (SECOND, NEXT_DROP)


def test_a_photo_with_the_next_drop_already_down_closes_the_round_and_opens_the_next(keeper, games, game):
    games.act(game, SetDrop(1, DROP))
    state = keeper.see(game, table(FIRST, NEXT_DROP)).game.state
    assert (state.round, state.drop) == (2, NEXT_DROP)


def test_the_tiles_settle_a_doubtful_cube(keeper, game):
    drop = photo_of("shake", ("HSP", "RFF", "HHS"), doubts={(1, 1): {"F": 0.6, "R": 0.4}})
    assert keeper.see(game, [drop]).questions[0].text == "Is this the drop?"
    outcome = keeper.see(game, [*table(FIRST), drop])
    assert (outcome.game.state.drops, keeper.questions(game)) == ({1: DROP}, [])


def test_one_board_that_could_be_anyones_is_asked_about_and_overwrites_nothing(keeper, games, game):
    games.act(game, SetDrop(1, DROP))
    (question,) = keeper.see(game, table(FIRST[:1])).questions
    assert [answer.label for answer in question.answers] == ["Ann", "Bo"]
    assert keeper.answer(game, question.id, 1).state.cities[1].rows == FIRST[0]


def test_each_seat_keeps_its_own_question(keeper, games, game):
    games.act(game, SetDrop(1, DROP))
    doubts = {(0, 0): {"P": 0.55, "F": 0.45}}
    keeper.see(game, [photo_of("city", board("P"), seat, doubts) for seat in (0, 1)], photo="name")
    keeper.confirm(game, Seen("city", board("F"), 0), correcting=True)
    (question,) = keeper.questions(game)
    assert (question.seat, question.photo, question.unsure) == (1, "name", {(0, 0)})
    for _ in range(2):
        assert keeper.answer(game, question.id, 0, key="tap").state.cities[1].rows == board("P")
    with pytest.raises(Stale):
        keeper.answer(game, question.id, 0)


def test_a_question_outlasts_a_photo_sent_twice_and_another_seats_photo(keeper, games, game):
    keeper.see(game, table(FIRST, DROP))
    doubtful = photo_of("city", SECOND[1], doubts={(1, 1): {"F": 0.55, "R": 0.45}})
    seen = [photo_of("city", FIRST[0]), doubtful, photo_of("shake", NEXT_DROP)]
    first, again = (keeper.see(game, seen, key="tap") for _ in range(2))
    assert keeper.see(game, table(SECOND[:1])).recorded
    assert [question.seat for question in first.questions] == [1]
    assert list(first.questions) == list(again.questions) == keeper.questions(game)


def test_a_board_that_breaks_the_rules_names_the_rule_and_can_be_kept(keeper, games):
    game, turned = games.create(city_setup(["Ann"]), SetDrop(1, DROP)), Seen("city", board("R", "R"), 0)
    outcome = keeper.confirm(game, turned)
    assert not outcome.recorded and "never turned" in outcome.questions[0].text
    state = keeper.confirm(game, turned, force=True).game.state
    assert (state.round, state.totals, state.warnings, keeper.questions(game)) == (2, [2], [], [])


def test_a_stray_tile_does_not_pass_for_a_seat_that_is_still_thinking(keeper, games, game):
    games.act(game, SetDrop(1, DROP), lay(1, 0, "P", (0, 0)))
    outcome = keeper.see(game, [photo_of("city", board("P..H"), 0)])
    assert (outcome.game.state.waiting, outcome.questions[0].text) == ([1], "Has Ann already played round 2?")


def test_a_move_is_not_taken_back_without_asking(keeper, games, game):
    games.act(game, SetDrop(1, DROP), lay(1, 0, "P", (0, 0)))
    outcome = keeper.see(game, [photo_of("city", board(), 0)])
    assert not outcome.recorded and outcome.questions[0].text == "Has Ann taken the last move back?"


def test_correcting_a_drop_that_fitted_nobody_reopens_the_last_round(keeper, games):
    game = games.create(city_setup(["Ann"], first=15), SetBoard(0, ("PPPPP.", *["PPPPPP"] * 5)))
    assert keeper.see(game, [photo_of("shake", ("HHH", "SSS", "FFF"))]).game.state.finished
    state = keeper.confirm(game, Seen("shake", ("HHH", "SSS", "FFR")), correcting=True).game.state
    assert (state.round, state.waiting) == (15, [0])


def test_a_photo_adds_flipped_tiles_and_goals_but_overrules_no_goal(keeper, game):
    faces = (True, *[False] * 5)
    keeper.see(game, table(FIRST, DROP, flipped=faces, goals=(None, None, "full", "road", *[None] * 8)))
    state = keeper.see(game, table(FIRST, goals=(None, None, "full", "park", "full", *[None] * 7))).game.state
    assert (state.totals, state.setup.bonus.columns) == ([5, 3], (None, None, "full", "road", "full", None))


def test_real_pictures_of_the_table_record_a_round_each(keeper, game):
    reader = Reader(None)
    for boards, drop in ((FIRST, DROP), (SECOND, None)):
        things = reader.read_table(table_picture([list(rows) for rows in boards], drop and list(drop))).things
        outcome = keeper.see(game, [Seen.of(thing.reading) for thing in things])
        assert outcome.recorded
        for question in outcome.questions:  # the reader is untaught, so it may doubt a place, and the player says
            assert question.unsure
            outcome = keeper.confirm(game, Seen("city", boards[question.seat], question.seat))
        assert (boards_of(outcome), keeper.questions(game)) == (boards, [])
    assert (outcome.game.state.round, outcome.game.state.drops) == (3, {1: DROP})


@pytest.mark.parametrize(
    "seen, message", [([photo_of("pier", RING)], "nothing of Shake That City"), (table([FIRST[0]] * 3), "3 boards")]
)
def test_a_photo_of_another_game_is_refused(keeper, game, seen, message):
    with pytest.raises(BadInput, match=message):
        keeper.see(game, seen)


class Pupil:
    def teach(self, picture, subject, truth, source, vouched):
        return truth, source, vouched


@pytest.mark.parametrize(
    "purpose, looked_at, lesson",
    [
        ("score", {(3, 3)}, None),
        ("score", {(3, 3), (0, 0)}, ("correction", {(0, 0)})),
        ("correction", {(3, 3)}, ("correction", {(3, 3)})),
        ("correction", set(), None),
        ("lesson", set(), ("lesson", None)),
    ],
)
def test_only_what_a_person_vouched_for_is_learned(purpose, looked_at, lesson):
    rows = board("H", "", "", "...P")
    taught = learn(Pupil(), None, Checked("city", {(0, 0), (5, 5)}, rows, looked_at), purpose)
    assert taught == (lesson and ({"rows": list(rows)}, *lesson))


def test_a_lesson_is_turned_back_to_lie_as_its_photo():
    checked = Checked("pier", (), ("B4 R1", ". R2", ". R3"), {(0, 0)})
    assert learn(Pupil(), None, checked, "correction", quarters=1) == (
        {"rows": ["R1 R2 R3", "B4 . ."]},
        "correction",
        {(1, 0)},
    )
