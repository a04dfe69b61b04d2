"""A game in the terminal: a person against agents, or agents alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from catan.analysis.dealer import Dealer
from catan.analysis.records.record import actor
from catan.analysis.records.recorder import Recorder
from catan.analysis.records.words import result_words, safe_names
from catan.engine import Kind, Move, Phase, State
from catan.engine.moves import TALK
from catan.engine.position_text import format_position
from catan.terminal.details import Details
from catan.terminal.drawing import palette
from catan.terminal.menu import Menu, may_offer, move_menu
from catan.terminal.prompt import ask
from catan.terminal.screen import Screen
from catan.terminal.story import log_lines, recap, refusal
from catan.terminal.view import GameView

if (
    TYPE_CHECKING
):  # these load the search and numpy, which would double the time to the first prompt
    from search.matches.referee import Repetitions

Chooser = Callable[[State], Move]

MOVE_CAP = 20_000  # events, after which agents that get nowhere are stopped
_COMMANDS = (("h", "hint"), ("u", "undo"), ("p", "position"), ("q", "quit"))
_UNSEEN = (Kind.ROLL, Kind.BUY_CARD, Kind.END_TURN, Kind.REVEAL, Kind.VICTIM, *TALK)  # no pause
_WHOLE_LOG = 2000  # events


class Game:
    """`players` has None for the person's seat."""

    def __init__(
        self,
        screen: Screen,
        recorder: Recorder,
        players: Sequence[Chooser | None],
        *,
        seed: int,
        pace: float,
        title: str,
        checkpoint: Path | None,
    ) -> None:
        self._screen, self._recorder, self._players = screen, recorder, players
        self._pace, self._title = pace, title
        self._names = safe_names(recorder.record.names)
        self._seat = players.index(None) if None in players else None
        self._dealer, self._seed, self._checkpoint = Dealer(seed), seed, checkpoint
        self._trading = recorder.state.rules.has_trading and self._seat is not None
        self._muted = False

    def _hint(self, state: State) -> tuple[Menu, Text]:
        from catan.analysis.review.coach import Coach
        from catan.terminal.hints import hint

        return hint(Coach(self._checkpoint, seed=self._seed), state, self._names, self._refused())

    @cached_property
    def _offers(self) -> "Repetitions":
        from search.matches.referee import Repetitions

        return Repetitions()

    def play(self) -> None:
        """Until the game is over or the person leaves."""
        try:
            with self._screen:
                while self._step():
                    pass
        except EOFError:
            pass

    def view(self) -> GameView:
        record, states = self._recorder.record, self._recorder.states
        seat = None if states[-1].is_over else self._seat
        log = log_lines(record, seat, states)
        # What the others have built since the person's last turn stays lit.
        lit = 0 if self._seat is None else (states[-1].turn - self._seat - 1) % len(self._players)
        since = next(state for state in states if state.turns_done >= states[-1].turns_done - lit)
        title = "offers muted" if self._muted else self._title
        return GameView(states[-1], record.names, seat, log=log, title=title, since=since)

    def _step(self) -> bool:
        state = self._recorder.state
        if state.is_over:
            return self._over()
        if deal := self._dealer.deal_hands(self._recorder.record, state):
            self._recorder.add(deal)
            return True
        move = self._dealer.next_event(state) or self._unasked(state)
        if move is None:
            choose = self._players[state.to_move or 0]
            if choose is None:
                return self._ask()
            move = choose(state)
            if move.kind is Kind.OFFER and move.seat == state.turn:
                self._offers.count(self._names[state.turn], state.turn, move)
        if move.is_chance:
            self._offers.clear()
        self._recorder.add(move)
        if self._seat is None and len(self._recorder.states) > MOVE_CAP:
            return False
        return not self._is_worth_a_pause(state, move) or self._linger()

    def _unasked(self, state: State) -> Move | None:
        """The person's move about an offer that is muted, or that can lead to no trade."""
        if state.to_move != self._seat or state.phase not in (Phase.ANSWER, Phase.PARTNER):
            return None
        moves = state.legal_moves()
        if self._muted and state.phase is Phase.ANSWER:
            return Move(Kind.DECLINE, seat=self._seat)
        return moves[0] if len(moves) == 1 else None

    def _is_worth_a_pause(self, before: State, move: Move) -> bool:
        who = actor(before, move)
        if move.kind is Kind.DISCARD:
            return who != self._seat and not self._recorder.state.holdings(who).discards_owed
        return move.kind not in _UNSEEN and who != self._seat

    def _linger(self) -> bool:
        """Let an agent's move be seen. Keys meant for no menu are dropped."""
        if not self._screen.interactive or not self._pace:
            return True
        keys, panel = [("space", "pause"), *self._mute_key(), ("q", "quit")], Text()
        if (turn := self._recorder.state.turn) != self._seat:
            panel = palette.seat_text(self._names, turn).append(" is playing…")
        self._screen.show(replace(self.view(), panel=panel, keys=keys))
        key = self._screen.poll(self._pace)
        if key == "space":
            self._screen.show(replace(self.view(), panel="Paused: any key goes on.", keys=keys[1:]))
            key = self._screen.key()
        self._muted ^= self._trading and key == "x"
        return key != "q"

    def _mute_key(self) -> list[tuple[str, str]]:
        return [("x", "unmute" if self._muted else "mute")] * self._trading

    def _commands(self) -> Sequence[tuple[str, str]]:
        if not self._trading:
            return _COMMANDS
        return (*_COMMANDS[:2], ("i", "info"), *self._mute_key(), ("p", "text"), _COMMANDS[-1])

    def _ask(self) -> bool:
        state, seat = self._recorder.state, self._seat or 0
        answer: Move | str = ""
        while not isinstance(answer, Move):
            menu, commands = move_menu(state, self._names, offers=True), self._commands()
            note = self._news(state)
            if answer == "q":
                return False
            if answer == "x":
                self._muted = not self._muted
                return True
            if answer == "u":
                if self._undo():
                    return True
                note = Text("There is no move of yours to take back.", "yellow")
            elif answer == "h":
                menu, note = self._hint(state)
                short = self._trading and self._screen.interactive
                commands = [("esc", "back") if short else ("escape", "all moves"), *commands[1:]]
            elif answer == "p":
                self._screen.show_text(format_position(state.view(seat).position()))
            elif answer == "i":
                log = log_lines(self._recorder.record, seat, self._recorder.states, _WHOLE_LOG)
                Details(state, self._names, seat, log).show(self._screen)
            answer = ask(
                self._screen, replace(self.view(), wordy=answer == "h"), menu, commands, note
            )
        if answer.kind is Kind.OFFER and state.phase is Phase.PARTNER:
            self._recorder.add(Move(Kind.WITHDRAW))
        self._recorder.add(answer)
        return True

    def _refused(self) -> list[Move]:
        """The offers that were made since a card last moved."""
        moves = (
            event for event in reversed(self._recorder.record.events) if isinstance(event, Move)
        )
        return [
            move for move in takewhile(lambda m: m.kind in TALK, moves) if move.kind is Kind.OFFER
        ]

    def _news(self, state: State) -> Text | None:
        """What the person must not miss, however little of the log is in sight."""
        if state.phase is Phase.MAIN:
            return refusal(self._recorder.record, self._recorder.states)
        if state.phase is Phase.ROLL:
            return recap(self._recorder.record, self._recorder.states, state.turn)
        return None

    def _undo(self) -> bool:
        """Back to the person's last real choice."""
        events, states = self._recorder.record.events, self._recorder.states
        for index in reversed(range(len(events))):
            state, event = states[index], events[index]
            own = isinstance(event, Move) and event.kind is not Kind.REVEAL
            chosen = own and state.to_move == self._seat and not self._unasked(state)
            if chosen and (len(state.legal_moves()) > 1 or may_offer(state)):
                self._recorder.rewind(index)
                self._offers.clear()
                return True
        return False

    def _over(self) -> bool:
        if not self._screen.interactive or self._seat is None:
            return False
        result = Text(result_words(self._recorder.record), "bold")
        self._screen.show(replace(self.view(), panel=result, keys=[("u", "undo"), ("q", "leave")]))
        while (key := self._screen.key()) not in ("u", "q", "escape"):
            pass
        return key == "u" and self._undo()
