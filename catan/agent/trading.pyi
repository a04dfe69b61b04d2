from typing import final

from search.evaluator import Evaluator
from search.trader import Trader

THRESHOLDS: tuple[float, float, float]

@final
class CatanTrader(Trader):
    def __init__(self, evaluator: Evaluator | None) -> None: ...
