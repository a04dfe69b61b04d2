"""A PettingZoo environment, in which agents hold all the seats."""

import operator
import random
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from nn.env.setting import Setting
from search.game import CHANCE_TURN, GAME_OVER, Game
from search.results import value_of
from search.support import cli

try:
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(cli.explain(error), name=error.name) from None


def aec_env(
    game: str | Game,
    *,
    blocks: Sequence[str] | None = None,
    offers: bool = True,
    render_mode: str | None = None,
) -> AECEnv:
    """The game for PettingZoo, with the agents `player_0`, `player_1` and so on by seat.

    Each reward is that seat's result, at the end. An action outside the mask ends the game with -1
    for its agent. The game's move limit truncates it.

    Args:
        game, blocks, render_mode: As for GameEnv.
        offers: Whether agents may make offers to each other, in a game that has them.
    """
    setting = Setting(game, blocks, render_mode)
    if offers and blocks is None:
        setting = Setting(setting.game, setting.game.offer_blocks(), render_mode)
    return OrderEnforcingWrapper(GameAEC(setting, offers, render_mode))


class GameAEC(AECEnv):  # type: ignore[misc]
    def __init__(self, setting: Setting, offers: bool, render_mode: str | None) -> None:
        super().__init__()
        self.game, self.render_mode = setting.game, render_mode
        self._encoder, self._offers, self._rng = setting.encoder, offers, random.Random()
        self.metadata = {"name": self.game.name, "render_modes": ["ansi"]}
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.num_seats)]
        actions = self.game.num_actions
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=setting.observation_space(),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng.seed(operator.index(seed))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection, self._moves = self.agents[0], 0
        self.game.reset(self._rng.getrandbits(48))
        self._move_on()

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.possible_agents.index(agent)
        mask = np.zeros(self.game.num_actions, np.int8)
        if self.game.turn() == GAME_OVER:
            return {"observation": np.zeros(self._encoder.shape, np.float32), "action_mask": mask}
        if self.game.turn() == seat:
            mask[self._legal] = 1
        return {"observation": self._encoder.observation(self.game, seat)[0], "action_mask": mask}

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
        elif action is None or action not in self._legal:
            self.rewards[agent], self.infos[agent] = -1.0, {"illegal": True}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        else:
            self.game.play(int(action))
            self._moves += 1
            self._move_on()

    def render(self) -> str | None:
        seat = self.possible_agents.index(self.agent_selection)
        return self.game.describe(seat) if self.render_mode else None

    def close(self) -> None:
        pass

    def _move_on(self) -> None:
        """Through chance, to the next decision or the end."""
        game = self.game
        while (turn := game.turn()) == CHANCE_TURN:
            game.play(game.sample_outcome(self._rng.getrandbits(48)))
        self._legal = game.actions() + (game.offers() if self._offers else [])
        if turn != GAME_OVER:
            self.agent_selection = self.possible_agents[turn]
        if turn == GAME_OVER or self._moves >= game.max_moves:
            ends = self.terminations if turn == GAME_OVER else self.truncations
            for seat, agent in enumerate(self.agents):
                self.rewards[agent], ends[agent] = value_of(game.shares(), seat), True
            self._accumulate_rewards()
