"""Traces a difference between a board and its record back to the moves that were misrecorded or missed."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from scoring.city import moves
from scoring.city.board import BARE, CELLS, City
from scoring.city.moves import CityMove
from scoring.city.pieces import EMPTY
from scoring.fields import Place
from table.city.rework import reworked
from table.city.state import CityState
from table.city.steps import Kind, Step, differences, move_step
from table.city.unseen_drop import drop_behind
from table.model import Rows

MOST_WRONG_MOVES = 4  # a board that contradicts more is another board, not this one with mistakes
MOST_WAYS_TRIED = 12
Tiles = Mapping[Place, str]


def corrected(state: CityState, seat: int, rows: Rows) -> CityState:
    """The state whose record leads to this board with the fewest broken rules.

    Tiles that no move can explain are recorded as a fix.
    """
    if seat in state.boards_missing:
        joined = Step(state.round, seat, Kind.JOIN, changes=differences(BARE, rows))
        return reworked(state, state.round, steps=(*state.steps, joined))
    ways = (
        _with_own_steps(state, seat, steps) for steps in itertools.islice(_retraced(state, seat, rows), MOST_WAYS_TRIED)
    )
    fitting = [way for way in (state, *ways) if way.cities[seat].rows == rows]
    return min(fitting, key=lambda way: _cost(way, state, seat)) if fitting else _patched(state, seat, rows)


def with_fixes_explained(state: CityState) -> CityState:
    """Tries again to trace each fix to a move, as a corrected drop may now allow."""
    for seat in {step.seat for step in state.steps if step.kind == Kind.FIX}:
        state = corrected(state, seat, state.cities[seat].rows)
    return state


def _cost(way: CityState, state: CityState, seat: int) -> tuple[int, int, int]:
    """Fewest faults and unexplained tiles first, then the fewest moves, then the least change to the record."""

    def tiles(game: CityState) -> set[tuple[int, Place]]:
        return {(step.round, cell) for step in _own(game, seat) for cell in step.changes}

    faults = sum(bool(step.fault) or step.kind == Kind.FIX for step in way.steps)
    return faults, sum(step.kind == Kind.MOVE for step in way.steps), len(tiles(way) ^ tiles(state))


def _own(state: CityState, seat: int) -> list[Step]:
    return [step for step in state.steps if step.seat == seat]


def _with_own_steps(state: CityState, seat: int, steps: Sequence[Step]) -> CityState:
    """The state with all of one seat's steps replaced."""
    changed = {step.round for step in [*steps, *_own(state, seat)] if (step in steps) != (step in state.steps)}
    others = [step for step in state.steps if step.seat != seat]
    in_order = sorted([*others, *steps], key=lambda step: (step.round, state.order(step.round).index(step.seat)))
    return reworked(state, min(changed, default=state.round), steps=tuple(in_order))


def _lying_now(steps: Sequence[Step]) -> dict[Place, tuple[int, Place]]:
    """For each cell that holds a tile: the index of the step that laid it, and the cell that it was laid on."""
    origins: dict[Place, tuple[int, Place]] = {}
    for index, step in enumerate(steps):
        if step.move.relocate and step.move.relocate[0] in origins:
            origins[step.move.relocate[1]] = origins.pop(step.move.relocate[0])
        for cell, letter in step.changes.items():
            origins.pop(cell, None)
            if letter != EMPTY:
                origins[cell] = index, cell
    return origins


def _retraced(state: CityState, seat: int, rows: Rows) -> Iterator[list[Step]]:
    """The seat's steps, in each way that its doubtful rounds could have laid the tiles that the others did not."""
    steps, truth = [step for step in _own(state, seat) if step.kind != Kind.FIX], City(rows)
    origins = _lying_now(steps)
    wrong = {index for cell, (index, laid) in origins.items() if steps[index].changes[laid] != truth[cell]}
    # No tile is ever laid on another, so one that was covered later was never there.
    lying = Counter(index for index, _ in origins.values())
    wrong |= {index for index, step in enumerate(steps) if lying[index] < len(step.move.cells)}
    if len(wrong) > MOST_WRONG_MOVES or any(steps[index].kind == Kind.JOIN for index in wrong):
        return
    doubted = wrong | {index for index, step in enumerate(steps) if step.is_turn and (step.fault or not step.changes)}
    explained = {cell for cell, (index, _) in origins.items() if index not in doubted}
    loose = {cell: truth[cell] for cell in CELLS if truth[cell] != EMPTY and cell not in explained}
    # A tile that was relocated since is looked for where it was laid.
    loose |= {laid: loose.pop(cell) for cell, (_, laid) in origins.items() if cell in loose and laid not in loose}
    rounds = {steps[index].round: steps[index] for index in sorted(doubted)}
    if seat in state.waiting and state.drop:
        rounds[state.round] = Step(state.round, seat, Kind.FORCED_PASS)
    candidates = [new for old in rounds.values() for new in _candidates(state, old, loose)]
    for chosen in _covers(set(loose), candidates):
        laid = {step.round: step for step in chosen}
        kept = [laid.pop(step.round, _as_pass(step)) if index in doubted else step for index, step in enumerate(steps)]
        yield [*kept, *laid.values()]


def _as_pass(step: Step) -> Step:
    """A turn with its tiles taken away. Whether it was a pass is worked out again."""
    if not step.changes:
        return step
    kind = Kind.RELOCATE if step.move.relocate else Kind.FORCED_PASS
    return Step(step.round, step.seat, kind, CityMove(relocate=step.move.relocate))


def _candidates(state: CityState, old: Step, loose: Tiles) -> list[Step]:
    """The moves that may have been made in place of `old` with some of the loose tiles, legal ones first."""
    powers = state.powers(old.seat) | old.move.powers
    offer = replace(state.offer(old.seat, old.round), taken=None, powers=powers)
    only_loose_free = City().changed({cell: "#" for cell in CELLS if cell not in loose})
    options = moves.legal_moves(only_loose_free, offer)
    if old.changes or not offer.drop:  # the drop may be the mistake, or unseen
        whole_colours = (
            CityMove(x, tuple(sorted(c for c in loose if loose[c] == x))) for x in sorted(set(loose.values()))
        )
        options += [old.move, *(move for move in whole_colours if drop_behind([move]))]
    fitting = (move for move in options if move.cells and all(loose.get(cell) == move.type for cell in move.cells))
    return [
        move_step(old.round, old.seat, move, old.accepted and move == old.move)
        for move in dict.fromkeys(replace(move, relocate=old.move.relocate) for move in fitting)
    ]


def _covers(cells: set[Place], candidates: Sequence[Step]) -> Iterator[list[Step]]:
    """Each choice of candidates, at most one a round, that lays exactly these cells."""
    if not cells:
        yield []
    elif cells <= {cell for step in candidates for cell in step.changes}:
        for step in (step for step in candidates if min(cells) in step.changes):
            left = cells - set(step.changes)
            others = [other for other in candidates if other.round != step.round and set(other.changes) <= left]
            yield from ([step, *rest] for rest in _covers(left, others))


def _patched(state: CityState, seat: int, rows: Rows) -> CityState:
    """Takes each tile that is not there out of the step that laid it, and records the others as found.

    In a game joined late, they were there from the start unless the seat has moved since.
    """
    steps, wanted = _own(state, seat), differences(state.cities[seat].rows, rows)
    for cell, (index, laid) in _lying_now(steps).items():
        if cell in wanted:
            steps[index] = _without(steps[index], laid)
    steps = [step for step in steps if step.kind != Kind.FIX or step.changes]
    state = _with_own_steps(state, seat, steps)
    steps, found = _own(state, seat), differences(state.cities[seat].rows, rows)
    if found and steps and steps[0].kind == Kind.JOIN and not any(step.changes for step in steps[1:]):
        return _with_own_steps(state, seat, [replace(steps[0], changes={**steps[0].changes, **found}), *steps[1:]])
    last_round = max([state.round, *(step.round for step in steps)])
    return _with_own_steps(state, seat, [*steps, Step(last_round, seat, Kind.FIX, changes=found)]) if found else state


def _without(step: Step, cell: Place) -> Step:
    changes = {other: letter for other, letter in step.changes.items() if other != cell}
    cells = tuple(other for other in step.move.cells if other != cell)
    if step.kind == Kind.MOVE and not changes:
        return _as_pass(step)
    return replace(step, changes=changes, move=replace(step.move, cells=cells, type=step.move.type if cells else None))
