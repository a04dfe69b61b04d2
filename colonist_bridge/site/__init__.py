"""The site's wire format and vocabulary. Nothing here reads a file or a socket.

It may import `catan`, and nothing else from the bridge.
"""
