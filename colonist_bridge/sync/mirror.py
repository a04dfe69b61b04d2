"""One game on the site, kept in step in the engine."""

from catan.analysis.records.record import Ending, Event, Reason, Record, Resync
from catan.engine import Card, Kind, Move, State
from catan.engine.terms import count_up
from colonist_bridge.site.fields import Fields
from colonist_bridge.site.game import SiteGame
from colonist_bridge.site.protocol import Log, PointSource, TurnState
from colonist_bridge.sync.audit import Mismatch
from colonist_bridge.sync.snapshot import read_snapshot
from colonist_bridge.sync.table import Table
from colonist_bridge.sync.trading import Trading
from colonist_bridge.sync.translation import Translation, turn_last


class Mirror:
    """`events` only ever grows. After an error only resync() may follow.

    No offer is ever open in `state`. Those that are open on the site wait in `trading`.
    """

    def __init__(self, site: SiteGame) -> None:
        self.site, self._table = site, Table(site)
        state, self.choosing = read_snapshot(self._table)
        self.start = state.position()
        self.state = State.from_position(self.start)  # as one who reads the record has it
        self.trading, _ = Trading().hear(self.state, self._table.offers)
        self.events: list[Event] = []
        self.ending: Ending | None = None
        self._last_entry = site.last_entry  # of those that the events account for

    @property
    def record(self) -> Record:
        return Record(self.start, self.site.names, tuple(self.events), self.ending)

    @property
    def is_over(self) -> bool:
        return self.state.winner is not None or self.site.turn_state == TurnState.OVER

    def is_ahead_of(self, site: SiteGame) -> bool:
        """Whether a snapshot is older than a diff that has been followed."""
        return site.last_entry < self._last_entry

    def update(self, diff: Fields) -> None:
        """Follow a diff, and compare the result with the site's counts."""
        entries = self.site.update(diff)
        self._table.update(diff.raw)
        self._adopt(Translation(self.state, self.choosing, self.trading, self._table, entries))
        if entries:
            self._last_entry = max(self._last_entry, diff["gameLogState"].numbered()[-1][0])

    def resync(self, site: SiteGame) -> None:
        """Go on from a snapshot: by the moves that were missed if they are certain, or else by a
        jump to its position."""
        state, choosing = read_snapshot(table := Table(site))
        try:
            entries = site.log(self._last_entry)
            missed = Translation(self.state, self.choosing, self.trading, table, entries)
        except ValueError:
            missed = None
        if missed and not missed.guessed and _alike(missed.state, state):
            self._adopt(missed)
        else:
            self._end_trading()
            self.events.append(jump := Resync(state.position()))
            self.state, self.choosing = State.from_position(jump.position), choosing
            self.trading, _ = self.trading.hear(self.state, table.offers)
        self.site, self._table, self._last_entry = site, table, site.last_entry

    def conclude(self, result: Fields | None = None) -> None:
        """Set the ending. Only the site's result, its endGameState, shows hidden point cards."""
        self._end_trading()
        log = {entry.number("type", -1): entry for entry in reversed(self.site.log())}
        winner = self._logged(log, Log.WON)
        # With more than two seats, a bot plays on for one who gives up.
        quitter = self._logged(log, Log.RESIGNED) if self.state.rules.seats == 2 else None
        if winner is None and quitter is not None:
            winner = 1 - quitter
        players = result.optional("players") if result else Fields({}, "")
        seats = [players.optional(colour) for colour in self.site.colours]
        if winner is None and self.is_over:
            winner = next(
                (seat for seat, end in enumerate(seats) if end.flag("winningPlayer")), None
            )
        if self.is_over and all(seat.raw for seat in seats):
            for seat in turn_last(self.state):
                held = seats[seat].optional("victoryPoints").number(PointSource.CARDS, 0)
                self._reveal_points(seat, held - self.state.holdings(seat).cards[Card.POINT])
        elif winner == self.state.turn and quitter is None and self._has_rival(winner):
            self._reveal_points(winner, self.state.rules.points - self.state.points(winner))
        if self.state.winner is not None:
            if winner not in (None, self.state.winner):
                raise Mismatch(
                    f"seat {self.state.winner} has won, but the site names seat {winner}"
                )
            self.ending = Ending(Reason.WIN, self.state.winner)
        else:
            self.ending = Ending(Reason.INTERRUPTION if winner is None else Reason.FORFEIT, winner)

    def _adopt(self, translation: Translation) -> None:
        self.state, self.choosing = translation.state, translation.choosing
        self.events += translation.events
        self.trading = translation.trading

    def _end_trading(self) -> None:
        self.trading, moves = self.trading.close(self.state)
        self._add(*moves)

    def _add(self, *moves: Move) -> None:
        for move in moves:
            self.state = self.state.after(move)
            self.events.append(move)

    def _logged(self, log: dict[int, Fields], kind: Log) -> int | None:
        entry = log.get(kind)
        return self.site.seat(entry.number("playerColor")) if entry else None

    def _has_rival(self, seat: int) -> bool:
        """Whether another seat is still connected, so that a win is not by forfeit."""
        players, own = self.site.state["playerStates"], self.site.colours[seat]
        rivals = (players[colour] for colour in self.site.colours if colour != own)
        return any(rival.read("isConnected", bool, True) for rival in rivals)

    def _reveal_points(self, seat: int, count: int) -> None:
        most = min(self.state.holdings(seat).unknown_cards, self.state.unseen_cards[Card.POINT])
        if 0 < count <= most:
            self._add(Move(Kind.REVEAL, take=count_up(*[Card.POINT] * count), seat=seat))


def _alike(first: State, second: State) -> bool:
    """Both have passed the audit, which leaves only these open."""
    return first.phase is second.phase and first.position().dice == second.position().dice
