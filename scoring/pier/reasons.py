"""A turn in players' words: what to do, and the one best reason for it."""

from collections import Counter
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
    reason, spoken_of = next(_reasons(pier, after, move, deck, last, with_points))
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


def _reasons(
    before: Pier, after: Pier, move: PierMove, deck: Sequence[Card], last: bool, with_points: bool
) -> Iterator[Reason]:
    """Whatever can be said of the turn, the most telling first. There is always something."""
    if move.remove:
        yield Phrase("It finds MOMO, who would cost {points} at the end.", points=MOMO_PENALTY), [move.remove]
    if move.inspect:
        yield _inspection(after, move.inspect)
    landing = step(move.place, WAYS[move.push])
    if last and with_points:
        result = score(after)
        places = [place for run in result.passing for place in run.places]
        yield Phrase("It ends the game on {total}.", total=result.total), places or [landing]
    passed = _passing_runs(before)
    passing = _passing_runs(after)
    for run in passing:
        if not any(_cards_of(after, run) <= _cards_of(before, old) for old in passed):
            yield _new_run(after, run, [] if last else deck)
    yield from _parted_numbers(before, after, move)
    for old in passed:
        if not any(_cards_of(before, old) == _cards_of(after, run) for run in passing):
            lying = [place for place in after.cards if moves.place_before(before, move, place) in old]
            yield Phrase("It gives up a passing run of {length}.", length=len(old)), lying
    if passing:
        yield Phrase("It leaves the passing run of {length} unharmed.", length=len(passing[0])), passing[0]
    yield _line_of_the_card(after, landing, last)


def _inspection(after: Pier, vendor: Place) -> Reason:
    uninspected = after.with_cards(after.placed | {vendor: cards.PlacedCard(after.cards[vendor])})
    row = after.run_through(vendor, ALONG_ROW)
    column = after.run_through(vendor, ALONG_COLUMN)
    if not uninspected.fault(row) and not uninspected.fault(column):
        sentence = Phrase(
            "It passes inspection twice, with a row of {row} and a column of {column}.",
            row=len(row),
            column=len(column),
        )
        return sentence, row + column
    run = column if uninspected.fault(row) else row
    return Phrase("It passes inspection with a run of {length}.", length=len(run)), run


def _new_run(pier: Pier, run: Run, to_come: Sequence[Card]) -> Reason:
    def still_passes(card: Card) -> bool:
        line = {(0, n): laid for n, laid in enumerate([*_cards_of(pier, run).elements(), card])}
        return not Pier(line, rules=pier.rules).fault(tuple(line))

    fits = sum(map(still_passes, to_come))
    if not fits:
        return Phrase("It builds a passing run of {length}.", length=len(run)), run
    if fits == len(to_come):
        return Phrase("It builds a passing run of {length}, which any unseen card could join.", length=len(run)), run
    sentence = Phrase(
        "It builds a passing run of {length}, which {fits} of the {unseen} unseen cards could join.",
        length=len(run),
        fits=fits,
        unseen=len(to_come),
    )
    return sentence, run


def _parted_numbers(before: Pier, after: Pier, move: PierMove) -> Iterator[Reason]:
    doomed = _turned_down(before)
    still_doomed = _turned_down(after)
    if len(still_doomed) < len(doomed):
        safe = after.cards.keys() - still_doomed
        saved = [place for place in safe if moves.place_before(before, move, place) in doomed]
        yield Phrase("It parts equal numbers, which the final inspection would turn face down."), saved


def _can_grow_to_pass(pier: Pier, line: Run) -> bool:
    """Whether more red cards are all that it lacks."""
    laid = [pier.cards[place] for place in line]
    numbers = [number for number in map(cards.number, laid) if number is not None]
    return len(set(numbers)) == len(numbers) and not any(map(cards.is_momo, laid)) and pier.inspectors.isdisjoint(line)


def _line_of_the_card(pier: Pier, landing: Place, last: bool) -> Reason:
    """For a pier in which no run passes."""
    lines = sorted((pier.run_through(landing, way) for way in (ALONG_ROW, ALONG_COLUMN)), key=len, reverse=True)
    if len(lines[0]) == 1:
        return Phrase("It keeps the card out of the way of the other runs."), [landing]
    for line in lines:
        if len(line) > 1 and _can_grow_to_pass(pier, line) and not last:
            return Phrase("It leaves the card in a line of {length} to build on.", length=len(line)), line
    return Phrase("It leaves the card in a line that fails, as {fault}.", fault=pier.fault(lines[0])), lines[0]


def _passing_runs(pier: Pier) -> list[Run]:
    """Longest first."""
    runs = [run for way in (ALONG_ROW, ALONG_COLUMN) for run in pier.runs(way)]
    return sorted((run for run in runs if not pier.fault(run)), key=len, reverse=True)


def _cards_of(pier: Pier, run: Run) -> Counter[Card]:
    return Counter(pier.cards[place] for place in run)


def _turned_down(pier: Pier) -> set[Place]:
    """The cards that would lie face down after the final inspection."""
    return {place for place, card in score(pier).final.cards.items() if card == cards.FACE_DOWN}
