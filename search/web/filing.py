"""Storing a tab's game as it is played, so that there is nothing to remember to save."""

import random
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Generic

from search.support.cli import explain
from search.web.view import Json, M, S, Transcript, View
from search.web.workspace import Workspace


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
    """One of the person's own games goes on in its own file."""
    if transcript.key is None:
        return Workspace(view, transcript, rng)
    return open_stored(view, transcript.key, rng)


def download(view: View[S, M], text: str) -> dict[str, str]:
    name = f"{view.title.lower()}-{time.strftime('%Y-%m-%d-%H%M%S')}{view.suffix}"
    return {"name": name, "text": text}


class Filing(Generic[S, M]):
    def __init__(self, view: View[S, M], send: Callable[[Json], None]) -> None:
        self._view = view
        self._send = send
        self._backed_up: object = None

    def update(self, table: Workspace[S, M]) -> None:
        """Store what has changed, and give the page a copy to save if the connection is lost."""
        revision = table.revision
        if revision != self._backed_up:
            self._backed_up = revision
            text = self._view.backup(table.to_save())
            self._send({"type": "backup", "file": text and download(self._view, text)})
        is_wanted = (table.is_touched or table.key) and not (table.live or table.is_scratch)
        if revision == table.stored or not is_wanted:
            return
        try:
            self._store(table)
            table.stored, table.unsaved = revision, ""
        except OSError as error:
            table.unsaved = explain(error) or ""

    def _store(self, table: Workspace[S, M]) -> None:
        library = self._view.library
        if library is None:
            self._keep(table)
            return
        table.slot = table.slot or library.new_slot()
        was_changed = table.key is not None and not table.slot.is_current
        table.slot.store(replace(table.transcript(), setup=table.setup(with_cursor=True)))
        if was_changed:
            note = "This game was changed somewhere else, so it goes on here as a copy."
            self._send({"type": "note", "message": note})

    def _keep(self, table: Workspace[S, M]) -> None:
        """A view without a library is handed each game against the engine once, as it ends."""
        if table.is_over and table.engine is not None and not table.is_kept:
            path = self._view.keep(table.transcript())
            table.is_kept = True
            if path:
                self._send({"type": "note", "message": f"The game is saved as {path}"})
