"""python -m nn.match GAME A B: matches and tournaments."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from search import games
from search.matches import command as match_command
from search.results import value_of
from search.support import cli

DESCRIPTION = f"""\
Play pairs of games with the seats swapped, and report Elo with its interval. In a one-seat
game every player gets the same seeds, and the report gives mean scores.

A player is random, uniform, rollout, a checkpoint or an .onnx file; for Pig also optimal.
{match_command.BUDGETS}"""
EXAMPLES = [
    ("onitama rollout:800 random --games 200", "a match"),
    ("pig runs/pig/best.safetensors:200 optimal:0 --games 20000", "a trained net against the best"),
    ("gomoku new.safetensors old.safetensors --sprt 0 20", "play until the gain is clear"),
    ("onitama random uniform rollout --log games.jsonl", "a round-robin, logged for nn.replay"),
    ("2048 random uniform:100", "mean scores"),
]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = cli.Parser("nn.match", DESCRIPTION, EXAMPLES)
    parser.add_argument("game", help=games.HELP)
    match_command.add_options(parser)
    parser.add_argument("--log", type=Path, metavar="FILE", help="write the games to a new file")
    args = parser.parse_intermixed_args(arguments)

    from nn.players import ROSTER
    from search.matches import Played, logs

    with logs.writing(args.log) as write:

        def keep(players: list[str], game: Played) -> None:
            write(logs.Entry(args.game, players, game.seed, game.steps, value_of(game.shares)))

        return match_command.run(args, partial(games.load, args.game), ROSTER, keep)


if __name__ == "__main__":
    cli.run(main)
