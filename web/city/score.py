"""Score: one city, or a table of them and its winner."""

from dataclasses import dataclass

from flask import Blueprint, Response, render_template, url_for
from flask.typing import ResponseReturnValue

from scoring.city.board import CELLS, City
from scoring.city.score import CityScore, disagreements, score, winners
from scoring.city.settings import CitySettings
from scoring.errors import BadInput, Phrase
from scoring.fields import Place
from web import forms, saving, sightings
from web.boards import Board
from web.city import bonus_tiles, drawing, hint, scored_table, seen
from web.pages import front
from web.services import services
from web.sightings import Sighting

blueprint = Blueprint("city_score", __name__, url_prefix="/score/city")


@dataclass(frozen=True)
class Seat:
    """One board of the table, as the pages show it."""

    slot: str
    number: int
    name: str
    sighting: Sighting
    city: City
    score: CityScore

    @property
    def label(self) -> str:
        return self.name or Phrase("Board {number}", number=self.number)

    @property
    def url(self) -> str:
        return url_for("city_score.show", board=self.number)

    @property
    def is_settled(self) -> bool:
        """Whether nothing is left that could change its total."""
        return not (self.sighting.unsure or self.sighting.unreadable or self.score.incomplete)

    def board(self, edge: bool = True) -> Board:
        return drawing.of_city(self.city, edge=edge).mark(self.sighting.unsure, "unsure")


def _seats() -> list[Seat]:
    slots, names = scored_table.slots(), saving.recall("city").names
    table = [sightings.recall(slot) for slot in slots]
    return [
        Seat(slot, n + 1, names.get(slot, ""), sighting, city, score(city))
        for n, (slot, sighting, city) in enumerate(zip(slots, table, seen.cities(table), strict=True))
    ]


def take(found: list[Sighting]) -> str:
    """A drop on its own has no score, so it leads to a hint."""
    boards, here = [sighting for sighting in found if sighting.subject == "city"], url_for("city_score.show")
    if all(board.unreadable for board in boards):
        return hint.take(found)
    # More boards than a table can have: those that could not be read are neighbours'.
    if len(boards) > len(scored_table.SLOTS):
        boards = [board for board in boards if not board.unreadable]
    if forms.last("add"):
        scored_table.add(boards)
    elif forms.last("retake"):
        scored_table.retake(forms.last("retake"), boards)
    elif scored_table.is_shown_by(boards):
        scored_table.retake(scored_table.slots()[0], boards)
    else:
        scored_table.start(boards)
    front.note_latest(score="city")
    if not boards[0].photo:
        return sightings.editor_url(next(seat.slot for seat in _seats() if not seat.sighting.tokens), here, CELLS[0])
    return here


@blueprint.get("")
def show() -> ResponseReturnValue:
    """The table; or one `board` of it, with what the tile `at` a place earns."""
    seats, saved = _seats(), saving.recall("city")
    if not seats:
        return forms.go(url_for("front.resume", use="score", new=1))
    shared = {"seats": seats, "saved": saved, "stale": saved.is_stale([seat.city for seat in seats])}
    number = 1 if len(seats) == 1 else forms.number("board", 1, len(scored_table.SLOTS))
    if number and number <= len(seats):
        return render_template("city/score.html", **shared, **_one_board(seats[number - 1]))
    best, decided_by = winners([seat.score for seat in seats])
    first_doubt = next((seat for seat in seats if seat.sighting.unsure), None)
    return render_template(
        "city/score_table.html",
        winners=[seats[n] for n in best],
        decided_by=decided_by,
        check_url=first_doubt and sightings.editor_url(first_doubt.slot, url_for(".show")),
        **shared,
    )


def _one_board(seat: Seat) -> dict[str, object]:
    def tapped(place: Place) -> str:
        """A tile says what it earns. A doubtful or an empty place opens the editor."""
        if place in seat.sighting.tokens and place not in seat.sighting.unsure:
            return url_for(".show", board=seat.number, at=forms.place_text(place))
        return sightings.editor_url(seat.slot, seat.url, place)

    at = forms.place("at")
    notes = seat.score.notes_at(at) if at and at in seat.sighting.tokens else []
    board = drawing.of_scored_city(seat.city, seat.score).mark(seat.sighting.unsure, "unsure").link(CELLS, tapped)
    board.mark([at], "chosen").mark((place for note in notes for place in (*note.places, *note.because)), "lit")
    for number, tile in board.edge.items():
        tile.link = bonus_tiles.url(seat.slot, seat.url, number)
    return {
        "seat": seat,
        "board": board,
        "notes": notes,
        "disagreements": list(disagreements(seat.city)),
        "check_url": sightings.editor_url(seat.slot, seat.url),
        "change_url": sightings.editor_url(seat.slot, seat.url, at),
        "photo_url": sightings.photo_url(seat.slot, seat.url),
    }


@blueprint.get("/sheet")
def sheet() -> str:
    return render_template("city/score_sheet.html", seats=_seats())


@blueprint.post("/remove")
def remove() -> Response:
    slot = forms.choice("slot", scored_table.SLOTS)
    scored_table.set_slots([other for other in scored_table.slots() if other != slot])
    forms.tell(Phrase("The board is off the table."), Phrase("Undo"), url_for(".put_back", slot=slot), post=True)
    return forms.go(url_for(".show"))


@blueprint.post("/put-back")
def put_back() -> Response:
    if sightings.recall(slot := forms.choice("slot", scored_table.SLOTS)):
        scored_table.set_slots([*scored_table.slots(), slot])
    return forms.go(url_for(".show"))


@blueprint.get("/names")
def names() -> str:
    players = [
        (
            Phrase("Board {number}: {total} points", number=seat.number, total=seat.score.total),
            seat.name,
            seat.board(edge=False),
        )
        for seat in _seats()
    ]
    return render_template("names.html", back=url_for(".show"), players=players, known=saving.known_names())


@blueprint.post("/names")
def save() -> Response:
    seats = _seats()
    if any(seat.sighting.unreadable for seat in seats):
        raise BadInput("One board could not be read. Photograph it again, or remove it.")
    settings = services().profile.settings(CitySettings)
    saving.save("city", [seat.slot for seat in seats], [seat.city for seat in seats], settings)
    return forms.go(url_for(".show"))
