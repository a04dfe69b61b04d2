"""What a search thinks, as a table and as marks for the board."""

from collections.abc import Sequence
from itertools import takewhile

from rich.table import Table
from rich.text import Text

from catan.agent import Report
from catan.analysis.records.words import event_words, line_words, move_words
from catan.analysis.review.advice import Option, options_of
from catan.analysis.review.grades import PlayedOut
from catan.analysis.review.market import Suggestion
from catan.analysis.review.reasons import best_line
from catan.analysis.review.verdicts import played_out_rows, played_out_words
from catan.engine import Board, Kind, Move, State

NO_ROLLOUTS = "Rollouts make no trades, so they cannot settle an open offer."


def candidate_marks(report: Report, count: int = 5) -> dict[Move, str]:
    return {c.move: str(rank) for rank, c in enumerate(report.candidates[:count], 1)}


def candidates_table(
    board: Board, report: Report, count: int = 5, names: Sequence[str] = ()
) -> Table:
    """The best moves, numbered as candidate_marks numbers them."""
    table = Table(box=None, padding=(0, 1), pad_edge=False, header_style="dim", expand=True)
    for heading in ("", "win", "visits"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("move, and the line up to the next roll or draw", no_wrap=True, ratio=1)
    visits = sum(c.visits for c in report.candidates) or 1
    for rank, c in enumerate(report.candidates[:count], 1):
        words = Text.assemble((move_words(board, c.move, names), "bold" if rank == 1 else ""))
        if sequel := best_line((c.move, *c.line))[1:]:
            words.append(f"; {line_words(board, sequel, names)}", "dim")
        win = f"{c.win_chance:.1%}" if c.visits else ""
        table.add_row(str(rank), win, f"{c.visits / visits:.0%}", words)
    return table


def hint_words(state: State, option: Option, names: Sequence[str] = ()) -> str:
    """Its figure and its move. A trade with the bank says little without what it is for."""
    trades = len(list(takewhile(lambda move: move.kind is Kind.TRADE, option.line)))
    words = line_words(state.board, option.line[: trades + 1], names)
    return f"{option.win_chance:.1%} {words if trades else event_words(state, option.move, names)}"


def advice_reason(state: State, report: Report, names: Sequence[str] = ()) -> Text:
    """Why the first of the candidates is first. `report` is of a search of `state`."""
    reasons = (option.why for option in options_of(state, report.candidates, 1, names))
    return Text.assemble(*(Text.assemble(("Why 1: ", "dim"), why) for why in reasons))


def option_lines(
    board: Board, options: Sequence[Option], reasons: int, names: Sequence[str] = ()
) -> list[Text]:
    """Each option, and under the first `reasons` of them why."""
    lines = []
    for rank, option in enumerate(options, 1):
        words = (line_words(board, option.line, names), "bold" if rank == 1 else "")
        lines.append(Text.assemble((f"{rank} ", "dim"), f"{option.win_chance:.1%} ", words))
        if rank <= reasons:
            lines.append(Text(f"  {option.why}", "italic"))
    return lines


def offer_lines(offers: Sequence[Suggestion]) -> list[Text]:
    return [Text.assemble(("Trade: ", "dim"), offer.words) for offer in offers]


def played_out_lines(board: Board, found: PlayedOut, names: Sequence[str] = ()) -> list[Text]:
    rows = played_out_rows(board, found, names)
    return [Text(played_out_words(found), "bold"), *(Text(f"{w} {line}") for w, _, line in rows)]
