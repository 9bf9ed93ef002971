"""A pytest plugin that keeps the tests whose result can depend on a library's version, for Debian's libraries.

The rules, the trackers and the pages' scripts are our own code, and run once, on the newest libraries.
"""

import pytest

_USING_LIBRARIES = (
    "box/*",  # the web servers, certificates and SQLite
    "commands/test_routes*",  # Flask
    "commands/test_stored*",  # SQLite
    "games/test_storage*",  # SQLite
    "games/test_upgrading*",  # SQLite
    "hardware/test_calibration*",  # OpenCV's markers
    "hardware/test_cameras*",  # OpenCV's capture
    "hardware/test_panel*",  # gpiozero
    "hardware/test_recordings*",  # OpenCV's decoder
    "hardware/test_stillness*",  # OpenCV
    "pages/*",  # Flask and Jinja
    "reading/*",  # OpenCV, Pillow and numpy
)


def _is_wanted(test: pytest.Function) -> bool:
    needs_what_a_pi_lacks = "launch" in test.fixturenames or test.get_closest_marker("heic")  # a browser, or HEIC
    return not needs_what_a_pi_lacks and any(map(test.path.match, _USING_LIBRARIES))


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Function]) -> None:
    config.hook.pytest_deselected(items=[test for test in items if not _is_wanted(test)])
    items[:] = filter(_is_wanted, items)
