"""Hint: where to lay this drop on the board that the phone remembers. No game is stored."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from flask import Blueprint, Response, render_template, url_for
from flask.typing import ResponseReturnValue

from scoring.city import moves, shaker
from scoring.city.board import LINE_TILES, City
from scoring.city.hints import hints
from scoring.city.moves import CityMove, Offer
from scoring.city.notation import parse_drop
from scoring.city.pieces import CUBES, MAX_PLAYERS, ROUNDS
from scoring.city.search import Outlook
from scoring.errors import BadInput, Phrase
from scoring.fields import Place
from scoring.hint import OFFERED, Hint
from table.city import untracked
from web import forms, memory, sightings
from web.city import drawing, seen
from web.pages import front
from web.services import services
from web.sightings import Sighting

BOARD, DROP = "hint-city", "hint-drop"
_CANDIDATES = tuple(f"hint-city-{n}" for n in range(MAX_PLAYERS))
_NOBODY = "nobody"
blueprint = Blueprint("city_hint", __name__, url_prefix="/hint/city")


@dataclass(frozen=True)
class Asked:
    """What the photos do not show."""

    round: int | None = None  # None until it is known; the page then offers a guess
    taken: str | None = None  # the active player's colour, or _NOBODY; None until it is given
    players: int = 1
    shown: int = 0  # which of the hints
    candidates: int = 0  # boards in the last photo, while the player has yet to say which is theirs
    assumed: dict[Place, str] = field(default_factory=dict)  # tiles of the last hint, taken as laid
    board_is_behind: bool = False  # a new drop has come since the board was last seen


def _asked() -> Asked:
    return memory.recall("city hint", Asked)


def _keep(asked: Asked) -> None:
    memory.keep("city hint", asked)


def _round(asked: Asked) -> int:
    return asked.round or untracked.likely_round(sightings.recall(BOARD).tokens)


@lru_cache(maxsize=16)  # the three are looked at in turn, and again when the next drop comes
def _hints(city: City, offer: Offer, outlook: Outlook) -> list[Hint[CityMove]]:
    return services().worker.run(hints, city, offer, outlook)


def _question(asked: Asked) -> tuple[City, Offer, Outlook] | None:
    """None while something is still to be asked. Raises BadInput for a drop that cannot be."""
    board, drop, round_number = sightings.recall(BOARD), sightings.recall(DROP), _round(asked)
    if not board or len(drop.tokens) < shaker.DROPPED or asked.candidates:
        return None
    cubes, bars = parse_drop(drop.rows, "The drop"), moves.bars_a_colour(round_number)
    if not asked.round or (bars and asked.taken not in (_NOBODY, *shaker.colours(cubes))):
        return None
    taken = asked.taken if bars and asked.taken != _NOBODY else None
    return seen.city(board), Offer(cubes, taken), Outlook(round_number, asked.players, taken is None)


def _last_hint(asked: Asked) -> dict[Place, str]:
    """The tiles of the hint that was last on the screen."""
    try:
        question = _question(asked)
    except BadInput:
        return {}
    offered = _hints(*question) if question else []
    move = offered[min(asked.shown, len(offered) - 1)].move if offered else CityMove()
    return dict.fromkeys(move.cells, move.type) if move.type else {}


def _with_drop_alone(asked: Asked) -> Asked:
    """The next round, on the remembered board. The last hint is taken as laid, and the page says so."""
    board = sightings.recall(BOARD)
    if not (board and asked.round and sightings.recall(DROP)):
        return replace(asked, taken=None)
    if asked.round == ROUNDS:
        sightings.keep(BOARD, Sighting())
        return Asked(players=asked.players)
    laid = _last_hint(asked)
    # The board is no longer what its photo shows, so a correction must not teach.
    sightings.keep(BOARD, replace(board, tokens=board.tokens | laid, unsure=board.unsure - set(laid), learns=False))
    return Asked(asked.round + 1, players=asked.players, assumed=laid, board_is_behind=True)


def _with_board(asked: Asked, board: Sighting) -> Asked:
    """The round moves on by as many tiles as the board has gained. What was said of another game is dropped."""
    earlier, round_number = sightings.recall(BOARD), asked.round
    if asked.round and not forms.last("retake"):
        last_seen = dict(earlier.tokens.items() - asked.assumed.items())
        by_tiles = untracked.round_now(asked.round - asked.board_is_behind, last_seen, board.tokens)
        round_number = by_tiles and max(by_tiles, asked.round)
    is_another_game = round_number is None and not untracked.grew_from(earlier.tokens, board.tokens)
    if forms.last("retake"):
        board = board.after(earlier)
    elif not is_another_game:
        board = replace(board, said_goals=earlier.said_goals)
    sightings.keep(BOARD, board)
    return Asked(round_number, asked.taken if round_number == asked.round else None, asked.players)


def take(found: list[Sighting]) -> str:
    """A photo of the board, of the drop, or of both among the other players' boards."""
    boards = [one for one in found if one.subject == "city" and not one.unreadable][:MAX_PLAYERS]
    drop, asked = next((one for one in found if one.subject == "shake" and not one.unreadable), None), _asked()
    if drop:
        if drop.tokens != sightings.recall(DROP).tokens and not forms.last("retake"):
            asked = replace(asked, taken=None) if boards else _with_drop_alone(asked)
        sightings.keep(DROP, drop)
    own = untracked.own_board(sightings.recall(BOARD).tokens, [board.tokens for board in boards])
    if own is not None:
        round_before, asked = asked.round, _with_board(asked, boards[own])
        if not drop and asked.round != round_before:
            sightings.keep(DROP, Sighting())  # it has been played
    elif boards:
        for slot, board in zip(_CANDIDATES, boards, strict=False):
            sightings.keep(slot, board)
        asked = replace(asked, candidates=len(boards))
    _keep(replace(asked, players=max(len(boards), asked.players)))
    front.note_latest(hint="city")
    here = url_for("city_hint.show")
    return here if found[0].photo else sightings.editor_url(DROP if drop else BOARD, here)


@blueprint.get("")
def show() -> ResponseReturnValue:
    """The hint; or what is still to be asked, which `change` brings back."""
    asked, here, problem = _asked(), url_for(".show"), None
    if asked.candidates:
        boards = [sightings.recall(slot).board() for slot in _CANDIDATES[: asked.candidates]]
        return render_template("city/hint_whose.html", boards=boards)
    try:
        question = _question(asked)
    except BadInput as error:
        question, problem = None, error.phrase
    board, drop = sightings.recall(BOARD), sightings.recall(DROP)
    shared = {
        "asked": asked,
        "round": _round(asked),
        "last_round": ROUNDS,
        "doubtful": board if board.unsure else drop,
        "check_url": sightings.editor_url(BOARD if board.unsure else DROP, here),
    }
    if not question or forms.last("change"):
        return render_template("city/hint_ask.html", problem=problem, **shared, **_to_ask(asked, board, drop))
    city, offer, _ = question
    offered = _hints(*question)
    shown = min(asked.shown, len(offered) - 1)
    hint = offered[shown] if offered else None
    picture = drawing.of_move(city, moves.play(city, offer, hint.move), hint.places) if hint else drawing.of_city(city)
    if not city.bonus and not any(city.bonus_flipped):
        picture.edge = {}
    return render_template(
        "city/hint.html",
        hints=offered,
        shown=shown,
        hint=hint,
        city=city,
        lacks_goals=any(not city.goals_of(tile) and not city.bonus_flipped[tile] for tile in LINE_TILES),
        board=picture.mark(board.unsure, "unsure"),
        drop=drop.board(),
        **shared,
    )


def _to_ask(asked: Asked, board: Sighting, drop: Sighting) -> dict[str, object]:
    colours = shaker.colours(tuple(drop.rows)) if len(drop.tokens) == shaker.DROPPED else []
    return {
        "board": board and board.board().mark(asked.assumed, "new"),
        "drop": drop and drop.board(),
        "board_url": url_for(".look", slot=BOARD),
        "drop_url": url_for(".look", slot=DROP),
        "patterns": {letter: drawing.of_drop(drop.rows, only=letter) for letter in colours},
        "bars": moves.bars_a_colour(_round(asked)),
        "side": seen.side(),
    }


@blueprint.get(f"/<any('{BOARD}', '{DROP}'):slot>")
def look(slot: str) -> ResponseReturnValue:
    """The board or the drop, large, to correct or to take again."""
    sighting, here = sightings.recall(slot), url_for(".look", slot=slot)
    if not sighting:
        return forms.go(url_for(".show"))
    return render_template(
        "city/hint_look.html",
        sighting=sighting,
        board=sightings.linked_board(slot, sighting, here),
        photo_url=sightings.photo_url(slot, here),
    )


@blueprint.post("")
def answer() -> Response:
    """Any one answer. Changing the round leaves the other questions on the screen."""
    asked = _asked()
    if (own := forms.number("own", 0, MAX_PLAYERS - 1)) is not None and own < asked.candidates:
        asked = _with_board(asked, sightings.recall(_CANDIDATES[own]))
    if forms.last("empty"):
        sightings.keep(BOARD, Sighting.blank("city"))
        asked = Asked(round=1)
    if forms.last("taken"):
        taken = forms.choice("taken", (_NOBODY, *CUBES))
        players = asked.players if taken == _NOBODY else max(asked.players, 2)
        asked = replace(asked, taken=taken, round=_round(asked), players=players, shown=0)
    if (shown := forms.number("show", 0, OFFERED - 1)) is not None:
        asked = replace(asked, shown=shown)
    round_number = forms.number("round", 1, ROUNDS)
    _keep(replace(asked, round=round_number or asked.round))
    return forms.go(url_for(".show", change=1 if round_number else None))


@blueprint.post("/not-laid")
def not_laid() -> Response:
    """The player laid something else than the last hint."""
    asked, board = _asked(), sightings.recall(BOARD)
    sightings.keep(BOARD, replace(board, tokens=dict(board.tokens.items() - asked.assumed.items())))
    _keep(replace(asked, assumed={}))
    return forms.go(url_for(".look", slot=BOARD), Phrase("Photograph your board, or tap in what you laid."))
