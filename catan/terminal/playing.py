"""A game in the terminal: a person against an agent, or two agents."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from rich.text import Text

from catan.agent import Player, Thinker
from catan.analysis.dealer import Dealer
from catan.analysis.records.record import actor
from catan.analysis.records.recorder import Recorder
from catan.analysis.records.words import result_words
from catan.engine import Kind, Move
from catan.engine.position_text import format_position
from catan.terminal.advice import advice_reason, hint_words
from catan.terminal.menu import Menu, move_menu, numbered_menu
from catan.terminal.prompt import ask
from catan.terminal.screen import Screen
from catan.terminal.story import log_lines
from catan.terminal.view import GameView

HINT_SIMULATIONS = 20_000
MOVE_CAP = 20_000  # events, after which two agents that get nowhere are stopped
_COMMANDS = (("h", "hint"), ("u", "undo"), ("p", "position"), ("q", "quit"))
_UNSEEN = (Kind.ROLL, Kind.BUY_CARD, Kind.END_TURN, Kind.REVEAL)  # not worth a pause


class Game:
    """`players` has None for the person's seat."""

    def __init__(
        self,
        screen: Screen,
        recorder: Recorder,
        players: Sequence[Player | None],
        *,
        seed: int,
        pace: float,
        title: str,
        checkpoint: Path | None,
    ) -> None:
        self._screen, self._recorder, self._players = screen, recorder, players
        self._seed, self._pace, self._title, self._checkpoint = seed, pace, title, checkpoint
        self._seat = players.index(None) if None in players else None
        self._dealer = Dealer(seed)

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
        seat = self._seat if states[-1].winner is None else None
        log = log_lines(record, seat, states)
        # What the opponent has just built stays lit while the person decides.
        turn = states[-1].turns_done - (states[-1].turn == self._seat)
        since = next(state for state in states if state.turns_done >= turn)
        return GameView(states[-1], record.names, seat, log=log, title=self._title, since=since)

    def _step(self) -> bool:
        state = self._recorder.state
        if state.winner is not None:
            return self._over()
        move = self._dealer.next_event(state)
        if move is None:
            player = self._players[state.to_move or 0]
            if player is None:
                return self._ask()
            move = player.choose(state)
        self._recorder.add(move)
        if self._seat is None and len(self._recorder.states) > MOVE_CAP:
            return False
        return move.kind in _UNSEEN or actor(state, move) == self._seat or self._linger()

    def _linger(self) -> bool:
        """Let an agent's move be seen. Keys meant for no menu are dropped."""
        if not self._screen.interactive or not self._pace:
            return True
        keys = [("space", "pause"), ("q", "quit")]
        self._screen.show(replace(self.view(), keys=keys))
        key = self._screen.poll(self._pace)
        if key == "space":
            self._screen.show(replace(self.view(), panel="Paused: any key goes on.", keys=keys[1:]))
            key = self._screen.key()
        return key != "q"

    def _ask(self) -> bool:
        state = self._recorder.state
        answer = ask(self._screen, self.view(), move_menu(state), _COMMANDS)
        while not isinstance(answer, Move):
            menu, note = move_menu(state), None
            if answer == "q":
                return False
            if answer == "u":
                if self._undo():
                    return True
                note = Text("There is no move of yours to take back.", "yellow")
            elif answer == "h":
                menu, note = self._hint()
            elif answer == "p":
                self._screen.show_text(format_position(state.view(self._seat or 0).position()))
            commands = [("escape", "all moves"), *_COMMANDS[1:]] if answer == "h" else _COMMANDS
            answer = ask(self._screen, self.view(), menu, commands, note)
        self._recorder.add(answer)
        return True

    @cached_property
    def _adviser(self) -> Thinker:
        return Thinker(self._checkpoint, seed=self._seed)

    def _hint(self) -> tuple[Menu, Text]:
        state = self._recorder.state
        self._adviser.set_position(state, state.to_move or 0)
        self._adviser.run(HINT_SIMULATIONS)
        report = self._adviser.report()
        words = hint_words(state.board, report.candidates[:5])
        menu = numbered_menu("Nexus would choose, with your win chance:", words, words.__getitem__)
        return menu, advice_reason(state, report)

    def _undo(self) -> bool:
        """Back to the person's last real choice."""
        events, states = self._recorder.record.events, self._recorder.states
        for index in reversed(range(len(events))):
            state, event = states[index], events[index]
            own = isinstance(event, Move) and event.kind is not Kind.REVEAL
            if own and state.to_move == self._seat and len(state.legal_moves()) > 1:
                self._recorder.rewind(index)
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
