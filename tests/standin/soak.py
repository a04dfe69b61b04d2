"""Many games of nexus in headless Chromium on the stand-in, with faults and the ranked clocks."""

import argparse
import contextlib
import io
import json
import multiprocessing
import os
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from catan.analysis.records.record import Resync, state_after
from catan.engine import Board, Kind, Move, Phase, Rules, State
from colonist_bridge import command, load_record
from search.support import cli
from tests.standin.browser import bridges_own_browser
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
    "lost request": 3,
    "stale snapshot": 5,
    "unknown types": 10,
    "offer": 20,
    "resignation": 0.3,
}
FAULTS_OF_MORE = {"lost answer": 5, "slow answer": 2, "page declines": 30, "resignation": 5}
RULES = [
    Rules(),
    Rules(),
    Rules(),
    Rules(points=10, discard_limit=7, friendly_robber=False, balanced_dice=False),
]
FAILURES = (
    *("illegal_moves", "repeated_moves", "timeouts", "unanswered_offers", "page_stalls"),
    *("yeses_taken_back", "undetected_mismatches", "bad_records"),
)


def new_game(seed, rules=None, seats=2, people=0.0):
    """A game against bots, and the seat that is left for the bridge.

    `people` is the chance that another seat is shown as a person, and moves as one.
    """
    if rules is None and seats > 2:
        rules = Rules(seats=seats, friendly_robber=seed % 3 == 2, balanced_dice=seed % 7 > 3)
    rules = rules or RULES[seed // 2 % len(RULES)]
    rng, seat = random.Random(seed), seed % rules.seats
    board, is_random = Board.generate(seed), seed % 5 == 4
    state = State(with_shuffled_numbers(board, rng) if is_random else board, rules)
    colours = tuple(rng.sample(range(1, 13), rules.seats))
    bots = tuple(other != seat and rng.random() >= people for other in range(rules.seats))
    game = Game(state, Chance(seed), colours, bots, viewers=[seat])
    game.header = {"gameSettings": {"mapSetting": 2 if is_random else 0}}
    return game, seat


def with_shuffled_numbers(board, rng):
    """As on the site's "Base Random" map."""
    tokens = rng.sample([number for number in board.numbers if number], 18)
    return replace(board, numbers=tuple(number and tokens.pop() for number in board.numbers))


def random_faults(seed, rate, seats=2):
    rng, faults = random.Random(seed), FAULTS if seats == 2 else FAULTS | FAULTS_OF_MORE
    return lambda _: rng.choices([*faults], faults.values())[0] if rng.random() < rate else None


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
            if isinstance(event, Resync) or event.kind is not Kind.REVEAL:
                self._state = state_after(self._state, event)
            self._check(seat)
        self._events = len(record.events)

    def _check(self, seat):
        history, self.checked = self._game.history, self.checked + 1
        later = range(self._at, len(history))
        found = next((at for at in later if is_true(self._state, history[at], seat)), None)
        if found is None:
            self.mismatches.append(self._state.position())
        self._at = self._at if found is None else found


def is_true(belief, truth, seat):
    """All that the seat sees is equal, and the belief allows the true hands."""
    if belief.phase in (Phase.ANSWER, Phase.PARTNER):  # the server's state holds no offers
        belief = belief.after(Move(Kind.WITHDRAW))
    if (truth.turns_done, truth.bank) != (belief.turns_done, belief.bank):
        return False
    ours, theirs = belief.position(), truth.view(seat).position()
    if truth.winner not in (None, seat) and belief.winner is None:  # by cards that are still hidden
        theirs = replace(theirs, phase=ours.phase)
    return _without_hands(ours) == _without_hands(theirs) and _allows(belief, truth, seat)


def _without_hands(position):
    seats = tuple(replace(held, hand=(), unknown_resources=0) for held in position.seats)
    return replace(position, seats=seats, unseen_resources=())


def _allows(belief, truth, seat):
    hands = (truth.hand(other) in belief.hand_odds(other) for other in range(truth.rules.seats))
    return belief.hand(seat) == truth.hand(seat) and all(hands)


def record_is_true(path, game):
    record = load_record(Path(path).read_bytes())
    last, truth = record.states()[-1], game.state
    points = all(last.points(seat) == truth.points(seat) for seat in game.seats)
    return record.winner == game.winner and points and _allows(last, truth, record.own_seat)


def play(site, port, games, *arguments, seed=0, checkpoint=None):
    """Run the bridge's command in this process. Returns its witness and its results.

    Without a `port` it takes its own browser.
    """
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    parser.set_defaults(games=games, seed=seed, checkpoint=checkpoint, json=True)
    args = parser.parse_args(["--url", site.url, *["--port", str(port)] * bool(port), *arguments])
    witness = Witness(site.host)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        command.run(args, witness)
    return witness, [json.loads(line) for line in output.getvalue().splitlines()]


def soak(seeds, rate, sims, checkpoint, seats):
    """One game for each of `seeds`, in one tab. Returns the counts."""
    games, seed = len(seeds), seeds[0]
    seatings = (new_game(each, seats=seats, people=0.5 * (seats > 2)) for each in seeds)
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        os.environ["CATAN_NEXUS_HOME"] = folder
        stack.enter_context(bridges_own_browser())
        site = stack.enter_context(StandIn(seatings, random_faults(seed, rate, seats)))
        site.host.pause_between_games, site.host.forgetfulness = 1, min(5 * rate, 1)
        site.host.slowness = min(15 * rate, 1)
        flags = ["--sims", str(sims), "--vs-people"]
        witness, results = play(site, None, games, *flags, seed=seed, checkpoint=checkpoint)
        played, ledger = [game for game, _ in site.host.played], site.host.ledger
        pairs = zip(results, played, strict=False)
        good = sum(record_is_true(result["record"], game) for result, game in pairs)
        records = [load_record(Path(result["record"]).read_bytes()) for result in results]
    if ledger.crashes:
        raise RuntimeError(f"the stand-in failed: {ledger.crashes}")
    for lead_up in ledger.lead_ups:
        print(f"The last of these actions was a repeat: {lead_up}", file=sys.stderr)
    return {
        "games": len(results),
        "wins": sum(result["winner"] == result["seat"] for result in results),
        "actions": len(ledger.actions),
        "trading": Counter(filter(None, (_trading(*sent) for sent in ledger.actions))),
        "states_checked": witness.checked,
        "faults": ledger.faults,
        "jumps_in_records": sum(isinstance(e, Resync) for r in records for e in r.events),
        "illegal_moves": len(ledger.wrong),
        "repeated_moves": len(ledger.repeated) + ledger.forced_reconnects,
        "timeouts": ledger.timeouts,
        "timeouts_during_faults": ledger.timeouts_in_faults,
        "unanswered_offers": ledger.unanswered,
        "yeses_taken_back": ledger.taken_back,
        "page_stalls": ledger.page_stalls,
        "undetected_mismatches": len(witness.mismatches),
        "bad_records": games - good,
    }


def _trading(action, payload):
    if action == 49 and not payload["isBankTrade"]:
        return "counter-offers" if payload["counterOfferInResponseToTradeId"] else "offers"
    if action == 50:
        return {0: "yes", 1: "no or withdrawn"}.get(payload["response"])
    return "deals" if action == 51 else None


def main():
    parser = cli.Parser("tests.standin.soak", __doc__, [("--games 10", "a short run")])
    parser.add_argument("--games", type=cli.whole(1), default=100, metavar="N")
    parser.add_argument("--seats", type=cli.whole(2, 4), default=2, metavar="N")
    parser.add_argument("--sims", type=cli.whole(1), default=16, metavar="N", help="for each move")
    parser.add_argument("--faults", type=float, default=0.03, metavar="P", help="for each diff")
    parser.add_argument("--checkpoint", metavar="FILE", help="instead of nexus")
    parser.add_argument(
        "--jobs", type=cli.whole(1), default=1, metavar="N", help="browsers at once, one to a core"
    )
    parser.add_seed()
    args = parser.parse_args()
    start, first, jobs = time.monotonic(), (args.seed or 0) * args.games, min(args.jobs, args.games)
    seeds = range(first, first + args.games)
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        how = (args.faults, args.sims, args.checkpoint, args.seats)
        shares = [pool.submit(soak, seeds[job::jobs], *how) for job in range(jobs)]
        figures, *others = (share.result() for share in shares)
    figures = {name: sum((other[name] for other in others), own) for name, own in figures.items()}
    print(json.dumps(figures | {"minutes": round((time.monotonic() - start) / 60, 1)}, indent=2))
    return int(any(figures[name] for name in FAILURES))


if __name__ == "__main__":
    cli.run(main)
