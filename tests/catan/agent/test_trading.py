"""The Trader, judged by the heuristic, whose values can be worked out by hand."""

import itertools
import random
from collections import Counter
from dataclasses import replace

import pytest

from catan.agent import ROSTER, CatanGame, Heuristic, Player
from catan.agent.players import load_native
from catan.agent.profile import ROLLOUTS
from catan.agent.trading import CatanTrader
from catan.engine import Board, Holdings, Kind, Move, Phase, Position, Rules, State
from catan.engine.position_text import parse_position
from catan.engine.terms import count_up
from search.decide.limit import MOST_EFFORT, Limit, trading_effort
from search.decide.rollouts import Rollouts

LUMBER, WOOL, TWO_WOOL = (1, 0, 0, 0, 0), (0, 0, 1, 0, 0), (0, 0, 2, 0, 0)


def table(*hands):
    """Four seats with nothing but these hands, on seat 0's turn."""
    seats = tuple(Holdings(hand=hand) for hand in hands)
    return State.from_position(
        Position(
            board=Board.generate(1),
            rules=Rules(seats=4, points=15),
            seats=seats,
            phase=Phase.MAIN,
            turns_done=12,
        )
    )


def chosen(state):
    game = CatanGame(state)
    action = CatanTrader(Heuristic()).choose(game)
    return None if action is None else game.move(action)


def offered(state, give, take):
    return state.after(Move(Kind.OFFER, give=give, take=take, seat=0))


def test_an_offer_is_taken_if_it_gains_and_declined_if_it_loses():
    state = table((0, 0, 3, 0, 0), (3, 0, 0, 0, 0), WOOL, WOOL)
    assert chosen(offered(state, TWO_WOOL, LUMBER)) == Move(Kind.ACCEPT, seat=1)
    assert chosen(offered(state, WOOL, (3, 0, 0, 0, 0))) == Move(Kind.DECLINE, seat=1)


def test_a_seat_that_cannot_pay_declines():
    state = table((0, 0, 3, 0, 0), WOOL, LUMBER, WOOL)
    assert chosen(offered(state, TWO_WOOL, LUMBER)) == Move(Kind.DECLINE, seat=1)


def test_the_best_answer_is_taken_and_a_greedy_counter_is_not():
    state = offered(table((0, 0, 5, 0, 0), (3, 0, 0, 0, 0), (3, 0, 0, 0, 0), WOOL), WOOL, LUMBER)
    state.apply(Move(Kind.OFFER, give=LUMBER, take=(0, 0, 3, 0, 0), seat=1))
    state.apply(Move(Kind.DECLINE, seat=3))
    assert chosen(state.after(Move(Kind.DECLINE, seat=2))) == Move(Kind.WITHDRAW)
    generous = Move(Kind.OFFER, give=(2, 0, 0, 0, 0), take=WOOL, seat=2)
    assert chosen(state.after(generous)) == Move(Kind.PLAYER_TRADE, 2, WOOL, generous.give)


def test_nothing_is_asked_for_that_nobody_holds():
    assert chosen(table((0, 0, 5, 0, 0), WOOL, WOOL, WOOL)) is None


def test_a_trader_is_for_more_than_two_seats():
    with pytest.raises(TypeError, match="three or four seats"):
        CatanTrader(Heuristic()).choose(CatanGame())


def game_of(specs, seed):
    """Each decision of a game, with the state before it."""
    rng, state = random.Random(seed), State(Board.generate(seed), Rules(seats=len(specs)))
    players = [Player(spec, seed) for spec in specs]
    while state.winner is None:
        if state.is_chance:
            move = state.sample_outcome(rng)
        else:
            yield state, (move := players[state.to_move].choose(state))
        state = state.after(move)


@pytest.mark.parametrize("seats", [3, 4])
def test_nexus_trades_with_at_most_three_offers_a_turn_and_none_twice(seats):
    moves = [pair for seed in range(1, 7) for pair in game_of(["nexus:lookahead"] * seats, seed)]
    offers = [(s.board, s.turns_done, m.seat, m) for s, m in moves if m.kind is Kind.OFFER]
    assert len(set(offers)) == len(offers)
    assert max(Counter(offer[:3] for offer in offers).values()) == 3
    assert {Kind.ACCEPT, Kind.DECLINE, Kind.PLAYER_TRADE} <= {move.kind for _, move in moves}


def test_a_counter_offer_asks_for_one_card_more():
    moves = (pair for seed in range(50) for pair in game_of(["nexus:lookahead"] * 4, seed))
    state, counter = next((s, m) for s, m in moves if m.kind is Kind.OFFER and m.seat != s.turn)
    give, take = state.holdings(state.turn).offer
    assert counter.give == take
    assert sorted(map(int.__sub__, counter.take, give)) == [0, 0, 0, 0, 1]


@pytest.mark.parametrize("spec", ["nexus:lookahead,trades=false", "casual:trades=false"])
def test_a_player_without_trades_never_offers_or_accepts(spec):
    moves = game_of([spec, *["nexus:lookahead"] * 3], 3)
    own = {move.kind for state, move in moves if state.to_move == 0}
    assert Kind.DECLINE in own
    assert not own & {Kind.OFFER, Kind.ACCEPT, Kind.PLAYER_TRADE}


def test_a_leader_is_refused_a_trade_by_which_it_would_gain_more():
    net, answers = load_native(None, 4), Counter()
    for seed in range(3):
        for state, _ in game_of(["nexus:lookahead"] * 4, seed):
            if state.phase is not Phase.MAIN:
                continue
            known = State.from_position(replace(state.position(), beliefs=None))  # open hands
            leader, other = state.turn, (state.turn + 1) % 4
            before = net.chances(CatanGame(known), other)
            if before[leader] < max(0.4, *before):
                continue
            for give, take in itertools.permutations(map(count_up, range(5)), 2):
                if known.hand(leader)[give.index(1)] and known.hand(other)[take.index(1)]:
                    traded = known.after(Move(Kind.PLAYER_TRADE, other, give, take))
                    after = net.chances(CatanGame(traded), other)
                    if after[leader] - before[leader] > after[other] - before[other] > 0:
                        game = CatanGame(known.after(Move(Kind.OFFER, None, give, take, leader)))
                        answers[game.move(CatanTrader(net).choose(game)).kind] += 1
    assert answers[Kind.DECLINE] > 0 == answers[Kind.ACCEPT]


def trader_with(effort):
    trader = CatanTrader(load_native(None, 4))
    trader.effort = effort
    return trader


def test_offers_that_were_played_out_gain_more():
    """Each offer is made with a seat that holds the cards, and judged by longer rollouts."""
    judge, gains = Rollouts(load_native(None, 4), ROLLOUTS.settings, 24, 1), Counter()
    traders = {effort: trader_with(effort) for effort in (0, MOST_EFFORT)}
    moves = (pair for seed in range(5) for pair in game_of(["nexus:lookahead"] * 4, seed))
    turns = {(s.board, s.turns_done): s for s, _ in reversed([*moves]) if s.phase is Phase.MAIN}

    def worth(state):
        found = judge.run(CatanGame(state), state.turn, range(8), 2)
        return sum(rolls[-1][state.turn] for rolls in found)

    for state in turns.values():
        game = CatanGame(state)
        for effort, trader in traders.items():
            if (action := trader.suggest(game)) is None:
                continue
            offer = game.move(action)
            trades = [m for seat in range(4) if (m := paid_by(state, offer, seat))]
            gains[effort] += worth(state.after(trades[0])) - worth(state) if trades else 0
    assert gains[MOST_EFFORT] > 1.2 * gains[0] > 0


def paid_by(state, offer, seat):
    if seat != state.turn and all(map(int.__ge__, state.hand(seat), offer.take)):
        return Move(Kind.PLAYER_TRADE, seat, offer.give, offer.take)
    return None


def test_rollouts_of_a_trade_read_no_hidden_card_and_nothing_from_earlier_ones():
    trader, differing = trader_with(MOST_EFFORT), 0
    for state, _ in itertools.islice(game_of(["nexus:lookahead"] * 4, 2), 0, None, 4):
        if state.phase in (Phase.MAIN, Phase.ANSWER, Phase.PARTNER):
            game, twin, seat = CatanGame(state), CatanGame(state), state.to_move
            twin.redeal(seat, 5)
            differing += twin.state.position().seats != state.position().seats
            assert trader.chances(game, seat) == trader_with(MOST_EFFORT).chances(twin, seat)
            assert trader.suggest(game) == trader_with(MOST_EFFORT).suggest(twin)
    assert differing > 20


def test_a_larger_limit_pays_for_more_rollouts_of_a_trade():
    limits = Limit(32), Limit(400), Limit(seconds=0.003), Limit(400, 9.0), Limit(9999), Limit()
    assert [trading_effort(limit) for limit in limits] == [0, 1, 2, 1, 4, 4]


def test_a_timed_player_pays_for_its_trading_from_its_savings():
    game = CatanGame(offered(table((0, 0, 3, 0, 0), (3, 0, 0, 0, 0), WOOL, WOOL), TWO_WOOL, LUMBER))
    player = ROSTER.player("nexus:10ms", game)
    player.start(1)
    player.choose(game)
    assert player.thinker.bank.saved < 0


WITH_A_LUMBER_PORT = (
    "catan2/W5G2W6B3DO8L10L9O12B11G4W8B10L9W4O5G6L3G11/3G333WBOL/seats=4,win=10,limit=7/s=18.33,r"
    "=22.28.29.67,h=1L1B1W1G1O,d=2U,p=1K1R/s=23,c=45,r=27.55,h=1L3W1G1O,d=2U,p=1K/s=2.51,r=0.1.65"
    ",h=1B1W1G,d=3U/s=10.38.40.49,r=16.49.50.63.64,h=3L1B1W1G3O/-/done=35,seat=3,robber=2,rolled,"
    "phase=main"
)


def test_nothing_is_offered_or_given_that_a_port_would_take():
    state, player = State.from_position(parse_position(WITH_A_LUMBER_PORT)), Player("nexus:50", 0)
    while (move := player.choose(state)).kind is Kind.OFFER:
        assert (move.give, sum(move.take)) != ((2, 0, 0, 0, 0), 1)
    state.apply(Move(Kind.OFFER, give=LUMBER, take=(0, 0, 0, 1, 0), seat=3))
    state.apply(Move(Kind.OFFER, give=(0, 0, 0, 1, 0), take=(2, 0, 0, 0, 0), seat=0))
    for seat in (1, 2):
        state.apply(Move(Kind.DECLINE, seat=seat))
    assert player.choose(state) == Move(Kind.WITHDRAW)


def offers_over_turns(answer, turns=12):
    """Seat 0 has the same turn again and again. `answer(offer)` is whether seat 1 says yes."""
    start = table((0, 0, 6, 0, 0), (3, 3, 0, 3, 3), WOOL, WOOL).position()
    trader, found = CatanTrader(Heuristic()), []
    for turn in range(turns):
        state, offers = State.from_position(replace(start, turns_done=12 + 4 * turn)), []
        while (action := trader.choose(game := CatanGame(state))) is not None:
            offers.append(offer := game.move(action))
            first = Move(Kind.ACCEPT if answer(offer) else Kind.DECLINE, seat=1)
            asked = state.after(offer).after(first)
            for seat in (2, 3):
                asked.apply(Move(Kind.DECLINE, seat=seat))
            trader.choose(CatanGame(asked))
        found.append(offers)
    return found


def test_a_seat_that_always_refuses_is_seldom_asked():
    refused, granted = (offers_over_turns(lambda _, yes=yes: yes) for yes in (False, True))
    assert refused[0][0] == granted[0][0] and len(granted[-1]) == 3
    assert 0 < sum(map(len, refused[4:])) <= 4


def test_a_seat_is_seldom_asked_for_what_it_never_gives():
    def asks_for(resource, turns):
        return sum(bool(offer.take[resource]) for offers in turns[4:] for offer in offers)

    granted = offers_over_turns(lambda _: True)
    wanted = max(range(5), key=lambda resource: asks_for(resource, granted))
    withheld = offers_over_turns(lambda offer: not offer.take[wanted])
    assert asks_for(wanted, withheld) < asks_for(wanted, granted) / 2
    assert all(withheld)


def test_a_seat_that_takes_anything_is_asked_for_more():
    first, *_, last = offers_over_turns(lambda _: True)
    assert [max(offers[0].take) for offers in (first, last)] == [1, 2]  # a pair hurts it more
