"""Positions and answers, drawn in text for people."""

from collections.abc import Iterable, Mapping, Sequence

from scoring import questions, stand_ins
from scoring.city.pieces import BUILDINGS
from scoring.fields import Json

_MARK_UNSURE = "Check the places marked ?, as the photo may be misread there."


def grid(kind: str, rows: Sequence[str], marks: Mapping[tuple[int, ...], str] | None = None) -> str:
    """With the row and column numbers that moves and notes use."""
    cells = [row.split() if kind == "pier" else list(row) for row in rows]
    width = 5 if kind == "pier" else 3
    lines = ["    " + "".join(f"{c:<{width}}" for c in range(max(map(len, cells))))]
    for r, row in enumerate(cells):
        lines.append(f"{r:>2}  " + "".join(f"{x + (marks or {}).get((r, c), ''):<{width}}" for c, x in enumerate(row)))
    return "\n".join(line.rstrip() for line in lines)


def _places(places: Iterable[Sequence[int]]) -> str:
    return " ".join(f"{r},{c}" for r, c in places)


def position(data: Json) -> str:
    unsure = data.get("unsure") or []
    lines = [grid(data["kind"], data["rows"], {tuple(place): "?" for place in unsure})]
    if "markers" in data:
        counters = (
            "Fish markers {markers}; points {points}; MOMO found {momo_removed}; inspectors left {inspectors_left}"
        )
        lines.append(counters.format_map(data))
    return "\n".join(lines + [_MARK_UNSURE] * bool(unsure))


def _move(move: Json) -> str:
    if "push" in move:
        extras = [
            f", {verb} {_places([move[key]])}"
            for key, verb in (("remove", "find MOMO at"), ("inspect", "inspect"))
            if move[key]
        ]
        return f"place at {_places([move['place']])}, push {move['push']}" + "".join(extras)
    first = "move the tile at {} to {}, then ".format(*_places(move["relocate"]).split()) if "relocate" in move else ""
    if not move["type"]:
        return first + "pass"
    return f"{first}{BUILDINGS[move['type']]} at {_places(move['cells'])}" + ", turned" * ("turn" in move)


def _score(answer: Json) -> list[str]:
    lines = [
        f"{note['points']:>3}  {note['why']}" + (f"  ({_places(note['places'])})" if note["places"] else "")
        for note in answer["notes"]
    ]
    lines += ["", ", ".join(f"{part.replace('_', ' ')} {points}" for part, points in answer["parts"].items())]
    return [*lines, f"Total: {answer['total']}" + (f"  Stars: {answer['stars']}" if "stars" in answer else "")]


def answer(command: str, asked: Json, answered: Json) -> str:
    """`asked` is the question's position, in clean notation."""
    lines = [position(answered if command == "play" else asked), ""]
    if command == "score":
        lines += _score(answered)
    elif command == "moves":
        lines += [_move(move) for move in answered["moves"]] or ["Nothing fits: the player must pass."]
    elif command == "hint":
        hints = [
            f"{n}. {_move(h['move'])}: expect {h['expected']:.1f}\n   {h['why']}"
            for n, h in enumerate(answered["hints"], 1)
        ]
        lines += hints or ["Nothing fits: the player must pass."]
    if command == "score" and questions.subject_of(asked) == "city" and "bonus" not in asked:
        lines.append("The bonus goals are not known, so only the corner bonus tile was counted.")
    lines += [f"{stand_ins.SENTENCES[name]} Set yours on the Settings page." for name in answered.get("stand_ins", [])]
    return "\n".join(lines).rstrip() + "\n"
