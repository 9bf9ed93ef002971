"""What the owner has entered of their copy: reading it, saving it, and taking a change back."""

from typing import Any

from flask import Blueprint, Response, render_template, url_for

from calibration import changes, checks
from scoring.errors import Phrase
from web import forms, pin
from web.copy.protocol import copies
from web.services import services

CHANGES_A_PAGE = 20
blueprint = Blueprint("changes", __name__, url_prefix="/settings/changes")
blueprint.before_request(pin.guard)


def entered(path: str) -> Any:
    """As JSON; None if the owner has not entered it."""
    return changes.value(services().profile, path)


def overview() -> dict[str, Any]:
    """What the macros of `copy/known.html` are given."""
    missing = {game: [part for part in copy.parts if entered(part.path) is None] for game, copy in copies().items()}
    return {"copies": copies(), "missing": missing, "checks": checks.latest(services().profile)}


@blueprint.app_template_global("copy_back_url")
def back_url() -> str:
    """Where a page of Your copy leads once it is saved or left: the page that sent the player there."""
    return forms.local_url("back", url_for("settings.copy"))


def tell_with_undo(message: Phrase, change: int, back: str) -> None:
    forms.tell(message, Phrase("Undo"), url_for("changes.undo", number=change, back=back), post=True)


def save(path: str, value: Any) -> Response:
    """Puts a part in force, and leads back."""
    if value != entered(path):
        tell_with_undo(Phrase("Saved."), changes.make(services().profile, {path: value}), back_url())
    return forms.go(back_url())


@blueprint.get("")
def show() -> str:
    page = forms.number("page", 0, 10**6) or 0
    found = changes.latest(services().profile, CHANGES_A_PAGE + 1, page * CHANGES_A_PAGE)
    return render_template(
        "copy/changes.html",
        changes=found[:CHANGES_A_PAGE],
        more=len(found) > CHANGES_A_PAGE,
        titles={part.path: part.title for copy in copies().values() for part in copy.parts},
        page=page,
    )


@blueprint.post("/<int:number>")
def undo(number: int) -> Response:
    """With `redo`, does it again."""
    redo = bool(forms.last("redo"))
    changes.set_undone(services().profile, number, not redo)
    return forms.go(back_url(), Phrase("That change is back.") if redo else Phrase("That change is taken back."))
