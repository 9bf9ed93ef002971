"""The tracker of Shake That City: from all the evidence to the likeliest game, with its doubts."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scoring.city import moves
from scoring.city.board import CELLS, City
from scoring.city.moves import CityMove
from scoring.city.pieces import ROUNDS
from scoring.city.settings import CitySettings
from table.city import rework
from table.city.setup import CitySetup
from table.city.state import CityState
from table.city.steps import Kind, Step
from table.city.tracker import bonus_tiles, doubts, histories, old_record, rounds
from table.city.tracker.drops import CUBES, Tiles
from table.city.tracker.gathering import Gathered, Player
from table.city.tracker.rounds import TILES_A_ROUND, Round
from table.city.tracker.turns import BY_CAMERA, BY_PHONE, Seat
from table.tracker.doubts import About, Doubt
from table.tracker.evidence import Evidence, Shot, ending, last_said, timed

_UNUSED = 5  # tiles on another board, from which one that has never had any is a spare
_ESTIMATE_SHORT_BY = 3  # rounds, at the most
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
        costs, powers = BY_CAMERA if self._steady else BY_PHONE, "powers" in opening.house_rules
        ended_at = self._ending.at if self._ending and self._ending.cause != "cut short" else math.inf
        self._history = histories.likeliest(seats, gathered.drops, costs, powers, ended_at)
        self._rounds = rounds.sorted_into_rounds(self._history)
        self._end_is_guessed = False
        self._number_the_rounds()

    def _watched_until(self, player: Player) -> float:
        return self._gathered.watched_until if player.watched else -math.inf

    def _number_the_rounds(self) -> None:
        gathered, end = self._gathered, self._ending
        self._anchors: list[tuple[float, int]] = [(time, said.value) for time, said in gathered.words["round"]]
        if self._setup.first > 1 and gathered.pictures:
            self._anchors.insert(0, (gathered.pictures[0][0] - 0.25, self._setup.first - 1))
        asked = any(time >= self._rounds[-1].start for player in self._players for time in player.asked)
        self._played_out = bool(end and end.cause in ("complete", "scored"))
        rounds.number(self._rounds, self._anchors, end.at if end and self._played_out else None, asked)
        if end and end.cause == "cleared" and (short := ROUNDS - self._rounds[-1].number) <= self._slack():
            # The table was cleared so near the end that it is likelier that some rounds were not counted.
            self._played_out, self._end_is_guessed = True, short > 0
            rounds.number(self._rounds, (), end.at, asked)

    def _unanchored(self) -> list[Round]:
        """The rounds since a person last said which round it was."""
        anchored = max((time for time, _ in self._anchors), default=-math.inf)
        return [played for played in self._rounds if played.start > anchored and played.count]

    def _slack(self) -> int:
        """How many rounds may have passed without being counted."""
        if any(played.is_gap for played in self._unanchored()):
            return _ESTIMATE_SHORT_BY
        least = TILES_A_ROUND * (ROUNDS - _ESTIMATE_SHORT_BY)
        full = all(len(trails[0].tiles) >= least for trails in self._history.trails)
        return int(full or not all(played.stretch for played in self._unanchored()))

    def _on_the_table(self, seat: int, tiles: Tiles) -> dict[tuple[int, int], str]:
        """Where tiles were laid. One that came after a tile was moved away has the number of that tile's new cell."""
        _, source, target = self._players[seat].board.moved or (0, 0, 0)
        return {CELLS[source if cell == target else cell]: letter for cell, letter in tiles}

    def _timed_steps(self) -> Iterator[tuple[float, Step]]:
        """Each step, with the time at which its tiles showed."""
        last = next((played for played in reversed(self._rounds) if played.count), None)
        for played in self._rounds:
            is_round = bool(played.count) and not played.is_gap
            number = played.number if is_round else max(played.number + played.is_gap, 1)
            loose = [*played.loose, *((s, turn.move) for s, turn in played.turns.items() if turn.move and not is_round)]
            for seat in sorted({seat for seat, _ in loose}):
                groups = [group for owner, group in loose if owner == seat]
                changes = self._on_the_table(seat, frozenset().union(*(group.tiles for group in groups)))
                kind = Kind.JOIN if played.is_gap or len(groups) > 1 else Kind.FIX
                time = played.start if kind == Kind.JOIN else max(group.time for group in groups)
                yield time, Step(number, seat, kind, changes=changes, showed=max(group.time for group in groups))
            closed = played is not last or self._played_out
            for seat in range(len(self._ids)) if is_round else ():
                yield from self._turn(played, seat, closed)
        for seat, player in enumerate(self._players):
            if moved := player.board.moved:
                move = CityMove(relocate=(CELLS[moved[1]], CELLS[moved[2]]))
                number = max(rounds.number_at(self._rounds, moved[0]), 1)
                yield moved[0] - 0.1, Step(number, seat, Kind.RELOCATE, move, showed=moved[0])

    def _turn(self, played: Round, seat: int, closed: bool) -> Iterator[tuple[float, Step]]:
        turn, number = played.turns.get(seat), played.number
        if turn and turn.move and turn.move.tiles and not turn.half:
            changes = self._on_the_table(seat, turn.move.tiles)
            move = CityMove(min(changes.values()), tuple(sorted(changes)))
            yield turn.move.time, Step(number, seat, Kind.MOVE, move, changes, showed=turn.move.time)
        elif turn and turn.said_pass:
            yield math.inf, Step(number, seat, Kind.MOVE)
        elif closed or (turn and turn.move and not turn.half):
            yield (
                math.inf,
                Step(
                    number,
                    seat,
                    Kind.FORCED_PASS if turn and (turn.seen or turn.checked) and not turn.move else Kind.UNSEEN,
                ),
            )

    def _steps(self) -> tuple[Step, ...]:
        """In order, each with the faces of the bonus tiles as they were seen before the seat laid again."""
        steps = [step for _, step in sorted(self._timed_steps(), key=lambda pair: (pair[1].round, pair[0]))]
        for index, step in enumerate(steps):
            times = [other.showed for other in steps if other.seat == step.seat]
            laid_at = max(other.showed for other in steps[: index + 1] if other.seat == step.seat)
            next_laid = min((time for time in times if time > laid_at), default=math.inf)
            faces = bonus_tiles.faces_by(self._players[step.seat], next_laid, laid_at)
            steps[index] = replace(step, after=City(bonus_flipped=faces))
        return tuple(steps)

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
            return not laid and seen < played.start and not self._end_is_guessed

        return any(is_unknown(played) for played in self._rounds if played.count)

    def _starter(self) -> int | None:
        """The seat that was active in round 1. The active player lays first, and nobody shares their colour."""
        seats = len(self._ids)
        counted_since = max((played.start for played in self._unanchored() if played.is_gap), default=-math.inf)
        for time, said in self._gathered.words["active"][-1:]:
            if said.seat in self._ids and time > counted_since:
                return (self._ids.index(said.seat) - rounds.number_at(self._rounds, time) - said.value + 1) % seats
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
        gathered, steps = self._gathered, self._steps()
        seen = [played for played in self._rounds if played.count and played.stretch and played.stretch.drop]
        first = self._rounds[1].number + 1 if self._rounds[1:] and self._rounds[1].is_gap else 1
        cut_short = bool(self._ending and self._ending.cause == "cut short")
        shots: dict[int | None, Shot | None] = {seat: player.shot for seat, player in enumerate(self._players)}
        shots[None] = gathered.drops[-1].shot if gathered.drops else None
        state = CityState(
            setup=replace(self._setup, first=first),
            ids=self._ids,
            next_id=max(gathered.players) + 1,
            drops={played.number: played.stretch.drop for played in seen if played.stretch and played.stretch.drop},
            steps=steps,
            round=max(self._rounds[-1].number + self._last_counted().is_gap, 1),
            starter=self._starter(),
            barred=self._barred(),
            missing=tuple(seat for seat in range(len(self._ids)) if self._is_missing(seat)),
            stopped=self._played_out or cut_short,
            cut_short=cut_short,
            shots={seat: shot for seat, shot in shots.items() if shot},
            guesses=tuple(len(player.guesses) for player in self._players),
            north_votes=gathered.north_votes,
            turned=sum(said.value for _, said in gathered.words["north"]) % 4,
            unsure_rounds=sum(played.count for played in self._unanchored() if not self._is_sure(played)),
        )
        state = self._with_boards(state)
        rivals = [self._rivals(seat) for seat in state.seats]
        typed = [gathered.last("total", seat=seat) for seat in self._ids]
        state = rework.scored(state, typed, rivals)
        found = [self._about_board(state, seat, rivals[seat]) for seat in state.seats if typed[seat] is None]
        found += [self._about_drop(state), self._about_round(state), self._about_owners(state)]
        return replace(state, doubts=tuple(filter(None, found)))

    def _last_counted(self) -> Round:
        return next((played for played in reversed(self._rounds) if played.count or played.is_gap), self._rounds[0])

    def _is_sure(self, played: Round) -> bool:
        return played.is_sure or (bool(played.stretch) and played is self._rounds[-1])

    def _barred(self) -> dict[tuple[int, int], str]:
        said = [(time, word) for time, word in self._gathered.words["barred"] if word.seat in self._ids]
        return {(rounds.number_at(self._rounds, t), self._ids.index(word.seat or 0)): word.value for t, word in said}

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
        if not any(played.is_gap for played in self._unanchored()):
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
