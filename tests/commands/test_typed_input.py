import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import questions, typed
from scoring.errors import TablescoreError
from scoring.protocol import shipped
from tests.examples import BONUS, CITY, CITY_POINTS, DROP, PIER, PIER_POINTS

SAVED_AS = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
    "lower case": lambda text: text.lower().encode(),
    "spaces": lambda text: text.replace(" ", "   ").replace("\n", "  \n ").encode(),
    "curled quotes": lambda text: text.replace('"', "”").encode() if text.count("\n") < 2 else text.encode(),
}
FORMS = {
    "line": lambda rows: json.dumps({"rows": rows}) + "\n",
    "pretty": lambda rows: json.dumps({"rows": rows}, indent=2) + "\n",
    "grid": lambda rows: "\n".join(rows) + "\n",
    "spreadsheet": lambda rows: "\n".join(
        ",".join(row.split() if " " in row else row).replace(".", "") for row in rows
    ),
    "padded spreadsheet": lambda rows: FORMS["spreadsheet"](rows).replace("\n", ",,\n") + ",,\n,,,,,,,\n,,,,,,,\n",
}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(run, form, saved):
    for rows, points in ((CITY, CITY_POINTS), (PIER, PIER_POINTS)):
        ran = run("score", "--json", typed=SAVED_AS[saved](FORMS[form](rows)))
        assert (ran.status, [answer["total"] for answer in ran.answers]) == (0, [points])


def test_ragged_pier_rows(run):
    assert run("score", "--json", typed="R1 R2 R3\nB4\n").answers[0]["rows"] == ["R1 R2 R3", "B4 . ."]


@pytest.mark.parametrize(
    "command, question, named",
    [
        ("score", {"kind": "city", "rows": CITY + ["......"]}, "rows must be a list of 6, not a list of 7"),
        ("score", {"kind": "city", "rows": CITY[:5] + ["..Z..."]}, "rows at [5, 2]"),
        ("score", {"kind": "pier", "rows": ["R1 R9"]}, "rows at [0, 1]"),
        ("moves", {"rows": CITY, "shake": ["HHH"] * 3}, "shake has 9 home cubes"),
        ("score", {"rows": PIER, "markers": [5, 0, 0, 0]}, "markers[0] must be a whole number from 0 to 4"),
        ("score", {"rows": PIER, "points": "two"}, "points must be a whole number"),
        ("score", {"rows": PIER, "fish": [["1"], ["2"], ["sideways"], ["4"]]}, "fish[2][0]"),
        ("score", {"rows": PIER, "fish": [["1"], ["loop", "2"], ["3"], ["4"]]}, "fish[1] has spaces after a loop"),
        ("score", {"kind": "pier", "rows": ["R1 " * 30] * 30}, "1 to 60 cards"),
        ("hint", {"rows": CITY, "shake": DROP}, "round is missing"),
        pytest.param("score", "[" * 50_000, "nested too deeply", id="deep"),
        pytest.param("score", '{"rows": "' + "x" * 300_000 + '"}', "limit of 100000", id="long"),
    ],
)
def test_an_error_names_the_field_and_the_place(run, command, question, named):
    ran = run(command, "--json", typed=question)
    assert ran.status == 1 and named in ran.answers[0]["error"]


def test_the_lines_round_a_bad_one_are_answered(run):
    good = json.dumps({"rows": PIER})
    ran = run("score", "--json", typed=f'{{"rows":\n{good}\nnonsense\n{good}\n')
    assert (ran.status, [answer.get("total") for answer in ran.answers]) == (1, [None, PIER_POINTS, None, PIER_POINTS])


ANYTHING = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(["R1", "H", "up", "N", *CITY, *PIER]),
    lambda inner: (
        st.lists(inner, max_size=6)
        | st.dictionaries(st.sampled_from(["type", "cells", "place", "push", "rows", "H"]), inner)
    ),
    max_leaves=12,
)
SOUND = [
    {
        "kind": "city",
        "rows": CITY,
        "bonus": BONUS,
        "shake": DROP,
        "round": 15,
        "move": {"type": "P", "cells": [[5, 5]]},
    },
    {"kind": "pier", "rows": PIER, "card": "R4", "deck": [], "move": {"place": [1, 1], "push": "N"}},
]
FIELDS = [
    "side",
    "layout",
    "taken",
    "bag",
    "powers",
    "kept",
    "players",
    "active",
    "markers",
    "points",
    "fish",
    "rules",
    "turns_left",
    "unsure",
    "error",
]


@settings(max_examples=400)
@given(
    st.sampled_from(list(questions.COMMANDS)),
    st.sampled_from(SOUND),
    st.sampled_from([*SOUND[0], *SOUND[1], *FIELDS]),
    ANYTHING,
)
def test_any_value_in_any_field_gives_an_answer_or_a_short_error(command, question, field, value):
    try:
        assert json.dumps(questions.COMMANDS[command](question | {field: value}, shipped), allow_nan=False)
    except TablescoreError as error:
        assert 0 < len(str(error).encode()) < 400


@settings(max_examples=300)
@given(st.binary(max_size=60) | st.text('{}[]":,\n\t .*#-HSRB12\ufeff', max_size=60).map(str.encode))
def test_any_bytes_give_an_answer_or_an_error(data):
    try:
        assert "total" in questions.score(typed.one_position(data), shipped)
    except TablescoreError as error:
        assert str(error)
