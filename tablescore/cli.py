"""The command line: its arguments, its help, and its errors."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from calibration.plan import NORTHS
from scoring.errors import TablescoreError
from scoring.questions import SUBJECTS, TABLE
from tablescore import __version__
from tablescore.commands.output import report_error
from tablescore.display import GAMES
from tablescore.home import profile_warning

_INTERRUPTED = 130  # the shell's status for Ctrl+C
_STANDARD_OUTPUT = 1
_HIGHEST_PORT = 65535
# Each command's function in `tablescore.commands`, and what it does.
COMMANDS = {
    "serve": ("serve.run", "serve the page to every phone on the network"),
    "score": ("rules.run", "count the points of positions or photos"),
    "moves": ("rules.run", "list every legal move"),
    "play": ("rules.run", "make a move and print the next position"),
    "hint": ("rules.run", "suggest the best moves"),
    "read": ("photos.read", "read photos of one thing, or of a whole table"),
    "teach": ("photos.teach", "learn your pieces from a photo and its true position"),
    "follow": ("follow.run", "follow a filmed game: a video, a folder of photos, or a saved report"),
    "lessons": ("stored.lessons", "list what has been taught"),
    "export-copy": ("copy_file.export", "save your tracks, layouts, deck and lessons for another owner"),
    "forget": ("stored.forget", "take a lesson back"),
    "import-copy": ("copy_file.take_in", "take in another owner's copy file"),
    "undo": ("copy_file.undo", "take back an import, or another change to your copy"),
    "backup": ("stored.backup", "save games, profile and settings in one file"),
    "restore": ("stored.restore", "bring a backup in, setting the present data aside"),
    "pin": ("stored.show_pin", "show the owner's PIN"),
    "clear-pin": ("stored.clear_pin", "forget a chosen PIN, and go back to the one made at set-up"),
    "doctor": ("doctor.run", "check versions, reading, data, port, camera and pins"),
}
EXAMPLES = {
    "serve": "tablescore serve --demo",
    **{command: example for game in GAMES.values() for command, example in game.examples.items()},
    "follow": "tablescore follow game.mp4 --save",
    "lessons": "tablescore lessons",
    "export-copy": "tablescore export-copy copy.json",
    "forget": "tablescore forget 1",
    "import-copy": "tablescore import-copy copy.json",
    "undo": "tablescore undo 1",
    "backup": "tablescore backup tablescore.zip",
    "restore": "tablescore restore tablescore.zip",
    "pin": "tablescore pin",
    "clear-pin": "tablescore clear-pin",
    "doctor": "tablescore doctor",
}


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > _HIGHEST_PORT:
        raise argparse.ArgumentTypeError(f"must be a number from 0 to {_HIGHEST_PORT}, not {text!r}")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    raw = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="tablescore",
        description="A camera companion for Shake That City and Pier 1.",
        epilog="examples:\n" + "\n".join(f"  {EXAMPLES[name]}" for name in COMMANDS),
        formatter_class=raw,
    )
    parser.add_argument("--version", action="version", version=f"tablescore {__version__}")
    choices = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    commands = {
        name: choices.add_parser(
            name,
            help=purpose,
            description=f"{purpose.capitalize()}.",
            epilog=f"example:\n  {EXAMPLES[name]}",
            formatter_class=raw,
        )
        for name, (_, purpose) in COMMANDS.items()
    }

    def add(names: str, *flags: str, **options: Any) -> None:
        for name in names.split():
            commands[name].add_argument(*flags, **options)

    rules = "score moves play hint"
    add(
        rules,
        "files",
        nargs="*",
        metavar="FILE",
        help="JSON Lines, one JSON object or bare grids (default: standard input)",
    )
    add("read", "kind", choices=(*SUBJECTS, TABLE), type=str.lower)
    add("teach", "kind", choices=SUBJECTS, type=str.lower)
    add("read", "photos", nargs="+", metavar="PHOTO")
    add("teach", "photo", metavar="PHOTO")
    add("teach", "--truth", required=True, metavar="FILE", help="the true position, as JSON or a bare grid")
    add("forget", "lesson", type=int, help="its number in `tablescore lessons`")
    add("pin", "--set", action="store_true", help="first take its digits from standard input")
    add("backup restore export-copy import-copy", "file", type=Path, metavar="FILE")
    add("import-copy", "--dry-run", action="store_true", help="only list what would change")
    add("undo", "change", type=int, help="its number, as `import-copy` gave it")
    add(f"{rules} read teach follow lessons", "--json", action="store_true", help="answer each with one line of JSON")
    add(
        f"{rules} read teach follow lessons forget export-copy import-copy undo",
        "--profile",
        metavar="DIR",
        help="default: the one in the data directory",
    )
    add("score read teach", "--north", choices=NORTHS, help="where north is in the photo")
    add(
        f"{rules} follow",
        "--practice",
        action="store_true",
        help="use our made-up fish tracks and Beachfront layout where you have not entered your own",
    )
    for game in GAMES.values():
        for field, options in game.score_flags.items():
            add("score", "--" + field.replace("_", "-"), **options)
    add("follow", "source", metavar="VIDEO|FOLDER")
    add("follow", "--setup", metavar="FILE", help="JSON for what the recording may not show")
    add("follow", "--save", action="store_true", help="add the game to the history")
    add("follow", "--mirrored", action="store_true", help="the recording is mirrored, as from some front cameras")
    add("read", "--overlay", type=Path, metavar="DIR", help="save each photo here, with its reading drawn on it")
    add("read", "--among", metavar="FILE", help="pick among these positions, or say that none fits")
    add("serve doctor", "--host", default="0.0.0.0", help="the address to listen on (default: all)")
    add("serve doctor", "--port", type=_port, default=8000, help="default: 8000")
    add(
        "serve doctor",
        "--camera",
        default="auto",
        help="auto (a Pi's camera, if any), pi, usb, usb:N, phone, none, or a folder or video to replay",
    )
    add("serve doctor", "--button", type=int, metavar="GPIO", help="the button's BCM pin")
    add("serve doctor", "--led", type=int, metavar="GPIO", help="the LED's BCM pin")
    add("serve", "--demo", action="store_true", help="add a simulated table, in front of a simulated camera")
    add(
        "serve doctor",
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="another name that phones use for this machine",
    )
    return parser


def _run(args: argparse.Namespace) -> int:
    starts_a_profile = args.command in ("teach", "import-copy")
    if not starts_a_profile and (warning := profile_warning(getattr(args, "profile", None))):
        print(f"tablescore: {warning}", file=sys.stderr)
    module, function = COMMANDS[args.command][0].split(".")
    try:
        return int(getattr(importlib.import_module(f"tablescore.commands.{module}"), function)(args))
    except TablescoreError as error:
        report_error(error, getattr(args, "json", False))
        return 1
    finally:
        print(end="", flush=True)  # a failure to write shows now, while it can still be reported


def main(arguments: Sequence[str]) -> int:
    """Runs one command, and returns its exit status."""
    args = _parser().parse_args(arguments or ["--help"])
    if sys.stdout is None and args.command != "serve":
        print("tablescore: Standard output is closed, so there is nowhere to answer.", file=sys.stderr)
        return 1
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a terminal may lack a file name's characters
    try:
        return _run(args)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        if not isinstance(error, BrokenPipeError):  # that is only `head` having seen enough
            cause = error.strerror or error
            print(f"tablescore: Cannot use {error.filename or 'input or output'}: {cause}.", file=sys.stderr)
        if sys.stdout is sys.__stdout__:  # or Python tries what is left in its buffer again, as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), _STANDARD_OUTPUT)
        return 1
