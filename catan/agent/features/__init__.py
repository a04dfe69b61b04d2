"""What the net is shown of a position and of each move.

It may import `catan.engine`, the game in `catan.agent`, and the contracts in `search`.
"""
