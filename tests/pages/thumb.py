"""A player's thumb on one phone. It counts taps and photos, and does nothing that it is not told to."""

from axe_playwright_python.sync_playwright import Axe

WIDTH = 360
HEIGHT = 740
# The browser's name for the test's server. Unlike 127.0.0.1, and like a Pi's address, it is not a secure context.
HOST = "table.test"
_SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, summary, input, select, textarea")]
  .filter((one) => one.checkVisibility() && !one.closest("details:not([open]) > :not(summary)"))
  .filter((one) => Math.min(one.getBoundingClientRect().width, one.getBoundingClientRect().height) < 43.9)
  .map((one) => "small: " + one.outerHTML.slice(0, 80))"""
_AXE = """async () => (await axe.run(document, { resultTypes: ["violations"] })).violations"""
_IN_VIEW = """(one) => {
  const { left, top, right, bottom } = one.getBoundingClientRect(), middle = (top + bottom) / 2;
  const showsAt = (x, y) => one.contains(document.elementFromPoint(x, y));
  return scrollY === 0 && left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight
    && [0.25, 0.5, 0.75].every((share) => showsAt(left + (right - left) * share, middle));
}"""


class Thumb:
    """`page` is Playwright's. A target is "#" and an id, or the whole text of a button, link or label."""

    def __init__(self, page):
        self.page, self.taps, self.photos = page, 0, 0

    def find(self, target):
        if target.startswith("#"):
            return self.page.locator(f'[id="{target[1:]}"]')
        controls = self.page.locator("button, a, summary, label").locator("visible=true")
        return controls.filter(has=self.page.get_by_text(target, exact=True)).or_(
            controls.and_(self.page.get_by_text(target, exact=True))
        )

    def settle(self):
        self.page.wait_for_function("() => !sending")

    def tap(self, *targets):
        for target in targets:
            self.find(target).first.click()
            self.taps += 1
            self.settle()

    def photograph(self, jpeg, camera="#camera"):
        """Takes a photo with a camera button. A misreading is left as it is, for the test to find."""
        with self.page.expect_response(lambda response: response.request.method == "POST"):
            self.find(camera).set_input_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": jpeg})
        self.photos += 1
        self.settle()

    def fill(self, target, text):
        self.find(target).fill(text)

    def go(self, path):
        """Opens an address on the same server, as from a bookmark."""
        self.page.goto("/".join(self.page.url.split("/")[:3]) + path)

    def back(self):
        with self.page.expect_response(lambda response: response.request.resource_type in ("fetch", "document")):
            self.page.go_back()
        self.settle()

    def text(self, target):
        return self.find(target).inner_text()

    def has(self, target):
        return self.find(target).count() > 0

    def counted(self):
        """The photos and taps since this was last asked."""
        counts, self.photos, self.taps = (self.photos, self.taps), 0, 0
        return counts

    def hidden(self, *selectors):
        """Those of these CSS selectors that are not wholly on the unscrolled screen, or that something covers."""
        return [one for one in selectors if not self.page.locator(one).first.evaluate(_IN_VIEW)]

    def _axe_findings(self):
        if not self.page.evaluate("'axe' in window"):  # it outlasts the swapping of pages, and is slow to load
            self.page.evaluate(Axe().axe_script)
        return self.page.evaluate(_AXE)

    def faults(self, axe=True):
        """Whatever makes this page hard to use: serious accessibility findings, small targets, sideways scrolling."""
        findings = self._axe_findings() if axe else []
        found = [f"{f['id']}: {f['nodes'][0]['html'][:80]}" for f in findings if f["impact"] in ("serious", "critical")]
        found += self.page.evaluate(_SMALL_TARGETS)
        if self.page.evaluate("document.documentElement.scrollWidth") > WIDTH:
            found.append("scrolls sideways")
        return found
