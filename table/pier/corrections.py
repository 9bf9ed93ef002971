"""Finds the ways in which a game of Pier 1 may really have gone, given the pier that is on the table."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from scoring.fields import Place
from scoring.pier import cards, moves
from scoring.pier.cards import Card
from scoring.pier.moves import WAYS, PierMove
from scoring.pier.position import Pier, north_west, trimmed
from scoring.pier.position import step as stepped
from table.pier.rework import as_played, reworked
from table.pier.state import PierState, Placed, Step

MOST_MISSED_INSPECTORS = 2
_FRAMES_TRIED = 3
Record = list[Step]


def histories(state: PierState, goal: Placed) -> list[PierState]:
    """The simplest ways to exactly these cards, one for each result that they give. Empty if there is none."""
    if not state.pier:
        return []
    goal = trimmed(goal)
    if state.pier.placed == goal:
        return [state]
    for explain in (_next_turn, _other_inspections, _other_cards, _last_turn_otherwise, _two_turns, _card_and_turn):
        ways = (reworked(state, record) for record in explain(state, goal))
        if found := _distinct(way for way in ways if way.pier and way.pier.placed == goal):
            return found
    return []


def _distinct(ways: Iterable[PierState]) -> list[PierState]:
    """Those with the fewest broken rules, and of those the first to give each result."""
    results: dict[tuple, PierState] = {}
    for way in ways:
        assert way.pier
        faults = sum(step.fault for step in way.steps)
        results.setdefault((faults, way.pier.markers, way.pier.points, way.pier.momo_removed), way)
    return [way for result, way in results.items() if result[0] == min(results)[0]]


def _turns_to(pier: Pier, card: Card, goal: Placed) -> Iterator[Step]:
    """Each legal turn with this card that gives exactly the goal."""
    wanted = {place: here.card for place, here in goal.items()}
    for place, push in _pushes_towards(pier, goal):
        pushed, chain = moves.pushed(pier, card, place, push)
        for momo in (None, *moves.findable(pushed, chain)):
            left = {there: lying for there, lying in pushed.cards.items() if there != momo}
            if trimmed(left) == wanted:
                inspectors = {stepped(there, north_west(left)) for there, here in goal.items() if here.inspector}
                move = PierMove(place, push, momo, min(inspectors - pushed.inspectors, default=None))
                after, fault = as_played(pier, card, move)
                if not fault and after.placed == goal:
                    yield Step(card, move)


def _pushes_towards(pier: Pier, goal: Placed) -> list[tuple[Place, str]]:
    """A quick sieve for the places and pushes worth trying: a push changes only the row or column that it is in."""
    wanted = {place: here.card for place, here in goal.items()}
    votes = Counter((r - a, c - b) for (r, c), x in pier.cards.items() for (a, b), y in wanted.items() if x == y)
    lines = set()  # (0, row) or (1, column)
    for shift, _ in votes.most_common(_FRAMES_TRIED):
        changed = {(stepped(place, shift), card) for place, card in wanted.items()} ^ pier.cards.items()
        for axis in (0, 1):
            if len(numbers := {place[axis] for place, _ in changed}) == 1:
                lines.add((axis, numbers.pop()))
    return [
        (place, push)
        for place in (moves.open_places(pier) if lines else ())
        for push, way in WAYS.items()
        if (way.index(0), place[way.index(0)]) in lines
    ]


def _draws(pier: Pier, goal: Placed, count: int) -> list[tuple[Card, ...]]:
    """The cards that may have been drawn in that many turns, in each order. A MOMO laid and one found cancel out."""
    new = list(pier.lacks(goal).elements())
    if len(new) > count or cards.FACE_DOWN in new:
        return []
    momos = {card for card in [*new, *pier.cards.values()] if cards.is_momo(card)}
    unseen = itertools.product(momos, repeat=count - len(new))
    return sorted({order for rest in unseen for order in itertools.permutations([*new, *rest])})


def _next_turn(state: PierState, goal: Placed) -> Iterator[Record]:
    assert state.pier
    for (card,) in [] if state.over else _draws(state.pier, goal, 1):
        if not state.setup.deals or card == state.card:
            yield from ([*state.steps, turn] for turn in _turns_to(state.pier, card, goal))


def _last_turn_otherwise(state: PierState, goal: Placed) -> Iterator[Record]:
    *earlier, last = state.steps
    if last.before and last.move:
        for (card,) in _draws(last.before, goal, 1):
            yield from ([*earlier, turn] for turn in _turns_to(last.before, card, goal))


def _two_turns(state: PierState, goal: Placed) -> Iterator[Record]:
    """Two turns, of which the first may be on record but for its MOMO or inspector; or else the two last may."""
    if state.setup.deals:
        return
    for back in (1, 2, 0):
        kept, redone = list(state.steps[: len(state.steps) - back]), state.steps[len(state.steps) - back :]
        if kept and all(step.move for step in redone) and state.turn - back < state.last:
            pairs = list(_pairs(kept[-1].after, goal, redone[0] if redone else None))
            yield from ([*kept, *pair] for pair in pairs)
            if pairs:
                return


def _pairs(pier: Pier, goal: Placed, begun: Step | None) -> Iterator[tuple[Step, Step]]:
    """Pairs of turns to the goal. The first keeps the card, place and push of one that was `begun`."""
    for first, second in _draws(pier, goal, 2):
        if begun and begun.card != first:
            continue
        for move in moves.legal_moves(pier, first):
            if not begun or not begun.move or (move.place, move.push) == (begun.move.place, begun.move.push):
                between = as_played(pier, first, move)[0]
                yield from ((Step(first, move), turn) for turn in _turns_to(between, second, goal))


def _trail(steps: Sequence[Step], place: Place) -> list[tuple[int, Place]]:
    """Follows a card back to the step that brought it. For each step on the way: its index, and the card's place.

    That is the place as the step itself names it: for a turn, after the push.
    """
    trail: list[tuple[int, Place]] = []
    for index in reversed(range(len(steps))):
        step = steps[index]
        if step.placed:
            return [*trail, (index, place)]
        if step.before and step.card and step.move:
            pushed, chain = moves.pushed(step.before, step.card, step.move.place, step.move.push)
            place = stepped(place, north_west({p: card for p, card in pushed.cards.items() if p != step.move.remove}))
            trail.append((index, place))
            if place == stepped(step.move.place, WAYS[step.move.push]):
                break
            if place in chain:
                place = stepped(place, WAYS[step.move.push], -1)
    return trail


def _with_card(steps: Sequence[Step], place: Place, card: Card) -> Record:
    """The record, had the card now at `place` always been this one."""
    record, (index, origin) = list(steps), _trail(steps, place)[-1]
    step = record[index]
    if step.placed:
        inspector = step.placed[origin].inspector and cards.is_red_vendor(card)
        record[index] = replace(step, placed={**step.placed, origin: cards.PlacedCard(card, inspector)})
    else:
        record[index] = replace(step, card=card)
    return record


def _other_cards(state: PierState, goal: Placed) -> Iterator[Record]:
    """The same pier, with misread cards put right wherever they came from."""
    assert state.pier
    if goal.keys() == state.pier.cards.keys() and state.pier.lacks(goal):
        record = list(state.steps)
        for place, here in goal.items():
            if here.card != state.pier.cards[place]:
                record = _with_card(record, place, here.card)
        relabelled = reworked(state, record)
        yield record
        yield from _other_inspections(relabelled, goal)


def _card_and_turn(state: PierState, goal: Placed) -> Iterator[Record]:
    """One misread card put right, and then one more turn."""
    assert state.pier
    new = state.pier.lacks(goal)
    gone = Counter(state.pier.cards.values()) - Counter(here.card for here in goal.values())
    if gone.total() == 1 and new.total() <= 2:
        for place, card in itertools.product(state.pier.cards, new):
            if state.pier.cards[place] in gone:
                yield from _next_turn(reworked(state, _with_card(state.steps, place, card)), goal)


def _inspecting(record: Record, index: int, place: Place | None) -> Record:
    move = record[index].move
    assert move
    inspecting = PierMove(move.place, move.push, move.remove, place)
    return [*record[:index], replace(record[index], move=inspecting), *record[index + 1 :]]


def _other_inspections(state: PierState, goal: Placed) -> Iterator[Record]:
    """The same cards, without inspectors that were never there, and with missed ones put in any turn that had none."""
    assert state.pier
    wanted = state.pier.with_cards(goal)
    missed = sorted(wanted.inspectors - state.pier.inspectors)
    if wanted.cards != state.pier.cards or len(missed) > MOST_MISSED_INSPECTORS:
        return
    record = list(state.steps)
    for phantom in state.pier.inspectors - wanted.inspectors:
        for index, place in _trail(state.steps, phantom):
            if (move := record[index].move) and move.inspect == place:
                record = _inspecting(record, index, None)
    free = [
        [(index, place) for index, place in _trail(state.steps, inspector) if _could_inspect(record[index], place)]
        for inspector in missed
    ]
    for choices in itertools.product(*free):
        inspected = record
        for index, place in choices:
            inspected = _inspecting(inspected, index, place)
        yield inspected


def _could_inspect(step: Step, place: Place) -> bool:
    """By the cards alone, as which inspectors stood in the way is what is being corrected."""
    if not (step.before and step.card and step.move) or step.move.inspect:
        return False
    clear = replace(step.before, inspectors=frozenset(), inspectors_left=1)
    return not as_played(clear, step.card, replace(step.move, inspect=place))[1]
