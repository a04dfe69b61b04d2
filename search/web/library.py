"""Where a game's board keeps what is played on it. The page lists it as "My games"."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

if TYPE_CHECKING:
    from search.web.view import Transcript

S = TypeVar("S")
M = TypeVar("M")


class Entry(NamedTuple):
    """A row of the list."""

    key: str
    date: str  # in ISO 8601
    names: Sequence[str] = ()  # none if the game cannot be read
    level: str | None = None
    result: str = ""  # or how far it got, or why it cannot be read
    is_over: bool = False


class Slot(Protocol[S, M]):
    """One tab's hold on one stored game."""

    @property
    def key(self) -> str | None:
        """None until something is stored."""

    @property
    def is_current(self) -> bool:
        """Whether the stored game is as this slot last saw it."""

    def store(self, transcript: "Transcript[S, M]") -> None:
        """If the slot is not current, this goes under a new key and replaces nothing."""


class Library(Protocol[S, M]):
    """Its methods raise ValueError or OSError, whose message the page shows."""

    def keys(self) -> Sequence[str]:
        """The game that changed last comes first."""

    def entry(self, key: str) -> Entry: ...

    def find(self, data: bytes) -> str | None:
        """The key of the game whose file has this content."""

    def open(self, key: str) -> "tuple[Transcript[S, M], Slot[S, M]]": ...

    def new_slot(self) -> Slot[S, M]: ...

    def delete(self, key: str) -> None: ...
