"""One live game as a screenful: the board, with the clock, the advice and the odds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from catan.agent import Report
from catan.analysis.records.words import card_words, move_words, safe_names
from catan.engine import Card, Kind, State
from catan.engine.ages import card_odds
from catan.terminal import GameView
from catan.terminal.advice import advice_reason, candidate_marks, candidates_table
from catan.terminal.drawing import palette
from catan.terminal.story import log_lines
from colonist_bridge.live.advisor import LINES
from colonist_bridge.live.connection import Connection
from colonist_bridge.live.game import LiveGame
from colonist_bridge.live.trade_words import remark_words
from colonist_bridge.site.offers import Remark

HURRY = 5  # seconds on the clock
ROOMY = 60  # columns
SHORT_NAMES = ("knight", "point", "monopoly", "roads", "plenty")  # by Card


def game_screen(game: LiveGame) -> GameView:
    """Advice is withheld while the game is out of step, since it may be about another position."""
    record, current = game.recorder.record, game.connection.in_step and not game.mirror.is_over
    panel = Panel(game, game.advisor.report() if current else None)
    job = "plays for" if game.pilot else "advises"
    return GameView(
        game.mirror.trading.known(game.mirror.state),
        record.names,
        seat=game.seat,
        marks=candidate_marks(panel.report, LINES) if panel.report and panel.ours else {},
        log=log_lines(record, game.seat, game.states),
        panel=panel,
        wordy=panel.ours or bool(shown_remarks(game)),
        title=f"nexus {job} {safe_names(record.names)[game.seat]}",
    )


def shown_remarks(game: LiveGame) -> list[Remark]:
    """An offer is not given up while answers may still come, or while there is a deal to make."""
    if game.mirror.state.rules.seats == 2:
        return []
    remarks = game.remarks
    kept = [remark for remark in remarks if remark.move.kind is not Kind.WITHDRAW]
    return kept or [remark for remark in remarks if remark.offer and remark.offer.is_answered]


@dataclass
class Panel:
    game: LiveGame
    report: Report | None

    @property
    def ours(self) -> bool:
        state, seat = self.game.mirror.state, self.game.seat
        return state.to_move == seat or state.holdings(seat).discards_owed > 0

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """In a narrow column the advice comes first, and without a height it comes alone."""
        game, report, state = self.game, self.report, self.game.mirror.state
        roomy = options.max_width >= ROOMY
        chance = _labelled(
            "win chance" if roomy else "win", f"{report.win_chance:.1%}" if report else "-"
        )
        if report and roomy:
            chance.append(f" after {report.simulations:,} simulations", "dim")
        yield Text("   " if roomy else " ").join([_clock(game), _status(game), chance])
        names, many = safe_names(game.mirror.site.names), state.rules.seats > 2
        odds = [*_card_lines(state.view(game.seat), game.seat, names, roomy), _roll_odds(state)]
        odds_first = roomy and not many
        yield from odds if odds_first else []
        remarks = shown_remarks(game) if report else []
        for remark in remarks:
            yield _labelled("trade ", remark_words(remark, names))
            if remark is remarks[0] and (reason := game.trade_advisor.reason(remark, names)):
                yield Text(reason)
        if report and report.candidates and not state.is_chance:
            move = game.advisor.decision
            words = move_words(state.board, move, names) if move else "thinking"
            label = "or else " if remarks else "your move "
            yield _labelled(label, words) if self.ours else Text("expected of them:", "dim")
            root, count = game.advisor.root, LINES if odds_first else 2
            why = advice_reason(root, report, names) if self.ours and move and root else None
            yield from [why] if why and not odds_first else []
            if options.height:
                yield candidates_table(state.board, report, count, names)
            yield from [why] if why and odds_first else []
        yield from odds if options.height and not odds_first else []


def _labelled(label: str, value: str) -> Text:
    return Text.assemble((f"{label} ", "dim"), (value, "bold"))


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


def _card_lines(view: State, seat: int, names: Sequence[str], roomy: bool) -> list[Text]:
    """What the other seats' development cards may be."""
    others = [other for other in range(view.rules.seats) if other != seat]
    if len(others) == 1:
        label = Text.assemble(("their cards  " if roomy else "theirs ", "dim"))
        return [_card_odds(label, view, others[0], roomy)]
    return [
        _card_odds(Text.assemble(palette.seat_text(names, other), " "), view, other, False)
        for other in others
        if view.holdings(other).unknown_cards
    ]


def _card_odds(line: Text, state: State, seat: int, roomy: bool) -> Text:
    if not state.holdings(seat).unknown_cards:
        return line.append("none", "dim")
    name = card_words if roomy else SHORT_NAMES.__getitem__
    deals = card_odds(state, seat).items()
    chances = {card: sum(p for cards, p in deals if cards[card]) for card in Card}
    odds = [f"{name(card)} {p:.0%}" for card, p in chances.items() if p > 0]
    return line.append((", " if roomy else " ").join(odds))
