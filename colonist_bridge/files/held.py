"""What a long file says of its games, kept until all of the file has been read.

So a file that passes a limit is refused before the slow work of following its moves.
"""

import marshal
from collections.abc import Iterator
from typing import Any

from colonist_bridge.site.fields import SiteError

MAX_MESSAGES = 100_000  # a long game has about 2,000
MAX_BYTES = 32 << 20  # a long game has less than one MB


class Held:
    """JSON values after their places. They are packed, which takes a tenth of the memory."""

    def __init__(self) -> None:
        self._values: list[tuple[str, bytes]] = []
        self._size = 0

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return ((place, marshal.loads(packed)) for place, packed in self._values)

    def add(self, place: str, value: Any) -> None:
        self._values.append((place, packed := marshal.dumps(value)))
        self._size += len(packed)
        if len(self._values) > MAX_MESSAGES:
            raise SiteError(f"{place}: a file has at most {MAX_MESSAGES:,} game messages")
        if self._size > MAX_BYTES:
            raise SiteError(f"{place}: the games in a file take at most {MAX_BYTES >> 20} MB")
