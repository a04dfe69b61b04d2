"""python -m catan.arena A B: paired matches of Catan."""

import itertools
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from catan.rule_options import add_rule_options, chosen_rules
from search.matches import command as match_command
from search.support import cli

DESCRIPTION = f"""\
Play pairs of games on the same board and dice with the seats swapped, and report Elo with
its interval. The rules default to colonist.io's ranked 1v1. With --seats 3 or 4, A takes
each seat in turn on the same board, and B fills the others.

A player is nexus, heuristic, rollout, random, a level such as casual, a checkpoint or a
run's folder.
{match_command.BUDGETS}"""
EXAMPLES = [
    ("nexus:800 heuristic:800 --games 200", "a match"),
    ("runs/a:10ms nexus:10ms --sprt 0 15", "is a new net stronger at equal time?"),
    ("mybot:MyBot casual --subtract-luck", "your own class against a level, in fewer games"),
    ("nexus:400 nexus:0 --points 10 --dice plain", "what does search add, under other rules?"),
    ("nexus:200 heuristic:200 --seats 4", "one against three, with trading"),
    ("nexus random --games 4 --save games", "keep the games for catan.replay"),
]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = cli.Parser("catan.arena", DESCRIPTION, EXAMPLES)
    match_command.add_options(parser)
    parser.add_argument("--save", type=Path, metavar="DIR", help="write each game's record here")
    add_rule_options(parser)
    args = parser.parse_intermixed_args(arguments)

    from catan.agent import ROSTER, CatanGame
    from catan.analysis.records.recorder import Recorder
    from catan.engine.terms import rule_fields
    from search.matches import Played

    rules = chosen_rules(args)
    paths = (args.save / f"{number:05}.jsonl" for number in itertools.count(1))

    def save(players: list[str], played: Played) -> None:
        game = CatanGame(rules=rules)
        game.reset(played.seed)
        path = next(path for path in paths if not path.exists())
        with Recorder(game.state.position(), tuple(players), path) as recorder:
            for step in played.steps:
                recorder.add(game.move(step))
                game.play(step)

    start, extra = partial(CatanGame, rules=rules), {"rules": rule_fields(rules)}
    return match_command.run(args, start, ROSTER, save if args.save else None, extra)
