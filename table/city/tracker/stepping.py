"""Writes the numbered rounds of a city game as the steps of its record."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scoring.city.board import CELLS, City
from scoring.city.moves import CityMove
from scoring.fields import Place
from table.city.steps import Kind, Step
from table.city.tracker import bonus_tiles
from table.city.tracker.counting import Count
from table.city.tracker.drops import Tiles
from table.city.tracker.gathering import Player
from table.city.tracker.rounds import Round

_Timed = Iterator[tuple[float, Step]]  # with the time that orders each step within its round
_LAST = math.inf
_SHORTLY = 0.1  # a tile is moved so long before the tiles that show with it are laid


def _on_the_table(player: Player, tiles: Tiles) -> dict[Place, str]:
    """Where tiles were laid. One that came after a tile was moved away has the number of that tile's new cell."""
    _, source, target = player.board.moved or (0, 0, 0)
    return {CELLS[source if cell == target else cell]: letter for cell, letter in tiles}


def _loose_tiles(played: Round, seat: int, player: Player) -> _Timed:
    """The tiles that came by no move that we know."""
    groups = [group for owner, group in played.loose if owner == seat]
    turn = played.turns.get(seat)
    if turn and turn.move and not played.is_one_round:
        groups.append(turn.move)
    if not groups:
        return
    number = played.number if played.is_one_round else max(played.number + played.is_gap, 1)
    changes = _on_the_table(player, frozenset().union(*(group.tiles for group in groups)))
    showed = max(group.time for group in groups)
    if played.is_gap or len(groups) > 1:
        yield played.start, Step(number, seat, Kind.JOIN, changes=changes, showed=showed)
    else:
        yield showed, Step(number, seat, Kind.FIX, changes=changes, showed=showed)


def _turn(played: Round, seat: int, player: Player, round_is_over: bool) -> _Timed:
    turn = played.turns.get(seat)
    laid = turn.move if turn and not turn.half else None
    if laid and laid.tiles:
        changes = _on_the_table(player, laid.tiles)
        move = CityMove(min(changes.values()), tuple(sorted(changes)))
        yield laid.time, Step(played.number, seat, Kind.MOVE, move, changes, showed=laid.time)
    elif turn and turn.said_pass:
        yield _LAST, Step(played.number, seat, Kind.MOVE)
    elif round_is_over or laid:
        passed = turn and not turn.move and (turn.seen or turn.checked)
        yield _LAST, Step(played.number, seat, Kind.FORCED_PASS if passed else Kind.UNSEEN)


def _timed_steps(count: Count, players: Sequence[Player]) -> _Timed:
    last = next((played for played in reversed(count.rounds) if played.count), None)
    for played in count.rounds:
        for seat, player in enumerate(players):
            yield from _loose_tiles(played, seat, player)
        if played.is_one_round:
            for seat, player in enumerate(players):
                yield from _turn(played, seat, player, played is not last or count.played_out)
    for seat, player in enumerate(players):
        if player.board.moved:
            time, source, target = player.board.moved
            move = CityMove(relocate=(CELLS[source], CELLS[target]))
            yield time - _SHORTLY, Step(max(count.number_at(time), 1), seat, Kind.RELOCATE, move, showed=time)


def steps_of(count: Count, players: Sequence[Player]) -> tuple[Step, ...]:
    """In order, each with the faces of the bonus tiles as they were seen before the seat laid again."""
    steps = [step for _, step in sorted(_timed_steps(count, players), key=lambda pair: (pair[1].round, pair[0]))]
    for index, step in enumerate(steps):
        times = [other.showed for other in steps if other.seat == step.seat]
        laid_at = max(other.showed for other in steps[: index + 1] if other.seat == step.seat)
        next_laid = min((time for time in times if time > laid_at), default=math.inf)
        faces = bonus_tiles.faces_by(players[step.seat], next_laid, laid_at)
        steps[index] = replace(step, after=City(bonus_flipped=faces))
    return tuple(steps)
