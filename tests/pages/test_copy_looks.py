"""Every screen of Check my copy and Your copy suits one thumb."""

import pytest

from tests.copy.test_copy_file import STORED
from tests.examples import edition
from tests.pages import checking
from tests.pages.entering import enter_tracks
from tests.pages.test_sharing_a_copy import upload

_BYTES = """() => {
  const styles = [...document.querySelectorAll("[style]")].map((one) => one.style.cssText).join();
  const pictures = [...document.images].map((one) => one.src).concat(styles.match(/(?<=url\\()[^)]+/g) ?? []);
  const addresses = [location.href, document.styleSheets[0].href, document.scripts[0].src, ...pictures];
  return Promise.all(addresses.map(async (url) => (await (await fetch(url)).blob()).size));
}"""


def tour(thumb):
    """Yields the name of each screen while it is showing, with what must be in view on it."""
    city, pier = edition("city", detailed=True), edition("pier", detailed=True)
    yield "first photo", "#camera"
    thumb.photograph(checking.pier_photo(checking.SECOND_PIER, pieces=pier))
    yield "nothing found", "#corners-city"
    thumb.tap("#corners-city")
    yield "corners", "#read"
    thumb.tap("#back")
    thumb.photograph(checking.city_photo(checking.FIRST_CITY, checking.FIRST_DROP, pieces=city))
    yield "city", "[id='at-5,5']", ".squared", "#confirm"
    thumb.tap("#at-2,2")
    yield "cell", ".palette"
    thumb.tap("#at--1,0")
    yield "bonus tile", ".edge-choices"
    thumb.tap("#at-0,-1")
    yield "upright bonus tile", ".edge-choices"
    thumb.tap("#done", "#confirm")
    yield "drop", ".squared", "#confirm"
    thumb.tap("#confirm")
    thumb.photograph(checking.city_photo(checking.SECOND_CITY, checking.SECOND_DROP, 1, pieces=city))
    thumb.tap("#confirm", "#confirm")
    yield "result", "#result", "#beachfront", "#next"
    thumb.tap("#next")
    yield "beachfront", "#save"
    thumb.go("/settings/check/pier")
    thumb.photograph(checking.pier_photo(checking.EVERY_CARD, pieces=pier))
    yield "every card", ".squared", "#confirm"
    thumb.tap("#at-0,1")
    yield "card", ".palette"
    thumb.tap("#done", "#confirm")
    yield "second photo", "#camera"
    thumb.go("/settings/fish")
    yield "no tracks", "#save"
    enter_tracks(thumb, [["4", "7 +1", "9", "up", "12", "15", "20 up", "25"], ["2", "+1"], ["loop"], ["1", "3 loop"]])
    yield "your copy", "#checked-city", "#fish", "#next"
    for page in ("fish", "deck", "rules", "lessons", "changes", "copy-file"):
        thumb.go(f"/settings/{page}")
        yield (page,)
    upload(thumb, STORED.read_bytes())
    yield "preview", "#confirm"


@pytest.mark.parametrize(("locale", "scheme"), [("en", "light"), ("zh-TW", "dark")])
def test_every_screen_is_accessible_light_and_shows_its_main_button(site, phone, locale, scheme):
    thumb, faults = phone(f"{site}/settings/check", locale=locale, color_scheme=scheme), {}
    for name, *in_view in tour(thumb):
        found = thumb.faults() + [f"out of view: {one}" for one in thumb.hidden(*in_view)]
        if (weight := sum(thumb.page.evaluate(_BYTES))) > 150_000:
            found.append(f"{weight} bytes")
        thumb.page.evaluate("document.documentElement.style.fontSize = '200%'")
        found += [f"with large text, {fault}" for fault in thumb.faults(axe=False)]
        thumb.page.evaluate("document.documentElement.style.fontSize = ''")
        if found:
            faults[name] = found
    assert not faults, faults
