"""The tracker of Shake That City: from all the evidence to the likeliest game, with its doubts."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from scoring.city import moves
from scoring.city.board import CELLS, City
from scoring.city.settings import CitySettings
from table.city import rework
from table.city.setup import CitySetup
from table.city.state import CityState
from table.city.tracker import bonus_tiles, doubts, histories, old_record
from table.city.tracker.counting import Count
from table.city.tracker.drops import CUBES
from table.city.tracker.gathering import Gathered, Player
from table.city.tracker.rounds import JUST_BEFORE, Round
from table.city.tracker.stepping import steps_of
from table.city.tracker.turns import BY_CAMERA, BY_PHONE, Seat
from table.tracker.doubts import About, Doubt
from table.tracker.evidence import Evidence, Shot, ending, last_said, timed

_UNUSED = 5  # tiles on another board, from which one that has never had any is a spare
_SAME_COLOUR_AS_ACTIVE = 3  # votes against a seat being active; laying first is one vote for it
_CLEAR_VOTE = 2


def _seats(setup: CitySetup, gathered: Gathered) -> dict[int, str]:
    """The name of each seat, by id. A spare board is no seat, and a name that it was given goes to the next board."""
    ids = [seat for seat in gathered.players if seat not in gathered.removed] or [max(gathered.players) + 1]
    players = {seat: gathered.player(seat) for seat in ids}
    tiles = {seat: int((player.board.after(-math.inf) > 0).sum()) for seat, player in players.items()}
    names = [setup.names[seat] for seat in ids if seat < len(setup.names)]
    least = 1 if setup.has_open_seats else len(names)
    for seat in reversed(ids) if max(tiles.values()) >= _UNUSED else ():
        if players[seat].board.pictured and not tiles[seat] and len(ids) > least:
            ids = [other for other in ids if other != seat]
    return dict(zip(ids, [*names, *[""] * len(ids)], strict=False))


class _Telling:
    def __init__(self, base: CityState, evidence: Sequence[Evidence]) -> None:
        opening, words = old_record.as_evidence(base)
        self._evidence = timed(words, evidence)
        opening = replace(opening, house_rules=tuple(last_said(evidence, "house rules", opening.house_rules)))
        self._gathered = gathered = Gathered(opening, self._evidence)
        names = _seats(opening, gathered)
        self._ids = tuple(names)
        self._players = [gathered.player(seat) for seat in self._ids]
        settings = gathered.last("settings")
        self._setup = replace(
            opening,
            names=tuple(names.values()),
            side=gathered.last("side", opening.side),
            settings=CitySettings.parse(settings) if settings else opening.settings,
        )
        self._ending = ending(self._evidence)
        self._steady = 2 * sum(picture.steady for _, picture in gathered.pictures) > len(gathered.pictures)
        seats = [Seat(p.board, p.asked, p.tapped, p.passed, self._watched_until(p)) for p in self._players]
        costs = BY_CAMERA if self._steady else BY_PHONE
        powers = "powers" in opening.house_rules
        ended_at = self._ending.at if self._ending and self._ending.cause != "cut short" else math.inf
        self._history = histories.likeliest(seats, gathered.drops, costs, powers, ended_at)
        asked_at = max((time for player in self._players for time in player.asked), default=-math.inf)
        self._count = Count(self._history, self._rounds_said(), self._ending, asked_at)
        self._rounds = self._count.rounds

    def _watched_until(self, player: Player) -> float:
        return self._gathered.watched_until if player.watched else -math.inf

    def _rounds_said(self) -> list[tuple[float, int]]:
        """The set-up's first round counts as a word from before the first picture."""
        said: list[tuple[float, int]] = [(time, word.value) for time, word in self._gathered.words["round"]]
        if self._setup.first > 1 and self._gathered.pictures:
            first_picture, _ = self._gathered.pictures[0]
            said.insert(0, (first_picture - JUST_BEFORE / 2, self._setup.first - 1))
        return said

    def _is_missing(self, seat: int) -> bool:
        """Whether the seat may have laid tiles that nobody has seen."""
        player = self._players[seat]
        if not player.board.looks and self._setup.has_open_seats:
            return True
        seen = max([self._watched_until(player), *player.board.looks])
        if self._ending and seen >= self._ending.at:
            return False

        def is_unknown(played: Round) -> bool:
            turn = played.turns.get(seat)
            if played.stretch and turn:
                return not (turn.move or turn.seen or turn.checked) and seen < played.stretch.span.closed_at < math.inf
            laid = turn or any(owner == seat for owner, _ in played.loose)
            return not laid and seen < played.start and not self._count.end_is_guessed

        return any(is_unknown(played) for played in self._rounds if played.count)

    def _starter(self) -> int | None:
        """The seat that was active in round 1. The active player lays first, and nobody shares their colour."""
        seats = len(self._ids)
        counted_since = max((played.start for played in self._count.unconfirmed if played.is_gap), default=-math.inf)
        for time, said in self._gathered.words["active"][-1:]:
            if said.seat in self._ids and time > counted_since:
                return (self._ids.index(said.seat) - self._count.number_at(time) - said.value + 1) % seats
        if self._setup.starter is not None or (seats == 1 and not self._setup.has_open_seats):
            return self._setup.starter or 0
        votes = Counter[int]()
        for played in self._rounds:
            laid = {seat: turn.move for seat, turn in played.turns.items() if turn.move and turn.move.tiles}
            colours = Counter(min(group.tiles)[1] for group in laid.values())
            for seat, group in laid.items() if played.start > counted_since else ():
                first = all(group.time < other.time for other in laid.values() if other is not group)
                shared = moves.bars_a_colour(played.number) and colours[min(group.tiles)[1]] > 1
                votes[(seat - played.number + 1) % seats] += first - _SAME_COLOUR_AS_ACTIVE * shared
        best, *others = sorted(range(seats), key=lambda seat: -votes[seat])
        # A phone's photos are too few to show who laid first, or to be sure that no round was lost.
        return best if self._steady and (not others or votes[best] >= votes[others[0]] + _CLEAR_VOTE) else None

    def state(self) -> CityState:
        gathered = self._gathered
        steps = steps_of(self._count, self._players)
        seen = [played for played in self._rounds if played.count and played.stretch and played.stretch.drop]
        cut_short = bool(self._ending and self._ending.cause == "cut short")
        shots: dict[int | None, Shot | None] = {seat: player.shot for seat, player in enumerate(self._players)}
        shots[None] = gathered.drops[-1].shot if gathered.drops else None
        state = CityState(
            setup=replace(self._setup, first=self._count.first),
            ids=self._ids,
            next_id=max(gathered.players) + 1,
            drops={played.number: played.stretch.drop for played in seen if played.stretch and played.stretch.drop},
            steps=steps,
            round=self._count.latest,
            starter=self._starter(),
            barred=self._barred(),
            missing=tuple(seat for seat in range(len(self._ids)) if self._is_missing(seat)),
            stopped=self._count.played_out or cut_short,
            cut_short=cut_short,
            shots={seat: shot for seat, shot in shots.items() if shot},
            guesses=tuple(len(player.guesses) for player in self._players),
            north_votes=gathered.north_votes,
            turned=sum(said.value for _, said in gathered.words["north"]) % 4,
            unsure_rounds=self._count.unsure,
        )
        state = self._with_boards(state)
        rivals = [self._rivals(seat) for seat in state.seats]
        typed = [gathered.last("total", seat=seat) for seat in self._ids]
        state = rework.scored(state, typed, rivals)
        found = [self._about_board(state, seat, rivals[seat]) for seat in state.seats if typed[seat] is None]
        found += [self._about_drop(state), self._about_round(state), self._about_owners(state)]
        return replace(state, doubts=tuple(filter(None, found)))

    def _barred(self) -> dict[tuple[int, int], str]:
        said = [(time, word) for time, word in self._gathered.words["barred"] if word.seat in self._ids]
        return {(self._count.number_at(t), self._ids.index(word.seat or 0)): word.value for t, word in said}

    def _with_boards(self, state: CityState) -> CityState:
        """With the goals, each step's results, and each board with all that is known of its bonus tiles."""

        def boards(state: CityState) -> tuple[City, ...]:
            cities = []
            for seat, seat_id in enumerate(self._ids):
                own = [step for step in state.steps if step.seat == seat]
                laid_at = {CELLS.index(cell): step.showed for step in own for cell in step.changes}
                faces = bonus_tiles.faces_by(self._players[seat], math.inf, max(laid_at.values(), default=-math.inf))
                city = replace(rework.board(state, seat), bonus_flipped=faces)
                cities.append(bonus_tiles.with_words(city, self._gathered, seat_id, laid_at))
            return tuple(cities)

        worked = rework.worked_out(state)
        goals = bonus_tiles.goals(state.setup.bonus, self._gathered, boards(worked))
        if goals != state.setup.bonus:
            worked = rework.worked_out(replace(state, setup=replace(state.setup, bonus=goals)))
        return replace(worked, cities=boards(worked))

    def _rivals(self, seat: int) -> dict[tuple[int, int], str]:
        """The seat's doubtful cells on the table, with what else each may hold."""
        board = self._players[seat].board
        _, source, target = board.moved or (0, 0, 0)
        swapped = {source: target, target: source}
        found = doubts.rivals(self._rounds, seat, self._history.trails[seat][0], board)
        return {CELLS[swapped.get(cell, cell)]: letter for cell, letter in sorted(found.items())}

    def _about_board(self, state: CityState, seat: int, rivals: dict[tuple[int, int], str]) -> Doubt | None:
        if not rivals:
            return None
        at_stake = [cell for cell, letter in rivals.items() if rework.swing(state.cities[seat], {cell: letter})]
        own = [step for step in state.steps if step.seat == seat and step.changes]
        lasted = any(state.over or any(cell in step.changes for step in own[:-1]) for cell in at_stake)
        # While the game goes on, any tile may yet count.
        return Doubt(About.PLACES, seat, tuple(rivals), bool(at_stake) or not state.over, lasted)

    def _about_drop(self, state: CityState) -> Doubt | None:
        """Doubtful cubes change no score, so they are marked and never asked about."""
        last = self._rounds[-1]
        if not (state.drop and last.stretch and last.stretch.seen):
            return None
        cubes = {CUBES[cube] for cube in last.stretch.disputed_cubes}
        cubes |= set() if last.movers else last.stretch.seen.unsure
        return Doubt(About.DROP, None, tuple(sorted(cubes)), matters=False) if cubes else None

    def _about_round(self, state: CityState) -> Doubt | None:
        """The number matters only if the game is taken to be over by it."""
        if self._ending and self._ending.cause != "cleared":
            return None
        if not self._count.is_estimated:
            return None
        return Doubt(About.ROUND, matters=state.over, lasted=state.over)

    def _about_owners(self, state: CityState) -> Doubt | None:
        settled = max((time for time, _ in self._gathered.words["owners"]), default=-math.inf)
        if len(state.seats) < 2 or all(time < settled for player in self._players for time in player.guesses):
            return None
        return Doubt(About.OWNERS, lasted=len({city.rows for city in state.cities}) == len(state.seats))


def tell(base: CityState, evidence: Sequence[Evidence]) -> CityState:
    """See `GamePart.tell`."""
    return _Telling(base, evidence).state()
