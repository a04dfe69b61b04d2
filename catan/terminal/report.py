"""A review, and a summary of many, as text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.columns import Columns
from rich.console import JustifyMethod, RenderableType
from rich.table import Table
from rich.text import Text

from catan.analysis.records.record import Record
from catan.analysis.records.words import line_words, result_words, turn_words
from catan.analysis.reports.summary import HABIT_HEADINGS, HISTORY_HEADINGS, Summary
from catan.analysis.reports.tallies import tally
from catan.analysis.review.grades import Decision, GameReview
from catan.analysis.review.verdicts import (
    NO_ERRORS,
    TRADES_TITLE,
    basis_words,
    chance_words,
    figures,
    gain_words,
    ledger_columns,
    most_affected,
    played_out_words,
    played_words,
    swings,
    trade_words,
)
from catan.engine import State
from catan.terminal.drawing import palette
from catan.terminal.drawing.graph import Graph

_TITLE = "bold not dim"


def error_flags(errors: Iterable[Decision]) -> dict[int, Text]:
    """For the graph; the worst come last, to be drawn on top."""
    return {d.index: palette.piece_text(d.seat) for d in sorted(errors, key=lambda d: d.loss)}


def error_lines(state: State, error: Decision, names: Sequence[str]) -> list[Text]:
    grade = f"{error.severity}, -{error.loss:.1%}"
    return [
        Text.assemble(
            palette.name_text(names, error.seat),
            ": ",
            (grade, palette.SEVERITY[error.severity]),
            (f" ({error.topic})", "dim"),
        ),
        Text.assemble(("played ", "dim"), played_words(state, error, names)),
        Text.assemble(("best   ", "dim"), line_words(state.board, error.compared[0], names)),
        Text.assemble(("why    ", "dim"), error.why),
    ]


def review_report(
    record: Record, review: GameReview, seats: Sequence[int] | None = None
) -> Iterator[RenderableType]:
    """Given `seats`, only their errors are listed."""
    tallies, states = tally(record), record.states()
    board, names = record.start.board, [player.name for player in review.players]
    seats, many = range(len(names)) if seats is None else seats, len(names) > 2
    yield Text(result_words(record), "bold")
    if basis := basis_words(review):
        yield Text(basis, "dim")
    yield Text()
    whose = "each seat, from 0 to 100%" if many else palette.name_text(names, 0)
    yield Text.assemble("Win chance of ", whose, ("; errors below", "dim"))
    flags = error_flags(d for d in review.errors if d.seat in seats)
    yield Graph(review.win_chances, 3 * len(names) if many else 8, flags=flags)
    yield Text()
    table = _table("", *figures(review.players[0]), words=())
    for seat, player in enumerate(review.players):
        name = palette.seat_text(names, seat)
        table.add_row(name, *figures(player).values())
    yield table
    for seat in seats:
        player = review.players[seat]
        yield Text()
        yield Text.assemble(palette.piece_text(seat), " ", (player.verdict, "bold"))
        table = _table("when", "lost", "kind", "played, the best, and why", words=(2, 3))
        for d in player.worst:
            best = Text(line_words(board, d.compared[0], names), "green")
            words = Text.assemble(
                played_words(states[d.index], d, names), "\n", ("→ ", "dim"), best
            )
            words.append(f"\n{d.why}", "italic")
            if d.played_out:
                words.append(f"\n{played_out_words(d.played_out)}", "cyan")
            table.add_row(
                turn_words(d.turn),
                Text(f"{d.loss:.1%}", palette.SEVERITY[d.severity]),
                d.topic,
                words,
            )
        yield table if player.worst else Text(NO_ERRORS, "dim")
    yield Text()
    if review.trades:
        yield from (Text(TRADES_TITLE, "bold"), _trades(review, names), Text())
    ledger = _by_seat("The ledger", names, ledger_columns(review))
    cards = _by_seat("Resource cards", names, [cards.rows() for cards in tallies.cards])
    yield Columns([ledger, cards], padding=(1, 4))
    yield Text()
    table = _table(Text("The rolls", _TITLE), *(str(r.total) for r in tallies.rolls), words=())
    table.add_row("came", *(str(roll.rolled) for roll in tallies.rolls))
    table.add_row("expected", *(f"{roll.expected:.1f}" for roll in tallies.rolls))
    yield table
    if biggest := swings(review):
        yield Text()
        yield Text("The biggest swings of luck", "bold")
        table = _table("when", "luck", "for", "what happened", words=(2, 3))
        for c in biggest:
            (seat, luck), words = most_affected(c), Text(chance_words(states[c.index], c, names))
            table.add_row(turn_words(c.turn), f"{luck:+.1%}", palette.name_text(names, seat), words)
        yield table


def summary_report(summary: Summary) -> Iterator[RenderableType]:
    yield Text(summary.title, "bold")
    yield Text(summary.averages)
    yield Text()
    yield Text("Loss a decision, by phase of the game", "bold")
    table = _table(*HISTORY_HEADINGS, words=(1, 2), folds=1)
    for row in summary.history_rows():
        table.add_row(*map(Text, row))
    yield table
    yield Text()
    table = _table(*HABIT_HEADINGS, words=(4,))
    for row in summary.habit_rows():
        table.add_row(*map(Text, row))
    yield table if summary.habits else Text(NO_ERRORS)


def _trades(review: GameReview, names: Sequence[str]) -> Table:
    signs = map(palette.piece_text, range(len(names)))
    table = _table("when", *signs, "who gained", "trade", words=(len(names) + 1, len(names) + 2))
    for trade in review.trades:
        sides = (trade.seat, trade.partner)
        gains = (Text(f"{g:+z.1%}", "" if s in sides else "dim") for s, g in enumerate(trade.gains))
        words = (Text(gain_words(trade, names), overflow="fold"), Text(trade_words(trade, names)))
        table.add_row(turn_words(trade.turn), *gains, *words)
    return table


def _by_seat(title: str, names: Sequence[str], columns: Sequence[Mapping[str, str]]) -> Table:
    headings = (palette.name_text(names, seat) for seat in range(len(names)))
    table = _table(Text(title, _TITLE), *headings, words=())
    for heading in columns[0]:
        table.add_row(heading, *(column[heading] for column in columns))
    return table


def _table(*headings: str | Text, words: tuple[int, ...], folds: int = -1) -> Table:
    """The first column and those in `words` hold text, and the rest figures.

    The column `folds` gives way on a narrow screen, if it holds text.
    """
    table = Table(box=None, padding=(0, 1), pad_edge=False, header_style="dim")
    for index, heading in enumerate(headings):
        wraps = index == folds % len(headings) and index in words
        justify: JustifyMethod = "left" if index in (0, *words) else "right"
        table.add_column(heading, justify=justify, no_wrap=not wraps, overflow="fold")
    return table
