"""What a game's page asks, and what it says that a total lacks or rests on."""

from urllib.parse import urlencode

from flask import Blueprint, get_flashed_messages

from scoring import stand_ins
from scoring.errors import Phrase
from table.record import rescoring
from table.tracker.doubts import About
from web import language, protocol
from web.play.protocol import Notice, pages_for
from web.play.view import View
from web.services import services

_SHOWN = 2  # more would crowd the board out; the next shows when one is settled
blueprint = Blueprint("notices", __name__)


def _entry_url(view: View, stand_in: str) -> str:
    """The page on which the owner replaces a stand-in, and which leads back here."""
    return f"{protocol.games()[view.game.setup.game].stand_in_urls[stand_in]}?{urlencode({'back': language.here()})}"


def _doubts(view: View) -> list[Notice]:
    """A camera will soon look again, so its doubts are put to the players only once they have lasted."""
    found = []
    state = view.state
    doubts = [doubt for doubt in state.open_doubts if doubt.is_due or not view.followed]
    if any(doubt.about == About.OWNERS and doubt.lasted for doubt in doubts):
        found.append(Notice("owners", Phrase("Whose board is whose?"), Phrase("Say"), view.url("game.names")))
    on_boards = [doubt for doubt in doubts if doubt.about == About.PLACES]
    if on_boards:
        first = min(on_boards, key=lambda doubt: (doubt.seat != view.seat, not doubt.matters))
        count = sum(len(doubt.places) for doubt in on_boards)
        text = Phrase("{count} places are doubtful.", count=count) if count > 1 else Phrase("1 place is doubtful.")
        url = view.url("editor.show", first.seat, back=language.here())
        found.append(Notice("check", text if count else Phrase("It may not be as on the table."), Phrase("Check"), url))
    if state.doubted(About.OLD_GUESS):
        text = Phrase("The camera had to guess. Check the score against the table.")
        found.append(Notice("checked", text, Phrase("The score is right"), view.url("game.checked"), posts=True))
    return found


@blueprint.app_template_global()
def practice_notice(view: View) -> Notice | None:
    """If the totals rest on the practice set."""
    if not view.result.practice:
        return None
    text = Phrase("Scored with our made-up practice set.")
    stand_in = view.state.stand_ins[0]
    if view.game.setup.deals or view.game.setup.demo:
        return Notice("practice", text, tone="plain")
    if stand_in not in rescoring.owners_settings(services().profile, view.game.setup.game).stand_ins:
        return Notice("score-again", text, Phrase("Score it again"), view.url("game.score_again"), True, "plain")
    return Notice("set-stand-in", text, Phrase("Enter yours"), _entry_url(view, stand_in), tone="plain")


@blueprint.app_template_global()
def notices(view: View) -> list[Notice]:
    """The most pressing first. That a total rests on the practice set is always said."""
    state = view.state
    found = _doubts(view)
    lacks = {name for own in view.result.lacks for name in own}
    if state.over:
        for name in lacks.intersection(state.stand_ins):
            found.append(Notice("set-stand-in", stand_ins.NEEDS[name], Phrase("Enter yours"), _entry_url(view, name)))
    found += pages_for(view.game.setup.game).notices(view)
    if state.warnings:
        found.append(Notice("warnings", state.warnings[-1]))
    if state.cut_short:
        found.append(Notice("cut-short", Phrase("Cut short, so it is left out of the averages."), tone="plain"))
    practice = practice_notice(view)
    room = 1 if practice or get_flashed_messages() else _SHOWN
    return [*found[:room], practice] if practice else found[:room]
