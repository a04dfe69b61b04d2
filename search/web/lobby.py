"""Gives each page that arrives its session, on the game that it should start with."""

import operator
import random
from collections.abc import Callable, Collection, Mapping
from secrets import token_urlsafe
from typing import Generic

from search.support.cli import explain
from search.web import filing, messages, protocol
from search.web.session import Session
from search.web.view import SECONDS, M, S, Transcript, View
from search.web.workspace import Workspace

LARGEST_FILE = 32 << 20
KEPT_TABLES = 16  # of closed pages, so that a reload loses nothing
RESUMED = "This is the game that you left unfinished. New game starts another."
Arrival = tuple[Workspace[S, M], str]  # with a note for the person, or none


class Lobby(Generic[S, M]):
    """A page starts on `opening`, or waits for the `live` game, or takes the unfinished game that
    was played last, or else a new game against the engine.
    """

    def __init__(
        self,
        view: View[S, M],
        opening: Transcript[S, M] | None = None,
        *,
        live: bool = False,
        seconds: float = SECONDS,
        seed: int | None = None,
    ) -> None:
        self.view, self.opening, self.live, self.seconds = view, opening, live, seconds
        self.store = filing.Store(view)
        self._rng = random.Random(None if seed is None else operator.index(seed))
        self._tokens: dict[Session[S, M], str] = {}
        self._kept: dict[str, Workspace[S, M]] = {}

    @property
    def sessions(self) -> list[Session[S, M]]:
        return list(self._tokens)

    def enter(
        self,
        place: Mapping[str, str],
        send: protocol.Send,
        taken: Collection[str] = (),
        read: Callable[[str], protocol.Command] = protocol.read_command,
    ) -> Session[S, M]:
        """`place` names the "session" and the "game" of a page that was here before.

        `taken` has the keys of games that are open in the pages of other lobbies.
        """
        rng = random.Random(self._rng.getrandbits(64))
        open_games = {*taken, *(session.game.key for session in self._tokens)}
        table, note = self._first_table(place, open_games, rng)
        session = Session(table, self.store, self.seconds, rng, send, read)
        self._tokens[session] = token = token_urlsafe(12)
        try:
            send(messages.hello(self.view, token, LARGEST_FILE, self.live))
            if table.live and table.seat is None:
                send({"type": "idle"})
            else:
                session.begin(table)
        except BaseException:
            self.leave(session)
            raise
        if note:
            session.tell(note)
        return session

    def leave(self, session: Session[S, M]) -> None:
        session.worker.close()
        self._kept[self._tokens.pop(session)] = session.game
        if len(self._kept) > KEPT_TABLES:
            del self._kept[next(iter(self._kept))]

    def _first_table(
        self, place: Mapping[str, str], taken: Collection[str | None], rng: random.Random
    ) -> Arrival[S, M]:
        # A table is taken out while its page is open, so a duplicated tab gets one of its own.
        kept, note = self._kept.pop(place.get("session", ""), None), ""
        if kept and (kept.slot is None or kept.slot.is_current or kept.unsaved):
            return kept, note
        try:
            if found := self._stored_table(place.get("game", ""), taken, rng):
                return found
        except (ValueError, OSError) as error:
            note = f"Your last game did not open, so this is a new one. {explain(error)}"
        unopposed = self.live or len(self.view.seat_names) == 1
        table = Workspace.new(self.view, {} if unopposed else {"engine": 1}, rng)
        table.live = self.live
        return table, note

    def _stored_table(
        self, key: str, taken: Collection[str | None], rng: random.Random
    ) -> Arrival[S, M] | None:
        """The page's own game, or the opening, or the latest if it is not open, or one like it."""
        keys = self.view.library.keys() if self.view.library else ()
        if key in keys:
            return filing.open_stored(self.view, key, rng), ""
        if self.opening is not None:
            return filing.open_transcript(self.view, self.opening, rng), ""
        if self.live or not keys or keys[0] in taken:
            return None
        table = filing.open_stored(self.view, keys[0], rng)
        note = " ".join([RESUMED, *table.original.notes])
        if self.view.wanted_seats not in (None, len(table.names)) or not table.original.setup:
            return None
        return (table, note) if table.is_played else (table.successor(), "")
