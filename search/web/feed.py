"""News of a game that is played elsewhere."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Feed(Generic[T]):
    """Holds the latest value. Any thread may publish; a slow reader skips to the newest."""

    def __init__(self) -> None:
        self.latest: T | None = None
        self._lock = threading.Lock()
        self._listeners: set[Callable[[], object]] = set()

    def publish(self, value: T) -> None:
        with self._lock:
            self.latest = value
            for listener in self._listeners:
                listener()

    def listen(self, listener: Callable[[], object]) -> None:
        """`listener` runs on the publisher's thread, so it must only wake the reader."""
        with self._lock:
            self._listeners.add(listener)

    def forget(self, listener: Callable[[], object]) -> None:
        with self._lock:
            self._listeners.discard(listener)
