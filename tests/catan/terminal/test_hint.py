from catan.agent import Candidate
from catan.engine import Board, Kind, Move
from catan.terminal.advice import hint_words


def test_a_move_below_one_with_a_worse_figure_says_why():
    searched = {Kind.BUY_CARD: (90, 0.511), Kind.KNIGHT: (20, 0.467), Kind.END_TURN: (5, 0.477)}
    candidates = [Candidate(Move(kind), n, 0.3, win, ()) for kind, (n, win) in searched.items()]
    unsearched = Candidate(Move(Kind.ROAD_BUILDING), 0, 0.1, 0.5, ())
    first, second, third = hint_words(Board.generate(1), [*candidates, unsearched]).values()
    assert first.startswith("51.1% buy") and second.startswith("46.7% play")
    assert third == "47.7% (searched less) end turn"
