"""Hints during a game of Shake That City, and the review after it."""

from dataclasses import replace

from scoring.city import hints as rules_hints
from scoring.city import search
from scoring.city.moves import CityMove, Offer
from scoring.city.search import Outlook
from scoring.hint import Hint
from table.city.state import CityState
from table.city.steps import Kind, Step
from table.review import Review, summed_up


def _outlook(state: CityState, round_number: int, seat: int) -> Outlook:
    return Outlook(round_number, len(state.seats), state.active_in(round_number) == seat, state.bag_in(round_number))


def hints(state: CityState, seat: int) -> list[Hint[CityMove]]:
    """See `GamePart.hints`."""
    if not state.drop or seat not in state.waiting or seat in state.boards_missing:
        return []
    return rules_hints.hints(state.cities[seat], state.offer(seat), _outlook(state, state.round, seat))


def _offer(state: CityState, step: Step) -> Offer:
    """A move is compared with those that use the same powers, so that no power is advised twice."""
    taken = step.taken
    if state.starter is None:  # any colour that only others took may have been the barred one
        others = (state.played(seat, step.round) for seat in state.seats if seat != step.seat)
        taken = next((other.move.type for other in others if other and other.move.type != step.move.type), None)
    return Offer(state.drops[step.round], taken, frozenset(step.move.powers))


def review(state: CityState, seat: int) -> Review | None:
    """See `GamePart.review`. Moves that broke the rules, or whose drop nobody saw, are left out."""
    own = [step for step in state.steps if step.seat == seat and step.kind == Kind.MOVE]
    steps = [step for step in own if not step.fault and step.round in state.drops]
    if not steps:
        return None
    costs = []
    for step in steps:
        rated = search.rate(step.before, _offer(state, step), _outlook(state, step.round, seat), [step.move])
        costs.append((step, rated[0][1] - dict(rated)[step.move]))

    def best(step: Step) -> Hint[CityMove]:
        return rules_hints.hints(step.before, _offer(state, step), _outlook(state, step.round, seat))[0]

    first = steps[0]
    outlook = replace(_outlook(state, first.round - 1, seat), bag=state.bag_in(first.round))
    used = state.powers(seat, first.round) - state.powers(seat)  # a power left unused is not bad luck
    par = search.prospect(first.before, used, outlook)
    return summed_up(par, state.totals[seat], costs, best)
