"""Makes games of the scores and hints that an earlier release kept in a phone's own entries."""

from collections.abc import Callable
from contextlib import suppress

from calibration.profile import Profile
from scoring.errors import BadInput
from scoring.fields import Json
from table.errors import DamagedGame, NoSuchGame
from table.protocol import part_for
from table.record.rescoring import owners_settings
from table.record.store import Games
from table.tracker.evidence import Evidence, Picture, Said, Shot, Sighting, Use

Entries = Callable[[str], Json]  # one phone's entry on a topic; empty if it has none
_SIZES = {"city": 6, "shake": 3}
_COUNTERS = ("markers", "points", "momo_removed")


def _sighting(entry: Json, seat: int | None) -> Sighting:
    """As it stood after the player's corrections."""
    subject = entry["subject"]
    tokens = entry["tokens"]
    if entry["unreadable"]:
        return Sighting(subject, seat=seat)
    rows, columns = (_SIZES.get(subject) or max(axis) + 1 for axis in zip(*tokens, (0, 0), strict=True))
    shot = Shot(entry["photo"], entry["lattice"], entry["north"], bool(entry["marked"])) if entry["lattice"] else None
    edge = {"goals": entry["goals"], "flipped": entry["flipped"]}
    return Sighting(subject, (rows, columns), tokens, unsure=frozenset(entry["unsure"]), seat=seat, shot=shot, **edge)


def _slots(entries: Entries, game: str, use: Use) -> list[str]:
    """Those that hold the boards or the pier."""
    if (game, use) == ("city", Use.SCORE):
        return list(entries("scored table").get("slots", ()))
    if game == "city" and (candidates := entries("city hint").get("candidates")):
        return [f"hint-city-{number}" for number in range(candidates)]
    return [f"{use}-{game}"]


def _city(entries: Entries, boards: list[Json], use: Use) -> list[Evidence]:
    sightings = [_sighting(board, seat) for seat, board in enumerate(boards)]
    drop = entries("sighting hint-drop")
    has_drop = use == Use.HINT and len(drop.get("tokens", ())) == _SIZES["shake"] ** 2
    if has_drop:
        sightings.append(_sighting(drop, None))
    evidence: list[Evidence] = [Picture(tuple(sightings), use)] if sightings else []
    for seat, board in enumerate(boards):
        evidence += [Said("goals", [tile, pair]) for tile, pair in board["said_goals"].items()]
        evidence += [Said("earned", [tile, face], seat) for tile, face in board["said_flipped"].items()]
    asked = entries("city hint") if use == Use.HINT and len(boards) == 1 else {}
    if asked.get("round"):
        evidence.append(Said("round", asked["round"] if has_drop else asked["round"] - 1))
    if asked.get("taken") and has_drop:
        evidence.append(Said("barred", "" if asked["taken"] == "nobody" else asked["taken"], 0))
    return evidence


def _pier(entries: Entries, piers: list[Json], use: Use) -> list[Evidence]:
    if not (piers and piers[0]["tokens"]):
        return []
    evidence: list[Evidence] = [Picture((_sighting(piers[0], 0),), use)]
    counters = entries("pier counters" if use == Use.SCORE else "pier hint counters")
    if counters.get("given"):
        evidence.append(Said("counters", {name: counters[name] for name in _COUNTERS}, 0))
    asked = entries("pier hint") if use == Use.HINT else {}
    if asked.get("level") is not None:
        evidence.append(Said("level", asked["level"]))
    if asked.get("card"):
        evidence.append(Said("draw", asked["card"], 0))
    return evidence


def _is_saved_as(games: Games, game_id: int, boards: list[Json], counters: Json) -> bool:
    """Whether a game in History has a score as the phone has it. It may have been corrected, and not saved again."""
    try:
        state = games.get(game_id).state_after(0)  # as it was saved
    except (DamagedGame, NoSuchGame):
        return False
    if [state.tokens(seat) for seat in state.seats] != [board["tokens"] for board in boards]:
        return False
    if state.setup.game == "pier":
        return all(getattr(state.pier, name) == counters[name] for name in _COUNTERS if name in counters)
    pairs = zip(state.cities, boards, strict=True)
    return all(
        city.bonus_flipped[tile] == face for city, board in pairs for tile, face in board["said_flipped"].items()
    )


def _game_from(entries: Entries, games: Games, profile: Profile, game: str, use: Use) -> int | None:
    held = {slot: entry for slot in _slots(entries, game, use) if (entry := entries(f"sighting {slot}")).get("subject")}
    boards = list(held.values())
    saved = entries(f"saved {game}") if use == Use.SCORE else {}
    if saved.get("game_id") and _is_saved_as(games, saved["game_id"], boards, entries("pier counters")):
        return int(saved["game_id"])
    evidence = (_city if game == "city" else _pier)(entries, boards, use)
    if not evidence:
        return None
    names = saved.get("names", {})
    evidence += [Said("name", names[slot], seat) for seat, slot in enumerate(held) if names.get(slot)]
    is_example = any(board["invented"] for board in boards)
    choices = {"use": use, "side": entries("city side").get("name"), "demo": is_example, "practice": is_example}
    return games.create(part_for(game).parse_setup(choices, owners_settings(profile, game)), *evidence)


def games_from(entries: Entries, games: Games, profile: Profile) -> tuple[int, ...]:
    """The ids of a game for each score and hint, the latest first."""
    kinds = [(game, use) for game in ("city", "pier") for use in (Use.SCORE, Use.HINT)]
    latest = entries("latest")
    ids = []
    for game, use in sorted(kinds, key=lambda kind: latest.get(kind[1]) != kind[0]):
        with suppress(BadInput, LookupError, TypeError, ValueError):  # an entry has no checksum, and may be garbled
            ids.append(_game_from(entries, games, profile, game, use))
    return tuple(filter(None, ids))
