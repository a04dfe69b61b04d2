"""One live game: its record on disk, the search, and the moves sent."""

from dataclasses import replace
from pathlib import Path

from catan.agent import Thinker
from catan.analysis.records.record import now
from catan.analysis.records.recorder import Recorder
from catan.engine import Phase, State
from colonist_bridge.live.advisor import Advisor, Budget
from colonist_bridge.live.connection import Connection
from colonist_bridge.live.pilot import Pilot
from colonist_bridge.live.trade_advisor import TradeAdvisor
from colonist_bridge.site.offers import Remark
from colonist_bridge.sync.mirror import Mirror
from search.evaluator import Evaluator


class WatchedGame:
    """A game that gets no help. Its record would show the other hands, so it is written last."""

    def __init__(self, connection: Connection, mirror: Mirror) -> None:
        self.connection, self.mirror, self.seat = connection, mirror, connection.follower.seat
        self.pilot: Pilot | None = None
        self.recorder: Recorder  # from the time that there is a file
        self._info = {"started": now(), "source": "colonist.io", "seat": str(self.seat)}

    @property
    def path(self) -> Path:
        return self.recorder.path

    def save(self) -> bool:
        """Write the events that are new. False if none were written."""
        return False

    def act(self) -> bool:
        """False if there was nothing to do."""
        return False

    def close(self) -> None:
        self.recorder = Recorder.resume(replace(self.mirror.record, info=self._info))
        self.recorder.close(self.mirror.ending)


class LiveGame(WatchedGame):
    """A game that is advised or played. With `playing` false it has no pilot, and cannot send."""

    def __init__(
        self,
        connection: Connection,
        mirror: Mirror,
        thinker: Thinker,
        net: Evaluator,
        budget: Budget,
        playing: bool,
    ) -> None:
        super().__init__(connection, mirror)
        self.advisor = Advisor(thinker, budget, self.seat, revise=not playing)
        self.trade_advisor = TradeAdvisor(net, mirror, self.seat)
        self.pilot = Pilot(connection, mirror, self.seat) if playing else None
        self.states = [State.from_position(mirror.start)]
        self.recorder = Recorder(mirror.start, mirror.site.names, info=self._info)

    @property
    def remarks(self) -> list[Remark]:
        """What should be said about trades now."""
        return self.trade_advisor.remarks(self.pilot is None or self.pilot.manners.may_offer)

    def save(self) -> bool:
        new = self.mirror.events[len(self.states) - 1 :]
        for event in new:
            self.recorder.add(event)
            self.states.append(self.recorder.state)
        return bool(new)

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

    def close(self) -> None:
        self.recorder.rewind(len(self.states) - 1)  # Ctrl-C may have come in the middle of save()
        self.save()
        self.recorder.close(self.mirror.ending)
