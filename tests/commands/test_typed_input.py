import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import questions, typed
from scoring.errors import TablescoreError
from scoring.protocol import shipped
from tablescore import display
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
        ran = run("score", "--json", "--practice", typed=SAVED_AS[saved](FORMS[form](rows)))
        assert (ran.status, [answer["total"] for answer in ran.answers]) == (0, [points])


def totals(run, text):
    return [
        answer.get("total", answer.get("error")) for answer in run("score", "--json", "--practice", typed=text).answers
    ]


BOARD, RING = "\n".join(CITY) + "\n", "\n".join(PIER) + "\n"
WORDS = {"H": "住宅 ", "S": "商店 ", "F": "工廠 ", "P": "Park ", "R": "road ", ".": ". "}


@pytest.mark.parametrize(
    "text",
    [
        *(BOARD.replace(".", mark) for mark in "_。-·"),
        BOARD.translate(str.maketrans(WORDS)),
        "Grandma's best\n" + BOARD,
        "星期六\n\n" + BOARD + "Well played!",
        f"```text\n{BOARD}```\n",
        "\n".join(CITY[:2]) + "\n\n" + "\n".join(CITY[2:]),
        "\n".join("\t".join(row).replace(".", "") for row in CITY),
        "Our game,,,,,\n" + FORMS["spreadsheet"](CITY),
        "\n".join(f"\t{row}\t\n\t" for row in CITY),
    ],
)
def test_a_city_as_people_type_it(run, text):
    assert totals(run, text) == [CITY_POINTS]


@pytest.mark.parametrize(
    "text, rows",
    [
        ("R1 R2 R3\nB4    R5\n   R6", ["R1 R2 R3", "B4 . R5", ". R6 ."]),
        ("R1*  R2   R3\nM         R5", ["R1* R2 R3", "M . R5"]),
        ("R1 R2 R3\n   R4 R5 R6", ["R1 R2 R3 .", ". R4 R5 R6"]),
        ("R1    R2 R3\n   B4 . R5", ["R1 R2 R3", "B4 . R5"]),
        ("R1   R2 R3\nB4     R5", ["R1 R2 R3", "B4 R5 ."]),
        ("R1 R- R3\nB4 - momo", ["R1 R- R3", "B4 . M"]),
        (RING + "\nB7 B8", [*PIER, "B7 B8 ."]),
    ],
)
def test_a_pier_as_people_type_it(run, text, rows):
    assert [answer["rows"] for answer in run("score", "--json", typed=text).answers] == [rows]


@pytest.mark.parametrize("between", ["\n", "\n\n\n", "The next game\n"])
def test_several_grids_get_an_answer_each(run, between):
    assert totals(run, between.join([RING, RING, BOARD, BOARD])) == [PIER_POINTS] * 2 + [CITY_POINTS] * 2


@pytest.mark.parametrize(
    "data, cause",
    [
        ("R1 R2 R3\nB4     R5\nB3 R6 B2", "rows[1] has a gap"),
        ("R1 R2 R3\nblue four\nB3 R6 B2", "rows at [1, 0]"),
        ("Our game,,,,,\n,,,,,\n" + FORMS["spreadsheet"](CITY), "empty row under the title"),
        (BOARD.translate({ord("."): "．", ord("H"): "Ｈ"}).encode("big5"), "encoding"),
        (("Café\n" + BOARD).encode("cp1252"), "encoding"),
        ('{"rows": ["紅1"]}'.encode("big5"), "encoding"),
        (json.dumps({"rows": CITY}, indent=2).replace("]", ""), "line 10"),
    ],
)
def test_a_doubtful_file_gets_one_message_that_names_the_cause(run, data, cause):
    (message,) = totals(run, data)
    assert cause in message


def test_ragged_pier_rows(run):
    assert run("score", "--json", typed="R1 R2 R3\nB4\n").answers[0]["rows"] == ["R1 R2 R3", "B4 . ."]


@pytest.mark.parametrize(
    "command, question, named",
    [
        ("score", {"kind": "city", "rows": CITY + ["......"]}, "rows must be a list of 6, not a list of 7"),
        ("score", {"kind": "city", "rows": CITY[:5] + ["..Z..."]}, "rows at [5, 2]"),
        ("score", {"kind": "pier", "rows": ["R1 R9"]}, "rows at [0, 1]"),
        ("moves", {"rows": CITY, "shake": ["HHH"] * 3}, "shake has 9 home cubes"),
        (
            "score",
            {"rows": PIER, "markers": [5, 0, 0, 0], "practice": True},
            "markers[0] must be a whole number from 0 to 4",
        ),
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
    good = json.dumps({"rows": PIER, "practice": True})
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
# Every optional field, with a sound value.
SOUND[0] |= {
    "side": "beachfront",
    "layout": {"zones": ["123321"] * 6, "concrete": ["x....."] * 6, "beach": ["......"] * 6},
    "bonus_seen": BONUS,
    "bonus_flipped": [True, False, None] * 2,
    "taken": "H",
    "bag": {"H": 5, "S": 5, "F": 5, "P": 5, "R": 5},
    "powers": ["turn"],
    "kept": [1],
    "bonus_unearned": [2],
    "practice": False,
    "players": 2,
    "active": False,
    "unsure": [[0, 0]],
}
SOUND[1] |= {
    "markers": [1, 0, 0, 1],
    "points": 2,
    "momo_removed": 1,
    "inspectors_left": 2,
    "fish": [[1], ["2 up"], [3], ["+1", "loop"]],
    "rules": {"two_colour": "red", "inspectors_block_final": False},
    "turns_left": 0,
    "error": "",
}
TABLE = {"kind": "table", "things": [{"kind": "city", "rows": CITY, "centre": [0.5, 0.5]}, {"rows": DROP}]}
ASKED = [(command, question) for command in questions.COMMANDS for question in SOUND] + [("score", TABLE)]


@st.composite
def spoiled(draw, value):
    """The value with one part, at any depth, replaced by anything."""
    if isinstance(value, dict) and value and draw(st.integers(0, 9)):
        key = draw(st.sampled_from(list(value)))
        return value | {key: draw(spoiled(value[key]))}
    if isinstance(value, list) and value and draw(st.integers(0, 2)):
        n = draw(st.integers(0, len(value) - 1))
        return [*value[:n], draw(spoiled(value[n])), *value[n + 1 :]]
    return draw(ANYTHING)


def answered(command, question):
    answer = questions.COMMANDS[command](question, shipped)
    return json.dumps(answer, allow_nan=False) and display.answer(command, question, answer, shipped)


@pytest.mark.parametrize("command, question", ASKED)
@settings(max_examples=50)
@given(data=st.data())
def test_any_value_in_any_field_gives_an_answer_or_a_short_error(command, question, data):
    try:
        assert answered(command, data.draw(spoiled(question)))
    except TablescoreError as error:
        assert 0 < len(str(error).encode()) < 400


@pytest.mark.parametrize("command, question", ASKED)
def test_the_questions_that_are_spoiled_are_sound_to_begin_with(command, question):
    assert answered(command, question)


@settings(max_examples=300)
@given(st.binary(max_size=60) | st.text('{}[]":,\n\t .*#-HSRB12_ae空\ufeff', max_size=60).map(str.encode))
def test_any_bytes_give_an_answer_or_an_error(data):
    try:
        assert "total" in questions.score(typed.one_position(data), shipped)
    except TablescoreError as error:
        assert str(error)
