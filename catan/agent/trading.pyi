from typing import final

from search.evaluator import Evaluator
from search.negotiator import Negotiator

THRESHOLDS: tuple[float, float, float]

@final
class Trader(Negotiator):
    def __init__(self, evaluator: Evaluator | None) -> None: ...
