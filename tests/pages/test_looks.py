"""Every screen of Score, Hint and Help suits one thumb."""

from itertools import cycle

from tests.examples import BONUS, CITY, DROP, PIER
from tests.pages.scripted import TALLEST_PIER, seen

GOALS = (*BONUS["columns"], *BONUS["rows"][:4], None, None)


def tour(thumb, script):
    """Yields the name of each screen while it is showing."""
    yield "front page"
    board = seen("city", CITY, [(1, 2), (4, 4)], goals=GOALS, flipped=(False,) * 5 + (None,))
    script.photograph(thumb, board, camera="#score")
    yield "city score"
    for target in ("#check", "#photo", "#corners"):
        thumb.tap(target)
        yield target
    thumb.go("/score")
    thumb.tap("#edge-5")
    yield "bonus tile"
    thumb.tap("#back")
    script.photograph(thumb, board, board, board, camera="#add")
    yield "table"
    thumb.tap("#names")
    yield "names"
    thumb.tap("#back", "#back")
    script.photograph(thumb, board, seen("shake", DROP), camera="#hint")
    yield "city questions"
    thumb.tap("#taken-R")
    yield "city hint"
    thumb.tap("#help")
    yield "help sheet"
    thumb.tap("#close", "#back")
    script.photograph(thumb, seen("pier", PIER, [(0, 0)]), camera="#score")
    yield "pier score"
    thumb.tap("#score-board")
    yield "score board"
    thumb.tap("#back", "#back")
    script.photograph(thumb, seen("pier", TALLEST_PIER), camera="#hint")
    yield "pier questions"
    thumb.tap("#card-R4")
    yield "pier hint"
    thumb.tap("#help")
    yield "pier help"
    thumb.tap("#close", "#back")
    for targets in ("#settings",):
        thumb.tap(*targets.split())
        yield targets


def set_text_size(thumb, size):
    thumb.page.evaluate("(size) => (document.documentElement.style.fontSize = size)", size)


def test_every_screen_is_accessible_light_local_and_takes_large_text(site, phone, script):
    """The screens share their colours, so they take the two themes in turn: axe is slow."""
    thumb, faults, fetched = phone(site), {}, set()
    shared = sum(thumb.page.evaluate("performance.getEntriesByType('resource').map((one) => one.decodedBodySize)"))
    thumb.page.on("request", lambda request: fetched.add(request.url))
    for name, scheme in zip(tour(thumb, script), cycle(("light", "dark")), strict=False):
        thumb.page.emulate_media(color_scheme=scheme)
        found = thumb.faults()
        if shared + len(thumb.page.content().encode()) > 150_000:
            found.append("over 150 KB")
        set_text_size(thumb, "200%")
        found += [f"with large text, {fault}" for fault in thumb.faults(axe=False)]
        set_text_size(thumb, "")
        if found:
            faults[name] = found
    assert shared > 10_000 and not faults, faults
    assert all(url.startswith(site) for url in fetched)
