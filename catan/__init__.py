"""Catan for two to four: rules, the nexus agent, game review, and views of them.

The commands are the modules of this folder. Below them each folder may import those after it:
`terminal`, `web` and `benchmarks`, then `analysis`, `agent` and `engine`, then `nn` and `search`.
"""
