"""A thumb with no browser: it follows the pages' links and forms, as a phone without scripts would.

It is many times quicker than a Thumb, so it serves for what a page says, and a Thumb for how a page looks and moves.
"""

import io
from html.parser import HTMLParser
from urllib.parse import urlsplit
from xml.etree.ElementTree import TreeBuilder

_VOID = {"input", "img", "meta", "link", "br"}


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.builder = TreeBuilder()

    def handle_starttag(self, tag, attributes):
        self.builder.start(tag, {name: value or "" for name, value in attributes})
        if tag in _VOID:
            self.builder.end(tag)

    def handle_endtag(self, tag):
        self.builder.end(tag)

    def handle_data(self, data):
        self.builder.data(data)


def _text(element):
    return " ".join(" ".join(element.itertext()).split())


class QuickThumb:
    """A target is "#" and an id, or the whole text of a button or link. A refused request fails the test."""

    def __init__(self, client):
        self._client = client
        self.go("/")

    def _open(self, url, **options):
        response = self._client.open(url, follow_redirects=True, **options)
        parser = _Parser()
        parser.feed(response.text)
        self.root, self.url = parser.builder.close(), response.request.full_path
        assert response.status_code == 200, self.text("#error")

    def _matches(self, target):
        if target.startswith("#"):
            return self.root.findall(f".//*[@id='{target[1:]}']")
        return [one for one in self.root.iter() if one.tag in ("a", "button") and _text(one) == target]

    def _send(self, control, extra):
        form = next(form for form in self.root.iter("form") if control in form.iter())
        inputs = [one for one in form.iter("input") if one.get("type") == "hidden" or "checked" in one.attrib]
        fields = {one.get("name"): one.get("value") for one in inputs} | extra
        if form.get("method") == "post":
            self._open(form.get("action"), method="POST", data=fields)
        else:
            self._open(urlsplit(self.url).path, query_string=fields)

    def find(self, target):
        [element] = self._matches(target)
        return element

    def go(self, path):
        self._open(path)

    def tap(self, *targets):
        for control in map(self.find, targets):
            if control.tag == "a":
                self._open(control.get("href"))
            else:
                self._send(control, {control.get("name"): control.get("value")} if control.get("name") else {})

    def photograph(self, jpeg, camera="#camera"):
        self._send(self.find(camera), {"file": (io.BytesIO(jpeg), "photo.jpg")})

    def has(self, target):
        return bool(self._matches(target))

    def text(self, target):
        return _text(self.find(target))

    def texts(self, path):
        """Those of every element at an ElementTree path."""
        return [_text(element) for element in self.root.findall(path)]
