import pytest

from catan.engine import Card, Kind, Move, Phase, Resource, Rules
from catan.engine.events import as_seen_by, effects_of
from catan.engine.terms import NOTHING, count_up
from tests.catan.engine.setups import played, position, random_steps, seen_by
from tests.catan.engine.test_trading import MARKET, OFFER, WITHDRAW, accept, trade

LUMBER, BRICK, WOOL, GRAIN, ORE = map(count_up, Resource)


def effects(state, move, viewer=None):
    return effects_of(state, move, state.after(move), viewer)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_seat_gets_the_same_account_from_its_own_view_as_from_the_whole_game(seats):
    views, hidden = None, 0
    for state, move in random_steps(seats, Rules(seats=seats), limit=900):
        views = views or [state.view(seat) for seat in range(seats)]
        if move is None or state.after(move).winner is not None:
            break
        for seat, view in enumerate(views):
            seen = seen_by(seat, state, move)
            whole, own = effects(state, move, seat), effects(view, seen, seat)
            assert vars(whole) | {"move": whole.move.value} == vars(own) | {"move": seen.value}
            hidden += seen.value != move.value
            view.apply(seen)
    assert hidden > 3


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_roll_tells_what_it_paid_and_what_the_robber_kept(seats):
    a, b = {"cities": (7,)}, {"settlements": (30,)}  # a 6 pays ore at one and wool at the other
    state = position(a, b, rules=Rules(seats=seats), phase=Phase.DICE)
    assert effects(state, Move(Kind.DICE, 6)).payouts[:2] == ((0, 0, 0, 0, 2), WOOL)
    ore = next(h for h in range(19) if (state.board.numbers[h], state.board.terrain[h]) == (6, 4))
    state = position(a, b, rules=Rules(seats=seats), phase=Phase.DICE, robber=ore)
    told = effects(state, Move(Kind.DICE, 6))
    assert (told.payouts[:2], told.blocked[:2]) == ((NOTHING, WOOL), ((0, 0, 0, 0, 2), NOTHING))


def test_closing_an_offer_tells_which_counter_offers_were_passed_over():
    counter = Move(Kind.OFFER, None, ORE, (2, 0, 0, 0, 0), 1)
    state = played(MARKET, OFFER, counter, accept(2))
    for move in (WITHDRAW, trade(2)):
        told = effects(state, move)
        assert (told.offer, told.rejected) == ((LUMBER, ORE), ((1, (ORE, counter.take)),))
    assert effects(state, trade(1, give=counter.take)).rejected == ()


@pytest.mark.parametrize(("points", "seen"), [(10, NOTHING), (3, (0, 1, 0, 0, 0))])
def test_revealed_cards_are_seen_by_the_others_only_if_they_win(points, seen):
    state = position({"cities": (0,), "unknown_cards": 1}, rules=Rules(points=points))
    move = Move(Kind.REVEAL, take=count_up(Card.POINT), seat=0)
    assert (as_seen_by(state, move, 0), as_seen_by(state, move, 1).take) == (move, seen)
