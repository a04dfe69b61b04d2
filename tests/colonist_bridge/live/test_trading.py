"""Live games of three and four, in a real browser."""

import functools
import math
from dataclasses import replace

import pytest

from catan.agent.players import default_checkpoint
from catan.analysis.review.appraisal import Trade
from catan.engine import Board, Holdings, Kind, Move, Phase, Position, Rules, State
from colonist_bridge import load_record
from colonist_bridge.live import manners
from colonist_bridge.site.actions import Request
from colonist_bridge.site.protocol import Action
from tests.colonist_bridge import rig as rigs
from tests.standin import soak, traders
from tests.standin.game import Chance, Game

COLOURS = (5, 2, 11, 3)
CORNERS = (18, 41, 49, 27)
CITY_BUT_ONE_ORE = (0, 3, 0, 2, 2)
# The heuristic finds the first worth a yes from such a hand, and the second cannot be paid.
GENEROUS, UNPAYABLE = ([5, 5, 5, 3, 3, 1, 1], [2]), ([5], [3, 3])


@pytest.fixture
def quiet_bots(monkeypatch):
    """The other seats neither trade nor move, so that a test can speak for them."""
    monkeypatch.setattr(traders, "speak", lambda *_: True)
    monkeypatch.setattr(manners, "ANSWER_PATIENCE", math.inf)


rigged = functools.partial(rigs.rigged, checkpoint="heuristic")


def table(turn, bots=(False, True, True, True), mine=CITY_BUT_ONE_ORE):
    """The bridge has seat 0, and the most points."""
    seats = [Holdings(settlements=(corner,), hand=(2, 0, 2, 0, 4)) for corner in CORNERS]
    seats[0] = replace(seats[0], hand=mine, cities=(0, 10))
    start = {"rules": Rules(seats=4), "phase": Phase.MAIN, "turn": turn, "turns_done": 8 + turn}
    state = State.from_position(Position(board=Board.generate(1), seats=tuple(seats), **start))
    return Game(state, Chance(1), COLOURS, bots, [0]), 0


def offer(rig, seat, terms, to=None):
    game, sides = (
        rig.host.game,
        dict(zip(("offeredResources", "wantedResources"), terms, strict=True)),
    )
    whose = {"creator": COLOURS[seat], "counterOfferInResponseToTradeId": to}
    assert rig.site.call(game.act, seat, 49, {"isBankTrade": False, **whose, **sides})
    return [*game.trades.open][-1]


def answer(rig, seat, key, response):
    assert rig.site.call(rig.host.game.act, seat, 50, {"id": key, "response": response})


def stance(rig, key):
    return rig.host.game.trades.open[key]["playerResponses"][str(COLOURS[0])]


def answers(rig):
    return [(sent["id"], sent["response"]) for action, sent in rig.ledger.actions if action == 50]


@pytest.mark.parametrize("seats", [3, 4])
def test_nexus_plays_a_whole_game_from_which_a_person_leaves(browser, seats):
    game, seat = seating = soak.new_game(seats + 1, Rules(seats=seats, points=5), people=1)

    def faults(_):
        return "resignation" if game.state.turns_done > 10 and not game.left else None

    with rigs.serving(browser, [seating], faults) as site:
        witness, (result,) = soak.play(site, browser.port, 1, "--sims", "4", "--vs-people")
    ledger = site.host.ledger
    assert (ledger.wrong, ledger.repeated, ledger.crashes, witness.mismatches) == ([], [], [], [])
    assert (len(game.left), (67, "0B9832") in ledger.actions) == (1, False)
    assert (result["seat"], result["ending"]) == (seat, "win")
    assert result["points"] == [game.state.points(each) for each in range(seats)]
    assert soak.record_is_true(result["record"], game)


@pytest.mark.parametrize("person", [1, 2, 3])
def test_one_person_in_any_seat_needs_consent(browser, person, capsys):
    with rigged(browser, [table(0, [seat not in (0, person) for seat in range(4)])]) as rig:
        rig.run_until(lambda: rig.connection.in_step)
        rig.catch_up()
        assert (rig.loop.game, rig.ledger.actions) == (None, [])
    assert "start again with --vs-people" in capsys.readouterr().err


def test_a_net_for_two_seats_does_not_join_a_game_of_four(browser, capsys):
    with rigged(browser, [table(0)], checkpoint=default_checkpoint(2)) as rig:
        rig.run_until(lambda: rig.connection.in_step)
        assert rig.loop.game is None
    assert "Not joining: the net does not fit this game." in capsys.readouterr().err


@pytest.mark.parametrize("trap", [None, "lost answer", "slow answer"])
def test_each_open_offer_is_answered_and_no_answer_is_undone(browser, quiet_bots, trap):
    with rigged(browser, [table(1)]) as rig:
        rig.run_until(lambda: rig.state)
        rig.host.trap = trap
        good, bad = offer(rig, 1, GENEROUS), offer(rig, 1, UNPAYABLE)
        third = offer(rig, 2, ([3], [1]), bad)
        rig.run_until(lambda: [stance(rig, key) for key in (good, bad, third)] == [1, 2, 2])
        rig.catch_up()
        assert sorted(answers(rig)) == sorted(
            [(good, 0), (bad, 1), (third, 1)] + [(good, 0)] * (trap == "lost answer")
        )
        deal = {"tradeId": good, "playerToExecuteTradeWith": COLOURS[0]}
        assert rig.site.call(rig.host.game.act, 1, 51, deal)
        rig.finish()
    events = load_record(rig.paths[0].read_bytes()).events
    assert [event.kind for event in events[-2:]] == [Kind.ACCEPT, Kind.PLAYER_TRADE]


def test_a_no_that_the_page_has_sent_by_itself_is_not_sent_again(browser, quiet_bots, monkeypatch):
    patience = manners.ECHO_PATIENCE
    monkeypatch.setattr(manners, "ECHO_PATIENCE", math.inf)
    with rigged(browser, [table(1)]) as rig:
        rig.run_until(lambda: rig.state)
        rig.host.trap = "slow answer"
        key = offer(rig, 1, UNPAYABLE)
        rig.site.by_hand([50, {"id": key, "response": 1}])
        while key not in rig.connection.answered_at:  # Chrome may tell the server before us
            list(rig.connection.poll(0.02))
        rig.run_until(lambda: stance(rig, key))
        assert answers(rig) == [(key, 1)]
        monkeypatch.setattr(manners, "ECHO_PATIENCE", patience)
        answer(rig, 0, key, 1)  # but if the two ever cross, the offer is answered again
        rig.run_until(lambda: len(answers(rig)) == 2 and stance(rig, key) == 2)
        rig.finish()


def end_countdown(rig, key):
    rig.site.by_hand({"expire": key})
    rig.site.by_hand(hover := [66, len(rig.ledger.actions)])
    rig.run_until(lambda: tuple(hover) in rig.ledger.actions)
    rig.catch_up()


@pytest.mark.parametrize("before", [None, "drop", "reload", "typing"])
def test_the_pages_countdown_does_not_take_back_a_yes(browser, quiet_bots, before):
    with rigged(browser, [table(1)]) as rig:
        rig.run_until(lambda: rig.state)
        key = offer(rig, 1, GENEROUS)
        rig.run_until(lambda: stance(rig, key) == 1)
        if before == "typing":
            with rigs.tab_of(browser, rig) as page:
                page.evaluate("document.body.appendChild(document.createElement('input')).focus()")
                page.keyboard.type("good luck")
                end_countdown(rig, key)
        else:
            if before:
                rig.site.call(rig.host.drop) if before == "drop" else rig.site.by_hand(before)
                rig.run_until(lambda: rig.connection.snapshots == 2)
            rig.catch_up()
            end_countdown(rig, key)
        assert (answers(rig), stance(rig, key)) == ([(key, 0)], 1)
        rig.finish()


def test_the_countdown_takes_back_a_yes_that_nobody_stands_by(browser, quiet_bots):
    with rigged(browser, [table(1)], advise=True) as rig:
        rig.run_until(lambda: rig.state)
        answer(rig, 0, key := offer(rig, 1, GENEROUS), 0)
        rig.catch_up()
        end_countdown(rig, key)
        assert (stance(rig, key), rig.ledger.taken_back) == (2, 1)


@pytest.mark.parametrize("when", ["after our yes", "before it", "before it, and is lost"])
def test_a_no_that_the_user_clicks_stands(browser, quiet_bots, when):
    with rigged(browser, [table(1)]) as rig, rigs.tab_of(browser, rig) as page:
        rig.run_until(lambda: rig.state)
        rig.catch_up()
        rig.host.trap = "lost answer" if "lost" in when else None
        key = offer(rig, 1, GENEROUS)
        if when == "after our yes":
            rig.run_until(lambda: stance(rig, key) == 1)
        page.locator('main:not([inert]) button:text-matches("^decline")').click()
        rig.run_until(lambda: stance(rig, key) == 2)
        rig.catch_up()
        said = [response for _, response in answers(rig)]
        assert said == {"after our yes": [0, 1], "before it": [1]}.get(when, [1, 1])
        rig.finish()


def test_a_yes_does_not_cross_a_no_that_the_bridge_has_not_heard_of(browser, quiet_bots):
    with rigged(browser, [table(1)]) as rig, rigs.tab_of(browser, rig) as page:
        rig.run_until(lambda: rig.state)
        rig.catch_up()
        key = offer(rig, 1, GENEROUS)
        page.locator('main:not([inert]) button:text-matches("^decline")').click()
        assert rig.page.send((Request(Action.ANSWER_OFFER, {"id": key, "response": 0}),))
        rig.catch_up()
        assert 0 not in [response for _, response in answers(rig)]


def eager(thinker, state):
    """A brick for each other resource, and then for two ore."""
    wishes = [(0, 0, 0, 0, 1), (1, 0, 0, 0, 0), (0, 0, 1, 0, 0), (0, 0, 0, 0, 2)]
    return (Move(Kind.OFFER, None, (0, 1, 0, 0, 0), take, 0) for take in wishes)


def test_it_offers_waits_for_the_answers_and_takes_the_best_deal(browser, quiet_bots, monkeypatch):
    monkeypatch.setattr("colonist_bridge.live.trade_advisor.own_offers", eager)
    monkeypatch.setattr(manners, "DEAL_PATIENCE", math.inf)
    game, _ = seating = table(0, mine=(0, 2, 0, 2, 2))
    with rigged(browser, [seating]) as rig:
        for count in (1, 2, 3):
            rig.run_until(lambda count=count: len(game.trades.of_this_turn) == count)
            (key,) = game.trades.open
            for seat in (1, 2):
                answer(rig, seat, key, 1)
            rig.catch_up()
            assert (key in game.trades.open, game.state.turn) == (True, 0)
            if count == 3:
                counter = offer(rig, 1, GENEROUS, key)
                for seat in (2, 3):
                    answer(rig, seat, counter, 1)
                vague = offer(rig, 2, ([1], [9]), key)  # to which its maker owes no answer
                for seat in (1, 3):
                    answer(rig, seat, vague, 1)
            answer(rig, 3, key, 1)
        rig.run_until(lambda: game.state.turn == 1)
        rig.finish()
    sent = [(action, payload) for action, payload in rig.ledger.actions if action in (49, 51)]
    offers = [p["wantedResources"] for action, p in sent if action == 49 and not p["isBankTrade"]]
    assert offers == [[5], [1], [3]]
    assert (51, {"tradeId": counter, "playerToExecuteTradeWith": COLOURS[1]}) in sent


def test_it_counters_once_and_then_declines_the_offer(browser, quiet_bots, monkeypatch):
    monkeypatch.setattr("colonist_bridge.live.trade_advisor.reply", lambda *a: next(eager(*a)))
    with rigged(browser, [table(1)]) as rig:
        rig.run_until(lambda: rig.state)
        key = offer(rig, 1, ([1], [2]))
        rig.run_until(lambda: stance(rig, key))
        _, counter = rig.host.game.trades.open.values()
        assert (counter["offeredResources"], counter["wantedResources"]) == ([2], [5])
        assert answers(rig) == [(key, 2), (key, 3), (key, 1)]
        rig.finish()


def test_an_open_ended_offer_is_countered_with_the_cards_that_it_names(
    browser, quiet_bots, monkeypatch
):
    monkeypatch.setattr(Trade, "is_good", True)
    with rigged(browser, [table(1)]) as rig:
        rig.run_until(lambda: rig.state)
        key = offer(rig, 1, ([5], [9]))
        rig.run_until(lambda: stance(rig, key))
        _, counter = rig.host.game.trades.open.values()
        assert (counter["counterOfferInResponseToTradeId"], stance(rig, key)) == (key, 2)
        assert 5 in counter["wantedResources"]
        rig.finish()


def test_an_offer_that_nobody_answers_is_withdrawn(browser, quiet_bots, monkeypatch):
    monkeypatch.setattr("colonist_bridge.live.trade_advisor.own_offers", eager)
    monkeypatch.setattr(manners, "ANSWER_PATIENCE", 0.05)
    game, _ = seating = table(0)
    with rigged(browser, [seating]) as rig:
        rig.run_until(lambda: game.state.turn == 1)
        rig.finish()
    assert [response for _, response in answers(rig)] == [1] * manners.MOST_OFFERS


def test_advice_names_each_answer_and_the_pages_buttons_follow_it(browser, quiet_bots, capsys):
    from playwright.sync_api import expect

    with rigged(browser, [table(1)], advise=True) as rig, rigs.tab_of(browser, rig) as page:
        rig.run_until(lambda: rig.state)
        good, _ = offer(rig, 1, GENEROUS), offer(rig, 1, UNPAYABLE)
        rig.run_until(lambda: len(rig.loop.game.remarks) == 2)
        assert rig.ledger.actions == []
        said = capsys.readouterr().err
        assert (
            "Advice: accept Secret1's offer of 2 lumber, 2 wool, 3 ore for 1 brick. It chan" in said
        )
        assert "Advice: decline Secret1's offer of 1 ore for 2 wool. The cards for it" in said
        page.locator('main:not([inert]) button:text-matches("^accept")').dispatch_event("click")
        rig.run_until(lambda: len(rig.loop.game.remarks) == 1)
        assert stance(rig, good) == 1
        expect(page.locator('main:not([inert]) button:text-matches("^counter")')).to_have_count(
            1, timeout=60_000
        )
        for side in ("give brick", "take ore"):
            page.get_by_label(side).fill("2")
        page.locator('button:text-matches("^counter")').dispatch_event("click")
        rig.run_until(lambda: len(rig.host.game.trades.open) == 3)
        *_, counter = rig.host.game.trades.open.values()
        assert (counter["offeredResources"], counter["wantedResources"]) == ([2, 2], [5, 5])
        rig.finish()


def test_recording_answers_no_offer_and_keeps_it(browser, quiet_bots, capsys):
    with rigged(browser, [table(1, [False] * 4)], thinker=None) as rig:
        rig.run_until(lambda: rig.state)
        answer(rig, 2, offer(rig, 1, UNPAYABLE), 0)
        rig.site.call(rig.host.game.concede, 0)
        rig.run_until(lambda: rig.loop.game is None)
        assert rig.ledger.actions == []
    result = capsys.readouterr().out
    assert result.startswith("Won by forfeit at 5 to 1, 1 and 1. The record is ")
    with open(result.split(" is ")[1].strip(), "rb") as file:
        kinds = [event.kind for event in load_record(file).events]
    assert kinds == [Kind.OFFER, Kind.ACCEPT, Kind.WITHDRAW]


def test_news_of_another_hand_does_not_confirm_our_move(browser, quiet_bots, monkeypatch):
    monkeypatch.setattr(manners, "MOST_OFFERS", 0)
    game, _ = seating = table(0, mine=(0, 0, 0, 2, 3))
    game.log[2:] = [game.log[1] for _ in game.log[2:]]  # so that the hands cannot be counted
    with rigged(browser, [seating]) as rig:
        rig.run_until(lambda: rig.state)
        rig.host.trap = "slow move"
        rig.run_until(lambda: not rig.host.trap)
        before, key = rig.state, offer(rig, 0, ([4], [1, 1]))
        answer(rig, 1, key, 0)
        rig.run_until(lambda: rig.loop.game.mirror.trading.threads)
        answer(rig, 0, key, 1)
        rig.run_until(lambda: not rig.loop.game.mirror.trading.threads)
        assert rig.state != before  # the yes has shown some of that seat's cards
        rig.catch_up()
        rig.finish()
