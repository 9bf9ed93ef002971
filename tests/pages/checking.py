"""An owner who goes through Check my copy in a browser, with pieces laid out as its pages ask."""

from tests.examples import GOALS, jpeg, table_jpeg
from vision.reading import tokens_of
from web import forms, protocol
from web.city import words

FIRST_CITY = ["HS..R.", "..PF.H", "R..S.P", ".F.H..", "S.R..F", "...P.."]
FIRST_DROP = ["PHS", "FRR", "SHF"]
SECOND_CITY = ["..H..F", "S...P.", ".R....", "..F.S.", "P....H", ".H.R.."]
SECOND_DROP = ["RFP", "HHS", "PSR"]
EVERY_CARD = ["B3 R2 M R8 R5 B1 X0", "R4 B6 R- R1 B8 R6 M", "R6 B2 R8 X- R3 B5 R2", "B7 M R7 R4 B4 R- ."]
DECK = tuple(sorted(card for card in " ".join(EVERY_CARD).split() if card[0] in "RB" and card != "R-"))
SECOND_PIER = ["R3 B5 R8* .", "B2 . R1 M", "R6* R4 B7 ."]
_TILES = [(-1, 0), (-1, 2), (-1, 4), (0, -1), (2, -1), (4, -1)]
_LABELS = "(buttons) => buttons.map((one) => [one.value, one.ariaLabel.trim()])"


def city_photo(board, drop, seed=0, **options):
    return table_jpeg([board], drop, seed=seed, size=(1400, 1400), **options)


def pier_photo(rows, seed=0, **options):
    return jpeg("pier", rows, seed, size=(1400, 1000), **options)


def pieces_of(subject, rows):
    """The token of each piece on the table, by its place."""
    tokens = {place: token for place, token in tokens_of(subject, rows).items() if token != "."}
    bonus = {place: ",".join(GOALS[2 * n : 2 * n + 2]) for n, place in enumerate(_TILES)}
    return tokens | bonus if subject == "city" else tokens


def _name(subject, token):
    if "," in token:
        return ", and then ".join(words.GOALS[goal] for goal in token.split(","))
    return protocol.subjects()[subject].cell(token).name


def _wrong(thumb, subject, pieces, doubts_too=True):
    """The places that the page shows otherwise than they are, or asks about."""
    labels = thumb.page.locator("button[name=at]").evaluate_all(_LABELS)
    shown = {forms.as_place(place): label.partition(": ")[2] for place, label in labels}
    assert pieces.keys() <= shown.keys()
    if not doubts_too:
        shown = {place: said.removesuffix(", to check") for place, said in shown.items()}
    return [place for place, said in shown.items() if said != _name(subject, pieces.get(place, "."))]


def compare(thumb, rows_by_subject):
    """Mends and confirms each reading of one photo. Returns how many pieces were laid or seen, and how many were misread."""
    laid = misread = 0
    while thumb.has("#confirm"):
        subject = thumb.page.locator("[name=of]").input_value().partition("-")[2]
        pieces = pieces_of(subject, rows_by_subject[subject])
        wrong = _wrong(thumb, subject, pieces, doubts_too=False)
        laid += len({*pieces, *wrong})
        misread += len(wrong)
        while (asked := thumb.page.locator("input[name=at]")).count() or _wrong(thumb, subject, pieces):
            if not asked.count():
                thumb.tap(f"#at-{forms.place_text(_wrong(thumb, subject, pieces)[0])}")
            token = pieces.get(forms.as_place(asked.input_value()), ".")
            # A card and its inspector are changed one at a time.
            offered = (token, token.rstrip("*"), f"{token}*")
            thumb.tap(next(f"#put-{one}" for one in offered if thumb.has(f"#put-{one}")))
        assert not thumb.hidden(".stage", ".squared", "#confirm")
        thumb.tap("#confirm")
    return laid, misread
