"""Which figures a run reports. Each goes to the terminal, a CSV file and TensorBoard."""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil

from nn.training.csv_log import CsvLog
from nn.training.events import EventFile
from nn.training.status import Status
from search.support.writing import write_atomic

METRICS = (
    *("games", "rows", "steps", "seconds", "cpu_seconds", "games_per_s", "learning_rate", "loss"),
    *("value_loss", "target_mse", "outcome_mse", "policy_loss", "policy_entropy"),
    *("soft_policy_loss", "optimistic_policy_loss", "short_value_loss", "error_loss", "aux_loss"),
    *("gaps_loss", "activity_loss"),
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


def resident_memory() -> dict[str, float]:
    trainer, workers = psutil.Process(), 0
    for child in trainer.children():
        with contextlib.suppress(psutil.Error):
            workers += child.memory_info().rss
    return {"trainer_mb": trainer.memory_info().rss / 2**20, "workers_mb": workers / 2**20}


class Metrics:
    """The logs in the `folder` of a run that has played `games` so far."""

    def __init__(self, folder: Path, games: int, status: Status) -> None:
        self.folder, self.status = folder, status
        self.figures = CsvLog(folder / "metrics.csv", METRICS, games)
        self.strength = CsvLog(folder / "strength.csv", STRENGTH, games)
        self.events = EventFile(folder / "tensorboard", games)

    def report(self, progress: float, figures: Mapping[str, float]) -> None:
        figures = {**figures, **resident_memory()}
        self.figures.add(figures)
        self.events.add(figures["games"], figures)
        self.status.report(progress, figures)

    def match(
        self, when: Mapping[str, float], opponent: str, played: int, score: Sequence[float]
    ) -> None:
        from nn.training.plot import strength_plot  # slow to import, and some runs play no match

        mean, low, high = score
        found = {"opponent": opponent, "played": played, "score": mean, "low": low, "high": high}
        self.strength.add({**when, **found})
        self.events.add(when["games"], {f"strength/{opponent}": mean})
        write_atomic(self.folder / "strength.svg", strength_plot(self.strength.read()))
        interval = f"{low:.1%} to {high:.1%}, {played} games"
        self.status.say(f"      against {opponent}: {mean:.1%} ({interval})")
