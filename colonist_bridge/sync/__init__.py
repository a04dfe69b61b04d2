"""The engine's mirror of a game on the site. Nothing here reads a file or a socket.

It may import `colonist_bridge.site` and `catan`.
"""
