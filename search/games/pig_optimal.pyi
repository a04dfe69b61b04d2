from search.evaluator import Evaluator

class Optimal(Evaluator):
    def __init__(self, target: int = 100) -> None: ...
