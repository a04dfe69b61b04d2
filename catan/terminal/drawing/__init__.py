"""Pictures made of characters: the colours, the canvas, the island, the scores and a game's graph.

It may import `catan.analysis` and the layers below that, and nothing else from `catan.terminal`.
"""
