"""Putting right a slip in a game that is entered by hand, without entering the rest again."""

from dataclasses import dataclass
from typing import Generic

from search.web.timeline import Node, Timeline
from search.web.view import M, S, View


@dataclass
class Correction(Generic[S, M]):
    """The real game stays as it was until all of its later moves have been made again."""

    view: View[S, M]
    later: list[Node[S, M]]  # the positions after the moves that are still to be made
    problem: str = ""  # why the first of them did not fit

    def skip(self) -> None:
        """Leave out the next move, with what chance made of it."""
        self.later, self.problem = self.later[1:], ""
        while self.later and (node := self.later[0].parent) and self.view.is_chance(node.state):
            del self.later[0]

    def resume(self, timeline: Timeline[S, M]) -> None:
        """Make the later moves from the cursor on, as far as they fit."""
        while self.later and (move := self.later[0].move) is not None:
            try:
                self.view.again(timeline.cursor.state, move)
            except ValueError as error:
                self.problem = str(error)
                return
            timeline.play(move)
            del self.later[0]
