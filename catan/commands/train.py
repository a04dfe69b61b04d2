"""python -m catan.train: train nexus by self-play."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from nn.train import DESCRIPTION, add_options, train
from search.support import cli

if TYPE_CHECKING:
    from nn.model.architecture import Architecture

GAME = "catan.agent:CatanGame,variety=0.2"  # a fifth of the games are by other rules
PRESETS = Path(__file__).parents[1] / "presets"
EXAMPLES = [
    ("--run runs/first --minutes 10", "train from random weights; again to resume"),
    ("--run runs/more --minutes 60 --from nexus", "go on from the shipped net"),
    ("--run runs/wide --minutes 10 --set net.width=192", "change one config key"),
    ("--run runs/four --seats 4 --minutes 60 --from nexus", "go on with three and four seats"),
    ("--show-config", "list every key with its value"),
]


def going_on(seats: int, net: "Architecture") -> str:
    """The preset for a trained net. Only a long run gives one the block `ages`."""
    blocks = dict(net.blocks)
    if seats == 2:
        return "refine" if "ages" in blocks else "long"
    return "refine-seats" if "ages" in blocks and "rivals" in blocks else "seats"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = cli.Parser("catan.train", DESCRIPTION, EXAMPLES)
    add_options(parser)
    parser.add_argument(
        "--seats",
        type=cli.whole(2, 4),
        default=2,
        metavar="N",
        help="default 2; a net for 3 or 4 plays with both, and a fifth of its games have the other",
    )
    options = parser.parse_args(arguments)
    from catan.agent import ROSTER

    game = GAME
    if options.seats > 2:
        game += f",seats={options.seats}"
        options.preset = options.preset or (None if options.start else "seats")
    train(options, game, ROSTER, [PRESETS], partial(going_on, options.seats))
