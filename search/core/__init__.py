"""The inside of the search: the graph, one simulation, the selection formulas and root noise.

It may import the contracts and settings in `search`, and nothing from matches, games or web.
"""
