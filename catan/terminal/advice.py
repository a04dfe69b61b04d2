"""What a search thinks, as a table and as marks for the board."""

from typing import TYPE_CHECKING

from rich.table import Table
from rich.text import Text

from catan.analysis.records.words import line_words, move_words
from catan.engine import Board, Move

if TYPE_CHECKING:
    from catan.agent import Report


def candidate_marks(report: "Report", count: int = 5) -> dict[Move, str]:
    return {c.move: str(rank) for rank, c in enumerate(report.candidates[:count], 1)}


def candidates_table(board: Board, report: "Report", count: int = 5) -> Table:
    """The best moves, numbered as candidate_marks numbers them."""
    table = Table(box=None, padding=(0, 1), pad_edge=False, header_style="dim", expand=True)
    for heading in ("", "win", "visits"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("move, and how play goes on", no_wrap=True, ratio=1)
    visits = sum(c.visits for c in report.candidates) or 1
    for rank, c in enumerate(report.candidates[:count], 1):
        words = Text.assemble((move_words(board, c.move), "bold" if rank == 1 else ""))
        if c.line:
            words.append(f"; {line_words(board, c.line)}", "dim")
        win = f"{c.win_chance:.1%}" if c.visits else ""
        table.add_row(str(rank), win, f"{c.visits / visits:.0%}", words)
    return table
