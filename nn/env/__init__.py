"""Any game as an environment. Importing this package registers Gymnasium's `nexus/Game-v0`.

It may import `nn.players` and all below it.
"""

from typing import TYPE_CHECKING

from search.support import cli, lazy

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(cli.explain(error), name=error.name) from None

from nn.env.gym import GameEnv, VectorGameEnv

if TYPE_CHECKING:
    from nn.env.aec import aec_env

__all__ = ["GameEnv", "VectorGameEnv", "aec_env"]

__getattr__ = lazy.exports(__name__, {"aec_env": "aec"})

gymnasium.register("nexus/Game-v0", "nn.env:GameEnv", vector_entry_point="nn.env:VectorGameEnv")
