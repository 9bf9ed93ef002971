"""Checks the rules against another implementation's answers: `python -m bench.vectors FILE…`."""

import json
import sys
from pathlib import Path
from typing import Any

from scoring import questions
from scoring.errors import TablescoreError
from scoring.protocol import shipped


def agrees(vector: dict[str, Any]) -> bool:
    try:
        answer = questions.COMMANDS[vector["command"]](vector["input"], shipped)
    except TablescoreError:
        return "error" in vector["answer"]

    def comparable(key: str, value: Any) -> Any:
        return sorted(json.dumps(move, sort_keys=True) for move in value) if key == "moves" else value

    return all(
        key in answer and comparable(key, answer[key]) == comparable(key, want)
        for key, want in vector["answer"].items()
    )


def main() -> int:
    lines = [(name, n, line) for name in sys.argv[1:] for n, line in enumerate(Path(name).read_text().splitlines(), 1)]
    differing = [f"{name}:{n}" for name, n, line in lines if not agrees(json.loads(line))]
    print(*differing, f"{len(lines) - len(differing)} of {len(lines)} agree", sep="\n")
    return bool(differing) or not lines


if __name__ == "__main__":
    sys.exit(main())
