"""Tracks a game of Pier 1 from a camera's readings. See `table.tracking`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scoring.errors import IllegalMove, Phrase
from scoring.fields import Place
from scoring.pier import cards, notation
from scoring.pier.cards import CARDS, Card
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier, north_west, step, trimmed
from scoring.pier.score import score
from table.errors import Stale
from table.model import Action, End
from table.pier import histories, layouts
from table.pier.actions import Draw, PlayCard, SetPier, TakeBack
from table.pier.histories import History, Played
from table.pier.layouts import Course, Sight
from table.pier.state import PierState
from table.tracking import CLOSE, Act, Doubt, Proof
from vision.reading import Reading

_SAME_GAME = 0.6  # the share of cards that must be on record
_MISFITS = 3  # places that no turn explains, from which a picture is set aside
_TIDYING = 3  # cards gone at once: more than a turn taken back and a MOMO found
_RECORD_READINGS = 3  # what a card on record counts for
_PERSONS_WORD = 50.0  # evidence that no number of readings outweighs
_PROVED = 4.0  # the lead of a card's face over any other, from which the reader may learn it
_SURE_DRAW = 0.5
_LEVEL_UNKNOWN = cards.LEVELS[-1]  # which has every card


def is_a_ring(reading: Reading) -> bool:
    """Whether the cards lie as at the start of a game."""
    return set(reading.tokens) == set(cards.RING_PLACES)


def could_be_a_game(reading: Reading) -> bool:
    """Whether this is a ring, or a pier that has grown from one, and all of it shows."""
    face_up = cards.FACE_DOWN not in reading.tokens.values()
    return face_up and not reading.covered and (is_a_ring(reading) or len(reading.tokens) > cards.RING)


def _set_pier(pier: Pier) -> SetPier:
    return SetPier(tuple(notation.rows_json(pier.placed)), force=True)


def _in_frame(move: PierMove, corner: Place) -> PierMove:
    remove, inspect = (place and step(place, corner, -1) for place in (move.remove, move.inspect))
    return PierMove(step(move.place, corner, -1), move.push, remove, inspect)


class PierTracker:
    def __init__(self, state: PierState) -> None:
        self._closed = False
        self._latest: Reading | None = None
        self._unproved = False
        self._strange: Sight | None = None  # the last picture, if no turn explained it
        self._lying_aside: list[np.ndarray] = []  # where cards lay by the pier when the last turn was made
        self._start_from(state)

    def _start_from(self, state: PierState) -> None:
        """Takes the record as pictures. Its latest turn stays open to amendment."""
        self._base = self._state = state
        self._drawn: Card | None = None
        self._found: list[History] = []
        self._courses: list[Course] = []
        self._lost_track = False
        self._script: list[Act] = []
        self._settled: list[Act] = []  # the script up to where track was lost
        last = state.steps[-1] if state.steps else None
        self._reopened = last if last and last.move and not last.fault else None
        self._start = self._reopened.before if self._reopened else state.pier
        if not self._start:
            return
        course, pier = Course.begin(list(self._start.cards)), self._start
        if self._reopened and (move := self._reopened.move):
            course = course.having_seen(Sight.on_record(pier.placed))
            layout = dict(layouts.pushed(course.layout, course.count, move.place, move.push)[0])
            layout = {place: card for place, card in layout.items() if place != move.remove}
            course, pier = (
                course.with_turn(layouts.Turn(move.place, move.push, move.remove, layout)),
                self._reopened.after,
            )
            course = replace(course, shift=step((0, 0), north_west(layout), -1))
        for _ in range(_RECORD_READINGS):
            course = course.having_seen(Sight.on_record(pier.placed))
        self._courses = [course]

    def restart(self, state: PierState, answered: Sequence[Doubt]) -> None:
        believed = trimmed(self._found[0].pier.placed) if self._found else {}
        self._start_from(state)
        if not state.pier or believed.keys() != state.pier.cards.keys():
            return
        course = self._courses[0]
        vouched = {place for doubt in answered for place in doubt.places}
        bare = set()
        for place, card in trimmed(course.layout).items():
            here = state.pier.placed[place]
            if (place in vouched or here.card != believed[place].card) and here.card in CARDS:
                course.faces[card, CARDS.index(here.card)] += _PERSONS_WORD * _RECORD_READINGS
            if believed[place].inspector and not here.inspector:
                bare.add(card)
        self._courses = [replace(course, said_to_be_bare=frozenset(bare))]

    def _deck(self) -> list[Card]:
        setup = self._state.setup
        deck = cards.level_cards(_LEVEL_UNKNOWN if setup.level is None else setup.level, setup.settings.deck)
        for _ in range(min(self._start.momo_removed if self._start else 0, deck.count("M"))):
            deck.remove("M")
        return deck

    def _most_turns(self) -> int:
        setup = self._state.setup
        last = cards.level_turns(_LEVEL_UNKNOWN if setup.level is None else setup.level, setup.settings.deck)
        played = len(self._start.cards) + self._start.momo_removed - cards.RING if self._start else 0
        return len(self._found[0].turns) if self._state.finished and self._found and not self._closed else last - played

    def recognises(self, reading: Reading) -> bool:
        """Whether these cards may be this game's: some turns on, or partly tidied away."""
        pier = self._found[0].pier if self._found else self._base.pier
        if not pier:
            return could_be_a_game(reading)
        seen = notation.from_tokens(reading.tokens)
        if is_a_ring(reading):  # a ring of the same cards in another order is another game
            ring = self._state.steps[0].after.cards if self._state.steps else pier.cards
            agreeing = sum(ring.get(place) == here.card for place, here in seen.items())
            return agreeing >= _SAME_GAME * cards.RING and len(pier.cards) <= cards.RING + 1
        shown = Counter(here.card for here in seen.values() if here.card != cards.FACE_DOWN)
        return (shown & Counter(pier.cards.values())).total() >= _SAME_GAME * min(shown.total(), len(pier.cards))

    def see(self, reading: Reading) -> bool:
        """Takes a reading of the pier. Returns False, and takes nothing, if it shows no state of this game."""
        sight = Sight.of(reading)
        if not self._courses:
            return could_be_a_game(reading) and self._begin(reading, sight)
        shown, before = len(reading.tokens) + len(reading.covered), self._courses[0]
        gone = len(before.layout) - shown
        inspecting = cards.FACE_DOWN in reading.tokens.values()
        if gone >= _TIDYING or (self._state.finished and inspecting) or not self.recognises(reading):
            return False
        courses = layouts.advanced(self._courses, sight, histories.prior(self._deck()), self._most_turns())
        if self._state.finished and len(courses[0].turns) < len(before.turns):
            return False  # tidying up must not take the last turn back
        if len(courses[0].misfits(sight)) >= _MISFITS:
            return self._see_strange(reading, sight)
        self._courses, self._latest, self._unproved, self._strange, self._closed = courses, reading, True, None, False
        self._see_drawn(reading, len(courses[0].turns) != len(before.turns))
        return True

    def _begin(self, reading: Reading, sight: Sight) -> bool:
        placed = notation.from_tokens(reading.tokens)
        inspectors = frozenset(place for place, here in placed.items() if here.inspector and not is_a_ring(reading))
        settings, known = self._state.setup.settings, self._state.pier
        pier = known or Pier({}, tracks=settings.tracks, rules=settings.rules)
        left = max(cards.INSPECTORS - len(inspectors), 0)
        self._start = replace(pier.with_cards(placed), inspectors=inspectors, inspectors_left=left)
        self._courses = [Course.begin(list(placed)).having_seen(sight)]
        self._latest, self._unproved, self._strange = reading, True, None
        self._see_drawn(reading, moved=False)
        return True

    def _see_strange(self, reading: Reading, sight: Sight) -> bool:
        """One picture that no turn explains is set aside. After two in a row, the table is taken as it lies."""
        again, self._strange = self._strange is not None, sight
        if not again or self._state.finished or not could_be_a_game(reading):
            return False
        self._settled, self._script = self._settled + self._script, []
        self._base, self._reopened, self._lost_track = self._state, None, True
        return self._begin(reading, sight)

    def _see_drawn(self, reading: Reading, moved: bool) -> None:
        """The drawn card is one that has been laid face up by the pier since the last turn."""
        if moved:
            self._drawn, self._lying_aside = None, [np.asarray(card.centre) for card in reading.nearby]
        half_a_card = reading.lattice.pitch(np.zeros((1, 2))) / 2 if reading.nearby else 0
        for card in reading.nearby:
            face = notation.from_token(card.token).card
            new = all(np.hypot(*(card.centre - aside)) > half_a_card for aside in self._lying_aside)
            if new and face in CARDS and card.chances[card.token] > _SURE_DRAW:
                found = cards.is_momo(face) and self._state.pier and "M" not in self._state.unseen(self._state.pier)
                self._drawn = self._drawn if found and self._state.setup.level is not None else face

    def close(self) -> None:
        self._closed = True

    def script(self, state: PierState) -> list[Act]:
        self._state = state
        if not self._start or self._base.stopped:
            return []
        self._found = histories.likeliest(self._courses, self._start, self._deck())
        best, acts, after = self._found[0], list[Act](), self._base
        turns = list(zip([best.start, *(turn.after for turn in best.turns)], best.turns, strict=False))
        recorded = self._reopened.before if self._reopened else self._base.pier
        start_differs = not recorded or trimmed(best.start.placed) != recorded.placed

        def do(*actions: Action) -> None:
            nonlocal after
            for action in actions:
                after = after.apply(action)
            acts.append(actions)

        if self._reopened:
            if turns and not start_differs and trimmed(turns[0][1].after.placed) == self._reopened.after.placed:
                del turns[0]
            else:
                do(TakeBack(self._reopened.turn))
        if start_differs:
            do(_set_pier(best.start))
        for before, turn in turns:
            do(self._turn_action(after, before, turn))
        if self._closed and not after.over and self._all_dealt(after):
            do(End(complete=True))
        if self._drawn and not after.over and not after.card:
            do(Draw(after.turn, self._drawn))
        self._script = acts
        return self._settled + acts

    @staticmethod
    def _turn_action(state: PierState, before: Pier, turn: Played) -> Action:
        """The turn itself, or if the rules will not have it, the pier that it left."""
        if turn.move:
            action = PlayCard(state.turn, turn.card, _in_frame(turn.move, north_west(before.cards)))
            try:
                state.apply(action)
            except (IllegalMove, Stale):
                return _set_pier(turn.after)
            return action
        return _set_pier(turn.after)

    def _all_dealt(self, state: PierState) -> bool:
        """Whether the only cards not accounted for are MOMO, which may have been found before the camera joined."""
        joined = len(state.steps[0].after.cards) > cards.RING or self._lost_track
        return joined and state.last - state.turn < state.unseen().count("M")

    def remarks(self, state: PierState) -> list[Action]:
        return []

    def _disputed(self) -> set[Place]:
        """The places at which a close rival differs, in the frame of the likeliest history."""
        best, *rivals = self._found
        disputed = set()
        for rival in rivals:
            shift = step(rival.course.shift, best.course.shift, -1)
            other = {step(place, shift): here for place, here in rival.pier.placed.items()}
            disputed |= {place for place, _ in best.pier.placed.items() ^ other.items()}
        return disputed

    def doubts(self, state: PierState) -> list[Doubt]:
        self._state = state
        if not self._found or not state.pier:
            return []
        best, *rivals = self._found
        unexplained = self._contradicted(best) | (
            best.course.misfits(Sight.of(self._latest)) if self._latest else set()
        )
        irregular = any(not turn.move for turn in best.turns) or state.stopped != self._base.stopped
        guessed = bool(unexplained or irregular or self._lost_track or self._strange or state.scores[0].incomplete)
        other_scores = [rival for rival in rivals if score(rival.pier).total != score(best.pier).total]
        places = self._disputed() | unexplained
        if not (places or other_scores or guessed):
            return []
        matters = guessed or bool(other_scores) or not state.over  # while the game goes on, any card may yet count
        lasted = state.over or self._lost_track or any(_differ_earlier(best, rival) for rival in other_scores)
        marks = {step(place, north_west(best.pier.cards), -1) for place in places} & state.pier.cards.keys()
        text = Phrase("Is this the pier?")
        return [Doubt("pier", 0, text, state.rows("pier"), tuple(sorted(marks)), matters, lasted)]

    def _contradicted(self, best: History) -> set[Place]:
        """The places where the deck or the rules have overruled what the pictures plainly show."""
        evidence, inspectors = best.course.evidence(), best.course.inspectors[-1]
        places = set()
        for place, card in best.course.layout.items():
            odds = inspectors.get(card, 0) * (-1 if place in best.pier.inspectors else 1)
            if evidence[card].max() - evidence[card, CARDS.index(best.names[card])] > CLOSE or odds > CLOSE:
                places.add(place)
        return places

    def proofs(self) -> list[Proof]:
        """The cards that every reading and every rival agree on."""
        reading, unproved, self._unproved = self._latest, self._unproved, False
        if not reading or not unproved or not self._found:
            return []
        best = self._found[0]
        shift, evidence = best.course.shift, np.sort(best.course.evidence(), axis=1)
        placed = {step(place, shift): here for place, here in best.pier.placed.items()}
        if placed.keys() != reading.tokens.keys():
            return []
        clear = {
            place for place, card in best.course.layout.items() if evidence[card, -1] - evidence[card, -2] > _PROVED
        }
        places = {step(place, shift) for place in clear - self._contradicted(best) - self._disputed()}
        return [Proof(reading, notation.rows_json(placed), sorted(places))]


def _differ_earlier(best: History, rival: History) -> bool:
    """Whether two histories had parted before the latest turn."""
    piers = [[history.start, *(turn.after for turn in history.turns)][: len(best.turns)] for history in (best, rival)]
    return piers[0] != piers[1]
