"""An owner who goes through Check my copy, with pieces laid out as its pages ask."""

from tests.examples import GOALS, jpeg, table_jpeg
from vision.reading import tokens_of

FIRST_CITY = ["HS..R.", "..PF.H", "R..S.P", ".F.H..", "S.R..F", "...P.."]
FIRST_DROP = ["PHS", "FRR", "SHF"]
SECOND_CITY = ["..H..F", "S...P.", ".R....", "..F.S.", "P....H", ".H.R.."]
SECOND_DROP = ["RFP", "HHS", "PSR"]
EVERY_CARD = ["B3 R2 M R8 R5 B1 X0", "R4 B6 R- R1 B8 R6 M", "R6 B2 R8 X- R3 B5 R2", "B7 M R7 R4 B4 R- ."]
DECK = tuple(sorted(card for card in " ".join(EVERY_CARD).split() if card[0] in "RB" and card != "R-"))
SECOND_PIER = ["R3 B5 R8* .", "B2 . R1 M", "R6* R4 B7 ."]


def city_photo(board, drop, seed=0, **options):
    return table_jpeg([board], drop, seed=seed, size=(1400, 1400), **options)


def pier_photo(rows, seed=0, **options):
    return jpeg("pier", rows, seed, size=(1400, 1000), **options)


def bonus_tiles():
    """Each tile's token, by the first place that it covers."""
    places = [(-1, 0), (-1, 2), (-1, 4), (0, -1), (2, -1), (4, -1)]
    return {place: ",".join(GOALS[2 * n : 2 * n + 2]) for n, place in enumerate(places)}


def truth(subject, rows):
    tokens = {place: token for place, token in tokens_of(subject, rows).items() if token != "."}
    return tokens | (bonus_tiles() if subject == "city" else {})
