import pytest

from calibration.profile import Profile
from tests.examples import BONUS, CITY, DROP, PIER, picture
from vision import networks
from vision.errors import LessonRefused
from vision.reader import Reader

OTHER_DROP = ["PPH", "FSR", "SHF"]


@pytest.fixture
def profile(home):
    return Profile(home)


def swapped(rows):
    """As in a copy whose homes are blue and whose shops are red."""
    return [row.translate(str.maketrans("HS", "SH")) for row in rows]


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
