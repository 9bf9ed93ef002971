"""Runs the system's own programs. No shell is involved, so an argument is only ever an argument."""

import os
import subprocess

from scoring.errors import TablescoreError

LONGEST_SECONDS = 60


class ProgramError(TablescoreError):
    """A program is missing, hung or refused."""


def run(*command: str) -> str:
    """The program's output, in English whatever the system's language. Raises ProgramError."""
    try:
        done = subprocess.run(
            command,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"LC_ALL": "C.UTF-8"},
            timeout=LONGEST_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ProgramError("{program} failed: {cause}", program=command[0], cause=str(error)) from error
    if done.returncode:
        raise ProgramError("{program} failed: {cause}", program=command[0], cause=(done.stderr or done.stdout).strip())
    return done.stdout
