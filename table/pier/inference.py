"""The piers that may come next, for a reading to be held against."""

from collections import defaultdict
from collections.abc import Sequence

from scoring.pier import cards, moves, notation
from scoring.pier.cards import Card
from scoring.pier.position import Pier, trimmed
from table.model import Action
from table.pier.actions import PlayCard, TakeBack
from table.pier.state import PierState
from table.seen import Option
from vision.reading import FITS, Reading, Tokens

_CARDS_TRIED = 3
_MORE_LIKELY_THAN_NOT = 0.5


def _tokens(pier: Pier) -> Tokens:
    return notation.to_tokens(trimmed(pier.placed))


def turns(state: PierState, drawn: Sequence[Card]) -> list[Option]:
    """The pier after each legal turn with any of these cards."""
    pier = state.pier
    if not pier or state.over:
        return []
    return [
        Option(_tokens(moves.play(pier, card, move)), (PlayCard(state.turn, card, move),))
        for card in drawn
        for move in moves.legal_moves(pier, card)
    ]


def amendments(state: PierState) -> list[Option]:
    """The pier with its last turn taken back, or made otherwise.

    Adding the turn's MOMO or inspector undoes nothing, as a photo may have been taken before them.
    """
    last = state.steps[-1]
    if state.stopped or not (last.before and last.card and last.move):
        return []
    take_back: tuple[Action, ...] = (TakeBack(last.turn),)
    found = [Option(_tokens(last.before), take_back, undoes=True)]
    for move in moves.legal_moves(last.before, last.card):
        same_push = (move.place, move.push) == (last.move.place, last.move.push)
        only_adds = same_push and last.move.remove in (None, move.remove) and last.move.inspect in (None, move.inspect)
        after = _tokens(moves.play(last.before, last.card, move))
        found.append(Option(after, (*take_back, PlayCard(last.turn, last.card, move)), not only_adds))
    return sorted(found, key=lambda option: option.undoes)


def likely_draws(state: PierState, reading: Reading) -> list[Card]:
    """The cards that a reading may show beyond those on record, likeliest first."""
    assert state.pier
    extra: dict[Card, float] = defaultdict(float)
    for chances in reading.chances.values():
        for token, chance in chances.items():
            extra[notation.from_token(token).card] += chance
    for card in state.pier.cards.values():
        extra[card] -= 1
    new = sorted((card for card in cards.CARDS if extra[card] > FITS), key=lambda card: -extra[card])[:_CARDS_TRIED]
    if any(extra[card] > _MORE_LIKELY_THAN_NOT for card in new):
        return new
    # A MOMO that is laid while another is found leaves the count unchanged.
    return new + sorted(set(cards.MOMOS) & set(state.pier.cards.values()) - set(new))


def options(state: PierState, reading: Reading) -> list[Option]:
    """The pier as it stands, its `amendments`, and each next turn that the reading could show."""
    assert state.pier
    drawn = [state.card] if state.card else []
    if not state.setup.deals:  # the card said to be drawn may be the mistake
        drawn += [card for card in likely_draws(state, reading) if card not in drawn]
    return [Option(_tokens(state.pier)), *amendments(state), *turns(state, drawn)]
