"""The heuristic judges where a verdict is asserted, so that a new net changes nothing here."""

from itertools import product
from pathlib import Path

import pytest

from catan.agent import Player
from catan.analysis.review import advise, judge_trade, suggest_offers
from catan.engine import Kind, Move, Phase, Resource, Rules, State
from catan.engine.geometry import CORNER_HEXES
from catan.engine.terms import NOTHING, count_up
from tests.catan.agent.test_thinker import decisions
from tests.catan.analysis.games import FOUR, middle, table

PLAIN = Path("heuristic")
LUMBER, BRICK, WOOL, GRAIN, ORE = map(count_up, Resource)
HANDS = (0, 0, 3, 2, 2), (3, 0, 0, 1, 1), (1, 2, 0, 0, 1), (0, 1, 1, 0, 0)


def offered(give, take, hands=HANDS):
    return table(*hands).after(Move(Kind.OFFER, None, give, take, 0))


def test_a_generous_offer_is_taken_and_a_greedy_one_is_not():
    generous = judge_trade(offered((0, 0, 3, 0, 0), LUMBER), 1, checkpoint=PLAIN, names=FOUR)
    assert generous.accept and generous.words.startswith("Take it.")
    assert generous.deal.gain > 0 > generous.deal.changes[0]
    assert sum(generous.deal.changes) == pytest.approx(0, abs=1e-5)
    greedy = judge_trade(offered(WOOL, (3, 0, 0, 1, 0)), 1, checkpoint=PLAIN, names=FOUR)
    assert not greedy.accept and greedy.deal.gain < 0 and "Ann's" in greedy.words


def test_the_verdict_and_the_advice_are_the_bots():
    for give, take in product((WOOL, (0, 0, 2, 0, 0), (0, 0, 1, 1, 0)), (LUMBER, BRICK, ORE)):
        state = offered(give, take)
        while state.phase is not Phase.MAIN:
            move = Player("nexus:2000").choose(state)
            options = advise(state, names=FOUR)
            assert options[0].move == move and all(option.why for option in options)
            chances = [option.win_chance for option in options]
            assert chances == sorted(chances, reverse=True)
            assert set(state.legal_moves()) <= {option.move for option in options}
            if state.phase is Phase.ANSWER and len(options) > 1:
                assert judge_trade(state, state.to_move).accept == (move.kind is Kind.ACCEPT)
            state.apply(move)


def test_a_good_trade_is_one_that_the_bots_would_make():
    state, verdicts = table((2, 2, 2, 0, 0), (0, 0, 2, 2, 2), NOTHING), set()
    for give, take in product((LUMBER, BRICK), (WOOL, GRAIN, ORE)):
        for given, taken in ((1, 1), (1, 2), (2, 1)):
            terms = tuple(given * n for n in give), tuple(taken * n for n in take)
            advice = judge_trade(state, 0, 1, *terms, checkpoint=PLAIN)
            assert advice.accept == advice.deal.is_good
            verdicts.add(advice.accept)
    assert verdicts == {True, False}


def test_it_minds_a_rival_who_has_said_yes():
    state = offered((0, 0, 2, 1, 0), LUMBER).after(Move(Kind.ACCEPT, seat=2))
    advice = judge_trade(state, 1, checkpoint=PLAIN, names=FOUR)
    assert (advice.rival.seat, advice.rival.partner) == (2, 0)
    assert "If Cy takes it instead, you lose" in advice.words


def test_offers_are_legal_ranked_and_go_to_those_who_can_pay():
    state = table((0, 0, 6, 2, 0), (6, 0, 0, 0, 0), (0, 0, 0, 0, 6), NOTHING)
    found = suggest_offers(state, 0, 5, checkpoint=PLAIN, names=FOUR)
    worths = [s.deal.gain * s.odds for s in found if not s.is_chosen]
    assert worths and worths == sorted(worths, reverse=True) and worths[-1] > 0
    for suggestion in found:
        deal = suggestion.deal
        state.after(Move(Kind.PLAYER_TRADE, deal.partner, deal.give, deal.take))
        assert deal.holds == 1 and suggestion.words.startswith(f"Offer {FOUR[deal.partner]} ")
    assert {s.deal.partner for s in suggest_offers(state, 1, checkpoint=PLAIN)} == {0}


def test_the_offers_of_nexus_come_first_and_are_not_repeated():
    state = next(s for s in decisions(4) if Player("nexus:2000").choose(s).kind is Kind.OFFER)
    found, player = suggest_offers(state, state.turn, 5), Player("nexus:2000")
    own = [s.deal.offer for s in found if s.is_chosen]
    assert found[0].is_chosen and own == [player.choose(state) for _ in own]
    again = suggest_offers(state, state.turn, 4, tried=own[:1])
    assert [s.deal for s in again] == [s.deal for s in found[1:]]


def test_an_unseen_steal_leaves_odds_and_gives_nothing_away():
    hands = (0, 0, 4, 0, 0), NOTHING, (3, 0, 0, 0, 1), NOTHING
    hex = CORNER_HEXES[table(*hands).holdings(2).settlements[0]][0]
    robbing = table(*hands, turn=1, turns_done=9, phase=Phase.STEAL, victim=2, robber=hex)
    states = [robbing.after(Move(Kind.STEAL, kind)) for kind in (Resource.LUMBER, Resource.ORE)]
    first, second = (judge_trade(state, 0, 1, WOOL, ORE) for state in states)
    assert first == second and first.deal.holds == pytest.approx(0.25)
    assert suggest_offers(states[0], 0) == suggest_offers(states[1], 0)


@pytest.mark.parametrize(
    ("trade", "fault"),
    [
        ((0,), "name a partner"),
        ((1, 2, LUMBER, BRICK), "the seat on turn"),
        ((0, 1, LUMBER, ORE), "you do not have 1 lumber"),
        ((0, 1, WOOL, BRICK), "Bo cannot have 1 brick"),
        ((0, 1, WOOL, NOTHING), "both sides"),
        ((0, 7, WOOL, ORE), "the partner must be"),
    ],
)
def test_an_impossible_trade_is_refused_with_its_cause(trade, fault):
    with pytest.raises(ValueError, match=fault):
        judge_trade(table(*HANDS), *trade, checkpoint=PLAIN, names=FOUR)


def test_a_certain_win_gets_no_advice_to_trade():
    hands = (0, 0, 6, 2, 3), (6, 0, 0, 0, 0), (0, 0, 0, 0, 6), NOTHING
    assert suggest_offers(table(*hands), 0, checkpoint=PLAIN)
    state = table(*hands, rules=Rules(seats=4, points=3))
    assert suggest_offers(state, 0, checkpoint=PLAIN) == []
    advice = judge_trade(state, 0, 1, WOOL, (3, 0, 0, 0, 0), checkpoint=PLAIN)
    assert (advice.accept, advice.words) == (False, "Turn it down. You can win without it.")


def test_there_is_no_trading_before_the_roll_or_with_two_seats():
    with pytest.raises(ValueError, match="after the roll"):
        suggest_offers(table(*HANDS, phase=Phase.ROLL, rolled=False), 0, checkpoint=PLAIN)
    with pytest.raises(ValueError, match="three or four"):
        suggest_offers(State.from_position(middle()), 0, checkpoint=PLAIN)


def test_the_choice_of_victim_is_advised():
    state = table(*HANDS, phase=Phase.ROBBER)
    state = next(s for s in map(state.after, state.legal_moves()) if s.phase is Phase.VICTIM)
    options = advise(state, simulations=20, names=FOUR)
    assert {option.move for option in options} == set(state.legal_moves())
    assert not any("seat " in option.why or "opponent" in option.why for option in options)
