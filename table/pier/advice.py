"""Hints during a game of Pier 1, and the review after it."""

from scoring.hint import Hint
from scoring.pier import hints as rules_hints
from scoring.pier import search
from scoring.pier.cards import Card
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier
from table.pier.state import PierState, Step
from table.review import Review, summed_up


def _future(state: PierState, pier: Pier, card: Card | None, turn: int) -> tuple[list[Card], int]:
    """The unseen cards, and how many turns follow this one."""
    deck = state.unseen(pier, card)
    return deck, max(0, min(state.last - turn, len(deck)))


def hints(state: PierState, seat: int = 0) -> list[Hint[PierMove]]:
    """See `GamePart.hints`."""
    if not state.pier or not state.card:
        return []
    return rules_hints.hints(state.pier, state.card, *_future(state, state.pier, state.card, state.turn))


def review(state: PierState, seat: int = 0) -> Review | None:
    """See `GamePart.review`. Turns that broke the rules are left out."""
    costs = []
    for step in state.steps:
        if step.before and step.card and step.move and not step.fault:
            rated = search.rate(step.before, step.card, *_future(state, step.before, step.card, step.turn), [step.move])
            costs.append((step, rated[0][1] - dict(rated)[step.move]))
    if not costs:
        return None

    def best(step: Step) -> Hint[PierMove]:
        assert step.before and step.card
        return rules_hints.hints(step.before, step.card, *_future(state, step.before, step.card, step.turn))[0]

    first = costs[0][0]
    assert first.before
    par = search.prospect(first.before, *_future(state, first.before, None, first.turn - 1))
    return summed_up(par, state.totals[0], costs, best)
