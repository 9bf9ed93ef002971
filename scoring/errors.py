"""Sentences for people, and the errors that carry them."""

from typing import Any


class Phrase(str):
    """English text that remembers its template and values, so that a page can translate it."""

    template: str
    values: dict[str, Any]

    def __new__(cls, template: str, /, **values: Any) -> "Phrase":
        phrase = super().__new__(cls, template.format(**values) if values else template)
        phrase.template = template
        phrase.values = values
        return phrase


class Term(str):
    """A field or place as the notation names it (`fish[1][2]`), with the players' `words` for it."""

    words: str

    def __new__(cls, name: str, words: str = "") -> "Term":
        term = super().__new__(cls, name)
        term.words = words or name
        return term


class TablescoreError(Exception):
    """The root of every error that is meant to be shown to a person.

    `str(error)` is for whoever wrote the JSON, and names each Term as the notation does.
    `error.phrase` is for pages, and has the players' words in their place.
    """

    def __init__(self, template: str, /, **values: Any) -> None:
        in_words = {name: value.words if isinstance(value, Term) else value for name, value in values.items()}
        self.phrase = Phrase(template, **in_words)
        super().__init__(Phrase(template, **values))


class BadInput(TablescoreError, ValueError):
    """Malformed input. The message names the field and the place."""


class IllegalMove(TablescoreError, ValueError):
    """A well-formed move that the rules forbid. The message names the rule."""


class StorageError(TablescoreError):
    """Something stored cannot be read or written. Nothing was overwritten."""
