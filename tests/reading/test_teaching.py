import itertools
import zipfile
from dataclasses import replace
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest

from bench.marking import verdict
from calibration.profile import Profile
from scoring.pier.cards import level_cards
from simulator import props, samples
from tests import examples
from tests.examples import BONUS, CITY, DROP, PIER, city, picture, table_picture
from vision import networks
from vision.errors import LessonRefused
from vision.knowledge import Knowledge
from vision.reader import Reader
from vision.reading import tokens_of
from vision.subjects import subjects

OTHER_DROP = ["PPH", "FSR", "SHF"]


@pytest.fixture
def profile(home):
    return Profile(home)


def swapped(rows):
    """As in a copy whose homes are blue and whose shops are red."""
    return [row.translate(str.maketrans("HS", "SH")) for row in rows]


def taught_cards(profile):
    return Knowledge(profile).of(subjects()["pier"]).labels


def teach_swapped(reader):
    return [reader.teach(picture("shake", seed=seed), "shake", {"rows": swapped(DROP)}) for seed in (1, 2)]


def test_taught_colours_outrank_the_expected_ones_until_forgotten(profile):
    reader, later = Reader(profile), picture("shake", OTHER_DROP, 3)
    lessons = teach_swapped(reader)
    assert reader.read(later, "shake").rows == swapped(OTHER_DROP)
    for lesson in lessons:
        profile.lessons.forget(lesson)
    assert reader.read(later, "shake").rows == OTHER_DROP


def test_lessons_are_learned_afresh_by_a_later_network(profile, monkeypatch):
    teach_swapped(Reader(profile))
    monkeypatch.setattr(networks, "fingerprint", lambda name: "a later one")
    assert Reader(profile).read(picture("shake", OTHER_DROP, 3), "shake").rows == swapped(OTHER_DROP)


def test_a_start_does_not_study_the_lessons_again(profile, monkeypatch):
    Reader(profile).teach(picture("pier"), "pier", {"rows": PIER})
    monkeypatch.setattr(networks, "forward", None)
    fits = Knowledge(profile).of(subjects()["pier"]).fits
    assert sorted(fits["pier"].labels) == sorted(fits["digit"].labels) == sorted(tokens_of("pier", PIER).values())


def test_only_the_latest_fit_of_each_kind_is_kept(profile):
    teach_swapped(Reader(profile))
    Reader(profile).teach(picture("city"), "city", {"rows": CITY})
    with profile.database.reading() as db:
        kept = db.execute("SELECT model FROM examples WHERE length(digest) ORDER BY model").fetchall()
    assert [model for (model,) in kept] == ["city", "shake"]


def test_a_damaged_cache_is_made_again(profile):
    teach_swapped(Reader(profile))
    with profile.database.writing() as db:
        db.execute("UPDATE examples SET digest = substr(digest, 1, 500) WHERE length(digest)")
    assert Reader(profile).read(picture("shake", OTHER_DROP, 3), "shake").rows == swapped(OTHER_DROP)


@pytest.mark.parametrize(
    "kind, rows, place",
    [
        ("shake", ["HSP", "RRF", "HHP"], (2, 2)),
        ("city", ["H.RP.P", *CITY[1:]], (0, 5)),
        ("pier", ["R1 R2 R3", "B4 . R-", "B3 R6 B2"], (1, 2)),
        ("pier", ["R1 R2* R3", "B4 . R5", "B3 R6 B2"], (0, 1)),
        ("pier", ["R1 R2 R3", "B4 . R5", "B3 R6 ."], (2, 2)),
    ],
)
def test_the_owners_word_wins_on_the_photo_that_they_corrected(profile, kind, rows, place):
    """However sure the networks are of something else, and whatever the other lessons show."""
    reader, shown = Reader(profile), picture(kind)
    reader.teach(picture(kind, seed=1), kind, {"rows": examples.ROWS[kind]})
    learned = reader.learn(shown, kind, {"rows": rows}, source="correction", vouched=[place])
    assert (learned.wrong, learned.advice) == ([], None)
    again = Reader(profile).read(shown, kind)
    assert again.rows == rows and place not in again.unsure


@pytest.mark.parametrize("quarters", [0, 1])
def test_a_sign_like_a_number_is_an_empty_stall_on_other_photos_too(profile, quarters):
    """In this copy, an empty stall bears what every network takes for a 7."""
    reader, printed = Reader(profile), [["R1 R7 R3", "B4 . R5", "B3 R6 B2"], ["B2 R5 R1", "R6 B3 R7", "R3 . B4"]]
    meant = [[row.replace("R7", "R-") for row in rows] for rows in printed]
    reader.teach(picture("pier", printed[0]), "pier", {"rows": meant[0]})
    later = np.rot90(picture("pier", printed[1], seed=1), quarters).copy()
    assert reader.read(later, "pier", north=["top", "left"][quarters]).rows == meant[1]


def test_a_lesson_that_cannot_work_says_where(profile):
    """The stated card lies where the photo has only bare table."""
    learned = Reader(profile).learn(
        picture("pier"), "pier", {"rows": [f"{PIER[0]} . . R8", *(f"{row} . . ." for row in PIER[1:])]}
    )
    assert learned.wrong == [(0, 5)] and "still misread" in str(learned.advice)


def test_a_lesson_may_lack_some_pieces(profile):
    reader, rows = Reader(profile), ["HHS", "SHS", "HSH"]
    reader.teach(picture("shake", rows, 1), "shake", {"rows": rows})
    assert reader.read(picture("shake"), "shake").rows == DROP


def test_one_slip_does_not_ruin_a_profile(profile):
    reader = Reader(profile)
    reader.teach(picture("city", seed=1), "city", {"rows": CITY})
    reader.teach(picture("city", seed=2), "city", {"rows": ["S.RP..", *CITY[1:]]})
    assert reader.read(picture("city"), "city").rows == CITY


def test_a_lesson_that_contradicts_the_others_is_refused(profile):
    reader = Reader(profile)
    teach_swapped(reader)
    with pytest.raises(LessonRefused, match="contradicts the other lessons"):
        reader.teach(picture("shake"), "shake", {"rows": DROP})
    assert len(profile.lessons.all()) == 2


@pytest.mark.parametrize(
    "kind, rows, reason",
    [("pier", PIER[:2], "same shape"), ("city", ["HSFPRH", "SFPRHS"] * 3, "does not match the photo")],
)
def test_a_lesson_that_contradicts_its_photo_is_refused(profile, kind, rows, reason):
    with pytest.raises(LessonRefused, match=reason):
        Reader(profile).teach(picture(kind), kind, {"rows": rows})
    assert profile.lessons.all() == []


def test_bonus_goals_are_read_only_once_taught_and_never_wrongly(profile):
    reader, goals = Reader(profile), BONUS["columns"] + BONUS["rows"]
    dealt_afresh = goals[4:6] + goals[:4] + goals[8:] + goals[6:8]
    later = picture("city", seed=1, goals=dealt_afresh)
    assert reader.read(later, "city").goals == (None,) * 12
    reader.teach(picture("city", goals=goals), "city", {"rows": CITY, "bonus": BONUS})
    read = reader.read(later, "city").goals
    assert any(read) and all(goal in (None, true) for goal, true in zip(read, dealt_afresh, strict=True))


def test_a_photo_taught_again_keeps_only_the_last_word(profile):
    reader, shown = Reader(profile), picture("shake")
    reader.teach(shown, "shake", {"rows": swapped(DROP)})
    reader.teach(shown, "shake", {"rows": DROP})
    assert [lesson.rows for lesson in profile.lessons.all()] == [DROP]
    assert reader.read(picture("shake", OTHER_DROP, 3), "shake").rows == OTHER_DROP


def test_each_board_of_a_table_is_a_lesson_of_its_own(profile):
    boards = [CITY, CITY[::-1]]
    reader, shown = Reader(profile), table_picture(boards, size=(1400, 900))
    for thing, rows in zip(reader.read_table(shown).things, boards, strict=True):
        reader.teach(shown, "city", {"rows": rows}, at=thing.centre)
    assert [lesson.rows for lesson in profile.lessons.all()] == boards


def test_only_the_places_that_a_person_looked_at_are_learned(profile):
    reader, roads = Reader(profile), [(1, 0), (1, 1)]
    for seed in (1, 2):
        reader.teach(picture("shake", seed=seed), "shake", {"rows": swapped(DROP)}, vouched=roads)
    assert reader.read(picture("shake", OTHER_DROP, 3), "shake").rows == OTHER_DROP


@pytest.mark.parametrize("detailed", [False, True])
def test_a_true_lesson_of_a_sparse_board_does_no_harm(profile, detailed):
    pieces, full = examples.edition("city", detailed=detailed), ["HSFPRH", "SFPRHS", "FPRHSF"] * 2
    Reader(profile).teach(picture("city", city("H.", ".F"), pieces=pieces), "city", {"rows": city("H.", ".F")})
    later = picture("city", full, 1, pieces=pieces)
    before, after = Reader().read(later, "city"), Reader(profile).read(later, "city")
    truth = tokens_of("city", full).items()
    assert truth - after.tokens.items() <= truth - before.tokens.items()
    assert len(after.unsure) <= len(before.unsure)


def editions_with_a_picture_for_each_number(count):
    editions = (examples.edition("pier", seed, detailed=True) for seed in itertools.count(examples.HELD_OUT["pier"]))
    return itertools.islice((e for e in editions if e.has_a_picture_for_each_number), count)


@pytest.fixture(scope="module")
def number_under_an_inspector(tmp_path_factory):
    """For six editions, the readings of an R6 whose number is covered: untaught, and after a lesson."""
    readings = []
    for pieces in editions_with_a_picture_for_each_number(6):
        rng, reader = Random(1), Reader(Profile(tmp_path_factory.mktemp("profile")))
        reader.teach(picture("pier", pieces=pieces), "pier", {"rows": PIER})
        layout = pieces.pier(rng, tokens_of("pier", PIER))
        layout.solids.append(pieces.inspector(rng, layout.digits[2, 1][0][0]))
        shown = samples.shoot(rng, layout, pieces, examples.STEADY, (960, 800), 0.85).photo.picture
        readings.append((Reader().read(shown, "pier"), reader.read(shown, "pier")))
    return readings


def test_an_inspector_on_a_cards_number_is_never_silently_wrong(number_under_an_inspector):
    for reading in itertools.chain(*number_under_an_inspector):
        assert verdict(reading, [*PIER[:2], "B3 R6* B2"]) != "silent"


def test_a_taught_face_speaks_for_a_card_with_an_inspector_on_its_number(number_under_an_inspector):
    def chance(reading):
        return reading.chances[2, 1]["R6"] + reading.chances[2, 1]["R6*"]

    gains = [chance(after) / chance(before) for before, after in number_under_an_inspector if chance(before) < 0.5]
    assert gains and min(gains) > 2


def test_a_red_meeple_with_no_shadow_is_found_after_a_lesson_without_one(tmp_path):
    verdicts = []
    for n, pieces in enumerate(editions_with_a_picture_for_each_number(6)):
        reader = Reader(Profile(tmp_path / str(n)))
        reader.teach(picture("pier", pieces=pieces), "pier", {"rows": PIER})
        later = picture("pier", seed=1, pieces=pieces).copy()
        meeple = reader.read(later, "pier").lattice.pixels(0.35 * props.meeple(Random(n)) + (1, 0))
        cv2.fillPoly(later, [meeple.astype(np.int32)], (35, 40, 190))
        verdicts.append(verdict(reader.read(later, "pier"), ["R1 R2* R3", *PIER[1:]]))
    assert "silent" not in verdicts and verdicts.count("exact") >= 5


def test_what_a_game_has_proved_serves_that_game_alone(profile):
    reader, later = Reader(profile), picture("shake", OTHER_DROP, 3)
    game = reader.for_one_game()
    for seed in (1, 2):
        game.remember(game.read(picture("shake", seed=seed), "shake"), swapped(DROP))
    assert game.read(later, "shake").rows == swapped(OTHER_DROP)
    assert reader.read(later, "shake").rows == OTHER_DROP and profile.lessons.all() == []


@pytest.mark.parametrize("kind, rows", [("shake", DROP), ("city", CITY), ("pier", PIER)])
def test_what_a_game_has_proved_is_used_beside_the_stored_lessons(profile, kind, rows):
    Reader(profile).teach(picture(kind), kind, {"rows": rows})
    game = Reader(profile).for_one_game()
    untaught = Reader().read(picture(kind, seed=1), kind)
    game.remember(replace(untaught, unsure=sorted(untaught.tokens)), rows)
    assert game.read(picture(kind, seed=2), kind).rows == rows


def test_one_photo_of_every_card_labels_itself(profile):
    cards = level_cards(3)
    rows = [" ".join(cards[n : n + 7] + ["."] * (n + 7 - len(cards))) for n in range(0, len(cards), 7)]
    reader, shown = Reader(profile), picture("pier", rows, size=(1600, 1100))
    assert reader.read_set(shown, "pier").rows == rows
    reader.teach(shown, "pier", {"rows": rows})
    assert set(taught_cards(profile)) == set(cards)


def test_the_faces_in_a_format_1_pier_lesson_are_known(tmp_path):
    with zipfile.ZipFile(Path(__file__).parent.parent / "games" / "stored" / "backup-1.zip") as backup:
        stored = Path(backup.extract(next(n for n in backup.namelist() if n.endswith("profile.sqlite")), tmp_path))
    profile = Profile(stored.parent)
    rows = next(lesson.rows for lesson in profile.lessons.all() if lesson.subject == "pier")
    assert sorted(taught_cards(profile)) == sorted(tokens_of("pier", rows).values())
