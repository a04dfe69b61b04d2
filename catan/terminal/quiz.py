"""A second try at one's own mistakes."""

from collections.abc import Sequence
from dataclasses import replace

from rich.text import Text

from catan.analysis.records.record import Record
from catan.analysis.records.words import line_words, safe_names
from catan.analysis.review.grades import Decision, Severity, severity_of
from catan.analysis.review.judge import Judge, ready_for, run_goes_on
from catan.engine import Move, State
from catan.terminal import palette
from catan.terminal.menu import move_menu
from catan.terminal.prompt import ask
from catan.terminal.report import error_lines
from catan.terminal.screen import Screen
from catan.terminal.story import log_lines
from catan.terminal.view import GameView


def run_quiz(
    screen: Screen, questions: Sequence[tuple[Record, Decision]], judge: Judge
) -> tuple[int, int]:
    """How many were solved at the first try, and how many were asked."""
    results: list[bool] = []
    try:
        with screen:
            for number, (record, error) in enumerate(questions, 1):
                title = f"question {number} of {len(questions)}"
                if not _question(screen, record, error, judge, title, results):
                    break
    except EOFError:
        pass
    return sum(results), len(results)


def _question(
    screen: Screen, record: Record, error: Decision, judge: Judge, title: str, results: list[bool]
) -> bool:
    """False if the person leaves."""
    states, seat = record.states()[: error.index + 1], error.seat
    state = ready_for(states[-1], seat).view(seat)
    view = GameView(state, record.names, seat, log=log_lines(record, seat, states), title=title)
    key, first = "r", True
    while key == "r":
        answer = _answer(screen, view, error)
        if answer is None:
            return False
        moves, end = answer
        marks, lines, solved = {error.move: "played"}, [], False
        if moves:
            loss = max(error.win_chance - judge.value(end, seat), 0.0)
            solved = severity_of(loss) is Severity.FINE
            grade = "Well found" if solved else f"That loses {loss:.1%}"
            style = palette.SEVERITY[severity_of(loss)]
            lines.append(Text.assemble((grade, style), ": ", line_words(state.board, moves)))
            marks[moves[0]] = "yours"
        if first:
            results.append(solved)
        first = False
        lines += error_lines(state.board, error, safe_names(record.names))[1:]
        keys = [("enter", "next"), ("r", "retry"), ("q", "quit")]
        marks[error.best] = "best"
        screen.show(replace(view, marks=marks, panel=Text("\n").join(lines), keys=keys))
        while (key := screen.key()) not in ("enter", "space", "r", "q"):
            pass
    return key != "q"


def _answer(screen: Screen, view: GameView, error: Decision) -> tuple[list[Move], State] | None:
    """The rest of the run as the person plays it, and its end; no moves if they give up."""
    seat, turn, state = error.seat, view.state.turns_done, view.state
    name = palette.name_text(safe_names(view.names), seat)
    question = Text.assemble(name, f" lost {error.loss:.1%} here. Find a better way.")
    commands = [("u", "start again"), ("a", "answer"), ("q", "quit")]
    moves: list[Move] = []
    while run_goes_on(state, seat, turn):
        state = ready_for(state, seat)
        note = Text(f"So far: {line_words(state.board, moves)}") if moves else question
        legal = state.legal_moves()
        answer = (
            ask(screen, replace(view, state=state), move_menu(state), commands, note)
            if len(legal) > 1
            else legal[0]
        )
        if isinstance(answer, Move):
            moves.append(answer)
            state = state.after(answer)
        elif answer == "q":
            return None
        elif answer == "a":
            return [], state
        elif answer == "u":
            moves, state = [], view.state
    return moves, state
