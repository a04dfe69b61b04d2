"""python -m benchmarks.suite: judge a net in seconds, on positions that have been played out.

`make` picks positions from a net's games and plays them out, and `score` compares nets with that.
Figures are in percent of win chance, with the noise of the rollouts taken off. A position gives the
error of its value. A decision gives the squared error of the gaps between the ends of its best
lines, and what the net's favourite end gains on the first net's. The ends get the corrections that
they would get in a race.
"""

import gzip
import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catan.agent import CatanGame
from catan.agent.players import corrected, for_any_seats
from catan.agent.profile import ROLLOUTS, SETTINGS
from catan.benchmarks.speed import native_net
from catan.engine import Phase
from nn.config import Config, Labels, SelfPlay
from nn.experience.rollout_play import RolloutPlay
from search.decide.rollouts import Rollouts
from search.game import GAME_OVER
from search.support import cli

SUITE = Path(__file__).with_name("suite.json.gz")
TURNS = {"end of setup": 0, "turn 30": 26}  # after the setup
KINDS = (*TURNS, "opening", "decision")
ROLLS, WHOLE_GAME = 16, 200  # of a rollout after a decision, and one that few games outlast
SHARE = 0.15  # of a game's decisions are picked

Case = dict[str, Any]  # a board's seed, the steps from it, and the lines that are compared


def ends_of(case: Case) -> list[CatanGame]:
    game = CatanGame(seats=case["seats"])
    game.reset(case["seed"])
    for step in case["steps"]:
        game.play(step)
    ends = [game.copy() for _ in case["lines"]]
    for end, line in zip(ends, case["lines"], strict=True):
        for action in line:
            end.play(action)
    return ends


def picked(kind: str, player: RolloutPlay, rng: random.Random) -> Iterator[Case]:
    """Endlessly, from games that are played as the trainer plays those that it labels."""
    game = player.game
    assert isinstance(game, CatanGame)
    while True:
        for search, opening in player.decisions():
            case: Case = {"kind": kind, "seats": game.num_seats, "seed": player.seed}
            case |= {"steps": player.steps.copy(), "viewer": game.turn(), "lines": [[]]}
            if kind in TURNS and game.state.turns_done > (turn := 2 * case["seats"] + TURNS[kind]):
                # That turn may have had no choice after its roll, so go back from a later one.
                while (at := ends_of(case)[0].state).turns_done > turn or at.phase != Phase.DICE:
                    case["steps"].pop()
                yield case
                break
            if kind == "opening" and not opening:
                break
            if kind not in TURNS and opening == (kind == "opening") and rng.random() < SHARE:
                case["lines"] = [finalist.line for finalist in player.finalists(search)]
                if len(case["lines"]) > 1 and all(e.turn() != GAME_OVER for e in ends_of(case)):
                    yield case


def made(kind: str, name: str, seats: int, rollouts: int, seed: int) -> Iterator[Case]:
    """Cases with the viewer's chance at each end, and the variance of that value or of its gaps."""
    net = native_net(name, seats)
    play = SelfPlay(opening_moves=4 * seats, opening_temperature=0.7, give_up=0.1)
    config = Config(selfplay=play, search=replace(SETTINGS, c_puct=ROLLOUTS.settings.c_puct))
    player = RolloutPlay(CatanGame(seats=seats), net.encoder, net, config, seed)
    horizon = {"opening": Labels.opening_horizon, "decision": ROLLS}.get(kind, WHOLE_GAME)
    for case in picked(kind, player, random.Random(seed)):
        found = player.played_out(ends_of(case), case["viewer"], rollouts, horizon)
        chances = 100 * found[:, :, case["viewer"]]
        compared = chances if kind in TURNS else gaps(chances)
        case["chances"] = chances.mean(1).round(2).tolist()
        yield case | {"noise": round(float(compared.var(1, ddof=1).mean()) / rollouts, 3)}


def gaps(chances: Sequence[float] | NDArray[np.float64]) -> NDArray[np.float64]:
    """Of each end to the first, which the search chose."""
    return np.subtract(chances[1:], chances[0])


def judged(cases: list[Case], name: str, seats: int) -> NDArray[np.float64]:
    """For each case, the net's squared error, and the chance at its favourite end."""
    net, rows = corrected(native_net(name, seats)), []
    rollouts = Rollouts(net, ROLLOUTS.settings, ROLLOUTS.simulations)
    for case in cases:
        viewer, chances, ends = case["viewer"], case["chances"], ends_of(case)
        own = np.array([100 * net.chances(end, viewer)[viewer] for end in ends])
        if net.corrects and case["kind"] == "decision":
            share = ROLLOUTS.terms(ends_of(case | {"lines": [[]]})[0]).correction
            own += [100 * share * rollouts.correction(end, viewer)[viewer] for end in ends]
        misses = np.subtract(own, chances)
        errors = np.square(misses if case["kind"] in TURNS else gaps(misses))
        rows.append((errors.mean() - case["noise"], chances[int(np.argmax(own))]))
    return np.array(rows)


def with_interval(numbers: NDArray[np.float64], sign: str = "") -> str:
    return f"{numbers.mean():{sign}.3f} ± {1.96 * numbers.std() / len(numbers) ** 0.5:.3f}"


def score(cases: list[Case], names: list[str], seats: int) -> Iterator[str]:
    for kind in KINDS:
        own = [case for case in cases if (case["kind"], case["seats"]) == (kind, seats)]
        results = [judged(own, name, seats).T for name in names if own]
        for name, (errors, chances) in zip(names, results, strict=False):
            figures = f"squared error {with_interval(errors)}"
            if kind in TURNS:
                figures += f", error {max(errors.mean(), 0) ** 0.5:.1f}"
            if name != names[0]:
                figures += f", change {with_interval(errors - results[0][0], '+')}"
            if name != names[0] and kind not in TURNS:
                figures += f", gain {with_interval(chances - results[0][1], '+')}"
            yield f"{kind}, {len(own):,} cases, {name}: {figures}"


def main() -> None:
    examples = [
        ("score nexus runs/more", "compare two nets"),
        ("make nexus --kind decision --seats 4", "replace one part of the suite"),
    ]
    parser = cli.Parser("benchmarks.suite", __doc__, examples)
    parser.add_argument("task", choices=("make", "score"))
    parser.add_argument("nets", nargs="+", metavar="NET")
    parser.add_argument("--suite", type=Path, default=SUITE)
    parser.add_argument("--seats", type=int, choices=(2, 3, 4), help="default: 2, or else 4")
    parser.add_argument("--kind", choices=KINDS, default="decision", help="to make")
    parser.add_argument("--cases", type=cli.whole(1), default=5000, help="to make")
    parser.add_argument("--rollouts", type=cli.whole(2), default=16)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    name, path = options.nets[0], options.suite
    seats, _ = for_any_seats(lambda seats: native_net(name, seats), options.seats)
    is_new = options.task == "make" and not path.exists()
    cases = [] if is_new else json.loads(gzip.decompress(path.read_bytes()))
    if options.task == "score":
        print(*score(cases, options.nets, seats), sep="\n")
        return
    cases = [case for case in cases if (case["kind"], case["seats"]) != (options.kind, seats)]
    new = made(options.kind, name, seats, options.rollouts, options.seed)
    cases += [next(new) for _ in range(options.cases)]
    path.write_bytes(gzip.compress(json.dumps(cases, separators=(",", ":")).encode(), mtime=0))


if __name__ == "__main__":
    cli.run(main)
