"""Looks one card ahead, to put an expected final score on turns."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from scoring import value
from scoring.fields import Place
from scoring.pier import batch, moves
from scoring.pier.batch import Piers, Turns
from scoring.pier.cards import Card
from scoring.pier.features import FixedParts, worth
from scoring.pier.moves import WAYS, PierMove
from scoring.pier.position import Pier
from scoring.pier.runs import inspections
from scoring.pier.score import score

BUDGET = 900  # candidates × kinds of unseen card × cards on the pier
FEWEST_CANDIDATES = 5
MOST_CANDIDATES = 10
LAST_CANDIDATES = 60  # on the last turn, when rating is cheap: enough to hold three that really differ
_PASS_SIZE = 40_000  # piers × slots²: a pier's turns grow with its cards, and each holds them all. Bounds the memory.
_SAME_WORTH_DIGITS = 4
LIFT = 0.7  # points a turn that looking ahead adds to the network's own play; see bench/hints.py
_LIFTED_TURNS = 10  # a longer game gains no more from it


def _lift(turns_left: int) -> float:
    return LIFT * min(turns_left - 1, _LIFTED_TURNS)


def replies(
    piers: Piers,
    faces: np.ndarray,
    games: FixedParts,
    network: Callable[[np.ndarray], np.ndarray],
    every_card: bool = True,
) -> tuple[Turns, np.ndarray]:
    """The turns open to each pier, and their worth."""
    pushes = batch.pushes(piers, faces)
    turns = pushes.joined(inspections(pushes, every_card))
    return turns, worth(turns.piers, games, network)


def look_ahead(
    piers: Piers, pier: Pier, deck: Sequence[int], turns_left: int, network: value.ValueNetwork
) -> np.ndarray:
    """Each pier's worth, averaged over the next card with the best reply to it."""
    counts = Counter(sorted(deck))
    rests = [list((counts - Counter([face])).elements()) for face in counts]
    games = FixedParts.of([pier] * len(counts), rests, [turns_left - 1] * len(counts))
    which, card = np.divmod(np.arange(len(piers) * len(counts)), len(counts))
    drawn = replace(piers.take(which), game=card)
    faces = np.array(list(counts))[card]
    best = []
    passes = math.ceil(len(drawn) * drawn.cards.shape[1] ** 2 / _PASS_SIZE)
    for some in np.array_split(np.arange(len(drawn)), passes):
        turns, values = replies(drawn.take(some), faces[some], games, network, every_card=False)
        best.append(values[value.best_of_each(values, turns.parent)])
    return np.concatenate(best).reshape(len(piers), -1) @ np.array(list(counts.values())) / len(deck)


def prospect(pier: Pier, deck: Sequence[Card], turns_left: int) -> float:
    """The expected final score before the next card is drawn."""
    if not turns_left:
        return score(pier).total
    piers = Piers.of([pier], len(pier.cards) + 1, [0])
    faces = [batch.encode(card, pier.rules) for card in deck]
    return float(look_ahead(piers, pier, faces, turns_left, value.shipped("pier"))[0]) + _lift(turns_left)


def decode(move: np.ndarray, pier: Pier) -> PierMove:
    """A row of `Turns.moves`, as a move in the frame of the pier that the batch was made from."""
    top, left = batch.frame(pier)

    def place(column: int) -> Place:
        down, across = divmod(int(move[column]), batch.WIDTH)
        return top + down, left + across

    remove, inspect = (place(column) if move[column] else None for column in (batch.REMOVE, batch.INSPECT))
    return PierMove(place(batch.PLACE), list(WAYS)[move[batch.WAY]], remove, inspect)


def rate(
    pier: Pier, card: Card, deck: Sequence[Card], turns_left: int, also: Sequence[PierMove] = ()
) -> list[tuple[PierMove, float]]:
    """The most promising turns and those in `also`, best first, with their expected final scores.

    On the last turn every move is tried, and the scores are exact.
    """
    network = value.shipped("pier")
    faces = [batch.encode(c, pier.rules) for c in sorted(deck)]
    games = FixedParts.of([pier], [faces], [turns_left])
    slots = len(pier.cards) + 2  # this card, and the next
    turns, values = replies(Piers.of([pier], slots, [0]), np.array([batch.encode(card, pier.rules)]), games, network)
    # Moves of equal worth nearly always differ only in where a stray card or an inspector stands.
    order = (
        np.unique(-values.round(_SAME_WORTH_DIGITS), return_index=True)[1]
        if turns_left
        else np.argsort(-values, kind="stable")
    )
    most = np.clip(BUDGET // (len(set(faces)) * slots + 1), FEWEST_CANDIDATES, MOST_CANDIDATES)
    chosen = order[: most if turns_left else LAST_CANDIDATES]
    options = [decode(move, pier) for move in turns.moves[chosen]]
    piers = turns.piers.take(chosen)
    if extra := [move for move in also if move not in options]:
        options += extra
        piers = piers.joined(Piers.of([moves.play(pier, card, move) for move in extra], slots, [0] * len(extra)))
    if turns_left:
        values = look_ahead(piers, pier, faces, turns_left, network) + _lift(turns_left)
    else:
        values = worth(piers, games, network)
    return [(options[n], float(values[n])) for n in np.argsort(-values, kind="stable")]
