"""Which cells of a board are not settled, and what they may hold instead."""

from collections.abc import Mapping, Sequence

import numpy as np

from scoring.city.board import CELLS
from table.city.tracker.boards import NO_TILE, NOT_SEEN, OPTIONS, BoardEvidence
from table.city.tracker.histories import Trail
from table.city.tracker.rounds import Round
from table.tracker.doubts import CLOSE

_TOSS_UP = 1.0  # the least lead over the next option, without which even a clear reading is in doubt


def rivals(rounds: Sequence[Round], seat: int, trail: Trail, board: BoardEvidence) -> Mapping[int, str]:
    """For each doubtful cell, the likeliest other thing that it may hold."""
    turns = [played.turns[seat] for played in rounds if seat in played.turns]
    by_pattern = {cell for turn in turns if turn.move and turn.checked for cell, _ in turn.move.tiles}
    being_laid = {cell for turn in turns if turn.move and turn.half for cell, _ in turn.move.tiles}
    # While the rules account for all that a board has got, they vouch for its empty cells too.
    last = rounds[-1].turns.get(seat)
    accounted_for = bool(last and (last.checked or not last.move)) and len(by_pattern) > 0 and not rounds[-1].loose
    evidence = board.overall()
    tiles = dict(trail.tiles)
    found = {}
    for cell in set(range(len(CELLS))) - being_laid if board.pictured else ():
        chosen = OPTIONS.index(tiles[cell]) if cell in tiles else NO_TILE
        if board.said(cell) == chosen:
            continue
        rival = int(np.where(np.arange(len(OPTIONS)) == chosen, -np.inf, evidence[cell]).argmax())
        lead = evidence[cell, chosen] - evidence[cell, rival]
        contradicted = board.clear_now[cell] and board.clear[cell] != chosen
        if contradicted:
            rival = int(board.clear[cell])
        if cell in trail.disputed:
            doubtful = lead < (_TOSS_UP if board.clear_now[cell] else CLOSE)
        elif cell in by_pattern or (chosen == NO_TILE and accounted_for):
            doubtful = lead < -CLOSE
        else:
            supported = board.clear[cell] == chosen and (chosen != NO_TILE or board.clear_now[cell])
            doubtful = not supported or lead < _TOSS_UP
        if (doubtful or contradicted) and rival != NOT_SEEN:
            found[cell] = OPTIONS[rival]
    return found
