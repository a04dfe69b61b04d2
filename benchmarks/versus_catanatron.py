"""Nexus against one of Catanatron's bots, with Catanatron as the referee.

The strong bots are in Catanatron's git repository, not in its PyPI release.
"""

import functools
import json
import multiprocessing
import os
from typing import Any

from search.support import cli

EXAMPLES = [
    ("value --games 1000", "against ValueFunctionPlayer"),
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


def play(bot: str, sims: int, checkpoint: str | None, seed: int) -> float:
    """Nexus's score in one game. Catanatron draws the seats, the board and the dice."""
    from catanatron import Color, Game
    from catanatron.players.minimax import AlphaBetaPlayer
    from catanatron.players.value import ValueFunctionPlayer

    from catan.catanatron import NexusPlayer

    if bot == "alphabeta":
        repair_alphabeta()
    rival = (
        AlphaBetaPlayer(Color.BLUE, 2) if bot == "alphabeta" else ValueFunctionPlayer(Color.BLUE)
    )
    players = [NexusPlayer(Color.RED, sims, checkpoint, seed=seed), rival]
    game = Game(players, seed=seed, discard_limit=9, friendly_robber=True, vps_to_win=15)
    return {Color.RED: 1.0, Color.BLUE: 0.0, None: 0.5}[game.play()]


def main() -> None:
    parser = cli.Parser("benchmarks.versus_catanatron", __doc__, EXAMPLES)
    parser.add_argument("bot", choices=["value", "alphabeta"])
    parser.add_argument("--games", type=cli.whole(1), default=400)
    parser.add_argument("--sims", type=cli.whole(0), default=2000)
    parser.add_argument("--checkpoint", help="default: the shipped one")
    parser.add_argument("--workers", type=cli.whole(1), default=os.cpu_count())
    parser.add_argument("--seed", type=cli.whole(0), default=0, help="of the first game")
    options = parser.parse_args()
    from search.matches import Tally

    tally = Tally()
    one_game = functools.partial(play, options.bot, options.sims, options.checkpoint)
    seeds = range(options.seed, options.seed + options.games)
    with multiprocessing.get_context("spawn").Pool(options.workers) as pool:
        for played, score in enumerate(pool.imap_unordered(one_game, seeds), 1):
            tally.add(score)
            if played % 50 == 0:
                cli.note(f"{tally.wins} of {played}")
    names = ("wins", "losses", "draws", "score", "score_interval")
    print(json.dumps({"games": options.games} | {name: getattr(tally, name) for name in names}))


if __name__ == "__main__":
    cli.run(main)
