"""The final inspection, step by step, and the stars."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from scoring.errors import Phrase
from scoring.fields import Place
from scoring.notes import Note, add_up
from scoring.pier import cards
from scoring.pier.fish import fish_for
from scoring.pier.notation import rows_json
from scoring.pier.position import ALONG_COLUMN, ALONG_ROW, SHORTEST_RUN, Pier
from scoring.pier.words import FISH_NAMES

PARTS = ("points", "fish", "momo_removed", "momo_left")
STARS = (15, 25, 30, 35, 40)
MOMO_POINTS = (0, 1, 3, 6)
MOMO_PENALTY = 2
Step = tuple[Note, Pier]


@dataclass(frozen=True)
class PierScore:
    """Each step is a note, and the pier once that step is done."""

    steps: tuple[Step, ...]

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

    def to_json(self) -> dict[str, Any]:
        return {
            "total": self.total,
            "stars": self.stars,
            "parts": self.parts,
            "markers": list(self.final.markers),
            "rows": rows_json(self.final.placed),
            "notes": [note.to_json() for note in self.notes],
            "stand_ins": self.final.stand_ins,
        }


def _turn_repeats_down(pier: Pier) -> Iterator[Step]:
    for number in (0, *cards.NUMBERS):
        copies = {place for place, card in pier.cards.items() if cards.number(card) == number}
        if len(copies) < 2:
            continue
        shared = [copies.intersection(run) for way in (ALONG_ROW, ALONG_COLUMN) for run in pier.runs(way)]
        if repeats := sorted({place for places in shared if len(places) > 1 for place in places}):
            pier = pier.with_cards(pier.placed | dict.fromkeys(repeats, cards.PlacedCard(cards.FACE_DOWN)))
            why = Phrase("These {number}s share a run, so they turn face down", number=number)
            yield Note("points", tuple(repeats), 0, why), pier


def _score_runs(pier: Pier) -> Iterator[Step]:
    for way, line in ((ALONG_ROW, Phrase("Row")), (ALONG_COLUMN, Phrase("Column"))):
        for run in sorted((run for run in pier.runs(way) if len(run) >= SHORTEST_RUN), key=len):
            before, named = pier, {"line": line, "length": len(run)}
            if fault := pier.fault(run, pier.rules.inspectors_block_final):
                why = Phrase("{line} of {length} fails: {fault}", fault=fault, **named)
            else:
                pier, fish = pier.rewarded(run), FISH_NAMES[fish_for(len(run))]
                if pier.steps_for(run) == 1:
                    why = Phrase("{line} of {length} passes: the {fish} moves once", fish=fish, **named)
                else:
                    why = Phrase("{line} of {length} passes with no blue: the {fish} moves twice", fish=fish, **named)
            yield Note("points", run, pier.points - before.points, why), pier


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
