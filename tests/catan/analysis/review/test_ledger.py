import re
from functools import cache

import pytest

from catan.agent import CatanGame
from catan.analysis import Record
from catan.analysis.review import review_game
from catan.analysis.review.grades import SIMULATIONS
from catan.analysis.review.reasons import outcome_odds
from catan.engine import Card, Kind, Move, Phase, Rules, State
from colonist_bridge import load_record
from tests.catan.analysis.games import (
    middle,
    random_game,
)
from tests.catan.analysis.review.reviews import (
    LAVISH,
    LUMBER,
    reviewed,
    whole,
)


@cache
def real(path, simulations):
    record = load_record(path.read_bytes())
    return record, review_game(record, simulations=simulations)


@pytest.fixture(scope="module")
def third(recordings):
    return real(recordings / "replays" / "ranked-3.json", SIMULATIONS)[1]


def test_the_luck_of_a_chance_event_averages_zero_over_the_outcomes_that_its_seat_expects():
    states = {s.phase: s for s in random_game(2).states() if s.is_chance}
    assert set(states) == {Phase.DICE, Phase.DRAW, Phase.STEAL}
    for state in states.values():
        view = state.view(state.turn)
        lucks = [
            odds * review_game(Record(view.position(), events=(move,))).chances[0].luck[0]
            for move, odds in outcome_odds(view).items()
        ]
        assert any(lucks) and sum(lucks) == pytest.approx(0, abs=1e-6)


def test_a_draw_is_unlucky_even_if_the_opponent_secretly_holds_the_last_point():
    near = middle({"hand": (0, 0, 1, 1, 1), "cards": (0, 4, 0, 0, 0)}, {"cards": (0, 1, 0, 0, 0)},
                  rules=Rules(points=7))  # fmt: skip
    moves = (Move(Kind.BUY_CARD), Move(Kind.DRAW, Card.KNIGHT))
    assert review_game(Record(near, events=moves), simulations=100).chances[0].luck[0] < 0


def test_the_steal_that_buys_the_last_card_is_paid_back_by_the_draw(third):
    *_, steal, draw = (chance for chance in third.chances if chance.turn == 90)
    assert (steal.move.kind, draw.move.kind) == (Kind.STEAL, Kind.DRAW)
    assert steal.luck[steal.seat] > 0.2 and draw.luck[draw.seat] < -0.2


def test_the_odds_of_a_win_in_this_turn_are_never_above_the_win_chance(third):
    said = [(e, re.search(r"wins this turn at least (\d+)%", e.why)) for e in third.errors]
    odds = [(int(found[1]) / 100, error.win_chance) for error, found in said if found]
    assert odds and all(stated <= chance for stated, chance in odds)


def test_a_draw_has_the_odds_of_the_searchs_own_deals():
    held = {"cards": (0, 3, 0, 0, 0), "card_ages": (9, 9, 9)}
    view = State.from_position(middle({"hand": (0, 0, 1, 1, 1)}, held)).view(0)
    view.apply(Move(Kind.BUY_CARD))
    game, point = CatanGame(view), 0.0
    for seed in range(1000):
        game.redeal(0, seed)
        point += dict(game.outcomes()).get(Card.POINT, 0) / 1000
    move = Move(Kind.DRAW, Card.POINT)
    assert outcome_odds(view)[move] == pytest.approx(point, abs=0.01)
    assert point < dict(view.outcomes())[move] - 0.05


def test_a_missed_win_is_named_and_the_graph_shows_it(third):
    missed = [error for error in third.errors if error.topic == "missed win"]
    assert {error.turn for error in missed} == {87, 89}
    for error in missed:
        assert third.win_chances[error.index][error.seat] == pytest.approx(1, abs=0.005)
        assert error.why.startswith("The best line wins this turn")


@pytest.mark.parametrize("name", ["ranked-1", "ranked-2", "ranked-3", "private-trades-forfeit"])
def test_a_real_games_ledger_adds_up(recordings, name):
    # A small budget cannot pay for the rollouts that size the many large errors of the third.
    simulations = SIMULATIONS if name == "ranked-3" else 100
    record, review = real(recordings / "replays" / f"{name}.json", simulations)
    first, second = review.players
    parts = review.win_chances[0][0] + first.luck - first.loss + second.loss + first.ledger.trades
    assert parts + first.unexplained == pytest.approx(review.win_chances[-1][0])
    assert abs(first.unexplained) <= 0.15
    assert (second.luck, second.unexplained) == pytest.approx((-first.luck, -first.unexplained))
    assert bool(first.ledger.trades) == ("trades" in name)
    if record.states()[-1].winner is not None:
        assert first.ledger.end == (record.winner == 0)


def test_there_is_no_luck_of_hidden_cards_until_a_card_is_bought():
    game = random_game(3)
    bought = next(i for i, move in enumerate(game.events) if move.kind is Kind.BUY_CARD)
    review = review_game(Record(game.start, events=game.events[:bought]), simulations=20)
    assert review.players[0].ledger.hidden_cards == pytest.approx(0)


@pytest.mark.parametrize(("seats", "viewer"), [(3, None), (4, None), (4, 1)])
def test_every_seat_has_a_win_chance_and_the_luck_adds_up(seats, viewer):
    game, review = whole(seats, viewer)
    assert (len(review.players), review.viewer) == (seats, viewer)
    assert len(review.win_chances) == len(game.events) + 1
    for chances in review.win_chances:
        assert min(chances) >= 0 and sum(chances) == pytest.approx(1, abs=1e-4)
    for shares in (*(c.luck for c in review.chances), *(t.gains for t in review.trades)):
        assert len(shares) == seats and sum(shares) == pytest.approx(0, abs=1e-4)
    assert sum(p.luck for p in review.players) == pytest.approx(0, abs=1e-3)
    assert sum(p.unexplained for p in review.players) == pytest.approx(0, abs=1e-3)
    assert [t.move for t in review.trades] == [
        m for m in game.events if m.kind is Kind.PLAYER_TRADE
    ]
    assert review.errors and all(d.why and "opponent" not in d.why for d in review.errors)
    if viewer is None:
        assert review.win_chances[-1][game.winner] == 1


def test_a_trade_between_others_is_no_part_of_a_players_play():
    _, review = reviewed(Move(Kind.PLAYER_TRADE, 1, LAVISH, LUMBER))
    ledgers = [player.ledger for player in review.players]
    assert [bool(ledger.trades) for ledger in ledgers] == [True, True, False, False]
    assert [bool(ledger.other_trades) for ledger in ledgers] == [False, False, True, True]
    assert ledgers[2].play == ledgers[3].play == 0
