"""What careless players do in either game, and how their result is judged."""

import csv
import io
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any
from urllib.parse import unquote

from bench.careless.lenses import CityView, Lens, PierView
from bench.careless.phone import Phone, Site

NAMES = ("Ann", "Ben", "Cat", "美玲")
MOST_ANSWERS = 40  # after which a page that keeps asking has failed
# The chances of each habit, in a round or a turn.
FORGETS = 0.08
TAKES_IT_TWICE = 0.08
CUTS_A_BOARD_OFF = 0.06
FROM_ANOTHER_SIDE = 0.35
FIDDLES = 0.25  # with Undo, Back, a name, a correction or a restart
FOLLOWS_THE_HINT = 0.6
TAPS_WHAT_WAS_LAID = 0.5
TAPS_THE_HINT_BUT_LAYS_ANOTHER = 0.15
ANSWERS = 0.3  # a question, when one is shown
JOINS_LATE = 0.3  # in a game


@dataclass
class Outcome:
    right: bool = False
    silently_wrong: bool = False  # a finished result was shown with no mark, and was not the true one
    questions: list[str] = field(default_factory=list)  # that were left to answer at the end
    illegal_hints: int = 0
    hints: int = 0
    summary: str = ""

    @property
    def is_faultless(self) -> bool:
        return self.right and not self.silently_wrong and not self.illegal_hints


class Family(ABC):
    """The players of one game. `names` are by true seat."""

    game: str
    names: list[str]

    def __init__(self, server: Site, lens: Lens, rng: Random) -> None:
        self.server = server
        self.lens = lens
        self.rng = rng
        self.phone = Phone(server)
        self.other_phone = Phone(server)
        self.outcome = Outcome()
        self.game_id: int | None = None
        self.has_names = False
        self.story: list[str] = []

    @abstractmethod
    def true_totals(self) -> list[int]: ...

    @abstractmethod
    def true_winners(self) -> list[int]: ...

    @abstractmethod
    def true_seats(self, positions: list[Any]) -> list[int]:
        """Whose each of the positions on the screen is, as a player would tell by looking."""

    @abstractmethod
    def answer(self, phone: Phone) -> str | None:
        """Answers one of the game's own questions that the page shows. Returns what it was about."""

    @abstractmethod
    def truth_at(self, phone: Phone, place: tuple[int, int]) -> str:
        """What really lies at a place of what the editor shows."""

    @abstractmethod
    def score(self) -> None:
        """Photographs a finished game."""

    @abstractmethod
    def hint(self) -> None:
        """Plays a game with hints, and scores it."""

    @abstractmethod
    def play(self) -> None:
        """Starts a game with names, and photographs it as it goes."""

    def chance(self, of: float) -> bool:
        return self.rng.random() < of

    def side(self) -> int:
        return self.rng.randint(1, 3) if self.chance(FROM_ANOTHER_SIDE) else 0

    def export(self) -> Any:
        return self.phone.client.get(f"/api/games/{self.game_id}").json

    def open_game(self, phone: Phone | None = None) -> Phone:
        phone = phone or self.phone
        phone.go(f"/games/{self.game_id}" if self.game_id else "/")
        return phone

    def photograph(
        self, view: CityView | PierView, use: str, phone: Phone | None = None, camera: str = "camera"
    ) -> None:
        """By the button on the game's page or, for a score or a hint, as often by the front page's.

        A photo that cannot be read is taken again.
        """
        for _ in range(3):
            phone = self.open_game(phone)
            wanted = use != "score" or camera != "camera" or "use=score" in phone.actions("camera")
            if not (phone.has(camera) and wanted) or (use != "play" and camera == "camera" and self.chance(0.4)):
                phone.go("/")
            phone.photograph(camera if phone.has(camera) else "hint" if use == "play" else use, self.lens.jpeg(view))
            self.story.append(f"{use} photo from side {view.side}: {phone.url} {phone.refusals[-1:]}")
            if phone.game_id:
                self.game_id = phone.game_id if phone is self.phone else self.game_id
                return

    def name_the_boards(self, phone: Phone) -> None:
        """On the names page."""
        fields = [name for name in phone.fields("save") if name.startswith("name-")]
        seats = self.true_seats(self.export()["positions"]) if len(self.names) > 1 else [0]
        typed = {field: self.names[seat] if seat >= 0 else "" for field, seat in zip(fields, seats, strict=False)}
        self.has_names = phone.tap("save", **typed)

    def linger(self, retake: Callable[[], None]) -> None:
        """Over a score: they may give their names, fiddle, and photograph it again."""
        if self.game_id and self.chance(0.5):
            self.phone.go(f"/games/{self.game_id}/names")
            self.name_the_boards(self.phone)
        for _ in range(self.rng.randrange(3)):
            self.fiddle()
            if self.chance(0.5):
                retake()

    def check_places(self, phone: Phone) -> None:
        """In the editor, at its first doubtful place."""
        for _ in range(MOST_ANSWERS):
            if not (phone.ids("put-") and phone.has("all-right")):
                break
            row, column = map(int, phone.fields(phone.ids("put-")[0])["at"][0].split(","))
            self.story.append(f"put {self.truth_at(phone, (row, column))} at {row, column} on {phone.url}")
            self.put(phone, (row, column), self.truth_at(phone, (row, column)))
        if phone.has("all-right"):
            phone.tap("all-right")

    def put(self, phone: Phone, place: tuple[int, int], token: str) -> None:
        """A card and its inspector take a tap each."""
        here = (
            f"{phone.url.split('?')[0]}?seat={phone.fields(phone.ids('put-')[0])['seat'][0]}&at={place[0]},{place[1]}"
        )
        if not phone.has(f"put-{token}"):
            phone.tap(f"put-{token[:-1] if token.endswith('*') else token + '*'}")
            phone.go(here)
        phone.tap(f"put-{token}")

    def answer_one(self, phone: Phone) -> str | None:
        """Returns what the game's page asked about, if anything."""
        question: str | None
        if self.open_game(phone).has("owners"):
            question = "owners"
            phone.tap("owners")
            self.name_the_boards(phone)
        elif phone.has("check"):
            question = "places"
            phone.tap("check")
            self.check_places(phone)
        else:
            question = self.answer(phone)
        self.story.append(f"answered about {question}")
        return question

    def fiddle(self) -> None:
        """What people do between moves. None of it changes the table."""
        if not self.game_id:
            return
        phone = self.rng.choice([self.phone, self.other_phone])
        if self.chance(ANSWERS):
            self.answer_one(phone)
        if self.chance(FIDDLES):
            habit = self.rng.choice([self._undo, self._go_back, self._rename, self._what_if, self._restart])
            self.story.append(habit.__name__)
            habit(phone)

    def _restart(self, _: Phone) -> None:
        self.server.restart()

    def _undo(self, phone: Phone) -> None:
        """Having seen what it did, they put it back; or do not notice, if it took only a photo."""
        phone.go(f"/games/{self.game_id}/more")
        was_a_photo = "photo" in phone.text("menu-undo") and not self.export()["finished"]
        if phone.has("menu-undo") and phone.tap("menu-undo") and not (was_a_photo and self.chance(0.5)):
            phone.go(f"/games/{self.game_id}/more")
            phone.tap("menu-redo")

    def _go_back(self, _: Phone) -> None:
        """And tap the old page's main button again."""
        self.phone.back(self.rng.randint(1, 4))
        if self.phone.has("lay") and self.phone.game_id == self.game_id and self.phone.ids("lay"):
            self.phone.tap("lay")

    def _rename(self, phone: Phone) -> None:
        """One phone changes a name, while the other has the page open and then saves it as it was."""
        if (
            self.has_names
            and not self.open_game(phone).has("owners")
            and len(self.export()["positions"]) == len(self.names)
        ):
            stale = self.phone if phone is self.other_phone else self.other_phone
            for one in (stale, phone):
                one.go(f"/games/{self.game_id}/names")
            self.names[self.rng.randrange(len(self.names))] += "+"
            self.name_the_boards(phone)
            stale.tap("save")

    def _what_if(self, phone: Phone) -> None:
        """A piece is changed by a slip of the thumb, and changed back."""
        phone.go(f"/games/{self.game_id}/edit")
        if not (places := phone.ids("at-")) or not phone.tap(self.rng.choice(places)):
            return
        here = phone.url
        now = [
            name
            for name in phone.ids("put-")
            if (one := phone.find(name)) is not None and one.get("aria-pressed") == "true"
        ]
        row, column = map(int, phone.fields(phone.ids("put-")[0])["at"][0].split(","))
        if now and now[0] != "put-." and now[0] == f"put-{self.truth_at(phone, (row, column))}":
            phone.tap(self.rng.choice([name for name in phone.ids("put-") if name != "put-." and name[-1] != "*"]))
            phone.go(here)
            self.put(phone, (row, column), now[0].removeprefix("put-"))

    def _is_true(self, export: Any) -> bool:
        if not self.has_names:
            return sorted(export["totals"]) == sorted(self.true_totals())
        return dict(zip(export["setup"]["names"], export["totals"], strict=True)) == self._truth

    @property
    def _truth(self) -> dict[str, int]:
        return dict(zip(self.names, self.true_totals(), strict=True))

    def _note_if_silent(self) -> None:
        export = self.export()
        if export["finished"] and not (export["doubtful"] or any(export["incomplete"])) and not self._is_true(export):
            self.outcome.silently_wrong = True

    def finish(self) -> Outcome:
        """They answer what the finished game asks, and nothing else. Then they name the boards, if they have not."""
        if not self.game_id:
            return Outcome(summary="no photo could be read")
        self._note_if_silent()
        while len(self.outcome.questions) < MOST_ANSWERS and (question := self.answer_one(self.phone)):
            self.outcome.questions.append(question)
        if not self.has_names or "" in self.server.services.games.get(self.game_id).setup.names:
            self.phone.go(f"/games/{self.game_id}/names")
            self.name_the_boards(self.phone)
        self.server.restart()
        self._note_if_silent()
        export = self.export()
        shown = self._everywhere()
        winners = sorted(export["setup"]["names"][seat] for seat in export["winners"])
        true_winners = sorted(self.names[seat] for seat in self.true_winners())
        self.outcome.right = all(totals == self._truth for totals in shown.values()) and winners == true_winners
        if not self.outcome.right:
            wrong = {place: totals for place, totals in shown.items() if totals != self._truth}
            self.outcome.summary = f"{self._truth}, won by {true_winners}; but {wrong}, won by {winners}"
        return self.outcome

    def _everywhere(self) -> dict[str, dict[str, Any]]:
        """The names and totals that each screen and export gives."""
        phone = self.open_game(self.other_phone)
        export = self.export()
        names = export["setup"]["names"]

        def on_the_page(*targets: str) -> dict[str, Any]:
            texts = [phone.text(target) for target in targets]
            return {
                name: int(text) if re.fullmatch("-?[0-9]+", text) else text
                for name, text in zip(names, texts, strict=False)
            }

        seats = [f"total-{seat}" for seat in range(len(names))]
        shown = {"page": on_the_page(*(seats if names[1:] else ["total"]))}
        phone.go(f"/games/{self.game_id}/replay?step=999")
        shown["replay"] = on_the_page(*seats)
        phone.go(f"/games/{self.game_id}/more")
        link = phone.find("bg-stats")
        play = json.loads(unquote(link.attrib["href"].split("data=")[1])) if link is not None else {"players": []}
        shown["BG Stats"] = {player["name"]: player["score"] for player in play["players"]}
        phone.go("/history")
        line = phone.text(f"game-{self.game_id}")
        shown["History"] = {
            n: int(found[1]) for n in names if (found := re.search(rf"{re.escape(n)} (-?\d+)( |$)", line))
        }
        rows = csv.DictReader(io.StringIO(phone.client.get("/api/history.csv").text.removeprefix("\ufeff")))
        shown["CSV"] = {
            row["player"]: row["total"] and int(row["total"]) for row in rows if row["game"] == str(self.game_id)
        }
        for game in phone.client.get("/api/history.json").get_json():
            if game["id"] == self.game_id:
                shown["JSON"] = dict(zip(game["setup"]["names"], game["totals"], strict=True))
        return shown
