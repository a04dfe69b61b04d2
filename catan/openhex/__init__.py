"""OpenHex, an open standard with a public ladder for bots: nexus as a bot there, and its game logs.

Nothing here opens a connection. It may import `catan.analysis` and all below it.
"""

from typing import TYPE_CHECKING

from search.support import lazy

if TYPE_CHECKING:
    from catan.openhex.bot import NexusBot
    from catan.openhex.client import attend

__all__ = ["NexusBot", "attend"]

__getattr__ = lazy.exports(__name__, {"NexusBot": "bot", "attend": "client"})
