"""Check my copy. A subject's first photo teaches the reader; each later one tests it, and then teaches it too.

A game's page shows whatever is due: a photo to compare with its reading, the request for a photo, or the result.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from flask import Blueprint, Response, render_template, request, url_for

from calibration import checks
from calibration.plan import Plan
from scoring.errors import BadInput, Phrase
from scoring.fields import Place
from scoring.games import NAMES
from table.album import Snapshot
from vision import areas, photo
from vision.errors import Absent, Unreadable
from vision.reader import Marked
from vision.reading import tokens_of
from vision.subjects import subjects as findable
from web import forms, language, limits, memory, pin, protocol
from web.copy import parts
from web.copy.comparison import MOST_ACROSS, CheckedPhoto
from web.copy.protocol import copies, copy_of
from web.services import services

_FIRST_CORNERS = ((0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8))
_QUALITY = 50
_MOST_PIXELS = 540  # of the photo on which corners are marked, which keeps that page under 150 KB
_GAME = f"/<any({', '.join(NAMES)}):game>"
blueprint = Blueprint("check", __name__, url_prefix="/settings/check")
blueprint.before_request(pin.guard)


@dataclass(frozen=True)
class CheckDraft:
    """What is left to do about this phone's latest photo of a game."""

    photo: str = ""
    waiting: list[dict] = field(default_factory=list)  # the fields of each CheckedPhoto that is still to be confirmed
    unread: dict[str, str] = field(default_factory=dict)  # each subject that could not be read, with the reason


def _draft(game: str) -> CheckDraft:
    return memory.recall(f"check {game}", CheckDraft)


def _keep(game: str, draft: CheckDraft, at: Place | None = None) -> Response:
    """Leads back to the game's page, with the place `at` chosen."""
    memory.keep(f"check {game}", draft)
    return forms.go(url_for(".show", game=game, at=forms.place_text(at) or None))


def _unchecked(game: str) -> list[str]:
    done = checks.latest(services().profile)
    return [subject for subject in copies()[game].to_teach if subject not in done]


def _taught() -> set[str]:
    """The subjects that have a lesson of a whole photo, and not only corrections of single places."""
    return {lesson.subject for lesson in services().profile.lessons.all() if lesson.source != "correction"}


def _alongside(game: str) -> list[str]:
    """The other games' subjects that need only a test, as after an import. One photo can test them all."""
    others = [subject for other in NAMES if other != game for subject in _unchecked(other)]
    return others if _unchecked(game) and _taught() >= {*_unchecked(game), *others} else []


def _onward_url() -> str:
    """The first game that is still to be checked, or else what is known of the copy."""
    game = next(filter(_unchecked, NAMES), None)
    return url_for("check.show", game=game) if game else url_for("settings.copy")


def start_afresh() -> Response:
    """Puts aside this phone's photos, which were read before the lessons changed."""
    for game in NAMES:
        memory.keep(f"check {game}", CheckDraft())
    return start()


@blueprint.get("")
def start() -> Response:
    return forms.go(_onward_url())


@blueprint.get(_GAME)
def show(game: str) -> str:
    draft = _draft(game)
    if draft.waiting:
        return _compare(game, CheckedPhoto(**draft.waiting[0]))
    copy = copies()[game]
    taught = _taught()
    wanted = _unchecked(game) or (list(copy.to_teach) if forms.last("again") or draft.unread else [])
    if not wanted:
        return _result(game)
    station = services().station
    ways = {subject: (copy.to_check if subject in taught else copy.to_teach)[subject] for subject in wanted}
    return render_template(
        "copy/ask.html",
        game=game,
        draft=draft,
        ways=[(way.words, copy.board(subject, tokens_of(subject, way.rows))) for subject, way in ways.items()],
        is_test=taught >= set(wanted),
        begun=bool(taught & copy.to_teach.keys()),
        alongside=_alongside(game),
        overhead=bool(station and station.has_camera and not services().demo),
    )


def _result(game: str) -> str:
    found = [
        check for subject, check in checks.latest(services().profile).items() if subject in copies()[game].to_teach
    ]
    return render_template(
        "copy/result.html",
        game=game,
        right=sum(check.right for check in found),
        pieces=sum(check.pieces for check in found),
        unread_tiles=sum(check.unread_tiles for check in found),
        **parts.overview(),
    )


def _compare(game: str, comparison: CheckedPhoto) -> str:
    margin = forms.number("margin", 0, 1) or 0
    at = forms.place("at")
    choices = comparison.choices(at)
    edge_choices = copy_of(comparison.subject).edge_choices(at) if at else {}
    return render_template(
        "copy/compare.html",
        game=game,
        comparison=comparison,
        margin=margin,
        board=comparison.board(margin, at),
        at=at if choices else None,
        choices={}
        if edge_choices
        else {token: protocol.subjects()[comparison.subject].cell(token) for token in choices},
        edge_choices=edge_choices,
    )


def _picture() -> np.ndarray:
    """The request's photo or, with `overhead`, what the camera over the table sees."""
    if forms.last("overhead"):
        station = services().station
        if not station or (frame := station.frame) is None:
            raise BadInput("The camera has no picture just now.")
        return areas.balanced(frame, (services().profile.plan() or Plan()).gains)
    if not request.files.get("file"):
        raise BadInput("Choose a photo first.")
    return photo.decode(request.files["file"].stream)


def _read(game: str) -> CheckDraft:
    """Reads the photo as Score would, unless it is the one of every piece in the box."""
    picture = _picture()
    reader = services().reader
    name = services().album.add(picture, Snapshot())
    wanted = _unchecked(game) or list(copies()[game].to_teach)
    unread = {subject: findable()[subject].not_found for subject in wanted}
    found = {}
    try:
        if (whole_set := copies()[game].whole_set) and whole_set not in _taught():
            found[whole_set] = CheckedPhoto.of(reader.read_set(picture, whole_set), name)
        else:
            things = reader.read_table(picture, None, wanted + _alongside(game)).things
            unread |= {thing.subject: thing.error for thing in things if thing.error}
            read = [CheckedPhoto.of(one.reading, name, one.centre) for one in things if one.reading]
            for comparison in sorted(read, key=lambda one: -len(one.tokens)):  # of several boards, the fullest
                found.setdefault(comparison.subject, comparison)
    except Absent:
        pass  # each subject says for itself that it was not found
    except Unreadable as error:
        unread = dict.fromkeys(wanted, error.phrase)
    reasons = {subject: str(language.translated(unread[subject])) for subject in wanted if subject not in found}
    return CheckDraft(name, [vars(comparison) for comparison in found.values()], reasons)


@blueprint.post(_GAME)
@limits.takes_a_photo
def photograph(game: str) -> Response:
    return _keep(game, services().worker.run(_read, game))


def _shown(game: str) -> tuple[CheckDraft, CheckedPhoto | None]:
    """The comparison that the form was about; None if it has been dealt with since."""
    draft = _draft(game)
    comparison = CheckedPhoto(**draft.waiting[0]) if draft.waiting else None
    return draft, comparison if comparison and comparison.name == forms.last("of") else None


@blueprint.post(f"{_GAME}/put")
def put(game: str) -> Response:
    """After the answer to one of the reader's doubts, goes on to the next."""
    draft, before = _shown(game)
    if not before:
        raise forms.malformed()
    at = forms.as_place(forms.last("at"))
    after = before.put(at, forms.last("put"))
    following = min(after.unsure, default=None) if at in before.unsure else None
    return _keep(game, replace(draft, waiting=[vars(after), *draft.waiting[1:]]), following)


def _learn(comparison: CheckedPhoto) -> None:
    """Counts it as a test if it is a new one, teaches it, and says what came of that."""
    profile = services().profile
    subject = comparison.subject
    check = comparison.check()
    truth = copy_of(subject).truth(subject, comparison.tokens)
    if not check.pieces or not truth["rows"]:
        raise BadInput("There is no piece here to learn from. Take another photo.")
    is_test = subject in _taught()
    is_new = all(lesson.rows != truth["rows"] for lesson in profile.lessons.all())
    if is_test and is_new:  # first, because the result holds even if the lesson is refused
        checks.save(profile, subject, check)
    picture = services().album.picture(comparison.photo)
    learned = services().reader.learn(
        picture, subject, truth, comparison.north, comparison.marks(), at=comparison.centre
    )
    if learned.advice:
        forms.warn(learned.advice)
    elif not is_test:
        forms.tell(
            Phrase(
                "{subject}: learned, and it now reads right in that photo.", subject=protocol.subjects()[subject].title
            )
        )
    if is_test and not is_new:
        forms.warn(Phrase("Those pieces lie as in an earlier photo, so that was no test. Move them, and take another."))
    copy_of(subject).confirmed(comparison.tokens, whole_set=not is_test)


@blueprint.post(f"{_GAME}/confirm")
def confirm(game: str) -> Response:
    """With `drop`, nothing is learned from this thing."""
    draft, comparison = _shown(game)
    if not comparison:  # the second of two taps
        return _keep(game, draft)
    if not forms.last("drop"):
        services().worker.run(_learn, comparison)
    return _keep(game, replace(draft, waiting=draft.waiting[1:]))


@blueprint.post(f"{_GAME}/skip")
def skip(game: str) -> Response:
    for subject in _unchecked(game):
        checks.save(services().profile, subject, checks.Check())
    memory.keep(f"check {game}", CheckDraft())
    return forms.go(_onward_url())


@blueprint.get(f"{_GAME}/photo.jpg")
def whole_photo(game: str) -> Response:
    name = _draft(game).photo
    jpeg = services().worker.run(lambda: photo.encode(services().album.picture(name), _QUALITY, _MOST_PIXELS))
    return Response(jpeg, mimetype="image/jpeg")


@blueprint.get(f"{_GAME}/corners")
def corners(game: str) -> str:
    subject = protocol.subjects()[forms.choice("subject", protocol.subjects())]
    return render_template(
        "copy/corners.html", game=game, subject=subject, draft=_draft(game), handles=_FIRST_CORNERS, most=MOST_ACROSS
    )


def _read_marked(name: str, subject: str) -> CheckedPhoto:
    size = protocol.subjects()[subject].size
    rows, columns = (size or forms.number(side, 1, MOST_ACROSS) for side in ("rows", "columns"))
    shares = forms.share_pairs("corner")
    if not rows or not columns or len(shares) != len(_FIRST_CORNERS):
        raise forms.malformed()
    picture = services().album.picture(name)
    marked = Marked(np.array(shares) * picture.shape[1::-1], (rows, columns))
    return CheckedPhoto.of(services().reader.read(picture, subject, None, marked), name, marked=marked)


@blueprint.post(f"{_GAME}/corners")
def read_marked(game: str) -> Response:
    draft = _draft(game)
    subject = forms.choice("subject", protocol.subjects())
    if forms.last("photo") != draft.photo:
        raise forms.malformed()
    comparison = services().worker.run(_read_marked, draft.photo, subject)
    others = [fields for fields in draft.waiting if fields["subject"] != subject]
    unread = {other: reason for other, reason in draft.unread.items() if other != subject}
    return _keep(game, CheckDraft(draft.photo, [vars(comparison), *others], unread))
