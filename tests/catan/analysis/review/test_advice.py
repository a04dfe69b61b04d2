import pytest

from catan.agent import Candidate
from catan.analysis import parse_position
from catan.analysis.review import advise
from catan.analysis.review.advice import contenders, options_of
from catan.engine import Kind, Move, Phase, State
from tests.catan.analysis.games import SHELTERED, middle, missed_win

END, BUY, CITY = Move(Kind.END_TURN), Move(Kind.BUY_CARD), Move(Kind.CITY, 15)


def candidate(chance, move, *line):
    return Candidate(move, 100, 0.5, chance, line)


def test_the_reason_not_to_build_is_the_friendly_robber():
    state = State.from_position(parse_position(SHELTERED))
    searched = [candidate(0.45, END), candidate(0.44, BUY), candidate(0.42, CITY, END)]
    best, _, city = options_of(state, searched)
    assert best.why.startswith("Compared with “city on")
    assert all("at 2 points you cannot be robbed" in option.why for option in (best, city))


def test_without_the_friendly_robber_the_reason_to_build_is_production():
    state = State.from_position(parse_position(SHELTERED.replace("friendly,", "")))
    _, end = options_of(state, [candidate(0.55, CITY, END), candidate(0.52, END)])
    assert end.why == "The best line produces 33 cards in 36 rolls instead of 22."


def test_advice_is_in_order_and_names_the_shelter_if_that_is_what_it_keeps():
    best, *others = advise(State.from_position(parse_position(SHELTERED)), simulations=400)
    chances = [option.win_chance for option in others]
    assert len(others) > 1 and chances == sorted(chances, reverse=True)
    assert ("cannot be robbed" in best.why) == all(m.kind is not Kind.CITY for m in best.run)
    assert not any(move.is_chance for option in (best, *others) for move in option.line)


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
