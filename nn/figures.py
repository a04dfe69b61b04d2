"""python -m nn.figures: train the reference games from random weights, and measure them."""

import contextlib
import json
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from search import games
from search.support import cli

DESCRIPTION = """\
Train each reference game from random weights with its preset, on one core, then play the
matches that docs/games.md reports. Minutes are CPU time. A finished run is only measured again."""
EXAMPLES = [
    ("", "all four games"),
    ("gomoku --minutes 20 --run runs/long", "one game, trained for longer"),
]


class Trial(NamedTuple):
    minutes: float
    simulations: int
    opponents: dict[str, int]  # and the games against each


UNTRAINED = "untrained"  # the same search and net, with random weights
TRIALS = {
    "pig": Trial(0.5, 20, {"optimal:0": 20_000}),
    "2048": Trial(1, 50, {"uniform:50": 100, UNTRAINED: 100}),
    "gomoku": Trial(2.5, 200, {"random": 200, "uniform:200": 100, UNTRAINED: 20}),
    "onitama": Trial(7, 200, {"random": 200, "uniform:200": 100, UNTRAINED: 20}),
}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = cli.Parser("nn.figures", DESCRIPTION, EXAMPLES)
    add = parser.add_argument
    add("names", nargs="*", metavar="GAME", help=f"any of {', '.join(TRIALS)} (default: all)")
    add("--run", type=Path, default=Path("runs/figures"), metavar="DIR", help="for the runs")
    add("--minutes", type=cli.positive, metavar="M", help="of training for each game")
    add("--games", type=cli.whole(1), metavar="N", help="for each match")
    parser.add_seed()
    parser.add_json()
    args = parser.parse_args(arguments)
    for name in set(args.names) - set(TRIALS):
        parser.error(f"{name!r} is not one of {', '.join(TRIALS)}")

    import torch

    from nn import train
    from nn.model.checkpoint import Checkpoint
    from nn.model.net import Net
    from nn.players import ROSTER
    from search.matches import Tournament, report

    torch.set_num_threads(1)
    seed, results = args.seed or 0, []
    for name in args.names or TRIALS:
        trial, folder = TRIALS[name], args.run / name
        minutes = args.minutes or trial.minutes
        options = {"run": folder, "minutes": minutes, "seed": seed, "workers": 0}
        with contextlib.redirect_stdout(sys.stderr):
            train.main([name, "--set=clock=cpu", *(f"--{k}={v}" for k, v in options.items())])
        trained, untrained = folder / "best.safetensors", folder / "untrained.safetensors"
        torch.manual_seed(seed)
        Net(Checkpoint.load(trained).architecture).checkpoint().save(untrained)
        net, start = f"{trained}:{trial.simulations}", partial(games.load, name)
        for opponent, count in trial.opponents.items():
            cli.note(f"{name}: playing {opponent}")
            if opponent == UNTRAINED:
                opponent = f"{untrained}:{trial.simulations}"
            # Results are the first player's, but a one-seat game's gains are over the first.
            players = [net, opponent] if start().num_seats == 2 else [opponent, net]
            match = Tournament(start, players, ROSTER, seed=seed)
            match.run(args.games or count, workers=1)
            results.append(report.as_json(match) | {"minutes": minutes})
            if not args.json:
                print(report.as_text(results[-1]), end="\n\n", flush=True)
    if args.json:
        print(json.dumps({"matches": results}))


if __name__ == "__main__":
    cli.run(main)
