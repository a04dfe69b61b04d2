"""One tab's game and how it is being played or studied. It knows nothing of sockets or threads."""

import random
from collections.abc import Iterable, Mapping, Sequence
from typing import Generic

from search.web.timeline import Node, Timeline
from search.web.view import Json, M, Review, S, Transcript, Verdict, View

ENGINE, PERSON = "nexus", "You"


class Workspace(Generic[S, M]):
    def __init__(self, view: View[S, M], transcript: Transcript[S, M], rng: random.Random) -> None:
        self.view = view
        self.rng = rng
        self.original = transcript
        self.timeline = Timeline(view, transcript)
        self.names = list(transcript.names)
        self.seat = transcript.seat  # through whose eyes; None follows the player to move
        self.engine: int | None = None  # the seat that moves by itself
        self.level = view.levels[-1]
        self.hints = True
        self.pick_chance = False
        self.paced = True
        self.live = False
        self.verdicts: Sequence[Verdict] = ()
        self.moving = False  # a move was just made, so chance and the engine answer it

    @classmethod
    def new(
        cls, view: View[S, M], options: Mapping[str, Json], rng: random.Random
    ) -> "Workspace[S, M]":
        table = cls(view, Transcript(view.start(options, rng), names=view.seat_names), rng)
        table.configure(options)
        return table

    @property
    def cursor(self) -> Node[S, M]:
        return self.timeline.cursor

    def configure(self, options: Mapping[str, Json]) -> None:
        flags = (True, False)
        allowed: dict[str, Sequence[object]] = {
            "seat": (None, 0, 1),
            "engine": (None, 0, 1),
            "level": self.view.levels,
            "hints": flags,
            "pick_chance": flags,
            "paced": flags,
        }
        changes = {name: options[name] for name in allowed if name in options}
        for name, value in changes.items():
            if not any(value == ok and type(value) is type(ok) for ok in allowed[name]):
                raise ValueError(f"{name} cannot be {value!r}")
        for name, value in changes.items():
            setattr(self, name, value)
        if self.engine is not None:
            self.seat = 1 - self.engine
            if set(self.names) in ({ENGINE, PERSON}, set(self.view.seat_names)):
                self.names = [ENGINE if seat == self.engine else PERSON for seat in (0, 1)]
        if "engine" in changes:
            self.moving = self.engine is not None
            while self.moving and (move := self.view.deal(self.cursor.state, self.rng)) is not None:
                self.timeline.play(move)

    def viewer(self, node: Node[S, M]) -> int:
        """The seat whose knowledge the analysis of this position may use."""
        return self.view.actor(node.state) if self.seat is None else self.seat

    def is_automatic(self, node: Node[S, M]) -> bool:
        """Whether chance or the engine, and not the person, makes the next move."""
        if self.view.result(node.state) is not None:
            return False
        if self.view.is_chance(node.state):
            return not self.pick_chance
        return self.view.actor(node.state) == self.engine

    def must_advance(self) -> bool:
        """Stepping through old moves never starts new ones, nor does the end of a real game."""
        node, game = self.cursor, self.timeline.game
        recorded = node is game[-1] and (self.live or len(game) > 1)
        return self.is_automatic(node) and (self.moving or (node.next is None and not recorded))

    def play(self, moves: Sequence[M]) -> None:
        """Make all of these moves, or none."""
        state = self.cursor.state
        for move in moves:
            state = self.view.after(state, move)
        for move in moves:
            self.timeline.play(move)
        self.moving = True

    def take_chance(self) -> None:
        """Undo and the same move again meet the same dice."""
        node = self.cursor
        known = node.chosen
        self.timeline.play(self.view.sample(node.state, self.rng) if known is None else known)

    def go(self, node: Node[S, M]) -> None:
        self.timeline.go(node)
        self.moving = False

    def step(self, way: str) -> None:
        timeline, here = self.timeline, self.cursor
        if way == "game":
            timeline.rejoin()
            self.go(timeline.game[-1] if self.live else timeline.cursor)
            return
        ahead, behind = list(timeline.ahead(here)), list(timeline.behind(here))
        end = ahead[-1] if ahead else here
        ways: dict[str, Iterable[Node[S, M]]] = {
            "first": [timeline.root],
            "last": [end],
            "back": self._stops(behind),
            "forward": [*self._stops(ahead), end],
            "previous_turn": [*self._turns(behind), timeline.root],
            "next_turn": [*self._turns(ahead), end],
            "previous_mistake": (n for n in behind if n.next and n.next.mistake),
            "next_mistake": (n for n in ahead if n.next and n.next.mistake),
        }
        if way not in ways:
            raise ValueError(f"there is no way to step {way!r}")
        self.go(next(iter(ways[way]), here))

    def _stops(self, nodes: Iterable[Node[S, M]]) -> list[Node[S, M]]:
        return [node for node in nodes if not self.is_automatic(node)]

    def _turns(self, nodes: Iterable[Node[S, M]]) -> list[Node[S, M]]:
        line = self.timeline.line()
        turns = [self.view.turn(node.state, ply) for ply, node in enumerate(line)]
        starts = {line[ply] for ply in range(1, len(line)) if turns[ply] != turns[ply - 1]}
        return [node for node in self._stops(nodes) if node in starts]

    def follow(self, transcript: Transcript[S, M]) -> None:
        """Take the news of a live game. Whoever is looking elsewhere is left there."""
        timeline = self.timeline
        watching = self.cursor is timeline.game[-1]
        timeline.record(transcript)
        self.original = transcript
        self.names = list(transcript.names)
        if watching:
            self.go(timeline.game[-1])

    def transcript(self) -> Transcript[S, M]:
        """The current line, to its end."""
        if self.timeline.line() == self.timeline.game and self.original.moves:
            return self.original
        moves = [move for _, move in self.timeline.steps()]
        return Transcript(self.timeline.root.state, moves, self.names, self.seat)

    def annotate(self, line: Sequence[Node[S, M]], review: Review) -> None:
        for node in self.timeline.nodes.values():
            node.reviewed = node.luck = node.mistake = None
        for node, chance in zip(line, review.chances, strict=True):
            node.reviewed = chance
        for step, luck in review.luck.items():
            line[step + 1].luck = luck
        for mistake in review.mistakes:
            line[mistake.step + 1].mistake = mistake
        self.verdicts = review.verdicts

    def words(self, node: Node[S, M], move: M) -> str:
        key = (move, self.seat)
        if key not in node.words:
            node.words[key] = self.view.words(node.state, move, self.seat)
        return node.words[key]
