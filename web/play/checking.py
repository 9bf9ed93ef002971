"""Photos of a game under way, the questions that they raise, and corrections of the record.

The keeper decides what any of it means. A player's edits are a sighting on the phone until they are sent.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from scoring.errors import Phrase
from scoring.fields import Place
from table.errors import Stale
from table.keeper import Outcome
from table.model import MOST_SEATS
from table.seen import Question, Seen
from vision.reading import EMPTY, tokens_of
from web import forms, learning, limits, sightings, uploads
from web.play.view import View
from web.services import services
from web.sightings import Sighting

_PHOTO_SLOTS = [f"game-photo-{index}" for index in range(MOST_SEATS + 1)]  # the things in this phone's last photo
_CORRECTED_SLOT = "game-corrected"
_MOST_ANSWERS = 99
blueprint = Blueprint("checking", __name__, url_prefix="/games/<int:game_id>")


def _onward(view: View, outcome: Outcome) -> Response:
    """To the first question that was raised, or else back."""
    if outcome.questions:
        return forms.go(view.url("checking.question", question_id=outcome.questions[0].id))
    return forms.go(forms.local_url("back", view.url()))


@blueprint.post("/photo")
@limits.takes_a_photo
def photo(game_id: int) -> Response:
    """Takes a photo of anything in the game. The keeper tells whose a board is, unless the address names a `seat`."""
    view = View(game_id)
    received = uploads.receive(view.game.part.subjects)
    if not received.photo:
        subject = received.sightings[0].subject
        page = view.pages.entry_pages.get(subject, "checking.correction")
        return forms.go(view.url(page, subject=subject, seat=view.seat or 0))
    read = [(one, reading) for one, reading in zip(received.sightings, received.readings, strict=True) if reading]
    for slot, (sighting, _) in zip(_PHOTO_SLOTS, read, strict=False):
        sightings.keep(slot, sighting)
    seen = [Seen.of(reading, view.linked_seat if len(read) == 1 else None) for _, reading in read]
    outcome = services().worker.run(
        services().keeper.see, game_id, seen, received.photo, forms.key(), forms.phone_time()
    )
    if not outcome.recorded and not outcome.questions:
        forms.tell(Phrase("The photo shows nothing new."))
    return _onward(view, outcome)


def _photographed(subject: str, rows: Sequence[str]) -> Iterator[Sighting]:
    """The things that this phone last photographed and that were read as these rows, whichever way round it was taken."""
    for slot in _PHOTO_SLOTS:
        sighting = sightings.recall(slot)
        for _ in range(4 if sighting.subject == subject else 0):
            if sighting.rows == list(rows):
                yield sighting
            sighting = sighting.turned()


def _asked_about(question: Question) -> tuple[str, Sighting]:
    """The slot that holds this phone's edits of what a question shows, and what it holds."""
    slot = f"question-{question.id}"
    if held := sightings.recall(slot):
        return slot, held
    sighting = Sighting(question.subject)
    if question.index < len(_PHOTO_SLOTS) and question.photo:
        in_photo = sightings.recall(_PHOTO_SLOTS[question.index])
        sighting = in_photo if in_photo.photo == question.photo else sighting
    for _ in range(question.quarters):
        sighting = sighting.turned()
    tokens = tokens_of(question.subject, question.rows) if question.rows else {}
    sightings.keep(slot, replace(sighting, tokens=tokens, unsure=set(question.unsure)))
    return slot, sightings.recall(slot)


def _open_question(view: View, question_id: str) -> Question | None:
    return next((question for question in view.questions if question.id == question_id), None)


def _differences(sighting: Sighting, recorded: Sequence[str]) -> list[Place]:
    """Places are compared only on a fixed grid, as those of something that grows shift with it."""
    if not sighting.pages.size or not recorded:
        return list(sighting.changed)
    tokens = tokens_of(sighting.subject, recorded)
    return [place for place in sighting.places if sighting.tokens.get(place) != tokens.get(place)]


@blueprint.get("/questions/<question_id>")
def question(game_id: int, question_id: str) -> ResponseReturnValue:
    view = View(game_id)
    asked = _open_question(view, question_id)
    if not asked:
        return forms.go(view.url())
    (slot, sighting), here = _asked_about(asked), request.path
    recorded = () if asked.seat is None else view.state.rows(asked.subject, asked.seat)
    board = sightings.linked_board(slot, sighting, here).mark(_differences(sighting, recorded), "new")
    board.edge, board.numbered = {}, bool(sighting.pages.size)
    return view.render(
        "play/question.html",
        question=asked,
        sighting=sighting,
        board=board,
        edited=sighting.rows != list(asked.rows),
        needs_seat=asked.seat is None and asked.subject == view.pages.own_subject and view.is_shared,
        check_url=sightings.editor_url(slot, here),
        photo_url=sightings.photo_url(slot, here, view.url("checking.photo", seat=asked.seat)),
    )


@blueprint.post("/questions/<question_id>")
def answer(game_id: int, question_id: str) -> Response:
    """Takes one of the question's answers; or `dismiss`; or else what the player has made of its rows."""
    view, keeper = View(game_id), services().keeper
    asked = _open_question(view, question_id)
    if not asked:
        raise Stale()
    if forms.last("dismiss"):
        keeper.dismiss(game_id, question_id)
        return _next_question(View(game_id))
    slot, sighting = _asked_about(asked)
    if (choice := forms.number("answer", 0, _MOST_ANSWERS)) is not None:
        keeper.answer(game_id, question_id, choice, forms.key(), forms.phone_time())
        raised: Sequence[Question] = ()
    else:
        seen = Seen(asked.subject, sighting.rows, view.linked_seat if asked.seat is None else asked.seat)
        raised = services().worker.run(keeper.confirm, game_id, seen, key=forms.key(), now=forms.phone_time()).questions
        if question_id not in (question.id for question in raised):
            keeper.dismiss(game_id, question_id)
    sightings.keep(slot, learning.learn_and_tell(slot, view.url(), sighting, "correction"))
    return forms.go(view.url(".question", question_id=raised[0].id)) if raised else _next_question(View(game_id))


def _next_question(view: View) -> Response:
    """One photo can raise several. Those of the camera, or of another phone's photo, are left to whoever wants them."""
    photo_name = sightings.recall(_PHOTO_SLOTS[0]).photo
    own = [question for question in view.questions if photo_name and question.photo == photo_name]
    return forms.go(view.url("checking.question", question_id=own[0].id) if own else view.url())


def _draft(view: View) -> tuple[str, Sighting, Sequence[str]]:
    """The slot of this phone's correction of one thing, the correction so far, and the rows on record."""
    subject, seat = forms.choice("subject", view.game.part.subjects), view.linked_seat or 0
    slot, recorded = f"correction-{view.game.id}-{subject}-{seat}", view.state.rows(subject, seat)
    draft, tokens = sightings.recall(slot), tokens_of(subject, recorded) if recorded else {}
    if draft and draft.pages.rows(draft.read) == draft.pages.rows(tokens):
        return slot, draft, recorded
    fresh = Sighting(subject, tokens, read=tokens) if recorded else Sighting.blank(subject)
    if photographed := next(_photographed(subject, recorded), None):
        fresh = replace(photographed, unsure=set())
    if draft and draft.pages.size:  # the game has moved on meanwhile, but the places are still the same
        for place in draft.changed:
            fresh = fresh.put(place, draft.tokens.get(place, EMPTY))
    sightings.keep(slot, fresh)
    return slot, fresh, recorded


@blueprint.get("/correct")
def correction(game_id: int) -> ResponseReturnValue:
    """What is on record of a `subject`, to change place by place. With `at`, the editor opens there at once."""
    view = View(game_id)
    slot, draft, recorded = _draft(view)
    here = view.url(".correction", subject=draft.subject, seat=view.linked_seat or 0)
    if forms.place("at") or (draft.unsure and not draft.tokens and "begin" in request.args):
        return forms.go(sightings.editor_url(slot, here, forms.place("at")))
    board = draft.board().link(draft.places, lambda place: sightings.editor_url(slot, here, place))
    board.edge = {}
    return view.render(
        "play/correction.html",
        draft=draft,
        board=board.mark(_differences(draft, recorded), "new"),
        recorded=recorded,
        ready=bool(draft.rows) and draft.rows != list(recorded),
        here=here,
    )


@blueprint.post("/correct")
def correct(game_id: int) -> Response:
    """Sends the correction, or with `discard` drops it. `was` is the record that the player was looking at."""
    view = View(game_id)
    slot, draft, recorded = _draft(view)
    if forms.last("discard"):
        sightings.keep(slot, Sighting())
        return forms.go(view.url())
    if forms.last("was") != "/".join(recorded):
        raise Stale()
    seen = Seen(draft.subject, draft.rows, view.linked_seat or 0)
    outcome = services().worker.run(
        services().keeper.confirm, game_id, seen, correcting=True, key=forms.key(), now=forms.phone_time()
    )
    sightings.keep(slot, Sighting())
    if draft.lattice and outcome.recorded:  # the table may have changed since the photo, so it asks before it learns
        sightings.keep(_CORRECTED_SLOT, draft)
        offer = url_for("editor.learn", slot=_CORRECTED_SLOT, back=view.url())
        forms.tell(Phrase("Was the photo misread?"), Phrase("Yes, learn it"), offer, post=True)
    return _onward(view, outcome)
