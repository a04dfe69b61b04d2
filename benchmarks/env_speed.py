"""Steps a second of Catan's Gymnasium environments against random, in the CPU time of one core."""

import time

from search.support import cli


def speed(game: str, blocks: list[str] | None, games: int, steps: int, seed: int) -> float:
    """With `games` in a vector, or with 0 in a single environment."""
    import gymnasium
    import numpy as np

    name, rng, spent = "nn.env:nexus/Game-v0", np.random.default_rng(seed), 0.0
    make = gymnasium.make_vec if games else gymnasium.make
    env = make(name, game=game, blocks=blocks, **({"num_envs": games} if games else {}))
    _, info = env.reset(seed=seed)
    for _ in range(calls := max(steps // (games or 10), 1)):
        mask = info["action_mask"][..., :300]  # offers come after these, and are never allowed
        actions = (mask * (1 + rng.random(mask.shape, np.float32))).argmax(-1)
        began = time.thread_time()
        _, _, over, capped, info = env.step(actions)
        if not games and (over or capped):
            _, info = env.reset()
        spent += time.thread_time() - began
    return calls * (games or 1) / spent


def main() -> None:
    parser = cli.Parser("benchmarks.env_speed", __doc__)
    parser.add_argument("--games", type=cli.whole(1), default=64, help="in the vector")
    parser.add_argument("--steps", type=cli.whole(1), default=200_000, help="of the vector")
    parser.add_seed()
    options = parser.parse_args()
    for game in ("catan", "catan,seats=4"):
        for blocks in (["places"], None):
            one, many = (
                speed(game, blocks, games, options.steps, options.seed or 0)
                for games in (0, options.games)
            )
            print(f"{game:14} {'places' if blocks else 'default':8} {one:9,.0f} {many:9,.0f}")


if __name__ == "__main__":
    cli.run(main)
