"""Trains sb3-contrib's MaskablePPO on Catan in Gymnasium, then plays it against random."""

import time
from statistics import fmean, stdev
from typing import Any

from catan.engine import Phase
from nn.env import GameEnv
from search.support import cli

FIRST_TEST_SEED = 10**6


def measure(model: Any, env: GameEnv, games: int) -> str:
    """The games won, and how many pips the two opening settlements of each side stand on."""
    won, leads = 0, []
    for number in range(games):
        (observation, _), done, opened = env.reset(seed=FIRST_TEST_SEED + number), False, False
        while not done:
            state = env.game.state
            if not opened and state.phase > Phase.SETUP_ROAD:
                own, other = (sum(state.production(seat)) for seat in (env.seat, 1 - env.seat))
                leads.append(own - other)
                opened = True
            action, _ = model.predict(observation, action_masks=env.action_masks())
            observation, reward, over, capped, _ = env.step(int(action))
            done = over or capped
        won += reward > 0
    margin = 1.96 * stdev(leads) / games**0.5
    return f"won {won} of {games}; opens on {fmean(leads):+.1f} ± {margin:.1f} pips over random"


def main() -> None:
    parser = cli.Parser("benchmarks.gym_ppo", __doc__)
    parser.add_argument("--steps", type=cli.whole(1), default=1_000_000, help="of training")
    parser.add_argument("--games", type=cli.whole(2), default=200, help="of each test")
    parser.add_argument("--default-observation", action="store_true", help="instead of places")
    parser.add_seed()
    options = parser.parse_args()

    import torch
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.env_util import make_vec_env

    def environment() -> GameEnv:
        return GameEnv(
            "catan", "random", blocks=None if options.default_observation else ["places"]
        )

    torch.set_num_threads(1)
    seed = options.seed or 0
    model = MaskablePPO(
        "MlpPolicy",
        make_vec_env(environment, n_envs=32, seed=seed),
        n_steps=256,
        batch_size=512,
        n_epochs=4,
        gamma=0.997,
        gae_lambda=0.98,
        seed=seed,
    )
    began = time.process_time()
    model.learn(options.steps)
    minutes = (time.process_time() - began) / 60
    print(f"after {minutes:.1f} CPU minutes: {measure(model, environment(), options.games)}")


if __name__ == "__main__":
    cli.run(main)
