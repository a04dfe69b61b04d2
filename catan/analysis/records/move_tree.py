"""The lines of one game as a tree, in which each move is played and written out only once."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from catan.analysis.records.event_format import event_line, json_line
from catan.analysis.records.record import Event, Line, state_after
from catan.engine import IllegalMove, Position, State


@dataclass(eq=False, slots=True)
class Step:
    state: State  # after the event
    text: str = ""  # the event's line in a record
    parent: "Step | None" = None
    children: "dict[Event, Step]" = field(default_factory=dict)


class MoveTree:
    """Whoever writes one game again and again keeps its tree, and then pays only for new moves."""

    def __init__(self, start: Position) -> None:
        self.root = Step(State.from_position(start))
        # By identity, since hashing a line costs as much as walking it. The line is held, so that
        # its id cannot be used again.
        self._ends: dict[int, tuple[Line, Step]] = {}

    def steps(self, line: Line) -> Iterator[Step]:
        step = self.root
        for number, event in enumerate(line, 1):
            if (child := step.children.get(event)) is None:
                try:
                    after = state_after(step.state, event)
                except IllegalMove as error:
                    raise IllegalMove(f"move {number} ({event}): {error}") from None
                child = step.children[event] = Step(after, event_line(step.state, event), step)
            yield (step := child)

    def end(self, line: Line) -> Step:
        if id(line) not in self._ends:
            self._ends[id(line)] = line, [self.root, *self.steps(line)][-1]
        return self._ends[id(line)][1]

    def texts(self, game: Line, variations: tuple[Line, ...]) -> tuple[str, str]:
        """The record's lines for the game, and for each variation from where it leaves those above.

        A variation names that place by a number, which counts the events through the file.
        """
        steps = [self.root, *self.steps(game)]
        numbers = {step: number for number, step in enumerate(steps)}
        texts = []
        for line in variations:
            step, new = self.end(line), []
            while step.parent is not None and step not in numbers:
                new.append(step)
                step = step.parent
            if new:
                texts.append(json_line({"variation": {"after": numbers[step]}}))
            for step in reversed(new):
                numbers[step] = len(numbers)
                texts.append(step.text)
        return "".join(step.text for step in steps), "".join(texts)
