"""Pier 1's positions and moves, from and to JSON. Every `parse_` function raises BadInput."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from scoring import fields
from scoring.errors import BadInput, Phrase, Term
from scoring.fields import Json, Place
from scoring.pier import cards
from scoring.pier.cards import Card, PlacedCard
from scoring.pier.fish import FISH, STAND_IN_TRACKS, Space, Tracks
from scoring.pier.moves import WAYS, PierMove
from scoring.pier.position import TWO_COLOUR, Pier, Rules, trimmed
from scoring.pier.spacing import EMPTY, split_rows
from scoring.pier.words import FISH_NAMES, card_name

WIDEST = fields.MOST_ROWS
MOST_CARDS = 60
LONGEST_TRACK = 30
MOST_POINTS = 9999
_INSPECTOR = "*"
LETTERS = "RBXM012345678-#*."
# Looser than a real card, so that a row with an R9 is still taken for a pier's, and its error names the place.
TOKEN_PATTERN = r"(?:[A-Z](?:\d{1,2}|[-–—−])|M[RB]?)\*?|[.#*]"
_DASHES = str.maketrans("–—−‐‑", "-----")
_ICON_SIGNS = str.maketrans({"↑": "up", "⬆": "up", "↻": "loop", "↺": "loop", "⟲": "loop", "⟳": "loop"})
_MOST_WORTH = 999  # of a space
_ROWS = Term("rows", Phrase("The pier"))
_CARD = Term("card", Phrase("The card"))
_POINTS = Term("points", Phrase("The points won during play"))
_MOMO_REMOVED = Term("momo_removed", Phrase("The number of MOMO found"))
_INSPECTORS_LEFT = Term("inspectors_left", Phrase("The number of inspectors left"))


def parse_card(value: object, field: str = _CARD) -> Card:
    """A card that can be drawn, in any letter case."""
    card = fields.text(value, field).upper().translate(_DASHES) if isinstance(value, str) else None
    if card not in cards.CARDS:
        raise fields.wrong(field, Phrase("a card (R1 to R8, B1 to B8, X0, R-, X-, M, MR or MB)"), value)
    return card


def parse_cards(value: object, field: str) -> list[Card]:
    """A list of cards, or one string of them."""
    if isinstance(value, str):
        value = fields.text(value, field).replace(",", " ").split()
    typed = fields.listed(value, Term(field, Phrase("The deck")), 0, MOST_CARDS)
    return [parse_card(card, deck_field(field, n)) for n, card in enumerate(typed)]


def deck_field(field: str, index: int) -> Term:
    """One card of a deck, as an error's subject."""
    return Term(f"{field}[{index}]", Phrase("Card {number} of the deck", number=index + 1))


def from_token(token: str) -> PlacedCard:
    """A token that is known to be well formed, such as a reader's, as a value."""
    return PlacedCard(token.removesuffix(_INSPECTOR), token.endswith(_INSPECTOR))


def to_token(placed: PlacedCard) -> str:
    """As `rows` writes it."""
    return placed.card + _INSPECTOR if placed.inspector else placed.card


def from_tokens(tokens: Mapping[Place, str]) -> dict[Place, PlacedCard]:
    """`from_token` for every place that holds a card."""
    return {place: from_token(token) for place, token in tokens.items() if token != EMPTY}


def to_tokens(placed: Mapping[Place, PlacedCard]) -> dict[Place, str]:
    """`to_token` for every place."""
    return {place: to_token(here) for place, here in placed.items()}


def _parse_token(token: str, place: Place) -> PlacedCard:
    if token == cards.FACE_DOWN:
        return PlacedCard(token)
    typed, inspector = from_token(token)
    card = parse_card(typed, fields.field_at("rows", place))
    if inspector and not cards.is_red_vendor(card):
        raise BadInput(
            "{field} holds the {card}, but inspectors stand only on red vendors.",
            field=fields.field_at("rows", place),
            card=card_name(card),
        )
    return PlacedCard(card, inspector)


def parse_rows(value: object) -> dict[Place, PlacedCard]:
    """The cards of `rows`, which may be ragged. Raises BadInput."""
    typed = [fields.spaced_text(row, f"rows[{r}]") for r, row in enumerate(fields.listed(value, "rows", 1, WIDEST))]
    placed = {}
    for r, row in enumerate(split_rows([re.sub(r"\s+\*", _INSPECTOR, row) for row in typed])):
        for c, token in enumerate(fields.listed(row, f"rows[{r}]", 0, WIDEST)):
            if token != EMPTY:
                placed[r, c] = _parse_token(token, (r, c))
    if not 0 < len(placed) <= MOST_CARDS:
        raise BadInput(
            "{field} must hold 1 to {most} cards, not {count}.", field=_ROWS, most=MOST_CARDS, count=len(placed)
        )
    return placed


def parse_tokens(value: object) -> dict[Place, str]:
    """As `parse_rows`, but as clean tokens, which is what a reader deals in."""
    return to_tokens(parse_rows(value))


def rows_json(placed: Mapping[Place, PlacedCard], trim: bool = True) -> list[str]:
    """`token_rows` of these cards."""
    return token_rows(to_tokens(placed), trim)


def token_rows(tokens: Mapping[Place, str], trim: bool = True) -> list[str]:
    """Equally long rows, trimmed to the cards or else starting from place (0, 0)."""
    tokens = trimmed(tokens) if trim else tokens
    height, width = (max(axis) + 1 for axis in zip(*tokens, strict=True))
    return [" ".join(tokens.get((r, c), ".") for c in range(width)) for r in range(height)]


def _space(value: object, field: str) -> Space:
    is_number = type(value) is int and 0 <= value <= _MOST_WORTH
    typed = str(value) if is_number else fields.text(value, field).lower().translate(_ICON_SIGNS)
    parts = re.fullmatch(r"([0-9]{0,3}) ?(\+1|up|loop)?", typed.replace("+ 1", "+1"))
    if not typed or not parts:
        raise fields.wrong(field, Phrase('a number below 1000, an icon (+1, up, loop) or both, like "4 up"'), value)
    return Space(int(parts[1] or 0), parts[2] or "")


def _track(value: object, fish: int) -> tuple[Space, ...]:
    name = FISH_NAMES[fish]
    field = Term(f"fish[{fish}]", Phrase("The track of the {fish}", fish=name))
    if isinstance(value, list | tuple) and not 0 < len(value) <= LONGEST_TRACK:
        raise BadInput(
            "{field} must have 1 to {most} spaces, not {count}.", field=field, most=LONGEST_TRACK, count=len(value)
        )
    track = tuple(
        _space(space, Term(f"{field}[{n}]", Phrase("Space {number} of the {fish}", number=n + 1, fish=name)))
        for n, space in enumerate(fields.listed(value, field, 1, LONGEST_TRACK))
    )
    if any(space.icon == "loop" for space in track[:-1]):
        raise BadInput("{field} has spaces after a loop, which no marker could reach.", field=field)
    return track


def parse_tracks(value: object) -> Tracks:
    """Four lists of spaces, each like `4`, `"+1"`, `"4 up"` or `"4↑"`."""
    return Tracks(tuple(_track(typed, fish) for fish, typed in enumerate(fields.listed(value, "fish", FISH, FISH))))


def tracks_json(tracks: Tracks) -> list[list[str]]:
    return [[str(space) for space in track] for track in tracks.spaces]


def parse_rules(value: object, default: Rules) -> Rules:
    """The two settings; one that is left out is as in `default`."""
    typed = fields.mapping({} if value is None else value, "rules")
    two_colour = fields.optional(typed, "two_colour", default.two_colour)
    block = fields.optional(typed, "inspectors_block_final", default.inspectors_block_final)
    return Rules(
        fields.choice(two_colour, "rules.two_colour", TWO_COLOUR), fields.flag(block, "rules.inspectors_block_final")
    )


def parse_pier(data: Json, tracks: Tracks = STAND_IN_TRACKS, rules: Rules = Rules()) -> Pier:
    """`tracks` and `rules` apply unless the position has its own."""
    placed = parse_rows(data.get("rows"))
    shown = sum(here.inspector for here in placed.values())
    if shown > cards.INSPECTORS:
        raise BadInput("{field} shows {count} inspectors, but there are only five.", field=_ROWS, count=shown)
    if data.get("fish") is not None:
        tracks = parse_tracks(data["fish"])
    markers = fields.listed(fields.optional(data, "markers", [0] * FISH), "markers", FISH, FISH)
    # Made-up tracks cannot say how far a marker on the real score board may go.
    lengths_known = not tracks.stand_in or fields.is_practice(data)

    def marker(fish: int) -> int:
        field = Term(f"markers[{fish}]", Phrase("The marker of the {fish}", fish=FISH_NAMES[fish]))
        return fields.whole(markers[fish], field, 0, len(tracks.spaces[fish]) if lengths_known else LONGEST_TRACK)

    def counter(name: Term, default: int, most: int) -> int:
        return fields.whole(fields.optional(data, name, default), name, 0, most)

    return Pier(
        {},
        markers=tuple(marker(fish) for fish in range(FISH)),
        points=counter(_POINTS, 0, MOST_POINTS),
        momo_removed=counter(_MOMO_REMOVED, 0, cards.MOMO_COUNT),
        inspectors_left=counter(_INSPECTORS_LEFT, cards.INSPECTORS - shown, cards.INSPECTORS),
        tracks=tracks,
        rules=parse_rules(data.get("rules"), rules),
    ).with_cards(placed)


def pier_json(pier: Pier) -> dict[str, Any]:
    """The position, with its rows trimmed to the cards."""
    data: dict[str, Any] = {
        "kind": "pier",
        "rows": rows_json(pier.placed),
        "markers": list(pier.markers),
        "points": pier.points,
        "momo_removed": pier.momo_removed,
        "inspectors_left": pier.inspectors_left,
        "rules": asdict(pier.rules),
    }
    if not pier.tracks.stand_in:
        data["fish"] = tracks_json(pier.tracks)
    return data


def parse_move(value: object, field: str = "move") -> PierMove:
    """A whole turn."""
    move = fields.mapping(value, field)

    def optional_place(key: str) -> Place | None:
        return None if move.get(key) is None else fields.any_place(move[key], f"{field}.{key}")

    push = fields.choice(move.get("push"), f"{field}.push", list(WAYS))
    place = fields.any_place(move.get("place"), f"{field}.place")
    return PierMove(place, push, optional_place("remove"), optional_place("inspect"))
