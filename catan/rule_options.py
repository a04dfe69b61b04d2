"""The flags by which a command chooses the rules."""

import argparse
from typing import TYPE_CHECKING

from search.support import cli

if TYPE_CHECKING:
    from catan.engine import Rules


def add_rule_options(parser: argparse.ArgumentParser, title: str = "rules") -> None:
    add = parser.add_argument_group(title).add_argument
    add("--seats", type=cli.whole(2, 4), metavar="N", help="how many play (default 2)")
    add(
        "--points",
        type=cli.whole(3, 22),
        metavar="N",
        help="to win (default 15; 10 with more seats)",
    )
    add(
        "--discard-limit",
        type=cli.whole(1, 95),
        metavar="N",
        help="safe from a 7 (default 9; 7 with more seats)",
    )
    add("--friendly-robber", action=argparse.BooleanOptionalAction, help="default: with two seats")
    add("--dice", choices=("balanced", "plain"), help="default: balanced with two seats")


def chosen_rules(args: argparse.Namespace) -> "Rules":
    from catan.engine import Rules

    chosen = {
        "seats": args.seats,
        "points": args.points,
        "discard_limit": args.discard_limit,
        "friendly_robber": args.friendly_robber,
        "balanced_dice": args.dice and args.dice == "balanced",
    }
    return Rules(**{name: value for name, value in chosen.items() if value is not None})
