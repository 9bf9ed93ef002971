"""Short ways to set games up and play them, as evidence, and pictures made without a photo.

A seat is given by its id, which is its index unless a board has been removed.
"""

from dataclasses import replace

from scoring.city import moves as city_moves
from scoring.city.moves import POWERS, CityMove, Offer
from scoring.city.settings import CitySettings
from scoring.pier import cards, notation
from scoring.pier import moves as pier_moves
from scoring.pier.position import trimmed
from scoring.pier.settings import PierSettings
from table.city.setup import CitySetup
from table.pier import rework
from table.pier.setup import PierSetup
from table.record.log import Game, beginning
from table.tracker.evidence import Picture, Said, Sighting, Use
from vision.reading import tokens_of

DROP = ("HSP", "RRF", "HHS")
RING = ("R1 R2 R3", "B4 . R5", "B3 R6 B2")


def board(*rows):
    """The given rows at the north-west of an empty board."""
    return tuple(row.ljust(6, ".") for row in (*rows, *[""] * (6 - len(rows))))


def city_setup(names=("Ann", "Bo"), **choices):
    """The first seat begins, unless another `starter` is given."""
    return CitySetup(tuple(names), **{"settings": CitySettings(), "starter": 0} | choices)


def pier_setup(level=0, names=("Ann",), **choices):
    """With the practice set, so that it has a total, unless `practice` is False."""
    return PierSetup(tuple(names), level=level, **{"settings": PierSettings(), "practice": True} | choices)


def played(start, *evidence):
    """The game in memory after one more step of evidence, from a game or a set-up."""
    game = start if isinstance(start, Game) else beginning(start)
    if not game.events and (dealt := game.part.sequel(game.state)):
        game = game.then(*game.entries_for([dealt], joined=True))
    return game.then(*game.entries_for(evidence))


def after(start, *evidence):
    """The state of `played`."""
    return played(start, *evidence).state


def drop(rows=DROP):
    return Said("drop", list(rows))


def lay(seat, letter=None, *cells):
    """A tapped move of the city. With no letter, a pass."""
    return Said("move", CityMove(letter, tuple(sorted(cells))).to_json(), seat)


def cell(seat, letter, place):
    """A corrected cell of the city."""
    return Said("cell", {"type": letter, "cells": [place]}, seat)


def pier_move(pier, card, move):
    """A tapped turn of the pier."""
    return Said("move", {"rows": notation.rows_json(pier.placed), "card": card, "move": move.to_json()}, 0)


def sighting(subject, rows, seat=None, doubts=None, **fields):
    """A sure reading of these rows, but for `doubts`: the chances at some places, which are marked as unsure."""
    shape = len(rows), max(len(row.split() if subject == "pier" else row) for row in rows)
    tokens, doubts = tokens_of(subject, list(rows)), doubts or {}
    return Sighting(subject, shape, tokens, doubts, frozenset(doubts), seat=seat, **fields)


def photo_of(subject, rows, seat=None, doubts=None, use=Use.PLAY, **fields):
    """A phone's picture of one thing. See `sighting`. A city needs a `seat`, unless it goes through `Games.see`."""
    seat = 0 if subject == "pier" else seat
    return Picture((sighting(subject, rows, seat, doubts, **fields),), use)


def scored_table(*boards):
    """A phone's picture for Score, in which it can be seen that no bonus tile is flipped."""
    sightings = (sighting("city", rows, seat, flipped=[False] * 6) for seat, rows in enumerate(boards))
    return Picture(tuple(sightings), Use.SCORE)


def save_score(games, **boards):
    """Scores a table of cities, and saves it under the players' names. Returns its id."""
    game = games.create(city_setup([""], use=Use.SCORE, saved=False), scored_table(*boards.values()))
    games.add(game, *(Said("name", name, seat) for seat, name in enumerate(boards)), Said("saved", True))
    return game


def random_city_game(rng, setup):
    """The drops and tapped moves of a whole legal game.

    The app says the drops of a game that it deals, between the moves, which must then be added one at a time.
    """
    seats, has_powers = len(setup.names), "powers" in setup.house_rules
    cities = [setup.empty_city] * seats
    powers = [frozenset(POWERS if has_powers else ())] * seats
    evidence = []
    for index, deal in enumerate(setup.deals or setup.dealt(rng).deals):
        rows, taken = tuple(deal.split()), None
        if not setup.deals:
            evidence.append(drop(rows))
        for order in range(seats):
            seat = ((setup.starter or 0) + index + order) % seats
            legal = city_moves.legal_moves(cities[seat], Offer(rows, taken, powers[seat]))
            move = rng.choice(legal or [CityMove()])
            if legal or has_powers:  # otherwise the app passes for the seat
                evidence.append(Said("move", move.to_json(), seat))
            cities[seat] = cities[seat].changed(dict.fromkeys(move.cells, move.type))
            powers[seat] -= move.powers
            if order == 0 and city_moves.bars_a_colour(index + 1):
                taken = move.type
    return evidence


def random_pier_game(rng, setup):
    """A photo of the ring, and the tapped turns of a whole legal game. A game that the app deals needs no photo.

    It inspects and finds MOMO more often than chance would.
    """
    deals = setup.deals or setup.dealt(rng).deals
    pier = rework.start(replace(setup, deals=deals)).pier
    evidence = [] if setup.deals else [photo_of("pier", notation.rows_json(pier.placed))]
    for card in deals[cards.RING :]:
        legal = pier_moves.legal_moves(pier, card)
        eventful = [move for move in legal if move.inspect or move.remove]
        move = rng.choice(eventful if eventful and rng.random() < 0.5 else legal)
        evidence.append(pier_move(pier, card, move))
        pier = pier_moves.play(pier, card, move)
        pier = pier.with_cards(trimmed(pier.placed))
    return evidence
