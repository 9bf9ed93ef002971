"""A game's log in memory: entries that are only ever added, and the game that they amount to."""

import itertools
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

from scoring.errors import IllegalMove, Phrase
from scoring.fields import Json
from table.errors import Stale
from table.model import Action, End, Notice, Rename, Setup, State, parse_action
from table.protocol import GamePart, part_for

UNDO, REDO, WITHDRAW, DOUBT, SETTLE = "undo", "redo", "withdraw", "doubt", "settle"
OLD_SETUP = "format 1"  # in the opening of a migrated game: its set-up as it was, which exports still give


@dataclass(frozen=True)
class Event:
    """Something that changed the game, with its result.

    `body` is the event as exports list it. `result` has the keys of the stored state that changed, with
    null for those that went. A `joined` event was recorded with the one before it, and is undone with it.
    """

    body: Json
    result: Json
    joined: bool = False
    camera: bool = False
    doubtful: bool = False

    @property
    def seat(self) -> int | None:
        return self.body.get("seat")


Events = tuple[Event, ...]


@dataclass(frozen=True)
class Revision:
    """An entry that acts on the latest `count` events.

    WITHDRAW is an undo that cannot be redone. DOUBT marks them as doubtful, and SETTLE clears the mark.
    """

    type: str
    count: int

    def revised(self, events: Events, undone: Events) -> tuple[Events, Events]:
        """A game's `events` and `undone` after this entry."""
        if self.type == REDO:
            return events + undone[: self.count], undone[self.count :]
        earlier, latest = events[: len(events) - self.count], events[len(events) - self.count :]
        if self.type in (DOUBT, SETTLE):
            return (*earlier, *(replace(event, doubtful=self.type == DOUBT) for event in latest)), undone
        return earlier, latest + undone if self.type == UNDO else ()


Entry = Event | Revision


def as_stored(part: GamePart, state: State) -> dict[str, Any]:
    """A state exactly as it will be read back."""
    return json.loads(json.dumps(part.stored(state)))


def changes(before: Json, after: Json) -> dict[str, Any]:
    """An event's `result`, from the stored states on either side of it."""
    return {key: after.get(key) for key in {**before, **after} if before.get(key) != after.get(key)}


def _last_act(events: Sequence[Event]) -> int:
    """How many events at the end were recorded together."""
    return next((count for count, event in enumerate(reversed(events), start=1) if not event.joined), 0)


@dataclass(frozen=True)
class Game:
    """`opening` is the stored state before any event. `events` are those in force, and `undone` those that
    redo would bring back, in order. `version` counts every entry of the log.
    """

    id: int
    part: GamePart
    opening: Json
    started: str = ""
    ended: str | None = None
    events: Events = ()
    undone: Events = ()
    version: int = 0

    @cached_property
    def state(self) -> Any:
        """The game's own kind of `State`."""
        return self.state_before(0)

    @property
    def setup(self) -> Setup:
        return self.state.setup

    def state_before(self, count: int) -> Any:
        """The state before the latest `count` events."""
        return self.part.restored(self._stored_before(count))

    def _stored_before(self, count: int) -> dict[str, Any]:
        stored = dict(self.opening)
        stored.pop(OLD_SETUP, None)
        for event in self.events[: len(self.events) - count]:
            stored.update(event.result)
        return {key: value for key, value in stored.items() if value is not None}

    @property
    def doubtful(self) -> bool:
        """Whether the record rests on a guess of the camera's."""
        return any(event.doubtful for event in self.events)

    @property
    def camera_events(self) -> int:
        """How many events at the end the camera may replace: back to the last move or correction of a player's."""
        own = (event.camera or self._is_timeless(event) for event in reversed(self.events))
        return sum(1 for _ in itertools.takewhile(bool, own))

    def action(self, event: Event) -> Action:
        """The action that gave an event. Raises BadInput for one that was migrated from format 1."""
        return parse_action(event.body, self.part.actions)

    def _is_timeless(self, event: Event) -> bool:
        return any(action.TIMELESS and event.body["type"] == action.TYPE for action in self.part.actions)

    @property
    def notices(self) -> list[Notice]:
        """What the latest act led the app to work out afresh."""
        if self.undone or not self.events:
            return []
        return self.state.changes_since(self.state_before(_last_act(self.events)))

    @property
    def undo_text(self) -> Phrase | None:
        """What undo would take back, and whose it is."""
        count = _last_act(self.events)
        return self.told(self.events[-count:], self.state_before(count)) if count else None

    @property
    def redo_text(self) -> Phrase | None:
        """What redo would bring back."""
        return self.told(self.undone[: self._next_act()], self.state) if self.undone else None

    def _next_act(self) -> int:
        return next((n for n, event in enumerate(self.undone) if n and not event.joined), len(self.undone))

    def told(self, events: Sequence[Event], before: State) -> Phrase:
        """Some events that were recorded together, in words. `before` is the state before the first."""
        shared = {Rename.TYPE: Phrase("The names are changed."), End.TYPE: Phrase("The game is ended early.")}
        before = replace(before, setup=replace(before.setup, names=self.setup.names))
        main = [event for event in events if not self._is_timeless(event)] or events  # not what was noted in passing
        sentences = [shared.get(event.body["type"]) or self.part.told(event.body, before) for event in main]
        return reduce(lambda first, second: Phrase("{first} {second}", first=first, second=second), sentences)

    def then(self, *entries: Entry) -> "Game":
        """The game with more entries in its log."""
        events, undone = self.events, self.undone
        for entry in entries:
            events, undone = ((*events, entry), ()) if isinstance(entry, Event) else entry.revised(events, undone)
        return replace(self, events=events, undone=undone, version=self.version + len(entries))

    def entries_for(
        self, actions: Sequence[Action], camera: bool = False, doubtful: bool = False, replacing: int = 0
    ) -> list[Entry]:
        """What to add to the log for some actions. One that changes nothing adds nothing. Raises as `State.apply`.

        What players said among the events being replaced, such as their names, is said again after the actions.
        """
        if replacing > self.camera_events:
            raise Stale()
        kept = len(self.events) - replacing
        said_again = [(self.action(event), False) for event in self.events[kept:] if not event.camera]
        events: list[Entry] = []
        state, stored = self.state_before(replacing), self._stored_before(replacing)
        for action, by_camera in [*((action, camera) for action in actions), *said_again]:
            state = state.apply(action)
            before, stored = stored, as_stored(self.part, state)
            if result := changes(before, stored):
                body = json.loads(json.dumps(action.event(state)))
                # What the camera notices in passing is no step of its own for undo.
                joined = bool(events) or (by_camera and action.TIMELESS and kept > 0)
                events.append(Event(body, result, joined, by_camera, doubtful and by_camera))
        return [Revision(WITHDRAW, replacing), *events] if replacing else events

    def undoing(self) -> Revision:
        """The entry that takes back the latest act. Raises IllegalMove if there is none."""
        if not self.events:
            raise IllegalMove("There is nothing to undo or redo.")
        return Revision(UNDO, _last_act(self.events))

    def redoing(self) -> Revision:
        """The entry that brings back the act last undone. Raises IllegalMove if there is none."""
        if not self.undone:
            raise IllegalMove("There is nothing to undo or redo.")
        return Revision(REDO, self._next_act())


def beginning(game_id: int, state: State) -> Game:
    """A game whose log is empty."""
    part = part_for(state.setup.game)
    return Game(game_id, part, as_stored(part, state))
