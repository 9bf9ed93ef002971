"""A thumb with no browser: it follows the pages' links and forms, as a phone without scripts would.

It is many times quicker than a Thumb, so it serves for what a page says, and a Thumb for how a page looks and moves.
"""

import io
from html.parser import HTMLParser
from urllib.parse import urlsplit
from xml.etree.ElementTree import TreeBuilder

from werkzeug.datastructures import MultiDict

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


def _is_sent(field):
    kind = field.get("type")
    return "checked" in field.attrib if kind in ("radio", "checkbox") else kind != "file"


class Refused(AssertionError):
    """The server's message. The page stays as it was, as it does in a browser."""


class QuickThumb:
    """A target is "#" and an id, or the whole text of a button or link. A refused request raises Refused."""

    def __init__(self, client):
        self._client = client
        self.go("/")

    def _open(self, url, **options):
        response = self._client.open(url, follow_redirects=True, **options)
        parser = _Parser()
        parser.feed(response.text)
        root = parser.builder.close()
        if response.status_code != 200:
            raise Refused(_text(root.find(".//*[@id='error']")))
        self.root, self.url = root, response.request.full_path

    def _matches(self, target):
        if target.startswith("#"):
            return self.root.findall(f".//*[@id='{target[1:]}']")
        return [one for one in self.root.iter() if one.tag in ("a", "button") and _text(one) == target]

    def _form_of(self, control):
        return next(form for form in self.root.iter("form") if control in form.iter())

    def _send(self, control, extra):
        form = self._form_of(control)
        inputs = [(one.get("name"), one.get("value", "")) for one in form.iter("input") if _is_sent(one)]
        fields = MultiDict([*inputs, *extra.items()])
        if form.get("method") == "post":
            self._open(form.get("action"), method="POST", data=fields)
        else:
            self._open(urlsplit(form.get("action", self.url)).path, query_string=fields)

    def find(self, target):
        found = self._matches(target)
        assert len(found) == 1, f"{len(found)} of {target} on {self.url}: {self.texts('.//main')}"
        return found[0]

    def go(self, path):
        self._open(path)

    def tap(self, *targets):
        for control in map(self.find, targets):
            if control.tag == "a":
                self._open(control.get("href"))
            elif control.tag == "input":
                self._tick(control)
            else:
                self._send(control, {control.get("name"): control.get("value")} if control.get("name") else {})

    def _tick(self, control):
        form = self._form_of(control)
        if control.get("type") == "radio":
            for other in form.findall(f".//input[@name='{control.get('name')}']"):
                other.attrib.pop("checked", None)
        if control.attrib.pop("checked", None) is None:
            control.set("checked", "")
        if "data-auto" in form.attrib:
            self._send(control, {})

    def fill(self, target, text):
        self.find(target).set("value", text)

    def reload(self):
        self._open(self.url)

    def photograph(self, jpeg, camera="#camera"):
        self._send(self.find(camera), {"file": (io.BytesIO(jpeg), "photo.jpg")})

    def has(self, target):
        return bool(self._matches(target))

    def text(self, target):
        return _text(self.find(target))

    @property
    def title(self):
        return self.texts(".//h1")[0]

    def ids(self, prefix):
        """What follows the prefix, in each id that has it."""
        every = (element.get("id", "") for element in self.root.iter())
        return [one.removeprefix(prefix) for one in every if one.startswith(prefix)]

    def marked(self, look):
        """How many places of the page's boards are outlined in this way."""
        outlined = self.root.findall(".//main//rect[@class='halo']/..")
        return sum(look in place.get("class").split() for place in outlined)

    def texts(self, path):
        """Those of every element at an ElementTree path."""
        return [_text(element) for element in self.root.findall(path)]
