"""What a run shows on the terminal: a bar, and a line for each report and match."""

from collections.abc import Mapping

from rich.console import Console
from rich.progress import Progress


class Status:
    def __init__(self) -> None:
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

    def advance(self, progress: float, games: int) -> None:
        if self.bar.live.is_started:
            self.bar.update(self.task, completed=progress, description=f"{games:,} games")
            self.bar.refresh()

    def report(self, progress: float, figures: Mapping[str, float]) -> None:
        minutes, seconds = divmod(round(figures["seconds"]), 60)
        words = [f"{min(progress, 1):4.0%}", f"{minutes:3}:{seconds:02}"]
        words += [f"{figures['games']:,} games ({figures['games_per_s']:.1f}/s)"]
        words += [f"{figures['steps']:,} steps"]
        if "loss" in figures:
            words += [f"value error {figures['target_mse'] ** 0.5:.3f}"]
        if "policy_loss" in figures:
            words += [f"policy KL {figures['policy_loss'] - figures['policy_entropy']:.3f}"]
        self.say("  ".join(words))
