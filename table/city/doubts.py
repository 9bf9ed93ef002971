"""What is settled and what is not about the likeliest history of a city game."""

from typing import NamedTuple

from scoring.city.board import CELLS
from scoring.city.pieces import EMPTY
from scoring.city.score import score
from scoring.errors import Phrase
from scoring.fields import Place
from table.city.evidence import LETTERS, BoardEvidence
from table.city.histories import History
from table.city.state import CityState
from table.tracking import CLOSE, Doubt

_OPTIONS = (*LETTERS, EMPTY)


class _Rival(NamedTuple):
    """What else a cell may hold, and the index of the round that left that open."""

    letter: str
    since: int


def _disputed(history: History, seat: int) -> dict[int, int]:
    """For each cell that a close rival lays otherwise, the index of the last round in which one does."""
    return {n: index for index, played in enumerate(history.rounds) for other, n in played.disputed if other == seat}


def _rivals(history: History, board: BoardEvidence, seat: int) -> dict[int, _Rival]:
    """By doubtful cell."""
    evidence, tiles, disputed = board.overall(), dict(history.tiles(seat)), _disputed(history, seat)
    laid_in = {n: index for index, played in enumerate(history.rounds) for n, _ in played.moves[seat].tiles}
    rivals = {}
    for n in range(len(CELLS)):
        move = history.rounds[laid_in[n]].moves[seat] if n in laid_in else None
        if move and move.half:
            continue
        chosen = _OPTIONS.index(tiles.get(n, EMPTY))
        rival = max((k for k in range(len(_OPTIONS)) if k != chosen), key=evidence[n].__getitem__)
        # What the rules bear out is doubted only if the pictures plainly say otherwise.
        borne_out = n not in disputed and (move.checked if move else n not in tiles)
        if evidence[n, chosen] - evidence[n, rival] < (-CLOSE if borne_out else CLOSE):
            rivals[n] = _Rival(_OPTIONS[rival], laid_in.get(n, disputed.get(n, len(history.rounds) - 1)))
    return rivals


def about_board(history: History, board: BoardEvidence, state: CityState, seat: int) -> Doubt | None:
    """The seat's doubtful cells, if it has any."""
    rivals, city = _rivals(history, board, seat), state.cities[seat]
    if not rivals:
        return None
    total = score(city).total
    at_stake = [rival for n, rival in rivals.items() if score(city.changed({CELLS[n]: rival.letter})).total != total]
    moved_in = max((index for index, played in enumerate(history.rounds) if played.moves[seat].tiles), default=0)
    lasted = any(state.over or rival.since < moved_in for rival in at_stake)
    matters = bool(at_stake) or not state.over  # while the game goes on, any tile may yet count
    text = Phrase("Is this {name}'s board?", name=state.setup.name(seat))
    return Doubt("city", seat, text, city.rows, tuple(CELLS[n] for n in rivals), matters, lasted)


def about_drop(history: History, state: CityState) -> Doubt | None:
    """The doubtful cubes of the drop on the table. They change no score, so they are marked and never asked about."""
    last = history.rounds[-1] if history.rounds else None
    if state.over or not last or not last.drop or not last.disputed_cubes:
        return None
    cubes = tuple(divmod(n, 3) for n in sorted(last.disputed_cubes))
    return Doubt("shake", None, Phrase("Is this the drop?"), last.drop, cubes, matters=False)


def proved(history: History, board: BoardEvidence, seat: int) -> list[Place]:
    """The tiles that copy a pattern beyond dispute, and the cells that are plainly empty."""
    tiles = {n for played in history.rounds if played.moves[seat].checked for n, _ in played.moves[seat].tiles}
    likeliest_tile = board.overall()[:, :-1].max(axis=1)
    empty = {n for n in range(len(CELLS)) if likeliest_tile[n] < -CLOSE} - dict(history.tiles(seat)).keys()
    return [
        CELLS[n]
        for n in sorted((tiles | empty) - _disputed(history, seat).keys() - _rivals(history, board, seat).keys())
    ]
