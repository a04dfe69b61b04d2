"""Many games of nexus in headless Chromium on the stand-in, with faults and the ranked clocks."""

import argparse
import contextlib
import io
import json
import os
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from catan.analysis.records.record import Resync
from catan.engine import Board, Kind, Rules, State
from colonist_bridge import command, load_record
from colonist_bridge.browser.chrome import find_chrome
from search.support import cli
from tests.standin.browser import Browser
from tests.standin.game import Chance, Game
from tests.standin.server import StandIn

FAULTS = {  # and their weights
    "drop": 10,
    "early drop": 10,
    "reload": 10,
    "lost move": 6,
    "slow move": 2,
    "timer": 10,
    "lost frame": 6,
    "late frame": 10,
    "repeated frames": 10,
    "wrong count": 10,
    "stale snapshot": 5,
    "unknown types": 10,
    "offer": 20,
    "resignation": 0.3,
}
RULES = [
    Rules(),
    Rules(),
    Rules(),
    Rules(points=10, discard_limit=7, friendly_robber=False, balanced_dice=False),
]
FAILURES = (
    *("illegal_moves", "repeated_moves", "timeouts", "page_stalls"),
    *("undetected_mismatches", "bad_records"),
)


def new_game(seed, rules=None):
    """A game against the bot, and the seat that is left for the bridge."""
    rng, seat = random.Random(seed), seed % 2
    board, is_random = Board.generate(seed), seed % 5 == 4
    state = State(
        with_shuffled_numbers(board, rng) if is_random else board,
        rules or RULES[seed // 2 % len(RULES)],
    )
    colours, bots = tuple(rng.sample(range(1, 13), 2)), (seat == 1, seat == 0)
    game = Game(state, Chance(seed), colours, bots, viewers=[seat])
    game.header = {"gameSettings": {"mapSetting": 2 if is_random else 0}}
    return game, seat


def with_shuffled_numbers(board, rng):
    """As on the site's "Base Random" map."""
    tokens = rng.sample([number for number in board.numbers if number], 18)
    return replace(board, numbers=tuple(number and tokens.pop() for number in board.numbers))


def random_faults(seed, rate):
    rng = random.Random(seed)
    return lambda _: rng.choices([*FAULTS], FAULTS.values())[0] if rng.random() < rate else None


class Witness:
    """A live feed that checks each state that the bridge believes in against the server's."""

    def __init__(self, host):
        self.host, self.mismatches, self.checked = host, [], 0
        self._game, self._state, self._events, self._at = None, None, 0, 0

    def __call__(self, record, seat):
        game = next(g for g, _ in reversed(self.host.played) if g.state.board == record.start.board)
        if game is not self._game:
            self._game, self._events, self._at = game, 0, 0
            self._state = State.from_position(record.start)
            self._check(seat)
        for event in record.events[self._events :]:
            if isinstance(event, Resync):
                self._state = State.from_position(event.position)
            elif event.kind is not Kind.REVEAL:
                self._state = self._state.after(event)
            self._check(seat)
        self._events = len(record.events)

    def _check(self, seat):
        history, self.checked = self._game.history, self.checked + 1
        later = range(self._at, len(history))
        found = next((at for at in later if _same(history[at], self._state, seat)), None)
        if found is None:
            self.mismatches.append(self._state.position())
        self._at = self._at if found is None else found


def _same(truth, belief, seat):
    if truth.winner == 1 - seat and belief.winner is None:  # by cards that are still hidden
        return all(truth.view(seat).holdings(s) == belief.holdings(s) for s in (0, 1))
    return truth.view(seat) == belief


def record_is_true(path, game):
    record = load_record(Path(path).read_bytes())
    last = record.states()[-1]
    return record.winner == game.winner and all(
        (last.points(s), last.hand(s)) == (game.state.points(s), game.state.hand(s)) for s in (0, 1)
    )


def play(site, port, games, *arguments, seed=0, checkpoint=None):
    """Run the bridge's command in this process. Returns its witness and its results."""
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    parser.set_defaults(games=games, seed=seed, checkpoint=checkpoint, json=True)
    args = parser.parse_args(["--url", site.url, "--port", str(port), *arguments])
    witness = Witness(site.host)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        command.run(args, witness)
    return witness, [json.loads(line) for line in output.getvalue().splitlines()]


def soak(games, seed, rate, sims, checkpoint):
    start, seeds = time.monotonic(), range(seed * games, (seed + 1) * games)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        Browser(find_chrome(), Path(folder, "profile")) as browser,
        StandIn(map(new_game, seeds), random_faults(seed, rate)) as site,
    ):
        os.environ["CATAN_NEXUS_HOME"] = folder
        site.host.pause_between_games, site.host.forgetfulness = 1, min(5 * rate, 1)
        witness, results = play(
            site, browser.port, games, "--sims", str(sims), seed=seed, checkpoint=checkpoint
        )
        played, ledger = [game for game, _ in site.host.played], site.host.ledger
        pairs = zip(results, played, strict=False)
        good = sum(record_is_true(result["record"], game) for result, game in pairs)
        records = [load_record(Path(result["record"]).read_bytes()) for result in results]
    if ledger.crashes:
        raise RuntimeError(f"the stand-in failed: {ledger.crashes}")
    return {
        "games": len(results),
        "wins": sum(result["winner"] == result["seat"] for result in results),
        "actions": len(ledger.actions),
        "states_checked": witness.checked,
        "faults": dict(sorted(ledger.faults.items())),
        "jumps_in_records": sum(isinstance(e, Resync) for r in records for e in r.events),
        "illegal_moves": len(ledger.wrong),
        "repeated_moves": len(ledger.repeated) + ledger.forced_reconnects,
        "timeouts": ledger.timeouts,
        "timeouts_during_faults": ledger.timeouts_in_faults,
        "page_stalls": ledger.page_stalls,
        "undetected_mismatches": len(witness.mismatches),
        "bad_records": games - good,
        "minutes": round((time.monotonic() - start) / 60, 1),
    }


def main():
    parser = cli.Parser("tests.standin.soak", __doc__, [("--games 10", "a short run")])
    parser.add_argument("--games", type=cli.whole(1), default=100, metavar="N")
    parser.add_argument("--sims", type=cli.whole(1), default=16, metavar="N", help="for each move")
    parser.add_argument("--faults", type=float, default=0.03, metavar="P", help="for each diff")
    parser.add_argument("--checkpoint", metavar="FILE", help="instead of nexus")
    parser.add_seed()
    args = parser.parse_args()
    figures = soak(args.games, args.seed or 0, args.faults, args.sims, args.checkpoint)
    print(json.dumps(figures, indent=2))
    return int(any(figures[name] for name in FAILURES))


if __name__ == "__main__":
    cli.run(main)
