from collections.abc import Sequence

from search.evaluator import Evaluator
from search.game import Game
from search.results import Chances
from search.trader import Trader

def appraise(
    before: Sequence[float], after: Sequence[float], seat: int, partner: int
) -> tuple[bool, bool, float]: ...

class Appraiser(Trader):
    def __init__(self, evaluator: Evaluator | None) -> None: ...
    def chances(self, game: Game, viewer: int) -> Chances: ...
