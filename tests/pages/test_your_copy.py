"""Entering the tracks, the deck and the layouts, and taking a change back."""

from calibration import changes
from scoring.city.notation import layout_json
from scoring.city.settings import CitySettings
from scoring.pier.notation import tracks_json
from scoring.pier.settings import PierSettings
from tests.pages.entering import BEACHFRONT, TRACKS, enter_tracks, paint_beachfront

SHORT_TRACKS = [["1"], ["2"], ["3"], ["4"]]


def tracks(services):
    return tracks_json(services.profile.settings(PierSettings).tracks)


def test_four_tracks_entered_as_the_page_says_come_out_exactly(site, phone, services):
    thumb = phone(f"{site}/settings/fish?back=/settings")
    enter_tracks(thumb)
    assert tracks(services) == TRACKS
    assert thumb.page.url == f"{site}/settings"


def test_keys_tapped_faster_than_the_server_answers_all_count_in_order(site, phone, services):
    thumb = phone(f"{site}/settings/fish")
    keys = ["press-1", "press-2", "press-up", "press-next", "press-7"]
    others = [target for fish in (1, 2, 3) for target in (f"marker-{fish},1", f"press-{fish}")]
    thumb.page.evaluate("(ids) => ids.forEach((id) => document.getElementById(id).click())", [*keys, *others, "save"])
    thumb.settle()
    assert tracks(services) == [["12 up", "7"], ["1"], ["2"], ["3"]]


def test_a_slip_in_a_track_is_mended_in_place(thumb, services):
    thumb.go("/settings/fish")
    enter_tracks(thumb)
    thumb.tap("#fish", "#marker-0,2", "#press-1", "#press-2")
    thumb.tap("#marker-0,3", "#press-up", "#press-up")
    thumb.tap("#marker-0,4", "#press-clear", "#press-clear")
    thumb.tap("#marker-0,4", "#press-clear", "#press-loop", "#save")
    assert tracks(services) == [["5", "12", "17 up", "loop"], *TRACKS[1:]]


def test_a_fish_with_no_spaces_is_refused_and_the_others_are_kept(client, thumb, services):
    thumb.go("/settings/fish")
    thumb.tap("#press-9")
    refused = client.post("/settings/fish", data={"save": "1"})
    assert refused.status_code == 400 and "2nd fish" in refused.text
    thumb.tap("#marker-1,1", "#press-1", "#marker-2,1", "#press-2", "#marker-3,1", "#press-3", "#save")
    assert tracks(services) == [["9"], ["1"], ["2"], ["3"]]


def test_beachfront_comes_out_as_painted_and_leads_back(thumb, services):
    thumb.go("/settings/layout/beachfront?back=/settings")
    paint_beachfront(thumb)
    city = services.profile.settings(CitySettings)
    assert layout_json(city.layouts["beachfront"]) == BEACHFRONT and not city.stand_ins
    assert thumb.url == "/settings?"


def test_an_unpainted_beachfront_cannot_be_saved(client, services):
    assert "No cell is concrete" in client.post("/settings/layout/beachfront", data={"save": "1"}).text
    client.post("/settings/layout/beachfront", data={"at": "0,0"})
    assert "No cell is on the beach" in client.post("/settings/layout/beachfront", data={"save": "1"}).text
    assert services.profile.settings(CitySettings).stand_ins == ["beachfront_layout"]


def test_landlocked_is_inferred_until_the_owner_has_compared_it(thumb):
    thumb.go("/settings/copy")
    assert "inferred" in thumb.text("#landlocked")
    thumb.tap("#landlocked", "#save")
    assert "Entered." in thumb.text("#landlocked")


def test_the_deck_is_counted_by_taps_and_an_unlikely_one_is_questioned(thumb, services):
    thumb.go("/settings/deck?back=/settings")
    assert thumb.text("#save") == "Save it anyway"
    thumb.tap("#card-R2", "#card-R4", "#card-R4", "#card-R8")
    assert thumb.text("#save") == "This matches my deck"
    thumb.tap("#save")
    deck = services.profile.settings(PierSettings).deck
    assert [deck.count(f"R{number}") for number in range(1, 9)] == [1, 2, 1, 3, 1, 1, 1, 2]
    assert thumb.url == "/settings?"


def test_taps_count_for_nothing_until_saved_and_outlast_saving_something_else(client, thumb, services):
    client.post("/settings/layout/beachfront", data={"at": "2,2"})
    client.post("/settings/fish", data={"press": "9"})
    client.post("/settings/deck", data={"save": "1"})
    assert services.profile.settings(CitySettings).stand_ins == ["beachfront_layout"]
    assert services.profile.settings(PierSettings).stand_ins == ["fish_tracks"]
    thumb.go("/settings/fish")
    assert "9" in thumb.text("#marker-0,1")


def test_any_change_can_be_undone_and_done_again_from_another_phone(app, thumb, services):
    thumb.go("/settings/fish")
    enter_tracks(thumb, SHORT_TRACKS)
    thumb.tap("#fish", "#press-8", "#save", "#deck", "#save")
    other = type(thumb)(app.test_client())
    other.go("/settings/changes")
    other.tap("#change-2")
    assert tracks(services) == SHORT_TRACKS
    other.tap("#change-1")
    assert services.profile.settings(PierSettings).stand_ins == ["fish_tracks"]
    other.tap("#change-1", "#change-2")
    assert tracks(services) == [["8"], *SHORT_TRACKS[1:]]


def test_back_never_leads_to_another_site(client):
    saved = client.post("/settings/deck", data={"save": "1", "back": "//elsewhere.example/"})
    assert saved.location.endswith("/settings/copy")


def test_the_other_changes_outlast_one_that_was_lost_to_damage(thumb, services):
    for worth in "123":
        changes.make(services.profile, {"settings.fish": [[worth]] * 4})
    with services.profile.database.writing() as db:
        db.execute("DELETE FROM documents WHERE name = 'change 2'")
    thumb.go("/settings/changes")
    thumb.tap("#change-3")
    assert tracks(services) == [["2"]] * 4 and thumb.has("#change-1") and not thumb.has("#change-2")
