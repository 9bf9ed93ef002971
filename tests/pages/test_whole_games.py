"""Whole games in a browser, ending on the rules' own totals in History."""

import json
from random import Random

from scoring import questions
from scoring.city import bonus, moves, notation, shaker
from scoring.city.board import City
from scoring.city.moves import CityMove, Offer
from scoring.city.pieces import CUBES, ROUNDS
from tests.examples import BONUS, GOALS, PIER
from tests.pages.scripted import seen
from tests.pages.tracked import own_the_tracks

NAMES = ("Ann", "Ben", "Cat")


def hinted_move(thumb):
    return json.loads(thumb.page.locator("[name=move]").input_value())


def city_total(city):
    return questions.score({"rows": list(city.rows), "bonus": BONUS})["total"]


def as_photographed(city):
    flipped = tuple(tile in bonus.flipped(city) for tile in range(6))
    return seen("city", city.rows, goals=tuple(GOALS), flipped=flipped)


def save_as_ann(thumb):
    thumb.tap("#names")
    thumb.fill("#name-0", "Ann")
    thumb.tap("#save")


def in_history(thumb):
    """Each name with its total, as History lists them. It has only one game."""
    thumb.go("/history")
    [game] = thumb.page.locator(".past-games .results").all()
    return dict(zip(game.locator("bdi").all_inner_texts(), game.locator("b").all_inner_texts(), strict=True))


def test_a_whole_city_game_goes_through_hint_into_score_into_history(site, phone, script, services):
    """Every hint is followed. Only in every other round is the app told so, and the photo shows the rest."""
    rng, city, thumb = Random(3), City(bonus=notation.parse_bonus(BONUS)), phone(site)
    for number in range(1, ROUNDS + 1):
        drop = shaker.shake(rng, CUBES)
        script.photograph(
            thumb, as_photographed(city), seen("shake", drop), camera="#camera" if number > 1 else "#hint"
        )
        if not moves.legal_moves(city, Offer(drop)):
            assert thumb.has("#passed") or number == ROUNDS
            continue
        assert thumb.page.locator("h1").inner_text() == f"Round {number} of 15"
        thumb.tap("#hint", *["#taken-none"] * moves.bars_a_colour(number))
        city = moves.play(city, Offer(drop), notation.parse_move(hinted_move(thumb)))
        thumb.tap("#lay" if number % 2 else "#back")
    thumb.go("/")
    script.photograph(thumb, as_photographed(city), camera="#score")
    assert thumb.text("#total") == str(city_total(city)) and thumb.has("#review")
    save_as_ann(thumb)
    assert in_history(thumb) == {"Ann": str(city_total(city))} and services.games.ids() == [1]


def test_a_whole_pier_game_goes_through_hint_into_score_into_history(site, phone, script, services):
    own_the_tracks(services)
    thumb, position = phone(site), {"rows": PIER, "practice": True}
    for turn, card in enumerate(("R4", "B1", "R1", "B5", "R3", "B6", "R5"), start=1):
        script.photograph(thumb, seen("pier", position["rows"]), camera="#camera" if turn > 1 else "#hint")
        thumb.tap(f"#card-{card}", "#hint")
        position |= questions.play(position | {"card": card, "move": hinted_move(thumb)})
        promised = thumb.text("#show-1").split()[-1]
        thumb.tap("#cancel")
    script.photograph(thumb, seen("pier", position["rows"]))
    total = str(questions.score(position)["total"])
    assert thumb.text("#total") == total == promised and any(position["markers"])
    save_as_ann(thumb)
    assert in_history(thumb) == {"Ann": total} and services.games.ids() == [1]


def turned(rows, quarters):
    for _ in range(quarters):
        rows = ["".join(column) for column in zip(*rows[::-1], strict=True)]
    return rows


def play_round(rng, cities, drop, number):
    taken = None
    for order in range(len(cities)):
        seat = (number - 1 + order) % len(cities)
        offer = Offer(drop, taken)
        move = rng.choice(moves.legal_moves(cities[seat], offer) or [CityMove()])
        cities[seat] = moves.play(cities[seat], offer, move)
        if order == 0 and moves.bars_a_colour(number):
            taken = move.type


def test_three_play_by_photo_from_changing_sides_and_are_asked_once_whose_board_is_whose(site, phone, script):
    """The bonus tiles are read only in the first photo, so afterwards nothing shows where north is."""
    rng, thumb = Random(5), phone(f"{site}/new/city")
    thumb.tap("#players-3")
    for seat, name in enumerate(NAMES):
        thumb.fill(f"#name-{seat}", name)
    thumb.tap("#start")
    cities, asked = [City(bonus=notation.parse_bonus(BONUS))] * 3, 0
    for number in range(1, ROUNDS + 1):
        drop = shaker.shake(rng, CUBES)
        play_round(rng, cities, drop, number)
        side = (number - 1) % 4
        goals = tuple(GOALS) if number == 1 else ()
        order = [(number + n) % 3 for n in range(3)]  # in the first photo, Ben's board comes first
        boards = [seen("city", turned(cities[seat].rows, side), goals=goals) for seat in order]
        script.photograph(thumb, *boards, seen("shake", turned(drop, side)))
        if thumb.has("#owners"):
            asked += 1
            thumb.tap("#owners")
            for seat, name in enumerate(("Ben", "Cat", "Ann")):
                thumb.page.locator(f"[data-names=name-{seat}]", has_text=name).click()
            thumb.tap("#save")
    totals = {name: str(city_total(city)) for name, city in zip(NAMES, cities, strict=True)}
    assert asked == 1 and thumb.text("#winner") == f"{max(totals, key=lambda name: int(totals[name]))} wins"
    assert in_history(thumb) == totals
