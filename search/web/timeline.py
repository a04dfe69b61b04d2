"""A game with all the variations tried on it, and a cursor."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Generic

from search.web.view import M, Mistake, S, Transcript, View

_ids = count()  # never reused, so a click meant for an earlier game matches nothing


@dataclass(eq=False)
class Node(Generic[S, M]):
    state: S
    parent: "Node[S, M] | None" = None
    id: int = field(default_factory=lambda: next(_ids))
    children: "dict[M, Node[S, M]]" = field(default_factory=dict)
    chosen: M | None = None  # the move that redo makes
    words: dict[tuple[M, int | None], str] = field(default_factory=dict)  # by move and viewer
    estimates: dict[int, float] = field(default_factory=dict)  # seat 0's chance, by viewer
    reviewed: float | None = None  # seat 0's chance
    luck: float | None = None  # of the move that led here
    mistake: Mistake | None = None  # likewise

    @property
    def next(self) -> "Node[S, M] | None":
        return None if self.chosen is None else self.children[self.chosen]


class Timeline(Generic[S, M]):
    """The current line runs from the root through the cursor, by each node's chosen move."""

    def __init__(self, view: View[S, M], transcript: Transcript[S, M]) -> None:
        self.view = view
        self.root: Node[S, M] = Node(transcript.start)
        self.cursor = self.root
        self.nodes = {self.root.id: self.root}
        self.game = [self.root]  # what really happened, as opposed to variations
        self.record(transcript)

    def child(self, node: Node[S, M], move: M) -> Node[S, M]:
        if move not in node.children:
            made = node.children[move] = Node(self.view.after(node.state, move), node)
            self.nodes[made.id] = made
        return node.children[move]

    def record(self, transcript: Transcript[S, M]) -> None:
        """Take these moves as the real game. The cursor and any variations stay."""
        game = [self.root]
        for move in transcript.moves:
            node = game[-1]
            game.append(self.child(node, move))
            if node.chosen is None:
                node.chosen = move
        self.game = game

    def play(self, move: M) -> None:
        self.go(self.child(self.cursor, move))

    def go(self, node: Node[S, M]) -> None:
        self.cursor = node
        while (parent := node.parent) is not None:
            if parent.next is not node:
                parent.chosen = next(m for m, child in parent.children.items() if child is node)
            node = parent

    def line(self) -> list[Node[S, M]]:
        return [self.root, *self.ahead(self.root)]

    def ahead(self, node: Node[S, M]) -> Iterator[Node[S, M]]:
        while (following := node.next) is not None:
            yield (node := following)

    def behind(self, node: Node[S, M]) -> Iterator[Node[S, M]]:
        while (parent := node.parent) is not None:
            yield (node := parent)

    def steps(self, until: Node[S, M] | None = None) -> list[tuple[S, M]]:
        """Each move of the current line, with the position that it was made in."""
        line = self.line()
        before = line if until is None else line[: line.index(until)]
        return [(node.state, node.chosen) for node in before if node.chosen is not None]

    def fork(self) -> Node[S, M] | None:
        """Where the current line leaves the real game."""
        if len(self.game) == 1:
            return None
        following = [*self.game[1:], None]
        forks = (n for n, real in zip(self.game, following, strict=True) if n.next is not real)
        return next(forks, None)

    def rejoin(self) -> None:
        """Make the real game the current line again, at the point where it was left."""
        fork = self.fork() or self.cursor
        self.go(self.game[-1])
        self.game[-1].chosen = None
        self.cursor = fork
