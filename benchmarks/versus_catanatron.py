"""Nexus against one of Catanatron's bots, with Catanatron as the referee.

The strong bots are in Catanatron's git repository, not in its PyPI release.
"""

import contextlib
import functools
import json
import os
from typing import Any

from search.support import cli
from search.support.pool import in_order

EXAMPLES = [
    ("value --games 1000", "against ValueFunctionPlayer"),
    ("value --seats 4 --games 1000", "against three of them, by the rules for four"),
    ("alphabeta --games 600", "against AlphaBetaPlayer at depth 2, repaired"),
]


@functools.cache
def repair_alphabeta() -> None:
    """Make the roll or card that the bot imagines the one that happens in its lookahead."""
    from catanatron.game import Game
    from catanatron.models.enums import ActionRecord

    execute = Game.execute

    def repaired(
        game: Any, action: Any, validate_action: bool = True, action_record: Any = None
    ) -> Any:
        imagined = action.action_type.name in ("ROLL", "BUY_DEVELOPMENT_CARD") and action.value
        if imagined and action_record is None:
            action_record = ActionRecord(action, action.value)
        return execute(game, action, validate_action, action_record)

    Game.execute = repaired


def play(bot: str, seats: int, sims: int, checkpoint: str | None, seed: int) -> float:
    """Nexus's score in one game. Catanatron draws the seats, the board and the dice."""
    from catanatron import Color, Game
    from catanatron.players.minimax import AlphaBetaPlayer
    from catanatron.players.value import ValueFunctionPlayer

    from catan.catanatron import NexusPlayer
    from catan.engine import Rules

    if bot == "alphabeta":
        repair_alphabeta()
    rivals = [
        AlphaBetaPlayer(colour, 2) if bot == "alphabeta" else ValueFunctionPlayer(colour)
        for colour in (Color.BLUE, Color.WHITE, Color.ORANGE)[: seats - 1]
    ]
    rules = Rules(seats=seats)
    game = Game(
        [NexusPlayer(Color.RED, sims, checkpoint, seed=seed), *rivals],
        seed=seed,
        discard_limit=rules.discard_limit,
        friendly_robber=rules.friendly_robber,
        vps_to_win=rules.points,
    )
    return {Color.RED: 1.0, None: 1 / seats}.get(game.play(), 0.0)


def main() -> None:
    parser = cli.Parser("benchmarks.versus_catanatron", __doc__, EXAMPLES)
    parser.add_argument("bot", choices=["value", "alphabeta"])
    parser.add_argument("--seats", type=cli.whole(2, 4), default=2)
    parser.add_argument("--games", type=cli.whole(1), default=400)
    parser.add_argument("--sims", type=cli.whole(0), default=2000)
    parser.add_argument("--checkpoint", help="default: the shipped one")
    parser.add_argument("--workers", type=cli.whole(0), default=os.cpu_count())
    parser.add_argument("--seed", type=cli.whole(0), default=0, help="of the first game")
    options = parser.parse_args()
    from search.matches import Tally

    tally = Tally(options.seats - 1)
    one_game = functools.partial(play, options.bot, options.seats, options.sims, options.checkpoint)
    seeds = range(options.seed, options.seed + options.games)
    with contextlib.closing(in_order(one_game, seeds, options.workers or 1)) as scores:
        for played, score in enumerate(scores, 1):
            tally.add(score)
            if played % 50 == 0:
                cli.note(f"{tally.wins} of {played}")
    names = ("wins", "losses", "draws", "score", "score_interval")
    print(json.dumps({"games": options.games} | {name: getattr(tally, name) for name in names}))


if __name__ == "__main__":
    cli.run(main)
