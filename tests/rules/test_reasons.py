"""A reason must be true of the move that it is given for, even a poor move."""

from random import Random

import pytest

from scoring.city import moves as city_moves
from scoring.city import reasons as city_reasons
from scoring.city import shaker
from scoring.city.moves import CityMove, Offer
from scoring.city.notation import parse_city
from scoring.pier import cards
from scoring.pier import moves as pier_moves
from scoring.pier import reasons as pier_reasons
from scoring.pier.moves import PierMove
from scoring.pier.notation import parse_pier
from tests.examples import BONUS, city
from tests.rules.random_positions import random_card, random_city, random_pier

ONE_OF_THREE = ("FPR", "HHH", "SSS")  # a lone factory, park and road


def laid_before(row, card, deck=("R8",), **options):
    """The reason for sliding a card up to the west end of a row."""
    return pier_reasons.explain(parse_pier({"rows": [row]}), card, PierMove((0, -1), "E"), deck, **options).reason


@pytest.mark.parametrize(
    "row, reason",
    [
        ("B1 B2 R3", "It leaves the card in a line of 4 to build on."),
        ("B1 M R3", "It leaves the card in a line that fails, as MOMO is in it."),
        ("B1 R2* R3", "It leaves the card in a line that fails, as an inspector is already in it."),
        ("B1 R4", "It leaves the card in a line that fails, as it has 4 twice."),
        ("R1 B2 R3", "It gives up a passing run of 3."),
    ],
)
def test_only_a_line_that_can_pass_is_one_to_build_on(row, reason):
    assert laid_before(row, "B4") == reason


@pytest.mark.parametrize(
    "deck, ending",
    [
        (["R1"], "run of 3."),
        (["B7", "M"], "run of 3."),
        (["R7"], "which any unseen card could join."),
        (["R7", "B7", "R-", "R2"], "which 2 of the 4 unseen cards could join."),
    ],
)
def test_a_card_can_join_a_run_only_if_it_would_still_pass(deck, ending):
    assert laid_before("R1 B2", "R4", deck).endswith(ending)


def test_the_last_turn_promises_nothing_for_later():
    assert laid_before("R1 B2", "R4", last=True, with_points=False) == "It builds a passing run of 3."
    assert "fails" in laid_before("B1 B2", "R4", last=True, with_points=False)
    for seed in range(60):
        rng = Random(seed)
        board = random_city(rng)
        offer = Offer(shaker.shake(rng))
        move = rng.choice(city_moves.legal_moves(board, offer) or [CityMove()])
        reason = city_reasons.explain(board, offer, move, last=True, with_points=seed % 2 == 0).reason
        assert not any(word in reason for word in ("later", "room", "within")), reason


def test_a_run_that_is_called_passing_or_open_is_so():
    checked = 0
    for seed in range(150):
        rng = Random(seed)
        pier = random_pier(rng)
        card = random_card(rng)
        move = rng.choice(pier_moves.turns_at(pier, card, rng.choice(pier_moves.open_places(pier))))
        said = pier_reasons.explain(pier, card, move, ["R1", "B5"])
        after = pier_moves.play(pier, card, move)
        if "builds" in said.reason or "unharmed" in said.reason:
            assert after.fault(said.places) is None
            checked += 1
        if "build on" in said.reason:
            assert not any(cards.is_momo(after.cards[place]) for place in said.places)
            checked += 1
    assert checked > 20


@pytest.mark.parametrize(
    "position, letter, cell, reason",
    [
        ({"rows": city("HH")}, "F", (0, 2), "It leaves fewer groups of homes that score."),
        (
            {"rows": city("PPP")},
            "P",
            (0, 3),
            "It makes four park tiles in a line, which may earn the bonus tile of rows 1 and 2.",
        ),
        (
            {"rows": city("HHHHH", "SSSSSS"), "bonus_flipped": [False] * 6},
            "P",
            (0, 5),
            "It earns the bonus tile of rows 1 and 2, whichever goals that has.",
        ),
        # The fourth shop no longer fits in the top row, which leaves the second row's goal, two tiles away.
        ({"rows": city("SSSHH", "HHHH"), "bonus": BONUS}, "R", (0, 5), "It earns 1 from roads linked to the concrete."),
        (
            {"rows": ["PPPPP.", *["PPPPPP"] * 5], "bonus": BONUS, "kept": list(range(7))},
            "P",
            (0, 5),
            "It fills the board.",
        ),
    ],
)
def test_a_placement_has_a_true_reason(position, letter, cell, reason):
    assert city_reasons.explain(parse_city(position), Offer(ONE_OF_THREE), CityMove(letter, (cell,))).reason == reason
