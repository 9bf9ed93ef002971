"""Always following the first answer of `hint`, beside greedy play: `python -m bench.hints --help`."""

import argparse
import resource
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random

from scoring import questions
from scoring.city import bonus, shaker
from scoring.city import moves as city_moves
from scoring.city import notation as city_notation
from scoring.city.board import LINE_TILES, SHIPPED_LAYOUTS, City
from scoring.city.moves import CityMove, Offer
from scoring.city.pieces import CUBES, ROUNDS
from scoring.city.score import score as city_score
from scoring.pier import cards
from scoring.pier import moves as pier_moves
from scoring.pier import notation as pier_notation
from scoring.pier import search as pier_search
from scoring.pier.position import Pier, trimmed
from scoring.pier.score import score as pier_score
from scoring.protocol import Answer
from training import self_play


@dataclass
class Tally:
    """The games of one player of one variant."""

    hinted: bool
    scores: list[int] = field(default_factory=list)
    openings: list[float] = field(default_factory=list)  # `expected`, at each game's first hint
    seconds: list[float] = field(default_factory=list)
    goals_asked: int = 0

    def ask(self, question: Answer) -> Answer:
        start = time.process_time()
        answer = questions.hint(question | {"practice": True})
        self.seconds.append(time.process_time() - start)
        if len(self.openings) == len(self.scores):
            self.openings.append(answer["hints"][0]["expected"])
        return answer


def _greedy(city: City, offer: Offer) -> CityMove:
    legal = city_moves.legal_moves(city, offer)
    return max(legal, key=lambda move: city_score(city_moves.play(city, offer, move)).total, default=CityMove())


@dataclass(frozen=True)
class CityGame:
    """Only the first seat is measured; any others play greedily.

    `told` is what the hint is told of the bonus tiles: their `goals`; `nothing`; the `faces` that they show now;
    those of every round so far, its `history`; or that, and the goals of a tile whenever it asks, its `answers`.
    """

    told: str = "goals"
    side: str = "landlocked"
    players: int = 1
    bag: bool = False
    powers: bool = False
    own_layout: bool = False

    def __call__(self, rng: Random, record: Tally) -> int:
        layout = self_play.random_layout(rng) if self.own_layout else SHIPPED_LAYOUTS[self.side]
        cities = [City(side=self.side, layout=layout, bonus=bonus.deal(rng))] * self.players
        powers = frozenset(city_moves.POWERS if self.powers else ())
        bag = dict(CUBES)
        earlier: list[Answer] = []
        known = set(LINE_TILES if self.told == "goals" else ())
        for round_number in range(1, ROUNDS + 1):
            drop = shaker.shake(rng, bag)
            active = (round_number - 1) % self.players
            taken = None
            for seat in sorted(range(self.players), key=lambda seat: seat != active):
                offer = Offer(drop, taken, powers if seat == 0 else frozenset())
                if seat == 0 and record.hinted:
                    question: Answer = {"shake": drop, "taken": taken, "powers": sorted(powers), "seen": list(earlier)}
                    question |= {"round": round_number, "players": self.players, "active": active == 0}
                    move = self._hinted(cities[0], question | {"bag": bag if self.bag else None}, known, record)
                else:
                    move = _greedy(cities[seat], offer)
                if seat == 0 and self.told in ("history", "answers"):
                    earlier.append(self._as_told(cities[0], set()))
                cities[seat] = city_moves.play(cities[seat], offer, move)
                powers -= move.powers
                if seat == active and city_moves.bars_a_colour(round_number):
                    taken = move.type
            if self.bag:
                bag = shaker.bag_after(drop, bag)
        return city_score(cities[0]).total

    def _as_told(self, city: City, known: set[int]) -> Answer:
        position = city_notation.city_json(city)
        goals = [goal if tile in known else None for tile in LINE_TILES for goal in city.goals_of(tile) or ()]
        position["bonus"] = {"columns": goals[:6], "rows": goals[6:]}
        if self.told != "nothing":
            flipped = bonus.flipped(city)
            position["bonus_flipped"] = [tile in flipped for tile in LINE_TILES]
        return position

    def _hinted(self, city: City, question: Answer, known: set[int], record: Tally) -> CityMove:
        """Adds to `known` a tile that the hint asks about."""
        answer = record.ask(question | self._as_told(city, known))
        if self.told == "answers" and "ask_about_tile" in answer:
            known.add(answer["ask_about_tile"])
            record.goals_asked += 1
            answer = record.ask(question | self._as_told(city, known))
        return city_notation.parse_move(answer["hints"][0]["move"] if answer["hints"] else None)


@dataclass(frozen=True)
class PierGame:
    level: int
    own_copy: bool = False  # random fish tracks, and a random deck

    def __call__(self, rng: Random, record: Tally) -> int:
        vendors = self_play.random_deck(rng) if self.own_copy else cards.STAND_IN_DECK
        deck = cards.level_cards(self.level, vendors)
        rng.shuffle(deck)
        pier = Pier({place: deck.pop() for place in cards.RING_PLACES})
        if self.own_copy:
            pier = replace(pier, tracks=self_play.random_tracks(rng))
        for turns_left in reversed(range(cards.level_turns(self.level, vendors))):
            card = deck.pop()
            pier = pier.with_cards(trimmed(pier.placed))  # into the frame that a question's moves are in
            if record.hinted:
                question = pier_notation.pier_json(pier) | {"card": card, "deck": deck, "turns_left": turns_left}
                move = pier_notation.parse_move(record.ask(question)["hints"][0]["move"])
            else:
                move = pier_search.rate(pier, card, [], 0)[0][0]
            pier = pier_moves.play(pier, card, move)
        return pier_score(pier).total


Variant = Callable[[Random, Tally], int]
VARIANTS: dict[str, Variant] = {
    **{f"told-{told}": CityGame(told) for told in ("goals", "nothing", "faces", "history", "answers")},
    **{f"level-{level}": PierGame(level) for level in cards.LEVELS},
    "beachfront": CityGame(side="beachfront"),
    "three-players": CityGame(players=3),
    "bag": CityGame(bag=True),
    "powers": CityGame(powers=True),
    "own-layout": CityGame(side="beachfront", own_layout=True),
    "own-tracks-and-deck": PierGame(2, own_copy=True),
}


def _report(variant: Variant, seeds: range, hinted: bool) -> str:
    record = Tally(hinted)
    for seed in seeds:
        record.scores.append(variant(Random(f"bench {seed}"), record))
    mean = f"{statistics.mean(record.scores):.2f} ± {statistics.stdev(record.scores) / len(seeds) ** 0.5:.2f}"
    if not hinted:
        return f"greedy {mean}"
    figures = [
        f"hints {mean}",
        f"expected {statistics.mean(record.openings):.2f}",
        f"median {statistics.median(record.seconds) * 1000:.0f} ms, worst {max(record.seconds) * 1000:.0f} ms",
    ]
    if record.goals_asked:
        figures.append(f"{record.goals_asked / len(seeds):.1f} tiles asked about")
    return "; ".join(figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=int, nargs="?", default=100)
    parser.add_argument("variants", nargs="*", default=list(VARIANTS), help=", ".join(VARIANTS))
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--greedy", action="store_true", help="also play the same deals for the most points each turn")
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.games)
    for name in args.variants:
        players = (True, False) if args.greedy else (True,)
        reports = [_report(VARIANTS[name], seeds, hinted) for hinted in players]
        print(f"{name}, {args.games} games:", "; ".join(reports), flush=True)
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
