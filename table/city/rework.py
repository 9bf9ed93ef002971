"""Works out what the rules make of a record: the boards, bars, passes, the round and the scores."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from scoring.city import moves
from scoring.city.board import City
from scoring.city.moves import Offer
from scoring.city.pieces import EMPTY
from scoring.city.score import CityScore, score, winners
from scoring.city.winners import deciding_tiles
from scoring.fields import Place
from table.city.setup import CitySetup
from table.city.state import CityState
from table.city.steps import Fault, Kind, Step
from table.record.state import Score


@lru_cache(maxsize=512)
def score_of(city: City) -> CityScore:
    """`score`, remembered, as more evidence leaves most boards as they were."""
    return score(city)


def start(setup: CitySetup) -> CityState:
    """The state before there is any evidence."""
    ids = tuple(range(len(setup.names)))
    state = CityState(setup=setup, ids=ids, next_id=len(ids), starter=setup.starter, guesses=(0,) * len(ids))
    return scored(replace(state, cities=(setup.empty_city,) * len(ids), missing=ids if setup.has_open_seats else ()))


def board(state: CityState, seat: int) -> City:
    """A seat's board after its latest step."""
    return next((step.after for step in reversed(state.steps) if step.seat == seat), state.setup.empty_city)


def worked_out(state: CityState) -> CityState:
    """With the results of its steps. Its `round` is the last that has begun, and moves on if all have played it."""
    cities = [state.setup.empty_city] * len(state.seats)
    done = list[Step]()
    for step in state.steps:
        done.append(_with_results(replace(state, steps=(*done, *state.steps[len(done) :])), step, cities[step.seat]))
        cities[step.seat] = done[-1].after
    state = replace(state, steps=tuple(done))
    for seat in state.waiting if state.drop else ():
        city = cities[seat]
        offer = state.offer(seat)
        if not moves.bars_a_colour(state.round + state.unsure_rounds):  # the bar may have been lifted
            offer = replace(offer, taken=None)
        could_make_room = "relocate" in offer.powers and city.cells_of(EMPTY)
        if seat not in state.missing and not could_make_room and not moves.legal_moves(city, offer):
            done.append(_with_results(state, Step(state.round, seat, Kind.FORCED_PASS, after=city), city))
    state = replace(state, steps=tuple(done))
    return replace(state, round=state.round + all(state.played(seat) for seat in state.seats))


def _with_results(state: CityState, step: Step, before: City) -> Step:
    """`step.after` has only the faces of the bonus tiles."""
    city = before
    offer = state.offer(step.seat, step.round)
    if step.move.relocate and city[step.move.relocate[0]] != EMPTY and city[step.move.relocate[1]] == EMPTY:
        city = moves.relocated(city, *step.move.relocate)
    after = replace(city.changed(step.changes), bonus_flipped=step.after.bonus_flipped)
    result = score_of(after)
    total = None if result.needs(state.setup.practice) else result.total
    step = replace(step, before=before, after=after, taken=offer.taken, total=total)
    if not offer.drop or step.kind not in (Kind.MOVE, Kind.FORCED_PASS):
        return step
    if not step.move.type:
        return step if _may_pass(state, city, offer, step.round) else replace(step, fault=Fault.PASS)
    legal = moves.legal_moves(city, replace(offer, taken=None))
    move = next((move for move in legal if replace(move, turn=0) == step.move), None)
    fault = Fault.BARRED if step.move.type == offer.taken else None if move else Fault.PATTERN
    return replace(step, move=move or step.move, fault=fault)


def _may_pass(state: CityState, city: City, offer: Offer, number: int) -> bool:
    """Whether no colour open to a seat fits. While nobody knows which is barred, any one may be."""
    unknown = state.starter is None and not offer.taken and moves.bars_a_colour(number - state.unsure_rounds)
    barred = [*offer.colours, None] if unknown else [offer.taken]
    return any(moves.may_pass(city, replace(offer, taken=colour)) for colour in barred)


def swing(city: City, rivals: Mapping[Place, str]) -> int:
    """By how many points a total may be off, if these cells hold those other things."""
    total = score_of(city).total
    return sum(abs(score_of(city.changed({cell: letter})).total - total) for cell, letter in rivals.items())


def _score(state: CityState, seat: int, typed: int | None) -> Score:
    if typed is not None:
        return Score(typed, {}, typed=True)
    result = score_of(state.cities[seat])
    needs = result.needs(state.setup.practice)
    if seat in state.missing:
        return Score(None, {}, (*needs, "board"))
    if needs:
        return Score(None, result.certain_parts, (*needs, *result.incomplete))
    return Score(result.total, result.parts, tuple(result.incomplete))


def scored(state: CityState, typed: Sequence[int | None] = (), rivals: Sequence[Mapping[Place, str]] = ()) -> CityState:
    """With the scores and leaders of its `cities`. Each seat may have a `typed` total, and doubtful cells."""
    typed = typed or [None] * len(state.seats)
    scores = tuple(_score(state, seat, typed[seat]) for seat in state.seats)
    state = replace(state, scores=scores, missing=tuple(seat for seat in state.missing if typed[seat] is None))
    totals = [score.total for score in scores if score.total is not None]
    if len(totals) < len(scores):
        return state
    results = [score_of(city) for city in state.cities]
    swings = [0 if scores[s].typed or not rivals else swing(state.cities[s], rivals[s]) for s in state.seats]
    any_typed = any(score.typed for score in scores)
    leaders, reason = winners(results)
    if any_typed:
        leaders = [seat for seat in state.seats if totals[seat] == max(totals)]
    if any_typed or any(swings):
        most = [totals[s] + swings[s] + (0 if scores[s].typed else results[s].in_doubt) for s in state.seats]
        least = [totals[seat] - swings[seat] for seat in state.seats]
        pairs = [(first, seat) for first in leaders for seat in state.seats if seat != first]
        could_change = any(most[b] >= least[a] and most[b] - least[a] != totals[b] - totals[a] for a, b in pairs)
    else:
        could_change = len(scores) > 1 and state.over and bool(deciding_tiles(state.cities))
    return replace(state, leaders=tuple(leaders), decided_by=None if any_typed else reason, could_change=could_change)
