"""Practice: a second try at one's own mistakes, and openings on fresh boards."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import NamedTuple

from rich.text import Text

from catan.analysis.records.record import Record
from catan.analysis.records.words import line_words, safe_names
from catan.analysis.review.appraisal import OFFER_PHASES
from catan.analysis.review.coach import Coach
from catan.analysis.review.grades import Decision
from catan.analysis.review.judge import Judge, ready_for, run_goes_on
from catan.analysis.review.practice import Mark, fresh_opening
from catan.engine import Move, State
from catan.terminal.drawing import palette
from catan.terminal.menu import move_menu
from catan.terminal.prompt import ask
from catan.terminal.report import error_lines
from catan.terminal.screen import Screen
from catan.terminal.story import log_lines
from catan.terminal.view import GameView


class Solution(NamedTuple):
    lines: list[Text]
    why: str
    marks: dict[Move, str]


@dataclass(frozen=True)
class Question:
    view: GameView
    prompt: Text
    mark: Callable[[Sequence[Move]], Mark]
    solution: Callable[[], Solution]


def past_mistakes(errors: Sequence[tuple[Record, Decision]], coach: Coach) -> Iterator[Question]:
    for number, (record, error) in enumerate(errors, 1):
        states, seat, names = (
            record.states()[: error.index + 1],
            error.seat,
            safe_names(record.names),
        )
        state, title = ready_for(states[-1], seat).view(seat), f"question {number} of {len(errors)}"
        task = f" lost {error.loss:.1%} here. Find a better way."
        yield Question(
            GameView(state, record.names, seat, log=log_lines(record, seat, states), title=title),
            Text.assemble(palette.name_text(names, seat), task),
            partial(coach.mark, state, error=error, names=names),
            partial(_review_solution, state, error, names),
        )


def openings(coach: Coach, seed: int, seats: int = 2) -> Iterator[Question]:
    """Without end."""
    judge = coach.judge()
    for number in count(1):
        start, moves = fresh_opening(judge, seed + number, seats)
        record = Record(start.position(), events=tuple(moves))
        state = record.states()[-1]
        names = safe_names(["You" if seat == state.turn else "Nexus" for seat in range(seats)])
        log = log_lines(replace(record, names=names), state.turn)
        yield Question(
            GameView(state, names, state.turn, log=log, title=f"opening {number}"),
            Text("Place the best settlement and road."),
            partial(coach.mark, state, names=names),
            partial(_opening_solution, judge, state),
        )


def run_quiz(screen: Screen, questions: Iterable[Question]) -> tuple[int, int]:
    """How many were solved at the first try, and how many were asked."""
    results: list[bool] = []
    try:
        with screen:
            for question in questions:
                if not _put(screen, question, results):
                    break
    except EOFError:
        pass
    return sum(results), len(results)


def _review_solution(state: State, error: Decision, names: Sequence[str]) -> Solution:
    _, played, best, _ = error_lines(state, error, names)
    return Solution([played, best], error.why, {error.move: "played", error.best: "best"})


def _opening_solution(judge: Judge, state: State) -> Solution:
    run = judge.best_run(state, state.turn).moves
    best = Text.assemble(("best   ", "dim"), line_words(state.board, run))
    return Solution([best], "", {run[0]: "best"})


def _put(screen: Screen, question: Question, results: list[bool]) -> bool:
    """False if the person leaves."""
    key, first = "r", True
    while key == "r":
        moves = _answer(screen, question)
        if moves is None:
            return False
        (lines, why, marks), solved = question.solution(), False
        if moves:
            mark, board = question.mark(moves), question.view.state.board
            grade, names = (
                (mark.words, palette.SEVERITY[mark.severity]),
                safe_names(question.view.names),
            )
            lines.insert(0, Text.assemble(grade, ": ", line_words(board, moves, names)))
            solved, why = mark.solved, why if mark.solved else mark.why
            marks = {moves[0]: "yours"} | marks
        if why:
            lines.append(Text.assemble(("why    ", "dim"), why))
        if first:
            results.append(solved)
        first = False
        keys = [("enter", "next"), ("r", "retry"), ("q", "quit")]
        panel = Text("\n").join(lines)
        screen.show(replace(question.view, marks=marks, panel=panel, keys=keys, wordy=True))
        while (key := screen.key()) not in ("enter", "space", "r", "q"):
            pass
    return key != "q"


def _answer(screen: Screen, question: Question) -> list[Move] | None:
    """The run as the person plays it: no moves if they give up, and None if they leave."""
    view = question.view
    seat, state = view.seat or 0, view.state
    commands = [("u", "start again"), ("a", "answer"), ("q", "quit")]
    moves: list[Move] = []
    names, talking = safe_names(view.names), state.phase in OFFER_PHASES
    while run_goes_on(view.state, state, seat) and not (talking and moves):
        state = ready_for(state, seat)
        note = (
            Text(f"So far: {line_words(state.board, moves, names)}") if moves else question.prompt
        )
        legal = state.legal_moves()
        answer = (
            ask(screen, replace(view, state=state), move_menu(state, names), commands, note)
            if len(legal) > 1
            else legal[0]
        )
        if isinstance(answer, Move):
            moves.append(answer)
            state = state.after(answer)
        elif answer == "q":
            return None
        elif answer == "a":
            return []
        elif answer == "u":
            moves, state = [], view.state
    return moves
