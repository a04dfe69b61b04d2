"""What all the environments make of their arguments: the game, and how it is observed."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np

from nn.model.checkpoint import Checkpoint
from nn.players import ROSTER
from search import games
from search.encoder import Encoder
from search.game import Game
from search.players.roster import SHIPPED


class Setting:
    def __init__(
        self, game: str | Game, blocks: Sequence[str] | None, render_mode: str | None
    ) -> None:
        if not isinstance(game, str | Game):
            raise ValueError(f'game must be a Game or a name such as "catan", not {game!r}')
        if render_mode not in (None, "ansi"):
            raise ValueError(f"the only render mode is 'ansi', not {render_mode!r}")
        self.game = games.load(game) if isinstance(game, str) else game.copy()
        self.encoder = _encoder(self.game, blocks)

    def observation_space(self) -> gymnasium.Space[Any]:
        most = np.finfo(np.float32).max
        return gymnasium.spaces.Box(-most, most, self.encoder.shape)


def _encoder(game: Game, blocks: Sequence[str] | None) -> Encoder:
    if blocks is None:
        return game.encoder()
    names = [blocks] if isinstance(blocks, str) else list(blocks)
    if names == [SHIPPED]:
        net = Checkpoint.load(ROSTER.checkpoint(SHIPPED, game))
        names = [name for name, _ in net.architecture.blocks]
    encoder = game.encoder(names)
    if [name for name, _ in encoder.blocks] != names:
        raise ValueError(f"{game.name} has no observation of the feature blocks {names}")
    return encoder
