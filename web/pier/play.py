"""A tracked game of Pier 1, as the shared pages see it. See `web.play.protocol`."""

from collections.abc import Mapping
from typing import Any

from scoring.errors import Phrase
from scoring.hint import Hint
from scoring.pier import cards
from scoring.pier.moves import PierMove
from table.model import Action
from table.pier.actions import PlayCard, SetLevel
from table.pier.setup import PierSetup
from table.pier.state import Frame, PierState
from table.review import Miss
from web import forms
from web.boards import Board
from web.pier import drawing, play_turn, score_board
from web.play.protocol import Comparison, PlayPages, Scene, Start
from web.play.view import View

_PARTS = {
    "points": Phrase("Points"),
    "fish": Phrase("Fish"),
    "momo_removed": Phrase("MOMO found"),
    "momo_left": Phrase("MOMO left"),
}


def _level() -> int | None:
    return forms.number("level", 0, cards.LEVELS[-1])


def _new_setup(shared: Mapping[str, Any], _: Start) -> PierSetup:
    """A game under way needs nothing more, as its turn follows from the cards."""
    return PierSetup.parse({**shared, "level": _level() or 0}, score_board.settings())


def _setup_changes(state: PierState) -> list[Action]:
    return [] if _level() in (None, state.level) else [SetLevel(_level())]


def _title(state: PierState) -> Phrase:
    return Phrase("Final score") if state.over else Phrase("Turn {turn} of {last}", turn=state.turn, last=state.last)


def _hinted(view: View, _: int, hint: Hint[PierMove]) -> tuple[Board, Action]:
    state = view.state
    board = drawing.of_move(state.pier, state.card, hint.move, hint.places_now, view.holder.turn)
    return board, PlayCard(state.turn, state.card, hint.move)


def _scene(view: View, frame: Frame) -> Scene:
    step, turn = frame.step, view.holder.turn
    if step.before and step.card and step.move and not step.fault:
        return Scene([drawing.of_move(step.before, step.card, step.move, turn=turn)], [step.total])
    return Scene([drawing.of_pier(step.after, turn)], [step.total])


def _comparison(view: View, miss: Miss) -> Comparison:
    step, better, turn = miss.step, miss.better, view.holder.turn
    return Comparison(
        Phrase("Turn {number} cost about {cost}", number=step.turn, cost=f"{miss.cost:.1f}"),
        drawing.of_move(step.before, step.card, step.move, turn=turn),
        drawing.of_move(step.before, step.card, better.move, better.places_now, turn),
    )


PLAY = PlayPages(
    seats=range(1, 2),
    own_subject="pier",
    variants=score_board.LEVEL_NAMES,
    parts=_PARTS,
    new_setup=_new_setup,
    setup_changes=_setup_changes,
    show=play_turn.show,
    moment=lambda state: state.turn,
    title=_title,
    has_move=lambda state, _: not state.over,
    hinted=_hinted,
    scene=_scene,
    comparison=_comparison,
)
