"""What a hint in a game of Shake That City may use, and the review after the game."""

from dataclasses import replace

from scoring.city import bonus, hints, search
from scoring.city.board import LINE_TILES
from scoring.city.moves import CityMove, Offer
from scoring.city.pieces import ROUNDS
from scoring.city.search import Outlook
from scoring.hint import Hint
from table.city.state import CityState
from table.city.steps import Kind, Step
from table.review import Review, summed_up
from table.tracker.doubts import About


def outlook(state: CityState, seat: int, number: int) -> Outlook:
    """What a seat knows of the game in a round, beside its board and the drop."""
    taken = state.offer(seat, number).taken
    # One who is barred a colour has company, even if no other board has been seen.
    players = max(len(state.seats), 1 + any(state.barred.values()))
    active = not taken if state.starter is None else state.active_in(number) == seat
    seen = {step.after for step in state.steps if step.round < number and any(step.after.bonus_flipped)}
    guessed = number == state.round and state.unsure_rounds
    between = (max(number - state.unsure_rounds, 1), min(number + 1, ROUNDS)) if guessed else None
    return Outlook(number, players, active, state.bag_in(number), tuple(sorted(seen, key=str)), between)


def quotes_points(state: CityState) -> bool:
    """Whether points may be quoted: they do not rest on a made-up layout, unless that was chosen."""
    return state.setup.practice or not state.stand_ins


def _offer(state: CityState, step: Step) -> Offer:
    """A move is compared with those that use the same powers, so that no power is advised twice."""
    taken = step.taken
    if state.starter is None and (step.round, step.seat) not in state.barred:
        # Any colour that only others took may have been the barred one.
        others = (state.played(seat, step.round) for seat in state.seats if seat != step.seat)
        taken = next((other.move.type for other in others if other and other.move.type != step.move.type), None)
    return Offer(state.drops[step.round], taken, frozenset(step.move.powers))


def review(state: CityState, seat: int) -> Review | None:
    """See `GamePart.review`. Moves that broke the rules, or whose drop nobody saw, are left out."""
    own = [step for step in state.steps if step.seat == seat and step.kind == Kind.MOVE]
    steps = [step for step in own if not step.fault and step.round in state.drops]
    total = state.scores[seat].total
    if not steps or total is None:
        return None
    costs = []
    for step in steps:
        rated = search.rate(step.before, _offer(state, step), outlook(state, seat, step.round), [step.move])
        costs.append((step, rated[0][1] - dict(rated)[step.move]))

    def best(step: Step) -> Hint[CityMove]:
        return hints.hints(step.before, _offer(state, step), outlook(state, seat, step.round))[0]

    first = steps[0]
    before_it = replace(outlook(state, seat, first.round), round=first.round - 1, between=None)
    used = state.powers(seat, first.round) - state.powers(seat)  # a power left unused is not bad luck
    par = search.prospect(first.before, used, before_it)
    # What is not luck would be taken for it, if a goal or a round were unknown.
    goals_known = all(len(bonus.possible_goals(first.before, tile)) == 1 for tile in LINE_TILES)
    all_seen = not state.doubted(About.ROUND) and all(state.drops.get(n) for n in range(first.round, ROUNDS + 1))
    return summed_up(par, total if goals_known and all_seen else None, costs, best)
