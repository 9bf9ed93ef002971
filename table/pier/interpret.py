"""What a pier, from a photo or a person's word, means for a game of Pier 1."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from scoring.errors import IllegalMove, Phrase
from scoring.pier import cards, notation
from scoring.pier.position import Pier, trimmed
from scoring.pier.words import card_name
from table.pier import corrections, inference, untracked
from table.pier.actions import Draw, SetPier
from table.pier.state import PierState
from table.seen import (
    QUARTERS,
    Answer,
    Finding,
    Option,
    Seen,
    asking,
    judge,
    keep_anyway,
    once_confirmed,
    turned_rows,
    yes,
)
from vision.reading import Reading

CLEAR_MARGIN = 2  # cards by which a turned photo must match the record better, as a single one may be misread


def interpret(state: PierState, seen: Sequence[Seen], correcting: bool = False) -> Finding:
    """See `GamePart.interpret`."""
    pier = replace(_upright(state, seen[0]), seat=0)
    finding = _pier(state, pier, correcting)
    if finding.questions or not pier.reading:
        return finding
    for action in finding.actions:
        state = state.apply(action)
    return finding + _drawn(state, pier.reading)


def _drawn(state: PierState, reading: Reading) -> Finding:
    """One card that lies face up beside the pier is the card that was drawn."""
    card = untracked.drawn_card(reading.surely_nearby)
    return Finding((Draw(state.turn, card),)) if card and state.pier and not state.over else Finding()


def _pier(state: PierState, pier: Seen, correcting: bool) -> Finding:
    if state.pier and not correcting and (option := _shown(state, pier)):
        if not option.undoes:
            return Finding(option.actions)
        if len(option.actions) == 1:
            return asking(pier, Phrase("Has the last turn been taken back?"), yes(*option.actions))
        return asking(pier, Phrase("Has the last turn been changed?"), yes(*option.actions))
    finding = _exactly(state, pier)
    return once_confirmed(finding, pier, Phrase("Is this the pier?")) if pier.unsure else finding


def _in_common(recorded: Pier, rows: Sequence[str]) -> int:
    """The most cards that lie as they do on record, however the two piers are shifted."""
    placed = notation.parse_rows(list(rows))
    shifts = Counter(
        (r - a, c - b)
        for (r, c), here in placed.items()
        for (a, b), card in recorded.cards.items()
        if here.card == card
    )
    return max(shifts.values(), default=0)


def _upright(state: PierState, seen: Seen) -> Seen:
    """A photo from another side of the table, turned to lie as the record does."""
    if not state.pier or not seen.reading or " " not in seen.rows[0]:
        return seen
    matches = [_in_common(state.pier, turned_rows(seen.rows, quarters)) for quarters in QUARTERS]
    return seen.turned(matches.index(max(matches))) if max(matches) >= matches[0] + CLEAR_MARGIN else seen


def _shown(state: PierState, seen: Seen) -> Option | None:
    """The pier as it stands, an amendment or a next turn, if that was seen beyond doubt."""
    assert state.pier
    if seen.reading:
        verdict = judge(seen.reading, inference.options(state, seen.reading))
        return verdict.option if verdict.sure and not seen.reading.covered else None
    placed = trimmed(notation.parse_rows(list(seen.rows)))
    new = [card for card in state.pier.lacks(placed) or cards.MOMOS if card in cards.CARDS]
    drawn = [card for card in new[: len(cards.MOMOS)] if card == state.card or not state.setup.deals]
    options = [
        Option(notation.to_tokens(state.pier.placed)),
        *inference.amendments(state),
        *inference.turns(state, drawn),
    ]
    return next((option for option in options if option.tokens == notation.to_tokens(placed)), None)


def _exactly(state: PierState, seen: Seen) -> Finding:
    """What gives exactly these rows; else a question."""
    action, placed = SetPier(tuple(seen.rows)), notation.parse_rows(list(seen.rows))
    ways = corrections.histories(state, placed)
    if len(ways) > 1:
        return _which_way(seen, ways)
    try:
        after = state.apply(action)
    except IllegalMove as error:
        return asking(seen, error.phrase, keep_anyway(replace(action, force=True)))
    if seen.reading and after.steps[: len(state.steps)] != state.steps:
        return asking(seen, Phrase("The photo differs from what is on record. Is this the pier?"), yes(action))
    return Finding((action,))


def _which_way(seen: Seen, ways: Sequence[PierState]) -> Finding:
    """Asks about the first turn in which the ways differ."""
    turns = next(
        steps for steps in zip(*(way.steps for way in ways), strict=False) if steps.count(steps[0]) < len(steps)
    )
    by_card = len({step.card for step in turns}) == len(turns)
    answers = []
    for choice, (way, step) in enumerate(zip(ways, turns, strict=True)):
        about = {"turn": step.turn, "card": card_name(step.card or cards.FACE_DOWN), "total": way.totals[0]}
        if by_card:
            label = Phrase("The {card} came first", **about)
        elif step.move and step.move.inspect:
            label = Phrase("Turn {turn}: the {card}, with an inspection (score {total})", **about)
        else:
            label = Phrase("Turn {turn}: the {card}, with no inspection (score {total})", **about)
        answers.append(Answer(label, (SetPier(tuple(seen.rows), choice=choice),)))
    if len({step.card for step in turns}) > 1:
        return asking(seen, Phrase("Two turns have been played. Which card came first?"), *answers)
    return asking(seen, Phrase("The score depends on when the inspector was placed. How was it?"), *answers)
