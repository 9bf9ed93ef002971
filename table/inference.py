"""Works out which legal move a reading, or a typed position, shows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from scoring.city import moves as city_moves
from scoring.city.board import CELLS, City
from scoring.city.moves import CityMove
from scoring.city.pieces import EMPTY
from scoring.errors import IllegalMove
from scoring.pier import cards
from scoring.pier import moves as pier_moves
from scoring.pier.notation import parse_tokens
from scoring.pier.position import trimmed
from table.city_game import CityGame
from table.games import Action
from table.missed_turns import catch_up
from table.pier_game import PierGame, move_action
from vision.reading import DECISIVE, FITS, Reading, Tokens, ranked, tokens_of

UNCHANGED = 0.2  # the chance above which a cell may still be as it was


@dataclass(frozen=True)
class Option:
    """A position that the table may be in, and the actions that bring the game there."""

    tokens: Tokens
    actions: tuple[Action, ...] = ()


@dataclass(frozen=True)
class Verdict:
    """The likeliest option. It is `sure` when it fits everywhere and no other comes close."""

    option: Option
    sure: bool


def judge(reading: Reading, options: Sequence[Option]) -> Verdict:
    """The first option is the game as it stands. Of options that look the same, the first stands for them all."""
    distinct = list({frozenset(option.tokens.items()): option for option in reversed(options)}.values())
    best, *rest = ranked(reading, [option.tokens for option in distinct])
    option, clear = distinct[best.index], not rest or best.likelihood - rest[0].likelihood > DECISIVE
    if reading.subject == "city":  # half a move is no option, so each tile that changes must show by itself
        now = options[0].tokens
        changed = {cell for cell, _ in option.tokens.items() ^ now.items()}
        clear &= all(reading.chances[cell].get(now.get(cell, EMPTY), 0) < UNCHANGED for cell in changed)
    return Verdict(option, clear and not best.misfits)


def _city_action(game: CityGame, seat: int, move: CityMove) -> Action:
    return {"type": "move", "round": game.round, "seat": seat, "move": move.to_json()}


def _placements(game: CityGame, seat: int, first: tuple[Action, ...] = ()) -> list[Option]:
    now = tokens_of("city", game.cities[seat].rows)
    legal = city_moves.legal_moves(game.cities[seat], game.offer(seat)) if game.drop and not game.part(seat) else []
    return [
        Option(now, first),
        *(Option(now | dict.fromkeys(m.cells, m.type or EMPTY), (*first, _city_action(game, seat, m))) for m in legal),
    ]


def city_options(game: CityGame, seat: int) -> list[Option]:
    """The board as it stands, after each legal placement, and with its last move taken back or made otherwise."""
    options, last = _placements(game, seat), game.last_placement(seat)
    if last:
        take_back = {"type": "take_back", "seat": seat, "round": last.round}
        options += _placements(game.apply(take_back), seat, (take_back,))
    return options


def city_action(game: CityGame, seat: int, rows: Sequence[str]) -> Action:
    """The move that leads to exactly this board. Raises IllegalMove with the rule in the way."""
    before, after, offer = game.cities[seat], City(tuple(rows)), game.offer(seat)
    gone = [cell for cell in CELLS if before[cell] not in (EMPTY, after[cell])]
    starts: list[Any] = [None]
    if len(gone) == 1 and "relocate" in offer.powers:
        starts = [(gone[0], cell) for cell in after.cells_of(before[gone[0]]) if before[cell] == EMPTY]
    for relocate in starts:
        start = city_moves.relocated(before, *relocate) if relocate else before
        for move in city_moves.legal_moves(start, offer) + [CityMove()] * city_moves.may_pass(start, offer):
            if start.changed(dict.fromkeys(move.cells, move.type or EMPTY)).rows == after.rows:
                return _city_action(game, seat, replace(move, relocate=relocate))
    if gone:
        raise IllegalMove("Tiles never move again, but the one at {cell} has changed.", cell=list(gone[0]))
    city_moves.play(before, offer, game.move_to(seat, after.rows))
    raise IllegalMove("A player lays tiles of one colour in a round.")


def _turns(game: PierGame, drawn: Sequence[str], first: tuple[Action, ...] = ()) -> list[Option]:
    assert game.pier
    return [
        Option(trimmed(pier_moves.play(game.pier, card, move).tokens), (*first, move_action(game.turn, card, move)))
        for card in drawn
        for move in pier_moves.legal_moves(game.pier, card)
    ]


def pier_options(game: PierGame, reading: Reading) -> list[Option]:
    """The pier as it stands, after each turn that the reading could show, and with the last taken back or made otherwise."""
    assert game.pier
    amount = Counter[str]()
    for chances in reading.chances.values():
        for token, chance in chances.items():
            amount[token.rstrip("*")] += chance  # type: ignore[assignment]
    amount.subtract(game.pier.cards.values())
    new = [card for card, extra in amount.most_common() if card in cards.CARDS and extra > FITS][:3]
    # A MOMO that is laid while another is found leaves the count unchanged.
    new += [] if any(amount[card] > 0.5 for card in new) else sorted(set(cards.MOMOS) & set(game.pier.cards.values()))
    return [
        Option(game.pier.tokens),
        *_amendments(game),
        *_turns(game, [] if game.over else [game.card] if game.card else new),
    ]


def _amendments(game: PierGame) -> list[Option]:
    last = game.played[-1] if game.played else None
    if not last or not last.card or last.after != game.pier:
        return []
    take_back = {"type": "take_back", "turn": last.number}
    return [Option(last.before.tokens, (take_back,)), *_turns(game.apply(take_back), [last.card], (take_back,))]


def _pier_actions(game: PierGame, rows: Sequence[str]) -> tuple[Action, ...]:
    assert game.pier
    tokens = trimmed(parse_tokens(list(rows)))
    new = game.pier.new_cards(tokens)
    drawn = [] if game.over or new.total() > 1 else [card for card in new or cards.MOMOS if card in cards.CARDS]
    for option in [Option(game.pier.tokens), *_amendments(game), *_turns(game, drawn)]:
        if option.tokens == tokens:
            return option.actions
    if missed := catch_up(game, tokens):
        return missed
    if new.total() > 1:
        raise IllegalMove("A turn adds one card, but these are new: {cards}.", cards=" ".join(sorted(new.elements())))
    raise IllegalMove("No single place and push, with its MOMO and inspection, leads to this pier.")


def actions_to(game: CityGame | PierGame, seat: int, rows: Sequence[str]) -> tuple[Action, ...]:
    """What brings the game to exactly this board or pier. Raises IllegalMove with the rule in the way."""
    if isinstance(game, PierGame):
        return _pier_actions(game, rows) if game.pier else ({"type": "fix", "rows": rows},)
    if seat in game.boards_missing:
        return ({"type": "fix", "seat": seat, "rows": rows},)
    tokens = tokens_of("city", rows)
    if found := next((option for option in city_options(game, seat) if option.tokens == tokens), None):
        return found.actions
    if not game.drop or game.part(seat):
        raise IllegalMove("The board has changed, but its player has no move to make just now.")
    return (city_action(game, seat, rows),)


def accepting(game: CityGame | PierGame, seat: int, rows: Sequence[str]) -> Action:
    """Takes a position that breaks the rules: as the move, if one is due and a piece was added; else as a fix."""
    if isinstance(game, PierGame):
        moved = game.pier and not game.over and len(parse_tokens(list(rows))) > len(game.pier.cards)
        return {"type": "accept" if moved else "fix", "turn": game.turn, "rows": rows}
    due = game.drop and not game.part(seat) and game.move_to(seat, tuple(rows)).type
    return {"type": "accept" if due else "fix", "round": game.round, "seat": seat, "rows": rows}


def actions_seen(game: CityGame | PierGame, seat: int, reading: Reading) -> tuple[Action, ...]:
    """The move that a photo shows beyond doubt; nothing if a person should look."""
    if reading.covered or (seat in game.boards_missing if isinstance(game, CityGame) else not game.pier):
        return ()
    options = city_options(game, seat) if isinstance(game, CityGame) else pier_options(game, reading)
    verdict = judge(reading, options)
    return verdict.option.actions if verdict.sure else ()
