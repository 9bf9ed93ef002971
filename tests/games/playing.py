"""Short ways to set games up and play them, and readings made without a photo."""

from table.city.actions import Lay, SetDrop
from table.pier.actions import PlayCard, SetPier
from table.seen import Seen

from scoring.city import moves as city_moves
from scoring.city import shaker
from scoring.city.moves import CityMove
from scoring.city.settings import CitySettings
from scoring.pier import cards, notation
from scoring.pier import moves as pier_moves
from scoring.pier.settings import PierSettings
from table.city.setup import CitySetup
from table.pier.setup import PierSetup
from table.protocol import part_for
from vision.reading import Reading, tokens_of

DROP = ("HSP", "RRF", "HHS")
RING = ("R1 R2 R3", "B4 . R5", "B3 R6 B2")


def board(*rows):
    """The given rows at the north-west of an empty board."""
    return tuple(row.ljust(6, ".") for row in (*rows, *[""] * (6 - len(rows))))


def city_setup(names=("Ann", "Bo"), **choices):
    return CitySetup(tuple(names), CitySettings(), **choices)


def pier_setup(level=0, **choices):
    return PierSetup(("Ann",), PierSettings(), level=level, **choices)


def after(start, *actions):
    """The state after some actions, from a state or a set-up."""
    state = start if hasattr(start, "apply") else part_for(start.game).start(start)
    for action in actions:
        state = state.apply(action)
    return state


def lay(number, seat, letter, *cells, **options):
    return Lay(number, seat, CityMove(letter, tuple(sorted(cells))), **options)


def texts(notices):
    return [notice.text for notice in notices]


def random_city_game(rng, setup):
    """The actions of a whole legal game."""
    state, actions = after(setup), []
    while not state.over:
        if state.drop:
            seat = state.waiting[0]
            legal = city_moves.legal_moves(state.cities[seat], state.offer(seat))
            actions.append(Lay(state.round, seat, rng.choice(legal or [CityMove()])))
        else:
            actions.append(SetDrop(state.round, shaker.shake(rng, state.most_cubes(state.round))))
        state = state.apply(actions[-1])
    return actions


def random_pier_game(rng, setup):
    """The actions of a whole legal game, which inspects and finds MOMO more often than chance would."""
    deck = list(setup.dealt(rng).deals)
    actions = [SetPier(tuple(notation.token_rows(dict(zip(cards.RING_PLACES, deck, strict=False)))))]
    state = after(setup, *actions)
    for card in deck[cards.RING :]:
        legal = pier_moves.legal_moves(state.pier, card)
        eventful = [move for move in legal if move.inspect or move.remove]
        actions.append(PlayCard(state.turn, card, rng.choice(eventful if eventful and rng.random() < 0.5 else legal)))
        state = state.apply(actions[-1])
    return actions


def photo_of(subject, rows, seat=None, doubts=None, **fields):
    """A sure reading of these rows, but for `doubts`: the chances at some places, which are marked as unsure."""
    tokens, doubts = tokens_of(subject, list(rows)), doubts or {}
    width = len(rows[0].split() if subject == "pier" else rows[0])
    chances = {(r, c): {tokens.get((r, c), "."): 1.0} for r in range(len(rows)) for c in range(width)}
    reading = Reading(
        subject=subject, rows=list(rows), unsure=list(doubts), lattice=None, chances=chances | doubts, **fields
    )
    return Seen.of(reading, seat)
