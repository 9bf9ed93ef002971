"""Tracked games for the page tests to open, and a camera whose findings a test dictates."""

from random import Random
from types import SimpleNamespace

from calibration import changes
from device.watcher import Status
from scoring.city import bonus
from scoring.pier.notation import tracks_json
from scoring.pier.settings import PierSettings
from tests.examples import picture
from tests.games.playing import city_setup, pier_setup, random_city_game, random_pier_game
from tests.pages.quick_thumb import QuickThumb


def open_game(phone, site, game_id, seat=None, **options):
    """A phone at a game's page, which has said whose it is if a `seat` is given."""
    thumb = phone(f"{site}/games/{game_id}", **options)
    if seat is not None:
        thumb.tap("#more", "#whose", f"#seat-{seat}")
    thumb.counted()
    return thumb


def open_quickly(app, game_id, seat=None):
    """The same, with no browser."""
    thumb = QuickThumb(app.test_client())
    thumb.go(f"/games/{game_id}")
    if seat is not None:
        thumb.tap("#more", "#whose", f"#seat-{seat}")
    return thumb


def state(services, game_id=1):
    return services.games.get(game_id).state


def own_the_tracks(services):
    """The owner's tracks turn out to be the practice set's, so that the examples keep their points."""
    changes.make(services.profile, {"settings.fish": tracks_json(PierSettings().tracks)})


def finished_city(services, names=("Ann", "Bo"), seed=0):
    setup = city_setup(names, bonus=bonus.deal(Random(seed)))
    return services.games.create(setup, *random_city_game(Random(seed), setup))


def finished_pier(services, level=0, seed=0):
    setup = pier_setup(level)
    return services.games.create(setup, *random_pier_game(Random(seed), setup))


def marked(thumb, look):
    """How many places of the page's boards are outlined in this way."""
    return thumb.page.locator(f"main .{look} > .halo").count()


def attach_camera(services):
    """Returns the station. Set `station.watcher.status` to say what the camera is following."""
    watcher = SimpleNamespace(status=Status(), read_again=lambda: None, report=lambda: b"the last minutes")
    refocused = []
    services.station = SimpleNamespace(
        has_camera=True,
        alive=True,
        problem=None,
        frame=picture("city"),
        watcher=watcher,
        refocused=refocused,
        refocus=lambda wait: refocused.append(wait),
    )
    return services.station
