from collections import Counter

import pytest

from catan.engine import Card, Holdings, Kind, Move, Phase, Rules, State
from catan.engine.terms import count_up
from catan.openhex import NexusBot
from catan.openhex.island import Island
from catan.openhex.position import position_of
from catan.openhex.schema import View
from tests.catan.openhex.games import barred, new_bot, played, table
from tests.catan.openhex.referee import HEXES, Referee, as_objects

KNIGHT = count_up(Card.KNIGHT)


def seen(view, seat):
    view = View.read(view)
    return position_of(view, Island(view.board), seat)


@pytest.mark.parametrize("through_client", [False, True])
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_whole_game_is_legal_and_has_trades_with_more_than_two_seats(seats, through_client):
    referee = played(seats, through_client)
    kinds = Counter(event["type"] for event in referee.events)
    assert (kinds["gameWon"], kinds["tradeExecuted"] > 0) == (1, seats > 2)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_cards_are_counted_from_the_bank_and_the_deck(seats):
    hands = [(1, 0, 0, 2, 0), (0, 3, 0, 0, 1), (1, 0, 0, 0, 0), (0, 0, 0, 0, 0)][:seats]
    held = [Holdings(hand=hand, cards=count_up(*[0] * i)) for i, hand in enumerate(hands)]
    referee = table(*held)
    state = State.from_position(seen(referee.view("white"), 0))
    assert [state.hand_size(seat) for seat in range(seats)] == list(map(sum, hands))
    assert [state.holdings(seat).unknown_cards for seat in range(seats)] == [*range(seats)]
    assert state.bank == referee.state.bank
    assert hands[1] in state.hand_odds(1)
    assert len(state.hand_odds(1)) == (1 if seats == 2 else 3)


@pytest.mark.parametrize("seats", [2, 4])
def test_a_full_state_shows_no_more_than_a_view(seats):
    held = [Holdings(hand=count_up(i, i + 1), cards=count_up(i)) for i in range(seats)]
    referee = table(*held)
    assert seen(as_objects(referee.view()), 0) == seen(referee.view("white"), 0)


@pytest.mark.parametrize(("watching", "sizes"), [(True, [5, 1]), (False, [3, 3])])
def test_the_sizes_that_their_client_drops_come_from_the_view_that_was_watched(watching, sizes):
    referee = table(Holdings(), Holdings(hand=(1, 1, 1, 1, 1)), Holdings(hand=(1, 0, 0, 0, 0)))
    bot, view = new_bot(), referee.view("white")
    if watching:
        bot.watch(view, "white")
    bot.pick_action(as_objects(view), "white")
    assert [held.unknown_resources for held in bot._game.position.seats[1:]] == sizes


def test_the_rolls_that_no_view_shows_are_worked_out():
    referee = played(2, through_client=True)
    for seat, bot in enumerate(referee.bots.values()):
        pairs = list(zip(bot._game._memory.rolls, referee.rolls, strict=False))
        assert len(pairs) >= len(referee.rolls) - 1
        assert all(ours == true for ours, true in pairs if true[0] == seat)
        others = [ours == true for ours, true in pairs if true[0] != seat]
        assert sum(others) > 0.8 * len(others)


def test_a_card_that_a_rival_keeps_grows_older():
    bot, ages = new_bot(), []
    for turn in (1, 3, 5, 7):
        view = table(Holdings(), Holdings(cards=count_up(*[1] * min(turn // 2, 2)))).view("white")
        bot.watch(view | {"turnNumber": turn}, "white")
        ages.append(bot._game.position.seats[1].card_ages)
    assert ages == [None, (0,), (1, 0), (2, 1)]


def test_a_knight_with_nowhere_to_go_has_no_hex():
    referee = barred(Phase.ROLL, cards=KNIGHT, played=count_up(0, 0))
    view = referee.view("white")
    view["players"][1] |= {"playedDevCards": {"knight": 3}, "knightsPlayed": 3}
    bot = new_bot()
    bot._best = lambda state, seat, moves, **_: moves[-1]
    assert bot.pick_action(view, "white") == {"player": "white", "type": "playKnight"}


def test_a_knight_that_wins_still_names_a_hex():
    referee = table(
        Holdings(cards=KNIGHT, played=count_up(0, 0)), Holdings(), rules=Rules(points=3)
    )
    action = new_bot().pick_action(referee.view("white"), "white")
    assert (action["type"], action["location"] in HEXES) == ("playKnight", True)
    referee.submit(action)
    assert referee.state.winner == 0


def test_road_building_is_not_played_without_a_road_to_place():
    stuck = Holdings(settlements=(2,), roads=tuple(range(15)), cards=count_up(Card.ROAD_BUILDING))
    referee, bot = table(stuck, Holdings(settlements=(40,)), phase=Phase.ROLL), new_bot()
    assert Move(Kind.ROAD_BUILDING) in referee.state.legal_moves()
    bot._best = lambda state, seat, moves, **_: moves[-1]
    assert bot.pick_action(referee.view("white"), "white")["type"] == "rollDice"


@pytest.mark.parametrize("gone", ["white", "red", "orange"])
def test_the_setup_goes_on_without_a_seat_that_left(gone):
    referee = Referee(3)
    bots, referee.left = {colour: new_bot() for colour in referee.colours}, [gone]
    while referee.state.phase <= Phase.SETUP_ROAD:
        view = referee.view(colour := referee.colours[referee.state.turn])
        if colour == gone:
            referee.state.apply(referee.state.legal_moves()[-1])
            continue
        for name in ("settlements", "roads"):
            view["board"][name] = [each for each in view["board"][name] if each["player"] != gone]
        referee.submit(bots[colour].pick_action(view, colour))
    assert len(referee.events) == 8


@pytest.mark.parametrize(("seats", "answer"), [(2, "rejectTrade"), (3, "acceptTrade")])
def test_a_generous_offer_is_answered_out_of_turn(seats, answer):
    held = [Holdings(hand=(0, 0, 0, 2, 3)), *[Holdings(hand=(1, 0, 0, 0, 0))] * (seats - 1)]
    referee = table(*held)
    terms = {"offering": {"wheat": 2, "ore": 3}, "requesting": {"wood": 1}}
    referee.submit({"type": "proposeTrade", "player": "white", **terms})
    last, bot = referee.colours[-1], new_bot()
    referee.submit(action := bot.watch(referee.view(last), last))
    assert (action["type"], bot.watch(referee.view(last), last)) == (answer, None)


def test_a_counter_offer_that_outlives_its_offer_can_be_taken():
    referee = table(Holdings(hand=(1, 0, 0, 0, 0)), Holdings(hand=(0, 0, 0, 2, 3)), Holdings())
    terms = {"offering": {"wheat": 2, "ore": 3}, "requesting": {"wood": 1}, "counterTo": 1}
    referee.trades = [{"tradeId": 2, "proposer": "red", **terms}]
    referee.submit(new_bot().pick_action(referee.view("white"), "white"))
    assert referee.state.hand(0) == (0, 0, 0, 2, 3)


def test_the_words_of_the_ladder_are_read_and_its_board_is_remembered():
    referee, bot = table(Holdings(), Holdings(hand=(2, 0, 0, 0, 0))), new_bot()
    view = referee.view("white")
    board = view["board"]
    board["robberHex"] = board.pop("robber")
    for name, old, new in [("tiles", "location", "hex"), ("roads", "vertices", "edge")]:
        for each in board[name]:
            each[new] = each.pop(old)
    view["players"][1] |= {"hand": {}, "handSize": 2, "devCards": {}, "devCardCount": 0}
    assert seen(view, 0) == seen(referee.view("white"), 0)
    stripped = view | {"board": {k: v for k, v in board.items() if k not in ("tiles", "ports")}}
    assert bot.watch(stripped, "white") is None
    with pytest.raises(ValueError, match="has no tiles"):
        bot.pick_action(stripped, "white")
    assert bot.pick_action(view, "white") == bot.pick_action(stripped, "white")


def test_one_bot_plays_one_game_after_another():
    bot, first = new_bot(), Referee(2, seed=1).view("white")
    opening = bot.pick_action(first, "white")
    bot.pick_action(table(Holdings(), Holdings(), Holdings()).view("white"), "white")
    assert bot.pick_action(first, "white") == opening


def test_a_timed_bot_asks_for_no_more_than_its_time():
    with pytest.raises(ValueError, match="at most 10"):
        NexusBot(seconds=30)
    referee = table(
        Holdings(hand=(4, 3, 3, 1, 1), discards_owed=6), Holdings(), phase=Phase.DISCARD
    )
    bot, limits = NexusBot(seconds=0.06, threads=1), []
    start = bot._thinker.start
    bot._thinker.start = lambda limit, **rest: (limits.append(limit), start(limit, **rest))
    referee.submit(bot.pick_action(referee.view("white"), "white"))
    assert sum(limit.seconds for limit in limits) == pytest.approx(0.06)
    assert not any(limit.average for limit in limits)


@pytest.mark.parametrize(
    ("change", "colour", "cause"),
    [
        ({}, "red", "red has nothing to decide"),
        ({}, "blue", "'blue' has no seat"),
        ({"bank": None}, "white", "not an OpenHex view: bank"),
        ({"bank": {"gold": 1}}, "white", "'gold' is not one of wood"),
        ({"config": {"maxRoads": 20}}, "white", "15 roads"),
        ({"board": {"tiles": [{"hex": 3, "terrain": "hills"}]}}, "white", "board.tiles.0"),
    ],
)
def test_a_state_that_cannot_be_played_is_refused_with_its_cause(change, colour, cause):
    with pytest.raises(ValueError, match=cause):
        new_bot().pick_action(Referee().view("white") | change, colour)
