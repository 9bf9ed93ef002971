"""Works out everything that follows from the record: boards, bars, passes, the round and the scores.

Every action edits the record and then calls `reworked`, so a correction leaves nothing behind that
rested on the mistake.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from scoring.city import moves
from scoring.city.board import UNSEEN, City
from scoring.city.moves import Offer
from scoring.city.pieces import EMPTY, ROUNDS
from scoring.city.score import CityScore, score, winners
from scoring.errors import IllegalMove
from table.city.setup import CitySetup
from table.city.state import CityState
from table.city.steps import Fault, Kind, Step
from table.city.unseen_drop import drop_behind
from table.model import Score

AFTER_THE_END = ROUNDS + 1  # the round of whatever happens to a board once the last is over


@lru_cache(maxsize=256)
def score_of(city: City) -> CityScore:
    """`score`, remembered, as an action leaves most boards as they were."""
    return score(city)


def start(setup: CitySetup) -> CityState:
    """The state before anything is recorded."""
    return reworked(CityState(setup=setup, faces=(UNSEEN,) * len(setup.names), round=setup.first), setup.first)


def possible_starters(steps: Sequence[Step], seats: range) -> list[int]:
    """The seats that may have been active in round 1: with them, nobody took an active player's colour."""
    colours = {(step.round, step.seat): step.move.type for step in steps if step.move.type}
    shared = {
        (number, seat)
        for (number, seat), colour in colours.items()
        if moves.bars_a_colour(number)
        and any(other != seat and colours.get((number, other)) == colour for other in seats)
    }
    return [first for first in seats if all((first + number - 1) % len(seats) != seat for number, seat in shared)]


def reworked(state: CityState, since: int, **record: Any) -> CityState:
    """The state with some fields of its record replaced, and all results from round `since` worked out afresh."""
    edited = replace(state, **record)
    starter = edited.setup.starter
    if starter is None and len(possible := possible_starters(edited.steps, edited.seats)) == 1:
        starter = possible[0]
    since = min(since, state.round) if starter == state.starter else edited.setup.first
    seen = [step for step in edited.steps if step.round >= since and step.kind != Kind.FORCED_PASS]
    game = replace(edited, starter=starter, steps=tuple(step for step in edited.steps if step.round < since))
    open_round = None
    for number in range(since, AFTER_THE_END + 1):
        if edited.setup.deals and not open_round and number <= ROUNDS:
            game = replace(game, drops={number: tuple(edited.setup.deals[number - 1].split()), **game.drops})
        for seat in game.order(number):
            for step in (step for step in seen if (step.round, step.seat) == (number, seat)):
                game = _with_step(game, step)
            is_due = not open_round and number <= ROUNDS and not game.played(seat, number)
            if is_due and _must_pass(edited, game, number, seat):
                game = _with_step(game, Step(number, seat, Kind.FORCED_PASS))
        if not open_round and not all(game.played(seat, number) for seat in game.seats):
            open_round = number
    assert open_round  # nobody plays after the end
    if edited.setup.deals:  # a later drop stays secret again
        game = replace(game, drops={number: drop for number, drop in game.drops.items() if number <= open_round})
    return scored(replace(game, round=open_round))


def board(state: CityState, seat: int) -> City:
    """A seat's board after its latest step."""
    return next((step.after for step in reversed(state.steps) if step.seat == seat), state.setup.empty_city)


def scored(state: CityState) -> CityState:
    """With the boards, scores and winners that its steps lead to."""
    cities = tuple(replace(board(state, seat), bonus_flipped=state.faces[seat]) for seat in state.seats)
    results = [score_of(city) for city in cities]
    scores = tuple(Score(result.total, result.parts, tuple(result.incomplete)) for result in results)
    seats, reason = winners(results)
    return replace(state, cities=cities, scores=scores, winners=tuple(seats), decided_by=reason)


def may_pass(game: CityState, city: City, round_number: int, seat: int) -> bool:
    """Whether no colour open to a seat fits. While nobody knows who is active, any one may be the barred one."""
    offer = game.offer(seat, round_number)
    unknown = game.starter is None and moves.bars_a_colour(round_number)
    barred = [*offer.colours, None] if unknown else [offer.taken]
    return any(moves.may_pass(city, replace(offer, taken=colour)) for colour in barred)


def _must_pass(record: CityState, game: CityState, number: int, seat: int) -> bool:
    """Whether the app passes for a seat. `game` has the steps of the `record` up to the seat's part in the round."""
    if any(step.kind == Kind.MOVE and step.round > number for step in record.steps):
        return True  # play has gone on without the seat
    if number not in game.drops or seat in record.boards_missing:
        return False
    city, offer = board(game, seat), game.offer(seat, number)
    if number + 1 in game.drops and not game.setup.deals:
        return may_pass(game, city, number, seat)
    could_make_room = "relocate" in offer.powers and city.cells_of(EMPTY)
    return not could_make_room and not moves.legal_moves(city, offer)


def _with_step(game: CityState, step: Step) -> CityState:
    """`game` has the steps before this one."""
    before = city = board(game, step.seat)
    if step.move.relocate:
        source, target = step.move.relocate
        if city[source] != EMPTY and city[target] == EMPTY:
            city = moves.relocated(city, source, target)
        elif step.kind == Kind.RELOCATE:  # its tile was taken back, or never there
            return game
        else:
            step = replace(step, move=replace(step.move, relocate=None))
    after, offer = city.changed(step.changes), game.offer(step.seat, step.round)
    step = replace(step, before=before, after=after, taken=offer.taken, total=score_of(after).total)
    fault = _fault(game, step, offer) if step.is_turn else None
    return replace(game, steps=(*game.steps, replace(step, fault=fault, accepted=step.accepted and bool(fault))))


def _fault(game: CityState, step: Step, offer: Offer) -> Fault | None:
    if step.move.type and step.move.type == offer.taken:
        return Fault.BARRED
    if set(step.changes) != set(step.move.cells):
        return Fault.PATTERN
    if not offer.drop:
        laid = [other.move for other in game.steps if other.round == step.round and not other.fault]
        on_empty_cells = step.move.relocate or all(step.before[cell] == EMPTY for cell in step.changes)
        return None if on_empty_cells and drop_behind([*laid, step.move]) else Fault.PATTERN
    if not step.move.type:
        excused = step.seat in game.boards_missing or may_pass(game, step.after, step.round, step.seat)
        return None if excused else Fault.PASS
    try:
        moves.play(step.before, offer, step.move)
    except IllegalMove:
        return Fault.PATTERN
    return None
