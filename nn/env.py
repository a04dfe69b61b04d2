"""Any game as a Gymnasium environment. Importing this module registers `nexus/Game-v0`."""

import operator
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from nn.players import ROSTER
from search import games
from search.encoder import Encoder
from search.game import CHANCE_TURN, GAME_OVER, Game
from search.matches import console
from search.players import Roster
from search.results import value_of
from search.support import cli

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(cli.explain(error), name=error.name) from None

__all__ = ["GameEnv"]

Observation = NDArray[np.float32]
MOST_DEALS = 1000  # tries at a game that lasts until the agent's first move


class GameEnv(gymnasium.Env[Observation, np.int64]):
    """The agent holds one seat, drawn anew for each episode unless `seat` fixes it.

    The reward is the game's result, at its end. The legal actions are in `info["action_mask"]`
    and action_masks(); any other ends the episode with -1. The observation is the encoder's, and
    all zeros once the game is over. The game's move limit truncates an episode.

    Args:
        game: a Game, or a name such as "catan", "gomoku,size=9" or "my_game:Nim".
        opponent: the player in the other seat, such as "random" or "nexus:200".
        seat: the agent's seat, 0 or 1.
        render_mode: "ansi" makes render() give the position as text.
        roster: what makes the opponent from its name.
        blocks: the feature blocks of the observation, such as ["places"] in Catan.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 1}  # type: ignore[misc]

    def __init__(
        self,
        game: str | Game,
        opponent: str = "random",
        seat: int | None = None,
        render_mode: str | None = None,
        roster: Roster = ROSTER,
        blocks: Sequence[str] | None = None,
    ) -> None:
        self.game = games.load(game) if isinstance(game, str) else game.copy()
        if seat not in (None, *range(self.game.num_seats)):
            raise ValueError(f"{self.game.name} has no seat {seat}")
        if render_mode not in (None, "ansi"):
            raise ValueError(f"the only render mode is 'ansi', not {render_mode!r}")
        self.render_mode, self.seat = render_mode, seat or 0
        self._seats = range(self.game.num_seats) if seat is None else [seat]
        self._opponent = roster.player(opponent, self.game)
        self._encoder = _encoder(self.game, blocks)
        self._moves, self._running = 0, False
        most = np.finfo(np.float32).max
        self.observation_space = gymnasium.spaces.Box(-most, most, self._encoder.shape)
        self.action_space = gymnasium.spaces.Discrete(self.game.num_actions)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=None if seed is None else operator.index(seed))
        for _ in range(MOST_DEALS):
            self.seat, self._moves = int(self.np_random.choice(self._seats)), 0
            self.game.reset(self._new_seed())
            self._opponent.start(self._new_seed())
            self._play_others()
            self._running = self.game.turn() == self.seat
            if self._running:
                return self._observation(), self._info()
        raise ValueError(f"{self.game.name} always ends before seat {self.seat} has a move")

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._running:
            raise gymnasium.error.ResetNeeded("no episode is under way: call reset()")
        if action not in self.game.actions():
            self._running = False
            return self._observation(), -1.0, True, False, self._info(illegal=True)
        self.game.play(int(action))
        self._moves += 1
        self._play_others()
        over = self.game.turn() == GAME_OVER
        capped = not over and self._moves >= self.game.max_moves
        self._running = not (over or capped)
        reward = 0.0 if self._running else value_of(self.game.shares(), self.seat)
        return self._observation(), reward, over, capped, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """For each action, whether the agent may take it now."""
        mask = np.zeros(self.game.num_actions, np.bool_)
        if self.game.turn() == self.seat:
            mask[self.game.actions()] = True
        return mask

    def render(self) -> Any:
        return console.picture(self.game, self.seat) if self.render_mode else None

    def _play_others(self) -> None:
        # Going on past the limit to the agent's move gives a truncated episode a true last state.
        while (turn := self.game.turn()) not in (self.seat, GAME_OVER):
            if turn == CHANCE_TURN:
                self.game.play(self.game.sample_outcome(self._new_seed()))
            elif self._moves >= 2 * self.game.max_moves:
                return
            else:
                self.game.play(self._opponent.choose(self.game))
                self._moves += 1

    def _new_seed(self) -> int:
        return int(self.np_random.integers(2**48))

    def _observation(self) -> Observation:
        if self.game.turn() == GAME_OVER:
            return np.zeros(self._encoder.shape, np.float32)
        return self._encoder.observation(self.game, self.seat)[0]

    def _info(self, illegal: bool = False) -> dict[str, Any]:
        mask = self.action_masks().astype(np.int8)  # as Discrete.sample() wants it
        return {"action_mask": mask, "seat": self.seat, "illegal": illegal}


def _encoder(game: Game, blocks: Sequence[str] | None) -> Encoder:
    if blocks is None:
        return game.encoder()
    names = [blocks] if isinstance(blocks, str) else list(blocks)
    encoder = game.encoder(names)
    if [name for name, _ in encoder.blocks] != names:
        raise ValueError(f"{game.name} has no observation of the feature blocks {names}")
    return encoder


gymnasium.register("nexus/Game-v0", entry_point="nn.env:GameEnv")
