from collections.abc import Mapping, Sequence
from typing import final

from catan.engine.terms import Counts

@final
class Beliefs:
    def worlds(self) -> list[dict[tuple[Counts, ...], float]]: ...

def beliefs_in(worlds: Sequence[Mapping[tuple[Counts, ...], float]]) -> Beliefs: ...
