"""Checks that a game keeps the Game contract, by playing random games.

`suite` tests each position, `symmetries` plays mirrored games, and `results` compares endings.
It may import the contracts and the search.
"""

from search.conformance.suite import CHECKS, Findings, check

__all__ = ["CHECKS", "Findings", "check"]
