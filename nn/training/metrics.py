"""A run's figures: on the terminal, as CSV, as TensorBoard events and as a plot."""

import contextlib
import csv
import io
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil
from rich.console import Console
from rich.progress import Progress
from tensorboard.compat.proto import event_pb2, summary_pb2
from tensorboard.summary.writer.record_writer import RecordWriter

from nn.training.plot import strength_plot
from search.support.reading import read_text
from search.support.writing import write_atomic

METRICS = (
    *("games", "rows", "steps", "seconds", "cpu_seconds", "games_per_s", "learning_rate", "loss"),
    *("value_loss", "target_mse", "outcome_mse", "policy_loss", "policy_entropy"),
    *("soft_policy_loss", "optimistic_policy_loss", "short_value_loss", "error_loss", "aux_loss"),
    *(
        "mean_outcome",
        "gradient_norm",
        "window_rows",
        "trainer_cpu_share",
        "trainer_mb",
        "workers_mb",
    ),
)
STRENGTH = ("games", "seconds", "cpu_seconds", "opponent", "played", "score", "low", "high")


def append(path: Path, data: bytes) -> None:
    try:
        with path.open("ab") as file:
            file.write(data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


class Log:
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


def resident_memory() -> dict[str, float]:
    trainer, workers = psutil.Process(), 0
    for child in trainer.children():
        with contextlib.suppress(psutil.Error):
            workers += child.memory_info().rss
    return {"trainer_mb": trainer.memory_info().rss / 2**20, "workers_mb": workers / 2**20}


class Metrics:
    def __init__(self, folder: Path, games: int) -> None:
        self.folder = folder
        self.figures = Log(folder / "metrics.csv", METRICS, games)
        self.strength = Log(folder / "strength.csv", STRENGTH, games)
        (folder / "tensorboard").mkdir(exist_ok=True)
        self.events = folder / "tensorboard" / f"events.out.tfevents.{time.time_ns()}"
        self.event(file_version="brain.Event:2")
        # This tells TensorBoard to forget the events that a crash has undone.
        self.event(step=games + 1, session_log=event_pb2.SessionLog(status="START"))
        console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
        self.bar = Progress(console=console, transient=True, auto_refresh=False)
        self.task = self.bar.add_task("training", total=1)
        if console.is_terminal:
            self.bar.start()

    def close(self) -> None:
        if self.bar.live.is_started:
            self.bar.stop()

    def say(self, message: str) -> None:
        self.bar.console.print(message)

    def show(self, progress: float, games: int) -> None:
        if self.bar.live.is_started:
            self.bar.update(self.task, completed=progress, description=f"{games:,} games")
            self.bar.refresh()

    def event(self, **fields: object) -> None:
        record = io.BytesIO()
        event = event_pb2.Event(wall_time=time.time(), **fields)
        RecordWriter(record).write(event.SerializeToString())
        append(self.events, record.getvalue())

    def scalars(self, games: float, figures: Mapping[str, float]) -> None:
        values = [{"tag": name, "simple_value": value} for name, value in figures.items()]
        self.event(step=int(games), summary=summary_pb2.Summary(value=values))

    def report(self, progress: float, figures: Mapping[str, float]) -> None:
        figures = {**figures, **resident_memory()}
        self.figures.add(figures)
        self.scalars(figures["games"], figures)
        minutes, seconds = divmod(round(figures["seconds"]), 60)
        words = [f"{min(progress, 1):4.0%}", f"{minutes:3}:{seconds:02}"]
        words += [f"{figures['games']:,} games ({figures['games_per_s']:.1f}/s)"]
        words += [f"{figures['steps']:,} steps"]
        if "loss" in figures:
            words += [f"value error {figures['target_mse'] ** 0.5:.3f}"]
        if "policy_loss" in figures:
            words += [f"policy KL {figures['policy_loss'] - figures['policy_entropy']:.3f}"]
        self.say("  ".join(words))

    def match(
        self, when: Mapping[str, float], opponent: str, played: int, score: Sequence[float]
    ) -> None:
        mean, low, high = score
        found = {"opponent": opponent, "played": played, "score": mean, "low": low, "high": high}
        self.strength.add({**when, **found})
        self.scalars(when["games"], {f"strength/{opponent}": mean})
        write_atomic(self.folder / "strength.svg", strength_plot(self.strength.read()))
        self.say(f"      against {opponent}: {mean:.1%} ({low:.1%} to {high:.1%}, {played} games)")
