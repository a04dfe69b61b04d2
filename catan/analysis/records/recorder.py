"""Writing a game as it is played, so that a crash loses no move."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import BinaryIO, Self

from catan.analysis.records.folders import games_folder
from catan.analysis.records.record import DEFAULT_NAMES, Ending, Event, Reason, Record, state_after
from catan.analysis.records.record_format import ending_line, event_line, header_line
from catan.engine import Position, State


class Recorder:
    """A game in progress and its file. Each event is checked, then written through at once.

    `path` must not exist yet; by default it is a new file in the user's games folder. Closing
    writes the ending: the win, or else an interruption.
    """

    def __init__(
        self,
        start: Position,
        names: tuple[str, str] = DEFAULT_NAMES,
        path: Path | None = None,
        info: Mapping[str, str] | None = None,
    ) -> None:
        now = datetime.now().astimezone()
        info = {"started": now.isoformat(timespec="seconds"), **(info or {})}
        self._header = Record(start, names, info=info)
        self._states = [State.from_position(start)]
        self._events: list[Event] = []
        self._ending: Ending | None = None
        self.path, self._file = _create(path, f"{now:%Y-%m-%d-%H%M%S}")
        self._sizes = [self._write(header_line(self._header))]  # of the file, at each state

    @property
    def state(self) -> State:
        """The state after the last event. Do not change it."""
        return self._states[-1]

    @property
    def states(self) -> Sequence[State]:
        """As Record.states(), without replaying the game."""
        return self._states

    @property
    def record(self) -> Record:
        return replace(self._header, events=tuple(self._events), ending=self._ending)

    def add(self, event: Event) -> None:
        """An illegal move raises IllegalMove and changes nothing."""
        after = state_after(self.state, event)
        self._sizes.append(self._write(event_line(self.state, event)))
        self._events.append(event)
        self._states.append(after)

    def rewind(self, length: int) -> None:
        """Keep only the first `length` events."""
        del self._events[length:], self._states[length + 1 :], self._sizes[length + 1 :]
        self._file.seek(self._sizes[-1])
        self._file.truncate()

    def replace_file(self, path: Path) -> None:
        """Go on in `path`, which is replaced in one step by what has been written so far."""
        self._file.close()
        self.path = self.path.replace(path)
        self._file = path.open("r+b")
        self._file.seek(self._sizes[-1])

    def close(self, ending: Ending | None = None) -> None:
        if self._file.closed:
            return
        winner = self.state.winner
        reason = Reason.INTERRUPTION if winner is None else Reason.WIN
        self._ending = ending or Ending(reason, winner)
        with self._file:
            self._write(ending_line(self._ending))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _write(self, line: str) -> int:
        self._file.write(line.encode())
        self._file.flush()
        return self._file.tell()


def _create(path: Path | None, stem: str) -> tuple[Path, BinaryIO]:
    folder = games_folder() if path is None else path.parent
    folder.mkdir(parents=True, exist_ok=True)
    if path is not None:
        return path, path.open("xb")
    path, number = folder / f"{stem}.jsonl", 1
    while True:
        try:
            return path, path.open("xb")
        except FileExistsError:
            number += 1
            path = folder / f"{stem}_{number}.jsonl"
