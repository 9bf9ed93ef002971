import threading
from dataclasses import replace

import pytest

from calibration.profile import Profile
from scoring import questions
from scoring.city import board
from scoring.city.settings import CitySettings
from scoring.pier import cards, fish
from scoring.pier.notation import parse_tracks
from scoring.pier.settings import PierSettings

TRACKS = parse_tracks([[9], [8], [7], ["+1"]])
DECK = cards.VENDORS
PAINTED = replace(board.SHIPPED_LAYOUTS["beachfront"], zones=("333333",) * 6, stand_in=False)


def with_own_deck(settings):
    return replace(settings, deck=tuple(sorted(DECK)), deck_is_stand_in=False)


def test_two_changes_at_once_both_hold(home):
    """The second starts while the first is between its read and its write."""
    second = threading.Thread(target=Profile(home).change_settings, args=(PierSettings, with_own_deck))

    def first(settings):
        second.start()
        second.join(0.2)
        return replace(settings, tracks=TRACKS)

    Profile(home).change_settings(PierSettings, first)
    second.join()
    kept = Profile(home).settings(PierSettings)
    assert (kept.tracks, set(kept.deck), kept.stand_ins) == (TRACKS, set(DECK), [])


def test_one_games_change_leaves_the_others_settings(home):
    profile = Profile(home)
    profile.change_settings(CitySettings, lambda settings: settings.with_layout("beachfront", PAINTED))
    profile.change_settings(PierSettings, with_own_deck)
    assert profile.settings(CitySettings).layouts["beachfront"] == PAINTED
    assert profile.settings(PierSettings).stand_ins == ["fish_tracks"]


def test_the_games_settings_share_no_key():
    keys = [key for game in questions.GAMES.values() for key in game.settings_type().to_json()]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize("settings_type", [CitySettings, PierSettings])
def test_only_spelled_out_settings_outlast_new_stand_ins(settings_type, monkeypatch):
    before = settings_type()
    spelled_out, in_a_profile = before.spelled_out(), before.to_json()
    monkeypatch.setattr(fish, "STAND_IN_TRACKS", replace(TRACKS, stand_in=True))
    monkeypatch.setattr(cards, "STAND_IN_DECK", DECK)
    monkeypatch.setitem(board.SHIPPED_LAYOUTS, "beachfront", replace(PAINTED, stand_in=True))
    assert settings_type.parse(spelled_out) == before != settings_type() == settings_type.parse(in_a_profile)
