"""Nexus as a player in Catanatron, an outside referee. Catanatron must be installed."""

import os
from collections.abc import Iterable
from typing import Any

from catanatron.models.player import Player

from catan.agent import Thinker
from catan.agent.catanatron_view import Island
from catan.engine import Kind

__all__ = ["NexusPlayer"]


class NexusPlayer(Player):  # type: ignore[misc]
    """Nexus in a Catanatron game of two seats on the standard island.

    Args:
        color: The seat's Catanatron Color.
        sims: Simulations per move.
        checkpoint: The net's file, or a training run's folder. The default is nexus.
        seed: Makes its choices repeatable.
    """

    def __init__(
        self,
        color: Any,
        sims: int = 2000,
        checkpoint: str | os.PathLike[str] | None = None,
        *,
        seed: int | None = None,
    ) -> None:
        super().__init__(color)
        self.sims = int(sims)  # Catanatron's command line passes strings
        if self.sims < 0:
            raise ValueError(f"sims must be 0 or more, not {sims}")
        self._checkpoint, self._seed = checkpoint, seed
        self._thinker = Thinker(checkpoint, seed=seed)
        self._island: Island | None = None

    def decide(self, game: Any, playable_actions: Iterable[Any]) -> Any:
        actions = list(playable_actions)
        if len(actions) == 1:
            return actions[0]
        if self._island is None or self._island.source is not game.state.board.map:
            self._island = Island(game.state.board.map)
        seat = game.state.color_to_index[self.color]
        offered = {move: a for a in actions if (move := self._island.move(a, seat)) is not None}
        view = self._island.view(game, seat, getattr(game.state, "friendly_robber", False))
        legal = set(view.legal_moves())
        if any(move.kind is Kind.ROBBER for move in offered.keys() - legal):
            view = self._island.view(game, seat, friendly_robber=False)
            legal = set(view.legal_moves())
        if not (choices := legal & offered.keys()):
            return actions[0]  # a prompt that our rules do not have, such as a trade offer
        self._thinker.set_position(view, seat, only=choices)
        self._thinker.run(self.sims)
        return offered[self._thinker.best_move()]

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.color, self.sims, self._checkpoint, self._seed)


def _restore(color: Any, sims: int, checkpoint: str | None, seed: int | None) -> NexusPlayer:
    return NexusPlayer(color, sims, checkpoint, seed=seed)
