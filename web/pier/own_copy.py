"""Your copy: the fish tracks and the deck, set by tapping, and the two rules that can be read either way.

Taps change only this phone's draft. Nothing stops being a stand-in until it is saved.
"""

from collections import Counter
from dataclasses import dataclass, replace

from flask import Blueprint, Response, render_template, url_for

from scoring.fields import Place
from scoring.pier import cards, fish, notation
from scoring.pier.cards import Card, PlacedCard
from scoring.pier.fish import Space, Tracks
from scoring.pier.position import TWO_COLOUR, Rules
from scoring.pier.settings import PierSettings, deck_warnings
from web import forms, memory, pin
from web.pages import settings
from web.pier import drawing, score_board
from web.services import services

MOST_COPIES = 4  # of one card; the next tap goes back to none
MOST_WORTH = 999
blueprint = Blueprint("pier_copy", __name__, url_prefix="/settings")
blueprint.before_request(pin.guard)


@dataclass(frozen=True)
class TracksDraft:
    spaces: list[list[tuple[int, str]]] | None = None  # for each fish, each space's worth and icon
    at: Place = (0, 1)  # the fish, and its space counted from 1


@dataclass(frozen=True)
class DeckDraft:
    vendors: list[Card] | None = None


def _again(endpoint: str) -> Response:
    return forms.go(url_for(endpoint, back=forms.last("back") or None))


def _tracks() -> tuple[list[list[Space]], Place]:
    draft = memory.recall("tracks draft", TracksDraft)
    tracks = [[Space(*space) for space in track] for track in draft.spaces or score_board.settings().tracks.spaces]
    return tracks, (draft.at[0], min(draft.at[1], len(tracks[draft.at[0]])))


@blueprint.get("/fish")
def tracks() -> str:
    spaces, at = _tracks()
    return render_template(
        "pier/tracks.html",
        spaces=spaces,
        at=at,
        icons=fish.ICONS,
        longest=notation.LONGEST_TRACK,
        back=settings.back_url(),
    )


@blueprint.post("/fish")
def change_tracks() -> Response:
    """Chooses a space, changes it, or changes its track's length. Giving a number moves on to the next space."""
    spaces, at = _tracks()
    order = [(n, space + 1) for n, track in enumerate(spaces) for space in range(len(track))]
    track, index = spaces[at[0]], at[1] - 1
    if (tapped := forms.place("marker")) and tapped in order:
        at = tapped
    if forms.last("icon"):
        icon = forms.choice("icon", fish.ICONS)
        track[index] = track[index]._replace(icon="" if icon == track[index].icon else icon)
    if (worth := forms.number("worth", 0, MOST_WORTH)) is not None:
        track[index] = track[index]._replace(worth=worth)
        at = order[min(order.index(at) + 1, len(order) - 1)]
    if forms.last("ten"):
        track[index] = track[index]._replace(worth=min(track[index].worth + 10, MOST_WORTH))
    if length := forms.number("length", 1, notation.LONGEST_TRACK):
        track[:] = [*track, *[Space()] * length][:length]
    memory.keep("tracks draft", TracksDraft([[(space.worth, space.icon) for space in one] for one in spaces], at))
    return _again(".tracks")


@blueprint.post("/fish/save")
def save_tracks() -> Response:
    typed = notation.tracks_json(Tracks(tuple(map(tuple, _tracks()[0]))))
    checked = fish.STAND_IN_TRACKS if forms.last("reset") else notation.parse_tracks(typed)
    services().profile.change_settings(PierSettings, lambda old: replace(old, tracks=checked))
    memory.keep("tracks draft", TracksDraft())
    return settings.saved()


def _vendors() -> list[Card]:
    draft = memory.recall("deck draft", DeckDraft).vendors
    return list(score_board.settings().deck) if draft is None else draft


@blueprint.get("/deck")
def deck() -> str:
    vendors = _vendors()
    return render_template(
        "pier/deck.html",
        cells={card: drawing.cell(PlacedCard(card)) for card in cards.VENDORS},
        counts=Counter(vendors),
        colours=Counter(card[0] for card in vendors),
        warnings=deck_warnings(vendors),
        back=settings.back_url(),
    )


@blueprint.post("/deck")
def count_card() -> Response:
    counts, card = Counter(_vendors()), forms.choice("card", cards.VENDORS)
    counts[card] = 0 if counts[card] >= MOST_COPIES else counts[card] + 1
    memory.keep("deck draft", DeckDraft(sorted(counts.elements())))
    return _again(".deck")


@blueprint.post("/deck/save")
def save_deck() -> Response:
    vendors = None if forms.last("reset") else _vendors()
    services().profile.change_settings(PierSettings, lambda old: old.with_deck(vendors))
    memory.keep("deck draft", DeckDraft())
    return settings.saved()


@blueprint.get("/rules")
def rules() -> str:
    return render_template("pier/rules.html", rules=score_board.settings().rules, back=settings.back_url())


@blueprint.post("/rules")
def save_rules() -> Response:
    chosen = Rules(forms.choice("two_colour", TWO_COLOUR), forms.choice("block", ("yes", "no")) == "yes")
    services().profile.change_settings(PierSettings, lambda old: replace(old, rules=chosen))
    return settings.saved()
