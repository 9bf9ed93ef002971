"""Bare grids, as people type them and spreadsheets save them: one or several, perhaps under titles."""

import itertools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

from scoring import fields, questions
from scoring.errors import BadInput
from scoring.fields import Json
from scoring.protocol import GameRules

_GAMES = questions.GAMES.values()
_SEPARATOR = re.compile(r"[,;\t、]")
_PIECE = re.compile("|".join(game.piece_pattern for game in _GAMES), re.IGNORECASE)
_WORDS = {word: piece for game in _GAMES for word, piece in game.words.items()}
_WORD = re.compile("|".join(rf"\b{word}\b" if word.isascii() else word for word in _WORDS), re.IGNORECASE)
_EMPTY_MARKS = str.maketrans(dict.fromkeys("_。·・•-–—−", "."))
_QUOTES = str.maketrans("", "", "\"'“”‘’\u200b\ufeff")
_PROSE = re.compile(r"[^\W\d_]{3}|[^\W\x00-\x7f]")  # three letters together, or any letter beyond ASCII
_FENCE = "```"  # round a grid that was copied from a chat
_MOST_LINES = 1000  # of one grid, with a spreadsheet's empty rows
_SHORTEST_JOINED_ROW = 3  # pieces typed with nothing between them


def _cleaned(line: str) -> str:
    """In the notation's own letters, with the spacing and separators as they were typed."""

    def token(match: re.Match[str]) -> str:
        return match[0] if _PIECE.fullmatch(match[0]) else match[0].translate(_EMPTY_MARKS)

    line = unicodedata.normalize("NFKC", line).translate(_QUOTES)
    line = _WORD.sub(lambda word: _WORDS.get(word[0].lower(), word[0]), line)
    return re.sub(r"[^\s,;、]+", token, line)


def _tokens(line: str) -> list[str]:
    return _SEPARATOR.sub(" ", line).split()


def _has_pieces(line: str) -> bool:
    """Slips are allowed, so that the error can name their place."""
    tokens = _tokens(line)
    letters = "".join(tokens)
    slips = sum(not _PIECE.fullmatch(letter) for letter in letters)
    if len(letters) >= _SHORTEST_JOINED_ROW and slips <= 1:
        return True
    return 2 * sum(bool(_PIECE.fullmatch(token)) for token in tokens) > len(tokens)


def is_row(line: str) -> bool:
    """Whether a line looks like a row of some game's grid."""
    line = _cleaned(line)
    return _has_pieces(line) or (bool(_SEPARATOR.search(line.strip())) and not _tokens(line))


def _is_title(line: str) -> bool:
    """Anything else is kept as a row, and so refused by name: a mistyped row must never just vanish."""
    return bool(_PROSE.search(line)) and not _has_pieces(line)


@dataclass
class _Grid:
    lines: list[str] = field(default_factory=list)
    titled: bool = False

    @property
    def game(self) -> GameRules:
        return questions.likeliest_game("".join(self.lines).upper())

    def is_whole(self) -> bool:
        return self.game.is_whole([_tokens(line) for line in self.lines])

    def question(self) -> Json:
        cells = [[cell.strip() for cell in _SEPARATOR.split(line)] for line in self.lines]
        if not _is_spreadsheet(self.lines):
            return {"rows": [_SEPARATOR.sub(" ", line.expandtabs()) for line in self.lines]}
        if self.titled:
            cells = self._without_title_space(cells)
        return {"rows": [" ".join(cell or "." for cell in row) for row in self.game.without_padding(cells)]}

    def _without_title_space(self, cells: list[list[str]]) -> list[list[str]]:
        """Blank rows under a title may only set it apart, or be the grid's own empty rows."""
        rest = list(itertools.dropwhile(lambda row: not any(row), cells))
        if self.game.is_whole([[cell for cell in row if cell] for row in rest[: fields.filled_extent(rest)[0]]]):
            return rest
        if len(rest) < len(cells) and len(self.game.without_padding(cells)) < len(cells):
            raise BadInput("The empty row under the title may or may not be part of the grid. Remove the title's rows.")
        return cells


def _is_spreadsheet(lines: list[str]) -> bool:
    """Whether separators part the places, so that a blank between two of them is an empty place."""
    cells = [cell.strip() for line in lines for cell in _SEPARATOR.split(line)]
    has_whole_rows = any(
        len(cell) >= _SHORTEST_JOINED_ROW and not _PIECE.fullmatch(cell) and _has_pieces(cell) for cell in cells
    )
    return len(cells) > len(lines) and not has_whole_rows


def _grids(lines: list[str]) -> Iterator[_Grid]:
    """A title or a blank line ends a grid, but only one that could be a whole position: a stray one ends nothing."""
    tabs_count = _is_spreadsheet([line for line in lines if _has_pieces(line) and "\t" in line])
    is_blank = [not line.strip() and not (tabs_count and "\t" in line) for line in lines]
    filled = [n for n, blank in enumerate(is_blank) if not blank]
    spacing = min((b - a for a, b in itertools.pairwise(filled)), default=1)  # 2 in a double-spaced file
    grid = _Grid()
    for previous, n in itertools.pairwise([0, *filled]):
        is_title = _is_title(lines[n])
        if grid.lines and (is_title or n - previous > spacing) and grid.is_whole():
            yield grid
            grid = _Grid()
        if is_title and not any(map(_tokens, grid.lines)):
            grid = _Grid(titled=True)
        elif len(grid.lines) <= _MOST_LINES:
            grid.lines.append(lines[n])
        else:
            raise BadInput("The grid has more than {most} rows.", most=fields.MOST_ROWS)
    yield grid


def read(lines: list[str]) -> Iterator[Json | BadInput]:
    """A question with `rows` for each grid in these lines, or why it has none."""
    found: list[_Grid] = []
    try:
        for grid in _grids([_cleaned(line) for line in lines if not line.startswith(_FENCE)]):
            if not any(map(_tokens, grid.lines)) and found:
                continue
            if found and not grid.titled and not grid.is_whole() and grid.game is found[-1].game:
                found[-1].lines += grid.lines  # the last rows, after a stray blank line
            else:
                found.append(grid)
        for grid in found:
            yield grid.question()
    except BadInput as error:
        yield error
