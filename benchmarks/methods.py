"""Trains a net with one method changed, and plays it against a control of equal CPU time.

Finished runs in the folder are not trained again.
"""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from search.support import cli

EXAMPLES = [("", "every trial"), ("no-luck no-aux", "two of them")]


class Trial(NamedTuple):
    control: str | None  # the trial whose keys it changes, and which it plays
    keys: str = ""
    start: str | None = None  # the trial whose net it goes on from; by default the control's start
    seed: int = 1


def blocks(names: str) -> str:
    return f"net.blocks={names.split()!r}".replace(" ", "")


TRIALS = {
    "default": Trial(None),
    "other-seed": Trial("default", seed=2),
    "no-plans": Trial(
        "default", blocks("economy sites roads hand purchases score cards luck phase table")
    ),
    "no-races": Trial("default", blocks("economy hand purchases score cards phase table")),
    "narrow": Trial("default", "net.width=64 net.inner=32"),
    "wide": Trial("default", "net.width=256 net.inner=96"),
    "fast-rate": Trial("default", "optimizer.learning_rate=5e-3"),
    "outcome": Trial("default", "targets.td_lambda=1 targets.luck=0 targets.exploration=0"),
    "full-lambda": Trial("default", "targets.td_lambda=1"),
    "low-lambda": Trial("default", "targets.td_lambda=0.8"),
    "no-luck": Trial("default", "targets.luck=0"),
    "no-aux": Trial("default", "loss.aux=0"),
    "give-up": Trial("default", "selfplay.give_up=0.06"),
    "sharpen": Trial("default", "selfplay.sharpen=0.9"),
    "short-value": Trial("default", "loss.short_value=0.5"),
    "soft-policy": Trial("default", "loss.soft_policy=0.2"),
    "optimistic": Trial(
        "default", "loss.error=0.5 loss.optimistic_policy=0.2 net.policy=optimistic"
    ),
    "plain-start": Trial("default", "net.fixed_variance=false"),
    "batch-norm": Trial("default", "net.batch_norm=true"),
    # These go on from the default's net.
    "more": Trial(
        None,
        "stages=[] targets.td_lambda=0.92 optimizer.learning_rate=1e-3 replay.recent=1",
        start="default",
    ),
    "search": Trial(
        "more",
        "selfplay.method=search selfplay.simulations=64 selfplay.fast_simulations=12 "
        "search.c_puct=2 search.c_visit=500 search.explore=0.3 search.focus=25",
    ),
    "visits": Trial("search", "targets.policy=visits"),
    "no-playout-cap": Trial("search", "selfplay.full_share=1"),
    "blend": Trial(
        "search", "targets.td_lambda=1 targets.luck=0 targets.exploration=0 targets.blend=0.75"
    ),
    "no-blend": Trial("blend", "targets.blend=0"),
    "plain-noise": Trial("search", "search.shaped_noise=false"),
}


def lineage(name: str | None) -> list[Trial]:
    """A trial after its controls."""
    return [] if name is None else [*lineage(TRIALS[name].control), TRIALS[name]]


def trained(name: str, folder: Path, minutes: float) -> Path:
    trials = lineage(name)
    keys = ["clock=cpu", "progress.opponents=[]", *(k for t in trials for k in t.keys.split())]
    words = ["--run", folder / name, "--minutes", minutes, "--workers", 0]
    words += ["--seed", trials[-1].seed, *(word for key in keys for word in ("--set", key))]
    if start := trials[0].start:
        words += ["--from", trained(start, folder, minutes)]
    command = [sys.executable, "-m", "catan.train", *map(str, words)]
    if (result := subprocess.run(command, capture_output=True, text=True, check=False)).returncode:
        raise ValueError(f"trial {name} failed: {result.stderr.splitlines()[-1]}")
    return folder / name / "best.safetensors"


def main() -> None:
    compared = [name for name, trial in TRIALS.items() if trial.control]
    parser = cli.Parser("benchmarks.methods", __doc__, EXAMPLES)
    parser.add_argument("trials", nargs="*", default=compared, help=", ".join(compared))
    parser.add_argument("--folder", type=Path, default=Path("runs/methods"))
    parser.add_argument("--minutes", type=cli.positive, default=1.5, help="of CPU, for each run")
    parser.add_argument("--games", type=cli.whole(4), default=400)
    parser.add_argument("--sims", type=cli.whole(0), default=32)
    options = parser.parse_args()
    for name in options.trials:
        if name not in compared:
            raise ValueError(f"there is no trial {name!r}: choose from {', '.join(compared)}")
    for name in options.trials:
        pair = (name, str(TRIALS[name].control))
        nets = [f"{trained(n, options.folder, options.minutes)}:{options.sims}" for n in pair]
        print(f"{name} against {pair[1]}:", flush=True)
        match = [*nets, "--games", str(options.games), "--subtract-luck", "--seed", "0"]
        subprocess.run([sys.executable, "-m", "catan.arena", *match], check=True)


if __name__ == "__main__":
    cli.run(main)
