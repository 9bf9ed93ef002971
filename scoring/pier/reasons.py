"""A turn in players' words: what to do, and the one best reason for it."""

from collections.abc import Iterable, Iterator, Sequence

from scoring.errors import Phrase
from scoring.fields import Place
from scoring.hint import Explanation
from scoring.pier import cards, moves
from scoring.pier.cards import Card
from scoring.pier.moves import WAYS, PierMove
from scoring.pier.position import ALONG_COLUMN, ALONG_ROW, Pier, Run, step
from scoring.pier.score import MOMO_PENALTY, score
from scoring.pier.words import WAY_NAMES, card_name

Reason = tuple[Phrase, Iterable[Place]]


def explain(
    pier: Pier, card: Card, move: PierMove, deck: Sequence[Card], last: bool = False, with_points: bool = True
) -> Explanation:
    """`deck` is the unseen cards, and `last` says that no turn follows. Raises IllegalMove."""
    after = moves.play(pier, card, move)
    reason, spoken_of = next(_reasons(pier, after, move, deck, last and with_points))
    places = tuple(sorted(set(spoken_of)))
    now = tuple(moves.place_before(pier, move, place) for place in places)
    return Explanation(
        _instruction(card, move, after), reason, places, now, score(after).total - score(pier).total, with_points
    )


def _instruction(card: Card, move: PierMove, after: Pier) -> Phrase:
    named = {"card": card_name(card), "way": WAY_NAMES[move.push]}
    if move.inspect:
        named["vendor"] = card_name(after.cards[move.inspect])
    if move.remove and move.inspect:
        return Phrase("Put the {card} here, push it {way}, remove MOMO, then inspect the {vendor}", **named)
    if move.inspect:
        return Phrase("Put the {card} here, push it {way}, then inspect the {vendor}", **named)
    if move.remove:
        return Phrase("Put the {card} here, push it {way}, then remove MOMO", **named)
    return Phrase("Put the {card} here and push it {way}", **named)


def _reasons(before: Pier, after: Pier, move: PierMove, deck: Sequence[Card], last: bool) -> Iterator[Reason]:
    """Whatever can be said for the turn, the most telling first. There is always something."""
    if move.remove:
        yield Phrase("It finds MOMO, who would cost {points} at the end.", points=MOMO_PENALTY), [move.remove]
    if move.inspect:
        yield _inspection(after, move.inspect)
    landing, passing = step(move.place, WAYS[move.push]), _passing_runs(after)
    if last:
        result = score(after)
        scoring = _passing_runs(result.final, after.rules.inspectors_block_final)
        places = [place for run in scoring for place in run]
        yield Phrase("It ends the game on {total}.", total=result.total), places or [landing]
    known = [_cards_of(before, run) for run in _passing_runs(before)]
    for run in passing:
        if _cards_of(after, run) not in known:
            yield _new_run(after, run, deck)
    doomed, still_doomed = _turned_down(before), _turned_down(after)
    if len(still_doomed) < len(doomed):
        saved = [
            place for place in after.cards.keys() - still_doomed if moves.place_before(before, move, place) in doomed
        ]
        yield Phrase("It parts equal numbers, which the final inspection would turn face down."), saved
    if passing:
        yield Phrase("It leaves the passing run of {length} unharmed.", length=len(passing[0])), passing[0]
    line = max((after.run_through(landing, way) for way in (ALONG_ROW, ALONG_COLUMN)), key=len)
    if len(line) > 1:
        yield Phrase("It leaves the card in a line of {length} to build on.", length=len(line)), line
    yield Phrase("It keeps the card out of the way of the other runs."), [landing]


def _inspection(after: Pier, vendor: Place) -> Reason:
    uninspected = after.with_cards(after.placed | {vendor: cards.PlacedCard(after.cards[vendor])})
    row, column = (after.run_through(vendor, way) for way in (ALONG_ROW, ALONG_COLUMN))
    if not uninspected.fault(row) and not uninspected.fault(column):
        sentence = Phrase(
            "It scores a row of {row} and a column of {column} at once.", row=len(row), column=len(column)
        )
        return sentence, row + column
    run = column if uninspected.fault(row) else row
    return Phrase("It scores a run of {length} now, whatever happens to it later.", length=len(run)), run


def _new_run(pier: Pier, run: Run, deck: Sequence[Card]) -> Reason:
    numbers = {cards.number(card) for card in _cards_of(pier, run)} - {None}
    sentence = Phrase(
        "It builds a passing run of {length}, which {fits} of the {unseen} unseen cards could join.",
        length=len(run),
        fits=sum(cards.number(card) not in numbers and not cards.is_momo(card) for card in deck),
        unseen=len(deck),
    )
    return sentence, run


def _passing_runs(pier: Pier, inspectors_block: bool = True) -> list[Run]:
    """Longest first."""
    runs = [run for way in (ALONG_ROW, ALONG_COLUMN) for run in pier.runs(way)]
    return sorted((run for run in runs if not pier.fault(run, inspectors_block)), key=len, reverse=True)


def _cards_of(pier: Pier, run: Run) -> list[Card]:
    return [pier.cards[place] for place in run]


def _turned_down(pier: Pier) -> set[Place]:
    """The cards that would lie face down after the final inspection."""
    return {place for place, card in score(pier).final.cards.items() if card == cards.FACE_DOWN}
