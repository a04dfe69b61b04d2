"""Putting right a slip in a game that is entered by hand, without entering the rest again."""

from collections.abc import Sequence
from functools import reduce
from typing import Generic

from search.web.timeline import Node, Timeline
from search.web.view import M, S, View


class Correction(Generic[S, M]):
    """The real game stays as it was until all of its later moves have been made again.

    Routine moves, such as the end of a turn, go with the move that they lead up to. They are left
    out where that move fits without them, so the rolls after one that is removed all move up.
    """

    def __init__(self, view: View[S, M], timeline: Timeline[S, M], way: str) -> None:
        """`way` is to "change" or "remove" the move before the cursor, or to "add" one after it."""
        self._view, self._timeline = view, timeline
        game = timeline.game
        ply = game.index(timeline.cursor) - (way != "add")
        if way == "remove" and view.is_chance(game[ply].state):
            ply = self._lead_in(ply)
        self.later = game[ply + 1 :]  # the positions after the moves that are still to be made
        self.problem = ""  # why the next of them did not fit
        if way != "add":
            del self.later[: self.later.index(timeline.cursor) + 1]
            self._drop_outcomes(0)
        self._stop_at(game[ply])

    @property
    def next(self) -> Node[S, M]:
        """The position after the first of the later moves that is not routine."""
        return next((node for node in self.later if not self._is_routine(node)), self.later[-1])

    def allows(self, node: Node[S, M]) -> bool:
        """Going on from any other position would lose moves, or make them twice."""
        return node is self._floor or node in self._timeline.ahead(self._floor)

    def skip(self) -> None:
        """Leave out the next move, with what chance made of it."""
        node, self.problem = self.next, ""
        end = self.later.index(node)
        start = 0 if self._is_outcome(node) else end
        del self.later[start : end + 1]
        self._drop_outcomes(start)

    def resume(self) -> None:
        """Make the later moves from the cursor on, as far as they fit."""
        while self.later:
            entry = self.later[: self.later.index(self.next) + 1]
            moves = [node.move for node in entry if node.move is not None]
            tails = [moves[start:] for start in range(len(moves) + self._is_routine(entry[-1]))]
            fitting = next((tail for tail in tails if not self._misfit(tail)), None)
            if fitting is None:
                self.problem = self._misfit(moves)
                break
            for move in fitting:
                self._timeline.play(move)
            del self.later[: len(entry)]
        self._stop_at(self._timeline.cursor)

    def _stop_at(self, node: Node[S, M]) -> None:
        self._timeline.go(node)
        self._floor, node.chosen = node, None

    def _misfit(self, moves: Sequence[M]) -> str:
        try:
            reduce(self._view.again, moves, self._timeline.cursor.state)
        except ValueError as error:
            return str(error)
        return ""

    def _lead_in(self, ply: int) -> int:
        """Where the routine moves begin that led to `ply`, with the one that opened its turn."""
        game, view = self._timeline.game, self._view
        turn = view.turn(game[ply].state, ply)
        while self._is_routine(game[ply]) and view.turn(game[ply].state, ply) == turn:
            ply -= 1
        return ply

    def _drop_outcomes(self, index: int) -> None:
        while index < len(self.later) and self._is_outcome(self.later[index]):
            del self.later[index]

    def _is_routine(self, node: Node[S, M]) -> bool:
        return node.move is not None and self._view.is_routine(node.move)

    def _is_outcome(self, node: Node[S, M]) -> bool:
        return node.parent is not None and self._view.is_chance(node.parent.state)
