"""What lies on the island before play starts."""

import random
from dataclasses import dataclass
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
    """Any arrangement of the standard number tokens is accepted, not only the printed spiral."""

    terrain: tuple[Resource | None, ...]  # per hex; None is the desert
    numbers: tuple[int, ...]  # per hex; 0 on the desert
    ports: tuple[Resource | None, ...]  # per entry of PORT_EDGES; None trades anything 3:1

    def __post_init__(self) -> None:
        for name, size in (("terrain", NUM_HEXES), ("ports", len(PORT_EDGES))):
            kinds = getattr(self, name)
            if len(kinds) != size:
                raise ValueError(f"a board's {name} must have {size} entries, not {len(kinds)}")
            object.__setattr__(self, name, tuple(k if k is None else Resource(k) for k in kinds))
        object.__setattr__(self, "numbers", tuple(self.numbers))
        for number in self.numbers:
            check_int("a hex's number", number, 0, 12)
        if sorted(self.numbers) != sorted((0, *SPIRAL)):
            raise ValueError(
                "a board's numbers must be one 2, one 12, two each of 3 to 6 and 8 to 11, "
                "and 0 for the desert"
            )
        if self.terrain.count(None) != 1 or self.numbers[self.desert] != 0:
            raise ValueError("a board must have one desert, and no number on it")

    @property
    def desert(self) -> int:
        return self.terrain.index(None)

    @classmethod
    def generate(cls, seed: int | None = None) -> Self:
        """Shuffled terrain and ports, with numbers along the spiral from any corner, either way."""
        rng = random.Random(seed)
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
