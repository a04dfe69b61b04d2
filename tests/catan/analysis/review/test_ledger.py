import pytest

from catan.analysis import Record
from catan.analysis.review import review_game
from catan.engine import Card, Kind, Move, Phase, Rules
from colonist_bridge import load_record
from tests.catan.analysis.games import middle, random_game


def reviewed(path, simulations):
    record = load_record(path.read_bytes())
    return record, review_game(record, simulations=simulations)


@pytest.fixture(scope="module")
def third(recordings):
    return reviewed(recordings / "replays" / "ranked-3.json", 600)[1]


def test_the_luck_of_a_chance_event_averages_zero_over_the_outcomes_that_its_seat_expects():
    states = {s.phase: s for s in random_game(2).states() if s.is_chance}
    assert set(states) == {Phase.DICE, Phase.DRAW, Phase.STEAL}
    for state in states.values():
        view = state.view(state.turn)
        lucks = [
            odds * review_game(Record(view.position(), events=(move,)), threads=1).chances[0].luck
            for move, odds in view.outcomes()
        ]
        assert any(lucks) and sum(lucks) == pytest.approx(0, abs=1e-6)


def test_a_draw_is_unlucky_even_if_the_opponent_secretly_holds_the_last_point():
    near = middle({"hand": (0, 0, 1, 1, 1), "cards": (0, 4, 0, 0, 0)}, {"cards": (0, 1, 0, 0, 0)},
                  rules=Rules(points=7))  # fmt: skip
    moves = (Move(Kind.BUY_CARD), Move(Kind.DRAW, Card.KNIGHT))
    assert review_game(Record(near, events=moves), simulations=100).chances[0].luck < 0


def test_the_steal_that_buys_the_last_card_is_paid_back_by_the_draw(third):
    *_, steal, draw = (chance for chance in third.chances if chance.turn == 90)
    assert (steal.move.kind, draw.move.kind) == (Kind.STEAL, Kind.DRAW)
    assert steal.luck > 0.3 and draw.luck < -0.3


def test_a_discard_that_gives_up_a_likely_win_says_so(third):
    (discard,) = (error for error in third.errors if (error.turn, error.topic) == (90, "discard"))
    assert discard.why.startswith("The best line wins this turn at least ")


def test_a_missed_win_is_named_and_the_graph_shows_it(third):
    missed = [error for error in third.errors if error.topic == "missed win"]
    assert {error.turn for error in missed} == {87, 89}
    for error in missed:
        assert third.win_chances[error.index] == pytest.approx(1, abs=0.005)
        assert error.why.startswith("The best line wins this turn")


@pytest.mark.parametrize("name", ["ranked-1", "ranked-2", "ranked-3", "private-trades-forfeit"])
def test_a_real_games_ledger_adds_up(recordings, name):
    record, review = reviewed(recordings / "replays" / f"{name}.json", 100)
    first, second = review.players
    parts = review.win_chances[0] + first.luck - first.loss + second.loss + first.ledger.trades
    assert parts + first.unexplained == pytest.approx(review.win_chances[-1])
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
