"""python -m benchmarks.suite: judge a net in seconds, on positions that have been played out.

`choose` picks the positions, `roll` plays each out, and `score` compares nets with that.
A net's error is in points of win chance, with the noise of the rollouts taken off. Its loss is what
its choice among a decision's candidates gives away, by one move of lookahead. Noise makes the best
candidate look better than it is, which adds the same amount to the loss of every net.
"""

import gzip
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from catan.agent import ROSTER, CatanGame
from catan.agent.players import corrected
from catan.agent.profile import ROLLOUTS
from catan.benchmarks.speed import native_net
from catan.engine import Phase
from search.decide.lookahead import Lookahead
from search.decide.rollouts import Rollouts
from search.game import CHANCE_TURN, GAME_OVER
from search.support import cli

SUITE = Path(__file__).with_name("suite.json.gz")
KINDS = {"end of setup": 500, "turn 30": 200, "opening": 300, "close": 600}
TURNS = {"end of setup": 4, "turn 30": 30}
ROLLS = 200  # the horizon of a rollout, which few games reach
CLOSE = 0.02  # in win chance, between the two best moves

Case = dict[str, Any]  # a board's seed, the steps from it, and the moves that are compared


def walk(name: str, rng: random.Random) -> Iterator[tuple[CatanGame, Case]]:
    game, seed = CatanGame(), rng.getrandbits(48)
    player, steps = ROSTER.player(f"{name}:32", game, seed), list[int]()
    game.reset(seed)
    while game.turn() != GAME_OVER:
        yield game, {"seed": seed, "steps": steps.copy()}
        is_chance = game.turn() == CHANCE_TURN
        steps.append(game.sample_outcome(rng.getrandbits(64)) if is_chance else player.choose(game))
        game.play(steps[-1])


def one_case(kind: str, name: str, lookahead: Lookahead, rng: random.Random) -> Case:
    turn = TURNS.get(kind, rng.randrange(4) if kind == "opening" else rng.randrange(4, 50))
    for game, case in walk(name, rng):
        if game.state.turns_done < turn:
            continue
        if kind in TURNS and game.state.phase is Phase.DICE:
            return case | {"kind": kind, "viewer": 0, "moves": [None]}
        if kind in TURNS or game.turn() == CHANCE_TURN or len(game.actions()) < 2:
            continue
        values = {move: chances[game.turn()] for move, chances in lookahead.chances(game).items()}
        moves = sorted(values, key=values.__getitem__, reverse=True)[
            : 4 if kind == "opening" else 3
        ]
        best, second = values[moves[0]], values[moves[1]]
        if kind == "opening" or (best - second < CLOSE and abs(best) < 0.8):
            return case | {"kind": kind, "viewer": game.turn(), "moves": moves}
    return one_case(kind, name, lookahead, rng)


def game_of(case: Case) -> CatanGame:
    game = CatanGame()
    game.reset(case["seed"])
    for step in case["steps"]:
        game.play(step)
    return game


def after(game: CatanGame, move: int | None) -> CatanGame:
    game = game.copy()
    if move is not None:
        game.play(move)
    return game


def roll(cases: list[Case], name: str, rollouts: int) -> None:
    """Give each case the viewer's win chance after each move, and that mean's variance."""
    player = Rollouts(native_net(name), ROLLOUTS.settings, ROLLOUTS.simulations)
    for number, case in enumerate(cases):
        game, viewer, results = game_of(case), case["viewer"], []
        for seed in range(number * rollouts, (number + 1) * rollouts):
            game.redeal(viewer, seed)
            ends = [after(game, move) for move in case["moves"]]
            results.append([player.run(end, viewer, [seed], ROLLS)[0][-1][viewer] for end in ends])
        chances = 100 * np.array(results)
        case["chances"] = chances.mean(0).round(2).tolist()
        case["variances"] = (chances.var(0, ddof=1) / rollouts).round(3).tolist()


def score(cases: list[Case], name: str) -> str:
    net, kinds = corrected(native_net(name)), {case["kind"] for case in cases}
    found = {kind: list[float]() for kind in KINDS if kind in kinds}
    for case in cases:
        game, viewer, chances = game_of(case), case["viewer"], case["chances"]
        own = [100 * net.chances(after(game, move), viewer)[viewer] for move in case["moves"]]
        if case["kind"] in TURNS:
            found[case["kind"]].append((own[0] - chances[0]) ** 2 - case["variances"][0])
        else:
            found[case["kind"]].append(max(chances) - chances[int(np.argmax(own))])
    figures = []
    for kind, numbers in found.items():
        mean, half = np.mean(numbers), 1.96 * np.std(numbers) / len(numbers) ** 0.5
        if kind in TURNS:
            low, error, high = np.sqrt(np.maximum(0, [mean - half, mean, mean + half]))
            figures.append(f"{kind} error {error:.1f} ({low:.1f} to {high:.1f})")
        else:
            figures.append(f"{kind} loss {mean:.2f} ± {half:.2f}")
    return f"{name}: {', '.join(figures)}"


def main() -> None:
    examples = [
        ("score nexus runs/more", "compare two nets"),
        ("choose nexus --suite new.json.gz", "pick new positions from a net's games"),
        ("roll nexus --suite new.json.gz", "and play them out with it"),
    ]
    parser = cli.Parser("benchmarks.suite", __doc__, examples)
    parser.add_argument("task", choices=("choose", "roll", "score"))
    parser.add_argument("nets", nargs="+", metavar="NET")
    parser.add_argument("--suite", type=Path, default=SUITE)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS, help="to choose")
    parser.add_argument("--rollouts", type=cli.whole(2), default=64)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    name, rng = options.nets[0], random.Random(options.seed)
    if options.task == "choose":
        lookahead = Lookahead(native_net(name))
        kinds = [kind for kind in options.kinds for _ in range(KINDS[kind])]
        cases = [one_case(kind, name, lookahead, rng) for kind in kinds]
    else:
        cases = json.loads(gzip.decompress(options.suite.read_bytes()))
    if options.task == "score":
        print(*(score(cases, name) for name in options.nets), sep="\n")
        return
    if options.task == "roll":
        roll(cases, name, options.rollouts)
    options.suite.write_bytes(gzip.compress(json.dumps(cases).encode(), mtime=0))


if __name__ == "__main__":
    cli.run(main)
