"""One open page: its commands, and the table that they act on."""

import asyncio
import json
import random
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Generic

from search.support.cli import explain
from search.web import filing, messages
from search.web.library import Library
from search.web.navigation import step
from search.web.view import Json, M, S, Transcript, View
from search.web.worker import Worker
from search.web.workspace import Workspace

LONGER = 30.0  # seconds that "think longer" adds


class Session(Generic[S, M]):
    def __init__(
        self,
        table: Workspace[S, M],
        store: filing.Store[S, M],
        seconds: float,
        rng: random.Random,
        send: Callable[[Json], None],
    ) -> None:
        self.table = table
        self.previous: Workspace[S, M] | None = None  # the table that this one replaced
        self.view: View[S, M] = table.view
        self.seconds = seconds
        self.rng = rng
        self.send = send
        self.news: Transcript[S, M] | None = None  # of the live game
        self._watched = table if table.live else None
        self._store = store
        self._backed_up: object = None  # the revision of which the page has a copy
        self.worker = Worker(self.view, rng.getrandbits(32), send, self.show)

    def begin(self, table: Workspace[S, M]) -> None:
        """Show this table. A game that is not there to be played on is reviewed unasked."""
        if table is not self.table:
            self.previous, self.table = self.table, table
        self.worker.stop_review()
        self.changed()
        studied = table.original.moves and (table.is_over or table.setup() is None)
        if studied and not (table.live or table.verdicts or self.view.review is None):
            self.worker.review(table)

    def show(self) -> None:
        self.table.settle()
        self._back_up()
        self._store.update(self.table, self.tell)
        self.send(messages.position(self.table, self.previous))

    def tell(self, note: str) -> None:
        self.send({"type": "note", "message": note})

    def _back_up(self) -> None:
        """Give the page a copy to save if the connection is lost."""
        if (revision := self.table.revision) != self._backed_up:
            self._backed_up = revision
            text = self.view.backup(self.table.to_save())
            self.send(
                {"type": "backup", "file": filing.download(self.view, text) if text else None}
            )

    def changed(self) -> None:
        self.worker.opened.clear()
        self.show()
        self.worker.think(self.table, self.seconds)

    def follow(self, transcript: Transcript[S, M]) -> None:
        """Take news of the live game, unless this page has opened another game since."""
        table, self.news = self.table, transcript
        if not table.live:
            return
        if not _continues(table, transcript):
            self._watch(transcript)
            return
        before = table.cursor
        table.follow(transcript)
        if table.cursor is before:
            self.show()
        else:
            self.changed()

    def _watch(self, transcript: Transcript[S, M]) -> None:
        if self._watched is None or not _continues(self._watched, transcript):
            self._watched = Workspace(self.view, transcript, self.rng)
        table = self._watched
        table.live, table.hints = True, self.table.hints
        table.follow(transcript)
        step(table, "game")
        self.begin(table)

    async def receive(self, data: str | bytes) -> None:
        """Text is a command and bytes are a file. A refusal leaves the table as it was."""
        try:
            if isinstance(data, bytes):
                self._replace(await asyncio.to_thread(self._open, data))
            else:
                self._obey(_command(data))
        except (ValueError, OSError) as error:
            self.send({"type": "error", "message": explain(error)})

    def _open(self, data: bytes) -> Workspace[S, M]:
        key = self.view.library.find(data) if self.view.library else None
        transcript = self.view.load(data)
        return filing.open_transcript(self.view, replace(transcript, key=key), self.rng)

    def _replace(self, table: Workspace[S, M], *notes: str) -> None:
        self.begin(table)
        self.send({"type": "opened", "notes": [*table.original.notes, *notes]})

    def _obey(self, command: dict[str, Json]) -> None:
        if not (self._change_game(command) or self._move(command) or self._study(command)):
            raise ValueError("the board does not know this command; reload the page")

    def _change_game(self, command: dict[str, Json]) -> bool:
        match command:
            case {"type": "new", "options": dict(options)}:
                self._replace(Workspace.new(self.view, options, self.rng))
            case {"type": "amend", "options": dict(options)}:
                table, lost = self.table.amended(options)
                note = f"{lost} of the moves do not fit any more. My games has the old version."
                self._replace(table, *[note] * bool(lost))
            case {"type": "resume", "key": str(key)}:
                table = self.table
                if key != table.key or not (table.slot and table.slot.is_current):
                    table = filing.open_stored(self.view, key, self.rng)
                if type(ply := command.get("ply")) is int and 0 <= ply < len(table.timeline.game):
                    table.go_in_game(table.timeline.game[ply])
                self._replace(table)
            case {"type": "delete", "key": str(key)}:
                self._library().delete(key)
                self._store.forget(key)
                if key == self.table.key:
                    self.begin(Workspace.new(self.view, {"engine": 1}, self.rng))
                    self.previous = None
            case {"type": "previous"} if self.previous is not None:
                self._replace(self.previous)
                if self.news is not None:
                    self.follow(self.news)
            case {"type": "watch"} if self.news is not None:
                self._watch(self.news)
            case {"type": "configure", "options": dict(options)}:
                if (table := self.table.configured(options)) is self.table:
                    self.changed()
                else:
                    self.begin(table)
            case _:
                return False
        return True

    def _move(self, command: dict[str, Json]) -> bool:
        table, nodes = self.table, self.table.timeline.nodes
        match command:
            case {"type": "play", "node": node, "moves": list(moves)}:
                if node != table.cursor.id:  # a second click, on a board that has moved on
                    return True
                table.play([self.view.decode(move) for move in moves])
                table.is_touched = True
            case {"type": "go", "node": int(node)}:
                if node not in nodes:
                    return True
                (table.go_in_game if command.get("in_game") else table.go)(nodes[node])
            case {"type": "step", "way": str(way)}:
                step(table, way, command.get("seat"))
            case {"type": "promote"} if table.can_change:
                table.timeline.promote()
            case {"type": "correct", "way": str(way)}:
                table.correct(way)
            case _:
                return False
        self.changed()
        return True

    def _study(self, command: dict[str, Json]) -> bool:
        table, worker = self.table, self.worker
        match command:
            case {"type": "explore", "path": list(path), "open": bool(is_open)}:
                branch = tuple(self.view.decode(move) for move in path)
                (worker.opened.add if is_open else worker.opened.discard)(branch)
                worker.refresh(table)
            case {"type": "think"}:
                worker.think(table, LONGER)
            case {"type": "stop"}:
                worker.deadline = time.monotonic()
            case {"type": "review"}:
                worker.review(table)
            case {"type": "save"}:
                text = self.view.save(table.to_save())
                self.send({"type": "file", **filing.download(self.view, text)})
            case {"type": "ask", "id": int(number), "topic": "games"}:
                library = self._library()
                worker.answer(number, lambda _: list(library.keys()))
            case {"type": "ask", "id": int(number), "topic": "entries", "details": list(keys)}:
                worker.answer(number, partial(messages.entries, self._library(), keys))
            case {"type": "ask", "id": int(number), "topic": str(topic)} if (
                service := self.view.services.get(topic)
            ):
                question = messages.question(table, command.get("details"))
                worker.answer(number, lambda progress: service(question, progress))
            case {"type": "cancel", "id": int(number)}:
                worker.cancel(number)
            case _:
                return False
        return True

    def _library(self) -> Library[S, M]:
        if self.view.library is None:
            raise ValueError(f"the board keeps no games of {self.view.title}")
        return self.view.library


def _continues(table: Workspace[S, M], transcript: Transcript[S, M]) -> bool:
    return transcript.start == table.timeline.root.state and transcript.seat == table.seat


def _command(text: str) -> dict[str, Json]:
    try:
        command = json.loads(text)
    except (ValueError, RecursionError):
        command = None
    if not isinstance(command, dict):
        raise ValueError("a command must be a JSON object")
    return command
