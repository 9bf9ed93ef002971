"""Lessons as crops to show, as data for another owner, and as things to forget and bring back."""

import base64
import json

import pytest

from calibration.profile import Profile
from scoring.errors import BadInput
from tests.examples import DROP, PIER, picture
from vision import crops
from vision.reader import Reader

SWAPPED = [row.translate(str.maketrans("HS", "SH")) for row in DROP]


@pytest.fixture
def profile(home):
    return Profile(home)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """Two lessons of a copy whose homes are blue and whose shops are red, as they travel."""
    theirs = Profile(tmp_path_factory.mktemp("theirs"))
    for seed in (1, 2):
        Reader(theirs).teach(picture("shake", seed=seed), "shake", {"rows": SWAPPED})
    return json.loads(json.dumps([crops.as_data(theirs, lesson) for lesson in theirs.lessons.all()]))


def test_another_owners_lessons_serve_here_and_count_once(profile, shared):
    for data in shared * 2:
        profile.lessons.add(crops.from_data(data))
    assert len(profile.lessons.all()) == 2
    assert Reader(profile).read(picture("shake", seed=3), "shake").rows == SWAPPED


def test_only_the_vouched_crops_are_shown_and_shared(profile):
    Reader(profile).teach(picture("pier"), "pier", {"rows": PIER}, vouched=[(0, 1), (2, 0)], source="correction")
    [lesson] = profile.lessons.all()
    assert sorted(label for label, _ in crops.shown(profile, lesson).values()) == ["B3", "R2"]
    data = crops.as_data(profile, lesson)
    assert sorted(data["labels"]["card"]) == ["B3", "R2"]
    assert data.keys() == {"kind", "source", "rows", "rings", "labels", "png"}


@pytest.mark.parametrize(
    "change",
    [
        {"kind": "chess"},
        {"source": "forgotten lesson"},
        {"rows": ["HH"]},
        {"rings": [1] * 8},
        {"rings": [7] * 9},
        {"labels": {"face": ["R7"] * 9}},
        {"labels": {"card": ["H"] * 9}},
        {"labels": {}},
        {"png": {}},
        {"png": {"shake": 7}},
        {"png": {"shake": "not base 64"}},
        {"png": {"shake": base64.b64encode(b"\x89PNG\r\n\x1a\n cut short").decode()}},
        {"rings": [1], "labels": {"face": ["H"]}},
    ],
)
def test_a_damaged_lesson_is_refused(shared, change):
    with pytest.raises(BadInput):
        crops.from_data(shared[0] | change)


def test_a_forgotten_lesson_can_be_brought_back_in_place_of_a_later_word(profile):
    reader = Reader(profile)
    first = reader.teach(picture("shake"), "shake", {"rows": SWAPPED})
    reader.teach(picture("shake"), "shake", {"rows": DROP})
    with pytest.raises(BadInput, match="no lesson"):
        profile.lessons.forget(first)
    profile.lessons.bring_back(first)
    assert [(lesson.id, lesson.source, lesson.rows) for lesson in profile.lessons.all()] == [(first, "lesson", SWAPPED)]


def test_the_one_wrong_lesson_is_named_with_its_crop(profile):
    reader = Reader(profile)
    for seed in (1, 2):
        reader.teach(picture("shake", seed=seed), "shake", {"rows": DROP})
    assert reader.contradictions() == {}
    wrong = reader.teach(picture("shake", seed=3), "shake", {"rows": ["HSP", "RRF", "HPS"]})
    assert reader.contradictions() == {wrong: [7]}
