"""What players are told: instructions, reasons, notes, warnings and errors."""

import re
from random import Random

import pytest

import tablescore
from scoring.city import moves as city_moves
from scoring.city import reasons as city_reasons
from scoring.city import shaker
from scoring.city.board import CELLS
from scoring.city.moves import CityMove, Offer
from scoring.city.notation import parse_city
from scoring.city.score import score as city_score
from scoring.pier import moves as pier_moves
from scoring.pier import reasons as pier_reasons
from scoring.pier.moves import PierMove
from scoring.pier.notation import parse_pier
from scoring.pier.score import score as pier_score
from scoring.pier.settings import PierSettings, deck_warnings
from tests.examples import BONUS, CITY, DROP, PIER, city
from tests.rules.random_positions import random_card, random_city, random_pier


def explained(rows, letter, *cells, drop=("RRR", "SHH", "FPP"), **more):
    offer = Offer(drop, powers=frozenset(city_moves.POWERS))
    return city_reasons.explain(parse_city({"rows": rows, "bonus": BONUS}), offer, CityMove(letter, cells, **more))


def test_a_placement_is_an_instruction_and_a_reason_with_its_cells():
    said = explained(city("", "", "...S"), "R", (2, 0), (2, 1), (2, 2))
    assert (said.instruction, said.gain) == ("Lay the three roads here", 6)
    assert (said.reason, said.places) == ("It earns 3 from roads linked to the concrete.", ((2, 0), (2, 1), (2, 2)))
    said = explained(city("SSS"), "S", (0, 5))
    assert (said.instruction, said.places) == ("Lay the shop here", CELLS[:6])
    assert said.reason == "It flips the bonus tile for four shop tiles in a line, worth 3."


def test_an_instruction_names_the_powers_that_it_spends():
    said = explained(city("F"), "H", (3, 3), (4, 3), turn=1, relocate=((0, 0), (5, 1)))
    assert said.instruction == (
        "First move the factory from row 1, column 1 to row 6, column 2. Turn the pattern, then lay the two homes here"
    )


def test_a_turn_is_an_instruction_and_a_reason_with_its_cards():
    pier = parse_pier({"rows": ["R6 B2 . . R1"]})
    said = pier_reasons.explain(pier, "R4", PierMove((0, -1), "E", inspect=(0, 1)), deck=["R1"])
    assert said.instruction == "Put the red 4 here, push it east, then inspect the red 6"
    assert said.reason == "It passes inspection with a run of 3."
    assert (said.places, said.places_now) == (((0, 0), (0, 1), (0, 2)), ((0, -1), (0, 0), (0, 1)))


def test_parting_a_pair_lights_up_the_pair():
    pier = parse_pier({"rows": ["B2 B2"]})
    said = pier_reasons.explain(pier, "B7", PierMove((-1, 1), "S"), deck=["R1"])
    assert ("parts equal numbers" in said.reason, said.places, said.places_now) == (
        True,
        ((0, 0), (1, 1)),
        ((0, 0), (0, 1)),
    )


@pytest.mark.parametrize("seed", range(25))
def test_any_move_has_a_reason_that_points_at_something(seed):
    rng = Random(seed)
    board, offer = random_city(rng), Offer(shaker.shake(rng))
    if legal := city_moves.legal_moves(board, offer):
        said = city_reasons.explain(board, offer, rng.choice(legal), last=seed % 5 == 0)
        assert re.fullmatch(r"It [^.]+\.", said.reason) and said.places and set(said.places) <= set(CELLS)
    pier, card = random_pier(rng), random_card(rng)
    move = rng.choice(pier_moves.legal_moves(pier, card))
    said = pier_reasons.explain(pier, card, move, ["R1"], last=seed % 5 == 0)
    before, after = {**pier.cards, move.place: card}, pier_moves.pushed(pier, card, move.place, move.push)[0].cards
    assert re.fullmatch(r"It [^.]+\.", said.reason) and said.places
    assert [before[place] for place in said.places_now] == [after[place] for place in said.places]


@pytest.mark.parametrize("seed", range(10))
def test_every_placed_piece_has_a_note(seed):
    board, pier = random_city(Random(seed)), random_pier(Random(seed))
    city_result, pier_result = city_score(board), pier_score(pier)
    assert [bool(city_result.notes_at(cell)) for cell in CELLS] == [board[cell] != "." for cell in CELLS]
    assert all(pier_result.notes_at(place) for place in pier.cards)


def test_a_note_points_at_the_neighbour_that_earns_the_point():
    notes = city_score(parse_city({"rows": city("FPH")})).notes_at((0, 1))
    assert [(note.points, note.because) for note in notes] == [(1, ((0, 0),)), (1, ((0, 2),))]


@pytest.mark.parametrize(
    "question, typed, in_words",
    [
        ({"rows": PIER, "fish": [[1], [1, 2, "x"], [1], [1]]}, "fish[1][2] must", "Space 3 of the 2nd fish must"),
        ({"rows": PIER, "fish": [[], [1], [1], [1]]}, "fish[0] must", "The track of the 1st fish must have 1 to 30"),
        ({"rows": PIER, "momo_removed": 7}, "momo_removed must", "The number of MOMO found must"),
        ({"rows": PIER, "markers": [0, 0, 99, 0]}, "markers[2] must", "The marker of the 3rd fish must"),
        ({"rows": ["R1 B2*"]}, "rows at [0, 1] holds", "row 1, column 2 holds the blue 2"),
        ({"rows": PIER, "move": {"place": [0, 0], "push": "N"}}, "[0, 0] is taken", "that place is taken"),
        ({"rows": CITY, "move": {"type": "P", "cells": [[0, 2]]}}, "[0, 2] is taken", "row 1, column 3 is taken"),
        ({"rows": CITY, "shake": ["RRR"] * 3, "move": None}, "shake has 9", "The drop has 9 road cubes"),
    ],
)
def test_an_error_names_the_field_for_a_program_and_uses_words_for_a_page(question, typed, in_words):
    with pytest.raises(tablescore.TablescoreError) as raised:
        tablescore.play({"card": "R4", "shake": DROP} | question)
    assert typed in str(raised.value) and in_words in raised.value.phrase
    assert not re.search(r"[\[_]", raised.value.phrase)


def test_a_space_may_be_typed_as_it_is_printed():
    printed, spelled = ([[1], [2], ["3"], track] for track in (["10↑", "↺"], ["10 up", "loop"]))
    assert PierSettings.parse({"fish": printed}) == PierSettings.parse({"fish": spelled})


@pytest.mark.parametrize(
    "rows, more, warning",
    [
        (PIER, {}, None),
        ([*PIER, "R2 M M M"], {}, None),
        ([*PIER, "M M M M M"], {}, "5 MOMO"),
        ([*PIER, "M MB"], {"momo_removed": 2}, "4 MOMO"),
        ([*PIER, "B4 B4"], {}, None),
        ([*PIER, "X0 X0"], {}, "two-colour 0 shows more often"),
        (PIER[:2], {}, "only 5"),
    ],
)
def test_a_pier_that_the_box_cannot_hold_is_scored_with_a_warning(rows, more, warning):
    found = tablescore.score({"rows": rows, **more}).get("warnings", [])
    assert [warning in sentence for sentence in found] == ([True] if warning else [])


def test_an_odd_deck_gets_a_word_and_still_opens():
    odd = PierSettings.parse({"deck": ["R1"] * 20}).deck
    assert [("20 red and 0 blue" in one, "2, 3, 4" in one) for one in deck_warnings(odd)] == [
        (True, False),
        (False, True),
    ]
    assert deck_warnings(PierSettings().deck) == []
