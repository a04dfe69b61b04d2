"""The loop that plays or advises a live game, and its dashboard.

It may import every other subpackage of the bridge, and `catan`.
"""
