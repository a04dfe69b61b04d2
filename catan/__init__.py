"""Catan for two to four: rules, the nexus agent, game review, and views of them.

Modules such as `catan.play` only start what is in `commands`. docs/architecture.md gives the order
in which the folders may import each other.
"""
