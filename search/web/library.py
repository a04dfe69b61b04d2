"""Where a game's board keeps what is played on it. The page lists it as "My games"."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, TypeVar

from search.support.shared_file import SharedFile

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


class FileSlot(Generic[S, M]):
    """The Slot of a game that is stored as `text` of it. Its key is the name of its file."""

    def __init__(self, file: SharedFile, text: "Callable[[Transcript[S, M]], str]") -> None:
        self._file, self._text = file, text

    @property
    def key(self) -> str | None:
        return self._file.path.name if self._file.path else None

    @property
    def is_current(self) -> bool:
        return self._file.is_ours

    def store(self, transcript: "Transcript[S, M]") -> None:
        self._file.write(self._text(transcript))


def path_of(key: str, folder: Path) -> Path:
    path = folder / key
    if path.name != key or path.suffix != ".jsonl":
        raise ValueError(f"there is no game {key!r:.60} in My games")
    return path


class Library(Protocol[S, M]):
    """Its methods raise ValueError or OSError, whose message the page shows."""

    def keys(self) -> Sequence[str]:
        """The game that changed last comes first."""

    def entry(self, key: str) -> Entry: ...

    def find(self, data: bytes) -> str | None:
        """The key of the game whose file has this content."""

    def twin_of(self, game: "Transcript[S, M]") -> str | None:
        """The key under which `game` was stored when its file was opened before."""

    def open(self, key: str) -> "tuple[Transcript[S, M], Slot[S, M]]": ...

    def new_slot(self) -> Slot[S, M]: ...

    def delete(self, key: str) -> None: ...
