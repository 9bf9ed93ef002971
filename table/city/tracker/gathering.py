"""Sorts the evidence of a city game by what it is about: each board, the drops, and the game as a whole."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from scoring.city import shaker
from scoring.city.board import CELLS, Faces
from scoring.city.pieces import SIZE
from table.city.setup import CitySetup
from table.city.tracker import drops
from table.city.tracker.boards import BoardEvidence
from table.city.tracker.drops import SeenDrop
from table.tracker.evidence import Evidence, Picture, Said, Shot, Sighting, Use, turned_place

Timed = Sequence[tuple[int, Evidence]]
TURNS = ("turn", "north")  # the words that turn the whole game: the app's, and a person's
_PERSONS_VOTES = 1000  # on where north is: more than the pictures of any game
_CATCHING_UP = 3  # drops since a board was last seen, from which its moves cannot be told apart


@dataclass
class Player:
    """The evidence of one seat."""

    board: BoardEvidence
    asked: list[float] = field(default_factory=list)
    tapped: list[float] = field(default_factory=list)
    passed: list[float] = field(default_factory=list)
    faces: list[tuple[float, Faces]] = field(default_factory=list)  # of its bonus tiles, in each picture
    guesses: list[float] = field(default_factory=list)  # when it was only guessed that a board was this one
    shot: Shot | None = None
    watched: bool = False  # its last picture was a steady camera's


def _turned_rows(rows: Sequence[str], quarters: int) -> list[str]:
    for _ in range(quarters):
        rows = ["".join(column) for column in zip(*rows[::-1], strict=True)]
    return list(rows)


def _turned(one: Evidence, quarters: int) -> Evidence:
    def cell(place: Sequence[int]) -> tuple[int, int]:
        return turned_place((place[0], place[1]), (SIZE, SIZE), quarters)

    if isinstance(one, Picture):
        return replace(one, sightings=tuple(sighting.turned(quarters) for sighting in one.sightings))
    if one.field in ("cell", "move"):
        return replace(one, value={**one.value, "cells": [cell(place) for place in one.value["cells"]]})
    if one.field == "relocate":
        return replace(one, value=[cell(place) for place in one.value])
    return replace(one, value=_turned_rows(one.value, quarters)) if one.field in ("drop", "cubes") else one


def facing_north(evidence: Timed) -> Timed:
    """A word that turns the game turns all the evidence before it."""
    turned = []
    quarters = 0
    for time, one in reversed(evidence):
        turned.append((time, _turned(one, quarters) if quarters else one))
        if isinstance(one, Said) and one.field in TURNS:
            quarters = (quarters + one.value) % 4
    return turned[::-1]


class Gathered:
    """`players` are by id, in the order in which they came. `words` has each word with its time, by field."""

    def __init__(self, setup: CitySetup, evidence: Timed) -> None:
        self._powers = "powers" in setup.house_rules
        self.players = {seat: Player(BoardEvidence(self._powers)) for seat in range(len(setup.names))}
        self.removed: set[int] = set()
        self.drops: list[SeenDrop] = []
        self.words: dict[str, list[tuple[int, Said]]] = defaultdict(list)
        self.goals_seen: list[Sequence[str | None]] = []
        self.pictures: list[tuple[int, Picture]] = []
        self.watched_until = -math.inf
        self.north_votes = 0  # how many more pictures have shown north where the game has it than elsewhere
        for time, one in facing_north(evidence):
            if isinstance(one, Picture):
                self._see(one, time)
            else:
                self._hear(one, time)

    def last(self, name: str, default: Any = None, seat: int | None = None) -> Any:
        """The latest word on a field."""
        return next((said.value for _, said in reversed(self.words[name]) if said.seat == seat), default)

    def player(self, seat: int) -> Player:
        return self.players.setdefault(seat, Player(BoardEvidence(self._powers)))

    def _see(self, picture: Picture, time: int) -> None:
        self.pictures.append((time, picture))
        boards = [board for board in picture.of("city") if board.seat is not None]
        others_seen = any(player.board.pictured for player in self.players.values())
        for board in boards:
            assert board.seat is not None
            player = self.player(board.seat)
            if board.was_read:
                self._see_board(player, board, time, picture.steady, others_seen)
        if votes := [board.north_agrees for board in boards if board.north_agrees is not None]:
            self.north_votes += 1 if any(votes) else -1
        for seat, player in self.players.items():
            player.asked += [time] if picture.use == Use.HINT and picture.asker in (None, seat) else []
        if picture.steady:
            self.watched_until = time + 0.5
        for drop in picture.of("shake")[:1] if picture.use != Use.SCORE else ():
            if drop.shape == (shaker.SIDE, shaker.SIDE):
                faces_north = picture.steady or any(board.was_read for board in boards)
                drops.add_seen(self.drops, drop, time, picture.steady, faces_north)

    def _see_board(self, player: Player, board: Sighting, time: int, steady: bool, others_seen: bool) -> None:
        last_look = max(player.board.looks, default=-math.inf)
        unseen_drops = sum(last_look < drop.at < time for drop in self.drops)
        late = unseen_drops >= _CATCHING_UP or (others_seen and not player.board.looks)
        if steady and unseen_drops:
            player.board.settle()
        player.board.see(board, time, catching_up=late and board.since is None)
        player.shot = board.shot or player.shot
        player.watched = steady
        player.faces += [(time, tuple(board.flipped))] if board.flipped else []
        player.guesses += [time] if board.guessed else []
        self.goals_seen += [board.goals] if board.goals else []

    def _hear(self, said: Said, time: int) -> None:
        self.words[said.field].append((time, said))
        if said.field in ("drop", "cubes"):
            drops.add_said(self.drops, said.value, time, is_new=said.field == "drop")
        elif said.field in TURNS:
            self.north_votes = 0 if said.field == "turn" else _PERSONS_VOTES
        elif said.field == "cleared":
            self.watched_until = time + 0.5
        elif (said.field, said.value) == ("end", "complete"):
            for player in self.players.values():
                player.board.looks += [time] if player.board.looks else []
        elif said.seat is not None:
            self._hear_of(self.player(said.seat), said, time)

    def _hear_of(self, player: Player, said: Said, time: int) -> None:
        if said.field == "move" and said.value["type"]:
            player.board.lay(map(tuple, said.value["cells"]), said.value["type"], time)
            player.tapped.append(time)
        elif said.field == "move":
            player.passed.append(time)
        elif said.field == "cell":
            (row, column), *_ = said.value["cells"]
            player.board.correct((row, column), said.value["type"], time)
            if player.shot:
                player.shot = replace(player.shot, vouched=player.shot.vouched | {(row, column)})
        elif said.field == "relocate":
            source, target = (CELLS.index(tuple(place)) for place in said.value)
            player.board.move_tile(source, target, time)
        elif said.field == "board":
            player.board.looks.append(time)
        elif said.field == "remove" and said.seat is not None:
            self.removed.add(said.seat)
