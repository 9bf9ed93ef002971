"""`export-copy` and `import-copy`."""

import json
from argparse import Namespace
from collections import Counter

from calibration import changes, durable
from scoring.errors import StorageError
from table import copy_file
from tablescore.commands.output import open_input
from tablescore.home import open_profile


def export(args: Namespace) -> int:
    """Never replaces a file."""
    if args.file.exists():
        raise StorageError("{path} already exists. Choose another name.", path=str(args.file))
    data = copy_file.export(open_profile(args.profile))
    try:
        durable.write(args.file, data)
    except OSError as error:
        raise StorageError("Cannot write {path}: {cause}.", path=str(args.file), cause=error.strerror) from error
    print(f"Saved your copy in {args.file} ({len(data) // 1000 + 1} KB).")
    return 0


def take_in(args: Namespace) -> int:
    """Lists what the file changes and, unless it is a dry run, changes it."""
    profile = open_profile(args.profile)
    with open_input(str(args.file)) as stream:
        news = copy_file.news(profile, copy_file.parse(stream.read(copy_file.MOST_BYTES + 1)))
    for path, value in news.settings.items():
        state = "new" if changes.value(profile, path) is None else "replaces yours"
        print(f"{path.partition('.')[2]} ({state}): {json.dumps(value)}")
    for subject, count in Counter(lesson.subject for lesson in news.lessons).items():
        print(f"{subject} lessons: {count} more")
    if not news:
        print("You already have everything that is in this file.")
    elif args.dry_run:
        print("Nothing was changed.")
    else:
        change = copy_file.take_in(profile, news)
        print(f"Imported. Now open Check my copy on the page. To take it back: tablescore undo {change}")
    return 0


def undo(args: Namespace) -> int:
    changes.set_undone(open_profile(args.profile), args.change, True)
    print(f"Change {args.change} is taken back.")
    return 0
