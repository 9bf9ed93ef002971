"""Every screen of Score, Hint and Play suits one thumb."""

import pytest

from tests.examples import CITY, DROP, FINISHED, PIER
from tests.pages.scripted import TALLEST_PIER, seen
from tests.pages.tracked import finished_city, finished_pier, own_the_tracks

NAMES = ("Ann", "Bo", "陳小明", "Maximiliana Bergströmová")
MOST_BYTES = 150_000
# Each line is some taps, and then what must be in view and uncovered. A tap that starts with / is an address.
CITY_HINT = [
    ("", "#answer #check #colour-H #hint"),
    ("#colour-R", "#answer #colour-H"),
    ("#at-5,0", "#answer #reason #standing #lay"),
    ("#cancel #hint", "#answer #taken-none"),
    ("#taken-H", "#answer #reason #show-3 #lay"),
    ("#lay #more", "#menu-undo"),
    ("#setup", "#save"),
    ("#back #tap-in", "#cube-H"),
]
ONE_CITY = [
    ("", "#answer #check #bonus #names"),
    ("#check", ".crop #put-H #all-right"),
    ("#photo", ".squared #done"),
    ("#corners", "#read"),
    ("/ #last-score #edge-5", "#earned #done"),
    ("#done #side-beachfront #type-total", "#save"),
    ("#back #side-landlocked #back", "#score #hint #play-pier"),
]
FOUR_CITIES = [
    ("", "#winner #total-3 #names"),
    ("#seat-1", "#answer #table"),
    ("#table #names", "#save"),
    ("#save", "#winner #total-3 #names"),
    ("#picture", "#save-picture"),
]
CITY_GAME = [
    ("/games/1", "#winner #again"),
    ("#replay #later #later", "#answer #later"),
    ("#back #review", "#answer"),
    ("#back #again", "#start"),
    ("#start", "#answer #camera"),
    ("#more #whose", "#seat-all"),
    ("#back #more #end", "#cut-short"),
    ("/new/city #rare #on_screen-1 #start #hint", "#answer #reason #lay"),
]
PIER_HINT = [
    ("", "#answer #card-R4 #camera"),
    ("#card-R4", "#answer #unseen #hint"),
    ("#place-0,-1", "#answer #push-E"),
    ("#push-E #inspect-0,0", "#answer #moved #reason #lay"),
    ("#cancel #hint", "#answer #reason #show-3 #lay"),
    ("#lay #markers-now", "#save"),
    ("/games/2", "#answer #again"),
    ("#sheet-link", "#close"),
    ("/new/pier", "#start"),
]
TALL_PIER = [
    ("", "#answer #check #names"),
    ("#check", '[id="at-17,1"] .crop #put-R1 #all-right'),
]


def screens(thumb, lines):
    for taps, in_view in lines:
        for target in taps.split():
            (thumb.go if target.startswith("/") else thumb.tap)(target)
        yield taps, in_view.split()


def tour(thumb, script, services):
    """Yields the name of each screen while it is showing, and what must be in view."""
    finished_city(services, NAMES)
    finished_pier(services, level=3)
    own_the_tracks(services)
    for camera, things, lines in [
        ("#hint", [seen("shake", DROP)], [("", "#answer #colour-H #camera")]),
        ("#hint", [seen("city", CITY, [(1, 2)]), seen("shake", DROP)], CITY_HINT),
        ("#score", [seen("city", FINISHED[0][::-1], [(1, 2), (4, 4)])], ONE_CITY),
        ("#score", [seen("city", rows, [(0, 0)]) for rows in FINISHED], FOUR_CITIES + CITY_GAME),
        ("#hint", [seen("pier", PIER)], PIER_HINT),
        ("#score", [seen("pier", TALLEST_PIER, [(17, 1)])], TALL_PIER),
    ]:
        thumb.page.context.clear_cookies()
        thumb.go("/")
        script.photograph(thumb, *things, camera=camera)
        for taps, in_view in screens(thumb, lines):
            yield f"{camera} of {things[0].subject} × {len(things)}: {taps}", in_view


def set_text_size(thumb, size):
    thumb.page.evaluate("(size) => (document.documentElement.style.fontSize = size)", size)


@pytest.mark.parametrize(("scheme", "locale", "first_checked"), [("light", "en", 0), ("dark", "zh-TW", 1)])
def test_every_screen_is_accessible_light_local_and_in_view(
    site, phone, script, services, scheme, locale, first_checked
):
    """The screens share their colours, and axe is slow, so it sees each screen in one of the two themes."""
    thumb, faults, fetched = phone(site, color_scheme=scheme, locale=locale), {}, set()
    shared = sum(thumb.page.evaluate("performance.getEntriesByType('resource').map((one) => one.decodedBodySize)"))
    thumb.page.on("request", lambda request: fetched.add(request.url))
    for number, (name, in_view) in enumerate(tour(thumb, script, services)):
        found = thumb.faults(axe=number % 2 == first_checked)
        found += [f"out of view: {one}" for one in thumb.hidden(*in_view)]
        if shared + thumb.page.evaluate("async () => (await (await fetch(location)).blob()).size") > MOST_BYTES:
            found.append("over 150 KB")
        set_text_size(thumb, "200%")
        found += [f"with large text, {fault}" for fault in thumb.faults(axe=False)]
        set_text_size(thumb, "")
        if found:
            faults[name] = found
    assert shared > 10_000 and not faults, faults
    assert [url for url in fetched if not url.startswith((site, "data:"))] == []
