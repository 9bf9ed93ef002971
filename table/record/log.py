"""A game's log in memory: entries that are only ever added, and the game that they amount to."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from scoring.errors import IllegalMove, Phrase
from scoring.fields import Json
from table.names import clean_names
from table.protocol import GamePart, part_for
from table.record.dates import Dates
from table.record.state import Setup, State, is_label
from table.tracker import evidence as stored_evidence
from table.tracker.evidence import Evidence, Picture, Said, without_rereadings

UNDO = "undo"
REDO = "redo"
OLD_SETUP = "format 1"  # in the opening of a migrated game: its set-up as it was, which exports still give
_SENTENCES = {
    "name": Phrase("The names are changed."),
    "saved": Phrase("It is saved in History."),
    "end": Phrase("The game is ended."),
    "total": Phrase("A total is typed in."),
    "owners": Phrase("The names are changed."),
    "scored": Phrase("The game is ended."),
    "checked": Phrase("The score is checked."),
    "settings": Phrase("It is scored by your own copy."),
}


@dataclass(frozen=True)
class Event:
    """A piece of evidence, with its result.

    `body` is the evidence as JSON. `result` has the keys of the stored state that changed, with null for those
    that went. A `joined` event is no step of its own for Undo, but goes with the one before it.
    """

    body: Json
    result: Json
    joined: bool = False
    number: int = 0  # of its entry in the log

    @cached_property
    def evidence(self) -> Evidence | None:
        """None in a game of an earlier release, for the events from before the upgrade."""
        return stored_evidence.restored(self.body)


@dataclass(frozen=True)
class Revision:
    """An entry that undoes or redoes `count` events."""

    type: str
    count: int


Entry = Event | Revision


def as_json(data: Any) -> Any:
    """Data exactly as it will be read back."""
    return json.loads(json.dumps(data))


def changes(before: Json, after: Json) -> dict[str, Any]:
    """An event's `result`, from the stored states on either side of it."""
    return {key: after.get(key) for key in {**before, **after} if before.get(key) != after.get(key)}


@dataclass(frozen=True)
class Game:
    """`opening` is the stored state before any event, and `version` counts every entry of the log.

    `events` are those in force, and `undone` those that Redo would bring back, in order.
    """

    id: int
    part: GamePart
    opening: Json
    dates: Dates = Dates()
    events: tuple[Event, ...] = ()
    undone: tuple[Event, ...] = ()
    version: int = 0

    @cached_property
    def state(self) -> Any:
        """The game's own kind of `State`."""
        return self.state_after(len(self.events))

    @property
    def setup(self) -> Setup:
        return self.state.setup

    def state_after(self, count: int) -> Any:
        """The state after the first `count` events."""
        return self.part.restored(self._stored_after(count))

    def _stored_after(self, count: int) -> dict[str, Any]:
        stored = dict(self.opening)
        stored.pop(OLD_SETUP, None)
        for event in self.events[:count]:
            stored.update(event.result)
        return {key: value for key, value in stored.items() if value is not None}

    @property
    def evidence(self) -> list[Evidence]:
        return [event.evidence for event in self.events if event.evidence]

    @property
    def old_events(self) -> list[Json]:
        """Those that an earlier release stored."""
        return [event.body for event in self.events if not event.evidence]

    @cached_property
    def _base(self) -> State:
        """Where the tracker starts."""
        return self.state_after(len(self.old_events))

    @property
    def exported_events(self) -> list[Json]:
        """What happened at the table. The events of an earlier release stay as they were written."""
        if all(map(is_label, self.evidence)):
            return self.old_events
        known = self.part.events(self._retold([])) if self.part.events(self._base) else []
        return [*self.old_events, *(event for event in self.part.events(self.state) if event not in known)]

    @property
    def last_step(self) -> tuple[Event, ...]:
        """What Undo would take back. What a game began with stays."""
        first = next((n for n in reversed(range(len(self.events))) if not self.events[n].joined), None)
        return () if first is None else self.events[first:]

    @property
    def _next_step(self) -> tuple[Event, ...]:
        count = next((n for n, event in enumerate(self.undone) if n and not event.joined), len(self.undone))
        return self.undone[:count]

    @cached_property
    def undo_text(self) -> Phrase | None:
        """What Undo would take back."""
        if not (step := self.last_step):
            return None
        first = step[0].evidence
        if not isinstance(first, Picture):
            body = step[0].body
            return self.part.told(body, self.state) or _SENTENCES.get(body.get("field", ""), Phrase("The last change."))
        known = self.part.events(self.state_after(len(self.events) - len(step)))
        news = [event for event in self.part.events(self.state) if event not in known]
        told = self.part.told(news[-1], self.state) if first.steady and news else None
        return told or Phrase("A photo is taken.")

    def then(self, *entries: Entry) -> "Game":
        """The game with more entries in its log."""
        events = self.events
        undone = self.undone
        for number, entry in enumerate(entries, start=self.version + 1):
            if isinstance(entry, Event):
                events = (*events, replace(entry, number=number))
                undone = ()
            elif entry.type == REDO:
                events = events + undone[: entry.count]
                undone = undone[entry.count :]
            else:
                events, undone = events[: -entry.count], events[-entry.count :] + undone
        return replace(self, events=events, undone=undone, version=self.version + len(entries))

    def entries_for(self, evidence: Sequence[Evidence], joined: bool = False) -> list[Entry]:
        """What to add to the log for some evidence, as one step for Undo unless it is `joined` to the last.

        Raises BadInput if two seats would have one name.
        """
        if not evidence:
            return []
        bodies = [as_json(one.to_json()) for one in evidence]
        state = self._told([*filter(None, map(stored_evidence.restored, bodies))])
        if any(isinstance(one, Said) and one.field == "name" for one in evidence):
            clean_names(state.setup.names)
        # A camera's picture that shows no move is no step of its own.
        if isinstance(last := evidence[-1], Picture) and last.steady:
            joined |= self.part.events(state) == self.part.events(self.state)
        result = changes(self._stored_after(len(self.events)), as_json(self.part.stored(state)))
        results: list[Json] = [*({} for _ in bodies[1:]), result]
        events: list[Entry] = [Event(body, results[n], joined or n > 0) for n, body in enumerate(bodies)]
        sequel: Said | None = self.part.sequel(state)
        return [*events, *self.then(*events).entries_for([sequel], joined=True)] if sequel else events

    def _told(self, more: Sequence[Evidence]) -> State:
        """The state once there is more evidence."""
        if all(map(is_label, more)):
            return self.state.labelled(more)
        told = self._retold([*self.evidence, *more])
        was = self.state
        # The rules may have changed since a game ended. Its result stands until something is said that bears on it.
        if not was.finished or self._standing(told) == self._standing(was):
            return told
        if self._standing(told) != self._standing(self._retold(self.evidence)):
            return told
        return replace(told, scores=was.scores, leaders=was.leaders, could_change=was.could_change)

    def _standing(self, state: State) -> Any:
        """The positions, and what they come to."""
        result = state.result
        positions = self.part.exported(state)["positions"]
        return as_json([positions, result.totals, result.lacks, result.leaders, state.could_change])

    def _retold(self, evidence: Sequence[Evidence]) -> State:
        """What the tracker makes of the whole game."""
        evidence = without_rereadings(evidence)
        told = self.part.tell(self._base, evidence)
        return replace(told, doubts=(*self._base.doubts, *told.doubts)).labelled(evidence)

    def undoing(self) -> Revision:
        """The entry that takes back the last step. Raises IllegalMove if there is none."""
        if not self.last_step:
            raise IllegalMove("There is nothing to undo or redo.")
        return Revision(UNDO, len(self.last_step))

    def redoing(self) -> Revision:
        """The entry that brings back the step last undone. Raises IllegalMove if there is none."""
        if not self.undone:
            raise IllegalMove("There is nothing to undo or redo.")
        return Revision(REDO, len(self._next_step))


def beginning(setup: Setup) -> Game:
    """A game whose log is empty, and which is not stored yet."""
    part = part_for(setup.game)
    return Game(0, part, as_json(part.stored(part.start(setup))))
