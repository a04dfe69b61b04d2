"""Pictures made of characters: the colours, the canvas, the island and the graph of a game.

It may import `catan.analysis` and the layers below that, and nothing else from `catan.terminal`.
"""
