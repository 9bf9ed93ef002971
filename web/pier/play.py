"""A game of Pier 1, as the shared pages see it. See `web.play.protocol`."""

from typing import Any

from scoring import stand_ins
from scoring.errors import BadInput, Phrase
from scoring.fields import Place
from scoring.pier import cards, notation
from table.pier.game import card_said
from table.pier.state import Frame, PierState
from table.review import Miss
from table.tracker.doubts import About
from table.tracker.evidence import Said, Use
from web import forms
from web.pier import drawing, main_page, score_board
from web.play.protocol import BetterMove, Editable, Notice, PlayPages, Scene
from web.play.view import View

_PARTS = {
    "points": Phrase("Points"),
    "fish": Phrase("Fish"),
    "momo_removed": Phrase("MOMO found"),
    "momo_left": Phrase("MOMO left"),
}
_MOST_ACROSS = 20  # rows or columns of a pier that is tapped in


def _choices() -> dict[str, Any]:
    return {"level": forms.number("level", 0, cards.LEVELS[-1])}


def _setup_words(view: View) -> list[Said]:
    changed = forms.last("level") != forms.last("was_level") and not view.game.setup.deals
    return [Said("level", _choices()["level"])] if changed else []


def _title(state: PierState) -> Phrase:
    return Phrase("Final score") if state.over else Phrase("Turn {turn} of {last}", turn=state.turn, last=state.last)


def _notices(view: View) -> list[Notice]:
    """Markers are asked for only once the tracks that they stand on are known."""
    state: PierState = view.state
    if not state.pier or not state.markers_are_real or state.scores[0].typed:
        return []
    doubt = state.doubted(About.MARKERS, 0)
    url = view.url("score_board.show")
    if not state.markers_known:
        return [Notice("markers", stand_ins.NEEDS["markers"], Phrase("Set them"), url)]
    if doubt and (doubt.is_due or not view.followed):
        return [Notice("markers", Phrase("The markers are a guess."), Phrase("Check"), url)]
    return []


def _editable(view: View, _: str) -> Editable:
    state: PierState = view.state
    tokens = state.tokens()

    def said(at: Place, token: str) -> Said:
        after = {place: here for place, here in {**tokens, at: token}.items() if here != notation.EMPTY}
        settled = (here for place, here in after.items() if place == at or place not in state.doubted_places(0))
        if sum(notation.from_token(here).inspector for here in settled) > cards.INSPECTORS:
            raise BadInput("The game has only five inspectors. First take off one that is not really there.")
        if len(after) > notation.MOST_CARDS or any(max(n) - min(n) >= _MOST_ACROSS for n in zip(*after, strict=True)):
            raise BadInput("There is no room for more here.")
        return card_said(state, at, token)

    board = main_page.small_board(view).include(main_page.gaps(state.pier, margin=1) if state.pier else [(0, 0)])
    is_ring = tokens.keys() < set(cards.RING_PLACES) and not state.shots and state.setup.use != Use.SCORE
    to_fill = set(cards.RING_PLACES) - tokens.keys() if is_ring else ()
    return Editable("pier", tokens, board.include(to_fill), state.doubted_places(0), state.shots.get(0), said, to_fill)


def _scene(_: View, frame: Frame) -> Scene:
    step = frame.step
    if step.before and step.card and step.move and not step.fault:
        return Scene([drawing.of_move(step.before, step.card, step.move)])
    return Scene([drawing.of_pier(step.after)])


def _comparison(_: View, miss: Miss) -> BetterMove:
    step = miss.step
    better = miss.better
    return BetterMove(
        Phrase("Turn {number} cost about {cost}", number=step.turn, cost=f"{miss.cost:.1f}"),
        drawing.of_move(step.before, step.card, step.move),
        drawing.of_move(step.before, step.card, better.move, better.places_now),
    )


PLAY = PlayPages(
    seats=range(1, 2),
    own_subject="pier",
    variants=score_board.LEVEL_NAMES,
    parts=_PARTS,
    choices=_choices,
    setup_words=_setup_words,
    show=main_page.show,
    title=_title,
    notices=_notices,
    board=main_page.small_board,
    editable=_editable,
    scene=_scene,
    comparison=_comparison,
)
