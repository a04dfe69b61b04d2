"""python -m nn.selfplay GAME: export self-play as .npz shards."""

import argparse
import contextlib
import dataclasses
import json
import random
import secrets
from collections import deque
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from nn.train import add_config_options
from search.support import cli

if TYPE_CHECKING:
    from concurrent.futures import Future

    from nn.config import Config
    from nn.model.checkpoint import Checkpoint
    from nn.workers.tasks import Result

DESCRIPTION = """\
Export self-play as .npz shards, each with a JSON sidecar. A shard holds float32 obs, policy and
value (the outcome for the player to move) and a bool mask of the legal moves."""
EXAMPLES = [
    ("gomoku --out data/gomoku --games 20 --seed 1", "search with no net"),
    ("pig --out data/pig --net runs/pig/best.safetensors --set selfplay.simulations=400", "a net"),
    ("catan.agent:CatanGame --out data/catan --games 10 --set targets.policy=visits", "Catan"),
]


def main(arguments: Sequence[str] | None = None) -> None:
    parser = cli.Parser("nn.selfplay", DESCRIPTION, EXAMPLES)
    add = parser.add_argument
    add("game", help="pig, 2048, gomoku, onitama or module:Class")
    add("--out", type=Path, required=True, metavar="DIR", help="new shards follow those in it")
    add("--games", type=cli.whole(1), default=100, metavar="N", help="(default 100)")
    add("--net", help="nexus, a checkpoint or a run's folder (default: the uniform evaluator)")
    add("--shard-games", type=cli.whole(1), default=50, metavar="N", help="per shard (default 50)")
    add_config_options(parser)
    parser.add_seed()
    parser.add_json()
    options = parser.parse_args(arguments)
    export(options)


def export(options: argparse.Namespace) -> None:
    from nn.experience.shard_arrays import arrays_of
    from nn.experience.shards import write_shard
    from nn.model.architecture import Architecture
    from nn.model.checkpoint import Checkpoint
    from nn.players import ROSTER
    from nn.training.plan import plan_for
    from search import games

    # Every searched move gets a row from its mover's view, and nothing else does.
    options.set = [
        "selfplay.full_share=1",
        *options.set,
        "selfplay.method=search",
        "selfplay.record=0",
        "targets.luck=0",
    ]
    config = plan_for(options, options.game).first
    game = games.load(config.game)
    if game.num_seats > 2:
        raise ValueError("a shard holds one value for each row, so it takes at most two seats")
    path = ROSTER.checkpoint(options.net, game) if options.net else None
    weights = Checkpoint.load(path) if path else None
    if weights is None:
        net = Architecture.of(game, game.encoder(list(config.net.blocks) or None))
    else:
        net = dataclasses.replace(
            weights.architecture, aux_size=weights.architecture.encoder(game).aux_size
        )
    seed = secrets.randbits(32) if options.seed is None else options.seed
    facts = {
        "seed": seed,
        "net": path and path.name,
        "simulations": config.selfplay.simulations,
        "policy": config.targets.policy,
    }
    options.out.mkdir(parents=True, exist_ok=True)
    numbers = [path.stem.removeprefix("shard-") for path in options.out.glob("shard-*.json")]
    first = max((int(number) + 1 for number in numbers if number.isdecimal()), default=0)
    sizes = [
        min(options.shard_games, options.games - done)
        for done in range(0, options.games, options.shard_games)
    ]
    paths, rows = [], 0
    with contextlib.closing(played(config, weights, f"{seed} {first}", sizes)) as results:
        for number, result in enumerate(results, first):
            assert result.rows is not None
            arrays = arrays_of(result.rows, net)
            paths.append(options.out / f"shard-{number:05}.npz")
            write_shard(paths[-1], arrays, net, {"games": result.games, **facts})
            rows += len(arrays["obs"])
            cli.note(f"{paths[-1]}: {result.games:,} games, {len(arrays['obs']):,} rows")
    if options.json:
        print(json.dumps({"shards": list(map(str, paths)), "games": options.games, "rows": rows}))
    else:
        print(f"{options.out}: {len(paths):,} new shards, {options.games:,} games, {rows:,} rows")


def played(
    config: "Config", weights: "Checkpoint | None", seed: str, sizes: list[int]
) -> "Generator[Result, None, None]":
    """One result per shard, in order. Each has its own seed, whichever worker plays it."""
    from nn.workers import start_workers
    from nn.workers.tasks import ExportTask
    from search.support.pool import WorkerLost

    rng = random.Random(seed)
    with contextlib.closing(
        start_workers(config.workers, config.device, most=len(sizes))
    ) as workers:
        pending: deque[Future[Result]] = deque()
        try:
            for size in sizes:
                pending.append(
                    workers.submit(ExportTask(config, weights, rng.getrandbits(63), size))
                )
                if len(pending) > workers.count:
                    yield workers.result(pending.popleft())
            while pending:
                yield workers.result(pending.popleft())
        except WorkerLost as error:
            raise ValueError(f"a worker died ({error}); the finished shards are kept") from error


if __name__ == "__main__":
    cli.run(main)
