"""One open page: its commands, and the table that they act on."""

import asyncio
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Generic

from search.support.cli import explain
from search.web import filing, messages, protocol
from search.web.library import Library
from search.web.navigation import step
from search.web.view import Choice, M, S, Transcript, View
from search.web.worker import Worker
from search.web.workspace import Intent, Workspace

LONGER = 30.0  # seconds that "think longer" adds


class Session(Generic[S, M]):
    def __init__(
        self,
        table: Workspace[S, M],
        store: filing.Store[S, M],
        seconds: float,
        rng: random.Random,
        send: protocol.Send,
        read: Callable[[str], protocol.Command],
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
        self._read = read
        self._choices: Sequence[Choice[S, M]] = ()  # the games of the file that was sent last
        self._backed_up: object = None  # the revision of which the page has a copy
        self.worker = Worker(self.view, rng.getrandbits(32), send, self.show)

    @property
    def game(self) -> Workspace[S, M]:
        """The table, or during an exercise the one to return to."""
        return self.previous if self.table.is_scratch and self.previous else self.table

    def begin(self, table: Workspace[S, M]) -> None:
        """Show this table. A game that is not there to be played on is reviewed unasked."""
        if table is not self.table:
            left = self.game
            self.previous, self.table = None if left is table else left, table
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
                await self._take_file(data)
            else:
                self._obey(self._read(data))
        except (ValueError, OSError) as error:
            self.send({"type": "error", "message": explain(error) or repr(error)})

    async def _take_file(self, data: bytes) -> None:
        self._choices = choices = await asyncio.to_thread(self.view.games_in, data)
        if len(choices) > 1:
            self.send({"type": "choices", "titles": [choice.title for choice in choices]})
        else:
            self._replace(await asyncio.to_thread(self._open, data, choices[0]))

    def _open(self, data: bytes, choice: Choice[S, M]) -> Workspace[S, M]:
        key = self.view.library.find(data) if self.view.library else None
        return filing.open_transcript(self.view, replace(choice.open(), key=key), self.rng)

    def _replace(self, table: Workspace[S, M], *notes: str) -> None:
        self.begin(table)
        self.send({"type": "opened", "notes": [*table.original.notes, *notes]})

    def _obey(self, command: protocol.Command) -> None:
        if not (self._change_game(command) or self._move(command) or self._study(command)):
            raise ValueError("the board cannot do that here; reload the page")

    def _change_game(self, command: protocol.Command) -> bool:
        match command:
            case protocol.WithOptions("new", options):
                table = Workspace.new(self.view, options, self.rng)
                table.is_touched = True  # the level and the rules are a choice worth keeping
                if self.game.is_blank and not table.is_scratch:
                    table.take_slot(self.game)
                self._replace(table)
            case protocol.WithOptions("amend", options):
                table, lost = self.table.amended(options)
                note = f"{lost} of the moves do not fit any more. My games has the old version."
                self._replace(table, *[note] * bool(lost))
            case protocol.WithGame("resume", key):
                table = self.table
                if key != table.key or not (table.slot and table.slot.is_current):
                    table = filing.open_stored(self.view, key, self.rng)
                self._replace(table)
            case protocol.Choose(number=number) if 0 <= number < len(self._choices):
                game = self._choices[number].open()
                self._replace(filing.open_transcript(self.view, game, self.rng))
            case protocol.WithGame("delete", key):
                self._library().delete(key)
                self._store.forget(key)
                if key == self.table.key:
                    self.begin(self.table.successor())
                    self.previous = None
            case protocol.Plain("previous") if self.previous is not None:
                self._replace(self.previous)
                if self.news is not None:
                    self.follow(self.news)
            case protocol.Plain("watch") if self.news is not None:
                self._watch(self.news)
            case protocol.WithOptions("configure", options):
                if (table := self.table.configured(options)) is self.table:
                    self.changed()
                else:
                    self.begin(table)
            case _:
                return False
        return True

    def _move(self, command: protocol.Command) -> bool:
        table, nodes = self.table, self.table.timeline.nodes
        match command:
            case protocol.Play(node=node, moves=moves):
                if node != table.cursor.id:  # a second click, on a board that has moved on
                    return True
                table.play([self.view.decode(move) for move in moves])
                table.is_touched = True
            case protocol.Go(node=node, in_game=in_game, pick=pick):
                if node not in nodes:
                    return True
                if in_game:
                    table.go_in_game(nodes[node])
                else:
                    table.go(nodes[node], Intent.PICK if pick else Intent.LOOK)
            case protocol.Walk(way=way, seat=seat):
                step(table, way, seat)
            case protocol.Plain("promote") if table.can_change:
                table.promote()
                table.is_touched = True
            case protocol.Correct(way=way, moves=instead):
                table.correct(way, [self.view.decode(move) for move in instead or ()])
                table.is_touched = True
            case _:
                return False
        self.changed()
        return True

    def _study(self, command: protocol.Command) -> bool:
        table, worker = self.table, self.worker
        match command:
            case protocol.Explore(path=path, open=is_open):
                branch = tuple(self.view.decode(move) for move in path)
                (worker.opened.add if is_open else worker.opened.discard)(branch)
                worker.refresh(table)
            case protocol.Plain("think"):
                worker.think(table, LONGER)
            case protocol.Plain("stop"):
                worker.deadline = time.monotonic()
            case protocol.Plain("review"):
                worker.review(table)
            case protocol.Plain("stop_review"):
                worker.stop_review()
            case protocol.Plain("save"):
                text = self.view.save(table.to_save())
                self.send({"type": "file", **filing.download(self.view, text)})
            case protocol.Ask(id=number, topic="games"):
                library = self._library()
                worker.answer(number, lambda _: list(library.keys()))
            case protocol.Ask(id=number, topic="entries", details=list(keys)):
                worker.answer(number, partial(messages.entries, self._library(), keys))
            case protocol.Ask(id=number, topic=topic) if service := self.view.services.get(topic):
                worker.answer(number, partial(service, messages.question(table, command.details)))
            case protocol.Cancel(id=number):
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
