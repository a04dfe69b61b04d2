"""Storing a tab's game as it is played, so that there is nothing to remember to save."""

import random
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Generic

from search.support.cli import explain
from search.web.protocol import Download
from search.web.view import M, S, Transcript, View
from search.web.workspace import Workspace

Tell = Callable[[str], None]


def open_stored(view: View[S, M], key: str, rng: random.Random) -> Workspace[S, M]:
    if view.library is None:
        raise ValueError(f"the board keeps no games of {view.title}")
    transcript, slot = view.library.open(key)
    table = Workspace(view, transcript, rng)
    table.slot = slot
    return table


def open_transcript(
    view: View[S, M], transcript: Transcript[S, M], rng: random.Random
) -> Workspace[S, M]:
    """A game of the person's goes on in its own file, as does one that was opened before."""
    key = transcript.key or (view.library.twin_of(transcript) if view.library else None)
    return Workspace(view, transcript, rng) if key is None else open_stored(view, key, rng)


def download(view: View[S, M], text: str) -> Download:
    name = f"{view.title.lower()}-{time.strftime('%Y-%m-%d-%H%M%S')}{view.suffix}"
    return {"name": name, "text": text}


class Store(Generic[S, M]):
    """Stores the games of all tabs, and holds on to each that could not be stored until it is."""

    def __init__(self, view: View[S, M]) -> None:
        self._view = view
        # By slot, since a corrected game takes over the slot of the one that it replaces.
        self._waiting: dict[object, tuple[Workspace[S, M], Tell]] = {}

    @property
    def problem(self) -> str:
        """Why some game is not stored. Any thread may ask."""
        return next((table.unsaved for table, _ in list(self._waiting.values())), "")

    def update(self, table: Workspace[S, M], tell: Tell) -> None:
        """Store what has changed. `tell` takes notes for the person."""
        revision = table.revision
        is_wanted = (table.is_touched or table.key) and not (table.live or table.is_scratch)
        try:
            if is_wanted and revision != table.stored:
                self._write(table, tell)
                table.stored = revision
        except OSError as error:
            table.unsaved = explain(error) or repr(error)
            self._waiting[table.slot] = table, tell
        else:
            self._waiting.pop(table.slot, None)
            table.unsaved = ""

    def retry(self) -> list[Workspace[S, M]]:
        """The tables that are stored at last, whether or not a page still shows them."""
        waiting = list(self._waiting.values())
        for table, tell in waiting:
            self.update(table, tell)
        return [table for table, _ in waiting if not table.unsaved]

    def forget(self, key: str) -> None:
        """A game that was deleted must not come back."""
        self._waiting = {slot: held for slot, held in self._waiting.items() if held[0].key != key}

    def _write(self, table: Workspace[S, M], tell: Tell) -> None:
        if (library := self._view.library) is None:
            return
        table.slot = table.slot or library.new_slot()
        was_changed = table.key is not None and not table.slot.is_current
        table.slot.store(replace(table.transcript(), setup=table.setup(with_cursor=True)))
        if was_changed:
            tell("This game was changed somewhere else, so it goes on here as a copy.")
