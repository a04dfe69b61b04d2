"""python -m nn.train GAME: train a net by self-play."""

import argparse
import contextlib
import functools
import json
import math
import secrets
import signal
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from search.support import cli

if TYPE_CHECKING:
    from nn.model.architecture import Architecture
    from nn.training.folder import Totals
    from nn.training.loop import Budget
    from search.players import Roster

DESCRIPTION = """\
Train a net by self-play. The run's folder gets best.safetensors, checkpoints along the way,
metrics.csv, TensorBoard events and a plot of strength. The same command resumes a stopped run."""
EXAMPLES = [
    ("pig --run runs/pig --minutes 2", "train with the game's own preset"),
    ("gomoku --run runs/g --minutes 20 --set net.depth=4", "change one config key"),
    ("my_game:Nim --run runs/nim --games 5000 --workers 0 --seed 1", "your game, repeatably"),
    ("gomoku --run runs/g2 --shards data/gomoku", "learn from exported shards"),
]
DEFAULT_MINUTES = 10


def add_config_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", metavar="NAME", help="default: what suits the game and the net")
    parser.add_argument("--config", type=Path, metavar="FILE", help="TOML laid over the preset")
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="override one config key"
    )
    parser.add_argument(
        "--workers",
        type=cli.whole(0, 4096),
        metavar="N",
        help="self-play processes (default: one per core; 0 does everything in one process)",
    )
    parser.add_argument("--device", help="cpu (the default), or a torch device such as cuda")


def add_options(parser: cli.Parser) -> None:
    add = parser.add_argument
    add("--run", type=Path, metavar="DIR", help="the run's folder (default: runs/GAME)")
    add(
        "--minutes",
        type=cli.positive,
        metavar="M",
        help=f"for the whole run, counting its earlier starts (default {DEFAULT_MINUTES})",
    )
    add("--games", type=cli.whole(1), metavar="N", help="stop after this many games in all")
    add(
        "--from",
        dest="start",
        metavar="NET",
        help="start from nexus, a checkpoint or a run's folder",
    )
    add_config_options(parser)
    add("--ray", metavar="ADDRESS", help="run the workers on this Ray cluster")
    add("--shards", type=Path, metavar="DIR", help="learn from .npz shards instead of self-play")
    add("--show-config", action="store_true", help="print every config key and stop")
    parser.add_seed()
    parser.add_json()


def train(
    options: argparse.Namespace,
    game: str,
    roster: "Roster",
    presets: Sequence[Path] = (),
    going_on: Callable[["Architecture"], str | None] = lambda _: None,
) -> None:
    """Run the parsed command.

    `roster` makes the progress matches' opponents. `presets` are further folders of presets, and
    `going_on(net)` names the one that suits a run from that net.
    """
    from nn.model.checkpoint import START, Checkpoint
    from nn.training.plan import as_toml, plan_for
    from search import games

    sample = games.load(game)
    folder = options.run or Path("runs", sample.name)
    start = roster.checkpoint(options.start, sample) if options.start else None
    origin = folder / START if (folder / START).exists() else start  # so that a resumed run agrees
    net = Checkpoint.load(origin).architecture if origin else None
    suited = going_on(net) if net else None
    planned = functools.partial(plan_for, options, game, presets, net, suited)
    plan = planned()
    if options.show_config:
        print(as_toml(plan))
        return
    from nn.training.loop import Budget, Training
    from nn.workers import start_workers

    config, seed = plan.first, secrets.randbits(32) if options.seed is None else options.seed
    sample = games.load(config.game)
    for opponent in config.progress.opponents:
        roster.player(opponent, sample)  # a mistyped one is refused now, not minutes in
    start = roster.checkpoint(options.start, sample) if options.start else None
    limit, feed = options.games, None
    if options.shards:
        if options.ray:
            raise ValueError("--shards needs no workers, so it does not go with --ray")
        if sample.num_seats > 2:
            raise ValueError("a shard holds one value for each row, so it takes at most two seats")
        from nn.workers.shard_feed import ShardFeed

        feed = ShardFeed(options.shards, seed)
        limit = limit or (None if options.minutes else feed.games)
        wanted = config.net.blocks
        lacking = [name for name, _ in net.blocks if name not in feed.blocks] if net else []
        if feed.game == sample.name and lacking and (not wanted or set(lacking) & set(wanted)):
            raise ValueError(
                f"the net reads the feature blocks {', '.join(lacking)}, which the shards lack. "
                "Export shards with that net (nn.selfplay --net), or drop the blocks from it, "
                f"which weakens it, with --set 'net.blocks={json.dumps(feed.blocks)}'"
            )
        if feed.game == sample.name and not wanted:
            # The encoder may have gained blocks since the shards were written.
            options.set = [*options.set, f"net.blocks={json.dumps(feed.blocks)}"]
            plan = planned()
    budget = Budget(options.minutes or (math.inf if limit else DEFAULT_MINUTES), limit or math.inf)
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # save before stopping

    blocks = feed.blocks if feed else ()
    with contextlib.closing(Training(plan, folder, budget, seed, start, blocks)) as training:
        if training.progress >= 1:
            cli.note(spent_words(folder, budget, training.totals, training.spent / 60))
        else:
            if training.totals.games:
                instead = ", not starting again from --from" if start else ""
                cli.note(f"resuming {folder} after {training.totals.games:,} games{instead}")
            workers = feed or start_workers(config.workers, config.device, options.ray)
            with contextlib.closing(workers):
                training.run(workers, roster)
    totals, best = training.totals, training.folder.best
    if not totals.steps:
        cli.note("warning: the run ended before any game gave a position to learn from")
    if options.json:
        print(json.dumps({"checkpoint": str(best), **vars(totals)}))
    else:
        work = f"{totals.games:,} games, {totals.steps:,} steps"
        print(f"{best}: {work}, {totals.cpu_seconds / 60:.1f} CPU minutes")


def spent_words(folder: Path, budget: "Budget", totals: "Totals", minutes: float) -> str:
    """Why a finished run did nothing, and the options that would about double it."""
    more = [f"--minutes {max(1, round(2 * minutes))}"] if minutes >= budget.minutes else []
    more += [f"--games {2 * totals.games}"] if totals.games >= budget.games else []
    return (
        f"{folder} has spent its budget ({totals.games:,} games in {minutes:.1f} minutes), so "
        "nothing more was trained. The budget is for the whole run: to train on, raise it, as in "
        f"{' '.join(more)}. To start afresh, name a new folder with --run."
    )


def main(arguments: Sequence[str] | None = None) -> None:
    parser = cli.Parser("nn.train", DESCRIPTION, EXAMPLES)
    parser.add_argument("game", help="pig, 2048, gomoku, onitama or module:Class")
    add_options(parser)
    options = parser.parse_args(arguments)
    from nn.players import ROSTER

    train(options, options.game, ROSTER)


if __name__ == "__main__":
    cli.run(main)
