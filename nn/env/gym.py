"""Gymnasium environments, in which an agent plays against one of our players."""

import operator
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from nn.env import tables
from nn.env.setting import Setting
from nn.players import ROSTER
from search.game import Game
from search.players import Roster

Observation = NDArray[np.float32]
Flags = NDArray[np.bool_]
Info = dict[str, Any]


class GameEnv(gymnasium.Env[Observation, np.int64]):
    """The agent holds one seat, drawn anew for each episode unless `seat` fixes it.

    The reward is the game's result, at its end. The legal actions are in `info["action_mask"]`
    and action_masks(); any other ends the episode with -1. The observation is the encoder's, and
    all zeros once the game is over. The game's move limit truncates an episode.

    Args:
        game: a Game, or a name such as "catan", "gomoku,size=9" or "my_game:Nim".
        opponent: the player in the other seats, such as "random" or "nexus:200".
        seat: the agent's seat.
        render_mode: "ansi" makes render() give the position as text.
        roster: what makes the opponent from its name.
        blocks: the feature blocks of the observation, such as ["places"] in Catan, or "nexus" for
            those that the shipped net reads.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: str | Game,
        opponent: str = "random",
        seat: int | None = None,
        render_mode: str | None = None,
        roster: Roster = ROSTER,
        blocks: Sequence[str] | None = None,
    ) -> None:
        setting = Setting(game, blocks, render_mode)
        self._table, self._encoder = _table(setting.game, opponent, seat, roster), setting.encoder
        self.game, self.render_mode = self._table.game, render_mode
        self.observation_space = setting.observation_space()
        self.action_space = gymnasium.spaces.Discrete(self.game.num_actions)

    @property
    def seat(self) -> int:
        return self._table.seat

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=None if seed is None else operator.index(seed))
        self._table.seed(int(self.np_random.integers(2**48)))
        observation, *_, info = self._step(None)
        return observation, info

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, Info]:
        if not self._table.is_running:
            raise gymnasium.error.ResetNeeded("no episode is under way: call reset()")
        return self._step(_numbers(action))

    def action_masks(self) -> Flags:
        """For each action, whether the agent may take it now."""
        return _mask(self._table)

    def render(self) -> Any:
        return self.game.describe(self.seat) if self.render_mode else None

    def _step(
        self, actions: NDArray[np.int64] | None
    ) -> tuple[Observation, float, bool, bool, Info]:
        seen, rewards, over, capped, info = tables.step([self._table], self._encoder, actions)
        mask, illegal = info["action_mask"][0], bool(info["illegal"][0])
        info = {"action_mask": mask, "seat": self.seat, "illegal": illegal}
        return seen[0], float(rewards[0]), bool(over[0]), bool(capped[0]), info


class VectorGameEnv(VectorEnv[Observation, Any, Any]):
    """So many GameEnvs, stepped in one native loop. The other arguments are those of GameEnv.

    The step after the end of an episode ignores its action, and starts the next.
    """

    metadata = GameEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        game: str | Game,
        opponent: str = "random",
        seat: int | None = None,
        render_mode: str | None = None,
        roster: Roster = ROSTER,
        blocks: Sequence[str] | None = None,
        num_envs: int = 1,
    ) -> None:
        if num_envs < 1:
            raise ValueError(f"num_envs must be 1 or more, not {num_envs}")
        setting = Setting(game, blocks, render_mode)
        self._tables = [_table(setting.game, opponent, seat, roster) for _ in range(num_envs)]
        self._encoder, self._has_begun = setting.encoder, False
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space = setting.observation_space()
        self.single_action_space = gymnasium.spaces.Discrete(setting.game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        if options:
            raise ValueError(f"reset() takes no options, but was given {', '.join(options)}")
        super().reset(seed=None if seed is None else operator.index(seed))
        for table in self._tables:
            table.seed(int(self.np_random.integers(2**48)))
        self._has_begun = True
        observations, *_, info = tables.step(self._tables, self._encoder, None)
        return observations, self._marked(info)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Info]:
        if not self._has_begun:
            raise gymnasium.error.ResetNeeded("no episode is under way: call reset()")
        seen, rewards, over, capped, info = tables.step(
            self._tables, self._encoder, _numbers(actions)
        )
        return seen, rewards, over, capped, self._marked(info)

    def action_masks(self) -> Flags:
        """For each environment and action, whether the agent may take it now."""
        return np.stack([_mask(table) for table in self._tables])

    def render(self) -> Any:
        return tuple(t.game.describe(t.seat) for t in self._tables) if self.render_mode else None

    def _marked(self, info: Info) -> Info:
        """Gymnasium marks the environments that have a key, and here all do."""
        return info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}


def _table(game: Game, opponent: str, seat: int | None, roster: Roster) -> tables.Table:
    if seat not in (None, *range(game.num_seats)):
        raise ValueError(f"{game.name} has no seat {seat}")
    if opponent is None and game.num_seats == 1:
        opponent = "random"
    if not isinstance(opponent, str):
        raise ValueError(
            f'opponent must name a player, such as "random", not {opponent!r}. '
            "To play every seat yourself, use nn.env.aec_env"
        )
    player = None if opponent == "random" else roster.player(opponent, game)
    return tables.Table(game.copy(), player, seat)


def _numbers(actions: ArrayLike) -> NDArray[np.int64]:
    given = np.asarray(actions).ravel()
    if given.dtype.kind not in "iu" and (given.dtype.kind != "f" or np.any(given % 1)):
        raise ValueError(f"an action is a whole number, not {actions!r:.60}")
    return given.astype(np.int64, copy=False)


def _mask(table: tables.Table) -> Flags:
    mask = np.zeros(table.game.num_actions, np.bool_)
    if table.game.turn() == table.seat:
        mask[table.game.actions()] = True
    return mask
