"""Puts a position's moves in the order of a decision, with figures that agree with that order."""

from collections.abc import Mapping, Sequence

from search.results import Branch, Chances


def with_chance(chances: Chances, seat: int, chance: float) -> Chances:
    """`chances` with that of `seat` changed, and the rest divided between the others as before."""
    chance = min(max(chance, 0.0), 1.0)
    others = [max(each, 1e-9) for other, each in enumerate(chances) if other != seat]
    rest = [(1 - chance) * each / sum(others) for each in others]
    return (*rest[:seat], chance, *rest[seat:])


def in_order(branches: Sequence[Branch], first: Sequence[int]) -> list[Branch]:
    """The branches with these actions, and then the others as they were."""
    places = {action: place for place, action in enumerate(dict.fromkeys(first))}
    return sorted(branches, key=lambda branch: places.get(branch.action, len(places)))


def ranked(
    branches: Sequence[Branch], seat: int, level: float, gaps: Mapping[int, float], lines: int
) -> list[Branch]:
    """The first of `branches` is the choice, and gets the chance `level`. No other gets more.

    A move in `gaps` is so far behind it. The first `lines` are sorted by their figures.
    """

    def rated(branch: Branch) -> Branch:
        chance = min(branch.chances[seat], level)
        if branch is branches[0] or branch.action in gaps:
            chance = level - (0 if branch is branches[0] else gaps[branch.action])
        if chance == branch.chances[seat]:
            return branch
        return branch._replace(chances=with_chance(branch.chances, seat, chance))

    found = [rated(branch) for branch in branches]
    return [*sorted(found[:lines], key=lambda branch: -branch.chances[seat]), *found[lines:]]
