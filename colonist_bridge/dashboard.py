"""What the user sees of live play: a full screen on a terminal, and plain lines elsewhere."""

import json
import math
import time
from collections import deque
from typing import Self

from rich.console import Group, RenderableType
from rich.live import Live
from rich.text import Text

from catan.analysis.record import Ending, Reason
from catan.analysis.words import card_words, move_words, safe_text
from catan.engine import Move, State
from catan.terminal import GameView
from catan.terminal.advice import candidate_marks, candidates_table
from catan.terminal.screen import make_console
from catan.terminal.story import log_lines
from colonist_bridge.connection import Connection
from colonist_bridge.game import LiveGame
from colonist_bridge.odds import card_odds
from search import cli

REFRESH = 0.25  # seconds
CANDIDATES = 4
HURRY = 5  # seconds on the clock


class Dashboard:
    """Results go to stdout and messages to stderr; both wait while the full screen is up."""

    def __init__(self, as_json: bool = False) -> None:
        self._json = as_json
        console = make_console()
        full = console.is_terminal and not console.is_dumb_terminal and not as_json
        self._live = Live(console=console, screen=True, auto_refresh=False) if full else None
        self._messages: deque[str] = deque(maxlen=200)
        self._results: list[str] = []
        self._recent: deque[str] = deque(maxlen=4)  # for the screen between games
        self._next_frame = 0.0
        self._advised: tuple[State, Move] | None = None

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

    def result(self, game: LiveGame, ending: Ending) -> None:
        points = [game.mirror.state.points(seat) for seat in (0, 1)]
        if self._json:
            report = {"seat": game.seat, "winner": ending.winner, "points": points}
            line = json.dumps({**report, "ending": ending.reason.value, "record": str(game.path)})
        else:
            outcome = {game.seat: "Won", None: "Interrupted at"}.get(ending.winner, "Lost")
            how = " by forfeit at" if ending.reason is Reason.FORFEIT else ""
            score = f"{points[game.seat]} to {points[1 - game.seat]}"
            line = f"{outcome}{how} {score}. The record is {game.path}"
        self._recent.append(line)
        if self._live:
            self._results.append(line)
        else:
            print(line, flush=True)

    def show(self, game: LiveGame | None, connection: Connection) -> None:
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
        if move and not game.mirror.is_over and (state, move) != self._advised:
            self._advised = state, move
            report = game.advisor.report()
            chance = f" (win chance {report.win_chance:.0%})" if report else ""
            cli.note(f"Advice: {move_words(state.board, move)}{chance}")

    def _waiting(self, connection: Connection) -> RenderableType:
        heading = Text("Waiting for a game: sign in and start one in Chrome.", "bold")
        doubt = [connection_line(connection)] if connection.doubt else []
        lines = [Text(f"\n{message}") for message in self._recent]
        return Group(heading, *doubt, *lines, Text("\nCtrl-C stops.", "dim"))


def game_screen(game: LiveGame) -> GameView:
    """Advice is withheld while the game is out of step, since it may be about another position."""
    state, record, in_step = game.mirror.state, game.recorder.record, game.connection.in_step
    report = game.advisor.report() if in_step and not game.mirror.is_over else None
    ours = state.to_move == game.seat or state.holdings(game.seat).discards_owed > 0
    headline = Text.assemble(
        ("win chance ", "dim"), (f"{report.win_chance:.1%}" if report else "-", "bold")
    )
    if report:
        headline.append(f" after {report.simulations:,} simulations", "dim")
    panel: list[RenderableType] = [Text("   ").join([_clock(game), _status(game), headline])]
    panel += [_roll_odds(state), _card_odds(state, 1 - game.seat)]
    if report and report.candidates and not state.is_chance:
        if not ours:
            panel.append(Text("expected of the opponent:", "dim"))
        elif move := game.advisor.decision:
            panel.append(
                Text.assemble(("your move  ", "dim"), (move_words(state.board, move), "bold"))
            )
        else:
            panel.append(Text("your move: thinking", "dim"))
        panel.append(candidates_table(state.board, report, CANDIDATES))
    return GameView(
        state,
        record.names,
        seat=game.seat,
        marks=candidate_marks(report, CANDIDATES) if report and ours else {},
        log=log_lines(record, game.seat, game.states),
        panel=Group(*panel),
        title="colonist.io, " + ("nexus plays" if game.pilot else "advice only"),
        keys=[("Ctrl-C", "stop")],
    )


def connection_line(connection: Connection) -> Text:
    if connection.given_up:
        return Text(f"stopped: {connection.given_up}; play on by hand", "bold red")
    if connection.doubt:
        return Text(f"resynchronising: {connection.doubt}", "yellow")
    return Text("paused", "yellow") if connection.paused else Text("in step", "green")


def _status(game: LiveGame) -> Text:
    if game.pilot and game.pilot.obstacle:
        return Text(f"move by hand: {game.pilot.obstacle}", "bold red")
    return connection_line(game.connection)


def _clock(game: LiveGame) -> Text:
    left = game.connection.time_left
    shown = "-" if math.isinf(left) else "{}:{:02}".format(*divmod(math.ceil(left), 60))
    return Text.assemble(("clock ", "dim"), (shown, "bold red" if left <= HURRY else "bold"))


def _roll_odds(state: State) -> Text:
    line = Text.assemble(("next roll ", "dim"))
    for total, odds in state.dice_odds().items():
        line.append_text(Text.assemble((f" {total}", "bold"), (":", "dim"), f"{odds:.0%} "))
    return line


def _card_odds(state: State, seat: int) -> Text:
    line = Text.assemble(("their cards  ", "dim"))
    if not state.holdings(seat).unknown_cards:
        return line.append("none", "dim")
    odds = card_odds(state, seat).items()
    return line.append(", ".join(f"{card_words(card)} {p:.0%}" for card, p in odds if p > 0))
