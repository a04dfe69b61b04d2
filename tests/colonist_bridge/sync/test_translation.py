"""What the site may send that no recording shows."""

from dataclasses import replace

import pytest

from catan.analysis.records.record import Reason, RecordWarning, Resync
from catan.engine import (
    IllegalMove,
    Kind,
    Move,
    Phase,
    Resource,
    Rules,
    State,
)
from catan.engine.geometry import CORNER_EDGES, HEX_CORNERS
from colonist_bridge.site.wire import Message
from colonist_bridge.sync.follower import Follower
from tests.colonist_bridge import recorded
from tests.colonist_bridge.made_up import Taped
from tests.colonist_bridge.sync.scenes import (
    BOARD,
    HEX,
    MINE,
    ORE,
    RULES,
    THEIRS,
    WOOL,
    assert_every_view_opens,
    load,
    midgame,
    robbing,
    table,
)
from tests.standin import log
from tests.standin.game import Chance

ROAD = Move(Kind.ROAD, CORNER_EDGES[MINE][0])


@pytest.mark.parametrize("bot", [False, True], ids=["person", "bot in two diffs"])
@pytest.mark.parametrize("phase", [Phase.ROLL, Phase.MAIN])
@pytest.mark.parametrize(
    "moves",
    [
        [Move(Kind.MONOPOLY, Resource.BRICK)],
        [Move(Kind.MONOPOLY, Resource.ORE)],
        [Move.year_of_plenty(Resource.ORE, Resource.WOOL)],
        [Move(Kind.KNIGHT), Move(Kind.ROBBER, HEX)],
        [Move(Kind.ROAD_BUILDING), ROAD, Move(Kind.ROAD, CORNER_EDGES[MINE][1])],
    ],
    ids=lambda moves: str(moves[0]),
)
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_each_card_before_and_after_the_roll(moves, phase, bot, seats):
    taped = midgame({"cards": (1, 0, 1, 1, 1)}, bots=(bot, *[False] * (seats - 1)), phase=phase)
    for move in moves:
        taped.game.play(move)
    record = assert_every_view_opens(taped)
    assert [event for event in record.events if not event.is_chance] == moves
    assert taped.game.state.phase is phase


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_card_named_in_a_passing_state(seats):
    taped = midgame({"cards": (0, 0, 1, 0, 0)}, bots=[False] * seats)
    for action, payload in ((48, 13), (47, True), (48, 13), (8, [2]), (7, [2])):
        assert taped.game.act(0, action, payload)
    assert assert_every_view_opens(taped).events == (Move(Kind.MONOPOLY, Resource.BRICK),)


@pytest.mark.parametrize(("their_corner", "paid"), [(THEIRS, 0), (HEX_CORNERS[18][0], 1)])
@pytest.mark.parametrize("entry", [48, 146])
def test_a_bank_shortage(their_corner, paid, entry):
    kind = BOARD.terrain[HEX]
    theirs = {"settlements": (their_corner,), "hand": tuple(18 * (r == kind) for r in Resource)}
    taped = midgame({"settlements": (), "cities": (MINE,)}, theirs, chance=Chance(dice=[(1, 1)]))
    taped.game.log.append({"text": {"type": entry, "cardEnum": kind + 1, "bankCount": 1}})
    taped.game.play(Move(Kind.ROLL))
    assert assert_every_view_opens(taped).states()[-1].hand(0)[kind] == paid


def road_pieces(count):
    state = midgame({"hand": (19, 17, 0, 0, 0)}, phase=Phase.MAIN).game.state
    for _ in range(count):
        state.apply(next(move for move in state.legal_moves() if move.kind is Kind.ROAD))
    return state.holdings(0).roads


def test_road_building_with_one_piece_left():
    taped = midgame({"cards": (0, 0, 0, 1, 0), "roads": road_pieces(14)}, longest_road=0)
    taped.game.play(Move(Kind.ROAD_BUILDING))
    taped.game.play(taped.game.state.legal_moves()[0])
    taped.game.play(Move(Kind.ROLL))
    assert len(assert_every_view_opens(taped).states()[-1].holdings(0).roads) == 15


def test_road_building_that_the_timer_cuts_short_is_a_jump():
    taped = midgame({"cards": (0, 0, 0, 1, 0)}, phase=Phase.MAIN)
    taped.game.play(Move(Kind.ROAD_BUILDING))
    taped.game.play(ROAD)
    taped.game.state = State.from_position(
        replace(taped.game.state.position(), phase=Phase.MAIN, free_roads=0)
    )
    taped.game.time_out(0, Move(Kind.END_TURN))
    record = load(taped.capture(1))
    assert [type(event) for event in record.events] == [Move, Move, Resync, Move]
    assert record.states()[-1] == taped.game.state.view(1)


@pytest.mark.parametrize("bot", [False, True], ids=["person", "bot"])
@pytest.mark.parametrize("phase", [Phase.ROLL, Phase.MAIN])
@pytest.mark.parametrize(
    "unmade", ["monopoly", "year of plenty", "robber", "steal", "both roads", "second road"]
)
def test_each_choice_that_is_left_unmade_is_one_jump(unmade, phase, bot):
    dice = Chance(dice=[(1, 2), (1, 2)])
    taped = midgame({"cards": (1, 0, 1, 1, 1)}, bots=(bot, False), chance=dice, phase=phase)
    game = taped.game
    if unmade in ("monopoly", "year of plenty"):
        game.waste(13 if unmade == "monopoly" else 15)
    else:
        game.play(Move(Kind.ROAD_BUILDING if "road" in unmade else Kind.KNIGHT))
        if unmade == "second road":
            game.play(ROAD)
        if unmade == "steal":
            game.apply(Move(Kind.ROBBER, HEX))
        game.skip_choice()
    for kind in (Kind.ROLL, Kind.END_TURN, Kind.ROLL)[phase is Phase.MAIN :]:
        game.play(Move(kind))
    game.resign(1)
    for viewer, value in ((0, taped.replay()), (0, taped.capture(0)), (1, taped.capture(1))):
        record = load(value)
        assert sum(isinstance(event, Resync) for event in record.events) == 1
        assert record.states()[-1].view(viewer) == game.state.view(viewer)
        assert record.states()[-1].hand(1) == (0, 2, 0, 1, 0)
    for snapshot in recorded.snapshots(taped.capture(1))[-3:]:
        joiner = Follower()
        joiner.read(Message(False, 4, snapshot, None))
        assert joiner.problem is None
        assert joiner.mirror.state.phase in (Phase.ROLL, Phase.MAIN)
        assert joiner.mirror.choosing is None


@pytest.mark.parametrize("card", [14, 15], ids=["road building with no piece", "one of plenty"])
def test_a_card_that_gives_less_than_the_rules_do_is_spent(card):
    mine = {"cards": (0, 0, 0, 1, 1), "roads": road_pieces(15)}
    taped = midgame(mine, longest_road=0, phase=Phase.MAIN)
    game, taken = taped.game, (int(card == 15), 0, 0, 0, 0)
    game.log += [log.entry(20, 4, cardEnum=card), *[log.entry(21, 4, cardEnums=[1])] * taken[0]]
    game.spend(card, taken)
    game.play(Move(Kind.END_TURN))
    for seat in (0, 1):
        assert load(taped.capture(seat)).states()[-1] == game.state.view(seat)


def test_several_moves_in_one_diff():
    taped = midgame({"cards": (0, 0, 0, 1, 0)}, chance=Chance(dice=[(1, 1), (1, 1)]))
    game = taped.game
    for move in (Move(Kind.ROAD_BUILDING), ROAD):
        game.play(move)
    game.play(max(game.state.legal_moves(), key=lambda move: move.value not in CORNER_EDGES[MINE]))
    for kind in (Kind.ROLL, Kind.END_TURN, Kind.ROLL):
        game.time_out(game.state.turn, Move(kind))
    greeting, snapshot, *_ = lines = taped.capture(1)
    whole = {"type": 91, "payload": {"diff": game.snapshot(1)["gameState"]}, "sequence": 3}
    merged = load([greeting, snapshot, {"dir": "in", "body": {"id": "130", "data": whole}}])
    assert merged.events == load(lines).events


@pytest.mark.parametrize("with_result", [True, False])
def test_a_win_by_point_cards(with_result):
    mine, rules = {"cards": (1, 1, 0, 0, 0), "hand": (0, 0, 1, 1, 1)}, replace(RULES, points=3)
    taped = midgame(
        mine, {"cards": (1, 1, 0, 0, 0)}, chance=Chance(draws=[12]), phase=Phase.MAIN, rules=rules
    )
    taped.game.play(Move(Kind.BUY_CARD))
    assert_every_view_opens(taped)
    record = load(taped.capture(1)[: None if with_result else -1])
    assert (record.ending.reason, record.winner) == (Reason.WIN, 0)
    assert record.events[-1] == Move(Kind.REVEAL, take=(0, 2, 0, 0, 0), seat=0)


def test_a_resignation_is_not_taken_for_a_win_by_hidden_cards():
    taped = midgame({"cards": (2, 0, 0, 0, 0)}, rules=replace(RULES, points=3))
    taped.game.resign(1)
    record = load(taped.capture(1)[:-1])
    assert (record.ending.reason, record.winner, record.events) == (Reason.FORFEIT, 0, ())


def test_a_counter_offer_and_a_bundled_trade():
    taped = midgame({"hand": (8, 0, 4, 0, 1)}, phase=Phase.MAIN)
    moves = (
        Move(Kind.TRADE, give=(8, 0, 4, 0, 0), take=(0, 1, 0, 2, 0)),
        Move(Kind.PLAYER_TRADE, give=(0, 0, 0, 0, 1), take=(0, 2, 0, 0, 0)),
    )
    for move in moves:
        taped.game.play(move)
    counter = {"acceptingPlayerColor": 4, "givenCardEnums": [2, 2], "receivedCardEnums": [5]}
    lines = taped.capture(0)
    entries = lines[-1]["body"]["data"]["payload"]["diff"]["gameLogState"]
    entries[max(entries)] = log.entry(115, 1, **counter)
    assert load(lines).events == moves


def test_a_steal_whose_entry_hides_the_card():
    taped = midgame({"cards": (1, 0, 0, 0, 0)}, chance=Chance(steals=[4]))
    for move in (Move(Kind.KNIGHT), Move(Kind.ROBBER, HEX)):
        taped.game.play(move)
    lines = taped.capture(1)
    entries = lines[-1]["body"]["data"]["payload"]["diff"]["gameLogState"]
    entries[max(entries)] = {"text": {"type": 16, "cardBacks": [0]}}
    assert load(lines).events[-1] == Move(Kind.STEAL, Resource.GRAIN)


@pytest.mark.parametrize("bot", [False, True], ids=["person", "bot in two diffs"])
def test_a_monopoly_after_an_unseen_steal_shows_who_had_what(bot):
    game = (taped := robbing(1, chance=Chance(steals=[1], dice=[(1, 2)] * 4), bots=[bot] * 4)).game
    for kind in [Kind.END_TURN, Kind.ROLL] * 4:
        game.play(Move(kind))
    game.play(Move(Kind.MONOPOLY, 0))
    assert_every_view_opens(taped)
    before, after = load(taped.capture(3)).states()[-2:]
    assert len(before.hand_odds(1)) > 1
    assert after.hand_odds(1) == {game.state.hand(1): 1}


@pytest.mark.parametrize("viewer", [0, 2, 3], ids=["thief", "victim", "bystander"])
@pytest.mark.parametrize("entry", [{}, {"text": {"type": 15, "playerColor": 4}}])
def test_a_steal_is_read_off_the_hands_if_the_log_does_not_say_enough(viewer, entry):
    lines = robbing(2).capture(viewer)
    whole, log = load(lines), lines[-1]["body"]["data"]["payload"]["diff"]["gameLogState"]
    log[max(log)] = entry
    assert load(lines).events == whole.events


@pytest.mark.parametrize("next_move", [Move(Kind.END_TURN), Move(Kind.PLAYER_TRADE, 1, ORE, WOOL)])
def test_a_victim_that_is_never_chosen_is_one_jump(next_move):
    game = (taped := table({"cards": (1, 0, 0, 0, 0)})).game
    for move in (Move(Kind.KNIGHT), Move(Kind.ROBBER, HEX)):
        game.play(move)
    game.skip_choice()
    game.play(next_move)
    assert_every_view_opens(taped, jumps=1)


def test_three_seats_discard_in_any_order_and_one_of_them_has_left():
    game = (taped := table({"hand": ORE}, chance=Chance(dice=[(3, 4)]), phase=Phase.ROLL)).game
    game.play(Move(Kind.ROLL))
    game.resign(3)
    for seat in (3, 1, 2):
        game.time_out(seat, Move.discard(seat, 0, 0, 1, 1, seat + 1))
    assert assert_every_view_opens(taped).states()[-1].phase is Phase.ROBBER


def test_a_bank_that_cannot_pay_three_seats_pays_none():
    kind = BOARD.terrain[HEX]
    hoard = {"hand": tuple(11 * (n == kind) for n in range(5))}
    taped = table(hoard, chance=Chance(dice=[(1, 1)]), phase=Phase.ROLL)
    taped.game.log.append({"text": {"type": 146, "cardEnum": kind + 1, "bankCount": 2}})
    taped.game.play(Move(Kind.ROLL))
    assert assert_every_view_opens(taped).states()[-1].bank[kind] == 2


@pytest.mark.parametrize("with_result", [True, False])
def test_a_win_by_hidden_points_as_a_turn_begins(with_result):
    taped = table({}, {"cards": (1, 2, 0, 0, 0)}, rules=Rules(seats=4, points=3))
    taped.game.play(Move(Kind.END_TURN))
    record = load(taped.capture(3)[: None if with_result else -1])
    assert (record.ending.reason, record.winner) == (Reason.WIN, 1)


def test_a_game_opens_from_its_start_even_if_a_hidden_bank_gives_no_counts():
    taped = Taped(State(BOARD, Rules(seats=3)), Chance(1), [False] * 3, [1]).play_on(1, turns=15)
    lines = taped.capture(1)
    whole = load(lines)
    for message in recorded.inbound(lines, 4, 91):
        payload = message["payload"]
        (payload.get("gameState") or payload["diff"])["bankState"] = {"hideBankCards": True}
    assert load(lines) == whole


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_whole_game_between_bots(seats):
    assert_every_view_opens(Taped.played(2, points=6, bots=[True] * seats))


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize(
    "moves",
    [
        [Move(Kind.KNIGHT), Move(Kind.ROBBER, HEX)],
        [Move(Kind.ROAD_BUILDING), ROAD, Move(Kind.ROAD, CORNER_EDGES[MINE][1])],
    ],
    ids=["knight", "road building"],
)
def test_a_replay_of_2024_goes_on_asking_for_a_choice_that_was_made(moves, seats):
    dice = Chance(dice=[(1, 2)] * 2)
    taped = midgame({"cards": (1, 0, 0, 1, 0)}, bots=[False] * seats, chance=dice)
    for move in (*moves, Move(Kind.ROLL), Move(Kind.END_TURN), Move(Kind.ROLL)):
        taped.game.play(move)
    replay = taped.replay()
    with pytest.warns(RecordWarning, match="stops before the end"):
        whole = load(replay)
    turns = [
        e["stateChange"].get("currentState", {}) for e in replay["data"]["eventHistory"]["events"]
    ]
    for turn in turns:
        if turn.get("actionState") == 0:
            del turn["actionState"]
    with pytest.warns(RecordWarning, match="stops before the end"):
        assert load(replay) == whole
    turns[-2]["actionState"], turns[-1]["actionState"] = 0, 24
    with pytest.raises(IllegalMove, match="the phase should be"):
        load(replay)
