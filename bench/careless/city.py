"""Careless players of Shake That City."""

import itertools
import json
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any
from urllib.parse import parse_qs, urlsplit

from bench.careless import family
from bench.careless.family import NAMES, Family
from bench.careless.lenses import CityView, Lens
from bench.careless.phone import Phone, Site
from scoring.city import bonus, moves, notation, shaker
from scoring.city.board import CELLS, LINE_TILES, City
from scoring.city.moves import CityMove, Offer
from scoring.city.pieces import EMPTY, ROUNDS
from scoring.city.score import score, winners

_CHOICES = 8  # moves that a player thinks about
_FLIPS = 0.7  # the chance that a player remembers to flip their bonus tiles


class CityFamily(Family):
    game = "city"

    def __init__(self, server: Site, lens: Lens, rng: Random) -> None:
        super().__init__(server, lens, rng)
        count = rng.choice([1, 2, 2, 3, 3, 4])
        self.names = list(NAMES[:count])
        self._goals = bonus.deal(rng)
        self.cities = [City(bonus=self._goals)] * count
        self._flips = [self.chance(_FLIPS) for _ in range(count)]
        self._starter = rng.randrange(count)
        self._drop: shaker.Drop | None = None  # None once the game is over
        self._round = 1

    def true_totals(self) -> list[int]:
        return [score(city).total for city in self.cities]

    def true_winners(self) -> list[int]:
        return winners([score(city) for city in self.cities])[0]

    def true_seats(self, positions: list[Any]) -> list[int]:
        """A board that is nobody's gets -1."""

        def agreed(position: Any, seat: int) -> int:
            own = self.cities[seat] if seat >= 0 else City()
            return sum(position["rows"][r][c] == own[r, c] != EMPTY for r, c in CELLS)

        seats = [*range(len(self.cities)), *[-1] * (len(positions) - len(self.cities))]
        return list(
            max(itertools.permutations(seats, len(positions)), key=lambda way: sum(map(agreed, positions, way)))
        )

    def _seat_on(self, phone: Phone, seat_id: str | None = None) -> int:
        """The true seat whose board a page is about."""
        assert self.game_id
        ids = self.server.services.games.get(self.game_id).state.ids
        seat_id = seat_id or parse_qs(urlsplit(phone.url).query).get("seat", [str(ids[0])])[0]
        return self.true_seats(self.export()["positions"])[ids.index(int(seat_id))]

    def truth_at(self, phone: Phone, place: tuple[int, int]) -> str:
        fields = phone.fields(phone.ids("put-")[0])
        if fields["subject"] == ["shake"]:
            return self._drop[place[0]][place[1]] if self._drop else ""
        return self.cities[self._seat_on(phone, fields["seat"][0])][place]

    def _view(self, seats: Sequence[int] | None = None, drop: bool = True, may_cut: bool = True) -> CityView:
        seats = range(len(self.cities)) if seats is None else seats
        boards = {}
        for seat in seats:
            flipped = bonus.flipped(self.cities[seat]) if self._flips[seat] else ()
            goals = [str(goal) for goal in self._goals.goals]
            tiles = [None if tile in flipped else goals[2 * tile : 2 * tile + 2] for tile in LINE_TILES]
            boards[seat] = self.cities[seat].rows, tiles
        cut = self.rng.choice(seats) if may_cut and seats[1:] and self.chance(family.CUTS_A_BOARD_OFF) else None
        return CityView(boards, self._drop if drop else None, self.side(), cut)

    def _choose(self, seat: int, offer: Offer) -> CityMove:
        legal = moves.legal_moves(self.cities[seat], offer)
        thought = self.rng.sample(legal, min(len(legal), _CHOICES))
        return max(
            thought, key=lambda move: score(moves.play(self.cities[seat], offer, move)).total, default=CityMove()
        )

    def _turns(self, number: int) -> Iterator[tuple[int, Offer]]:
        """Shakes, and gives each seat in turn what it may choose from. The caller lays its move."""
        self._drop, self._round, count = shaker.shake(self.rng), number, len(self.cities)
        active = (self._starter + number - 1) % count
        taken = None
        for seat in [(active + n) % count for n in range(count)]:
            before = self.cities[seat]
            yield seat, Offer(self._drop, taken)
            if seat == active and moves.bars_a_colour(number):
                taken = next(
                    (self.cities[seat][cell] for cell in CELLS if self.cities[seat][cell] != before[cell]), None
                )

    def _lay(self, seat: int, offer: Offer, move: CityMove | None = None) -> None:
        self.cities[seat] = moves.play(self.cities[seat], offer, move or self._choose(seat, offer))
        self.story.append(f"seat {seat} has {' '.join(self.cities[seat].rows)} after {offer.drop}")

    def _first_round(self) -> int:
        return self.rng.randint(2, 9) if self.chance(family.JOINS_LATE) else 1

    def answer(self, phone: Phone) -> str | None:
        over = "Final score" in "".join(phone.root.itertext())
        if phone.has("last-round"):
            phone.tap("last-round")
            if self._drop is None:
                phone.tap("complete")
            else:
                phone.tap("goes-on")
                phone.tap("save", round=self._round)
            return "round"
        if over and self._drop is None and (phone.has("missing") or phone.has("by-hand")):
            self._show_what_is_missing(phone)
            return "missing board"
        if phone.has("bonus") and self._drop is None:
            phone.tap("bonus")
            tile = int(parse_qs(urlsplit(phone.url).query)["tile"][0])
            if self.chance(0.5):
                phone.tap(f"goals-{','.join(map(str, self._goals.goals[2 * tile : 2 * tile + 2]))}")
            else:
                phone.tap("earned" if tile in bonus.flipped(self.cities[self._seat_on(phone)]) else "not-earned")
            return "bonus tile"
        return None

    def _show_what_is_missing(self, phone: Phone) -> None:
        """They photograph the table again, or remove a board that is nobody's."""
        if phone.has("missing") and len(self.export()["positions"]) > len(self.cities):
            phone.tap("missing")
            phone.tap("remove")
        else:
            self.photograph(self._view(drop=False, may_cut=False), "score")

    def _photograph_to_score(self) -> None:
        """The whole table, or board by board. They add a board that they see to be lacking."""
        self._drop = None
        seats = self.rng.sample(range(len(self.cities)), len(self.cities))
        self.photograph(self._view(None if self.chance(0.6) else seats[:1], drop=False), "score")
        for _ in range(2 * len(seats) if self.game_id else 0):
            self.fiddle()
            shown = [position for position in self.export()["positions"] if "".join(position["rows"]).strip(EMPTY)]
            lacking = [seat for seat in seats if seat not in self.true_seats(shown)]
            if not lacking and not self.chance(0.15):
                break
            camera = "add" if self.open_game().has("add") else "camera"
            self.photograph(self._view((lacking or seats)[:1], drop=False), "score", camera=camera)

    def score(self) -> None:
        for number in range(1, ROUNDS + 1):
            for seat, offer in self._turns(number):
                self._lay(seat, offer)
        self._photograph_to_score()
        self.linger(self._retake_some)

    def _retake_some(self) -> None:
        some = sorted(self.rng.sample(range(len(self.cities)), self.rng.randint(1, len(self.cities))))
        self.photograph(self._view(some, drop=False), "score", self.phone)

    def _hinted_move(self, offer: Offer) -> CityMove | None:
        """The hint for seat 0, if the page gives one. The page with its button is left open."""
        phone = self.open_game()
        if not phone.has("hint") and (boards := phone.ids("seat-")) and "/whose" in phone.actions():
            seats = self.true_seats(self.export()["positions"])
            if 0 in seats:
                phone.tap(boards[seats.index(0)])
        for marked in ("check-drop", "check", "check-drop"):  # they compare what is marked before they rely on a hint
            if phone.has(marked) and phone.tap(marked):
                self.check_places(phone)
                self.open_game()
        if not phone.has("hint") or phone.url.startswith("/?") or not phone.tap("hint"):
            return None
        if phone.has("taken-none"):
            phone.tap(f"taken-{offer.taken}" if phone.has(f"taken-{offer.taken}") else "taken-none")
        if not phone.ids("lay"):
            return None
        move = notation.parse_move(json.loads(phone.fields("lay")["move"][0]))
        self.outcome.hints += 1
        if move not in moves.legal_moves(self.cities[0], offer):
            self.outcome.illegal_hints += 1
            self.story.append(f"ILLEGAL hint {move} for {offer}")
            return None
        return move

    def hint(self) -> None:
        first = self._first_round()
        whole_table = self.chance(0.5)
        for number in range(1, ROUNDS + 1):
            for seat, offer in self._turns(number):
                if seat or number < first or self.chance(family.FORGETS):
                    self._lay(seat, offer)
                    continue
                for _ in range(1 + self.chance(family.TAKES_IT_TWICE)):
                    view = self._view(None if whole_table else [0])
                    self.photograph(view, "hint")
                if view.cut == 0:
                    self.photograph(self._view([0]), "hint")
                hinted = self._hinted_move(offer) if self.game_id else None
                follows = hinted and self.chance(family.FOLLOWS_THE_HINT)
                if hinted and self.chance(
                    family.TAPS_WHAT_WAS_LAID if follows else family.TAPS_THE_HINT_BUT_LAYS_ANOTHER
                ):
                    self.story.append(f"tapped {hinted}")
                    self.phone.tap("lay")
                elif self.phone.has("pass") and moves.may_pass(self.cities[0], offer) and self.chance(0.5):
                    self.phone.tap("pass")
                self._lay(seat, offer, hinted if follows else None)
            self.fiddle()
        self._photograph_to_score()

    def play(self) -> None:
        first = self._first_round()
        for number in range(1, ROUNDS + 1):
            if number == first:
                self.phone.tap("play-city")
                self.phone.tap("start", players=len(self.names), name=self.rng.sample(self.names, len(self.names)))
                self.game_id = self.phone.game_id
                self.has_names = True
            for seat, offer in self._turns(number):
                self._lay(seat, offer)
                if number >= first and self.chance(0.05):  # before everybody has laid
                    self.photograph(self._view(), "play")
            if number >= first and not self.chance(family.FORGETS):
                for _ in range(1 + self.chance(family.TAKES_IT_TWICE)):
                    phone = self.rng.choice([self.phone, self.phone, self.other_phone])
                    self.photograph(self._view(drop=self.chance(0.85)), "play", phone)
            self.fiddle()
        self._drop = None
        if not self.export()["finished"]:
            self.phone.go(f"/games/{self.game_id}/end")
            self.phone.photograph("camera", self.lens.jpeg(self._view(drop=False)))
