"""A careless player of Pier 1. Their copy has other fish tracks and other spare reds than our stand-ins."""

import json
from collections import Counter
from dataclasses import replace
from random import Random
from typing import Any

from bench.careless import family
from bench.careless.family import NAMES, Family
from bench.careless.lenses import Lens, PierView
from bench.careless.phone import Phone, Site
from scoring.errors import IllegalMove
from scoring.fields import Place
from scoring.pier import cards, moves, notation
from scoring.pier.cards import Card
from scoring.pier.moves import WAYS, PierMove
from scoring.pier.position import Pier, step
from scoring.pier.score import score
from scoring.pier.settings import PierSettings
from table.tracker.evidence import turned_place

TRACKS = notation.parse_tracks(
    [
        ["5", "11", "17", "26"],
        ["3", "7", "9 up", "13", "18"],
        ["2", "5 up", "8", "11 up", "14"],
        ["+1", "1", "2 up", "3", "loop"],
    ]
)
_ABOUT_THE_ORIGIN = (1, 1)  # the shape of a grid whose turning leaves place 0, 0 where it is
_CHOICES = 25  # moves that the player thinks about
_WIDEST = 8  # places, as the table is only so large
_SHOWS_THE_CARD = 0.6


class PierFamily(Family):
    game = "pier"

    def __init__(self, server: Site, lens: Lens, rng: Random) -> None:
        super().__init__(server, lens, rng)
        self.names = [NAMES[0]]
        level = rng.choice(cards.LEVELS)
        vendors = [*cards.VENDORS, *(f"R{number}" for number in rng.sample(range(1, 7), 3)), rng.choice(["R7", "R8"])]
        self._deck = rng.sample(cards.level_cards(level, vendors), cards.RING + cards.level_turns(level, vendors))
        self.pier = Pier({place: self._deck.pop() for place in cards.RING_PLACES}, tracks=TRACKS)
        self._shown = False  # whether the pier has been photographed since it last changed
        self._leaves_momo_in_view = self.chance(0.5)
        self._first_turn = rng.randint(2, len(self._deck) - 2) if self.chance(family.JOINS_LATE) else 1
        if self.chance(0.5):  # or else only when the page asks
            self._enter_the_tracks()

    def _enter_the_tracks(self) -> None:
        self.server.services.profile.change_settings(PierSettings, lambda settings: replace(settings, tracks=TRACKS))

    def true_totals(self) -> list[int]:
        return [score(self.pier).total]

    def true_winners(self) -> list[int]:
        return []

    def true_seats(self, positions: list[Any]) -> list[int]:
        return [0]

    def _as_shown(self) -> tuple[int, Place]:
        """The quarter turns, and then the shift, that lay the true pier over the one on the screen."""
        shown = notation.parse_rows(self.export()["positions"][0]["rows"])
        votes = Counter(
            (quarters, step(there, turned_place(place, _ABOUT_THE_ORIGIN, quarters), -1))
            for quarters in range(4)
            for place, card in self.pier.cards.items()
            for there, other in shown.items()
            if other.card == card
        )
        return votes.most_common(1)[0][0]

    def _on_the_table(self, place: Place) -> Place:
        quarters, shift = self._as_shown()
        return turned_place(step(place, shift, -1), _ABOUT_THE_ORIGIN, -quarters)

    def truth_at(self, phone: Phone, place: Place) -> str:
        return notation.to_tokens(self.pier.placed).get(self._on_the_table(place), notation.EMPTY)

    def fiddle(self) -> None:
        """They compare the screen with the table only while the two should be the same."""
        if self.game_id and self._shown and self.export()["positions"]:
            super().fiddle()

    def answer(self, phone: Phone) -> str | None:
        if phone.has("set-stand-in"):
            self._enter_the_tracks()
            return "tracks"
        if not phone.has("markers"):
            return None
        phone.tap("markers")
        markers = {f"fish-{fish}": marker for fish, marker in enumerate(self.pier.markers)}
        phone.tap("save", points=self.pier.points, momo=self.pier.momo_removed, **markers)
        return "markers"

    def _photograph(self, use: str, card: Card | None = None, phone: Phone | None = None) -> None:
        found = ["M"] * self.pier.momo_removed * self._leaves_momo_in_view
        beside = [*filter(None, [card]), *found]
        self.photograph(PierView(notation.to_tokens(self.pier.placed), self.side(), beside), use, phone)
        self._shown = True

    def _fits_the_table(self, card: Card, move: PierMove) -> bool:
        places = moves.pushed(self.pier, card, move.place, move.push)[0].cards
        return all(max(axis) - min(axis) < _WIDEST for axis in zip(*places, strict=True))

    def _lay(self, card: Card, move: PierMove | None = None) -> None:
        legal = moves.legal_moves(self.pier, card)
        self.rng.shuffle(legal)
        thought = [move for move in legal[: 4 * _CHOICES] if self._fits_the_table(card, move)][:_CHOICES]
        move = move or max(
            thought, key=lambda one: score(moves.play(self.pier, card, one)).total + 2 * bool(one.inspect)
        )
        self.pier = moves.play(self.pier, card, move)
        self._shown = False
        self.story.append(f"{card} by {move} leaves {notation.rows_json(self.pier.placed)} {self.pier.markers}")

    def score(self) -> None:
        while self._deck:
            self._lay(self._deck.pop())
        self._photograph("score")
        self.linger(lambda: self._photograph("score"))

    def _hinted_move(self, card: Card) -> PierMove | None:
        """The page with its button is left open."""
        phone = self.open_game()
        if phone.has("check") and phone.tap("check"):  # they compare what is marked before they rely on a hint
            self.check_places(phone)
            self.open_game()
        if phone.has("drawn") and self.server.services.games.get(self.game_id or 0).state.card != card:
            phone.tap("drawn")
        if phone.ids("card-"):
            if not phone.has(f"card-{card}"):
                phone.tap("every-card")
            phone.tap(f"card-{card}")
        if not phone.has("hint") or not phone.tap("hint") or not phone.ids("lay"):
            return None
        shown = notation.parse_move(json.loads(phone.fields("lay")["move"][0]))
        place, remove, inspect = (at and self._on_the_table(at) for at in (shown.place, shown.remove, shown.inspect))
        assert place
        way = step(self._on_the_table(step(shown.place, WAYS[shown.push])), place, -1)
        move = PierMove(place, next(push for push in WAYS if WAYS[push] == way), remove, inspect)
        self.outcome.hints += 1
        try:
            moves.play(self.pier, card, move)
        except IllegalMove:
            self.outcome.illegal_hints += 1
            self.story.append(f"ILLEGAL hint {move}")
            return None
        return move if self._fits_the_table(card, move) else None

    def hint(self) -> None:
        for turn in range(1, len(self._deck) + 1):
            card = self._deck.pop()
            if turn < self._first_turn or self.chance(family.FORGETS):
                self._lay(card)
                continue
            for _ in range(1 + self.chance(family.TAKES_IT_TWICE)):
                self._photograph("hint", card if self.chance(_SHOWS_THE_CARD) else None)
            self.fiddle()
            hinted = self._hinted_move(card) if self.game_id else None
            follows = hinted and self.chance(family.FOLLOWS_THE_HINT)
            if hinted and self.chance(family.TAPS_WHAT_WAS_LAID if follows else family.TAPS_THE_HINT_BUT_LAYS_ANOTHER):
                self.story.append(f"tapped {hinted}")
                self.phone.tap("lay")
            self._lay(card, hinted if follows else None)
        self._photograph("score")

    def play(self) -> None:
        for turn in range(1, len(self._deck) + 1):
            if turn == self._first_turn:
                self.phone.tap("play-pier")
                self.phone.tap("start", name=self.names)
                self.game_id = self.phone.game_id
                self.has_names = True
                self._photograph("play")
            self._lay(self._deck.pop())
            if turn >= self._first_turn and not self.chance(family.FORGETS):
                for _ in range(1 + self.chance(family.TAKES_IT_TWICE)):
                    self._photograph("play", phone=self.rng.choice([self.phone, self.phone, self.other_phone]))
            self.fiddle()
        if not self.export()["finished"]:
            self._photograph("score")
