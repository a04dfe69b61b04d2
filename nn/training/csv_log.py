"""A run's figures as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from search.support.reading import read_text
from search.support.writing import append, write_atomic


class CsvLog:
    """A CSV file that grows by rows. Opening it drops the rows that a crash has undone."""

    def __init__(self, path: Path, columns: Sequence[str], games: int) -> None:
        self.path, self.columns = path, columns
        kept = [row for row in self.read() if int(row["games"]) <= games] if path.exists() else []
        header = {name: name for name in columns}
        write_atomic(path, "".join(self.line(row) for row in [header, *kept]))

    def read(self) -> list[dict[str, str]]:
        whole_lines = read_text(self.path).rpartition("\n")[0]
        rows = csv.DictReader(io.StringIO(whole_lines))
        return [row for row in rows if (row.get("games") or "").isdecimal()]

    def line(self, row: Mapping[str, object]) -> str:
        cells = [row.get(name, "") for name in self.columns]
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerow(
            f"{cell:.6g}" if isinstance(cell, float) else cell for cell in cells
        )
        return text.getvalue()

    def add(self, row: Mapping[str, object]) -> None:
        append(self.path, self.line(row).encode())
