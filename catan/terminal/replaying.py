"""Stepping through a recorded game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from catan.analysis.records.record import Record, actor, first_of_turn, turn_number
from catan.analysis.records.words import event_words, result_words, safe_names
from catan.analysis.review.advice import contenders
from catan.analysis.review.appraisal import OFFER_PHASES
from catan.analysis.review.coach import Coach
from catan.analysis.review.grades import Decision, GameReview
from catan.analysis.review.judge import ready_for
from catan.analysis.review.knowledge import is_shown, recording_seat
from catan.analysis.review.ledger import quick_chances
from catan.analysis.review.panel import Progress
from catan.analysis.review.runs import runs
from catan.engine import Move
from catan.engine.position_text import format_position
from catan.terminal.advice import NO_ROLLOUTS, offer_lines, option_lines, played_out_lines
from catan.terminal.drawing import palette
from catan.terminal.drawing.graph import Graph
from catan.terminal.report import error_flags, error_lines
from catan.terminal.screen import Screen
from catan.terminal.story import log_lines
from catan.terminal.view import GameView

T = TypeVar("T")

_KEYS = (
    ("←→", "move"),
    ("↑↓", "turn"),
    ("g", "go to"),
    ("m/M", "mistake"),
    ("a", "advice"),
    ("o", "play it out"),
    ("space", "autoplay"),
    ("p", "position"),
    ("q", "quit"),
)


class _Cancelled(Exception):
    """The person stopped a review, or rollouts."""


@dataclass
class _Panel:
    """Lines of text, and the graph in the rows that they leave."""

    lines: list[Text]
    graph: Graph

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lines = [part for line in self.lines for part in palette.hanging(line, options.max_width)]
        self.graph.rows = min((options.height or 0) - max(len(lines), 3) - 1, 9)
        if self.graph.rows >= len(self.graph.values[0]):
            yield self.graph
        yield from lines


class Replay:
    def __init__(self, record: Record, coach: Coach, pace: float, seats: Sequence[int]) -> None:
        """Only the mistakes of `seats` are shown."""
        self._seats = seats
        self._record, self._coach, self._pace = record, coach, pace
        self._states, self._names = record.states(), safe_names(record.names)
        judge, viewer = coach.judge(), recording_seat(record, self._states)
        self._chances = [quick_chances(judge, state, viewer) for state in self._states]
        self._last = len(record.events)
        self._stops = [i for i, s in enumerate(self._states) if not s.is_chance or i == self._last]
        self._review: GameReview | None = None
        self._note = ""
        self._answer: list[Text] = []  # to the last key, about this position
        self._typed: str | None = None  # the turn to go to, while it is being typed
        self.index = 0

    def go_to_turn(self, turn: int) -> None:
        self.index = first_of_turn(self._states, turn)

    def run(self, screen: Screen) -> None:
        key, playing = None, False
        with screen:
            while key != "q":
                screen.show(self.view())
                try:
                    key = screen.poll(self._pace) if playing else screen.key()
                except EOFError:
                    return
                self._note, self._answer = "", []
                if key == "p":
                    screen.show_text(format_position(self._states[self.index].position()))
                elif key in ("m", "M"):
                    self._to_mistake(screen, forward=key == "m")
                elif key in ("a", "o"):
                    self._consult(screen, play_out=key == "o")
                else:
                    self._press(key or "right")
                playing = (
                    key is None or (key == "space" and not playing)
                ) and self.index < self._last

    def view(self, keys: bool = True) -> GameView:
        index, state = self.index, self._states[self.index]
        errors = self._errors()
        error = next((d for d in errors if d.index == index), None)
        marks = {}
        status = Text("Win chance: ")
        for seat, value in enumerate(self._chances[index]):
            status += Text.assemble(palette.name_text(self._names, seat), f" {value:.0%}  ")
        lines = [status]
        if self._typed is not None:
            last = turn_number(self._states[-1])
            lines.append(Text(f"Go to turn (0 to {last}): {self._typed}", "bold"))
        elif self._note:
            lines.append(Text(self._note, "yellow"))
        elif self._answer:
            lines = self._answer
        elif error:
            lines = error_lines(state, error, self._names)
            marks = {error.move: "played", error.best: "best"}
        elif index == self._last:
            lines.append(Text(result_words(self._record), "bold"))
        elif isinstance(event := self._record.events[index], Move):
            who = self._names[actor(state, event)]
            lines.append(Text(f"Next, {who}: {event_words(state, event, self._names)}", "dim"))
        return GameView(
            state,
            self._record.names,
            marks=marks,
            log=log_lines(self._record, None, self._states[: index + 1]),
            panel=_Panel(lines, Graph(self._chances, 0, index, error_flags(errors))),
            title=f"move {index} of {self._last}",
            keys=_KEYS if keys else (),
            since=self._states[max(index - 1, 0)],
            wordy=bool(error or self._answer),
        )

    def _errors(self) -> list[Decision]:
        return [d for d in self._review.errors if d.seat in self._seats] if self._review else []

    def _press(self, key: str) -> None:
        typed, self._typed = self._typed, None
        turn = turn_number(self._states[self.index])
        if key == "g" or key.isdigit():
            self._typed = ((typed or "") + key.strip("g"))[-5:]
        elif key == "backspace" and typed:
            self._typed = typed[:-1]
        elif key == "enter" and typed:
            self.go_to_turn(int(typed))
        elif key in ("right", "l", "enter"):
            self.index = next((i for i in self._stops if i > self.index), self._last)
        elif key in ("left", "h"):
            self.index = next((i for i in reversed(self._stops) if i < self.index), 0)
        elif key in ("down", "j"):
            self.go_to_turn(turn + 1)
        elif key in ("up", "k"):
            self.go_to_turn(turn_number(self._states[max(self.index - 1, 0)]))
        elif key in ("home", "end"):
            self.index = 0 if key == "home" else self._last

    def _wait_for(self, screen: Screen, doing: str, work: Callable[[Progress], T]) -> T | None:
        """None if the person stops the work."""

        def progress(done: int, total: int) -> None:
            note = f"{doing} {'█' * (20 * done // max(total, 1)):·<20} (esc stops)"
            if note != self._note:
                self._note = note
                screen.show(self.view())
            if screen.poll(0) in ("escape", "q"):
                raise _Cancelled

        try:
            result = work(progress)
        except _Cancelled:
            self._note = f"{doing} was stopped."
            return None
        self._note = ""
        return result

    def _consult(self, screen: Screen, play_out: bool) -> None:
        """The advice on this position, or the rollouts of that and of what was played."""
        state, events = self._states[self.index], self._record.events[self.index :]
        start, moves = next(runs(events, self._states[self.index :]), (0, []))
        moves = [] if start else moves
        if moves:
            state = ready_for(state, actor(state, moves[0]))
        if state.to_move is None:
            self._note = "Nobody has a move to choose here."
            return
        if not is_shown(state, state.to_move):
            self._note = f"The file does not show all the cards of {self._names[state.to_move]}."
            return
        if play_out and state.phase in OFFER_PHASES:
            self._note = NO_ROLLOUTS
            return
        options = self._coach.advise(state, self._names)
        self._answer = option_lines(state.board, options[:3], 1, self._names)
        self._answer += offer_lines(self._coach.offers(state, self._names)[:1])
        if play_out:
            lines = contenders(state, options, moves)
            found = self._wait_for(
                screen, "Playing out", partial(self._coach.play_out, state, lines)
            )
            self._answer = played_out_lines(state.board, found, self._names) if found else []

    def _to_mistake(self, screen: Screen, forward: bool) -> None:
        # An error that is right here was not on show before the review, so it is the next one.
        seen = self.index if self._review else self.index - 1
        reviewer = partial(self._coach.review, self._record)
        self._review = self._review or self._wait_for(screen, "Reviewing", reviewer)
        if self._review is None:
            return
        places = [d.index for d in self._errors()]
        if forward:
            ahead = [i for i in places if i > seen]
        else:
            ahead = [i for i in reversed(places) if i < self.index]
        self._note = "" if ahead else f"No mistake {'after' if forward else 'before'} this point."
        self.index = ahead[0] if ahead else self.index
