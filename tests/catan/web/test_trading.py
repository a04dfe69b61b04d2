import pytest

from catan.engine import Kind, Move
from tests.catan.web.positions import (
    AGAINST_BOTS,
    AT_A_TABLE,
    LUMBER,
    NONE,
    ORE,
    ScriptedBots,
    four_seats,
    serve,
)
from tests.search.web.client import connect


@pytest.mark.parametrize(
    ("hand", "notes", "is_asked"),
    [(ORE, {}, True), (LUMBER, {}, False), (ORE, {"offers": "off"}, False)],
)
def test_an_offer_is_put_to_the_person_unless_it_is_muted_or_cannot_be_paid(hand, notes, is_asked):
    record = four_seats(hand, NONE, NONE, LUMBER, turn=3, **AGAINST_BOTS, **notes)
    bots = ScriptedBots(Move(Kind.OFFER, give=LUMBER, take=ORE, seat=3))
    with serve(record, bots=bots) as server, connect(server) as tab:
        assert tab.ready()["scene"]["phase"] == ("answer" if is_asked else "roll")


def test_trade_advice_is_for_the_person_s_seat():
    record = four_seats((4, 0, 0, 2, 2), (0, 0, 0, 0, 4), NONE, NONE, turn=1, **AT_A_TABLE)
    with serve(record) as server, connect(server) as tab:
        tab.ready()
        advice = tab.ask("judge_trade", {"partner": 1, "give": LUMBER, "take": ORE})["value"]
        assert "Blue's" in advice["words"] and "city" in advice["words"]
        assert (
            "do not have"
            in tab.ask("judge_trade", {"partner": 1, "give": [0, 1, 0, 0, 0], "take": ORE})[
                "problem"
            ]
        )
        assert "cards to give" in tab.ask("judge_trade", {"partner": 1})["problem"]
        assert all(
            offer["partner"] == 1 and offer["gain"] > 0 for offer in tab.ask("offers")["value"]
        )
