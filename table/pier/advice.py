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


def hints(state: PierState) -> list[Hint[PierMove]]:
    """The best turns for the drawn card. Points are quoted only if the game has a total."""
    assert state.pier and state.card
    deck, turns_left = _future(state, state.pier, state.card, state.turn)
    return rules_hints.hints(state.pier, state.card, deck, turns_left, not state.scores[0].incomplete)


def try_move(state: PierState, move: PierMove) -> Hint[PierMove]:
    """Any turn with the drawn card, judged as a hint is. Raises IllegalMove."""
    assert state.pier and state.card
    deck, turns_left = _future(state, state.pier, state.card, state.turn)
    return rules_hints.try_move(state.pier, state.card, deck, turns_left, move, not state.scores[0].incomplete)


def review(state: PierState, seat: int = 0) -> Review | None:
    """See `GamePart.review`. Turns that broke the rules are left out."""
    costs = []
    for step in state.steps:
        if step.before and step.card and step.move and not step.fault and step.total is not None:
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
    all_seen = len(costs) == state.last - first.turn + 1
    return summed_up(par, state.scores[0].total if all_seen else None, costs, best)
