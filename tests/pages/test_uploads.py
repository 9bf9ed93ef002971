"""A photo over Wi-Fi that drops out."""

import re

import pytest
from flask import request
from playwright.sync_api import expect

from tests.examples import CITY
from tests.pages.scripted import ANY_PHOTO, seen

PHOTO = {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": ANY_PHOTO}


@pytest.fixture
def arrived(app, monkeypatch):
    """The key of each form that reached the server with the whole photo in it."""
    keys = []

    def note():
        if request.files and any(file.read() == ANY_PHOTO for file in request.files.values()):
            keys.append(request.form["key"])
        for file in request.files.values():
            file.seek(0)

    monkeypatch.setitem(app.before_request_funcs, None, [*app.before_request_funcs[None], note])
    return keys


def failing(page, *failures):
    """Each of the next posts meets one of the failures. Returns the posts so far, as a list that grows."""
    posts = []

    def route(route):
        if route.request.method != "POST":
            return route.continue_()
        posts.append(route.request)
        return failures[len(posts) - 1](route) if len(posts) <= len(failures) else route.continue_()

    page.route(re.compile(""), route)
    return posts


def test_a_photo_is_sent_again_after_a_drop_a_silence_and_a_busy_server(site, phone, script, arrived):
    thumb = phone(site)
    page = thumb.page
    assert not page.evaluate("isSecureContext")
    page.clock.install()
    script.things = [seen("city", CITY)]
    posts = failing(
        page,
        lambda route: route.abort("internetdisconnected"),
        lambda route: None,
        lambda route: route.fulfill(status=503, headers={"Retry-After": "2"}),
    )
    thumb.find("#score").set_input_files(PHOTO)
    expect(thumb.find("#problem")).to_contain_text("sent again")
    while len(posts) < 2:
        page.wait_for_timeout(50)
    page.clock.fast_forward(30_000)
    expect(thumb.find("#total")).to_be_visible()
    assert len(posts) == 4 and len(arrived) == 1 and not thumb.text("#problem")


def test_a_photo_whose_answer_is_lost_is_read_once_and_the_next_photo_is_no_repeat(site, phone, script, arrived):
    thumb = phone(site)
    script.things = [seen("city", CITY)]
    thumb.page.evaluate("""() => {
      const real = window.fetch;
      window.posts = 0;
      window.fetch = async (url, options) => {
        const isPost = options?.method === "POST", answer = await real(url, options);
        if (isPost && ++posts === 1) throw new TypeError("The network went away");
        return isPost && posts === 2 ? new Response("<p id=error>Refused</p>", { status: 400 }) : answer;
      };
    }""")
    thumb.photograph(ANY_PHOTO, "#score")
    expect(thumb.find("#problem")).to_have_text("Refused")
    assert thumb.page.evaluate("posts") == 2 and len(arrived) == 1
    thumb.photograph(ANY_PHOTO, "#score")
    assert len(set(arrived)) == 2
