"""The Help sheets."""

import pytest

from scoring.pier.settings import PierSettings


@pytest.mark.parametrize(
    "game, set_up, explained", [("city", "32 cubes", "42+"), ("pier", "lay eight face up", "inspect this vendor")]
)
def test_help_sets_up_the_box_and_explains_the_marks(client, game, set_up, explained):
    page = client.get(f"/help/{game}").text
    for words in (set_up, explained, "dashed square", "gold ring", "Ends near", "42?", "no total yet"):
        assert words in page


def test_help_draws_the_owners_tracks_and_never_the_made_up_ones(client, services):
    page = client.get("/help/pier").text
    assert 'class="tracks"' not in page and 'id="enter-tracks"' in page
    services.profile.change_settings(PierSettings, lambda _: PierSettings.parse({"fish": [[77], [2], [3], [4]]}))
    page = client.get("/help/pier").text
    assert "<b>77</b>" in page and 'id="enter-tracks"' not in page
