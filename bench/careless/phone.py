"""A phone with no browser, and the server that it talks to. It follows the pages' own links and forms."""

import io
from collections.abc import Callable
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from xml.etree.ElementTree import Element, TreeBuilder

from flask import Flask

from web.services import Services

_VOID = {"input", "img", "meta", "link", "br"}


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.builder = TreeBuilder()

    def handle_starttag(self, tag: str, attributes: list[tuple[str, str | None]]) -> None:
        self.builder.start(tag, {name: value or "" for name, value in attributes})
        if tag in _VOID:
            self.builder.end(tag)

    def handle_endtag(self, tag: str) -> None:
        self.builder.end(tag)

    def handle_data(self, data: str) -> None:
        self.builder.data(data)


class Site:
    """`prepare` is given the services after each start."""

    def __init__(self, app: Flask, home: Path, prepare: Callable[[Services], None] = lambda _: None) -> None:
        self.app = app
        self._home = home
        self._prepare = prepare
        self.restart()

    def restart(self) -> None:
        """Forgets all that is not on the disk."""
        self.services = Services.at(self._home)
        self._prepare(self.services)
        self.app.extensions = {"tablescore": self.services}


class Phone:
    """A target is an element's id. After a refusal, the page stays as it was, as it does with the script."""

    def __init__(self, server: Site) -> None:
        self.client = server.app.test_client()
        self.refusals: list[str] = []
        self.taps = 0
        self._earlier: list[tuple[Element, str]] = []
        self.root = Element("html")
        self.url = "/"
        self.go("/")

    def _open(self, url: str, **options: Any) -> bool:
        response = self.client.open(url, follow_redirects=True, **options)
        parser = _Parser()
        parser.feed(response.text)
        root = parser.builder.close()
        if response.status_code >= 500:
            raise RuntimeError(f"{url} failed with status {response.status_code}")
        if response.status_code != 200:
            self.refusals += ["".join(error.itertext()) for error in root.findall(".//*[@id='error']")]
            return False
        self._earlier.append((self.root, self.url))
        self.root = root
        self.url = response.request.full_path
        return True

    def go(self, url: str) -> bool:
        return self._open(url)

    def back(self, pages: int = 1) -> None:
        """To an earlier page as it was then, with its old forms."""
        self.root, self.url = self._earlier[-min(pages, len(self._earlier) - 1)]

    def find(self, target: str) -> Element | None:
        return self.root.find(f".//*[@id='{target}']")

    def has(self, target: str) -> bool:
        return self.find(target) is not None

    def ids(self, prefix: str) -> list[str]:
        """Of the links and buttons whose ids begin so."""
        controls = (one for one in self.root.iter() if one.tag in ("a", "button") and "disabled" not in one.attrib)
        return [name for one in controls if (name := one.get("id", "")).startswith(prefix)]

    def actions(self, look: str = "") -> str:
        """The addresses of the page's forms that have this in their class."""
        return " ".join(form.get("action", "") for form in self.root.iter("form") if look in form.get("class", ""))

    def text(self, target: str) -> str:
        element = self.find(target)
        return "" if element is None else " ".join(" ".join(element.itertext()).split())

    def _form_of(self, control: Element) -> Element:
        return next(form for form in self.root.iter("form") if control in form.iter())

    def fields(self, target: str) -> dict[str, list[Any]]:
        """What the form of a button would send."""
        control = self.find(target)
        fields = dict[str, list[Any]]()
        assert control is not None, f"no {target} on {self.url}"
        for one in self._form_of(control).iter("input"):
            if one.get("type") not in ("radio", "checkbox", "file") or "checked" in one.attrib:
                fields.setdefault(one.get("name", ""), []).append(one.get("value", ""))
        return fields

    def tap(self, target: str, **typed: Any) -> bool:
        """`typed` has values for the form's fields. Returns whether it was not refused."""
        control = self.find(target)
        assert control is not None, f"no {target} on {self.url}"
        self.taps += 1
        if control.tag == "a":
            return self._open(control.attrib["href"])
        form = self._form_of(control)
        fields = self.fields(target) | typed
        if control.tag == "button" and control.get("name"):
            fields[control.attrib["name"]] = [control.get("value")]
        if form.get("method") == "post":
            return self._open(form.attrib["action"], method="POST", data=fields)
        return self._open(urlsplit(form.get("action") or self.url).path, query_string=fields)

    def photograph(self, camera: str, jpeg: bytes) -> bool:
        self.taps -= 1
        return self.tap(camera, file=(io.BytesIO(jpeg), "photo.jpg"))

    @property
    def game_id(self) -> int | None:
        """Of the game whose page this is."""
        _, first, *rest = urlsplit(self.url).path.split("/")
        return int(rest[0]) if first == "games" else None
