"""python -m catan.train_gpu: train the net for two seats on a GPU."""

import dataclasses
import functools
import json
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from search.support import cli

if TYPE_CHECKING:
    from catan.swarm.settings import Settings

DESCRIPTION = """\
Train the net for two seats on an NVIDIA GPU, which plays the games too. It needs a checkout of the
source, built with `make build`, and the extra `cuda`. The net is saved every half minute."""
EXAMPLES = [
    ("more.safetensors --minutes 20", "go on from the shipped net"),
    ("new.safetensors --from runs/small --set learn.width=512", "grow another net"),
    ("less.safetensors --set games=32768", "for a GPU with less memory"),
]
SAVE_SECONDS = 30


def settings_of(overrides: Sequence[str]) -> "Settings":
    import pydantic

    from catan.swarm.settings import Settings
    from nn.training.plan import merged, parse_override

    table = functools.reduce(merged, map(parse_override, overrides), dataclasses.asdict(Settings()))
    try:
        return pydantic.TypeAdapter(Settings).validate_python(table)
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        raise ValueError(f"--set {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None


def main(arguments: Sequence[str] | None = None) -> None:
    parser = cli.Parser("catan.train_gpu", DESCRIPTION, EXAMPLES)
    add = parser.add_argument
    add("out", type=Path, help="the checkpoint to write, which must not exist yet")
    add("--from", dest="start", default="nexus", metavar="NET", help="default: nexus")
    add("--minutes", type=cli.positive, default=10, metavar="M", help="default 10")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="change one setting")
    add("--device", default="cuda", help="cuda (the default), or cpu, which is far too slow to use")
    parser.add_seed()
    parser.add_json()
    options = parser.parse_args(arguments)
    settings = settings_of(options.set)
    from catan.agent import ROSTER, CatanGame
    from catan.swarm.training import train
    from nn.model.checkpoint import Checkpoint
    from nn.model.net import find_device

    if options.out.exists():
        raise ValueError(f"{options.out} exists: name a new file, and go on from this with --from")
    device, due = find_device(options.device), 0.0
    start = Checkpoint.load(ROSTER.checkpoint(options.start, CatanGame()))
    seed = secrets.randbits(32) if options.seed is None else options.seed
    for net in train(start, settings, 60 * options.minutes, device, seed):
        facts = net.training
        if facts["seconds"] >= due:
            due += SAVE_SECONDS
            net.save(options.out)
            figures = "  ".join(f"{name} {value:.4f}" for name, value in facts["figures"].items())
            cli.note(f"{facts['seconds']:5.0f} s  {facts['games']:,} games  {figures}")
    net.save(options.out)
    if options.json:
        print(json.dumps({"checkpoint": str(options.out), **facts}))
    else:
        print(f"{options.out}: {facts['games']:,} games, {facts['steps']:,} steps")


if __name__ == "__main__":
    cli.run(main)
