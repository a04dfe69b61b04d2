from catan.engine.state import State
from catan.engine.terms import Counts

def card_odds(state: State, seat: int) -> dict[Counts, float]: ...
