"""What the user sees of live play: a full screen on a terminal, and plain lines elsewhere."""

import json
import time
from collections import deque
from typing import Self

from rich.console import Group, RenderableType
from rich.live import Live
from rich.text import Text

from catan.analysis.records.record import Ending, Reason
from catan.analysis.records.words import listed, move_words, safe_names, safe_text
from catan.engine import Move, State
from catan.terminal.screen import make_console
from colonist_bridge.live.connection import Connection
from colonist_bridge.live.game import LiveGame, RecordedGame
from colonist_bridge.live.review_offer import ReviewOffer
from colonist_bridge.live.screen import connection_line, game_screen, shown_remarks
from colonist_bridge.live.trade_words import remark_words
from search.support import cli

REFRESH = 0.25  # seconds


class Dashboard:
    """Results go to stdout and messages to stderr; both wait while the full screen is up.

    With an `offer` there is no full screen, and each result is followed by the offer of a review.
    """

    def __init__(self, as_json: bool = False, offer: ReviewOffer | None = None) -> None:
        self._json, self._offer = as_json, offer
        console = make_console()
        full = console.is_terminal and not console.is_dumb_terminal and not (as_json or offer)
        self._live = Live(console=console, screen=True, auto_refresh=False) if full else None
        self._messages: deque[str] = deque(maxlen=200)
        self._results: list[str] = []
        self._recent: deque[str] = deque(maxlen=4)  # for the screen between games
        self._next_frame = 0.0
        self._advised: tuple[State, Move, str] | None = None
        self._told: list[str] = []  # the advice on trades that still stands

    def __enter__(self) -> Self:
        if self._live:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()
        for message in self._messages:
            cli.note(message)
        for result in self._results:
            print(result)

    def say(self, message: str) -> None:
        message = safe_text(message, 1000) if not message.isprintable() else message
        self._recent.append(message)
        if self._live:
            self._messages.append(message)
        else:
            cli.note(message)

    def result(self, game: RecordedGame) -> None:
        ending = game.recorder.record.ending or Ending(Reason.INTERRUPTION)
        points = [game.mirror.state.points(seat) for seat in range(game.mirror.state.rules.seats)]
        if self._json:
            report = {"seat": game.seat, "winner": ending.winner, "points": points}
            line = json.dumps({**report, "ending": ending.reason.value, "record": str(game.path)})
        else:
            outcome = {game.seat: "Won", None: "Interrupted at"}.get(ending.winner, "Lost")
            how = " by forfeit at" if ending.reason is Reason.FORFEIT else ""
            others = [held for seat, held in enumerate(points) if seat != game.seat]
            score = f"{points[game.seat]} to {listed(others)}"
            line = f"{outcome}{how} {score}. The record is {game.path}"
        self._recent.append(line)
        if self._live:
            self._results.append(line)
        else:
            print(line, flush=True)
        if self._offer:
            self._offer.make(game.path)

    def show(self, recorded: RecordedGame | None, connection: Connection) -> None:
        game = recorded if isinstance(recorded, LiveGame) else None
        if self._live is None:
            if game and (game.pilot is None or game.pilot.obstacle) and connection.in_step:
                self._advise(game)
        elif time.monotonic() >= self._next_frame:
            self._live.update(
                game_screen(game) if game else self._waiting(connection), refresh=True
            )
            self._next_frame = time.monotonic() + REFRESH

    def _advise(self, game: LiveGame) -> None:
        state, move = game.mirror.state, game.advisor.decision
        names = safe_names(game.mirror.site.names)
        remarks = {remark_words(remark, names): remark for remark in shown_remarks(game)}
        for words in (words for words in remarks if words not in self._told):
            cli.note(
                f"Advice: {words}. {game.trade_advisor.reason(remarks[words], names)}".rstrip()
            )
        self._told = list(remarks)
        label = "Or else" if remarks else "Advice"
        if move and not game.mirror.is_over and (state, move, label) != self._advised:
            self._advised = state, move, label
            report = game.advisor.report()
            chance = f" (win chance {report.win_chance:.0%})" if report else ""
            cli.note(f"{label}: {move_words(state.board, move, names)}{chance}")

    def _waiting(self, connection: Connection) -> RenderableType:
        heading = Text("Waiting for a game: start one in the browser that has opened.", "bold")
        doubt = [connection_line(connection)] if connection.doubt else []
        lines = [Text(f"\n{message}") for message in self._recent]
        return Group(heading, *doubt, *lines, Text("\nCtrl-C stops.", "dim"))
