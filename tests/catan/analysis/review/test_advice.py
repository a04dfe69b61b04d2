import pytest

from catan.agent import Candidate
from catan.analysis import parse_position
from catan.analysis.review import advise
from catan.analysis.review.advice import contenders, options_of
from catan.engine import Kind, Move, Phase, State
from tests.catan.analysis.games import SHELTERED, middle, missed_win

END = Move(Kind.END_TURN)


def candidate(chance, move, *line):
    return Candidate(move, 100, 0.5, chance, line)


def test_the_reason_not_to_build_is_the_friendly_robber():
    best, *others = advise(State.from_position(parse_position(SHELTERED)), simulations=400)
    assert best.move == END and "at 2 points you cannot be robbed" in best.why
    city = next(option for option in others if option.move.kind is Kind.CITY)
    assert "at 2 points you cannot be robbed" in city.why


def test_without_the_friendly_robber_the_city_is_best_for_its_production():
    state = State.from_position(parse_position(SHELTERED.replace("friendly,", "")))
    options = advise(state, simulations=400)
    assert Kind.CITY in [move.kind for move in options[0].run]
    assert not any("robbed" in option.why for option in options)
    assert not any(move.is_chance for option in options for move in option.line)


def test_a_win_is_its_own_reason():
    best, *_ = advise(State.from_position(missed_win().start), simulations=50)
    assert (best.why, best.win_chance) == ("It wins this turn.", pytest.approx(1, abs=0.02))


def test_equal_moves_are_called_equal():
    state = State.from_position(middle({"hand": (0, 0, 0, 4, 6)}))
    a, b = (Move(Kind.CITY, corner) for corner in state.holdings(0).settlements)
    searched = [candidate(0.7, a, b, END), candidate(0.69, b, a, END), candidate(0.698, END)]
    options = options_of(state, searched)
    assert options[0].why.startswith("It is about equal to “end turn”")
    assert "the same moves in another order" in options[1].why
    assert "about equal to the best line" in options[2].why
    assert contenders(state, options, [a, END]) == [(a, b, END), (END,), (a, END)]


def test_there_is_no_advice_while_the_dice_roll():
    with pytest.raises(ValueError, match="nobody has a move"):
        advise(State.from_position(middle(phase=Phase.DICE, rolled=False)))
