"""Makes their client ask the bot out of turn too, which by itself it never does."""

import time
from typing import Any

from catan.openhex.schema import View

POLL = 1.0  # seconds, as in their client


def attend(client: Any, patience: float = 5.0) -> Any:
    """Change a BotClient that holds a NexusBot, and return it.

    The bot then sees each state that the client fetches. It chooses its own discards and answers
    offers, and its own offers get `patience` seconds to be answered.
    """
    if not 0 <= patience <= 10:
        raise ValueError(f"patience must be from 0 to 10 seconds, not {patience}")
    fetch = client.get_state

    def get_state(game_id: str) -> Any:
        reply, deadline = fetch(game_id), time.monotonic() + patience
        while time.monotonic() < deadline and _is_waiting(reply):
            time.sleep(POLL)
            reply = fetch(game_id)
        if reply["game"]["status"] != "active":
            return reply
        if action := client.bot.watch(reply["state"], reply["your_color"]):
            client.submit_action(game_id, action)
            return fetch(game_id)
        return reply

    client.get_state = get_state
    return client


def _is_waiting(reply: Any) -> bool:
    """Whether an offer of ours stands that some seat has not answered."""
    view, colour = View.read(reply["state"]), reply["your_color"]
    spoken = {colour, *view.left_players, *(trade.proposer for trade in view.trades)}
    return view.current_player == colour and any(
        trade.proposer == colour
        and set(view.turn_order) - spoken - {*trade.accepting, *trade.rejected}
        for trade in view.trades
    )
