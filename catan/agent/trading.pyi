from collections.abc import Sequence
from typing import final

from search.evaluator import Evaluator
from search.trader import Trader

def appraise(
    before: Sequence[float], after: Sequence[float], seat: int, partner: int
) -> tuple[bool, bool, float]: ...

@final
class CatanTrader(Trader):
    def __init__(self, evaluator: Evaluator | None) -> None: ...
