"""One of the games in a file. A faulty game costs only itself."""

import warnings
from dataclasses import dataclass

from catan.analysis.records.record import Record, RecordWarning
from catan.analysis.records.words import result_words, safe_text

MAX_GAMES = 200  # in one file


@dataclass(frozen=True)
class Found:
    """A `game` or the reason why it cannot be read, with `notes` on what was left out of it."""

    game: Record | ValueError
    notes: tuple[str, ...] = ()

    def open(self) -> Record:
        """The record. Each note is given as a RecordWarning, and a fault is raised."""
        for note in self.notes:
            warnings.warn(note, RecordWarning, stacklevel=3)
        if isinstance(self.game, ValueError):
            raise self.game
        return self.game

    @property
    def title(self) -> str:
        """A line to choose it by."""
        if isinstance(self.game, ValueError):
            return f"Cannot be opened: {safe_text(str(self.game), 200)}"
        return result_words(self.game)

    def at(self, place: str) -> "Found":
        """With its place in the file before a fault's message."""
        if isinstance(self.game, Record):
            return self
        return Found(type(self.game)(f"{place}: {self.game}"), self.notes)
