"""Makes games of the scores and hints that an earlier release kept in a phone's own entries."""

from collections.abc import Callable, Iterator
from typing import Any

from calibration.profile import Profile
from scoring.fields import Json
from table.protocol import part_for
from table.record.rescoring import owners_settings
from table.record.store import Games
from table.tracker.evidence import Evidence, Picture, Said, Shot, Sighting, Use

Entries = Callable[[str], Json]  # one phone's entry on a topic; empty if it has none
_SIZES = {"city": 6, "shake": 3}


def _sighting(entry: Json, seat: int | None) -> Sighting:
    """As it stood after the player's corrections."""
    tokens, size = entry["tokens"], _SIZES.get(entry["subject"])
    rows, columns = (size or max(axis) + 1 for axis in zip(*tokens, (0, 0), strict=True))
    return Sighting(
        entry["subject"],
        (0, 0) if entry["unreadable"] else (rows, columns),
        tokens,
        unsure=frozenset(entry["unsure"]),
        goals=entry["goals"],
        flipped=entry["flipped"],
        seat=seat,
        shot=Shot(entry["photo"], entry["lattice"], entry["north"], bool(entry["marked"]))
        if entry["lattice"]
        else None,
    )


def _city(entries: Entries, slots: list[str], use: Use) -> Iterator[Evidence]:
    boards = [entry for slot in slots if (entry := entries(f"sighting {slot}")).get("subject")]
    drop = entries("sighting hint-drop") if use == Use.HINT else {}
    drops = [_sighting(drop, None)] if len(drop.get("tokens", ())) == _SIZES["shake"] ** 2 else []
    if boards or drops:
        yield Picture((*map(_sighting, boards, range(len(boards))), *drops), use, asker=0)
    for seat, board in enumerate(boards):
        yield from (Said("goals", [tile, pair]) for tile, pair in board["said_goals"].items())
        yield from (Said("earned", [tile, face], seat) for tile, face in board["said_flipped"].items())
    asked = entries("city hint") if use == Use.HINT and boards else {}
    if asked.get("round"):
        yield Said("round", asked["round"] - (not drops))
    if asked.get("taken") and drops:
        yield Said("barred", "" if asked["taken"] == "nobody" else asked["taken"], 0)


def _pier(entries: Entries, use: Use) -> Iterator[Evidence]:
    pier = entries(f"sighting {use}-pier")
    if not pier.get("tokens"):
        return
    yield Picture((_sighting(pier, 0),), use)
    counters = entries("pier counters" if use == Use.SCORE else "pier hint counters")
    if counters.get("given"):
        yield Said("counters", {name: counters[name] for name in ("markers", "points", "momo_removed")}, 0)
    asked = entries("pier hint") if use == Use.HINT else {}
    yield from (Said(field, asked[name]) for field, name in (("level", "level"), ("draw", "card")) if asked.get(name))


def games_from(entries: Entries, games: Games, profile: Profile) -> tuple[int, ...]:
    """The ids of a game for each score and hint, the latest first."""
    slots = list(entries("scored table").get("slots", ()))
    found: dict[tuple[str, Use], list[Evidence]] = {
        ("city", Use.SCORE): [*_city(entries, slots, Use.SCORE)],
        ("city", Use.HINT): [*_city(entries, ["hint-city"], Use.HINT)],
        ("pier", Use.SCORE): [*_pier(entries, Use.SCORE)],
        ("pier", Use.HINT): [*_pier(entries, Use.HINT)],
    }
    ids, latest = [], entries("latest")
    for (game, use), evidence in sorted(found.items(), key=lambda item: latest.get(item[0][1]) != item[0][0]):
        names: Any = entries(f"saved {game}").get("names", {}) if use == Use.SCORE else {}
        named = [names.get(slot) for slot in (slots if game == "city" else ["score-pier"])]
        if evidence:
            choices = {"use": use, "side": entries("city side").get("name")}
            setup = part_for(game).parse_setup(choices, owners_settings(profile, game))
            ids.append(games.create(setup, *evidence, *(Said("name", name, n) for n, name in enumerate(named) if name)))
    return tuple(ids)
