"""Replays a game of Pier 1 as the release that wrote format 1 did.

That format left out the stand-in fish tracks and deck, so its values for them are fixed here.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scoring import fields
from scoring.fields import Json
from scoring.pier import cards, notation
from scoring.pier.position import Pier, trimmed
from scoring.pier.score import score
from scoring.pier.settings import PierSettings
from table.errors import NotFormat1
from table.pier import rework
from table.pier.setup import PierSetup
from table.pier.state import COUNTERS, PierState, Step

_STAND_INS = {
    "fish": [
        ["6", "12", "18", "24"],
        ["4", "8", "8 up", "12", "16", "16 up"],
        ["3", "6", "6 up", "9", "12", "12 up", "15"],
        ["+1", "+1", "up", "+1", "+1", "up", "loop"],
    ],
    "deck": "R1 R1 R2 R3 R3 R4 R5 R5 R6 R7 R7 R8 B1 B2 B3 B4 B5 B6 B7 B8",
}
_LATEST_START = 99
_STAND_IN_NAMES = {"fish": "fish_tracks", "deck": "deck"}


def _setup(data: Json) -> PierSetup:
    given = fields.mapping(data.get("settings"), "settings")
    left_out = {key: value for key, value in _STAND_INS.items() if given.get(key) is None}
    settings = PierSettings.parse({**given, **left_out, "stand_ins": [_STAND_IN_NAMES[key] for key in left_out]})
    names = tuple(map(str, fields.listed(data.get("names"), "names", 1, 1)))
    setup = PierSetup.parse({**data, "names": [""], "practice": True}, settings)
    first = fields.whole(fields.optional(data, "first", 1), "first", 1, _LATEST_START)
    deals = tuple(notation.parse_cards(data.get("deals"), "deals"))
    return replace(setup, names=names, first=first, deals=deals, saved=True)


def _pier(position: object, settings: PierSettings) -> Pier:
    """Not `notation.parse_pier`, which may refuse what the players once accepted."""
    data = fields.mapping(position, "position")
    markers = zip(fields.listed(data.get("markers"), "markers", 4, 4), settings.tracks.spaces, strict=True)
    counts: Json = {name: fields.whole(data.get(name), name, 0, notation.MOST_POINTS) for name in COUNTERS[1:]}
    pier = Pier({}, tracks=settings.tracks, rules=settings.rules, **counts)
    pier = replace(pier, markers=tuple(fields.whole(marker, "markers", 0, len(track)) for marker, track in markers))
    return pier.with_cards(trimmed(notation.parse_rows(data.get("rows"))))


def _with_step(state: PierState, event: Json) -> PierState:
    after = _pier(event.get("position"), state.setup.settings)
    is_turn = event["type"] == "move"
    if is_turn and not state.pier:
        raise NotFormat1()
    if event.get("move"):
        step = Step(notation.parse_card(event.get("card")), notation.parse_move(event["move"]))
    else:
        step = Step(placed=after.placed, counters={name: getattr(after, name) for name in COUNTERS})
    next_turn = state.turn + 1 if is_turn else state.turn
    step = replace(step, turn=state.turn, next_turn=next_turn, before=state.pier, after=after, total=score(after).total)
    return replace(state, steps=(*state.steps, step), drawn=None if is_turn else state.drawn)


def _after(state: PierState, event: Json) -> PierState:
    kind = fields.choice(event.get("type"), "type", ("fix", "draw", "move", "take_back", "end"))
    if kind == "draw":
        return replace(state, drawn=notation.parse_card(event.get("card")))
    if kind == "end":
        return replace(state, stopped=True, cut_short=True)
    if kind != "take_back":
        return _with_step(state, event)
    if not state.turns:
        raise NotFormat1()
    steps = state.steps[: state.steps.index(state.turns[-1])]
    return replace(state, steps=steps, drawn=None, stopped=False, cut_short=False)


def states(setup: Json, events: Sequence[Json], first: int) -> Iterator[PierState]:
    """See `GamePart.format_1_states`."""
    start = rework.start(_setup(setup))
    if 0 < len(start.setup.deals) <= cards.RING:
        raise NotFormat1()
    replay = itertools.accumulate(events, lambda state, event: rework.scored(_after(state, event)), initial=start)
    return itertools.islice(replay, first, None)
