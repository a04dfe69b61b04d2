"""One open page: its commands, and the table that they act on."""

import asyncio
import json
import random
import time
from collections.abc import Callable
from typing import Generic

from search.web import messages
from search.web.view import Json, M, S, Transcript, View
from search.web.worker import Worker, settle
from search.web.workspace import Workspace

LONGER = 30.0  # seconds that "think longer" adds


class Session(Generic[S, M]):
    def __init__(
        self,
        table: Workspace[S, M],
        seconds: float,
        rng: random.Random,
        send: Callable[[Json], None],
    ) -> None:
        self.table = table
        self.view: View[S, M] = table.view
        self.seconds = seconds
        self.rng = rng
        self.send = send
        self.news: Transcript[S, M] | None = None  # of the live game
        self.worker = Worker(self.view, rng.getrandbits(32), send)

    def begin(self, table: Workspace[S, M]) -> None:
        """Show this table. A finished or saved game is reviewed without being asked."""
        self.table = table
        self.worker.stop_review()
        self.changed()
        recorded = len(table.timeline.game) > 1 and not table.live
        if recorded and not table.verdicts and self.view.review is not None:
            self.worker.review(table)

    def changed(self) -> None:
        settle(self.table)
        self.worker.opened.clear()
        self.send(messages.position(self.table))
        self.worker.think(self.table, self.seconds)

    def follow(self, transcript: Transcript[S, M]) -> None:
        """Take news of the live game, unless this page has opened another game since."""
        table, self.news = self.table, transcript
        if not table.live:
            return
        if transcript.start != table.timeline.root.state or transcript.seat != table.seat:
            self._watch(transcript)
            return
        before = table.cursor
        table.follow(transcript)
        if table.cursor is before:
            self.send(messages.position(table))
        else:
            self.changed()

    def _watch(self, transcript: Transcript[S, M]) -> None:
        table = Workspace(self.view, transcript, self.rng)
        table.live, table.hints = True, self.table.hints
        table.step("last")
        self.begin(table)

    async def receive(self, data: str | bytes) -> None:
        """Text is a command and bytes are a file. A refusal leaves the table as it was."""
        try:
            if isinstance(data, bytes):
                self.begin(await asyncio.to_thread(self._open, data))
                self.send({"type": "opened", "notes": list(self.table.original.notes)})
            else:
                self._obey(_command(data))
        except ValueError as error:
            self.send({"type": "error", "message": str(error)})

    def _open(self, data: bytes) -> Workspace[S, M]:
        return Workspace(self.view, self.view.load(data), self.rng)

    def _obey(self, command: dict[str, Json]) -> None:
        table, worker = self.table, self.worker
        match command:
            case {"type": "new", "options": dict(options)}:
                self.begin(Workspace.new(self.view, options, self.rng))
                self.send({"type": "opened", "notes": []})
            case {"type": "configure", "options": dict(options)}:
                table.configure(options)
                self.changed()
            case {"type": "play", "node": node, "moves": list(moves)}:
                if node == table.cursor.id:  # or else a second click, on a board that has moved on
                    table.play([self.view.decode(move) for move in moves])
                    self.changed()
            case {"type": "go", "node": int(node)}:
                if node in table.timeline.nodes:
                    table.go(table.timeline.nodes[node])
                    self.changed()
            case {"type": "step", "way": str(way)}:
                table.step(way)
                self.changed()
            case {"type": "explore", "path": list(path), "open": bool(is_open)}:
                branch = tuple(self.view.decode(move) for move in path)
                (worker.opened.add if is_open else worker.opened.discard)(branch)
                worker.refresh(table)
            case {"type": "watch"} if self.news is not None:
                self._watch(self.news)
            case {"type": "think"}:
                worker.think(table, LONGER)
            case {"type": "stop"}:
                worker.deadline = time.monotonic()
            case {"type": "review"}:
                worker.review(table)
            case {"type": "save"}:
                name = f"{self.view.title.lower()}-{time.strftime('%Y-%m-%d-%H%M%S')}"
                text = self.view.save(table.transcript())
                self.send({"type": "file", "name": name + self.view.suffix, "text": text})
            case _:
                raise ValueError("the board does not know this command; reload the page")


def _command(text: str) -> dict[str, Json]:
    try:
        command = json.loads(text)
    except (ValueError, RecursionError):
        command = None
    if not isinstance(command, dict):
        raise ValueError("a command must be a JSON object")
    return command
