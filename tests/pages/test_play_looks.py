"""Every screen of Play, History and Camera suits one thumb."""

import pytest
from table.city.actions import SetDrop

from device.watcher import Status
from tests.games.playing import DROP, RING, city_setup
from tests.pages.scripted import seen
from tests.pages.tracked import attach_camera, finished_city, finished_pier

NAMES = ("Ann", "Bo", "陳小明", "Maximiliana Bergströmová")
# Each line is some taps, and then what must be in view and uncovered.
CITY_SCREENS = [
    ("#play-city", "#start"),
    ("#start", "#seat-0"),
    ("#seat-0", "#answer #camera"),
    ("#tap-in #put-H #put-S #put-P #put-R #put-R #put-F #put-H #put-H #put-S", "#save"),
    ("#save", "#answer #colour-H #hint"),
    ("#colour-H #at-0,0", "#answer #lay"),
    ("#lay #at-0,0", "#why #camera"),
    ("#seat-1 #hint", "#answer #reason #play"),
    ("#play #edge-0", "#done"),
    ("#done #more", "#menu-undo"),
    ("#setup", "#save"),
    ("#back #back #history", "#game-1"),
    ("#game-1", "#answer #again"),
    ("#replay #later #later", "#answer #later"),
    ("#back #review", "#answer"),
    ("#back #back #history #tab-players", "table"),
]
PIER_SCREENS = [
    ("", "#answer #answer-0"),
    ("#answer-0", "#answer #card-R4 #camera"),
    ("#card-R4 #place-0,-1", "#answer #push-E"),
    ("#push-E", "#answer #end-turn"),
    ("#end-turn #back #history #game-2", "#answer #again"),
]


def tour(thumb, script, services):
    """Yields the name of each screen while it is showing, and what must be in view."""
    for taps, main in CITY_SCREENS:
        thumb.tap(*taps.split())
        yield taps, main
    thumb.go("/new/pier")
    thumb.tap("#level-0", "#start")
    script.photograph(thumb, seen("pier", RING, [(0, 0)]))
    for taps, main in PIER_SCREENS:
        thumb.tap(*taps.split())
        yield taps, main
    attach_camera(services).watcher.status = Status(
        services.games.create(city_setup(NAMES, watched=True), SetDrop(1, DROP))
    )
    thumb.go("/camera")
    yield "camera", "#live #refocus"
    thumb.tap("#calibrate")
    yield "calibrate", "#save"
    thumb.tap("#back", "#followed")
    yield "followed", "#answer #following #hint"


@pytest.mark.parametrize(("scheme", "locale"), [("light", "en"), ("dark", "zh-TW")])
def test_every_screen_is_accessible_light_local_and_in_view(site, phone, script, services, scheme, locale):
    finished_city(services, NAMES)
    finished_pier(services, level=3)
    thumb, faults, fetched = phone(site, color_scheme=scheme, locale=locale), {}, set()
    shared = sum(thumb.page.evaluate("performance.getEntriesByType('resource').map((one) => one.decodedBodySize)"))
    thumb.page.on("request", lambda request: fetched.add(request.url))
    for name, main in tour(thumb, script, services):
        found = thumb.faults() + thumb.hidden(*main.split())
        if shared + len(thumb.page.content().encode()) > 150_000:
            found.append("over 150 KB")
        thumb.page.evaluate("document.documentElement.style.fontSize = '200%'")
        found += [f"with large text, {fault}" for fault in thumb.faults(axe=False)]
        thumb.page.evaluate("document.documentElement.style.fontSize = ''")
        if found:
            faults[name] = found
    assert faults == {}
    assert [url for url in fetched if not url.startswith((site, "data:"))] == []
