"""The final inspection, step by step, and the stars."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from scoring.errors import Phrase
from scoring.fields import Place
from scoring.notes import Note, add_up
from scoring.pier import cards
from scoring.pier.fish import FISH, fish_for
from scoring.pier.notation import rows_json
from scoring.pier.position import ALONG_COLUMN, ALONG_ROW, SHORTEST_RUN, Pier, Run
from scoring.pier.words import FISH_NAMES

PARTS = ("points", "fish", "momo_removed", "momo_left")
_ON_THE_SCORE_BOARD = ("points", "fish")  # the parts that the cards alone do not tell
STARS = (15, 25, 30, 35, 40)
MOMO_POINTS = (0, 1, 3, 6)
MOMO_PENALTY = 2
Step = tuple[Note, Pier]


class PassingRun(NamedTuple):
    """A run that passes the final inspection, and so moves the marker of `fish` by `steps`."""

    places: Run
    fish: int
    steps: int

    def to_json(self) -> dict[str, Any]:
        return {"places": [list(place) for place in self.places], "fish": self.fish, "steps": self.steps}


@dataclass(frozen=True)
class PierScore:
    """A pier's points on the tracks and markers that it has, even made-up ones. See `needs` before showing a total.

    Each step is a note, and the pier once that step is done.
    """

    steps: tuple[Step, ...]

    def needs(self, practice: bool, markers_known: bool = True) -> list[str]:
        """What must be entered before there is a total. With `practice`, made-up tracks will do."""
        start = self.steps[0][1]
        tracks = [] if practice else start.stand_ins
        return [*tracks, "markers"] if start.inspected and not markers_known else tracks

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(note for note, _ in self.steps)

    @property
    def final(self) -> Pier:
        return self.steps[-1][1]

    @property
    def total(self) -> int:
        return sum(note.points for note in self.notes)

    @property
    def parts(self) -> dict[str, int]:
        return add_up(self.notes, PARTS)

    @property
    def stars(self) -> int:
        return sum(self.total >= needed for needed in STARS)

    def notes_at(self, place: Place) -> list[Note]:
        """What becomes of the card at this place in the final inspection, and why."""
        return [note for note in self.notes if place in note.places]

    @property
    def passing(self) -> tuple[PassingRun, ...]:
        """In the order in which they are scored."""
        pier = self.final
        runs = [run for run, _ in _runs_in_order(pier) if not pier.fault(run, pier.rules.inspectors_block_final)]
        return tuple(PassingRun(run, fish_for(len(run)), pier.steps_for(run)) for run in runs)

    @property
    def marker_moves(self) -> list[int]:
        """How often the final inspection moves each fish's marker, not counting moves that the tracks' arrows add."""
        return [sum(run.steps for run in self.passing if run.fish == fish) for fish in range(FISH)]

    @property
    def certain_parts(self) -> dict[str, int | None]:
        """The parts, with None for those that depend on the tracks and the markers."""
        return {part: None if part in _ON_THE_SCORE_BOARD else points for part, points in self.parts.items()}

    @property
    def certain_notes(self) -> tuple[Note, ...]:
        """What the cards alone say. A passing run has its points withheld."""
        passing = {run.places for run in self.passing}
        return tuple(
            replace(note, withheld=note.places in passing)
            for note in self.notes
            if note.places or note.part not in _ON_THE_SCORE_BOARD
        )

    def to_json(self, practice: bool, markers_known: bool = True) -> dict[str, Any]:
        needs = self.needs(practice, markers_known)
        answer = {
            "total": None if needs else self.total,
            "stars": None if needs else self.stars,
            "parts": self.certain_parts if needs else self.parts,
            "markers": None if needs else list(self.final.markers),
            "runs": [run.to_json() for run in self.passing],
            "marker_moves": self.marker_moves,
            "rows": rows_json(self.final.placed),
            "notes": [note.to_json() for note in (self.certain_notes if needs else self.notes)],
            "stand_ins": self.final.stand_ins,
        }
        return answer | {"incomplete": needs} if needs else answer


def _turn_repeats_down(pier: Pier) -> Iterator[Step]:
    runs = [*pier.runs(ALONG_ROW), *pier.runs(ALONG_COLUMN)]
    for number in (0, *cards.NUMBERS):
        copies = {place for place, card in pier.cards.items() if cards.number(card) == number}
        shared = [copies.intersection(run) for run in runs]
        if repeats := sorted({place for places in shared if len(places) > 1 for place in places}):
            pier = pier.with_cards(pier.placed | dict.fromkeys(repeats, cards.PlacedCard(cards.FACE_DOWN)))
            runs = [*pier.runs(ALONG_ROW), *pier.runs(ALONG_COLUMN)]
            why = Phrase("These {number}s share a run, so they turn face down", number=number)
            yield Note("points", tuple(repeats), 0, why), pier


def _runs_in_order(pier: Pier) -> Iterator[tuple[Run, Phrase]]:
    """The runs that are long enough to pass, each with the name of its line: rows first, and shortest first."""
    for way, line in ((ALONG_ROW, Phrase("Row")), (ALONG_COLUMN, Phrase("Column"))):
        for run in sorted((run for run in pier.runs(way) if len(run) >= SHORTEST_RUN), key=len):
            yield run, line


def _score_runs(pier: Pier) -> Iterator[Step]:
    for run, line in _runs_in_order(pier):
        had = pier.points
        named = {"line": line, "length": len(run)}
        if fault := pier.fault(run, pier.rules.inspectors_block_final):
            why = Phrase("{line} of {length} fails: {fault}", fault=fault, **named)
        else:
            pier = pier.rewarded(run)
            fish = FISH_NAMES[fish_for(len(run))]
            if pier.steps_for(run) == 1:
                why = Phrase("{line} of {length} passes: the {fish} moves once", fish=fish, **named)
            else:
                why = Phrase("{line} of {length} passes with no blue: the {fish} moves twice", fish=fish, **named)
        yield Note("points", run, pier.points - had, why), pier


def _tally(pier: Pier) -> Iterator[Note]:
    for fish, marker in enumerate(pier.markers):
        if marker:
            why = Phrase("The {fish} ends on space {marker}", fish=FISH_NAMES[fish], marker=marker)
            yield Note("fish", (), pier.tracks.worth(fish, marker), why)
    if pier.momo_removed:
        points = MOMO_POINTS[min(pier.momo_removed, cards.MOMO_COUNT)]
        yield Note("momo_removed", (), points, Phrase("{count} MOMO found", count=pier.momo_removed))
    for place, card in sorted(pier.cards.items()):
        if cards.is_momo(card):
            yield Note("momo_left", (place,), -MOMO_PENALTY, Phrase("MOMO is still on the pier"))


def score(pier: Pier) -> PierScore:
    """The score if the game ended now."""
    steps = [(Note("points", (), pier.points, Phrase("Points won during play")), pier)]
    steps += _turn_repeats_down(pier)
    steps += _score_runs(steps[-1][1])
    final = steps[-1][1]
    tally = list(_tally(final))
    explained = {place for note in (*(note for note, _ in steps), *tally) for place in note.places}
    if idle := tuple(sorted(final.cards.keys() - explained)):
        steps.append((Note("points", idle, 0, Phrase("In no run of three cards or more")), final))
    return PierScore((*steps, *((note, final) for note in tally)))
