import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from catan.engine import Holdings, Phase
from catan.openhex import attend
from tests.catan.openhex.games import new_bot, table

OFFER = {"type": "proposeTrade", "offering": {"wood": 1}, "requesting": {"ore": 1}}


class Client:
    """As much of their BotClient as attend() uses."""

    def __init__(self, referee, bot):
        self.referee, self.bot, self.fetches = referee, bot, 0

    def get_state(self, game_id):
        self.fetches += 1
        state = self.referee.view("white")
        return {"game": {"status": "active"}, "state": state, "your_color": "white"}

    def submit_action(self, game_id, action):
        self.referee.submit(action)


def test_the_manuals_script_makes_the_bot_discard_out_of_turn(monkeypatch):
    seats = Holdings(hand=(4, 3, 3, 1, 1), discards_owed=6), Holdings()
    referee, states = table(*seats, phase=Phase.DISCARD, turn=1), []
    daemon = SimpleNamespace(
        BotClient=lambda key, bot: Client(referee, bot),
        daemon_loop=lambda client: states.append(client.get_state("game")["state"]),
    )
    monkeypatch.setitem(sys.modules, "daemon", daemon)
    monkeypatch.setattr(sys, "argv", ["enter_nexus.py", "key"])
    page = (Path(__file__).parents[3] / "docs/openhex.md").read_text("utf-8")
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0].replace("=2", "=0.05"), {})
    assert (states[0]["pendingAction"], referee.state.hand_size(0)) == ({"type": "moveRobber"}, 6)


@pytest.mark.parametrize(("answering", "polls"), [(["red", "orange"], 2), (["red"], 5)])
def test_an_offer_waits_until_all_have_answered_or_patience_ends(answering, polls, monkeypatch):
    referee, slept = table(Holdings(hand=(1, 0, 0, 0, 0)), Holdings(), Holdings()), []
    referee.submit(OFFER | {"player": "white"})

    def sleep(seconds):
        for colour in answering[len(slept) :][:1]:
            referee.submit({"type": "rejectTrade", "player": colour, "tradeId": 0})
        slept.append(seconds)

    clock = SimpleNamespace(sleep=sleep, monotonic=lambda: sum(slept))
    monkeypatch.setattr("catan.openhex.client.time", clock)
    attend(Client(referee, new_bot())).get_state("game")
    assert len(slept) == polls
