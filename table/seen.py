"""What was seen on the table, and what it comes to: actions to record, and questions to ask."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from scoring.errors import Phrase
from scoring.fields import Place
from table.model import Action, Rows
from vision.reading import DECISIVE, Reading, Tokens, ranked

QUARTERS = range(4)


def _grid(rows: Sequence[str]) -> tuple[list[list[str]], str]:
    """Each place's token, and what separates them: a space, or nothing where each is one letter."""
    gap = " " if any(" " in row for row in rows) else ""
    return [row.split() if gap else list(row) for row in rows], gap


def turned_rows(rows: Sequence[str], quarters: int) -> Rows:
    """Equally long rows, after some quarter turns clockwise."""
    grid, gap = _grid(rows)
    for _ in range(quarters % 4):
        grid = [list(column) for column in zip(*reversed(grid), strict=True)]
    return tuple(gap.join(row) for row in grid)


def turned_place(place: Place, rows: Sequence[str], quarters: int) -> Place:
    """Where a place of `rows` is in `turned_rows`."""
    (row, column), height, width = place, len(rows), len(_grid(rows)[0][0])
    for _ in range(quarters % 4):
        row, column, height, width = column, height - 1 - row, width, height
    return row, column


@dataclass(frozen=True)
class Seen:
    """One thing on the table. With no `reading`, the rows are a person's word.

    `seat` says whose it is, if that is known. `index` says which thing of its photo it is, and
    `quarters` how far it has been turned from the way that it was read.
    """

    subject: str
    rows: Sequence[str]
    seat: int | None = None
    reading: Reading | None = None
    index: int = 0
    quarters: int = 0

    @classmethod
    def of(cls, reading: Reading, seat: int | None = None) -> "Seen":
        """What a photo was read to show."""
        return cls(reading.subject, reading.rows, seat, reading)

    @property
    def unsure(self) -> frozenset[Place]:
        """The places that are doubtful or hidden."""
        return self.reading.covered.union(self.reading.unsure) if self.reading else frozenset()

    def turned(self, quarters: int) -> "Seen":
        """A reading, after some quarter turns clockwise. A person's word is never turned."""
        if not quarters or not self.reading:
            return self
        rows = turned_rows(self.rows, quarters)
        moved = {place: turned_place(place, self.rows, quarters) for place in {*self.reading.chances, *self.unsure}}
        reading = replace(
            self.reading,
            rows=list(rows),
            unsure=[moved[place] for place in self.reading.unsure],
            chances={moved[place]: chances for place, chances in self.reading.chances.items()},
            covered=frozenset(moved[place] for place in self.reading.covered),
        )
        return replace(self, rows=rows, reading=reading, quarters=(self.quarters + quarters) % 4)


@dataclass(frozen=True)
class Option:
    """A position that the table may be in, and the actions that bring the game there.

    It `undoes` something if it takes away a piece that is on record.
    """

    tokens: Tokens
    actions: tuple[Action, ...] = ()
    undoes: bool = False


@dataclass(frozen=True)
class Verdict:
    """The likeliest option. It `fits` if no place rules it out, and is `sure` if no other comes close either."""

    option: Option
    fits: bool
    sure: bool
    likelihood: float


def judge(reading: Reading, options: Sequence[Option]) -> Verdict:
    """Which option a reading shows. Of options that look the same, the first stands for them all."""
    distinct = list({frozenset(option.tokens.items()): option for option in reversed(options)}.values())
    best, *rest = ranked(reading, [option.tokens for option in distinct])
    clear = not rest or best.likelihood - rest[0].likelihood > DECISIVE
    return Verdict(distinct[best.index], not best.misfits, clear and not best.misfits, best.likelihood)


@dataclass(frozen=True)
class Answer:
    """A button under a question, and what it records. The label is a Phrase, or a player's name."""

    label: str
    actions: tuple[Action, ...]


@dataclass(frozen=True)
class Question:
    """Something to ask about one thing on the table. Besides choosing an answer, a player may correct `rows`.

    `photo` is its name in the album; `index` and `quarters` are as in `Seen`.
    """

    subject: str
    seat: int | None
    text: Phrase
    rows: Rows = ()
    unsure: frozenset[Place] = frozenset()
    answers: tuple[Answer, ...] = ()
    photo: str = ""
    index: int = 0
    quarters: int = 0

    @property
    def id(self) -> str:
        """Differs between questions, so that an answer cannot land on a newer one."""
        return hashlib.sha256(repr((self.subject, self.seat, self.rows, self.answers)).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Finding:
    """What can be recorded at once, and what must be asked."""

    actions: tuple[Action, ...] = ()
    questions: tuple[Question, ...] = ()

    def __add__(self, later: "Finding") -> "Finding":
        return Finding(self.actions + later.actions, self.questions + later.questions)


def asking(seen: Seen, text: Phrase, *answers: Answer) -> Finding:
    """A finding that is one question about `seen`."""
    question = Question(seen.subject, seen.seat, text, tuple(seen.rows), seen.unsure, answers)
    return Finding(questions=(replace(question, index=seen.index, quarters=seen.quarters),))


def once_confirmed(finding: Finding, seen: Seen, text: Phrase) -> Finding:
    """What a doubtful reading would come to, held back until a player agrees. A question about it already does that."""
    return finding if finding.questions else asking(seen, text, yes(*finding.actions))


def keep_anyway(*actions: Action) -> Answer:
    """The answer that records what breaks the rules."""
    return Answer(Phrase("Keep it anyway"), actions)


def yes(*actions: Action) -> Answer:
    """The answer that agrees with the question."""
    return Answer(Phrase("Yes"), actions)
