"""Tells a history of a pier as the actions that record it."""

from contextlib import suppress

from scoring.errors import IllegalMove
from scoring.fields import Place
from scoring.pier import cards, notation
from scoring.pier.cards import Card
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier, north_west, step, trimmed
from table.errors import Stale
from table.model import Action, End
from table.pier import past
from table.pier.actions import Draw, PlayCard, SetCounters, SetPier, TakeBack
from table.pier.histories import History, Played
from table.pier.state import PierState, Step
from table.tracking import Act

_Told = list[tuple[Act, PierState]]  # each act, and the state after it


def _set_pier(pier: Pier) -> SetPier:
    return SetPier(tuple(notation.rows_json(pier.placed)), force=True)


def _counted_from(corner: Place, move: PierMove) -> PierMove:
    remove, inspect = (step(place, corner, -1) if place else None for place in (move.remove, move.inspect))
    return PierMove(step(move.place, corner, -1), move.push, remove, inspect)


class Script:
    """Acts that follow the state `base`. Its last turn, the `open_turn`, may be taken back and told otherwise.

    It is `guessed` if it has counters or an end that nobody saw.
    """

    def __init__(self, base: PierState) -> None:
        last = base.steps[-1] if base.steps else None
        self.open_turn: Step | None = last if last and last.move and not last.fault else None
        self.guessed = False
        self._base, self._settled = base, list[Act]()
        self._told: _Told = []
        self._told_before: _Told = []

    def continued(self) -> "Script":
        """A script that keeps all that this one last told, and goes on from there."""
        sequel = Script(self._state)
        sequel.open_turn, sequel._settled = None, self._acts
        return sequel

    @property
    def _state(self) -> PierState:
        return self._told[-1][1] if self._told else self._base

    @property
    def _acts(self) -> list[Act]:
        return self._settled + [act for act, _ in self._told]

    def _do(self, *act: Action) -> None:
        """Adds an act. Its state is worked out only if the last telling went otherwise. Raises as `State.apply`."""
        if self._told_before and self._told_before[0][0] == act:
            self._told.append(self._told_before.pop(0))
            return
        state = self._state
        for action in act:
            state = state.apply(action)
        self._told.append((act, state))
        self._told_before = []

    def telling(self, history: History, drawn: Card | None, closed: bool) -> list[Act]:
        """The whole script. `closed` says that the game has left the table."""
        self._told_before, self._told, self.guessed = self._told, [], False
        if self._base.stopped:
            return []
        turns = list(zip(history.piers, history.turns, strict=False))
        recorded = self.open_turn.before if self.open_turn else self._base.pier
        same_start = recorded is not None and trimmed(history.start.placed) == recorded.placed
        if self.open_turn:
            if same_start and turns and trimmed(history.turns[0].after.placed) == self.open_turn.after.placed:
                del turns[0]
            else:
                self._do(TakeBack(self.open_turn.turn))
        if not same_start:
            self._do(_set_pier(history.start))
        if not self._base.pier:
            self._guess_the_past(history, closed)
        for before, turn in turns:
            self._play(before, turn)
        state = self._state
        if closed and not state.over and self._only_momo_is_missing(state):
            self._do(End(complete=True))
            self.guessed = True
        elif drawn and not state.over and not state.card:
            self._do(Draw(state.turn, drawn))
        self.guessed |= bool(self._state.scores[0].incomplete)
        return self._acts

    def _play(self, before: Pier, turn: Played) -> None:
        """The turn itself, or if the rules will not have it, the pier that it left."""
        if turn.move:
            with suppress(IllegalMove, Stale):
                return self._do(
                    PlayCard(self._state.turn, turn.card, _counted_from(north_west(before.cards), turn.move))
                )
        self._do(_set_pier(turn.after))

    def _guess_the_past(self, history: History, closed: bool) -> None:
        """In a game joined late, sets the counters to what the turns before most probably earned."""
        state = self._state
        if not state.pier or len(state.pier.cards) <= cards.RING:
            return
        momo = state.pier.momo_removed
        if closed and state.setup.level is not None:  # turns that the game falls short by were MOMO found
            seen = sum(map(cards.is_momo, history.names))
            short = state.last - (state.turn - 1) - len(history.turns)
            in_deck = cards.level_cards(state.level, state.setup.settings.deck).count("M")
            momo += short if 0 < short <= in_deck - seen - momo else 0
        if state.pier.inspectors or momo != state.pier.momo_removed:
            markers, points = past.likeliest_counters(state.pier)
            self._do(SetCounters(markers, points, momo))
            self.guessed = True

    @staticmethod
    def _only_momo_is_missing(state: PierState) -> bool:
        """Whether the cards still due may all be MOMO that came and went unseen."""
        return any(not each.move for each in state.steps[1:]) and state.last - state.turn < state.unseen().count("M")
