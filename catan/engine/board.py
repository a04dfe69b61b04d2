"""What lies on the island before play starts."""

import operator
import random
from dataclasses import dataclass
from numbers import Integral
from typing import Self

from catan.engine.geometry import NUM_HEXES, PORT_EDGES
from catan.engine.terms import Resource, check_int

SPIRAL = (5, 2, 6, 3, 8, 10, 9, 12, 11, 4, 8, 10, 9, 4, 5, 6, 3, 11)
HEXES_PER_RESOURCE = (4, 3, 4, 4, 3)
GENERIC_PORTS = 4


def pips(number: int) -> int:
    """How many of the 36 rolls of two dice make this number; 0 for the desert's 0."""
    return 6 - abs(7 - number) if number else 0


@dataclass(frozen=True)
class Board:
    """The island. Any arrangement of the standard number tokens is accepted.

    Args:
        terrain: The resource of each of the 19 hexes, or None for the desert.
        numbers: The number on each hex, or 0 on the desert.
        ports: The resource of each of the 9 ports, or None for one that trades anything 3:1.
    """

    terrain: tuple[Resource | None, ...]
    numbers: tuple[int, ...]
    ports: tuple[Resource | None, ...]  # in the order of PORT_EDGES

    def __post_init__(self) -> None:
        for name, size in (("terrain", NUM_HEXES), ("ports", len(PORT_EDGES))):
            kinds = getattr(self, name)
            if len(kinds) != size:
                raise ValueError(f"a board's {name} must have {size} entries, not {len(kinds)}")
            object.__setattr__(self, name, tuple(k if k is None else Resource(k) for k in kinds))
        numbers = tuple(check_int("a hex's number", number, 0, 12) for number in self.numbers)
        object.__setattr__(self, "numbers", numbers)
        if sorted(self.numbers) != sorted((0, *SPIRAL)):
            raise ValueError(
                "a board's numbers must be one 2, one 12, two each of 3 to 6 and 8 to 11, "
                "and 0 for the desert"
            )
        if self.terrain.count(None) != 1 or self.numbers[self.desert] != 0:
            raise ValueError("a board must have one desert, and no number on it")

    @property
    def desert(self) -> int:
        """The number of the desert's hex."""
        return self.terrain.index(None)

    def _repr_svg_(self) -> str:
        from catan.engine.state import State  # which imports this module

        return State(self)._repr_svg_()

    @classmethod
    def generate(cls, seed: int | None = None) -> Self:
        """A random board, which the same `seed` repeats.

        Terrain and ports are shuffled. The numbers follow the printed spiral, from any corner.
        """
        rng = random.Random(operator.index(seed) if isinstance(seed, Integral) else seed)
        terrain = [None, *(kind for kind in Resource for _ in range(HEXES_PER_RESOURCE[kind]))]
        ports = [*Resource, *[None] * GENERIC_PORTS]
        rng.shuffle(terrain)
        rng.shuffle(ports)
        start, way = rng.randrange(6), rng.choice((1, -1))
        outer = [(2 * start + way * i) % 12 for i in range(12)]
        inner = [12 + (start + way * i) % 6 for i in range(6)]
        fertile = [hex for hex in (*outer, *inner, 18) if terrain[hex] is not None]
        numbers = dict(zip(fertile, SPIRAL, strict=True))
        return cls(tuple(terrain), tuple(numbers.get(h, 0) for h in range(NUM_HEXES)), tuple(ports))
