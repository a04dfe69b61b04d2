"""One live game: its record on disk, the search, and the moves sent."""

from contextlib import ExitStack
from pathlib import Path

from catan.agent import Limit, Thinker
from catan.analysis.records.locks import withheld
from catan.analysis.records.recorder import Recorder
from catan.engine import Phase, State
from colonist_bridge.live.advisor import Advisor
from colonist_bridge.live.connection import Connection
from colonist_bridge.live.pilot import Pilot
from colonist_bridge.live.trade_advisor import TradeAdvisor
from colonist_bridge.site.offers import Remark
from colonist_bridge.sync.mirror import Mirror


class RecordedGame:
    """A game whose moves are written as they happen."""

    def __init__(self, connection: Connection, mirror: Mirror) -> None:
        self.connection, self.mirror, self.seat = connection, mirror, connection.follower.seat
        self.pilot: Pilot | None = None
        self.states = [State.from_position(mirror.start)]
        info = {"source": "colonist.io", "seat": str(self.seat)}
        self.recorder = Recorder(mirror.start, mirror.site.names, info=info)

    @property
    def path(self) -> Path:
        return self.recorder.path

    def save(self) -> bool:
        """Write the events that are new. False if none were written."""
        new = self.mirror.events[len(self.states) - 1 :]
        for event in new:
            self.recorder.add(event)
            self.states.append(self.recorder.state)
        return bool(new)

    def act(self) -> bool:
        """False if there was nothing to do."""
        return False

    def close(self) -> None:
        self.recorder.rewind(len(self.states) - 1)  # Ctrl-C may have come in the middle of save()
        self.save()
        self.recorder.close(self.mirror.ending)


class WatchedGame(RecordedGame):
    """A game that gets no help. Its record shows the other hands, so it opens only afterwards."""

    def __init__(self, connection: Connection, mirror: Mirror) -> None:
        super().__init__(connection, mirror)
        self._withholding = ExitStack()
        self._withholding.enter_context(withheld(self.path))

    def close(self) -> None:
        with self._withholding:
            super().close()


class LiveGame(RecordedGame):
    """A game that is advised or played. With `playing` false it has no pilot, and cannot send."""

    def __init__(
        self,
        connection: Connection,
        mirror: Mirror,
        thinker: Thinker,
        trader: Thinker,
        limit: Limit,
        playing: bool,
    ) -> None:
        super().__init__(connection, mirror)
        self.advisor = Advisor(thinker, limit, self.seat, revise=not playing)
        self.trade_advisor = TradeAdvisor(trader, mirror, self.seat)
        self.pilot = Pilot(connection, mirror, self.seat) if playing else None

    @property
    def remarks(self) -> list[Remark]:
        """What should be said about trades now."""
        return self.trade_advisor.remarks(self.pilot is None or self.pilot.manners.may_offer)

    def act(self) -> bool:
        """Send a step if one is due, or else think for a moment. False if there was nothing to do.

        Thinking never comes before sending, since the game may have changed in the meantime.
        """
        pilot, time_left = self.pilot, self.connection.time_left
        if self.mirror.is_over:
            return False
        view = self.mirror.state.view(self.seat)  # the site has at times shown every card
        self.advisor.consider(view, pilot.choices() if pilot else None, time_left)
        if pilot:
            trading = pilot.trade(self.remarks) and view.phase is Phase.MAIN
            if self.advisor.decision and pilot.ready and not trading:
                pilot.send(self.advisor.decision)
                return True
        return self.advisor.think(time_left)
