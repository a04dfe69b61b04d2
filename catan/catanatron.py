"""Nexus as a player in Catanatron, an outside referee. Catanatron must be installed."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from catanatron.models.player import Player

from catan.agent import Limit, Thinker
from catan.agent.catanatron_mirror import LoggedGame
from catan.agent.catanatron_view import Island
from catan.engine import Kind, Move, Phase, State

__all__ = ["NexusPlayer"]


class NexusPlayer(Player):  # type: ignore[misc]
    """Nexus in a Catanatron game of two to four seats on the standard island.

    It reads only what its seat could have seen. It makes no offers there, and declines any.

    Args:
        color: The seat's Catanatron Color.
        sims: Simulations per move, as for the player "nexus:2000".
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
        self._mirror: LoggedGame | None = None

    def decide(self, game: Any, playable_actions: Iterable[Any]) -> Any:
        actions = list(playable_actions)
        if len(actions) == 1:
            return actions[0]
        seat, mirror = game.state.color_to_index[self.color], self._mirror
        if not mirror or mirror.island.source is not game.state.board.map or mirror.seat != seat:
            mirror = self._mirror = LoggedGame(Island(game.state.board.map), seat)
        offered = defaultdict[Move, list[Any]](list)  # a move of the robber has one for each victim
        for action in actions:
            if (move := mirror.island.move(action, seat)) is not None:
                offered[move].append(action)
        if not offered:
            return actions[0]  # a prompt that we do not answer, such as a trade offer

        def view_with(friendly_robber: bool) -> State:
            if len(game.state.colors) > 2:
                return mirror.view(game, friendly_robber)
            return mirror.island.view(game, seat, friendly_robber)

        view = view_with(getattr(game.state, "friendly_robber", False))
        legal = set(view.legal_moves())
        if any(move.kind is Kind.ROBBER for move in offered.keys() - legal):
            view = view_with(friendly_robber=False)
            legal = set(view.legal_moves())
        if not (choices := legal & offered.keys()):
            return actions[0]
        best = self._best(view, seat, choices)
        if len(offered[best]) > 1 and (view := view.after(best)).phase is Phase.VICTIM:
            seats = game.state.color_to_index
            victims = {Move(Kind.VICTIM, seats[a.value[1]]): a for a in offered[best]}
            return victims[self._best(view, seat, victims)]
        return offered[best][-1]

    def _best(self, view: State, seat: int, choices: Collection[Move]) -> Move:
        self._thinker.set_position(view, seat, only=choices)
        self._thinker.think(Limit(self.sims, rollouts=False))
        return self._thinker.best_move()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.color, self.sims, self._checkpoint, self._seed)


def _restore(color: Any, sims: int, checkpoint: str | None, seed: int | None) -> NexusPlayer:
    return NexusPlayer(color, sims, checkpoint, seed=seed)
