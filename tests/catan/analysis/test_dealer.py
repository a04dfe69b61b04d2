from dataclasses import replace

from catan.analysis import Resync
from catan.analysis.dealer import Dealer
from catan.engine import Kind, Move, Phase, Resource, Rules, State
from catan.terminal.story import log_lines
from tests.catan.analysis.games import middle
from tests.catan.terminal.games import BRICK, ORE, robbery


def test_hands_that_a_record_hides_are_dealt_to_fit_it():
    record, hands = robbery(None), set()
    for seed in range(20):
        deal = Dealer(seed).deal_hands(record, record.states()[-1])
        dealt = replace(record, events=(*record.events, deal))
        assert isinstance(deal, Resync) and not Dealer(seed).deal_hands(dealt, dealt.states()[-1])
        hands.add(tuple(own.hand for own in deal.position.seats[1:3]))
        state = dealt.states()[-1]
        assert [len(state.view(seat).hand_odds(2)) for seat in range(4)] == [2, 1, 1, 2]
    assert hands == {((0, 1, 0, 0, 2), ORE), ((0, 0, 0, 0, 3), BRICK)}
    assert "cards were set anew" in log_lines(dealt)[-1]
    assert Dealer(0).deal_hands(robbery(Resource.ORE), record.states()[-1]) is None


def test_a_roll_does_not_depend_on_what_was_done_before_it():
    states = [middle({"hand": (n, 0, 0, 0, 0)}, phase=Phase.DICE, rolled=False) for n in (0, 1)]
    rolls = [[Dealer(seed).next_event(State.from_position(s)) for s in states] for seed in range(9)]
    assert all(a == b for a, b in rolls) and len({a for a, _ in rolls}) > 2


def test_unknown_cards_are_dealt_without_ending_the_game():
    state = State.from_position(middle({}, {"unknown_cards": 5}, rules=Rules(points=3)))
    for seed in range(20):
        deal = Dealer(seed).next_event(state)
        assert deal == Move(Kind.REVEAL, take=deal.take, seat=1) and sum(deal.take) == 5
        assert state.after(deal).winner is None
