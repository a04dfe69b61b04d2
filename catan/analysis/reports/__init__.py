"""A game's counts, a player's progress over many games, and reviews as HTML and as JSON.

It may import `catan.analysis.review`, `catan.analysis.records` and the layers below them.
"""
