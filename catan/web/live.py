"""The board of a game that is being played elsewhere."""

from typing import Self

from catan.analysis.records.record import Event, Record
from catan.engine import State
from catan.web.transcripts import transcript_of
from catan.web.view import CatanView
from search.web.feed import Feed
from search.web.server import Server
from search.web.view import Transcript


class LiveBoard:
    """Serves while its `with` block lasts. It only watches: a click starts a variation."""

    def __init__(self, view: CatanView, port: int = 0, browser: bool = True) -> None:
        self._feed: Feed[Transcript[State, Event]] = Feed()
        self._server = Server(view, feed=self._feed, port=port)
        self._browser = browser

    @property
    def url(self) -> str:
        return self._server.url

    def update(self, record: Record, seat: int) -> None:
        """Show the game so far, as `seat` sees it. Any thread may call this; it does not wait."""
        self._feed.publish(transcript_of(record, seat))

    def __enter__(self) -> Self:
        self._server.__enter__()
        if self._browser:
            self._server.open_browser()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.__exit__(*exception)
