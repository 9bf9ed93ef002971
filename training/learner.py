"""Fits the learner, by giving lessons on drawn editions and asking about further photos of them.

Lessons must help most where the networks are wrong, and on drawn editions they seldom are. So in some editions a
network is made to mistake one class for another, and in some the pieces have each other's names.
"""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any
from unittest import mock

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from scoring.city.pieces import GOALS
from scoring.errors import TablescoreError
from scoring.fields import Place
from scoring.pier.cards import NUMBERS
from training import weights
from training.scenes import LESSONS
from vision import networks
from vision.examples import Examples
from vision.learner import TAUGHT, Query
from vision.models import HIDDEN, NOTHING, Model
from vision.photo import decode_own
from vision.ridge import Fits
from vision.search import Search
from vision.stages import Labelled, Stages, stages

_FOOLED_SHARE = 0.4  # of editions
_RENAMED_SHARE = {"shake": 0.15, "city": 0.1, "pier": 0.2}
_SLIP_SHARE = 0.25
_LEGIBLE = 0.6  # the share of a pier's cards that must be read untaught
_EASY = 0.998  # the networks' chance of the truth above which a piece is seldom kept
_EASY_KEPT = 0.5
_UNFORESEEABLE = 0.005
_MISLED_SHARE = 0.4  # of cards, at each step
_OWN_INPUTS = 5  # of a card's, those that come before the clues
_WIDTH = 48
_BATCH = 256
_DECAY, _CARD_DECAY = 0.3, 0.1  # of the weights; cards have the most clues to weigh
# What a network may be made to do, as a list of its head, the true class, and the class that it says.
_MISTAKES = {
    "shake": [[("face", true, said)] for true in "HSFPR" for said in "HSFPR" if true != said],
    "city": [[("face", true, said)] for true in "HSFPR." for said in "HSFPR." if true != said],
    "pier": [
        *([("number", NOTHING, said), ("face", "R-", "R"), ("face", "X-", "X")] for said in "12345678"),
        *([("number", true, said)] for true, said in ("17", "71", "38", "83", "56", "65", "27", "41", "08")),
        *([("face", *pair)] for pair in [("R", "B"), ("B", "R"), ("X", "R"), ("X", NOTHING), ("M", "R-"), ("M", "#")]),
        *([("face", *pair)] for pair in [("R-", "M"), ("X-", "R-"), ("M", NOTHING)]),
        *[[("inspector", "inspector", "")]] * 10,
        *[[("inspector", "", "inspector")]] * 2,
    ],
}
Case = tuple[np.ndarray, int, float]  # one piece's inputs, its true class, and how much it counts


def _fooled(rng: Random, subject: str) -> Any:
    """A context in which the networks make one of their mistakes."""
    mistake, honest = rng.choice(_MISTAKES[subject]), networks.run_heads
    strength, noise = rng.uniform(-3, 6), np.random.default_rng(rng.randrange(10**6))

    def run_heads(model: Model, features: np.ndarray, rings: np.ndarray) -> dict[str, np.ndarray]:
        outputs = honest(model, features, rings)
        for head, true, said in (part for part in mistake if part[0] in model.heads):
            scores, names = outputs[head], model.heads[head]
            wrong = scores[..., names.index(true)] + strength + noise.normal(0, 2, scores.shape[1])
            if head == "inspector":  # its mistakes are seldom as sure
                wrong -= 2
            scores[..., names.index(said)] = np.logaddexp(scores[..., names.index(said)], wrong)
        return outputs

    return mock.patch.object(networks, "run_heads", run_heads)


def _labelled(own: Stages, jpeg: bytes, looks: dict[Place, str]) -> tuple[Any, Labelled]:
    look = own.look(Search(decode_own(jpeg)), "top", None)
    rows = own.subject.rows({place: token for place, token in looks.items() if min(place) >= 0})
    truth: dict[str, Any] = {"rows": rows}
    lesson = own.labelled(look, truth, None)
    if own.subject.name == "city":
        lesson.crops.labels["goal"] = [looks[place] if looks.get(place) in GOALS else HIDDEN for place in lesson.places]
    return look, lesson


def _is_legible(own: Stages, look: Any, lesson: Labelled) -> bool:
    """False for a pier whose numbers are mostly washed out, or whose cards were not found where they lie."""
    labels = lesson.crops.labelled
    if own.subject.name != "pier" or not labels:
        return bool(labels)
    cards = own.queries(look, {})[0]
    said = {
        row: cards.classes[best] for row, best in zip(cards.rows.tolist(), cards.expected.argmax(axis=1), strict=True)
    }
    return sum(said.get(row) == label.rstrip("*") for row, label in labels.items()) > _LEGIBLE * len(labels)


def _legible(own: Stages, photos: list, names: dict[str, str]) -> Iterator[tuple[Any, Labelled]]:
    for jpeg, looks in photos:
        with suppress(TablescoreError):
            look, lesson = _labelled(own, jpeg, {place: names.get(look, look) for place, look in looks.items()})
            if _is_legible(own, look, lesson):
                yield look, lesson


def _corrections(rng: Random, examples: Examples) -> Examples:
    """A few, mostly of those that the networks expect least."""
    least_expected = np.argsort(examples.expected + np.array([rng.random() for _ in examples.labels]) / 4)
    return examples.only(least_expected[: rng.choice([1, 1, 2, 4, 8])])


def _courses(rng: Random, lessons: list[Examples]) -> Iterator[Examples]:
    """Both lessons, perhaps with a slip; one of them; and a few corrections."""
    both = Examples.joined(lessons)
    labels = list(both.labels)
    # The only word on a piece must win, so a slip is made only where another example can contradict it.
    if rng.random() < _SLIP_SHARE and (repeated := [n for n, label in enumerate(labels) if labels.count(label) > 1]):
        labels[rng.choice(repeated)] = rng.choice(labels)
    yield replace(both, labels=labels)
    one = rng.choice(lessons)
    yield one if rng.random() < 0.6 else both.only([n for n, label in enumerate(both.labels) if "*" not in label])
    yield _corrections(rng, both)


def _cases(rng: Random, own: Stages, query: Query, truth: dict[int, str], only_taught: bool) -> Iterator[Case]:
    if not query.needs_weighing:
        return
    inputs = query.inputs()
    for n, row in enumerate(query.rows.tolist()):
        aspects = own.subject.aspects(truth[row]) if row in truth else {}
        if query.aspect == "card" and not aspects and query.expected[n, -1] > 0.5:
            aspects = own.subject.aspects(".")
        if query.aspect not in aspects or (query.aspect == "inspector" and aspects["face"] not in ("R", "X")):
            continue
        true = query.classes.index(aspects[query.aspect])
        # Nothing could put right a mistake that was forced on a piece which no lesson shows.
        if only_taught and not query.clues[0][n, 0 if query.aspect == "inspector" else true, TAUGHT]:
            continue
        # Nor a name that no lesson gives and nothing suggests, such as that of a cube in another colour.
        if (
            not query.clues[0][n, true, TAUGHT]
            and query.expected[n, true] < _UNFORESEEABLE
            and query.aspect != "inspector"
        ):
            continue
        easy = query.expected[n, true] > _EASY
        if not easy or rng.random() < _EASY_KEPT:
            yield inputs[n].astype(np.float16), true, 1 / _EASY_KEPT if easy else 1


def _other_names(rng: Random, subject: str, photos: list) -> dict[str, str]:
    """Colours that have each other's meanings; or red vendors whose numbers are signs, or other numbers."""
    if subject != "pier":
        letters = rng.sample("HSFPR", rng.choice([2, 2, 3, 5]))
        return dict(zip(letters, letters[1:] + letters[:1], strict=True))
    shown = {look for _, looks in photos for look in looks.values()}
    reds = [f"R{number}" for number in NUMBERS]
    bare = [card for card in reds if card in shown and f"{card}*" not in shown]
    return {card: rng.choice(["R-", rng.choice(reds)]) for card in rng.sample(bare, min(len(bare), rng.randint(1, 3)))}


def _edition_cases(rng: Random, subject: str, photos: list) -> Iterator[tuple[str, Case]]:
    own, fooled, renamed = stages()[subject], rng.random() < _FOOLED_SHARE, rng.random() < _RENAMED_SHARE[subject]
    names = _other_names(rng, subject, photos) if renamed else {}
    with _fooled(rng, subject) if fooled else nullcontext():
        looked, last = (list(_legible(own, some, names)) for some in (photos[:-1], photos[-1:]))
        lessons = [Examples.of(own.subject, lesson.crops, n) for n, (_, lesson) in enumerate(looked[:LESSONS], 1)]
    asked: list[tuple[Fits, Any, dict[int, str]]] = []
    if len(looked) > LESSONS:
        courses = [course.fits() for course in islice(_courses(rng, lessons), 2 if renamed else None)]
        asked += [(course, look, truth.crops.labelled) for course in courses for look, truth in looked[LESSONS:]]
        asked += [(courses[0], look, truth.crops.labelled) for look, truth in last]
        # A corrected piece shares its light with the rest of its photo, which must not take its name for that.
        look, truth = looked[-1]
        corrected = _corrections(rng, Examples.of(own.subject, truth.crops, LESSONS + 1))
        rest = {
            row: label for row, label in truth.crops.labelled.items() if (LESSONS + 1, row) not in corrected.origins
        }
        asked.append((Examples.joined([*lessons[: rng.randint(0, LESSONS)], corrected]).fits(), look, rest))
    if not fooled and not renamed:
        asked += [({}, look, truth.crops.labelled) for look, truth in looked]
    for course, look, labels in asked:
        for query in own.queries(look, course):
            for case in _cases(rng, own, query, labels, fooled or renamed):
                yield query.name, case


def gather(folder: Path, subject: str) -> None:
    """Asks today's networks about the editions that `training.scenes` drew for lessons, and keeps the cases."""
    found = defaultdict[str, list[Case]](list)
    for path in sorted(folder.glob(f"lessons.{subject}.*.pickle")):
        for n, photos in enumerate(pickle.loads(path.read_bytes())):
            for name, case in _edition_cases(Random(f"{path.name} {n}"), subject, photos):
                found[name].append(case)
    for name, cases in found.items():
        inputs, classes, counts = map(np.array, zip(*cases, strict=True))
        np.savez(folder / f"cases.{name}.npz", inputs=inputs, classes=classes, counts=counts)


class _Weigher(nn.Module):
    """One class's inputs → its log-odds, by one rule for all classes. `vision.networks.run_learner` repeats this in numpy."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.first = nn.Linear(inputs, _WIDTH)
        self.second = nn.Linear(_WIDTH, _WIDTH // 2)
        self.out = nn.Linear(_WIDTH // 2, 1, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.out(self.second(self.first(x).relu()).relu())[..., 0]


def _misled(inputs: Tensor, classes: Tensor) -> Tensor:
    """Some cards whose class was taught, with the networks as sure of another class as they were of that one."""
    rows, others = torch.arange(len(inputs)), torch.randint(inputs.shape[1], classes.shape)
    chosen = (inputs[rows, classes, _OWN_INPUTS + TAUGHT] > 0) & (torch.rand(len(rows)) < _MISLED_SHARE)
    rows, true, said = rows[chosen], classes[chosen], others[chosen]
    expected = inputs[..., :_OWN_INPUTS].clone()
    inputs[rows, true, :_OWN_INPUTS] = expected[rows, said]
    inputs[rows, said, :_OWN_INPUTS] = expected[rows, true]
    return inputs


def _fitted(name: str, cases: Any, steps: int) -> dict[str, np.ndarray]:
    inputs, classes, counts = (torch.from_numpy(cases[key]) for key in ("inputs", "classes", "counts"))
    checked = len(inputs) // 10  # the last editions are only measured
    scale = inputs[::7].float().square().mean((0, 1)).sqrt().clamp(min=0.1)
    net = _Weigher(inputs.shape[2])
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=_CARD_DECAY if name == "card" else _DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=steps)

    def scores(x: Tensor, noise: float = 0) -> Tensor:
        scaled = x / scale
        return x[..., 0] + net(scaled + noise * torch.randn_like(scaled[:, :1]) * (x != 0))

    def loss(rows: Tensor | slice, noise: float = 0) -> Tensor:
        x = inputs[rows].float()
        x = _misled(x, classes[rows]) if noise and name == "card" else x
        each = functional.cross_entropy(scores(x, noise), classes[rows], reduction="none")
        return (each * counts[rows]).sum() / counts[rows].sum()

    for _ in range(steps):
        optimiser.zero_grad()
        loss(torch.randint(len(inputs) - checked, (_BATCH,)), noise=0.04).backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        last = inputs[-checked:].float()
        before, after = (int((s.argmax(1) != classes[-checked:]).sum()) for s in (last[..., 0], scores(last)))
        print(f"{name}: of {checked} cases, {before} wrong become {after}; loss {loss(slice(-checked, None)):.4f}")
        net.first.weight /= scale
    return {f"{name}.{key}": value.numpy() for key, value in net.state_dict().items()}


def fit(folder: Path, steps: int) -> None:
    """Writes the learner's weights, from the cases that `gather` kept."""
    torch.manual_seed(0)
    stored: dict[str, Any] = {}
    for path in sorted(folder.glob("cases.*.npz")):
        stored |= _fitted(path.name.split(".")[1], np.load(path), steps)
    np.savez(weights.FOLDER / "learner.npz", **stored)
    networks.unload()
