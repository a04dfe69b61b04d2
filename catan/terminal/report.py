"""A review, and a summary of many, as text."""

from collections.abc import Iterable, Iterator

from rich.console import JustifyMethod, RenderableType
from rich.table import Table
from rich.text import Text

from catan.analysis.records.record import Record
from catan.analysis.records.words import line_words, move_words, result_words, turn_words
from catan.analysis.review.grades import Decision, Review
from catan.analysis.review.summary import HABIT_HEADINGS, Summary
from catan.analysis.review.verdicts import NO_ERRORS, figures, swings
from catan.engine import Board
from catan.terminal import palette
from catan.terminal.graph import Graph


def error_flags(errors: Iterable[Decision]) -> dict[int, Text]:
    """For the graph; the worst come last, to be drawn on top."""
    return {d.index: palette.piece_text(d.seat) for d in sorted(errors, key=lambda d: d.loss)}


def error_lines(board: Board, error: Decision, names: tuple[str, str]) -> list[Text]:
    grade = f"{error.severity}, -{error.loss:.1%}"
    return [
        Text.assemble(
            palette.name_text(names, error.seat),
            ": ",
            (grade, palette.SEVERITY[error.severity]),
            (f" ({error.topic})", "dim"),
        ),
        Text.assemble(("played ", "dim"), move_words(board, error.move)),
        Text.assemble(("best   ", "dim"), line_words(board, error.plan)),
    ]


def review_report(record: Record, review: Review) -> Iterator[RenderableType]:
    board, names = record.start.board, (review.players[0].name, review.players[1].name)
    yield Text(result_words(record), "bold")
    yield Text()
    yield Text.assemble("Win chance of ", palette.name_text(names, 0), ("; errors below", "dim"))
    yield Graph(review.win_chances, 8, flags=error_flags(review.errors))
    yield Text()
    table = _table("", *figures(review.players[0]), words=())
    for seat, player in enumerate(review.players):
        name = palette.piece_text(seat) + Text(" ") + palette.name_text(names, seat)
        table.add_row(name, *figures(player).values())
    yield table
    for seat, player in enumerate(review.players):
        yield Text()
        yield Text.assemble(palette.piece_text(seat), " ", (player.verdict, "bold"))
        table = _table("when", "lost", "kind", "played, and the best", words=(2, 3))
        for d in player.worst:
            best = Text(line_words(board, d.plan), "green")
            table.add_row(
                turn_words(d.turn),
                Text(f"{d.loss:.1%}", palette.SEVERITY[d.severity]),
                d.topic,
                Text.assemble(move_words(board, d.move), "\n", ("→ ", "dim"), best),
            )
        yield table if player.worst else Text(NO_ERRORS, "dim")
    if biggest := swings(review):
        yield Text()
        yield Text("The biggest swings of luck", "bold")
        table = _table("when", "luck", "for", "what happened", words=(2, 3))
        for c in biggest:
            who = palette.name_text(names, c.seat)
            table.add_row(turn_words(c.turn), f"{c.luck:+.1%}", who, move_words(board, c.move))
        yield table


def summary_report(summary: Summary) -> Iterator[RenderableType]:
    yield Text(summary.title, "bold")
    yield Text(summary.averages)
    yield Text()
    table = _table(*HABIT_HEADINGS, words=(4,))
    for row in summary.rows():
        table.add_row(*map(Text, row))
    yield table if summary.habits else Text(NO_ERRORS)


def _table(*headings: str, words: tuple[int, ...]) -> Table:
    """The first column and those in `words` hold text, and the rest figures."""
    table = Table(box=None, padding=(0, 1), pad_edge=False, header_style="dim")
    for index, heading in enumerate(headings):
        wraps = index == len(headings) - 1 and index in words
        justify: JustifyMethod = "left" if index in (0, *words) else "right"
        table.add_column(heading, justify=justify, no_wrap=not wraps, overflow="fold")
    return table
