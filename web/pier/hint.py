"""Hint: where to put the drawn card in a photographed pier. No game is stored."""

import json
from dataclasses import dataclass, replace
from functools import lru_cache

from flask import Blueprint, Response, render_template, url_for
from flask.typing import ResponseReturnValue

from scoring.hint import OFFERED, Hint
from scoring.pier import cards, cards_check, moves, notation
from scoring.pier.cards import Card, PlacedCard
from scoring.pier.hints import hints
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier, trimmed
from table.pier import untracked
from web import forms, memory, sightings
from web.pages import front
from web.pier import drawing, score_board
from web.pier.score_board import Counters
from web.services import services
from web.sightings import Sighting

SLOT = "hint-pier"
blueprint = Blueprint("pier_hint", __name__, url_prefix="/hint/pier")


@dataclass(frozen=True)
class Asked:
    """What the photo does not show, apart from the score board."""

    level: int | None = None  # None until the player has said or accepted it
    earlier_level: int | None = None  # of the game before, which is the best guess for this one
    card: Card | None = None
    shown: int = 0  # which of the hints


def _recall() -> tuple[Asked, Counters, Pier]:
    counters = memory.recall("pier hint counters", Counters)
    return memory.recall("pier hint", Asked), counters, score_board.pier_of(sightings.recall(SLOT), counters)


def _keep(asked: Asked, counters: Counters) -> None:
    memory.keep("pier hint", asked)
    memory.keep("pier hint counters", counters)


def _level(asked: Asked, pier: Pier) -> int:
    if asked.level is not None:
        return asked.level
    return untracked.likely_level(pier, score_board.settings().deck, asked.earlier_level, asked.card)


@lru_cache(maxsize=16)  # the three are looked at in turn, and again when the next photo comes
def _searched(position: str, card: Card, deck: tuple[Card, ...], turns_left: int) -> list[Hint[PierMove]]:
    return services().worker.run(hints, notation.parse_pier(json.loads(position)), card, deck, turns_left)


def _hints(asked: Asked, pier: Pier) -> list[Hint[PierMove]]:
    """None are given until the card is known, or once the game is over."""
    level, vendors = _level(asked, pier), score_board.settings().deck
    turns_left = untracked.turns_after_this(pier, level, vendors)
    if not asked.card or not pier.cards or turns_left < 0 or len(pier.inspectors) > cards.INSPECTORS:
        return []
    deck = tuple(untracked.unseen(pier, level, vendors, asked.card))
    return _searched(json.dumps(notation.pier_json(pier)), asked.card, deck, min(turns_left, len(deck)))


def _counters_now(asked: Asked, counters: Counters, before: Pier, now: Pier) -> Counters:
    """If one of the hints was played, the score board follows from it. After any other inspection it is asked for."""
    for hint in _hints(asked, before):
        after = moves.play(before, asked.card or "", hint.move)
        if trimmed(after.placed) == now.placed:
            return Counters.of(after)
    return counters if len(now.inspectors) == len(before.inspectors) else replace(counters, given=False)


def take(found: list[Sighting]) -> str:
    """A card that lies beside the pier is taken for the one drawn."""
    sighting, (asked, counters, before) = found[0], _recall()
    now = score_board.pier_of(sighting, Counters())
    card = untracked.drawn_card(sighting.nearby)
    if forms.last("retake"):
        sighting, asked = sighting.after(sightings.recall(SLOT)), replace(asked, card=asked.card or card)
    elif untracked.grew_from(before, now):
        counters, asked = _counters_now(asked, counters, before, now), replace(asked, card=card, shown=0)
    else:
        counters, asked = Counters(), Asked(earlier_level=asked.level, card=card)
    sightings.keep(SLOT, sighting)
    _keep(asked, counters)
    front.note_latest(hint="pier")
    here = url_for("pier_hint.show")
    return here if sighting.photo else sightings.editor_url(SLOT, here)


@blueprint.get("")
def show() -> ResponseReturnValue:
    """The hint; or what is still to be asked, which `change` brings back."""
    sighting, (asked, counters, pier), own = sightings.recall(SLOT), _recall(), score_board.settings()
    if not pier.cards:
        return forms.go(url_for("front.resume", use="hint", new=1))
    level, here = _level(asked, pier), url_for(".show")
    shared = {
        "sighting": sighting,
        "level": level,
        "turn": untracked.turn(pier),
        "last_turn": cards.level_turns(level, own.deck),
        "check_url": sightings.editor_url(SLOT, here),
        "warnings": cards_check.warnings(pier, own.deck),
    }
    answered = asked.level is not None and (counters.given or not pier.inspectors)
    offered = _hints(asked, pier) if answered and not forms.last("change") else []
    if not offered or not asked.card:
        in_level = set(cards.level_cards(level, own.deck))
        choices = [card for card in cards.CARDS if card in in_level or card == asked.card]
        return render_template(
            "pier/hint_ask.html",
            asked=asked,
            pier=pier,
            board=sighting.board(),
            has_momo=cards.MOMOS[0] in in_level,
            choices={card: drawing.cell(PlacedCard(card)) for card in choices},
            photo_url=sightings.photo_url(SLOT, url_for(".show", change=1)),
            **shared,
        )
    shown = min(asked.shown, len(offered) - 1)
    hint = offered[shown]
    return render_template(
        "pier/hint.html",
        hints=offered,
        shown=shown,
        hint=hint,
        card=drawing.cell(PlacedCard(asked.card)),
        board=drawing.of_move(pier, asked.card, hint.move, hint.places_now).mark(sighting.unsure, "unsure"),
        stand_ins=own.stand_ins,
        **shared,
    )


@blueprint.post("")
def answer() -> Response:
    """Tapping the card accepts the level and the score board as they are shown, and brings the hint."""
    asked, counters, pier = _recall()
    if (shown := forms.number("show", 0, OFFERED - 1)) is not None:
        _keep(replace(asked, shown=shown), counters)
        return forms.go(url_for(".show"))
    if forms.last("card"):
        asked = replace(asked, card=forms.choice("card", cards.CARDS), level=_level(asked, pier))
    elif (level := forms.number("level", 0, cards.LEVELS[-1])) is not None:
        asked = replace(asked, level=level)
    _keep(replace(asked, shown=0), counters.tapped(pier.tracks))
    return forms.go(url_for(".show", change=None if forms.last("card") else 1))
