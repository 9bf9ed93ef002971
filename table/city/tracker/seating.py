"""Tells whose board is whose in a picture, and from which side it was taken, by the tiles already on record."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from scoring.city.pieces import MAX_PLAYERS
from table.city.state import CityState
from table.tracker.evidence import Evidence, Fitted, Picture, Said, Sighting, Use

# A way of seating gains 1 for each tile that both a board and its seat's record have. It loses:
_MISSING = 1.5  # for each tile on record that the board lacks
_TAKEN_BACK = 0.3  # the same, for a tile of the seat's last move
_TURNED = 0.4  # if the picture was taken from another side
_AGAINST_NORTH = 2.0  # the same, where its bonus tiles say that it was not
_TURNED_ALONE = 2.5  # for a board that lies otherwise than the rest
_NEW_SEAT = 1.5  # for a board that is nobody's, while the pictures decide how many play
_STRANGER = 6.0  # the same, once people have said
_OUT_OF_ORDER = 0.1  # if the boards do not go round the table as the seats do
_MOVED = 0.2  # for a board that a steady camera sees in another seat's place
_CLEAR = 0.5  # the lead over any other seat, without which a board's seat is a guess
_UNUSED = 6  # tiles on another board, from which a bare one is a spare
_SAME_STAGE = 6  # tiles by which the boards of one game may differ


class _Match(NamedTuple):
    gain: float
    agreed: int
    quarters: int


def _match(state: CityState, seat: int, board: Sighting, quarters: int) -> _Match:
    recorded = state.tokens(seat)
    turned = board.turned(quarters)
    agreed = len(recorded.items() & turned.tokens.items())
    lacking = {cell for cell, _ in recorded.items() - turned.tokens.items()} - turned.covered
    last_move = next((step.move.cells for step in reversed(state.steps) if step.seat == seat and step.move.type), ())
    lost = sum(_TAKEN_BACK if cell in last_move or cell in turned.unsure else _MISSING for cell in lacking)
    return _Match(agreed - lost, agreed, quarters)


class _Seating(NamedTuple):
    """`seats` has None for each board that is nobody's."""

    gain: float
    quarters: int
    seats: tuple[int | None, ...]
    matches: tuple[_Match, ...]


def _seatings(state: CityState, boards: Sequence[Sighting], nobodys: float) -> Iterator[_Seating]:
    turns = {
        (n, seat): [_match(state, seat, b, q) for q in range(4)] for n, b in enumerate(boards) for seat in state.seats
    }
    shows_north = state.north_votes > 0 and any(board.north_agrees for board in boards)
    for quarters in range(4):
        best = {
            key: max(m._replace(gain=m.gain - _TURNED_ALONE * (m.quarters != quarters)) for m in matches)
            for key, matches in turns.items()
        }
        for seats in set(itertools.permutations([*state.seats, *[None] * len(boards)], len(boards))):
            matches = tuple(_Match(-nobodys, 0, quarters) if s is None else best[n, s] for n, s in enumerate(seats))
            known = [seat for seat in seats if seat is not None]
            gain = sum(match.gain for match in matches)
            gain -= (_AGAINST_NORTH if shows_north else _TURNED) * bool(quarters)
            gain -= _OUT_OF_ORDER * (sum(a > b for a, b in zip(known, [*known[1:], *known[:1]], strict=True)) > 1)
            for board, seat in zip(boards, seats, strict=True):
                gain -= _MOVED * (board.seat is not None and (seat is None or state.ids[seat] != board.seat))
            yield _Seating(round(gain, 3), quarters, seats, matches)


def _is_this_game(state: CityState, picture: Picture, boards: Sequence[Sighting], best: _Seating) -> bool:
    if any(match.agreed and match.gain > 0 for match in best.matches):
        return True
    most = max(len(state.tokens(seat)) for seat in state.seats)
    if state.over or (picture.use == Use.SCORE and most):
        return False
    if not most or not boards:
        return True
    # A board of about the same age may have had its first move taken back, or be the neighbour's of one who asks.
    same_age = all(most / 2 < len(board.tokens) <= most + _SAME_STAGE for board in boards)
    return (same_age and picture.use == Use.HINT) or max(most, *(len(board.tokens) for board in boards)) <= _SAME_STAGE


def fit(state: CityState, picture: Picture, meant: bool) -> Fitted | None:
    """See `GamePart.fit`. The seat that a board comes with is the one in whose place it lies."""
    boards = [board for board in picture.of("city") if board.was_read][: MAX_PLAYERS + 1]
    unread = len(picture.of("city")) - len(boards)
    drops = [drop for drop in picture.of("shake") if drop.was_read]
    if not boards and not drops:
        return None
    if max((len(board.tokens) for board in boards), default=0) >= _UNUSED:
        boards = [board for board in boards if board.tokens or board.seat is not None]
    is_open = state.setup.has_open_seats
    nobodys = _STRANGER if not is_open else _OUT_OF_ORDER if unread else _NEW_SEAT
    ways = sorted(_seatings(state, boards, nobodys), key=lambda way: (-way.gain, way.quarters, str(way.seats)))
    best = ways[0]
    if not meant and not _is_this_game(state, picture, boards, best):
        return None

    fresh_ids = itertools.count(state.next_id)
    room = MAX_PLAYERS - len(state.seats) + (not state.has_moves and not any(board.tokens for board in boards))
    if not is_open:
        room = min(room, len(boards) - len(state.seats))
    seated = []
    for n, (board, seat, match) in enumerate(zip(boards, best.seats, best.matches, strict=True)):
        if seat is None and (room := room - 1) < 0:
            continue
        rivalled = any(way.seats[n] != seat and way.gain > best.gain - _CLEAR for way in ways)
        by_place = board.seat is not None and seat is not None and state.ids[seat] == board.seat
        unlike = seat is not None and bool(state.tokens(seat)) and not match.agreed
        guessed = (rivalled or unlike) and not by_place and (picture.steady or bool(board.tokens))
        seat_id = next(fresh_ids) if seat is None else state.ids[seat]
        agrees = board.north_agrees and not match.quarters
        seated.append(replace(board.turned(match.quarters), seat=seat_id, guessed=guessed, north_agrees=agrees))
    if boards and not seated:
        return None
    # A board that could not be read still has a player.
    counted = len({*state.ids, *(board.seat for board in seated)})
    lacking = min(len(seated) + unread, MAX_PLAYERS) - counted if is_open and picture.use != Use.HINT else 0
    seated += [Sighting("city", seat=next(fresh_ids)) for _ in range(lacking)]
    only_board = seated[0].seat if len(seated) == 1 else None
    asker = only_board if picture.asker is None else picture.asker
    sightings = (*seated, *(drop.turned(best.quarters) for drop in drops))
    picture = replace(picture, sightings=sightings, asker=asker)
    evidence: list[Evidence] = [picture]
    if best.quarters and state.north_votes <= 0 and not picture.steady and any(board.north_agrees for board in boards):
        evidence = _with_the_game_turned(picture, -best.quarters % 4)
    return Fitted(evidence, sum(match.agreed for match in best.matches), best.quarters)


def _with_the_game_turned(picture: Picture, quarters: int) -> list[Evidence]:
    """For a picture that shows where north is, in a game that did not know."""
    turned = (sighting.turned(quarters) for sighting in picture.sightings)
    sightings = tuple(replace(one, north_agrees=None if one.north_agrees is None else True) for one in turned)
    return [Said("turn", quarters), replace(picture, sightings=sightings)]
