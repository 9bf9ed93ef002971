"""Enters what is printed in a box, just as the pages say."""

import re

TRACKS = [
    ["5", "11", "17 +1", "30", "100 up"],
    ["2", "up", "10 up", "10", "14 +1", "20 loop"],
    ["+1", "3", "0", "7 up", "9", "12", "13 +1", "16"],
    ["1", "+1", "up", "2 +1", "loop"],
]
BEACHFRONT = {
    "zones": ["111111", "122221", "123321", "123321", "123321", "111111"],
    "concrete": ["xxxxxx", *["x....x"] * 4, "......"],
    "beach": [*["......"] * 5, "xxxxxx"],
}


def enter_tracks(thumb, tracks=TRACKS):
    """On the tracks page, while it is empty. It ends by saving."""
    for fish, track in enumerate(tracks):
        if fish:
            thumb.tap(f"#marker-{fish},1")
        for n, space in enumerate(track):
            keys = ["next"] * bool(n) + re.findall(r"\+1|up|loop|\d", space)
            thumb.tap(*(f"#press-{key}" for key in keys))
    thumb.tap("#save")


def paint_beachfront(thumb, layout=BEACHFRONT):
    """On the Beachfront page, while it is unpainted. It ends by saving."""
    for row, column in ((row, column) for row in range(6) for column in range(6)):
        if (zone := layout["zones"][row][column]) != str(1 + min(row, column, 5 - row, 5 - column)):
            thumb.tap(f"#brush-{zone}", f"#at-{row},{column}")
    for brush in ("concrete", "beach"):
        cells = [(row, column) for row in range(6) for column in range(6) if layout[brush][row][column] == "x"]
        thumb.tap(f"#brush-{brush}", *(f"#at-{row},{column}" for row, column in cells))
    thumb.tap("#save")
