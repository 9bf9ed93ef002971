"""Your copy: the fish tracks and the deck, set by tapping, and the two rules that can be read either way.

Taps change only this phone's draft, which starts from what the owner entered before and never from the practice set.
"""

from collections import Counter
from dataclasses import asdict, dataclass

from flask import Blueprint, Response, render_template, url_for

from scoring.fields import Json, Place
from scoring.pier import cards, fish, notation
from scoring.pier.cards import Card, PlacedCard
from scoring.pier.fish import Space, Tracks
from scoring.pier.position import TWO_COLOUR, Rules
from scoring.pier.settings import PierSettings, deck_warnings
from web import forms, memory, pin
from web.boards import Board
from web.copy import parts
from web.pier import drawing
from web.services import services

TRACKS = "settings.fish"
DECK = "settings.deck"
RULES = "settings.rules"
DECK_DRAFT = "deck draft"
MOST_COPIES = 4  # of one card; the next tap goes back to none
_TRACKS_DRAFT = "tracks draft"
_KEYS = (*"0123456789", *fish.ICONS, "next", "clear")
_MOST_DIGITS = 3
blueprint = Blueprint("pier_copy", __name__, url_prefix="/settings")
blueprint.before_request(pin.guard)


@dataclass(frozen=True)
class TracksDraft:
    spaces: list[list[tuple[int, str]]] | None = None  # for each fish, each space's worth and icon
    at: Place = (0, 1)  # the fish, and its space counted from 1; one past the last is the space to be added
    digits: str = ""  # typed since that space was chosen


@dataclass(frozen=True)
class DeckDraft:
    vendors: list[Card] | None = None


@blueprint.app_template_global()
def pier_settings(data: Json) -> PierSettings:
    return PierSettings.parse(data)


@blueprint.app_template_global()
def deck_board(vendors: list[Card]) -> Board:
    return drawing.of_cards({divmod(n, 10): PlacedCard(card) for n, card in enumerate(vendors)})


def _again(endpoint: str) -> Response:
    return forms.go(url_for(endpoint, back=forms.last("back") or None))


def _entered_spaces() -> list[list[Space]]:
    if parts.entered(TRACKS) is None:
        return [[] for _ in range(fish.FISH)]
    return [list(track) for track in services().profile.settings(PierSettings).tracks.spaces]


def _tracks() -> tuple[list[list[Space]], Place, str]:
    draft = memory.recall(_TRACKS_DRAFT, TracksDraft)
    spaces = [[Space(*space) for space in track] for track in draft.spaces or _entered_spaces()]
    row, number = draft.at
    return spaces, (row, min(number, len(spaces[row]) + 1)), draft.digits


@blueprint.get("/fish")
def tracks() -> str:
    spaces, at, _ = _tracks()
    with_room = [[*track, Space(icon="+")] for track in spaces]
    return render_template("pier/tracks.html", spaces=with_room, at=at, is_new=at[1] > len(spaces[at[0]]))


def _press(key: str, spaces: list[list[Space]], at: Place, digits: str) -> tuple[Place, str]:
    """Changes the chosen space, which only "next" ever leaves. Returns the new `at` and `digits`."""
    row, number = at
    track = spaces[row]
    is_new = number > len(track)
    space = Space() if is_new else track[number - 1]
    if key == "next":
        return ((row + 1) % fish.FISH, 1) if is_new else (row, number + 1), ""
    if key == "clear":  # once empties a space, and twice takes it away
        track[number - 1 : number] = [] if space == Space() else [Space()]
        return at, ""
    if key in fish.ICONS:
        track[number - 1 : number] = [space._replace(icon=key)]
    else:
        digits = digits + key if len(digits) < _MOST_DIGITS else key
        track[number - 1 : number] = [space._replace(worth=int(digits))]
    return at, digits


@blueprint.post("/fish")
def change_tracks() -> Response:
    """One tap: on a space, on a key, or on Save, which shares their form so that it waits its turn behind them."""
    spaces, at, digits = _tracks()
    if forms.last("save"):
        typed = notation.tracks_json(Tracks(tuple(map(tuple, spaces))))
        notation.parse_tracks(typed)  # names a track that is empty or too long
        saved = parts.save(TRACKS, typed)
        memory.keep(_TRACKS_DRAFT, TracksDraft())
        return saved
    if tapped := forms.place("marker"):
        at = tapped[0] % fish.FISH, max(tapped[1], 1)
        digits = ""
    else:
        at, digits = _press(forms.choice("press", _KEYS), spaces, at, digits)
    changed = [[(space.worth, space.icon) for space in track] for track in spaces]
    memory.keep(_TRACKS_DRAFT, TracksDraft(None if spaces == _entered_spaces() else changed, at, digits))
    return _again(".tracks")


def _vendors() -> list[Card]:
    draft = memory.recall(DECK_DRAFT, DeckDraft).vendors
    return sorted((parts.entered(DECK) or cards.VENDORS) if draft is None else draft)


@blueprint.get("/deck")
def deck() -> str:
    return render_template(
        "pier/deck.html",
        cells={card: drawing.cell(PlacedCard(card)) for card in cards.VENDORS},
        counts=Counter(_vendors()),
        warnings=deck_warnings(_vendors()),
    )


@blueprint.post("/deck")
def count_card() -> Response:
    if forms.last("save"):
        PierSettings.parse({"deck": _vendors()})  # refuses one that no game could be dealt from
        saved = parts.save(DECK, _vendors())
        memory.keep(DECK_DRAFT, DeckDraft())
        return saved
    counts = Counter(_vendors())
    card = forms.choice("card", cards.VENDORS)
    counts[card] = 0 if counts[card] >= MOST_COPIES else counts[card] + 1
    memory.keep(DECK_DRAFT, DeckDraft(sorted(counts.elements())))
    return _again(".deck")


@blueprint.get("/rules")
def rules() -> str:
    return render_template("pier/rules.html", rules=services().profile.settings(PierSettings).rules)


@blueprint.post("/rules")
def save_rules() -> Response:
    chosen = Rules(forms.choice("two_colour", TWO_COLOUR), forms.choice("block", ("yes", "no")) == "yes")
    return parts.save(RULES, asdict(chosen))
