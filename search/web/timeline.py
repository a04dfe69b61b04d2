"""A game with all the variations tried on it, and a cursor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Generic

from search.web.view import BySeat, M, Mistake, S, Transcript, View

_ids = count()  # never reused, so a click meant for an earlier game matches nothing


@dataclass(eq=False)
class Node(Generic[S, M]):
    state: S
    parent: "Node[S, M] | None" = None
    move: M | None = None  # that led here
    id: int = field(default_factory=lambda: next(_ids))
    children: "dict[M, Node[S, M]]" = field(default_factory=dict)
    chosen: M | None = None  # the move that redo makes
    words: dict[tuple[M, int | None], str] = field(default_factory=dict)  # by move and viewer
    effects: Sequence[tuple[int | None, str]] | None = None  # of the move that led here
    estimates: dict[int, BySeat] = field(default_factory=dict)  # of the win chance, by viewer
    reviewed: BySeat | None = None  # the win chance
    luck: BySeat | None = None  # of the move that led here
    mistake: Mistake | None = None  # likewise

    @cached_property
    def moves(self) -> tuple[M, ...]:
        """Those that lead here. It stays one object, so a view can know a line that it has seen."""
        moves, node = [], self
        while node.parent is not None and node.move is not None:
            moves.append(node.move)
            node = node.parent
        return tuple(reversed(moves))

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
        for moves in transcript.variations:
            self._lay(moves)
        self.game[-1].chosen = None

    def child(self, node: Node[S, M], move: M) -> Node[S, M]:
        if move not in node.children:
            made = node.children[move] = Node(self.view.after(node.state, move), node, move)
            self.nodes[made.id] = made
        return node.children[move]

    def record(self, transcript: Transcript[S, M]) -> None:
        """Take these moves as the real game. The cursor and any variations stay."""
        self.game = self._lay(transcript.moves)

    def _lay(self, moves: Sequence[M]) -> list[Node[S, M]]:
        line = [self.root]
        for move in moves:
            node = line[-1]
            line.append(self.child(node, move))
            if node.chosen is None:
                node.chosen = move
        return line

    def promote(self) -> None:
        """Make the current line the real game. What that was becomes a variation."""
        self.game = self.line()

    def commit(self) -> None:
        """Make the moves up to the cursor the real game, and none that were tried beyond it."""
        self.cursor.chosen = None
        self.promote()

    def branch_point(self) -> int:
        """How many moves of the real game lead towards the cursor."""
        real = set(self.game)
        return self.game.index(
            next(n for n in (self.cursor, *self.behind(self.cursor)) if n in real)
        )

    def variations(self) -> list[Node[S, M]]:
        """The last position of each line other than the real game."""
        return [n for n in self.nodes.values() if not n.children and n is not self.game[-1]]

    def place(self, node: Node[S, M]) -> tuple[int, int] | None:
        """For a position off the real game: a variation that leads through it, and its depth."""
        if node in self.game:
            return None
        end = node
        while end.children:
            end = next(iter(end.children.values()))
        return self.variations().index(end), len(node.moves)

    def find(self, place: tuple[int, int] | None) -> Node[S, M] | None:
        """The reverse of place()."""
        ends = self.variations()
        if place is None or place[0] >= len(ends):
            return None
        line = [ends[place[0]], *self.behind(ends[place[0]])][::-1]
        return line[min(place[1], len(line) - 1)]

    def play(self, move: M) -> None:
        self.go(self.child(self.cursor, move))

    def go(self, node: Node[S, M]) -> None:
        self.cursor = node
        while (parent := node.parent) is not None:
            parent.chosen = node.move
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
        following = [*self.game[1:], None]
        forks = (n for n, real in zip(self.game, following, strict=True) if n.next is not real)
        return next(forks, None)

    def rejoin(self) -> None:
        """Make the real game the current line again, at the point where it was left."""
        fork = self.fork() or self.cursor
        self.go(self.game[-1])
        self.game[-1].chosen = None
        self.cursor = fork
